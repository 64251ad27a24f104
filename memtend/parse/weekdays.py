"""Finds the weekdays that are written beside a date, in English, Korean, Japanese and Chinese."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import chain
from typing import NamedTuple

from memtend.model.regex import regex
from memtend.parse.dates import WEEKDAYS, real_date
from memtend.parse.inline import CODE_SPAN
from memtend.parse.markdown import Markdown

_LETTERS = ("월화수목금토일", "月火水木金土日")
_CHINESE = "一二三四五六日天"
_ENGLISH = r"(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs?)?|Fri|Sat(?:ur)?|Sun)(?:day)?"
_MARKS = (
    *(name[:3] for name in WEEKDAYS), "요일", "曜", "周", "星期", "週",
    *(bracket + letter for bracket in "(（" for letter in "".join(_LETTERS)),
)  # fmt: skip
_DATE = r"20\d\d(?:[-/.] ?\d\d?[-/.] ?\d\d?\.?| ?[년年] ?\d\d? ?[월月] ?\d\d? ?[일日])"
_AFTER = regex(
    rf"(?P<date>{_DATE}),? ?(?:(?P<bracket>[(（])|[—–-] (?=\w+day$))?"
    rf"(?P<day>{_ENGLISH}\b|[월화수목금토일]요일|[月火水木金土日]曜|(?:周|週|星期)[{_CHINESE}]"
    r"|(?(bracket)[월화수목금토일月火水木金土日](?=[)）])|(?!)))"
    r"(?(bracket)日?[)）]|(?:日?[ \t]*$|[,，]| \d\d?:|(?<=[일曜])(?!日?[ 마毎]?[~〜부か마毎])))",
    re.MULTILINE,
)
_BEFORE = regex(
    rf"(?P<day>{_ENGLISH}),? (?P<date>20\d\d-\d\d-\d\d"
    r"|(?:[A-Z][a-z]+\.? \d\d?(?:st|nd|rd|th)?|\d\d? [A-Z][a-z]+),? 20\d\d)"
)


class NamedWeekday(NamedTuple):
    line: int
    column: int
    day: date
    weekday: int
    """As it is written. Monday is 0."""


def named_weekdays(note: Markdown) -> Iterator[NamedWeekday]:
    """Yield those in a note's prose."""
    text = note.text
    dated = " ".join(line for line in text.lines if "20" in line)
    if not any(mark in dated for mark in _MARKS):
        return
    has_names = any(name[:3] in dated for name in WEEKDAYS)
    for match in chain(_AFTER.finditer(text.content), _BEFORE.finditer(text.content) if has_names else ()):
        day, (line, column) = real_date(match["date"]), text.place(match.start())
        if day and match[0] in CODE_SPAN.sub("", note.live_lines.get(line, "")):
            yield NamedWeekday(line, column, day, _number_of(match["day"]))


def _number_of(name: str) -> int:
    if name.isascii():
        return [weekday[:3] for weekday in WEEKDAYS].index(name[:3])
    if name[0] in "周週星":
        return min(_CHINESE.index(name[-1]), 6)
    return max(letters.find(name[0]) for letters in _LETTERS)
