"""A snapshot's past: what became of its files and lines, and when."""

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from memtend.git.commits import Commit, walk
from memtend.git.deletions import NO_DELETIONS, Deletions, Renames, Store, deletions_before, renames_since
from memtend.git.git import Git, GitError
from memtend.git.snapshot import Snapshot, ancestors
from memtend.model.errors import UnreadableError
from memtend.model.regex import regex

UNCOMMITTED = ""
"""Stands for a commit where the change is still in the index or the working tree."""

_BLAMED = regex(r"^author-time (\d+)\n(?:[^\t].*\n)*\t\ufeff?(.*)", re.MULTILINE)


class Rename(NamedTuple):
    path: str
    commit: str


class History:
    """A snapshot's past, read from git only when it is first asked for. A plain folder has none."""

    def __init__(
        self,
        git: Git | None,
        snapshot: Snapshot,
        tree_of: Callable[[str], Snapshot],
        store: Store | None,
        last_fetch: str,
    ) -> None:
        self._tree_of = tree_of
        self._git = git if snapshot.tips else None
        self._snapshot = snapshot
        self._store = store
        self._last_fetch = last_fetch
        self.lacks_trees = False
        """The deletions were asked for, but this is a partial clone without the older trees."""
        self.lacks_versions = False
        """The same, for the removed lines and the files' older contents."""
        self._renames_in = cache(self._find_renames)

    @cached_property
    def deleted(self) -> dict[str, str]:
        """Each file that is gone, with the commit that last removed it."""
        if self._git is None:
            return {}
        commits = self._deletions.by_merges | self._deletions.by_commits
        if self._snapshot.source != "commit":
            for tip in self._snapshot.tips:
                paths = self._snapshot.differences(self._tree_of(tip))
                first = tip == self._snapshot.tips[0]
                commits.update({path: UNCOMMITTED for path in paths if first or path not in commits})
        return {path: commit for path, commit in commits.items() if path not in self._snapshot.nodes}

    @cached_property
    def _emptied_folders(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for path in self.deleted:
            for folder in ancestors(path):
                if folder in self._snapshot.folders:
                    break
                files.setdefault(folder, []).append(path)
        return files

    def removed_in(self, path: str) -> str | None:
        """Return the commit that removed a file or a folder, or None if it was never tracked."""
        if path in self._emptied_folders and path not in self.deleted:
            commits = [self.deleted[file] for file in self._emptied_folders[path]]
            return UNCOMMITTED if UNCOMMITTED in commits else commits[0]
        return self.deleted.get(path)

    def came_back(self, path: str) -> bool:
        """Tell whether a file was added more than once, as a scratch file that each run makes anew is."""
        is_gone_again = self.deleted.get(path) == UNCOMMITTED and path in self._deletions.by_commits
        if self._git is None or not (is_gone_again or path in self._deletions.repeated):
            return False
        # The two sides of a merge can each have deleted it, or one of them and the merge itself.
        ends = self._snapshot.tips if is_gone_again else (self._deletions.by_commits[path],)
        key = f"history additions {' '.join(ends)} {path!a}"
        additions: int | None = self._store.kept(key) if self._store else None
        if additions is None:
            options = ("-2", "--full-history", "--diff-filter=A", "--no-renames", "--no-patch")
            additions = len(list(walk(self._git, ends, *options, paths=[path])))
            if self._store:
                self._store.keep(key, additions)
        return additions > 1

    def rename_of(self, path: str) -> Rename | None:
        """Return where git's recorded renames took a file or a folder, if it is still there."""
        if path not in self.deleted:
            return self._folder_rename(path)
        first_commit, seen = self.deleted[path], set()
        while path in self.deleted and path not in seen:
            seen.add(path)
            path = self._renames_in(self.deleted[path]).get(path, path)
        return Rename(path, first_commit) if path in self._snapshot.nodes else None

    def renames_since(self, base: Snapshot) -> dict[str, str]:
        """Map today's paths to those that they had in the base, moves not yet staged included."""
        if self._git is None:
            return {}
        now, changed = self._snapshot.nodes, self._snapshot.differences(base)
        vanished = {base.nodes[path]: path for path in changed if path not in now}
        if not vanished:
            return {}
        moved = {
            path: vanished[now[path]] for path in changed if path not in base.nodes and now[path] in vanished
        }
        renames = renames_since(self._git, base.tips[0], self._snapshot)
        return moved | {new: old for old, new in renames.items()}

    def content_before(self, commit: str, path: str) -> bytes | None:
        """Return a file as it was just before a commit."""
        assert self._git is not None
        revision = self._snapshot.tips[0] if commit == UNCOMMITTED else f"{commit}^"
        object_id = self._git.answer("rev-parse", "--verify", "--quiet", f"{revision}:{path}")
        try:
            return self._git.blob(object_id) if object_id else None
        except UnreadableError:
            return None

    def commits_adding(self, text: str, paths: Sequence[str], since: Sequence[str]) -> list[str]:
        """Return the commits, oldest first, that changed how often a text occurs in some files."""
        revisions = [*self._snapshot.tips, *(f"^{commit}" for commit in since)]
        options = ("--reverse", "--topo-order", "--full-history", f"-S{text}")
        return [commit.id for commit in self._walk(revisions, *options, paths=paths)]

    def commits_since(self, base: str, *options: str, paths: Sequence[str] = ()) -> list[Commit]:
        """Return the commits that the snapshot has and a base lacks, the newest first."""
        return self._walk([*self._snapshot.tips, f"^{base}"], *options, paths=paths)

    def commits_touching(self, paths: Sequence[str]) -> list[str]:
        """Return the commits that changed some files, the newest first."""
        return [commit.id for commit in self._walk(self._snapshot.tips, "--topo-order", paths=paths)]

    def main_line(self) -> list[tuple[str, int]]:
        """Return the first-parent commits with their times, the newest first."""
        commits = self._walk(self._snapshot.tips[:1], "--first-parent")
        return [(commit.id, commit.committed) for commit in commits]

    def start(self) -> int | None:
        """Return when the first commit was written."""
        roots = self._walk(self._snapshot.tips, "--max-parents=0")
        return min((commit.authored for commit in roots), default=None)

    def last_changes(self, path: str) -> dict[str, int] | None:
        """Map a file's committed lines, stripped, to when their words last changed, if git can say."""
        if self._git is None:
            return {}
        tip = self._snapshot.tips[0]
        options = ("--line-porcelain", "-w", "-M", "--no-textconv", "--ignore-revs-file=")
        blame = self._git.answer("blame", *options, tip, "--", path) or ""
        if not blame and self._git.answer("ls-tree", tip, "--", path):
            return None
        by_age = sorted((int(time), lines) for time, lines in _BLAMED.findall(blame))
        return {line.strip(): time for time, lines in by_age for line in lines.split("\r")}

    def since_last_change(self, path: str, folder: str) -> tuple[int, list[int]]:
        """Return when a file was last changed, and when each later commit changed a folder."""
        tip = self._snapshot.tips[:1]
        last = next(iter(self._walk(tip, "--max-count=1", paths=[path])), None)
        if last is None:
            return 0, []
        later = self._walk([*tip, f"^{last.id}"], "--no-merges", paths=[folder] if folder else [])
        # The author's time, unlike the committer's, outlasts a rebase.
        return last.authored, [commit.authored for commit in later if commit.authored > last.authored]

    def merged_by_union(self, paths: Sequence[str]) -> list[str]:
        """Return those of some files that have `merge=union`."""
        if self._git is None or not paths:
            return []
        names = "".join(f"{path}\0" for path in paths)
        found = self._git.records("check-attr", "-z", "--stdin", "merge", stdin=names)
        return [path for path, value in zip(found[::3], found[2::3], strict=True) if value == "union"]

    def lines_removed(self, paths: Sequence[str], commits: int) -> dict[str, int]:
        """Return the lines that the last commits to some files took out, each with how many commits ago."""
        if self._git is None or not paths:
            return {}
        options = ("--no-merges", "--full-history", "--no-renames", "-U0", f"-{commits}")
        try:
            patches = [
                commit.diff.replace("\r\n", "\n")
                for commit in walk(self._git, self._snapshot.tips, *options, paths=paths)
            ]
        except GitError:
            if not self._git.is_filtered():
                raise
            self.lacks_versions = True
            return {}
        removed: dict[str, int] = {}
        for age, patch in reversed(list(enumerate(patches, 1))):
            taken, given = (set(re.findall(rf"^[{sign}](.*\S.*)", patch, re.MULTILINE)) for sign in "-+")
            removed.update(dict.fromkeys(taken - given, age))
        return removed

    @cached_property
    def _deletions(self) -> Deletions:
        if self._git is None:
            return NO_DELETIONS
        try:
            return deletions_before(self._git, self._snapshot.tips, self._store)
        except GitError:
            if not self._git.is_filtered(by="tree:|object:type"):
                raise
            self.lacks_trees = True
            return NO_DELETIONS

    def _folder_rename(self, folder: str) -> Rename | None:
        files = self._emptied_folders.get(folder, [])
        last_commit = self.removed_in(folder)
        destinations = set()
        for file in files:
            if self.deleted[file] == last_commit:
                rename, tail = self.rename_of(file), file[len(folder) :]
                if rename is None or not rename.path.endswith(tail):
                    return None
                destinations.add(Rename(rename.path.removesuffix(tail), rename.commit))
        return destinations.pop() if len(destinations) == 1 else None

    def _find_renames(self, commit: str) -> dict[str, str]:
        assert self._git is not None
        if commit == UNCOMMITTED:
            return renames_since(self._git, self._snapshot.tips[0], self._snapshot)
        return self._renames.in_commit(commit)

    @cached_property
    def _renames(self) -> Renames:
        assert self._git is not None
        return Renames(self._git, self._deletions, self._store, self._last_fetch)

    def _walk(self, revisions: Sequence[str], *options: str, paths: Sequence[str] = ()) -> list[Commit]:
        """List commits, or none where this clone lacks what git needs for that."""
        try:
            return list(walk(self._git, revisions, *options, paths=paths)) if self._git else []
        except GitError:
            return []
