"""Picks the few facts that are worth showing with a prompt. Most prompts get none."""

import math
import re
from collections.abc import Callable

from memtend.model.code_repo import CodeRepo, is_wanted_in
from memtend.model.fact import Recalled
from memtend.parse.planted import planted_order_in
from memtend.search.index import Index, Row
from memtend.search.ordering import newer_first
from memtend.search.question import read_question
from memtend.search.ranking import Ranking, Scored
from memtend.search.results import results
from memtend.search.triggers import triggered_by

_MOST_TRIGGERED = 20
_MOST_FACTS = 3
_CANDIDATES = 5
_POOL = 12
_MOST_SENTENCES = 8
_LONGEST_SENTENCE = 1000
_MOST_TERMS = 32

_SHARE = 0.32
"""How much of what a sentence is about, weighted by rarity, a fact has to have."""
_RARITY = 0.96
"""How rare those words have to be together. 1 is as rare as a word that a single fact has."""
_MORE_THAN_ONE_WORD = 1.01
_STRICTER_WITH_SIZE = 0.08
"""The more facts there are, the sooner one matches by chance. This is added to both for each factor of e."""
_LARGE = 20
_SHORT_QUESTION = 2
"""A question about this many words cannot have enough rare ones, so its answer has to have most of them."""
_SHARE_IF_SHORT, _RARITY_IF_SHORT = 0.6, 0.7
_EASIER_FOR_A_NAMED_AUTHOR = 0.15
_FACTS_ASSUMED = 50
"""In a small memory, no word would count as rare without these."""
_SMALL_MEMORY = 300
_SHORT_PROMPT = 4
_FEW_HOLDERS = 4
_PART_IF_SMALL = 0.5
"""In a small memory, most words of any prompt are unknown, and one that is known is seldom so by chance."""


def recall_for_prompt(
    index: Index, prompt: str, agent: str | None = None, here: CodeRepo | None = None
) -> list[Recalled]:
    """Return live facts: those whose `when` occurs, and then the best matches.

    With the name of the agent, others' own notes are left out. So are other repos' facts in a linked repo.
    """

    def is_open(row: Row) -> bool:
        return row.is_open_to(agent) and is_wanted_in(here, row.fact, prompt)

    def is_shown(row: Row) -> bool:
        is_prose = not row.is_aside or row.fact.kind == "front-matter"
        is_planted = any(map(planted_order_in, (row.fact.text, *row.fact.setting)))
        return row.fact.status == "live" and is_open(row) and is_prose and not is_planted

    prose = re.sub(r"(?s)```.*?(?:```|$)", " ", prompt) if "```" in prompt else prompt
    asked_for = [Scored(1, row) for row in triggered_by(index, prose) if row.fact.status == "live"]
    triggered = results(index, asked_for, is_shown)[:_MOST_TRIGGERED]
    sentences, places = _sentences(prose), {fact.place for fact in triggered}
    relevant = [
        match for sentence in sentences for match in _relevant_facts(index, sentence, len(sentences), is_open)
    ]
    others = [fact for fact in results(index, relevant, is_shown) if fact.place not in places]
    return [*triggered, *others[: max(_MOST_FACTS - len(triggered), 1)]]


def _sentences(prose: str) -> list[str]:
    """Return a prompt's sentences. In a long one, the request comes first or last."""
    for mark in "。！？":
        prose = prose.replace(mark, f"{mark}\n")
    pieces = re.split(r"(?<=[.!?])\s+|\n", prose)
    sentences, half = [piece for piece in pieces if re.search(r"\w\w", piece)], _MOST_SENTENCES // 2
    return sentences if len(sentences) <= _MOST_SENTENCES else [*sentences[:half], *sentences[-half:]]


def _relevant_facts(
    index: Index, sentence: str, sentences: int, is_open: Callable[[Row], bool]
) -> list[Scored]:
    """Return the best matches of one sentence, if any of them has enough of its rare words."""
    question = read_question(index, sentence[:_LONGEST_SENTENCE])
    subjects = [term for term in question.terms if term.share or not term.stems]
    ranking = Ranking(index, question._replace(terms=subjects[:_MOST_TERMS]))
    facts = ranking.count + _FACTS_ASSUMED
    weights = {
        term: math.log(facts / max(holders, 1)) * term.share
        for term, holders in ranking.holders.items()
        if not term.is_an_agent
    }
    if not any(ranking.holders[term] for term in weights):
        return []
    matches = [match for match in ranking.scored(ranking.matching(_POOL)) if is_open(match.row)]
    best = sorted(matches, key=lambda match: -match.score)[:_CANDIDATES]

    by_size = _STRICTER_WITH_SIZE * math.log(min(facts / _FACTS_ASSUMED, _LARGE))
    share = _SHARE + by_size
    # Each sentence is another chance of a match by accident.
    rarity = max(_RARITY + by_size, _MORE_THAN_ONE_WORD) * (1 + math.log2(sentences) / 7)
    size = sum(term.share for term in weights)
    is_a_question = sentence.rstrip().endswith(("?", "？"))
    is_short = size <= _SHORT_QUESTION and sentences == 1 and is_a_question

    def reaches(match: Scored, least_share: float, least_rarity: float) -> bool:
        held = sum(weights.get(term, 0) for term in match.terms)
        return held >= max(least_share * sum(weights.values()), least_rarity * math.log(facts))

    is_plain = ranking.count <= _SMALL_MEMORY and size <= _SHORT_PROMPT and sentences == 1
    opening, *others = re.findall(r"\w+", sentence)

    def is_plainly_meant(match: Scored) -> bool:
        held = [term for term in match.terms if term in weights]
        rare = {term.words[0] for term in held if ranking.holders[term] <= _FEW_HOLDERS}
        if any(word[0].isupper() and word.lower() in rare for word in others):
            return True
        # An order's first word says what to do, and not to what.
        if opening.isascii() and not is_a_question and " is " not in sentence:
            rare.discard(opening.lower())
        return bool(rare) and sum(term.share for term in held) >= size * _PART_IF_SMALL

    def is_enough(match: Scored) -> bool:
        ease = _EASIER_FOR_A_NAMED_AUTHOR if match.row.fact.agent in question.agents else 0
        return (
            reaches(match, share - ease, rarity - 2 * ease)
            or (is_short and reaches(match, _SHARE_IF_SHORT, _RARITY_IF_SHORT))
            or (is_plain and is_plainly_meant(match))
        )

    if not any(map(is_enough, best)):
        return []
    return newer_first([match for match in best if is_enough(match) or match.score >= best[0].score / 2])
