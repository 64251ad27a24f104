"""What a command that has written says of it: which facts changed, and which others to look at."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date

from memtend.facts.wording import listing
from memtend.model.errors import MemtendError
from memtend.model.fact import Fact
from memtend.repo.version import Version
from memtend.search.building import with_index
from memtend.search.nearest import nearest_facts


def nearest_to(version: Version, subjects: Sequence[Fact], agent: str | None, today: date) -> list[Fact]:
    """The write has been made by now, so a search that fails must not fail it."""
    with suppress(MemtendError):
        return with_index(version, today, lambda index: nearest_facts(index, subjects, agent))
    return []


def told_of_nearest(nearest: Sequence[Fact]) -> Iterator[str]:
    if nearest:
        yield "Does this one still hold?" if len(nearest) == 1 else "Do these still hold?"
        yield from listing(nearest)


def told_of_others(opening: str, facts: Sequence[Fact]) -> Iterator[str]:
    if facts:
        yield opening
        yield from listing(facts)
