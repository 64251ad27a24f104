"""Where a header says once what the values below it are: in a table, a CSV file or a heading's list."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from memtend.leaks import password_phrases as phrases
from memtend.leaks.hits import ascii_lower
from memtend.leaks.password_values import Likeness
from memtend.model.regex import regex
from memtend.parse.blocks import cells

_TABLE_RULE = regex(r"\n[ \t>]*\|?[ \t]*:?-+:?[ \t]*\|[-:| \t]*(?=\n)")
_HEADER_END = regex(r"(?:s| 목록|一覧|列表)?(?: ?\([^()]*\))?[*_`\"\s]*")
_CSV_HEADER = regex(r"[^,;\t\n]{1,40}([,;\t])(?:[^,;\t\n]{1,40}\1)*[^,;\t\n]{0,40}(?=\n)")
_LINE_START = regex("^", re.MULTILINE)
_ROWS_ABOVE_A_HEADER = 6
_HEADED_LIST = regex(r"#(?<![^\n]#)#{0,5} (?P<title>.{1,40})\n+(?P<items>(?:[-*+] .*\n?)+)", re.MULTILINE)
_ITEM_VALUE = regex(r"^[-*+] [^:\n]{1,40}:[*_]* (?P<value>\S+|[\d ]+)[ \t]*$", re.MULTILINE)


class Slot(NamedTuple):
    start: int
    end: int
    needs: Likeness


def password_slots(text: str) -> Iterator[Slot]:
    return slots_under(text, _names_password)


def slots_under(text: str, is_wanted: Callable[[str, bool], bool]) -> Iterator[Slot]:
    """`is_wanted` is given a header, and whether a column beside it names users."""
    for rule in _TABLE_RULE.finditer(text) if "|" in text else ():
        header = text[text.rfind("\n", 0, rule.start()) + 1 : rule.start()]
        yield from _in_columns(text, header, rule.end() + 1, "|", is_wanted)
    # An export can have a title and a few rows about itself above its header.
    for line in islice(_LINE_START.finditer(text, 0, 2000), _ROWS_ABOVE_A_HEADER + 1):
        if names := _CSV_HEADER.match(text, line.end()):
            yield from _in_columns(text, names[0], names.end() + 1, names[1], is_wanted)
    for section in _HEADED_LIST.finditer(text) if "#" in text else ():
        if is_wanted(section["title"], False):
            for item in _ITEM_VALUE.finditer(text, *section.span("items")):
                yield Slot(*item.span("value"), Likeness.MIXED)


def _in_columns(
    text: str, header: str, start: int, divider: str, is_wanted: Callable[[str, bool], bool]
) -> Iterator[Slot]:
    names_user = bool(re.search(r"(?i)\b(?:user(?:name)?|login|account)\b", header))
    names = (name for _, name in _cells(header, divider))
    columns = [index for index, name in enumerate(names) if is_wanted(name, names_user)]
    while columns and start < len(text):
        end = text.find("\n", start)
        row = text[start : end if end >= 0 else None]
        if divider not in row:
            break
        for index, (offset, cell) in enumerate(_cells(row, divider)):
            if index in columns:
                needs = Likeness.LETTERS if divider == "|" else Likeness.MIXED
                yield Slot(start + offset, start + offset + len(cell), needs)
        start += len(row) + 1


def _cells(row: str, divider: str) -> list[tuple[int, str]]:
    if divider == "|":
        return cells(row)
    return [(cell.start(1), cell[1]) for cell in re.finditer(f'(?:^|{divider})("[^"]*"|[^{divider}]*)', row)]


def _names_password(header: str, names_user: bool) -> bool:
    lowered = ascii_lower(header)
    return any(
        _HEADER_END.fullmatch(lowered, keyword.end())
        and not keyword["vague_ja"]
        and (keyword[0] != "pass" or names_user)
        for keyword in phrases.KEYWORD.finditer(lowered)
        if not keyword["pin"] or "PIN" in header
    )
