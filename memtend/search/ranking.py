"""Scores facts against a question: BM25 of their own words, and of what stands around them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import accumulate
from typing import NamedTuple

from memtend.model.regex import regex
from memtend.search.index import Index, Row, any_of
from memtend.search.question import Question, Term, mere_syllables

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
_IN_THE_DAYS = 2.5
_A_GUESS = 0.6

_FACTS_ASSUMED = 10
_WIDER = 10
_COMMON = 0.05
_FEW_FACTS = 2000
_MOST_SCORED_QUICKLY = 5000
_TELLS_WHEN = regex(
    r"(?i)\b(?:yesterday|today|tonight|tomorrow|ago|since|recently|(?:19|20)\d\d"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)days?"
    r"|(?:last|next|this) (?:night|week(?:end)?|month|year|summer|winter|spring|fall|\w+day))\b"
    r"|어제|지난|요일|曜|昨日|先[週月]|去年|昨天|上[周个]|\d[년월일年月日]"
)


class Scored(NamedTuple):
    score: float
    row: Row
    terms: frozenset[Term] = frozenset()
    """Those that its own words or its titles have."""
    boost: float = 1
    """The part of the score that is owed to its file, author, date and form."""


class Filter(NamedTuple):
    """An SQL condition on the table `facts`, with its values."""

    condition: str = ""
    values: tuple[object, ...] = ()


_ALL_FACTS = Filter()


class Ranking:
    def __init__(self, index: Index, question: Question) -> None:
        self._index, self.question = index, question
        self.count, self._length = index.state("count"), index.state("length")
        self.holders = {term: index.holders(term.words) for term in question.terms}
        self._weights = {term: self._weight(term) for term in question.terms}

    def matching(self, most: int, among: Filter = _ALL_FACTS) -> list[int]:
        """Return the numbers of the facts that are worth scoring."""
        terms = self._rarest_first()
        rare = [term for term in terms if self.holders[term] <= max(self.count * _COMMON, _FEW_FACTS)]
        common = terms[len(rare) :]
        # Scoring every holder of a common term takes long, so those count only for want of others.
        found: list[int] = []
        for query in (_joined(rare, "OR"), _joined(common, "AND"), _joined(common, "OR")):
            if query and len(found) < most:
                found += self._best(query, most, among)
        return list(dict.fromkeys(found))

    def matching_quickly(self, most: int) -> list[int]:
        """Like `matching`, but of the facts that share only common terms it takes the last indexed."""
        terms = self._rarest_first()
        totals = accumulate(self.holders[term] for term in terms)
        rare = [term for term, total in zip(terms, totals, strict=True) if total <= _MOST_SCORED_QUICKLY]
        found = self._best(_joined(rare, "OR"), most, _ALL_FACTS) if rare else []
        if common := terms[len(rare) :]:
            newest = "SELECT rowid FROM words(?) ORDER BY rowid DESC LIMIT ?"
            for shared in dict.fromkeys(_joined(common[:size], "AND") for size in (len(common), 3, 1)):
                found += (number for (number,) in self._index.database.execute(newest, (shared, most // 3)))
        return list(dict.fromkeys(found))

    def scored(self, numbers: Iterable[int]) -> list[Scored]:
        """Score some facts and their neighbours. In a dialogue, an answer need not repeat the question."""
        rows = self._index.rows({number + step for number in numbers for step in (0, *_IN_A_NEIGHBOUR)})
        own, titled = self._matches(rows)
        of_notes, whole, scored = self._of_notes(rows, own), sum(self._weights.values()), []
        for number, row in rows.items():
            mine, in_titles = own.get(number, {}), titled.get(number, [])
            around, is_found = dict.fromkeys(in_titles, 1.0), bool(mine or in_titles)
            for other, share, is_a_dialogue in _neighbours(row, rows):
                is_found |= is_a_dialogue and other in own and len(self._weights) > 1
                for term, value in own.get(other, {}).items():
                    around[term] = max(around.get(term, 0), value * share)
            if is_found:
                around |= {term: around[term] * _IF_THE_FACT_HAS_IT_TOO for term in mine if term in around}
                score = self._sum(mine) + self._sum(around) + _IN_THE_NOTE * of_notes.get(row.fact.path, 0)
                boost = self.boost(row)
                scored.append(Scored(score / whole * boost, row, frozenset([*mine, *in_titles]), boost))
        return scored

    def without_mere_syllables(self, scored: list[Scored]) -> list[Scored]:
        """Drop the matches that share only the first syllable of a Korean noun with the question."""
        syllables = mere_syllables(self.question.text)
        faint = {term for term in self.question.terms if term.words[0] in syllables}
        return [match for match in scored if not (match.terms and match.terms <= faint)]

    def coverage(self, match: Scored) -> float:
        """Return how much of what the question is about a fact has, from 0 to 1. Rare words count more."""
        whole = sum(self._rarity(term) * term.share for term in self._weights if not term.is_an_agent)
        return self._held(match) / whole if whole else 1

    def evidence(self, match: Scored) -> float:
        """Return how rare the question's words in a fact are together. 1 is a word that only it has."""
        return self._held(match) / math.log(self.count + _FACTS_ASSUMED)

    def boost(self, row: Row) -> float:
        """Return the factor for what a fact is, apart from its terms: its file, author, date and form."""
        question, fact, boost = self.question, row.fact, row.weight
        if fact.agent in question.agents:
            boost *= _BY_THE_AGENT
        for first, last, words in question.periods:
            if fact.date and first <= fact.date <= last:
                boost *= _IN_THE_DAYS if words else _IN_THE_TIME
            elif fact.date and first <= fact.date <= last + _TOLD_LATER and not words:
                boost *= _SOON_AFTER
        if question.asks_when and _TELLS_WHEN.search(fact.words):
            boost *= _WITH_A_TIME
        if fact.words.endswith("?"):
            boost *= _ONLY_ASKS
        return boost

    def _rarest_first(self) -> list[Term]:
        """Return the terms that any fact has. Agents' names count only for want of others."""
        known = sorted(filter(self.holders.__getitem__, self.holders), key=self.holders.__getitem__)
        return [term for term in known if not term.is_an_agent] or known

    def _held(self, match: Scored) -> float:
        return sum(self._weights[term] * term.share for term in match.terms if not term.is_an_agent)

    def _rarity(self, term: Term) -> float:
        return math.log(1 + (self.count - self.holders[term] + 0.5) / (self.holders[term] + 0.5))

    def _weight(self, term: Term) -> float:
        # In a question, an agent's name says whose fact is wanted. In a fact, it names somebody else.
        return self._rarity(term) * (
            _AN_AGENTS_NAME if term.is_an_agent else _A_GUESS if term.is_a_guess else 1
        )

    def _best(self, query: str, most: int, among: Filter) -> list[int]:
        """Take SQLite's best by BM25, but so that neither documents nor one note fill the list."""
        joined = (
            f"CROSS JOIN facts ON number = words.rowid WHERE {among.condition}" if among.condition else ""
        )
        best = f"""SELECT words.rowid AS number, bm25(words) AS score FROM words(?) {joined}
            ORDER BY score, words.rowid DESC LIMIT ?"""
        placed = f"""SELECT number, score * weight AS weighed, path FROM ({best})
            CROSS JOIN facts USING (number) CROSS JOIN parts ON parts.id = part
            ORDER BY weighed, number DESC"""
        found = self._index.database.execute(placed, [query, *among.values, most * _WIDER]).fetchall()
        best_of_note = {path: number for number, _, path in reversed(found)}
        of_other_notes = [number for number, _, path in found[most:] if best_of_note[path] == number]
        return [number for number, _, _ in found[:most]] + of_other_notes[: most // 3]

    def _matches(self, rows: dict[int, Row]) -> tuple[dict[int, Matches], dict[int, list[Term]]]:
        """Return how well each fact's own words match, and the terms that its titles have."""
        own: dict[int, Matches] = defaultdict(dict)
        titled: dict[int, list[Term]] = defaultdict(list)
        terms = [term for term, holders in self.holders.items() if holders]
        by_term = self._index.occurrences(rows, [term.stems or term.words[0] for term in terms])
        for term, occurrences in zip(terms, by_term, strict=True):
            for number, column, times in occurrences:
                if column == "titles":
                    titled[number].append(term)
                else:
                    length = 1 - _BY_LENGTH + _BY_LENGTH * rows[number].length / self._length
                    own[number][term] = times * (_SATURATION + 1) / (times + _SATURATION * length)
        return dict(own), dict(titled)

    def _of_notes(self, rows: dict[int, Row], own: dict[int, Matches]) -> dict[str, float]:
        """Score each note, which matches a term as well as its best fact does."""
        notes: dict[str, Matches] = defaultdict(dict)
        for number, matches in own.items():
            best = notes[rows[number].fact.path]
            best |= {term: value for term, value in matches.items() if value > best.get(term, 0)}
        return {path: self._sum(matches) for path, matches in notes.items()}

    def _sum(self, matches: Matches) -> float:
        return sum(self._weights[term] * value for term, value in matches.items())


def _neighbours(row: Row, rows: dict[int, Row]) -> Iterator[tuple[int, float, bool]]:
    """Yield the items around an item, each with what it counts for, and whether two agents take turns."""
    fact = row.fact
    for step, share in _IN_A_NEIGHBOUR.items() if row.is_item else ():
        other = rows.get(row.number + step)
        if not (other and other.is_item):
            continue
        if (other.fact.headings, other.fact.status) != (fact.headings, fact.status):
            continue
        beside = rows.get(row.number + step // abs(step), other).fact
        is_a_dialogue = bool(
            fact.agent and beside.agent not in (None, fact.agent) and fact.date == beside.date
        )
        own_share = _IN_THE_QUESTION_BEFORE if step == -1 and "?" in other.fact.text else share
        yield other.number, own_share * (1 if is_a_dialogue else _OUTSIDE_A_DIALOGUE), is_a_dialogue


def _joined(terms: Iterable[Term], operator: str) -> str:
    return f" {operator} ".join(any_of(term.words) for term in terms)
