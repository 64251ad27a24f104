"""`recall`: the facts that answer a query, the best first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from memtend.config.globs import Globs, glob_fault
from memtend.migrations import first_id
from memtend.model.errors import UsageError
from memtend.model.fact import STANDING, Fact, Recalled, Recollection
from memtend.model.wording import quoted
from memtend.parse.dates import find_date
from memtend.parse.file_kinds import format_of
from memtend.repo.of_the_kit import is_the_kits_wording
from memtend.search.index import Index
from memtend.search.question import read_question
from memtend.search.ranking import Ranking, Scored
from memtend.search.subjects import mere_syllables

_POOL = 50
_LARGEST_POOL = 10_000
_MOST_RESULTS = 10**6
_THROUGH_AN_OLD_FACT = 0.9
_AGE_AS_A_TIE_BREAK = 0.02
_LONGEST_SUCCESSION = 100


class Wanted(NamedTuple):
    limit: int = 10
    agent: str | None = None
    kind: str | None = None
    since: date | None = None
    until: date | None = None
    within: Globs | None = None
    retired_too: bool = False
    half_life: float | None = None

    @classmethod
    def checked(
        cls,
        limit: int,
        agent: str | None,
        kind: str | None,
        since: date | None,
        until: date | None,
        globs: Sequence[str],
        retired_too: bool,
        half_life: float | None,
    ) -> "Wanted":
        if limit < 1 or not (half_life is None or half_life > 0):
            raise UsageError("`limit` and `half_life` have to be above 0.")
        for glob in globs:
            if fault := glob_fault(glob):
                raise UsageError(f"{quoted(glob)} {fault}.")
        within = Globs(globs) if globs else None
        return cls(
            min(limit, _MOST_RESULTS),
            agent and agent.casefold(),
            kind and kind.casefold(),
            since,
            until,
            within,
            retired_too,
            half_life,
        )

    def takes(self, fact: Fact) -> bool:
        is_in_time = (
            (self.since or date.min) <= fact.date <= (self.until or date.max)
            if fact.date
            else not (self.since or self.until)
        )
        return (
            is_in_time
            and self.agent in (None, fact.agent)
            and self.kind in (None, fact.kind)
            and (self.within is None or self.within.matches(fact.path))
        )


def recall(index: Index, query: str, wanted: Wanted, *, semantic: bool = False) -> Recollection:
    ranking, pool = Ranking(index, read_question(index, query)), max(_POOL, wanted.limit * 3)
    condition, syllables = _as_sql(index, wanted), mere_syllables(query)
    faint = {each for each in ranking.question.terms if each.words[0] in syllables}
    while True:
        numbers = ranking.matching(pool, *condition)
        if semantic:
            from memtend.search.meaning import with_meaning

            scored = with_meaning(index, query, ranking, numbers, pool, condition)
        else:
            scored = [each for each in ranking.scored(numbers) if not (each.terms and each.terms <= faint)]
        found = Recollection(results(index, scored, wanted)[: wanted.limit])
        # Copies and retired facts can fill a pool.
        if len(found) == wanted.limit or len(numbers) < pool or pool >= _LARGEST_POOL:
            found = _without_stray_kit_text(found, ranking.of_the_kit)
            found.skipped = tuple(index.skipped())
            found.hint = "" if wanted.retired_too else _hint_of_the_retired(scored)
            return found
        pool *= 10


def _hint_of_the_retired(scored: list[Scored]) -> str:
    """That something was called off is an answer too."""
    status = max(scored, key=lambda each: each.score).row.fact.status if scored else None
    return f"The best match is {status}. `--all` shows it." if status in ("retracted", "expired") else ""


def _without_stray_kit_text(found: Recollection, of_the_kit: set[str]) -> Recollection:
    """In a young memory, the kit's own sentences would fill the list by a common word or two."""
    least = found[0].score / 2 if found else 0
    return Recollection(
        each
        for each in found
        if each.score >= least or not (each.path in of_the_kit or is_the_kits_wording(each.text))
    )


