"""The git repo or plain folder that a command works on."""

import os
from collections.abc import Collection, Mapping
from contextlib import closing
from functools import cached_property
from pathlib import Path

from memtend.git.deletions import Store
from memtend.git.disk import Disk, folder_snapshot
from memtend.git.git import Git, GitError, GitIsMissingError
from memtend.git.history import History
from memtend.git.merging import merged_commits, squashed_commit
from memtend.git.snapshot import Snapshot, leaves_tree
from memtend.git.trees import commit_snapshot, index_and_head, index_snapshot, worktree_snapshot
from memtend.model.errors import UsageError
from memtend.model.progress import Progress, no_progress

_MAX_REMOTE_TIPS = 20
_MAX_PATHS_ASKED = 50
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


class Workspace:
    def __init__(self, directory: Path, environment: Mapping[str, str]) -> None:
        """Find the repo that holds a directory. One outside git, or ignored by it, is a plain folder."""
        self.root = self._directory = directory.resolve()
        self.git: Git | None = None
        self.cache_folder: Path | None = None
        self.shallow = False
        self.progress: Progress = no_progress
        self.called_from: Path | None = None
        """A folder of the linked code repo through which this memory was reached."""
        self._environment = environment
        self._object_format = "sha1"
        self._commits: dict[str, Snapshot] = {}

        probe = Git(self._directory, environment)
        questions = ("--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-object-format")
        try:
            answers = probe.output("rev-parse", *questions, "--is-shallow-repository").split("\n")
        except GitError as error:
            if "not a git repository (or any" in str(error):
                return
            raise
        except GitIsMissingError:
            if any((folder / ".git").exists() for folder in (self.root, *self.root.parents)):
                raise
            return
        root, git_dir, common_dir, object_format, shallow, _ = answers
        if Path(root).resolve() != self._directory and _is_ignored_folder(self._directory, environment):
            return
        self.root = Path(root).resolve()
        self._git_dir = Path(git_dir)
        self._object_format = object_format
        self.git = Git(self.root, _anchored(environment, self._directory, self.root))
        self._common_dir = self._directory / common_dir
        self.cache_folder = self._common_dir / "memtend"
        self.shallow = shallow == "true"

    def close(self) -> None:
        if self.git is not None:
            self.git.close()

    @property
    def worktree_name(self) -> str:
        """The name that tells apart the working trees which share one cache folder."""
        return self._git_dir.name if self.git else ""

    @property
    def worktree_folder(self) -> Path | None:
        """The folder for what memtend stores about this working tree alone."""
        return self._git_dir / "memtend" if self.git else None

    @property
    def git_folder(self) -> Path:
        """This working tree's own part of the git directory."""
        self.required_git()
        return self._git_dir

    @property
    def shared_git_folder(self) -> Path:
        """The part of the git directory that all the repo's working trees share."""
        self.required_git()
        return self._common_dir

    @property
    def main_worktree(self) -> Path:
        """The root of the repo's first working tree, or of this one if git's folder lies elsewhere."""
        shared = self.shared_git_folder.resolve()
        return shared.parent if shared.name == ".git" else self.root

    def git_path(self, name: str) -> Path:
        """Return where git keeps one of its own files or folders, such as `hooks`."""
        return self.root / self.required_git().output("rev-parse", "--git-path", name).strip("\n")

    def look_again(self) -> None:
        """Drop what is known of HEAD, after a commit or a merge."""
        for name in ("parents", "_head_and_pick"):
            self.__dict__.pop(name, None)

    @cached_property
    def parents(self) -> tuple[str, ...]:
        """The parents of the next commit: none at first, then HEAD, and more in a merge.

        What is being squashed or picked counts as one, since it is merged all the same.
        """
        if self.git is None or not self._head_and_pick:
            return ()
        head, *picked = self._head_and_pick
        merged = merged_commits(self.git, self._git_dir, self._environment)
        return (head, *(merged or picked or squashed_commit(self.git, self._git_dir)))

    @cached_property
    def _head_and_pick(self) -> list[str]:
        if self.git is None:
            return []
        return self.git.output("rev-parse", "--revs-only", "HEAD", "CHERRY_PICK_HEAD").split()

    def worktree(self) -> Snapshot:
        if self.git is None:
            return folder_snapshot(self.root)
        return worktree_snapshot(self.git, Disk(self.root, self._object_format), self.parents)

    def index(self) -> Snapshot:
        return index_snapshot(self.required_git(), self.parents)

    def next_commit(self) -> tuple[Snapshot, list[Snapshot]]:
        """Return the index, and the commits that would be its parents."""
        if not self.parents:
            return self.index(), []
        index, self._commits[self.parents[0]] = index_and_head(self.required_git(), self.parents)
        return index, [self.commit(parent) for parent in self.parents]

    def commit(self, revision: str) -> Snapshot:
        if revision not in self._commits:
            git = self.required_git()
            commit = revision if revision in self.parents[:1] else git.commit_id(revision)
            if commit is None:
                hint = " This clone is shallow: run `git fetch --unshallow`." if self.shallow else ""
                raise UsageError(f"`{revision}` is not a commit of this repo.{hint}")
            self._commits[revision] = commit_snapshot(git, commit)
        return self._commits[revision]

    def drop_snapshots(self, but: str) -> None:
        """Drop the snapshots of all commits but one, so that a long walk does not hold every tree."""
        self._commits = {name: snapshot for name, snapshot in self._commits.items() if name == but}

    def fork_point(self, first: str, second: str) -> str | None:
        """Return the commit at which two revisions parted or, for a commit being picked, its parent."""
        if [second] == self._head_and_pick[1:]:
            return self.required_git().commit_id(f"{second}^")
        return self.required_git().answer("merge-base", "--end-of-options", first, second)

    def remote_tips(self) -> list[str]:
        """Return where the remotes' branches were last seen, the most recent ones."""
        options = ("--sort=-committerdate", f"--count={_MAX_REMOTE_TIPS}", "--format=%(objectname)")
        return self.git.output("for-each-ref", *options, "refs/remotes/").split() if self.git else []

    def push_urls(self) -> tuple[str, ...]:
        git = self.git
        if git is None:
            return ()
        listings = (
            git.output("remote", "get-url", "--push", "--all", "--", name)
            for name in git.output("remote").split()
        )
        return tuple(url for listing in listings for url in listing.splitlines())

    def history(self, snapshot: Snapshot, store: Store | None = None) -> History:
        # A shallow clone's past can grow while its tip stays.
        return History(self.git, snapshot, self.commit, None if self.shallow else store, self.last_fetch)

    @cached_property
    def last_fetch(self) -> str:
        """A stamp that changes when a shallow or a partial clone gets more of its past."""
        if self.git is None:
            return ""
        marks = [*self._common_dir.glob("shallow"), *self._common_dir.glob("objects/pack/*.promisor")]
        return str(max((mark.stat().st_mtime_ns for mark in marks), default=""))

    def is_on_disk(self, path: str) -> bool:
        """Tell whether something is at exactly this path, without following a symlink."""
        return os.path.lexists(f"{self.root}/{path}") and self._is_listed(path)

    def _is_listed(self, path: str) -> bool:
        location = self.root
        for name in path.split("/"):
            try:
                # A listing tells letter case apart on file systems whose look-ups do not.
                if location.is_symlink() or name not in os.listdir(location):
                    return False
            except OSError:
                return False
            location /= name
        return True

    def edited_since_staging(self, paths: Collection[str]) -> set[str]:
        """Return those of some paths whose files differ from the index."""
        literal = [f":(literal){path}" for path in sorted(paths)[:_MAX_PATHS_ASKED] if path]
        if not literal:
            return set()
        return set(self.required_git().records("ls-files", "-z", "--modified", "--", *literal))

    def is_ignored(self, path: str) -> bool:
        return self.git is not None and self.git.ignores(path)

    def relative(self, argument: str) -> str:
        """Turn a path as the user typed it into one from the root."""
        typed = self._directory / argument
        location = typed.resolve() if typed.is_dir() else typed.parent.resolve() / typed.name
        path = Path(os.path.relpath(location, self.root)).as_posix()
        if leaves_tree(path):
            raise UsageError(f"`{argument}` is outside {self.root}. To check another place, use `-C DIR`.")
        return "" if path == "." else path

    def required_git(self) -> Git:
        if self.git is None:
            raise UsageError(f"{self.root} is not in a git repo, so it has no index and no commits.")
        return self.git


