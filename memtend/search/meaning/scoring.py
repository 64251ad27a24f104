"""Adds a fact's nearness in meaning to its score by words."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memtend.search.index import Index
from memtend.search.meaning.encoder import Array
from memtend.search.ranking import Filter, Ranking, Scored

_BY_MEANING = {0.6: 12.0, 1.0: 0.75}
"""What a cosine of 1 counts for, by the best score by words. A fact that has each word once scores about 1.

Words that match well are surer than meaning, and those that match badly are mostly chance.
"""
_BY_EVIDENCE = {1.2: 12.0, 1.5: 2.5, 2.0: 0.3}
"""The same, by how many rare words that match has. A long question's answer can have few of its terms."""
_KEPT_AMONG = 4
"""A best match by words that has a rare one stays among so many, whatever the model says."""
_MOST_BY_MEANING = 2
_FOR_BEING_A_HUB = 0.25
_NEIGHBOURS = 10
_COMPARED_WITH = 5000
_FOR_THE_USUAL = 64
_CORRECTED = 4
_FACTS_ASSUMED = 40


class Meanings:
    def __init__(self, numbers: Sequence[int], vectors: Array, queries: dict[str, Array]) -> None:
        """`numbers` names the fact that each vector is of. A long fact has several."""
        self._numbers, self._queries = np.array(numbers), queries
        # What all facts have in common tells none of them apart. A few facts do not show what that is.
        self._trust = len(vectors) / (len(vectors) + _FACTS_ASSUMED)
        self._centre = vectors.mean(axis=0) * self._trust
        self._vectors = self._centred(vectors)
        self._sample = self._vectors[:: len(vectors) // _COMPARED_WITH + 1]
        self._usually = self._as_a_hub(self._sample[:: len(self._sample) // _FOR_THE_USUAL + 1]).mean()

    def scored(
        self, index: Index, ranking: Ranking, by_words: list[int], most: int, among: Filter
    ) -> list[Scored]:
        """Score the facts that match by their words, and those nearest in meaning, by both."""
        cosines = self._vectors @ self._centred(self._queries[ranking.question.gist])
        order = np.argsort(-cosines, kind="stable")
        if among.condition:
            allowed = index.database.execute(
                f"SELECT number FROM facts WHERE {among.condition}", among.values
            )
            order = order[np.isin(self._numbers[order], [number for (number,) in allowed])]
        near = self._nearness(cosines, order[: most * _CORRECTED])
        nearest = [
            number for number in sorted(near, key=near.__getitem__, reverse=True)[:most] if near[number] > 0
        ]
        matches = {
            number: Scored(0, row, boost=ranking.boost(row)) for number, row in index.rows(nearest).items()
        }
        matches |= {match.row.number: match for match in ranking.scored([*by_words, *nearest])}
        near = self._nearness(cosines, np.flatnonzero(np.isin(self._numbers, list(matches))))
        if not matches:
            return []
        best = max(matches.values(), key=lambda match: match.score)
        weight = min(_between(_BY_MEANING, best.score), _between(_BY_EVIDENCE, ranking.evidence(best)))
        # So that a wording which found nothing by words does not outscore one that did.
        scale = min(_MOST_BY_MEANING / weight, 1)
        scores = {
            number: match.score + weight * max(near.get(number, 0), 0) * match.boost
            for number, match in matches.items()
        }
        if ranking.evidence(best) >= 1:
            kept = sorted(scores.values(), reverse=True)[:_KEPT_AMONG][-1]
            scores[best.row.number] = max(scores[best.row.number], kept)
        return [match._replace(score=scale * scores[number]) for number, match in matches.items()]

    def _nearness(self, cosines: Array, passages: NDArray[np.intp]) -> dict[int, float]:
        """Return, by fact, the best cosine of some passages. One that is near to everything counts less."""
        above_the_usual = self._as_a_hub(self._vectors[passages]) - self._usually
        corrected = cosines[passages] - _FOR_BEING_A_HUB * self._trust * above_the_usual
        worst_first = np.argsort(corrected)
        return dict(
            zip(self._numbers[passages][worst_first].tolist(), corrected[worst_first].tolist(), strict=True)
        )

    def _as_a_hub(self, vectors: Array) -> Array:
        """Return each vector's mean cosine to its nearest others."""
        cosines = vectors @ self._sample.T
        cosines[cosines > 0.999] = 0
        count = min(_NEIGHBOURS, len(self._sample))
        nearest: Array = np.partition(cosines, -count, axis=1)[:, -count:].sum(axis=1) / _NEIGHBOURS
        return nearest

    def _centred(self, vectors: Array) -> Array:
        centred: Array = vectors - self._centre
        centred /= np.linalg.norm(centred, axis=-1, keepdims=True)
        return centred


def _between(points: dict[float, float], at: float) -> float:
    return float(np.interp(at, list(points), list(points.values())))
