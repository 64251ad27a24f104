"""The renames that git sees in a commit, or between a commit and a snapshot. Each maps old paths to new."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property

from memtend.git.commits import FILES, walk
from memtend.git.deletions import Deletions, Store
from memtend.git.git import Git, GitError
from memtend.git.snapshot import Snapshot
from memtend.git.trees import is_empty

_FEW = 10
_MANY_COMMITS = 500
_ONLY_RENAMES = ("-l5000", "--diff-filter=R")


class Renames:
    def __init__(
        self, git: Git, deletions: Callable[[], Deletions], store: Store | None, last_fetch: str
    ) -> None:
        self._git, self._deletions, self._store, self._last_fetch = git, deletions, store, last_fetch
        self._lacks_contents = False
        self._asked = 0

    def in_commit(self, commit: str) -> dict[str, str]:
        """What a partial clone could not compare is kept only until its next fetch."""
        keys = (f"history renames {commit}", f"history renames {commit} {self._last_fetch}")
        for known in map(self._store.kept, keys) if self._store else ():
            if known is not None:
                return dict(known)
        self._asked += 1
        renames = self._of_small_commits.get(commit) if self._asked > _FEW else None
        if renames is None:
            renames = self._diff("diff-tree", "-r", f"{commit}^", commit)
        if self._store:
            self._store.keep(keys[self._lacks_contents], renames)
        return renames

    def since(self, commit: str, snapshot: Snapshot) -> dict[str, str]:
        if snapshot.source == "commit":
            return self._diff("diff-tree", "-r", commit, snapshot.tips[0])
        return self._diff("diff-index", "--cached", commit)

    @cached_property
    def _of_small_commits(self) -> dict[str, dict[str, str]]:
        """Where many commits are asked about, one walk is quicker than a git for each."""
        deleted = Counter(self._deletions().by_commits.values())
        renames: dict[str, dict[str, str]] = {
            each: {} for each in [each for each in deleted if deleted[each] <= _FEW][:_MANY_COMMITS]
        }
        try:
            for commit in walk(self._git, list(renames), *FILES, "--no-walk", "-M", *_ONLY_RENAMES):
                files = commit.changed_files()
                renames[commit.id] = {
                    old: new for new, old, (was, _) in files if was and not is_empty(was.object_id)
                }
        except GitError:
            return {}
        return renames

    def _diff(self, command: str, *arguments: str) -> dict[str, str]:
        options = ("-z", "--raw", "--no-abbrev", *_ONLY_RENAMES)
        try:
            records = self._git.records(command, *options, "-M", *arguments)
        except GitError:
            # Comparing contents needs blobs that a partial clone may lack. Exact renames do not.
            self._lacks_contents = True
            records = self._git.records(command, *options, "-M100%", *arguments)
        # Git pairs any two empty files, which says nothing about where one went.
        return {
            old: new
            for details, old, new in zip(records[::3], records[1::3], records[2::3], strict=True)
            if not is_empty(details.split()[2])
        }
