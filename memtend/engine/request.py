"""What `check` is asked to look at: which snapshot, against which base, and which paths of it."""

from collections.abc import Sequence
from typing import NamedTuple

from memtend.engine.checker import Checker
from memtend.git.snapshot import Snapshot
from memtend.git.workspace import Workspace
from memtend.model.errors import UsageError
from memtend.model.finding import Result
from memtend.model.wording import did_you_mean, quoted
from memtend.parse.text import nfc
from memtend.repo.version import Version


class Request(NamedTuple):
    paths: Sequence[str] = ()
    staged: bool = False
    rev: str | None = None
    base: str | None = None

    def _snapshot(self, workspace: Workspace) -> Snapshot:
        if self.rev is not None and self.staged:
            raise UsageError("check either the index or a commit, not both.")
        if self.rev is not None:
            return workspace.commit(self.rev)
        return workspace.index() if self.staged else workspace.worktree()

    def _paths_in(self, workspace: Workspace, snapshot: Snapshot) -> list[str]:
        """Return the paths from the root. Refuse one that does not exist and never did."""
        paths = [workspace.relative(path) for path in self.paths]
        known = {nfc(path) for path in (*snapshot.nodes, *snapshot.folders)} if paths else set()
        for path in paths:
            if nfc(path) not in known and workspace.history(snapshot).removed_in(path) is None:
                is_unadded = workspace.is_on_disk(path)
                hint = " Git ignores it, or it is not added." if is_unadded else did_you_mean(path, known)
                raise UsageError(f"{quoted(path)} is not among the files to check.{hint}")
        return paths

    def version_and_paths(self, checker: Checker) -> tuple[Version, list[str]]:
        """Return the version that was asked for, and the paths from its root."""
        snapshot = self._snapshot(checker.workspace)
        return checker.version(snapshot), self._paths_in(checker.workspace, snapshot)

    def run(self, checker: Checker) -> tuple[Snapshot, Result]:
        """Judge the whole snapshot, and return it with the findings in the paths that were asked for."""
        workspace = checker.workspace
        snapshot = self._snapshot(workspace)
        bases = [] if self.base is None else [workspace.commit(self.base)]
        paths = self._paths_in(workspace, snapshot)
        result = checker.check(snapshot, bases, whole=True)
        findings = tuple(finding for finding in result.findings if is_within(finding.path, paths))
        return snapshot, result._replace(findings=findings)


def is_within(path: str, places: Sequence[str]) -> bool:
    """Tell whether a path is, or is under, one of some places. No places stand for everywhere."""
    prefixes = tuple(f"{nfc(place)}/" if place else "" for place in places)
    return not prefixes or f"{nfc(path)}/".startswith(prefixes)
