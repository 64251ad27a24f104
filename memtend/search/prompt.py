"""Picks the few facts that are worth showing with a prompt. Most prompts get none."""

import math
import re
from unicodedata import normalize

from memtend.model.fact import Recalled
from memtend.search.index import Index
from memtend.search.question import is_korean_verb, read_question, without_korean_ending
from memtend.search.ranking import Ranking, Scored
from memtend.search.results import results
from memtend.search.words import STOP_WORDS, pairs_in, runs_in, script_of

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
_STRICTER_WITH_SIZE = 0.08
"""The more facts there are, the sooner one matches by chance. This is added to both for each factor of e."""
_LARGE = 20
_SHORT_QUESTION = 2
"""A question about this many words cannot have enough rare ones, so its answer has to have most of them."""
_SHARE_IF_SHORT, _RARITY_IF_SHORT = 0.6, 0.7
_EASIER_FOR_A_NAMED_AUTHOR = 0.15
_FACTS_ASSUMED = 50
"""In a small memory, no word would count as rare without these."""
_SHARE_OF_A_VERB = 0.3

_ONLY_ASKING = frozenset(
    """add ahead anything change check continue create draft explain find fix get give go good great help
    know let like look make need next no not now ok okay one please remember remove right run see show start
    sure tell thank thanks try update use want way work works write yes
    감사 계속 고마워 괜찮아 너무 다시 다음 뭐 부탁 어떻게 어디 언제 오늘 이거 이번 정말 좀 지금 추가 확인
    追加 変更 確認 必要 作成 修正 今日 教 書 考 見 戻 直 作 願 続 何 今""".split()  # noqa: SIM905
)
"""These say what to do, or only keep the talk going."""


def recall_for_prompt(index: Index, prompt: str, agent: str | None = None) -> list[Recalled]:
    """Return live facts, the best first. With the name of the agent, others' own notes are left out."""
    sentences = _sentences(prompt)
    relevant = [
        match for sentence in sentences for match in _relevant_facts(index, sentence, len(sentences), agent)
    ]
    found = results(index, relevant, lambda row: row.is_open_to(agent))
    return [fact for fact in found if fact.status == "live"][:_MOST_FACTS]


def _sentences(prompt: str) -> list[str]:
    """Return a prompt's sentences, without pasted code. In a long one, the request comes first or last."""
    prose = re.sub(r"(?s)```.*?(?:```|$)", " ", prompt) if "```" in prompt else prompt
    for mark in "。！？":
        prose = prose.replace(mark, f"{mark}\n")
    pieces = re.split(r"(?<=[.!?])\s+|\n", prose)
    sentences, half = [piece for piece in pieces if re.search(r"\w\w", piece)], _MOST_SENTENCES // 2
    return sentences if len(sentences) <= _MOST_SENTENCES else [*sentences[:half], *sentences[-half:]]


def _relevant_facts(index: Index, sentence: str, sentences: int, agent: str | None) -> list[Scored]:
    """Return the best matches of one sentence, if any of them has enough of its rare words."""
    subjects = _Subjects(sentence)
    question = read_question(index, sentence, lambda token: subjects.share_of(token) > 0)
    ranking = Ranking(index, question._replace(terms=question.terms[:_MOST_TERMS]))
    facts = ranking.count + _FACTS_ASSUMED
    weights = {
        term: math.log(facts / max(holders, 1)) * subjects.share_of(term.words[0])
        for term, holders in ranking.holders.items()
        if not term.is_an_agent
    }
    if not any(ranking.holders[term] for term in weights):
        return []
    matches = (
        match
        for match in ranking.scored(ranking.matching(_POOL))
        if match.row.fact.path not in ranking.of_the_kit and match.row.is_open_to(agent)
    )
    best = sorted(matches, key=lambda match: -match.score)[:_CANDIDATES]

    by_size = _STRICTER_WITH_SIZE * math.log(min(facts / _FACTS_ASSUMED, _LARGE))
    share = _SHARE + by_size
    # Each sentence is another chance of a match by accident.
    rarity = (_RARITY + by_size) * (1 + math.log2(sentences) / 7)
    size = sum(subjects.share_of(term.words[0]) for term in weights)
    is_short = size <= _SHORT_QUESTION and sentences == 1 and sentence.rstrip().endswith(("?", "？"))

    def reaches(match: Scored, least_share: float, least_rarity: float) -> bool:
        held = sum(weights.get(term, 0) for term in match.terms)
        return held >= max(least_share * sum(weights.values()), least_rarity * math.log(facts))

    def is_enough(match: Scored) -> bool:
        ease = _EASIER_FOR_A_NAMED_AUTHOR if match.row.fact.agent in question.agents else 0
        return reaches(match, share - ease, rarity - 2 * ease) or (
            is_short and reaches(match, _SHARE_IF_SHORT, _RARITY_IF_SHORT)
        )

    if not any(map(is_enough, best)):
        return []
    return [match for match in best if is_enough(match) or match.score >= best[0].score / 2]


class _Subjects:
    """What a sentence is about: its tokens, each with the share of a word that it stands for."""

    def __init__(self, sentence: str) -> None:
        self._shares: dict[str, float] = {}
        for script, run in runs_in(normalize("NFKC", sentence[:_LONGEST_SENTENCE])):
            word = without_korean_ending(run) if script == "hangul" else run
            if script in ("hangul", "han", "katakana") and _ONLY_ASKING.isdisjoint([word, run]):
                pairs, words = pairs_in(word), _counted_in_words(script, word)
                ends_a_question = run.endswith(tuple("지나니내")) and sentence.endswith(f"{run}?")
                if script == "hangul" and (ends_a_question or is_korean_verb(run)):
                    words *= _SHARE_OF_A_VERB
                self._shares |= dict.fromkeys(pairs, words / len(pairs))

    def share_of(self, token: str) -> float:
        if script_of(token[0]) in ("hangul", "han", "hiragana", "katakana"):
            return self._shares.get(token, 0)
        return float(token not in STOP_WORDS and token not in _ONLY_ASKING)


def _counted_in_words(script: str, word: str) -> float:
    # A long run of Han characters is several words, and a lone character says less than one.
    if script == "han" or len(word) == 1:
        return len(word) / 2
    return 1 if script == "katakana" else max(len(word) / 3, 1)
