"""Changes to files, described before they are made."""

from collections.abc import Sequence
from typing import NamedTuple

from memtend.model.fact import Fact
from memtend.model.finding import Result


class FileChange(NamedTuple):
    path: str
    expected: bytes | None
    """None for a new file. The change is refused if the disk holds anything else."""
    content: bytes | None
    """None to delete the file."""


Plan = tuple[FileChange, ...]


class Outcome(NamedTuple):
    """What a command that writes has done, or in a dry run would do."""

    plan: Plan
    account: Sequence[str]
    """The same in sentences, with what to do next."""
    result: Result = Result()
    """What the rules say of the new state."""
    left_alone: Sequence[str] = ()
    """The files that it should have changed, and could not."""
    place: str = ""
    """The fact that was written or retired, as `PATH:LINE@ID`."""
    echoes: Sequence[Fact] = ()
    """The two or three nearest live facts. The write may have made one of them untrue."""
    retired: Sequence[Fact] = ()
    """The facts that were retracted, superseded or forgotten, the one that was named first."""
