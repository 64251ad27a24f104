"""What a line of a note stands under: its headings and, for a row, its table's header."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import NamedTuple

from memtend.parse.blocks import Heading, Table, cells
from memtend.parse.dates import find_date, read_month
from memtend.parse.fields import field_name
from memtend.parse.markdown import Markdown

Titles = tuple[tuple[int, str], ...]
"""Headings by level and title, the outermost first."""


class Line(NamedTuple):
    text: str
    origin: int = 0
    """Its number in the file that it comes from."""


class Frame(NamedTuple):
    """What has to come along for an entry to mean the same in another file."""

    titles: Titles = ()
    columns: tuple[str, ...] = ()
    heading_lines: tuple[tuple[Line, ...], ...] = ()
    table_lines: tuple[Line, ...] = ()

    @property
    def identity(self) -> tuple[Titles, tuple[str, ...]]:
        return self.titles, self.columns


class Outline:
    def __init__(self, note: Markdown) -> None:
        self.note = note
        self._lines = note.text.lines
        self._starts = [heading.line for heading in note.blocks.headings]
        self._chains: list[tuple[Heading, ...]] = [()]
        self._ends = dict.fromkeys(self._starts, len(self._lines))
        for heading in note.blocks.headings:
            outer = tuple(earlier for earlier in self._chains[-1] if earlier.level < heading.level)
            self._ends.update({closed.line: heading.line - 1 for closed in self._chains[-1][len(outer) :]})
            self._chains.append((*outer, heading))

    def above(self, line: int) -> tuple[Heading, ...]:
        """Return the headings over a line, the outermost first."""
        chain = self._chains[bisect_right(self._starts, line)]
        return chain[:-1] if chain and chain[-1].line == line else chain

    def date_above(self, line: int) -> str | None:
        return next(filter(None, (find_date(heading.title) for heading in reversed(self.above(line)))), None)

    def topics_above(self, line: int) -> tuple[str, ...]:
        """Return the titles over a line that name no day or month."""
        titles = (heading.title for heading in self.above(line))
        return tuple(title for title in titles if not (find_date(title) or read_month(title)))

    def section_end(self, heading_line: int) -> int:
        return self._ends[heading_line]

    def frame(self, line: int) -> Frame:
        """Return the headings and the table's header over a line."""
        headings, table = self.above(line), self._tables.get(line)
        return Frame(
            _titles(headings),
            self.columns(table) if table else (),
            tuple(self.lines(heading.line, self._prose_ends[heading.line]) for heading in headings),
            self.lines(table.header, table.header + 1) if table else (),
        )

    def frame_below(self, heading: Heading) -> Frame:
        """Return the frame of the text that follows a heading."""
        headings = (*self.above(heading.line), heading)
        lines = tuple(self.lines(outer.line, self._prose_ends[outer.line]) for outer in headings)
        return Frame(_titles(headings), heading_lines=lines)

    def lines(self, first: int, last: int) -> tuple[Line, ...]:
        return tuple(Line(text, number) for number, text in enumerate(self._lines[first - 1 : last], first))

    def columns(self, table: Table) -> tuple[str, ...]:
        return tuple(field_name(name) for _, name in cells(self._lines[table.header - 1]))

    def end_under(self, titles: Titles, *, with_subsections: bool) -> int | None:
        """Return the last line of text under some headings, or None if the note lacks them."""
        index = self._by_titles.get(titles)
        if index is None:
            return None
        if with_subsections:
            return self.text_end(self._ends[self._starts[index - 1]] if index else len(self._lines))
        return self.text_end(self._starts[index] - 1 if index < len(self._starts) else len(self._lines))

    def table_end(self, frame: Frame) -> int | None:
        return self._table_ends.get(frame.identity)

    def text_end(self, line: int) -> int:
        """Return the last line up to this one that is not blank."""
        while line and not self._lines[line - 1].strip():
            line -= 1
        return line

    def last_item_before(self, line: int) -> int | None:
        """Return the last line of the last list item up to a line, unless a heading comes between."""
        items = self.note.blocks.items
        index = bisect_left(items, (line + 1,))
        if not index:
            return None
        last = items[index - 1].last
        is_in_the_section = bisect_right(self._starts, last) == bisect_right(self._starts, line)
        return self.text_end(last) if is_in_the_section else None

    @property
    def last_titles(self) -> Titles:
        return _titles(self._chains[-1])

    @cached_property
    def _by_titles(self) -> dict[Titles, int]:
        return {_titles(chain): index for index, chain in enumerate(self._chains)}

    @cached_property
    def _tables(self) -> dict[int, Table]:
        return {row: table for table in self.note.blocks.tables for row in (table.header, *table.rows)}

    @cached_property
    def _table_ends(self) -> dict[tuple[Titles, tuple[str, ...]], int]:
        return {
            (_titles(self.above(table.header)), self.columns(table)): max([table.header + 1, *table.rows])
            for table in self.note.blocks.tables
        }

    @cached_property
    def _prose_ends(self) -> dict[int, int]:
        return dict(self.note.blocks.prose)


def _titles(headings: tuple[Heading, ...]) -> Titles:
    return tuple((heading.level, heading.title) for heading in headings)
