"""Reads a query: the terms to look for, and the agents and times that it names. None of it is ever syntax."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

from memtend.model.regex import regex
from memtend.search.index import Index
from memtend.search.periods import Period, dated_periods, periods_in
from memtend.search.words import STOP_WORDS, names_in, pairs_in, runs_in, script_of, words_in

_MOST_TERMS = 120
_LONGEST_QUERY = 2000
_SHARE_OF_A_VERB = 0.3
_ONLY_ASKING = frozenset(
    """add ahead anything change check continue create draft explain find fix get give go good great help
    know let like look make many much need next no not now often ok okay one please remember remind remove
    right run see show start sure tell thank thanks try update use want way work works write yes d ll m re ve
    job name number numbers something stop thing things time today tonight yesterday 오늘 어제 今日 昨日
    감사 계속 고마워 괜찮아 너무 누가 누구 다시 다음 몇 무슨 무엇 뭐 뭐야 뭐지 뭐였지 부탁 어떤 어떻게 어디
    어디야 어디지 언제 언제야 언제지 얼마 얼마나 얼마야 얼마지 얼마였지 왜 이거 이번 정말 좀 지금 추가 확인
    追加 変更 確認 必要 作成 修正 教 書 考 見 戻 直 作 願 続 何 何時 誰 今""".split()  # noqa: SIM905
)
"""These say what to do, or only keep the talk going."""
_JOINED = regex(r"(?<![a-z0-9])[a-z0-9]+(?:[-.:/_@#][a-z0-9]+)+")
_ASKS_WHEN = regex(
    r"(?i)^\W*(?:when|how long|(?:in |on )?(?:what|which) (?:year|month|day|date|time))\b"
    r"|언제|いつ|何时|什么时候"
)
_IRREGULAR = """
    be:been become:became begin:began:begun break:broke:broken bring:brought build:built buy:bought
    catch:caught child:children choose:chose:chosen come:came draw:drew:drawn drink:drank drive:drove:driven
    eat:ate:eaten fall:fell feel:felt fight:fought find:found fly:flew:flown forget:forgot:forgotten
    get:got:gotten give:gave:given go:went:gone grow:grew:grown hear:heard hold:held keep:kept
    know:knew:known lead:led leave:left lose:lost make:made mean:meant meet:met pay:paid ride:rode run:ran
    say:said see:saw:seen sell:sold send:sent shoot:shot sing:sang:sung sit:sat sleep:slept
    speak:spoke:spoken spend:spent stand:stood swim:swam take:took:taken teach:taught tell:told
    think:thought throw:threw wear:wore win:won write:wrote:written
"""
_FORMS = {form: verb.split(":") for verb in _IRREGULAR.split() for form in verb.split(":")}
_KOREAN_ENDING = regex(
    r"(?<=.)(?:(?:에서|으로|에게|부터|까지|보다|[에로와과])?[은는도만의]|에서|으로|에게|부터|까지|보다|[이가을를에로와과]"
    r"|(?:[합됩입]|했습|습)니다|[한된했됐하이]?다|해요|하[고며면여기자]|해[야줘]|할[까게]|[함됨임])$"
)
_KOREAN_VERB = regex(
    r"(?:[까줘요돼죠냐봐해야게어아래]|[어아여해]도|[는은인을]지|[는은인]데|[으되하]면|[하되했었았]\w|[된한]다)$"
)


class Term(NamedTuple):
    words: tuple[str, ...]
    """As it was typed, with the forms that no stemmer finds."""
    stems: tuple[str, ...]
    """It has none if it is several words in a row, such as a version or an address."""
    is_an_agent: bool = False
    share: float = 0
    """How much of a word it stands for in what the query is about. A pair of characters is part of one."""
    is_a_guess: bool = False
    """No fact has the word that was typed, and these are like it."""


class Question(NamedTuple):
    text: str
    terms: list[Term]
    agents: frozenset[str]
    periods: list[Period]
    asks_when: bool

    @property
    def gist(self) -> str:
        """Its text without the agents that it names, since a fact's words do not name their author."""
        names = "|".join(map(re.escape, self.agents))
        rest = re.sub(rf"(?i)(?<![a-z])(?:{names})(?:['’]s)?(?![a-z])", "", self.text) if names else ""
        return rest.strip() or self.text


