"""What one agent gets of a repo when it starts, and what it misses."""

from typing import NamedTuple

from memtend.agents.facts import Unit
from memtend.model.finding import Severity
from memtend.parse.blocks import Lines


class Use(NamedTuple):
    limit: str
    """Its name in the config."""
    used: int
    allowed: int
    unit: Unit

    @property
    def is_over(self) -> bool:
        return self.used > self.allowed


class Loaded(NamedTuple):
    path: str
    why: str
    uses: tuple[Use, ...] = ()
    lost: Lines | None = None


class Omitted(NamedTuple):
    path: str
    why: str
    severity: Severity | None = None
    """None where that may well be meant."""
    remedy: str = ""
    place: tuple[str, int] = ("", 0)
    """The file and the line to mend."""


class Loading(NamedTuple):
    agent: str
    files: list[Loaded]
    """In the order in which they load, at the repo's root."""
    elsewhere: list[Loaded]
    """What loads when the agent starts in another folder, or for another project."""
    omitted: list[Omitted]
