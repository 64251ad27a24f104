"""The days that a query names: "last week", "어제", "3日前", "in March"."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import product
from typing import NamedTuple

from memtend.model.regex import regex

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_A_MONTH = regex(rf"(?<!^)\b({'|'.join(_MONTHS)})\b|(?<!\d)(1[0-2]|[1-9]) ?[월月]")
_A_YEAR = regex(r"(?<!\d)(?:19|20)\d\d(?!\d)")

_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_COUNTS = "a one two three four five six seven eight nine ten".split()  # noqa: SIM905
_NAMED = {
    ("day", 2): "day before yesterday|그저께|그제(?![서야])|一昨日|おととい",
    ("day", 1): "yesterday|last night|어제|어젯밤|어저께|昨日|きのう|昨夜|昨晩|昨天",
    ("day", 0): "today|tonight|this (?:morning|afternoon|evening)|오늘(?!날)|今日|本日|今朝|今天",
    ("weekend", 1): "last weekend|(?:지난|저번) ?주말|先週末",
    ("week", 2): "week before last|지지난 ?주|先々週",
    ("week", 1): "(?<!the )last week|previous week|(?:지난|저번) ?주(?![문소제식])|先週|上周",
    ("week", 0): "this week|이번 ?주(?![문소제식말])|今週(?!末)|本周",
    ("month", 2): "month before last|지지난 ?달|先々月",
    ("month", 1): "(?<!the )last month|previous month|(?:지난|저번) ?달|先月|上个月",
    ("month", 0): "this month|이번 ?달|今月",
    ("year", 2): "year before last|재작년|一昨年|おととし",
    ("year", 1): "(?<!the )last year|previous year|작년|지난 ?해|去年|昨年",
    ("year", 0): "this year|올해|今年",
}
_UNITS = {
    "day": "day|일|日",
    "week": "week|주일|주|週間",
    "month": "month|개월|달|[かヶカ]月",
    "year": "year|년|年",
}
_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_UNIT, _COUNT = "|".join(_UNITS.values()), rf"(?<![\d,.])\d\d?|{'|'.join(_COUNTS)}"
_LATELY = 14
_LOWER_CASE = {letter: letter + 32 for letter in range(ord("A"), ord("Z") + 1)}
"""Unlike `lower`, it keeps a text's length."""
_WEEKDAY_LETTERS = "월화수목금토일月火水木金土日"
_RELATIVE = regex(
    r"(?<![a-z])(?P<since>since (?:the )?)?(?:"
    rf"last (?P<weekday>{'|'.join(_WEEKDAYS)})"
    rf"|(?:지난 ?주?|先週の?) ?(?P<letter>[{_WEEKDAY_LETTERS}])(?:요일|曜日?)"
    rf"|(?P<named>{'|'.join(_NAMED.values())})"
    rf"|(?:last(?! day)|past|최근|지난|過去|直近) ?(?P<span>{_COUNT})? ?(?P<spanned>{_UNIT})s?"
    r"(?:간|間| ?동안)?(?![^\W에の]| of )"
    rf"|(?P<back>{_COUNT}) ?(?P<unit>{_UNIT})s? ?(?:ago|전(?![^\W에의])|前)"
    r"|recently|lately|최근|最近"
    r")(?![a-z])(?:'s|(?P<onwards>부터| ?이후로?|から|以降)|에는|[에은는의도のはに])?"
)


class Period(NamedTuple):
    first: date
    last: date
    words: str = ""
    """What the query calls it, if it counts from today."""

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first} to {self.last}"


def periods_in(text: str, today: date) -> tuple[list[Period], str]:
    """Return the periods that a text names, and the text without the words that count from today."""
    lowered = text.translate(_LOWER_CASE)
    periods, rest = [], text
    for match in _RELATIVE.finditer(lowered):
        first, last = _counted_from(today, match)
        periods.append(
            Period(first, today if match["since"] or match["onwards"] else min(last, today), match[0])
        )
        rest = rest[: match.start()] + " " * len(match[0]) + rest[match.end() :]
    return [*periods, *dated_periods(rest, today)], rest


def _counted_from(today: date, match: re.Match[str]) -> tuple[date, date]:
    if named := match["named"]:
        unit, back = next(key for key, words in _NAMED.items() if re.fullmatch(words, named))
        return _whole(unit, back, today)
    if match["unit"]:
        return _whole(_unit(match["unit"]), _count(match["back"]), today)
    if match["spanned"]:
        return today - timedelta(_DAYS[_unit(match["spanned"])] * _count(match["span"] or "1")), today
    if match["weekday"] or match["letter"]:
        weekday = (
            _WEEKDAY_LETTERS.index(match["letter"]) % 7
            if match["letter"]
            else _WEEKDAYS.index(match["weekday"])
        )
        is_of_last_week = "주" in match[0] or "週" in match[0]
        back = today.weekday() + 7 - weekday if is_of_last_week else (today.weekday() - weekday - 1) % 7 + 1
        return _whole("day", back, today)
    return today - timedelta(_LATELY), today


def _whole(unit: str, back: int, today: date) -> tuple[date, date]:
    """Return the first and the last day of a calendar's unit. A week starts on Monday."""
    if unit == "day":
        return today - timedelta(back), today - timedelta(back)
    if unit == "year":
        return date(today.year - back, 1, 1), date(today.year - back, 12, 31)
    if unit == "month":
        year, month = divmod(today.year * 12 + today.month - 1 - back, 12)
        return _month(year, month + 1)
    monday = today - timedelta(today.weekday() + 7 * back)
    return monday + timedelta(5 if unit == "weekend" else 0), monday + timedelta(6)


def _month(year: int, month: int) -> tuple[date, date]:
    return date(year, month, 1), date(year + month // 12, month % 12 + 1, 1) - timedelta(1)


def _unit(word: str) -> str:
    return next(unit for unit, words in _UNITS.items() if re.fullmatch(words, word))


def _count(word: str) -> int:
    return int(word) if word.isdigit() else max(_COUNTS.index(word), 1)


def dated_periods(text: str, today: date) -> Iterator[Period]:
    """Yield the days, months or years that a text names. A month with no year is one of the last ten's."""
    if not any(sign in text for sign in (*_MONTHS, "월", "月", "19", "20")):
        return

    from memtend.parse.dates import find_date, read_month, real_date

    years = list(map(int, _A_YEAR.findall(text)))[:4]
    months = [_MONTHS.index(name) + 1 if name else int(number) for name, number in _A_MONTH.findall(text)]
    if years and (day := real_date(find_date(text) or "")) and day.year in years:
        yield Period(day, day)
    if years and not months and (year_and_month := read_month(text)):
        months = [year_and_month[1]]
    for month, year in product(set(months[:4]), set(years) or range(today.year - 10, today.year + 1)):
        yield Period(*_month(year, month))
    if not months:
        yield from (Period(date(year, 1, 1), date(year, 12, 31)) for year in set(years))
