"""Turns scored rows into results: a superseded fact leads to what holds now, and copies fold into one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from typing import NamedTuple

from memtend.model.fact import STANDING, Fact, Recalled
from memtend.search.index import Index, Row
from memtend.search.ranking import Scored

_THROUGH_AN_OLD_FACT = 0.9
_AGE_AS_A_TIE_BREAK = 0.02
_LONGEST_SUCCESSION = 100


class _Result(NamedTuple):
    row: Row
    found: Recalled


def results(
    index: Index,
    scored: Iterable[Scored],
    is_wanted: Callable[[Row], bool],
    *,
    retired_too: bool = False,
    half_life: float | None = None,
) -> list[Recalled]:
    """Return the best first. What is said more than once of one subject comes once, and names its twins."""
    wanted = [result for result in _with_successors(index, scored, retired_too) if is_wanted(result.row)]
    for _, found in wanted:
        found.score *= _by_age(found, index.today, half_life)
    wanted.sort(key=lambda result: (-result.found.score, result.found.path, result.found.line))

    places: dict[tuple[str, bool], dict[str, None]] = defaultdict(dict)
    best: dict[object, Recalled] = {}
    for row, found in wanted:
        places[_statement(found)][found.place] = None
        best.setdefault((_statement(found), row.subject), found)
    for found in best.values():
        found.copies = tuple(place for place in places[_statement(found)] if place != found.place)
    return list(best.values())


def _statement(fact: Fact) -> tuple[str, bool]:
    return fact.words, fact.status in STANDING


def _with_successors(index: Index, scored: Iterable[Scored], retired_too: bool) -> Iterator[_Result]:
    for score, row, *_ in scored:
        latest = _latest(index, row) if row.fact.status == "superseded" else None
        if row.fact.status in STANDING:
            yield _result(row, score)
        elif retired_too:
            yield _result(
                row, score * _THROUGH_AN_OLD_FACT, replaced_by=latest.fact.place if latest else None
            )
        if latest:
            yield _result(latest, score * _THROUGH_AN_OLD_FACT**2, replaces=row.fact.place)


def _latest(index: Index, old: Row) -> Row | None:
    """Follow a superseded fact to the one that holds now, if any does."""
    waiting, seen = [old], {old.number}
    while waiting and len(seen) < _LONGEST_SUCCESSION:
        current = waiting.pop()
        if current.fact.status in STANDING:
            return current
        successors = [row for row in index.successors_of(current) if row.number not in seen]
        # Twins share an id, and each has its own successor beside it.
        waiting += [row for row in successors if row.subject == current.subject] or successors
        seen.update(row.number for row in successors)
    return None


def _result(row: Row, score: float, replaces: str | None = None, replaced_by: str | None = None) -> _Result:
    found = Recalled(*row.fact)
    found.score, found.replaces, found.replaced_by = score, replaces, replaced_by
    return _Result(row, found)


def _by_age(fact: Fact, today: date, half_life: float | None) -> float:
    """Return the factor for a fact's age. With no half-life it only breaks ties."""
    days = max((today - fact.date).days, 0) if fact.date else 0
    return float(0.5 ** (days / half_life)) if half_life else 1 + _AGE_AS_A_TIE_BREAK / (1 + days / 365)
