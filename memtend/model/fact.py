"""The smallest thing that is remembered."""

import datetime
from typing import Literal, NamedTuple

Status = Literal["live", "candidate", "retracted", "superseded", "expired"]
STANDING: tuple[Status, ...] = ("live", "candidate")
SEE_THE_NEWER, HEIR_FORGOTTEN = STOCK_REASONS = ("see the newer fact here", "what replaced it was forgotten")
"""The reasons that memtend writes itself. They say nothing of the fact."""
RETIRED: tuple[Status, ...] = ("retracted", "superseded")
"""Someone has said that it no longer holds. An expired fact has only outlived its date."""
NOTICE_DAYS = 14
"""How long before its date an expiry is told of."""


class Fact(NamedTuple):
    """A list item, a paragraph, a table row, a JSON record or one of Hermes's entries."""

    id: str
    """A digest of its words and its own signature. It survives a move, a re-wrap, a strike and rotation."""
    text: str
    """All of it on one line, with its signature and strike marks, and without Markdown's escapes."""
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
    context: tuple[str, ...] = ()
    """The words of the lead-in line and the items that it stands under, the outermost first."""
    words: str = ""
    """What it says: its text without its signature, and without the strike and the reason that retire it."""
    expires: datetime.date | None = None
    """The last day on which it holds."""
    reason: str = ""
    """Why it was retired. In a row that supersedes another, why it does."""
    when: tuple[str, ...] = ()
    """The tasks and other words for which it is wanted. A prompt that has one of them is shown the fact."""
    linked_repo: str = ""
    """The code repo that it was remembered from, as a `CodeRepo` is written."""

    @property
    def repo(self) -> str | None:
        """The name of that repo."""
        return self.linked_repo.partition("@")[0] or None

    @property
    def is_signed(self) -> bool:
        """Its own text names its agent, as `remember` writes it."""
        return "(agent: " in self.text

    @property
    def place(self) -> str:
        """`PATH:LINE@ID`, which names the fact even after lines have moved."""
        return f"{self.path}:{self.line}@{self.id}"

    @property
    def setting(self) -> tuple[str, ...]:
        """The headings and the lines that it stands under, the outermost first."""
        return (*self.headings, *self.context)


class Recalled(Fact):
    """A fact that a search has found."""

    score: float = 0
    """The higher, the better. It compares only the results of one search."""
    copies: tuple[str, ...] = ()
    """The places of other facts that have the same words."""
    replaces: str | None = None
    """The place of the superseded fact through which it was found."""
    replaced_by: str | None = None
    """For a superseded fact, the place of what holds now."""
    outdated: str | None = None
    """What it names that has since gone from the code or changed, and in which commit."""


def on_day(fact: Fact, today: datetime.date) -> Fact:
    """Return a fact as expired, if its last day is past."""
    has_expired = fact.expires is not None and fact.expires < today and fact.status in STANDING
    return fact._replace(status="expired") if has_expired else fact


def without_future_date(fact: Fact, today: datetime.date) -> Fact:
    """Drop a date in the future, which is an event's and not the writing's. Time zones get one day."""
    return fact._replace(date=None) if fact.date and (fact.date - today).days > 1 else fact