def results(index: Index, scored: list[Scored], wanted: Wanted) -> list[Recalled]:
    """Fold what is said more than once of one subject into its best place. Twins name each other."""
    found = [each for each in _with_successors(index, scored, wanted) if wanted.takes(each)]
    for each in found:
        each.score *= _by_age(each, index.today, wanted.half_life)
    found.sort(key=lambda each: (-each.score, each.path, each.line))
    places: dict[tuple[str, bool], dict[str, None]] = defaultdict(dict)
    best: dict[object, Recalled] = {}
    for each in found:
        said = (each.words, each.status in STANDING)
        places[said][each.place] = None
        best.setdefault((said, _subject(index, each)), each)
    for each in best.values():
        each.copies = tuple(
            place for place in places[each.words, each.status in STANDING] if place != each.place
        )
    return list(best.values())


def _subject(index: Index, fact: Fact) -> tuple[str, ...]:
    """Return the names that say what a fact is about. A day is no subject, and a row names its own."""
    note = "" if format_of(fact.path) == "jsonl" else index.version.config.live_path(fact.path)
    return tuple(name for name in (note, *fact.setting) if not find_date(name))


def _with_successors(index: Index, scored: list[Scored], wanted: Wanted) -> Iterator[Recalled]:
    for score, (_, fact, _, _), _ in scored:
        latest = _latest(index, fact) if fact.status == "superseded" else None
        if fact.status in STANDING or wanted.retired_too:
            yield _recalled(
                fact,
                score * (1 if fact.status in STANDING else _THROUGH_AN_OLD_FACT),
                replaced_by=latest and latest.place,
            )
        if latest:
            yield _recalled(latest, score * _THROUGH_AN_OLD_FACT**2, replaces=fact.place)


def _latest(index: Index, fact: Fact) -> Fact | None:
    """Follow a superseded fact to the one that holds now, if any does."""
    waiting, seen = [fact], {fact.place}
    while waiting and len(seen) < _LONGEST_SUCCESSION:
        current = waiting.pop()
        if current.status in STANDING:
            return current
        rows = index.successors_of([current.id, first_id(current, index.version.config.aliases)])
        successors = [row.fact for row in rows if row.fact.place not in seen]
        # Twins share an id, and each has its own successor beside it.
        beside = [each for each in successors if _subject(index, each) == _subject(index, current)]
        waiting += beside or successors
        seen.update(each.place for each in successors)
    return None


def _recalled(
    fact: Fact, score: float, replaces: str | None = None, replaced_by: str | None = None
) -> Recalled:
    found = Recalled(*fact)
    found.score, found.replaces, found.replaced_by = score, replaces, replaced_by
    return found


def _by_age(fact: Fact, today: date, half_life: float | None) -> float:
    """Unasked, age only breaks ties: an old fact is as true as a new one."""
    days = max((today - fact.date).days, 0) if fact.date else 0
    return float(0.5 ** (days / half_life)) if half_life else 1 + _AGE_AS_A_TIE_BREAK / (1 + days / 365)


def _as_sql(index: Index, wanted: Wanted) -> tuple[str, list[object]]:
    """The filters have to apply before the best matches are cut off."""
    days = [each and each.toordinal() for each in (wanted.since, wanted.until)]
    tests = {"agent = ?": wanted.agent, "kind = ?": wanted.kind, "day >= ?": days[0], "day <= ?": days[1]}
    given: dict[str, object] = {test: value for test, value in tests.items() if value is not None}
    conditions = list(given)
    if wanted.within:
        parts = index.database.execute("SELECT id, path FROM parts")
        conditions.append(
            f"part IN ({', '.join(str(each) for each, path in parts if wanted.within.matches(path))})"
        )
    # A fact that is not wanted can lead to a successor that is.
    replaced = "id IN (SELECT old FROM successors)"
    return f"({' AND '.join(conditions)} OR {replaced})" if conditions else "", list(given.values())
