"""The smallest thing that is remembered."""

import datetime
from typing import Literal, NamedTuple

from memtend.model.finding import Skipped

Status = Literal["live", "candidate", "retracted", "superseded", "expired"]
RETIRED: tuple[Status, ...] = ("retracted", "superseded")
"""Someone has said that it no longer holds. An expired fact has only outlived its date."""
NOTICE_DAYS = 14
"""How long before its date an expiry is told of."""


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


class Recalled(Fact):
    """A fact that a search has found."""

    score: float = 0
    """The higher, the better. It compares only the results of one search."""
    copies: tuple[str, ...] = ()
    """The other places, as `PATH:LINE`, that say the same."""
    replaces: str | None = None
    """The place of the superseded fact through which it was found."""
    replaced_by: str | None = None
    """For a superseded fact, the place of what holds now."""


class Recollection(list[Recalled]):
    """The results of a search, the best first."""

    skipped: tuple[Skipped, ...] = ()
    """What could not be searched."""
    hint = ""
    """It says so if the best match was left out for being retracted or expired."""


def place_of(fact: Fact) -> str:
    return f"{fact.path}:{fact.line}"


def on_a_day(fact: Fact, last_day: datetime.date | None, today: datetime.date) -> Fact:
    has_expired = last_day is not None and last_day < today and fact.status in ("live", "candidate")
    return fact._replace(status="expired") if has_expired else fact


def without_a_day_to_come(fact: Fact, today: datetime.date) -> Fact:
    """That is the day of what is told, and not of the telling. One day is allowed for time zones."""
    return fact._replace(date=None) if fact.date and (fact.date - today).days > 1 else fact
