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
    """Where a new entry stands, as `PATH:LINE`."""
    echoes: Sequence[Fact] = ()
    """The other live facts that say what a retired one did, or else what a new one does."""
