"""`recall`: the facts of a version that answer a query, the best first."""

import os
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from memtend.config.globs import Globs, glob_fault
from memtend.git.workspace import Workspace
from memtend.model.errors import UsageError
from memtend.model.fact import Recalled
from memtend.model.finding import Skipped
from memtend.model.wording import listed, quoted
from memtend.repo.of_the_kit import is_the_kits_wording
from memtend.repo.version import Version
from memtend.search.building import with_index
from memtend.search.index import Index, Row
from memtend.search.question import read_question
from memtend.search.ranking import Filter, Ranking, Scored
from memtend.search.results import results
from memtend.search.semantic import Embedder, with_meaning

_POOL = 50
_LARGEST_POOL = 10_000
_MOST_RESULTS = 10**6


class Recollection(list[Recalled]):
    """The results of a search, the best first."""

    skipped: tuple[Skipped, ...] = ()
    """What could not be searched."""
    hint = ""
    """It says so if the best match was left out for being retracted or expired."""


class Wanted(NamedTuple):
    limit: int = 10
    agent: str | None = None
    kind: str | None = None
    since: date | None = None
    until: date | None = None
    within: Globs | None = None
    retired_too: bool = False
    half_life: float | None = None
    semantic: bool = False

    def takes(self, row: Row) -> bool:
        fact = row.fact
        is_in_time = fact.date and (self.since or date.min) <= fact.date <= (self.until or date.max)
        return (
            bool(is_in_time or not (self.since or self.until))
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


def recall(version: Version, query: str, wanted: Wanted, today: date) -> Recollection:
    if wanted.limit < 1 or not (wanted.half_life is None or wanted.half_life > 0):
        raise UsageError("`limit` and `half_life` have to be above 0.")
    folded = wanted._replace(
        limit=min(wanted.limit, _MOST_RESULTS),
        agent=wanted.agent and wanted.agent.casefold(),
        kind=wanted.kind and wanted.kind.casefold(),
    )
    embedder = Embedder(version) if wanted.semantic else None
    return with_index(version, today, lambda index: _search(index, query, folded, embedder))


def _search(index: Index, query: str, wanted: Wanted, embedder: Embedder | None) -> Recollection:
    ranking, among = Ranking(index, read_question(index, query)), _as_sql(index, wanted)
    pool = max(_POOL, wanted.limit * 3)
    while True:
        numbers = ranking.matching(pool, among)
        if embedder:
            scored = with_meaning(index, embedder, ranking, numbers, pool, among)
        else:
            scored = ranking.without_mere_syllables(ranking.scored(numbers))
        best = results(
            index, scored, wanted.takes, retired_too=wanted.retired_too, half_life=wanted.half_life
        )
        if len(best) >= wanted.limit or len(numbers) < pool or pool >= _LARGEST_POOL:
            break
        # Copies and retired facts have filled the pool.
        pool *= 10

    found = Recollection(_without_stray_kit_text(best[: wanted.limit], ranking.of_the_kit))
    found.skipped = tuple(
        Skipped("recall", f"{listed(paths, limit=3)}: {why}")
        for why, paths in index.state("troubles").items()
    )
    found.hint = "" if wanted.retired_too else _hint_of_the_retired(scored)
    return found


def _hint_of_the_retired(scored: list[Scored]) -> str:
    """Say so if the best match was called off, since that is an answer too."""
    status = max(scored, key=lambda match: match.score).row.fact.status if scored else None
    return f"The best match is {status}. `--all` shows it." if status in ("retracted", "expired") else ""


def _without_stray_kit_text(best: list[Recalled], of_the_kit: set[str]) -> list[Recalled]:
    """Drop the kit's weak matches, which would fill a young memory's list by a common word or two."""
    return [
        fact
        for fact in best
        if fact.score >= best[0].score / 2 or not (fact.path in of_the_kit or is_the_kits_wording(fact.text))
    ]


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
    return Filter(
        f"({' AND '.join(conditions)} OR id IN (SELECT old FROM successors))", tuple(given.values())
    )
