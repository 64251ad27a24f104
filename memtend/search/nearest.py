"""The live facts that are nearest to one just written or retired. Its writer judges whether they hold."""

from collections.abc import Sequence

from memtend.model.fact import STANDING, Fact
from memtend.repo.of_the_kit import is_the_kits_wording
from memtend.repo.served import is_open_to
from memtend.search.index import Index
from memtend.search.recall import Wanted, recall

_MOST = 3
_FEWEST = 2
_POOL = 20
_LONGEST_QUERY = 1000


def nearest_facts(index: Index, subjects: Sequence[Fact], agent: str | None) -> list[Fact]:
    """A changed value can share no word with the old one, so the newest of its note fill a short list."""
    of_the_kit, apart = set(index.state("of_the_kit")), {each.place for each in subjects}

    def is_listed(fact: Fact) -> bool:
        return (
            fact.status in STANDING
            and fact.place not in apart
            and not (fact.path in of_the_kit or fact.agent == "memtend" or is_the_kits_wording(fact.text))
            and is_open_to(index.version, fact.path, agent)
        )

    query = " ".join(each.words[:_LONGEST_QUERY] for each in subjects)
    found = [Fact(*each) for each in recall(index, query, Wanted(_POOL)) if is_listed(each)][:_MOST]
    if len(found) < _FEWEST:
        apart.update(each.place for each in found)
        newest = index.where("path = ? ORDER BY day DESC, number DESC LIMIT ?", (subjects[0].path, _POOL))
        found += [row.fact for row in newest if is_listed(row.fact)][: _FEWEST - len(found)]
    return found