def open_workspace(directory: Path, environment: Mapping[str, str]) -> Workspace:
    """Open the workspace that holds a directory."""
    # Within a git hook, the environment names the hook's repo and index. That holds for that repo only.
    unlocated = without_repo_location(environment)
    if len(unlocated) == len(environment) or directory == Path.cwd():
        return Workspace(directory, environment)
    named = Workspace(directory, unlocated)
    return Workspace(directory, environment) if Workspace(Path(), environment).root == named.root else named


def without_repo_location(environment: Mapping[str, str]) -> dict[str, str]:
    """Drop the variables by which git tells a hook where its repo is."""
    return {name: value for name, value in environment.items() if name not in _LOCATION_VARIABLES}


def _anchored(environment: Mapping[str, str], directory: Path, root: Path) -> dict[str, str]:
    """Return the environment with git's locations made absolute, since git is run from the root."""
    anchored = dict(environment)
    for name in _LOCATION_VARIABLES:
        if name in environment:
            anchored[name] = str((root if name == "GIT_INDEX_FILE" else directory) / environment[name])
    return anchored


def _is_ignored_folder(directory: Path, environment: Mapping[str, str]) -> bool:
    with closing(Git(directory, environment)) as git:
        return git.ignores(".") and not git.output("ls-files", "-z")
