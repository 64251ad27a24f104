"""Reads a query: the terms to look for, and the agents and times that it names. None of it is ever syntax."""

import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import product
from typing import NamedTuple
from unicodedata import normalize

from memtend.model.regex import regex
from memtend.parse.dates import find_date, read_date, read_month
from memtend.parse.terms import STOP_WORDS
from memtend.search.index import Index
from memtend.search.tokens import TOKENIZER, searchable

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
_FORMS = {form: forms for each in _IRREGULAR.split() for forms in [each.split(":")] for form in forms}


class Term(NamedTuple):
    words: tuple[str, ...]
    """As it was typed, with the forms that no stemmer finds."""
    stems: tuple[str, ...]
    is_an_agent: bool


class Period(NamedTuple):
    first: date
    last: date


class Question(NamedTuple):
    terms: list[Term]
    agents: frozenset[str]
    times: list[Period]
    asks_when: bool


def read_question(index: Index, query: str, counts: Callable[[str], bool] = bool) -> Question:
    """`counts` picks among the query's words."""
    text = re.sub("[\0\ud800-\udfff]", " ", normalize("NFKC", query[:_LONGEST_QUERY]))
    folded = text.casefold()
    agents = frozenset(
        each for each in index.state("agents") if re.search(rf"(?<![a-z]){re.escape(each)}(?![a-z])", folded)
    )
    names = {word for each in agents for word in _words_in(each)}
    words = list(filter(counts, dict.fromkeys(_words_in(text))))
    telling = [each for each in words if each not in STOP_WORDS] or words
    forms = [tuple(dict.fromkeys([each, *_FORMS.get(each, ())])) for each in telling[:_MOST_TERMS]]
    terms = {
        stems: Term(each, stems, each[0] in names)
        for each, stems in zip(forms, _stems(index, forms), strict=True)
        if stems
    }
    return Question(
        list(terms.values()), agents, list(_times(text, index.today)), bool(_ASKS_WHEN.search(text))
    )


def _words_in(text: str) -> list[str]:
    """Marks that combine with a letter belong to the word, although they are no `\\w`."""
    return re.findall(
        r"[^\W_](?:[^\W_]|[\u0300-\u036f\u0900-\u0e4e])*|[\u0e31-\u0e4e]+\w?", searchable(text).casefold()
    )


def _stems(index: Index, forms: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Only SQLite knows what its tokenizer makes of a word."""
    database = index.database
    database.execute(
        f'CREATE VIRTUAL TABLE IF NOT EXISTS temp.asked USING fts5(word, tokenize="{TOKENIZER}")'
    )
    database.execute("CREATE VIRTUAL TABLE IF NOT EXISTS temp.stems USING fts5vocab(asked, instance)")
    database.execute("DELETE FROM asked")
    database.executemany("INSERT INTO asked (rowid, word) VALUES (?, ?)", enumerate(map(" ".join, forms)))
    stems: list[list[str]] = [[] for _ in forms]
    for stem, number in database.execute("SELECT DISTINCT term, doc FROM stems"):
        stems[number].append(stem)
    return list(map(tuple, stems))


def _times(text: str, today: date) -> Iterator[Period]:
    years = [int(each) for each in _A_YEAR.findall(text)][:4]
    if isinstance(day := read_date(find_date(text) or ""), date) and day.year in years:
        yield Period(day, day)
    months = [_MONTHS.index(name) + 1 if name else int(number) for name, number in _A_MONTH.findall(text)]
    months = months or [each[1] for each in [read_month(text)] if each and 0 < each[1] < 13]
    for month, year in product(set(months[:4]), set(years) or range(today.year - 10, today.year + 1)):
        yield Period(date(year, month, 1), date(year + month // 12, month % 12 + 1, 1) - timedelta(1))
    if not months:
        yield from (Period(date(year, 1, 1), date(year, 12, 31)) for year in set(years))
