"""A fact as another program kept it."""

from datetime import date
from typing import NamedTuple

from memtend.model.fact import Status
from memtend.parse.text import digest


class Foreign(NamedTuple):
    words: str
    origin: str
    """Where the source has it, such as `MEMORY.md:4`."""
    headings: tuple[str, ...] = ()
    context: tuple[str, ...] = ()
    """The words of the facts that it stands under. Each of those has been read before it."""
    agent: str | None = None
    day: date | None = None
    kind: str = ""
    tags: tuple[str, ...] = ()
    expires: date | None = None
    when: tuple[str, ...] = ()
    status: Status = "live"
    reason: str = ""
    """Why it was retired."""
    code: tuple[str, ...] = ()
    """For a block of code, its language and then its lines."""
    project: str = ""
    """The project that the source says it is about."""
    linked_repo: str = ""
    topic: str = ""
    section: tuple[str, ...] = ()
    """Its note and all its headings there. Unlike `headings`, this does not depend on how it is filed."""
    left_out: str = ""
    """Why it is not to be written."""
    is_unreadable: bool = False
    """It stands for a file or a record that could not be read."""

    @property
    def key(self) -> str:
        """A digest of its words and its setting in the source. It is written with the fact."""
        return _key(self, (*self.context, self.words))

    @property
    def parent(self) -> str | None:
        """The key of the fact that it stands under."""
        return _key(self, self.context) if self.context else None


def unreadable(origin: str, why: str) -> Foreign:
    return Foreign("", origin, left_out=why, is_unreadable=True)


def _key(fact: Foreign, chain: tuple[str, ...]) -> str:
    return digest("imported", fact.project, *(fact.section or fact.headings), "", *chain)
