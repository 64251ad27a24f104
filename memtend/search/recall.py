"""`recall`: the facts of a version that answer a query, the best first."""

import math
import os
from collections.abc import Container, Sequence
from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from memtend.config.globs import Globs, glob_fault
from memtend.git.workspace import Workspace
from memtend.model.errors import MemtendError, UsageError
from memtend.model.fact import STANDING, Recalled
from memtend.model.finding import Skipped
from memtend.model.wording import counted, listed, quoted
from memtend.repo.version import Version
from memtend.search.building import with_index
from memtend.search.guessing import with_guesses
from memtend.search.index import Index, Row
from memtend.search.meaning.model import download, model_folder
from memtend.search.meaning.store import passages_of
from memtend.search.ordering import newer_first, spread
from memtend.search.periods import Period
from memtend.search.question import Question, read_question
from memtend.search.ranking import Filter, Ranking, Scored
from memtend.search.results import results

if TYPE_CHECKING:
    from memtend.search.meaning.scoring import Meanings

_POOL = 50
_LARGEST_POOL = 10_000
_MOST_RESULTS = 10**6
_MOST_WORDINGS = 8
_BY_ANOTHER_WORDING = 0.25
_GOOD_COVERAGE = 0.5
_GOOD_SCORE = 0.9
_JUDGED = 5
_EMBEDDED_IN_PASSING, _EMBEDDED_AT_ONCE = 30_000, 2000
"""The bytes of new facts that a search embeds: in a few seconds, and if it must not wait."""
_ONLY_DOING = frozenset(
    """did do doing done happen happened learn learned learnt note noted notes talk talked discuss discussed
    worked working new news thing things 일 한 했 한일 작업 기록 메모 作業 出来 来事 記録 メモ 話""".split()  # noqa: SIM905
)
"""With a period, these ask for whatever was noted then."""
_TRY_AGAIN = "Try other words: synonyms, names, or another language. Several wordings can go in one call."


class Recollection(list[Recalled]):
    """The results of a search, the best first."""

    skipped: tuple[Skipped, ...] = ()
    """What could not be searched."""
    hint = ""
    """What the reader should know of this search, a sentence or two to a line."""
    is_weak = False
    """No fact has most of what was asked about."""
    words = ""
    """All that was looked for."""
    unembedded = 0
    """How many facts a search by meaning has had to leave out."""


class Wanted(NamedTuple):
    limit: int = 10
    agent: str | None = None
    kind: str | None = None
    since: date | None = None
    until: date | None = None
    within: Globs | None = None
    retired_too: bool = False
    half_life: float | None = None
    semantic: bool | None = False
    """None turns to meaning if words find nothing good and the model is there."""
    waits: bool = True
    """If not, `semantic` uses the model and the vectors only as far as they are ready."""
    places: Container[str] | None = None
    """If set, the only facts to return."""

    @property
    def has_filters(self) -> bool:
        return any(
            (self.agent, self.kind, self.since, self.until, self.within is not None, self.places is not None)
        )

    def takes(self, row: Row) -> bool:
        fact = row.fact
        is_in_time = fact.date and (self.since or date.min) <= fact.date <= (self.until or date.max)
        return (
            bool(is_in_time or not (self.since or self.until))
            and (self.places is None or fact.place in self.places)
            and self.agent in (None, fact.agent)
            and self.kind in (None, fact.kind)
            and (self.within is None or self.within.matches(fact.path))
        )


def globs_within(workspace: Workspace, typed: Sequence[str]) -> Globs | None:
    """Read the globs of `--in`. One that is an absolute path into the repo counts from its root."""
    root = f"{workspace.root}{os.sep}"
    globs = [f"/{workspace.relative(glob)}" if glob.startswith(root) else glob for glob in typed]
    for glob in globs:
        if fault := glob_fault(glob):
            raise UsageError(f"{quoted(glob)} {fault}.")
    return Globs(globs) if globs else None


def recall(version: Version, wordings: Sequence[str], wanted: Wanted, today: date) -> Recollection:
    if wanted.limit < 1 or not (wanted.half_life is None or wanted.half_life > 0):
        raise UsageError("`limit` and `half_life` have to be above 0.")
    if not (wordings or wanted.has_filters):
        raise UsageError("give a query, or a filter to list by: an agent, a kind, dates or files.")
    if len(wordings) > _MOST_WORDINGS:
        raise UsageError(f"give at most {_MOST_WORDINGS} wordings.")
    folded = wanted._replace(
        limit=min(wanted.limit, _MOST_RESULTS),
        agent=wanted.agent and wanted.agent.casefold(),
        kind=wanted.kind and wanted.kind.casefold(),
    )
    asked = [wording for wording in wordings if wording.strip()]

    def search() -> Recollection:
        return with_index(version, today, lambda index: _Search(version, index, folded).answer(asked))

    found = search()
    if found.unembedded and wanted.semantic and wanted.waits:
        # That can take minutes, during which the index has to stay free for others.
        embed(version, today, downloads=False)
        return search()
    return found


