"""Reads a query: the terms to look for, and the agents and times that it names. None of it is ever syntax."""

import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import product
from typing import NamedTuple
from unicodedata import normalize

from memtend.model.regex import regex
from memtend.search.index import Index
from memtend.search.words import STOP_WORDS, runs_in, words_in

_MOST_TERMS = 120
_LONGEST_QUERY = 2000
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_A_MONTH = regex(rf"(?<!^)\b({'|'.join(_MONTHS)})\b|(?<!\d)(1[0-2]|[1-9]) ?[월月]")
_A_YEAR = regex(r"(?<!\d)(?:19|20)\d\d(?!\d)")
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
    r"|(?:[합됩입]|했습|습)니다|[한된했됐하이]?다|해요|하[고며면여기]|해야|[함됨임])$"
)
_KOREAN_VERB = regex(
    r"(?:[까줘요돼죠냐봐해야게어아래]|[어아여해]도|[는은인을]지|[는은인]데|[으되하]면|[하되했었았]\w)$"
)


class Term(NamedTuple):
    words: tuple[str, ...]
    """As it was typed, with the forms that no stemmer finds."""
    stems: tuple[str, ...]
    is_an_agent: bool


Period = tuple[date, date]
"""The first day and the last."""


class Question(NamedTuple):
    text: str
    terms: list[Term]
    agents: frozenset[str]
    times: list[Period]
    asks_when: bool


def read_question(index: Index, query: str, counts: Callable[[str], bool] = bool) -> Question:
    """Read a query. `counts` picks among its words."""
    text = normalize("NFKC", query[:_LONGEST_QUERY])
    if not text.isprintable():
        text = re.sub("[\0\ud800-\udfff]", " ", text)
    agents = frozenset(agent for agent in index.state("agents") if _names(text.casefold(), agent))
    names = {word for agent in agents for word in words_in(agent)}
    words = list(filter(counts, dict.fromkeys(words_in(text))))
    telling = [word for word in words if word not in STOP_WORDS] or words
    spellings = [tuple(dict.fromkeys([word, *_FORMS.get(word, ())])) for word in telling[:_MOST_TERMS]]
    terms = {
        stems: Term(forms, stems, forms[0] in names)
        for forms, stems in zip(spellings, index.stems_of(list(map(" ".join, spellings))), strict=True)
        if stems
    }
    times = list(_times(text, index.today))
    return Question(text, list(terms.values()), agents, times, bool(_ASKS_WHEN.search(text)))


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


def _times(text: str, today: date) -> Iterator[Period]:
    """Yield the days, months or years that a text names. A month with no year is one of the last ten's."""
    if not any(sign in text for sign in (*_MONTHS, "월", "月", "19", "20")):
        return

    # Most prompts name no time, and their hook is spared the loading of this.
    from memtend.parse.dates import find_date, read_date, read_month

    years = list(map(int, _A_YEAR.findall(text)))[:4]
    months = [_MONTHS.index(name) + 1 if name else int(number) for name, number in _A_MONTH.findall(text)]
    if years and isinstance(day := read_date(find_date(text) or ""), date) and day.year in years:
        yield day, day
    if years and not months and (year_and_month := read_month(text)):
        months = [year_and_month[1]]
    for month, year in product(set(months[:4]), set(years) or range(today.year - 10, today.year + 1)):
        yield date(year, month, 1), date(year + month // 12, month % 12 + 1, 1) - timedelta(1)
    if not months:
        yield from ((date(year, 1, 1), date(year, 12, 31)) for year in set(years))
