"""The smallest thing that is remembered."""

import datetime
from typing import Literal, NamedTuple

Status = Literal["live", "candidate", "retracted", "superseded", "expired"]
RETIRED: tuple[Status, ...] = ("retracted", "superseded")
"""Someone has said that it no longer holds. An expired fact has only outlived its date."""


class Fact(NamedTuple):
    """A list item, a paragraph, a table row, a JSON record or one of Hermes's entries."""

    id: str
    """A hash of its words. It is the same after a move, a re-wrap, rotation or being struck through."""
    text: str
    path: str
    line: int
    last_line: int
    headings: tuple[str, ...] = ()
    """The outermost first."""
    agent: str | None = None
    date: datetime.date | None = None
    status: Status = "live"
    kind: str = ""
    categories: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    """The ids of the facts that it replaces."""
    pinned: bool = False
    """It is a core memory, which every agent reads at its start."""
