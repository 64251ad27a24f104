"""Scores facts against a question: BM25 of their own words, and of what stands around them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from memtend.model.fact import Fact
from memtend.model.regex import regex
from memtend.search.index import Index, Row
from memtend.search.question import Question, Term

Matches = dict[Term, float]
"""How well each term is matched. One occurrence in a fact of average length is 1."""

_SATURATION, _BY_LENGTH = 0.7, 0.6
"""BM25's k1 and b."""

# What a term counts for where it stands near a fact, and not in it.
_IN_A_NEIGHBOUR = {-1: 0.5, -2: 0.4, 1: 0.4, 2: 0.2}
_IN_THE_QUESTION_BEFORE = 0.9
_OUTSIDE_A_DIALOGUE = 0.5
_IN_THE_NOTE = 0.3
_IF_THE_FACT_HAS_IT_TOO = 0.3

_AN_AGENTS_NAME = 0.1
_BY_THE_AGENT = _IN_THE_TIME = 2
_SOON_AFTER, _TOLD_LATER = 1.6, timedelta(7)
"""What happened on a day is often written down some days later."""
_WITH_A_TIME = 1.3
_ONLY_ASKS = 0.8
_OF_THE_KIT = 0.4

_COMMON = 0.05
_FEW_FACTS = 2000
_TELLS_WHEN = regex(
    r"(?i)\b(?:yesterday|today|tonight|tomorrow|ago|since|recently|(?:19|20)\d\d"
    r"|(?:last|next|this) (?:night|week(?:end)?|month|year|summer|winter|spring|fall|\w+day))\b"
    r"|어제|지난|昨日|先[週月]|去年|昨天|上[周个]|\d[년월일年月日]"
)


class Scored(NamedTuple):
    score: float
    row: Row
    terms: frozenset[Term] = frozenset()
    """Those that its own words or its titles have."""


