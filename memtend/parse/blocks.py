"""Markdown's block structure: which lines are prose, headings, list items, tables or code."""

from typing import NamedTuple

from memtend.model.regex import regex
from memtend.parse.text import Flaw

TYPED_BULLET = r"(?:[・•](?![・•])|[-+*][\xa0\u3000])[^\S\n]*"
"""People start an item with it, though to Markdown it only goes on with a paragraph."""
ITEM_MARK = rf"(?:(?:[-+*]|\d+[.)])[ \t]+|{TYPED_BULLET})"
LINE_MARKS = rf"[ \t>]*(?:{ITEM_MARK}|#{{1,6}}[ \t]+)?"
"""What comes before the words of an item, a heading or a quote."""

_LINE_MARKS = regex(f"(?m)^{LINE_MARKS}")
_CELL_BORDER = regex(r"(?<!\\)\|")


class Lines(NamedTuple):
    first: int
    last: int


class Heading(NamedTuple):
    line: int
    level: int
    title: str


class Table(NamedTuple):
    header: int
    rows: list[int]


class Blocks(NamedTuple):
    prose: list[Lines]
    """Runs of lines within which inline markup can open and close."""
    code: list[Lines]
    headings: list[Heading]
    items: list[Lines]
    """The items of the outermost lists, without the blank lines after them."""
    tables: list[Table]
    flaws: list[Flaw]


def without_line_marks(text: str) -> str:
    return _LINE_MARKS.sub("", text)


def cells(row: str) -> list[tuple[int, str]]:
    """Return a table row's cells, each with the offset at which it starts."""
    start = len(row) - len(row.lstrip(" \t>"))
    found = []
    for cell in _CELL_BORDER.split(row[start:].rstrip()):
        found.append((start, cell))
        start += len(cell) + 1
    return found[found[0][1] == "" : len(found) - (found[-1][1] == "")]