def read_question(index: Index, query: str, *, counts_from_today: bool = False) -> Question:
    """Read a query.

    Only `counts_from_today` looks for "yesterday" and its like, which would slow the prompt hook by a tenth.
    """
    text = normalize("NFKC", query[:_LONGEST_QUERY])
    if not text.isprintable():
        text = re.sub("[\0\ud800-\udfff]", " ", text)
    agents = frozenset(agent for agent in index.state("agents") if _names(text.casefold(), agent))
    names = {word for agent in agents for word in words_in(agent)}
    periods, rest = (
        periods_in(text, index.today) if counts_from_today else (list(dated_periods(text, index.today)), text)
    )
    parts = (part for name, own in names_in(rest).items() if not index.holders([name]) for part in own)
    words, shares = list(dict.fromkeys([*words_in(rest), *parts])), _shares_of_pairs(rest)
    telling = [word for word in words if word not in STOP_WORDS] or words
    spellings = [tuple(dict.fromkeys([word, *_FORMS.get(word, ())])) for word in telling[:_MOST_TERMS]]
    terms = {
        stems: Term(forms, stems, forms[0] in names, _share_of(forms[0], shares))
        for forms, stems in zip(spellings, index.stems_of(list(map(" ".join, spellings))), strict=True)
        if stems
    }
    return Question(
        text, [*terms.values(), *_rows_of_words(rest)], agents, periods, bool(_ASKS_WHEN.search(text))
    )


def _rows_of_words(text: str) -> Iterable[Term]:
    """Return a term for each version, address, ticket or path, whose parts count more in their order."""
    rows = dict.fromkeys(" ".join(words_in(joined)) for joined in _JOINED.findall(text.lower()))
    return [Term((row,), ()) for row in rows][:_MOST_TERMS]


def _shares_of_pairs(text: str) -> dict[str, float]:
    shares: dict[str, float] = {}
    for script, run in () if text.isascii() else runs_in(text):
        word = without_korean_ending(run) if script == "hangul" else run
        if script in ("hangul", "han", "katakana") and _ONLY_ASKING.isdisjoint([word, run]):
            pairs, words = pairs_in(word), _counted_in_words(script, word)
            ends_a_question = run.endswith(tuple("지나니내")) and text.endswith(f"{run}?")
            if script == "hangul" and (ends_a_question or is_korean_verb(run)):
                words *= _SHARE_OF_A_VERB
            shares |= dict.fromkeys(pairs, words / len(pairs))
    return shares


def _share_of(word: str, of_pairs: dict[str, float]) -> float:
    if script_of(word[0]) in ("hangul", "han", "hiragana", "katakana"):
        return of_pairs.get(word, 0)
    return float(word not in STOP_WORDS and word not in _ONLY_ASKING)


def _counted_in_words(script: str, word: str) -> float:
    # A long run of Han characters is several words, and a lone character says less than one.
    if script == "han" or len(word) == 1:
        return len(word) / 2
    return 1 if script == "katakana" else max(len(word) / 3, 1)


def without_korean_ending(word: str) -> str:
    return _KOREAN_ENDING.sub("", word)


def is_korean_verb(word: str) -> bool:
    return bool(_KOREAN_VERB.search(word))


def mere_syllables(text: str) -> set[str]:
    """Return the first syllables of Korean nouns. They help to rank, but a fact with no more is no match."""
    words = [run for script, run in runs_in(text) if script == "hangul"]
    with_short_stems = (
        word
        for word in words
        if len(without_korean_ending(word)) == 1 or word.endswith("다") or is_korean_verb(word)
    )
    return {word[0] for word in words} - {word[0] for word in with_short_stems}


def _names(text: str, agent: str) -> bool:
    return agent in text and bool(re.search(rf"(?<![a-z]){re.escape(agent)}(?![a-z])", text))
