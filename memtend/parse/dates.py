"""Dates in the spellings that people use."""

import re
import unicodedata
from datetime import date, datetime, timezone
from functools import lru_cache
from typing import Literal

from memtend.model.regex import regex

DateFault = Literal["impossible", "ambiguous", "unreadable"]

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NAME = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_YEAR = r"(?P<year>(?:19|2\d)\d\d)"
_ORDINAL = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_SPELLINGS = [
    regex(rf"(?<!\d){spelling}(?!\d)", re.IGNORECASE | re.ASCII)
    for spelling in (
        _YEAR + r"(?P<mark>[-/._]) ?(?P<month>\d\d?)(?P=mark) ?(?P<day>\d\d?)",
        _YEAR + r" ?[년年] ?(?P<month>\d\d?) ?[월月] ?(?P<day>\d\d?)",
        rf"(?<![a-z#]){_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?![a-su-z])",
        rf"\b{_MONTH_NAME} {_ORDINAL},? {_YEAR}",
        rf"{_ORDINAL}[ -]{_MONTH_NAME},?[ -]{_YEAR}",
        r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)" + _YEAR,
    )
]
_MONTH_SPELLINGS = [
    regex(rf"(?<!\d){spelling}(?!\d)", re.IGNORECASE | re.ASCII)
    for spelling in (_YEAR + r"(?:[-/.]| ?[년年] ?)(?P<month>1[0-2]|0?[1-9])", rf"\b{_MONTH_NAME} {_YEAR}")
]
_HAS_A_YEAR = regex(r"\d{4}")
_EPOCH = regex(r"(1\d{9}|2[01]\d{8})(?:\d{3}|\.\d+)?")
_TYPED_VARIANTS = str.maketrans("‐‑‒–—−ー", "-------")


def find_date(text: str) -> str | None:
    """Return the first thing in a text that is written like a date, whether or not it is a real one."""
    match = _first_match(text)
    if match is None:
        return None
    return match[0] + {"년": "일", "年": "日"}.get(match[0][4:].lstrip()[:1], "")


@lru_cache(maxsize=4096)
def read_date(text: str) -> date | DateFault:
    if epoch := _EPOCH.fullmatch(text.strip()):
        return datetime.fromtimestamp(int(epoch[1]), timezone.utc).date()
    match = _first_match(text)
    if match is None:
        return "unreadable"
    if "first" in match.groupdict():
        month, day = sorted((int(match["first"]), int(match["second"])))
        if month != day and month > 0 and day <= 12:
            return "ambiguous"
    else:
        month, day = _month_number(match["month"]), int(match["day"])
    try:
        return date(int(match["year"]), month, day)
    except ValueError:
        return "impossible"


def real_date(text: str) -> date | None:
    """Like `read_date`, for a caller that does not ask why there is none."""
    day = read_date(text)
    return day if isinstance(day, date) else None


def read_month(text: str) -> tuple[int, int] | None:
    """Return the year and the month that a text such as `2026년 5월` or `May 2026` names."""
    match = next(filter(None, (spelling.search(text) for spelling in _MONTH_SPELLINGS)), None)
    return (int(match["year"]), _month_number(match["month"])) if match else None


def _month_number(written: str) -> int:
    name = written[:3].lower()
    return _MONTHS.index(name) + 1 if name in _MONTHS else int(name)


def _first_match(text: str) -> re.Match[str] | None:
    if not _HAS_A_YEAR.search(text):
        return None
    if text.isascii() and (plain := _SPELLINGS[0].match(text)):
        return plain
    text = " ".join(unicodedata.normalize("NFKC", text).translate(_TYPED_VARIANTS).split())
    matches = (match for spelling in _SPELLINGS if (match := spelling.search(text)))
    return min(matches, key=re.Match.start, default=None)