def embed(version: Version, today: date, *, downloads: bool) -> int:
    """Embed every fact that has no vector yet, and return how many those were."""
    if downloads:
        download(version)
    model = model_folder(version)
    if not version.reader.is_stored:
        return 0

    from memtend.search.meaning.embedding import embedded

    return embedded(version, model, with_index(version, today, passages_of), (), math.inf).new


class _Search:
    def __init__(self, version: Version, index: Index, wanted: Wanted) -> None:
        self._version, self._index, self._wanted = version, index, wanted
        self._hints: list[str] = []
        self._meanings: Meanings | None = None
        self._unembedded = 0

    def answer(self, wordings: Sequence[str]) -> Recollection:
        if wordings:
            found = self._for_questions(
                [read_question(self._index, wording, counts_from_today=True) for wording in wordings]
            )
        else:
            found = Recollection(self._newest(self._wanted) if self._wanted.has_filters else ())
        if not found:
            self._hints.insert(0, f"Nothing matches. {_TRY_AGAIN if wordings else ''}".strip())
        elif found.is_weak and self._meanings:
            self._hints.append(
                f"Nothing matches well by words, so these are the nearest in meaning. {_TRY_AGAIN}"
            )
        elif found.is_weak:
            self._hints.append(f"Nothing matches well, so these may be beside the point. {_TRY_AGAIN}")
        if self._unembedded:
            left = counted(self._unembedded, "fact")
            self._hints.append(
                f"The search by meaning left out {left}, not yet embedded. `memtend embed` does that."
            )
        found.is_weak, found.unembedded = found.is_weak or not found, self._unembedded
        found.hint = "\n".join(dict.fromkeys(self._hints))
        found.skipped = tuple(
            Skipped("recall", f"{listed(paths, limit=3)}: {why}")
            for why, paths in self._index.state("troubles").items()
        )
        return found

    def _for_questions(self, questions: list[Question]) -> Recollection:
        periods = [period for question in questions for period in question.periods if period.words]
        self._hints += (f"{quoted(period.words)} is taken as {period}." for period in periods)
        if periods and not any(map(_has_a_subject, questions)):
            return self._listing_of(periods, questions)
        found = self._by_words_and_meaning(
            [Ranking(self._index, self._with_guesses(each)) for each in questions]
        )
        is_of_then = any(
            first <= (fact.date or date.min) <= last for fact in found for first, last, _ in periods
        )
        if periods and not found and (listing := self._listing_of(periods, questions)):
            listing.is_weak = True
            return listing
        if periods and found and not is_of_then:
            self._hints.append("None of these was written then.")
        return found

    def _by_words_and_meaning(self, rankings: list[Ranking]) -> Recollection:
        wanted, is_stored = self._wanted, self._version.reader.is_stored
        if wanted.semantic and wanted.waits:
            self._load_meanings(rankings, _EMBEDDED_IN_PASSING if is_stored else math.inf)
        elif wanted.semantic and is_stored:
            with suppress(MemtendError):
                self._load_meanings(rankings, _EMBEDDED_AT_ONCE)
        found = self._best(rankings)
        is_good = found and not found.is_weak and found[0].score >= _GOOD_SCORE
        if wanted.semantic is None and is_stored and not is_good:
            # Nobody has asked for the model, so its absence is no error.
            with suppress(MemtendError):
                self._load_meanings(rankings, _EMBEDDED_IN_PASSING)
        return self._best(rankings) if self._meanings and not wanted.semantic else found

    def _load_meanings(self, rankings: list[Ranking], most_bytes: float) -> None:
        model = model_folder(self._version)

        from memtend.search.meaning.embedding import embedded
        from memtend.search.meaning.scoring import Meanings

        queries = [ranking.question.gist for ranking in rankings]
        ready = embedded(self._version, model, passages_of(self._index), queries, most_bytes)
        self._unembedded = ready.left
        if ready.numbers:
            self._meanings = Meanings(ready.numbers, ready.vectors, ready.queries)

    def _with_guesses(self, question: Question) -> Question:
        question, guesses = with_guesses(self._index, question)
        self._hints += (
            f"No fact has {quoted(word)}, so this tried {listed(like)}." for word, like in guesses.items()
        )
        return question

    def _best(self, rankings: list[Ranking]) -> Recollection:
        wanted = self._wanted
        pool = max(_POOL, wanted.limit * 3)
        while True:
            pools = [self._candidates(ranking, pool) for ranking in rankings]
            by_wording = [
                self._scored(ranking, numbers, pool) for ranking, numbers in zip(rankings, pools, strict=True)
            ]
            scored = newer_first(spread(_joined(by_wording)))
            best = results(
                self._index, scored, wanted.takes, retired_too=wanted.retired_too, half_life=wanted.half_life
            )
            if len(best) >= wanted.limit or max(map(len, pools)) < pool or pool >= _LARGEST_POOL:
                break
            # Copies and retired facts have filled the pool.
            pool *= 10
        found = Recollection(best[: wanted.limit])
        found.words = " ".join(
            word for ranking in rankings for term in ranking.question.terms for word in term.words
        )
        shown = {fact.place for fact in best[:_JUDGED]}
        shown |= {match.row.fact.place for match in scored[:_JUDGED] if match.row.fact.status == "superseded"}
        found.is_weak = not any(
            ranking.coverage(match) >= _GOOD_COVERAGE
            for ranking, matches in zip(rankings, by_wording, strict=True)
            for match in matches
            if match.row.fact.place in shown
        )
        # That something was called off is an answer too.
        status = scored[0].row.fact.status if scored and not wanted.retired_too else None
        if status in ("retracted", "expired"):
            self._hints.append(f"The best match is {status}. `--all` shows it.")
        return found

    def _candidates(self, ranking: Ranking, most: int) -> list[int]:
        days = (_during(self._wanted, period) for period in ranking.question.periods if period.words)
        found = (ranking.matching(most, _as_sql(self._index, wanted)) for wanted in (self._wanted, *days))
        return list(dict.fromkeys(number for numbers in found for number in numbers))

    def _scored(self, ranking: Ranking, numbers: list[int], most: int) -> list[Scored]:
        if self._meanings:
            among = _as_sql(self._index, self._wanted)
            return self._meanings.scored(self._index, ranking, numbers, most, among)
        return ranking.without_mere_syllables(ranking.scored(numbers))

    def _listing_of(self, periods: list[Period], questions: list[Question]) -> Recollection:
        """List what was noted in some periods, by the agent that is asked about if there is one."""
        agents = {agent for question in questions for agent in question.agents}
        wanted = self._wanted._replace(
            agent=self._wanted.agent or (agents.pop() if len(agents) == 1 else None)
        )
        by_place = {
            fact.place: fact
            for period in sorted(periods, reverse=True)
            for fact in self._newest(_during(wanted, period))
        }
        return Recollection(list(by_place.values())[: wanted.limit])

    def _newest(self, wanted: Wanted) -> list[Recalled]:
        among, most = _as_sql(self._index, wanted), wanted.limit * 2
        conditions = (among.condition or "1", "1" if wanted.kind else "NOT is_aside")
        query = f"{' AND '.join(conditions)} ORDER BY day DESC, path, line + lines_above DESC LIMIT ?"
        while True:
            rows = self._index.where(query, [*among.values, most])
            taken = [
                row
                for row in rows
                if wanted.takes(row) and (wanted.retired_too or row.fact.status in STANDING)
            ]
            if len(taken) > wanted.limit:
                self._hints.append(f"These are the newest {wanted.limit:,}. A higher limit shows more.")
            if len(taken) > wanted.limit or len(rows) < most:
                return [Recalled(*row.fact) for row in taken[: wanted.limit]]
            most *= 10


