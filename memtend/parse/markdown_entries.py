"""Cuts a Markdown note into entries of one shape, and gathers each one's fields."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from memtend.model.regex import regex
from memtend.parse.blocks import TYPED_BULLET, cells
from memtend.parse.core_block import core_block_lines
from memtend.parse.dates import find_date
from memtend.parse.entries import Entry, Shape
from memtend.parse.fields import Aliases, field_name, field_value, labels, spellings
from memtend.parse.inline import STRIKE_MARK, without_strike_marks
from memtend.parse.markdown import Markdown
from memtend.parse.text import Text

_Field = tuple[str, Any, int]
"""A field's name, its value and its line."""

_COMMENT = regex(r"(?<!\\)<!--.*?(?:-->|$)")
_TYPED_ITEM = regex(rf"[\s>]*{TYPED_BULLET}")


class MarkdownEntries:
    def __init__(self, note: Markdown, aliases: Aliases, file_date: str | None) -> None:
        self._note = note
        self._file_date = file_date
        self._date_names = spellings("date", aliases)
        self._signature_names = {*self._date_names, *spellings("agent", aliases)}
        self._headings = note.blocks.headings
        self._heading_lines = [heading.line for heading in self._headings]
        self._ends = [*self._heading_lines[1:], len(note.text.lines) + 1]
        """For each heading, the line after its own text."""
        self._heading_dates = self._inherited_dates()

    def of_shape(self, shape: Shape) -> list[Entry]:
        if shape == "file":
            return self._file()
        if shape == "section":
            return self._sections()
        return list(self._rows()) if shape == "row" else self._items()

    def passages(self) -> list[Entry]:
        """Cut all of the note: into its front matter, headings, paragraphs, items, rows and code."""
        blocks, matter = self._note.blocks, self._note.front_matter
        rows = dict(self._row_fields())
        headers = [(table.header, table.header + 1) for table in blocks.tables]
        spans = [*blocks.items, *headers, *self._prose(), *blocks.code]
        if (marked := self._between_entry_marks()) is not None:
            spans, rows = list(marked), {}
        entries = []
        if matter.last:
            text = self._note.text.span(matter.first, matter.last)
            field_lines = {str(key[0]): line for key, line in (matter.lines or {}).items() if len(key) == 1}
            entries.append(Entry(matter.first, matter.last, text, matter.data, field_lines))
        covered = 0
        for first, last in sorted(spans, key=lambda span: (span[0], -span[1])):
            if first > covered:
                found = rows.get(first) or self._labelled(first, last)
                entries.append(self._entry(first, last, found, self._date_above(first)))
                covered = last
        return sorted(entries, key=lambda entry: entry.line)

    def statements(self) -> list[Entry]:
        """Cut the prose as finely as it goes. A nested item stands alone, and nothing is inherited."""
        marked = self._between_entry_marks()
        spans, rows = (self._prose(), dict(self._row_fields())) if marked is None else (marked, {})
        entries = []
        for first, last in spans:
            starts = [line for line in range(first + 1, last + 1) if line in rows or line - 1 in rows]
            for start, end in _cut(first, last, starts):
                entries.append(self._entry(start, end, rows.get(start) or self._labelled(start, end), None))
        return entries

    def _between_entry_marks(self) -> list[tuple[int, int]] | None:
        """Return Hermes's entries, whatever Markdown is within them. Return None for any other note."""
        text = self._note.text
        if not (marks := entry_marks(text)):
            return None
        matter = self._note.front_matter
        borders = sorted({0, *marks, *core_block_lines(text), len(text.lines) + 1})
        if matter.data:
            borders = sorted({*borders, *range(matter.first, matter.last + 1)})
        written = (
            [number for number in range(above + 1, below) if text.lines[number - 1].strip()]
            for above, below in pairwise(borders)
        )
        return [(lines[0], lines[-1]) for lines in written if lines]

    def _prose(self) -> Iterator[tuple[int, int]]:
        """Yield the runs of prose, cut before each item that has a typed bullet."""
        lines = self._note.text.lines
        for first, last in self._note.blocks.prose:
            starts = [line for line in range(first + 1, last + 1) if _TYPED_ITEM.match(lines[line - 1])]
            yield from _cut(first, last, starts)

    def _file(self) -> list[Entry]:
        matter, last = self._note.front_matter, len(self._note.text.lines)
        lines = matter.lines or {}
        found = [(key, value, lines[(key,)]) for key, value in (matter.data or {}).items()]
        if matter.flaw:
            unparsed = range(matter.first + 1, matter.last)
            found += [
                (*label, line) for line in unparsed for label in labels(self._note.text.lines[line - 1])
            ]
        found += self._labelled(1, last)
        found += [
            field for row in self._row_fields() for field in row[1] if field[0] in self._signature_names
        ]
        found += self._two_column_fields()
        dated = next(((date, line) for date, line in self._heading_dates if date), (None, 1))
        return [self._entry(1, last, found, dated)]

    def _sections(self) -> list[Entry]:
        level, ends = self._entry_level(), self._ends
        entries = []
        covered = 0
        for index, heading in enumerate(self._headings):
            if heading.line < covered:
                continue
            last = index
            while last + 1 < len(ends) and self._headings[last + 1].level > heading.level:
                last += 1
            found = self._labelled(heading.line, ends[last] - 1)
            holds_entries = any(inner.level == level for inner in self._headings[index + 1 : last + 1])
            # An entry written under a heading of the wrong level is still an entry.
            is_title = heading.level == 1 and index == 0
            is_signed = find_date(heading.title) or self._has_signature(found)
            if heading.level == level or (is_signed and not (holds_entries or is_title)):
                entries.append(self._entry(heading.line, ends[last] - 1, found, self._heading_dates[index]))
                covered = ends[last]
        return entries

    def _entry_level(self) -> int:
        """Return the level whose headings carry labels, else dates, else the first below the title."""
        levels = [heading.level for heading in self._headings]
        titles = 1 if len(levels) > 1 and levels[0] < min(levels[1:]) and not self._is_one_day() else 0
        candidates = list(zip(self._headings, self._ends, strict=False))[titles:]
        labelled = Counter(
            heading.level
            for heading, end in candidates
            if self._has_signature(self._labelled(heading.line, end - 1))
        )
        dated = Counter(heading.level for heading, _ in candidates if find_date(heading.title))
        if labelled or dated:
            return (labelled or dated).most_common(1)[0][0]
        # A lone title is a log that has no entries yet.
        return 0 if levels == [1] else min(levels[titles:], default=0)

    def _is_one_day(self) -> bool:
        """Tell whether the first heading is the only day of a log that has no title."""
        # In a file that is named for its day, that heading is the title.
        first, *others = (find_date(heading.title) for heading in self._headings)
        top = self._headings[0]
        is_a_day = first and (top.level > 1 or top.title.startswith(first))
        return bool(is_a_day) and not any(others) and not self._file_date

    def _has_signature(self, found: list[_Field]) -> bool:
        return any(name in self._signature_names for name, _, _ in found)

    def _items(self) -> list[Entry]:
        return [
            self._entry(first, last, self._labelled(first, last), self._date_of_item(first))
            for first, last in self._note.blocks.items
        ]

    def _date_of_item(self, line: int) -> tuple[str | None, int]:
        own = find_date(self._note.text.lines[line - 1])
        return (own, line) if own else self._date_above(line)

    def _rows(self) -> Iterator[Entry]:
        tables = self._note.blocks.tables
        # Beside a log's table there is often a legend, whose rows are not entries.
        logs = [table for table in tables if self._signature_names & set(self._header(table.header))]
        rows = {row for table in logs or tables for row in table.rows}
        for line, found in self._row_fields():
            if line in rows and any(value for _, value, _ in found):
                yield self._entry(line, line, found, self._date_above(line))

    def _row_fields(self) -> Iterator[tuple[int, list[_Field]]]:
        for header, rows in self._note.blocks.tables:
            names = self._header(header)
            for line in rows:
                values = self._cell_values(line)
                values += [""] * (len(names) - len(values))
                yield line, [(name, value, line) for name, value in zip(names, values, strict=False)]

    def _two_column_fields(self) -> list[_Field]:
        """Read each row of a table with two columns as a name and its value."""
        lines = (line for header, rows in self._note.blocks.tables for line in (header, *rows))
        pairs = ((self._cell_values(line), line) for line in lines)
        return [(field_name(values[0]), values[1], line) for values, line in pairs if len(values) == 2]

    def _header(self, line: int) -> list[str]:
        return [field_name(name) for name in self._cell_values(line)]

    def _cell_values(self, line: int) -> list[str]:
        row = without_strike_marks(self._note.text.lines[line - 1])
        return [field_value(cell.replace("\\|", "|")) for _, cell in cells(row)]

    def _labelled(self, first: int, last: int) -> list[_Field]:
        """Return the labelled fields. A retracted entry keeps its own, but live ones come before them."""
        source, matter = self._note.text.lines, self._note.front_matter
        start = max(first, matter.last + 1) if matter.first == 1 else first
        with_colons = [
            line for line, text in enumerate(source[start - 1 : last], start) if ":" in text or "：" in text
        ]
        live = self._note.live_lines if with_colons else {}
        prose = [line for line in with_colons if line in live]
        found = [(*label, line) for line in prose for label in labels(live[line])]
        struck = [line for line in prose if STRIKE_MARK.search(source[line - 1]) or not live[line].strip()]
        retracted = {line: without_strike_marks(_COMMENT.sub("", source[line - 1])) for line in struck}
        return found + [(*label, line) for line, text in retracted.items() for label in labels(text)]

    def _inherited_dates(self) -> list[tuple[str | None, int]]:
        """Return, for each heading, its own date or that of the nearest heading above it, with the line."""
        dates = []
        open_headings: list[tuple[int, tuple[str | None, int]]] = [(0, (None, 1))]
        for line, level, title in self._headings:
            while open_headings[-1][0] >= level:
                open_headings.pop()
            own = find_date(title)
            dates.append((own, line) if own else open_headings[-1][1])
            open_headings.append((level, dates[-1]))
        return dates

    def _date_above(self, line: int) -> tuple[str | None, int]:
        index = bisect_right(self._heading_lines, line)
        return self._heading_dates[index - 1] if index else (None, 1)

    def _entry(
        self, first: int, last: int, found: list[_Field], dated: tuple[str | None, int] | None
    ) -> Entry:
        """Build an entry from its lines and fields. `dated` is a date to fall back on, with its line."""
        lines = self._note.text.lines
        while last > first and not lines[last - 1].strip():
            last -= 1
        data: dict[str, Any] = {}
        field_lines = {}
        for name, value, line in found:
            if data.get(name) in (None, ""):
                data[name], field_lines[name] = value, line
        entry = Entry(first, last, self._note.text.span(first, last), data, field_lines)
        if dated is None:
            return entry
        date, date_line = dated if dated[0] else (self._file_date, first)
        written = entry.fields(self._date_names)
        # `Updated: the retry rule` is prose that happens to use one of the date's aliases.
        if date and not any(field_name(key) == "date" or find_date(str(value)) for key, value in written):
            data["date"], field_lines["date"] = date, date_line
        return entry


def entry_marks(text: Text) -> list[int]:
    """Return the lines of the sign with which Hermes parts its entries."""
    lines = text.lines if "§" in text.content else []
    return [number for number, line in enumerate(lines, 1) if line.strip() == "§"]


def _cut(first: int, last: int, starts: list[int]) -> list[tuple[int, int]]:
    """Cut a run of lines before each of some lines in it."""
    return [(start, after - 1) for start, after in pairwise([first, *starts, last + 1])]
