"""How a label is written: the marks that close it, and the headers that label all the values below them."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from memtend.model.regex import regex
from memtend.parse.blocks import cells

CLOSING_MARKS = r"""[*_`"'」』】\]]{0,3}"""
"""A pattern for the emphasis, quotes or brackets after a label."""

_TABLE_RULE = regex(r"\n[ \t>]*\|?[ \t]*:?-+:?[ \t]*\|[-:| \t]*(?=\n)")
_CSV_HEADER = regex(r"[^,;\t\n]{1,40}([,;\t])(?:[^,;\t\n]{1,40}\1)*[^,;\t\n]{0,40}(?=\n)")
_LINE_START = regex("^", re.MULTILINE)
_ROWS_ABOVE_A_HEADER = 6
_HEADED_LIST = regex(r"#(?<![^\n]#)#{0,5} (?P<title>.{1,40})\n+(?P<items>(?:[-*+] .*\n?)+)", re.MULTILINE)
_ITEM_VALUE = regex(r"^[-*+] [^:\n]{1,40}:[*_]* (?P<value>\S+|[\d ]+)[ \t]*$", re.MULTILINE)


class Cell(NamedTuple):
    start: int
    end: int
    header: str
    header_row: str
    """The headers of all the columns. It is empty in a list."""
    is_in_markdown_table: bool = False

    def value_start(self, text: str) -> int:
        """Return where the value starts, after any spaces, quotes and emphasis."""
        return self.end - len(text[self.start : self.end].lstrip(' `*"'))


def cells_under(text: str, is_wanted: Callable[[str], object]) -> Iterator[Cell]:
    """Yield the values below each wanted header: in a table, in a CSV file, or in a heading's list."""
    if "|" in text:
        for rule in _TABLE_RULE.finditer(text):
            header_row = text[text.rfind("\n", 0, rule.start()) + 1 : rule.start()]
            # A table that opens a JSON string has the record's start before its first header.
            header_cells, columns = cells(header_row), len(cells(rule[0].lstrip("\n")))
            if len(header_cells) > columns and header_row.lstrip().startswith(("{", '"')):
                header_row = header_row[header_row.rfind("|", 0, header_cells[-columns][0]) :]
            yield from _in_columns(text, header_row, rule.end() + 1, "|", is_wanted)
    # An export can have a title and a few rows about itself above its header.
    for line in islice(_LINE_START.finditer(text, 0, 2000), _ROWS_ABOVE_A_HEADER + 1):
        if names := _CSV_HEADER.match(text, line.end()):
            yield from _in_columns(text, names[0], names.end() + 1, names[1], is_wanted)
    if "#" in text:
        for section in _HEADED_LIST.finditer(text):
            if is_wanted(section["title"]):
                for item in _ITEM_VALUE.finditer(text, *section.span("items")):
                    yield Cell(*item.span("value"), section["title"], "")


def _in_columns(
    text: str, header_row: str, start: int, divider: str, is_wanted: Callable[[str], object]
) -> Iterator[Cell]:
    headers = {index: name for index, (_, name) in enumerate(_split(header_row, divider)) if is_wanted(name)}
    while headers and start < len(text):
        end = text.find("\n", start)
        row = text[start : end if end >= 0 else None]
        if divider not in row:
            break
        for index, (offset, value) in enumerate(_split(row, divider)):
            if index in headers:
                yield Cell(
                    start + offset, start + offset + len(value), headers[index], header_row, divider == "|"
                )
        start += len(row) + 1


def _split(row: str, divider: str) -> list[tuple[int, str]]:
    """Return a row's cells, each with its offset."""
    if divider == "|":
        return cells(row)
    return [(cell.start(1), cell[1]) for cell in re.finditer(f'(?:^|{divider})("[^"]*"|[^{divider}]*)', row)]
