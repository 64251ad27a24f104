"""Where files went: which commit deleted each, and the renames that git sees. The answers are stored."""

from collections import Counter
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from memtend.git.commits import FILES, walk
from memtend.git.git import Git, GitError
from memtend.git.snapshot import Snapshot
from memtend.git.trees import is_empty

_DELETIONS_KEY = "history deletions"
_FEW = 10
_MOST_COMMITS_IN_A_WALK = 500
_ONLY_RENAMES = ("-l5000", "--diff-filter=R")


class Store(Protocol):
    def kept(self, key: str) -> Any: ...

    def keep(self, key: str, value: Any) -> None: ...


class Deletions(NamedTuple):
    by_commits: dict[str, str]
    """Each path with the last commit that removed it."""
    by_merges: dict[str, str]
    repeated: list[str]
    """The paths that several commits removed."""


NO_DELETIONS = Deletions({}, {}, [])


def deletions_before(git: Git, tips: tuple[str, ...], store: Store | None) -> Deletions:
    """Return every file that the history of some commits has deleted."""
    if store is None or len(tips) > 1:
        return _read(git, *tips)
    known_tip, *known = store.kept(_DELETIONS_KEY) or [None]
    if known_tip == tips[0]:
        return Deletions(*known)
    # Past a merge, which of two deletions was the last depends on both sides.
    if known_tip and _leads_without_a_merge(git, known_tip, tips[0]):
        deletions = _joined(Deletions(*known), _read(git, f"{known_tip}..{tips[0]}"))
    else:
        deletions = _read(git, *tips)
    store.keep(_DELETIONS_KEY, [tips[0], *deletions])
    return deletions


def _leads_without_a_merge(git: Git, start: str, tip: str) -> bool:
    commits = list(walk(git, [tip, f"^{start}"], "--ignore-missing"))
    return bool(commits) and commits[-1].parents == [start] and all(len(one.parents) == 1 for one in commits)


def _joined(older: Deletions, newer: Deletions) -> Deletions:
    again = older.by_commits.keys() & newer.by_commits.keys()
    kept = {path: commit for path, commit in older.by_commits.items() if path not in again}
    return Deletions(
        newer.by_commits | kept, older.by_merges, sorted({*older.repeated, *newer.repeated, *again})
    )


def _read(git: Git, *revisions: str) -> Deletions:
    by_commits: dict[str, str] = {}
    by_merges: dict[str, str] = {}
    repeated = set()
    options = ("--diff-filter=D", "--no-renames", "--diff-merges=first-parent", "--name-only")
    for commit in walk(git, revisions, *options):
        into = by_merges if len(commit.parents) > 1 else by_commits
        for path in filter(None, commit.diff.split("\0")):
            if into.setdefault(path, commit.id) != commit.id and into is by_commits:
                repeated.add(path)
    return Deletions(by_commits, by_merges, sorted(repeated))


def renames_since(git: Git, commit: str, snapshot: Snapshot) -> dict[str, str]:
    """Map the paths that a commit had to their new ones in a snapshot."""
    if snapshot.source == "commit":
        return _renames(git, "diff-tree", "-r", commit, snapshot.tips[0])[0]
    return _renames(git, "diff-index", "--cached", commit)[0]


class Renames:
    """The renames within the commits that deleted files."""

    def __init__(self, git: Git, deletions: Deletions, store: Store | None, last_fetch: str) -> None:
        self._git, self._deletions, self._store, self._last_fetch = git, deletions, store, last_fetch
        self._asked = 0

    def in_commit(self, commit: str) -> dict[str, str]:
        """Map old paths to new ones."""
        # What a partial clone could not compare is kept only until its next fetch.
        for_good, until_a_fetch = f"history renames {commit}", f"history renames {commit} {self._last_fetch}"
        for known in map(self._store.kept, (for_good, until_a_fetch)) if self._store else ():
            if known is not None:
                return dict(known)
        self._asked += 1
        # Where many commits are asked about, one walk is quicker than a git for each.
        if self._asked > _FEW and commit in self._of_small_commits:
            renames, is_complete = self._of_small_commits[commit], True
        else:
            renames, is_complete = _renames(self._git, "diff-tree", "-r", f"{commit}^", commit)
        if self._store:
            self._store.keep(for_good if is_complete else until_a_fetch, renames)
        return renames

    @cached_property
    def _of_small_commits(self) -> dict[str, dict[str, str]]:
        sizes = Counter(self._deletions.by_commits.values())
        small = [commit for commit, size in sizes.items() if size <= _FEW][:_MOST_COMMITS_IN_A_WALK]
        renames: dict[str, dict[str, str]] = {commit: {} for commit in small}
        try:
            for commit in walk(self._git, small, *FILES, "--no-walk", "-M", *_ONLY_RENAMES):
                files = commit.changed_files()
                renames[commit.id] = {
                    old: new for new, old, (was, _) in files if was and not is_empty(was.object_id)
                }
        except GitError:
            return {}
        return renames


def _renames(git: Git, command: str, *arguments: str) -> tuple[dict[str, str], bool]:
    """Map old paths to new ones, and tell whether git could compare the files' contents."""
    options = ("-z", "--raw", "--no-abbrev", *_ONLY_RENAMES)
    try:
        records, is_complete = git.records(command, *options, "-M", *arguments), True
    except GitError:
        # Comparing contents needs blobs that a partial clone may lack. Exact renames do not.
        records, is_complete = git.records(command, *options, "-M100%", *arguments), False
    # Git pairs any two empty files, which says nothing about where one went.
    renames = {
        old: new
        for details, old, new in zip(records[::3], records[1::3], records[2::3], strict=True)
        if not is_empty(details.split()[2])
    }
    return renames, is_complete