def _has_a_subject(question: Question) -> bool:
    terms = (term for term in question.terms if not term.is_an_agent and term.words[0] not in _ONLY_DOING)
    return sum(term.share for term in terms) >= 0.5


def _during(wanted: Wanted, period: Period) -> Wanted:
    return wanted._replace(
        since=max(wanted.since or date.min, period.first), until=min(wanted.until or date.max, period.last)
    )


def _joined(by_wording: list[list[Scored]]) -> list[Scored]:
    """Score each fact by its best wording, and a little by the others."""
    joined: dict[int, Scored] = {}
    for match in sorted(
        (match for matches in by_wording for match in matches), key=lambda match: -match.score
    ):
        best = joined.get(match.row.number)
        joined[match.row.number] = (
            best._replace(score=best.score + match.score * _BY_ANOTHER_WORDING) if best else match
        )
    return list(joined.values())


def _as_sql(index: Index, wanted: Wanted) -> Filter:
    """Return the filters in a form that applies before the best matches are cut off."""
    first, last = (day and day.toordinal() for day in (wanted.since, wanted.until))
    tests = {"agent = ?": wanted.agent, "kind = ?": wanted.kind, "day >= ?": first, "day <= ?": last}
    given = {test: value for test, value in tests.items() if value is not None}
    conditions = list(given)
    if wanted.within:
        parts = index.database.execute("SELECT id, path FROM parts")
        conditions.append(
            f"part IN ({', '.join(str(part) for part, path in parts if wanted.within.matches(path))})"
        )
    if not conditions:
        return Filter()
    # A fact that is not wanted can lead to a successor that is.
    replaced = (f"facts.{column} IN (SELECT old FROM successors)" for column in ("id", "first_id"))
    return Filter(f"({' AND '.join(conditions)} OR {' OR '.join(replaced)})", tuple(given.values()))