class Ranking:
    def __init__(self, index: Index, question: Question) -> None:
        self._index, self.question = index, question
        self.count, self._length = index.state("count"), index.state("length")
        self.of_the_kit = set(index.state("of_the_kit"))
        self.holders = {each: self._count_holders(each) for each in question.terms}
        self.weights = {each: self._weight(each) for each in question.terms}

    def matching(self, most: int, condition: str = "", values: Sequence[object] = ()) -> list[int]:
        """Return the numbers of the facts that SQLite's own BM25 puts first.

        Scoring every holder of a very common term takes long, so those count here only for want of others.
        """
        known = sorted(filter(self.holders.__getitem__, self.holders), key=self.holders.__getitem__)
        telling = [each for each in known if not each.is_an_agent] or known
        rare = [each for each in telling if self.holders[each] <= max(self.count * _COMMON, _FEW_FACTS)]
        found = self._best(rare, most, condition, values)
        if len(found) < most and len(rare) < len(telling):
            common = telling[len(rare) :]
            found += self._best(common, most, condition, values, joined_by=" AND ")
            found += self._best(common, most, condition, values) if len(found) < most else ()
        return list(dict.fromkeys(found))

    def scored(self, numbers: Iterable[int]) -> list[Scored]:
        """Their neighbours are scored too. In a dialogue, an answer need not repeat the question's words."""
        rows = self._index.rows({each + step for each in numbers for step in (0, *_IN_A_NEIGHBOUR)})
        own, titled = self._matches(rows)
        of_notes, whole, scored = self._of_notes(rows, own), sum(self.weights.values()), []
        for number, row in rows.items():
            mine, around = own.get(number, {}), dict.fromkeys(titled.get(number, ()), 1.0)
            is_found = bool(mine or around)
            for other, share, is_a_dialogue in _neighbours(row, rows):
                is_found |= is_a_dialogue and other in own and len(self.weights) > 1
                for term, value in own.get(other, {}).items():
                    around[term] = max(around.get(term, 0), value * share)
            if is_found:
                around |= {term: around[term] * _IF_THE_FACT_HAS_IT_TOO for term in mine if term in around}
                score = self._sum(mine) + self._sum(around) + _IN_THE_NOTE * of_notes.get(row.fact.path, 0)
                scored.append(
                    Scored(
                        score / whole * self.boost(row.fact), row, frozenset([*mine, *titled.get(number, ())])
                    )
                )
        return scored

    def boost(self, fact: Fact) -> float:
        question, day = self.question, fact.date
        boost: float = _BY_THE_AGENT if fact.agent in question.agents else 1
        boost *= _OF_THE_KIT if fact.path in self.of_the_kit else 1
        for first, last in question.times:
            if day and first <= day <= last + _TOLD_LATER:
                boost *= _IN_THE_TIME if day <= last else _SOON_AFTER
        boost *= _WITH_A_TIME if question.asks_when and _TELLS_WHEN.search(fact.words) else 1
        boost *= _ONLY_ASKS if fact.words.endswith("?") else 1
        return boost

    def _count_holders(self, term: Term) -> int:
        count: int = self._index.database.execute(
            "SELECT count(*) FROM words(?)", [_any_form(term)]
        ).fetchone()[0]
        return count

    def _weight(self, term: Term) -> float:
        """In a question, an agent's name says whose fact is wanted. In a fact, it names somebody else."""
        rarity = math.log(1 + (self.count - self.holders[term] + 0.5) / (self.holders[term] + 0.5))
        return rarity * (_AN_AGENTS_NAME if term.is_an_agent else 1)

    def _best(
        self, terms: list[Term], most: int, condition: str, values: Sequence[object], joined_by: str = " OR "
    ) -> list[int]:
        joined = f"JOIN facts ON number = words.rowid WHERE {condition}" if condition else ""
        query = f"SELECT words.rowid FROM words(?) {joined} ORDER BY bm25(words), words.rowid DESC LIMIT ?"
        given = [joined_by.join(map(_any_form, terms)), *values, most]
        return [each for (each,) in self._index.database.execute(query, given)] if terms else []

    def _matches(self, rows: dict[int, Row]) -> tuple[dict[int, Matches], dict[int, set[Term]]]:
        """Return how well each fact's own words match, and the terms that its titles have."""
        own: dict[int, Matches] = defaultdict(dict)
        titled: dict[int, set[Term]] = defaultdict(set)
        wanted = f"+doc IN ({', '.join(map(str, rows))})"
        for term in filter(self.holders.__getitem__, self.holders):
            stems = f"term IN ({', '.join('?' * len(term.stems))})"
            query = f"SELECT doc, col, count(*) FROM places WHERE {stems} AND {wanted} GROUP BY doc, col"
            for number, column, times in self._index.database.execute(query, term.stems):
                if column == "titles":
                    titled[number].add(term)
                else:
                    length = 1 - _BY_LENGTH + _BY_LENGTH * rows[number].length / self._length
                    own[number][term] = times * (_SATURATION + 1) / (times + _SATURATION * length)
        return dict(own), dict(titled)

    def _of_notes(self, rows: dict[int, Row], own: dict[int, Matches]) -> dict[str, float]:
        """A note matches each term as well as its best fact does."""
        notes: dict[str, Matches] = defaultdict(dict)
        for number, matches in own.items():
            best = notes[rows[number].fact.path]
            best |= {term: value for term, value in matches.items() if value > best.get(term, 0)}
        return {path: self._sum(each) for path, each in notes.items()}

    def _sum(self, matches: Matches) -> float:
        return sum(self.weights[term] * value for term, value in matches.items())


def _neighbours(row: Row, rows: dict[int, Row]) -> Iterator[tuple[int, float, bool]]:
    """An item often means something only with those around it, above all where two agents take turns."""
    fact = row.fact
    for step, share in _IN_A_NEIGHBOUR.items() if row.is_item else ():
        other = rows.get(row.number + step)
        if (
            other
            and other.is_item
            and (other.fact.headings, other.fact.status) == (fact.headings, fact.status)
        ):
            beside = rows.get(row.number + step // abs(step), other).fact
            is_a_dialogue = bool(
                fact.agent and beside.agent not in (None, fact.agent) and fact.date == beside.date
            )
            own_share = _IN_THE_QUESTION_BEFORE if step == -1 and "?" in other.fact.text else share
            yield other.number, own_share * (1 if is_a_dialogue else _OUTSIDE_A_DIALOGUE), is_a_dialogue


def _any_form(term: Term) -> str:
    quoted = (f'"{word}"' for word in term.words)
    return f"({' OR '.join(quoted)})"
