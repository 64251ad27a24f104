"""Picks the few facts that are worth showing with a prompt. Most prompts get none."""

import math
import re
from collections.abc import Iterator

from memtend.model.fact import Recollection
from memtend.repo.served import is_open_to
from memtend.search.index import Index
from memtend.search.question import read_question
from memtend.search.ranking import Ranking, Scored
from memtend.search.recall import Wanted, results
from memtend.search.subjects import Subjects

_MOST_FACTS = 3
_CANDIDATES = 5
_SHARE = 0.32
"""How much of what a sentence is about, weighted by rarity, a fact has to have."""
_RARITY = 0.96
"""How rare those words have to be together. 1 is as rare as a word that a single fact has."""
_STRICTER_WITH_SIZE = 0.08
"""The more facts there are, the sooner one matches by chance. This is added to both for each factor of e."""
_LARGE = 20
_SHORT_QUESTION = 2
"""A question about this many words cannot have enough rare ones, so its answer has to have most of them."""
_SHARE_IF_SHORT, _RARITY_IF_SHORT = 0.6, 0.7
_EASIER_FOR_A_NAMED_AUTHOR = 0.15
_FACTS_ASSUMED = 50
"""In a small memory, no word would count as rare without these."""
_MOST_SENTENCES = 8
_MOST_TERMS = 32
_POOL = 12


def recall_for_prompt(index: Index, prompt: str, agent: str | None = None) -> Recollection:
    """With the name of the agent that is asked, other agents' own notes are left out."""
    sentences = _sentences(prompt)
    worthy = [each for sentence in sentences for each in _worthy(index, sentence, len(sentences), agent)]
    live = (each for each in results(index, worthy, Wanted()) if each.status == "live")
    found = [each for each in live if is_open_to(index.version, each.path, agent)]
    return Recollection(found[:_MOST_FACTS])


def _sentences(prompt: str) -> list[str]:
    """What is pasted into a prompt is not what it asks. In a long one, the request comes first or last."""
    prose = re.sub(r"(?s)```.*?(?:```|$)", " ", prompt)
    every = [each for each in re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n", prose) if re.search(r"\w\w", each)]
    half = _MOST_SENTENCES // 2
    return every if len(every) <= _MOST_SENTENCES else [*every[:half], *every[-half:]]


def _worthy(index: Index, sentence: str, sentences: int, agent: str | None) -> Iterator[Scored]:
    subjects = Subjects(sentence)
    question = read_question(index, sentence, lambda token: subjects.share_of(token) > 0)
    ranking = Ranking(index, question._replace(terms=question.terms[:_MOST_TERMS]))
    facts = ranking.count + _FACTS_ASSUMED
    weights = {
        term: math.log(facts / max(held, 1)) * subjects.share_of(term.words[0])
        for term, held in ranking.holders.items()
        if not term.is_an_agent
    }
    if not any(map(ranking.holders.__getitem__, weights)):
        return
    scored = (
        each
        for each in ranking.scored(ranking.matching(_POOL))
        if each.row.fact.path not in ranking.of_the_kit
        and is_open_to(index.version, each.row.fact.path, agent)
    )
    best = sorted(scored, key=lambda each: -each.score)[:_CANDIDATES]
    by_size = _STRICTER_WITH_SIZE * math.log(min(facts / _FACTS_ASSUMED, _LARGE))
    share = _SHARE + by_size
    # Each sentence is another chance of a match by accident.
    rarity = (_RARITY + by_size) * (1 + math.log2(sentences) / 7)

    size = sum(subjects.share_of(term.words[0]) for term in weights)
    is_short = size <= _SHORT_QUESTION and sentences == 1 and sentence.rstrip().endswith(("?", "？"))

    def is_enough(each: Scored) -> bool:
        held = sum(weights.get(term, 0) for term in each.terms)
        ease = _EASIER_FOR_A_NAMED_AUTHOR * (each.row.fact.agent in question.agents)
        bars = [(share - ease, rarity - 2 * ease), *[(_SHARE_IF_SHORT, _RARITY_IF_SHORT)] * is_short]
        return any(held >= max(part * sum(weights.values()), rare * math.log(facts)) for part, rare in bars)

    if any(map(is_enough, best)):
        yield from (each for each in best if is_enough(each) or each.score >= best[0].score / 2)
