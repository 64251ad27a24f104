"""Adds to a fact's score for its words one for its meaning, which also finds it in another language."""

from collections.abc import Sequence

from memtend.parse.words import searched_words
from memtend.search.embedding import Embedder
from memtend.search.index import Index
from memtend.search.ranking import Ranking, Scored

_BY_MEANING = 0.5
"""What a cosine of 1 counts for. A fact that has each of the query's words once scores about 1 for those."""
_UNRELATED = 0.2


def with_meaning(
    index: Index,
    query: str,
    ranking: Ranking,
    numbers: list[int],
    most: int,
    condition: tuple[str, Sequence[object]],
) -> list[Scored]:
    """The two scores are weighted and added. Fusing their ranks would trust the weaker one too much."""
    closeness = _closeness(index, query)
    test, values = condition
    allowed = (
        each for (each,) in index.database.execute(f"SELECT number FROM facts WHERE {test or 1}", values)
    )
    nearest = [
        each
        for each in sorted(allowed, key=closeness.__getitem__, reverse=True)[:most]
        if closeness[each] > _UNRELATED
    ]
    by_words = {each.row.number: each for each in ranking.scored([*numbers, *nearest])}
    every = {number: Scored(0, row) for number, row in index.rows(nearest).items()} | by_words
    return [
        each._replace(
            score=each.score + _BY_MEANING * max(closeness[number], 0) * ranking.boost(each.row.fact)
        )
        for number, each in every.items()
    ]


def _closeness(index: Index, query: str) -> dict[int, float]:
    """Return for each fact the cosine between the query and its nearest passage."""
    import numpy as np

    stored = index.database.execute("SELECT number, coalesce(said, text) FROM facts").fetchall()
    if not stored:
        return {}
    embedder = Embedder(index.version)
    vectors = embedder.of_facts([searched_words(words) for _, words in stored])
    cosines = np.concatenate(vectors).astype("float32") @ embedder.of_query(query)
    starts = np.cumsum([0, *map(len, vectors[:-1])])
    return dict(
        zip((number for number, _ in stored), np.maximum.reduceat(cosines, starts).tolist(), strict=True)
    )
