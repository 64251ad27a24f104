"""Adds to a fact's score for its words one for its meaning, which also finds it in another language."""

from collections.abc import Sequence

from memtend.notes.fact_ids import unsigned
from memtend.search.embedding import Embedder
from memtend.search.index import Index
from memtend.search.ranking import Ranking, Scored

W = dict(a=1.0, floor=0.2, p=1.0)


def with_meaning(
    index: Index,
    query: str,
    ranking: Ranking,
    numbers: list[int],
    most: int,
    condition: tuple[str, Sequence[object]],
) -> list[Scored]:
    """The two scores are weighted and added. Fusing their ranks would trust the weaker as much as the other."""
    closeness = _closeness(index, query)
    test, values = condition
    allowed = (
        each for (each,) in index.database.execute(f"SELECT number FROM facts WHERE {test or 1}", values)
    )
    nearest = [
        each
        for each in sorted(allowed, key=closeness.__getitem__, reverse=True)[:most]
        if closeness[each] > W["floor"]
    ]
    by_words = {each.row.number: each for each in ranking.scored([*numbers, *nearest])}
    every = {number: Scored(0, row) for number, row in index.rows(nearest).items()} | by_words
    return [
        each._replace(
            score=each.score + W["a"] * max(closeness[number], 0) ** W["p"] * ranking.boost(each.row.fact)
        )
        for number, each in every.items()
    ]


def _closeness(index: Index, query: str) -> dict[int, float]:
    """Return for each fact the cosine between the query and its nearest passage."""
    import numpy as np

    stored = index.database.execute("SELECT number, text FROM facts").fetchall()
    if not stored:
        return {}
    embedder, aliases = Embedder(index.version), index.version.config.aliases
    vectors = embedder.of_facts([unsigned(text, aliases) for _, text in stored])
    cosines = np.concatenate(vectors).astype("float32") @ embedder.of_query(query)
    starts = np.cumsum([0, *map(len, vectors[:-1])])
    return dict(
        zip((number for number, _ in stored), np.maximum.reduceat(cosines, starts).tolist(), strict=True)
    )
