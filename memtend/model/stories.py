"""Where one fact came from, and what has happened to it."""

from datetime import date
from typing import Literal, NamedTuple

from memtend.model.fact import Fact
from memtend.model.finding import Skipped

Deed = Literal["added", "changed", "retracted", "archived", "moved", "forgotten"]


class Event(NamedTuple):
    deed: Deed
    commit: str
    """Empty if it is not committed yet."""
    day: date | None
    author: str
    subject: str
    path: str
    """Where the fact was afterwards."""
    detail: str = ""
    """Why it was retracted or forgotten."""


class Story(NamedTuple):
    entry: Fact
    events: list[Event]
    """The oldest first."""
    successors: tuple[Fact, ...] = ()
    """What replaced it, what replaced that, and so on. Each retired one has its reason."""


class Stories(NamedTuple):
    stories: list[Story]
    """The newest first, and after them what was forgotten."""
    left_out: int
    skipped: list[Skipped]
