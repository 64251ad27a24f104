"""Decides what still holds, from a note or a log with its archives and from nothing else."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple

from memtend.migrations import first_id
from memtend.model.fact import RETIRED, Fact, Status, on_day
from memtend.model.regex import regex
from memtend.parse.dates import real_date
from memtend.parse.fields import Aliases
from memtend.parse.file_kinds import format_of

_REMARK = regex(r"\((?:retracted|superseded) (\d{4}-\d\d-\d\d)(?: by ([^:()]+))?: ")


def with_status(
    facts: Sequence[Fact], today: date, aliases: Aliases, forgotten: Container[str] = ()
) -> list[Fact]:
    """Settle the facts of one note or log, which come as they are marked and the oldest file first.

    `forgotten` has the ids of the facts that were taken out of it.
    """
    settled, pointers = list(facts), _Pointers(facts, aliases)
    for number, successor in enumerate(facts):
        for pointer in successor.supersedes:
            for old in pointers.retired_by(number, pointer, is_spent=pointer in forgotten):
                if settled[old].status not in RETIRED:
                    settled[old] = _retired(settled[old], successor)
    return [on_day(fact, today) if fact.expires else fact for fact in settled]


class Retirement(NamedTuple):
    agent: str | None
    day: date | None


def ids_of(fact: Fact, aliases: Aliases) -> set[str]:
    """Return the ids by which a `supersedes` may name a fact: its own, and the one that version 1 gave it."""
    return {fact.id, first_id(fact, aliases)}


def remarks_on(fact: Fact) -> list[Retirement]:
    """Return who retired a fact in a note and when, as the remarks after its words say."""
    remarks = _REMARK.findall(fact.text.replace(fact.words, "", 1)) if fact.status in RETIRED else []
    return [Retirement(agent.casefold() or None, real_date(day)) for day, agent in remarks]


def retirements_of(fact: Fact, others: Sequence[Fact], aliases: Aliases) -> list[Retirement]:
    """Return who retired a fact and when, as far as marks say. A log's row needs the `others` of its log."""
    if (remarks := remarks_on(fact)) or fact.status not in RETIRED:
        return remarks
    ids = ids_of(fact, aliases)
    rows = [row for row in others if not ids.isdisjoint(row.supersedes) and row.place != fact.place]
    exact = [row for row in rows if fact.id in row.supersedes]
    return [Retirement(row.agent, row.date) for row in exact or rows]


def retirement_of(fact: Fact, others: Sequence[Fact], aliases: Aliases) -> Retirement:
    """Return the first of those, or one that names nobody."""
    every = retirements_of(fact, others, aliases)
    return min(every, key=lambda retirement: retirement.day or date.max, default=Retirement(None, None))


def is_retraction_of(row: Fact, fact: Fact, aliases: Aliases) -> bool:
    """Tell whether a log's row is the copy that was appended to retire a fact."""
    return (
        bool(row.supersedes)
        and row.status in RETIRED
        and format_of(row.path) == "jsonl"
        and _is_a_copy(row, fact)
        and not ids_of(fact, aliases).isdisjoint(row.supersedes)
    )


class _Pointers:
    """Follows the `supersedes` ids within one note or log. Facts are given by their positions."""

    def __init__(self, facts: Sequence[Fact], aliases: Aliases) -> None:
        self._facts, self._aliases = facts, aliases

    def retired_by(self, number: int, pointer: str, *, is_spent: bool) -> list[int]:
        """Return the facts that one of a successor's `supersedes` ids retires.

        `is_spent` says that the fact which it meant was forgotten.
        """
        successor = self._facts[number]
        named = [index for index in self._by_id.get(pointer) or self._by_first_id[pointer] if index != number]
        earlier = list(self._written_before(number, named))
        if format_of(successor.path) == "jsonl":
            return [index for index in earlier if _is_a_copy(successor, self._facts[index])] or earlier
        # In a note the old fact is struck through. Once it is, the pointer says nothing of its twins.
        if is_spent or any(self._facts[index].status in RETIRED for index in named):
            return []
        beside = [index for index in earlier if self._facts[index].setting == successor.setting]
        return beside if len(beside) == 1 else earlier if len(earlier) == 1 else []

    def _written_before(self, number: int, others: list[int]) -> Iterator[int]:
        """Yield those of the others that are older than a successor."""
        # The same words, written again after they were replaced, hold again.
        successor = self._facts[number]
        for other in others:
            fact = self._facts[other]
            is_one_log = fact.path == successor.path and format_of(fact.path) == "jsonl"
            if not is_one_log and fact.date and successor.date and fact.date != successor.date:
                if fact.date < successor.date:
                    yield other
            elif other < number:
                yield other

    @cached_property
    def _by_id(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, fact in enumerate(self._facts):
            found[fact.id].append(number)
        return found

    @cached_property
    def _by_first_id(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, fact in enumerate(self._facts):
            found[first_id(fact, self._aliases)].append(number)
        return found


def _retired(fact: Fact, successor: Fact) -> Fact:
    """Return a fact as its successor leaves it. Only a log's row can retract it or give a reason."""
    if format_of(successor.path) != "jsonl":
        return fact._replace(status="superseded", reason="")
    status: Status = "retracted" if successor.status == "retracted" else "superseded"
    return fact._replace(status=status, reason=successor.reason)


def _is_a_copy(row: Fact, fact: Fact) -> bool:
    """Tell whether a row has no value that the fact lacks. It may leave some out, such as `id`."""
    return set(row.words.split(" · ")) <= set(fact.words.split(" · "))
