"""What a sync has done, and what it has not."""

from typing import NamedTuple

from memtend.model.finding import Finding


class Waiting(NamedTuple):
    """A branch that holds what the default branch lacks."""

    branch: str
    reason: str


class Synced(NamedTuple):
    saved: bool
    """All of this clone's memory is on the remote's default branch or, with no remote, committed."""
    target: str
    """That branch, such as `origin/main`. Empty with no remote."""
    problems: tuple[str, ...] = ()
    """What is not saved or not fetched, and why."""
    findings: tuple[Finding, ...] = ()
    """What the gates found."""
    committed: tuple[str, ...] = ()
    left_alone: tuple[str, ...] = ()
    """The uncommitted files that are not the memory's."""
    received: int = 0
    """How many commits came from the remote."""
    pushed: bool = False
    landed: tuple[str, ...] = ()
    waiting: tuple[Waiting, ...] = ()
    parked: str | None = None
    """The remote's branch that holds what could not be saved."""
    dry_run: bool = False
