"""What the steps of one sync share: what was asked, where the clone stands, and what has happened so far."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from memtend.engine.checker import Checker
from memtend.git.branches import branch_of
from memtend.git.git import Git
from memtend.model.errors import MemtendError, RefusedError
from memtend.model.finding import Finding
from memtend.model.synced import Synced
from memtend.repo.version import Version
from memtend.setup.survey import is_a_code_repo
from memtend.sync.local import Clone
from memtend.sync.remote import RemoteError


class Options(NamedTuple):
    land: tuple[str, ...] = ()
    dry_run: bool = False
    is_asked: bool = True
    """A person or a model asked for it, and not a hook."""
    pushes: bool = True
    parks: bool = False
    """What the gates refuse is parked, since nobody is going to mend it now."""
    seconds: float = 60
    """The longest wait for the remote."""
    log_in: Callable[[Git], Git] = lambda git: git


class Run:
    def __init__(self, checker: Checker, clone: Clone, options: Options) -> None:
        self.checker, self.clone, self.options = checker, clone, options
        self.git = checker.workspace.required_git()
        self.branch = branch_of(self.git)
        self.synced = Synced(saved=False, target="", dry_run=options.dry_run)
        self.version: Version
        """The working tree, as the last commit step found it."""
        self.head: str | None = None
        """This clone's work, with as much of the remote's as could be merged."""
        self.refused: str | None = None
        """A commit that also has the files which could not be committed."""

    @property
    def guards_code(self) -> bool:
        """Tell whether this is a hook's sync in a repo that holds more than memory."""
        return not self.options.is_asked and self.version.shared(is_a_code_repo)

    @property
    def is_committed(self) -> bool:
        return self.refused is None and not self.clone.is_merging

    def version_at(self, commit: str) -> Version:
        """Read a commit under its own config."""
        return self.checker.version(self.checker.workspace.commit(commit))

    def move_to(self, commit: str) -> bool:
        """Bring the working tree to a commit, and tell whether that could be done."""
        with self.noting_refusals():
            if not self.options.dry_run:
                self.clone.move_to(commit)
            return True
        return False

    def note(self, **fields: Any) -> None:
        self.synced = self.synced._replace(**fields)

    def add_findings(self, findings: Sequence[Finding]) -> None:
        """Add what a gate has found. The commit gate and the push gate often find the same."""
        every = {finding.fingerprint: finding for finding in (*self.synced.findings, *findings)}
        self.note(findings=tuple(every.values()))

    def add_problem(self, problem: str, findings: Sequence[Finding] = ()) -> None:
        self.add_findings(findings)
        self.note(problems=(*self.synced.problems, *problem.split("\n")))

    def add_error(self, error: MemtendError) -> None:
        self.add_problem(str(error), findings_of(error))

    @contextmanager
    def noting_refusals(self) -> Iterator[None]:
        """Note a refusal by a gate or by the remote, so that one failed step does not end the others."""
        try:
            yield
        except (RefusedError, RemoteError) as error:
            self.add_error(error)


def findings_of(error: MemtendError) -> tuple[Finding, ...]:
    return error.findings if isinstance(error, RefusedError) else ()
