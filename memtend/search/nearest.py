"""The live facts that are nearest to one just written or retired. Its writer judges whether they hold."""

from collections.abc import Sequence

from memtend.model.fact import STANDING, Fact
from memtend.search.index import Index, Row
from memtend.search.question import read_question
from memtend.search.ranking import Ranking
from memtend.search.results import results

_MOST = 3
_FEWEST = 2
_POOL = 60
_NEWEST = 20
_LONGEST_QUERY = 1000


def nearest_facts(index: Index, subjects: Sequence[Fact], agent: str | None) -> list[Fact]:
    """Return up to three facts for an agent to look at. None of them is one of the subjects."""
    ranking = Ranking(index, read_question(index, " ".join(fact.words[:_LONGEST_QUERY] for fact in subjects)))
    apart = {fact.place for fact in subjects}

    def is_listed(row: Row) -> bool:
        fact = row.fact
        return (
            fact.status in STANDING and fact.place not in apart and row.is_open_to(agent) and not row.is_aside
        )

    scored = ranking.without_mere_syllables(ranking.scored(ranking.matching_quickly(_POOL)))
    found = [Fact(*fact) for fact in results(index, scored, is_listed)[:_MOST]]
    if len(found) < _FEWEST:
        # A changed value can share no word with the old one, so the newest of its note fill a short list.
        apart.update(fact.place for fact in found)
        of_the_note = "SELECT number FROM facts WHERE part IN (SELECT id FROM parts WHERE path = ?)"
        order = "ORDER BY day DESC, number DESC"
        newest = index.where(
            f"number IN ({of_the_note} {order} LIMIT ?) {order}", (subjects[0].path, _NEWEST)
        )
        found += [row.fact for row in newest if is_listed(row)][: _FEWEST - len(found)]
    return found
