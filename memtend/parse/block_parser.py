"""Finds a note's blocks with pulldown-cmark, and reads HTML and tables as the note's writer meant them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import Any

import pyromark

from memtend.model.regex import regex
from memtend.parse.blocks import Blocks, Heading, Lines, Table, cells
from memtend.parse.text import Flaw

_CONTAINER_MARKS = r"[ \t>]*(?:(?:[-+*]|\d{1,9}[.)])[ \t][ \t>]*)*"
_OPENS_WITH_A_TAG = regex(
    rf"(?m)^({_CONTAINER_MARKS})(?!<(?:!--|(?i:pre|script|style|textarea)(?=[\s>]|$)))(<.*)"
)
_ONLY_TAGS = regex(r"(?:</?[^\W\d][\w:.-]*(?:\s[^<>]*)?/?>\s*)+")
_TAG = regex(r"<(/?)([\w:.-]+)")
_CLOSING_HASHES = regex(r"(?:^|(?<=[ \t]))#+$")
_LEAVES = frozenset({"Paragraph", "Heading", "CodeBlock", "HtmlBlock", "Table"})
_CONTAINERS = frozenset({"BlockQuote", "List", "Item"})


def parse_blocks(lines: list[str]) -> Blocks:
    return _BlockReader(lines).read()


class _BlockReader:
    def __init__(self, lines: list[str]) -> None:
        self._lines, self._blocks = lines, Blocks([], [], [], [], [], [])
        text = "\n".join(lines)
        self._closed_tags = set(re.findall(r"</([\w:.-]+)>", text)) if "</" in text else set()
        self._open_tags: set[str] = set()
        self._follows_a_table = False
        # CommonMark would take all that follows `<rules>` for raw HTML. Agents read it, so here a line of
        # tags is a block by itself, as a heading is, and a line that opens with one is prose.
        if "<" in text:
            text = _OPENS_WITH_A_TAG.sub(_as_a_heading_or_prose, text)
        # With no `[`, a link's definition stays a paragraph. In ASCII, the parser's offsets are characters.
        self._source = text.replace("[", "?").encode("ascii", "replace").decode()
        self._starts = list(accumulate((len(line) + 1 for line in self._source.split("\n")), initial=0))

    def read(self) -> Blocks:
        events: Iterator[Any] = iter(
            pyromark.events_with_range(self._source, options=pyromark.Options.ENABLE_TABLES)
        )
        open_containers: list[str] = []
        # The items of a tight list have their text without a paragraph around it.
        bare_text: list[int] = []
        for event, span in events:
            side, name = _side_and_name(event)
            if name not in _LEAVES and name not in _CONTAINERS and event != "Rule":
                bare_text += (span["start"], span["end"] - 1)
                continue
            if bare_text:
                self._add_paragraph(Lines(self._line_at(min(bare_text)), self._line_at(max(bare_text))))
                bare_text = []
            if name in _LEAVES:
                self._add_leaf(name, event["Start"], span, events, is_outermost=not open_containers)
            elif side == "End":
                open_containers.pop()
            elif side == "Start":
                if name == "Item" and "Item" not in open_containers:
                    self._blocks.items.append(self._lines_of(span))
                open_containers.append(name)
        return self._blocks

    def _add_leaf(self, name: str, tag: Any, span: Any, events: Iterator[Any], *, is_outermost: bool) -> None:
        lines, blocks = self._lines_of(span), self._blocks
        source = self._source[span["start"] : span["end"]]
        for event, _ in events:
            if _side_and_name(event) == ("End", name):
                break
        if name == "Paragraph":
            self._add_paragraph(lines)
        elif name == "Heading":
            self._add_heading(lines, int(tag["Heading"]["level"][1]), span["start"])
        elif name == "Table":
            rows = range(lines.first + 2, lines.last + 1)
            blocks.tables.append(Table(lines.first, list(rows)))
            blocks.prose.extend(Lines(row, row) for row in (lines.first, *rows))
            self._follows_a_table = True
        elif name == "HtmlBlock":
            (blocks.prose if source.lstrip().startswith("<!--") else blocks.code).append(lines)
        elif tag["CodeBlock"] != "Indented":
            blocks.code.append(lines)
            blocks.flaws.extend(_unclosed_fence(source, lines.first) if is_outermost else ())
        elif self._open_tags:
            self._add_indented_prose(lines)
        else:
            blocks.code.append(lines)

    def _add_paragraph(self, lines: Lines) -> None:
        blocks, numbers = self._blocks, range(lines.first, lines.last + 1)
        if self._follows_a_table and self._lines[lines.first - 1].lstrip().startswith("|"):
            # A blank line ends a table for a renderer, but whoever appended these meant them as rows.
            blocks.prose.extend(Lines(row, row) for row in numbers)
            blocks.tables[-1].rows.extend(numbers)
            return
        blocks.prose.append(lines)
        self._follows_a_table = False
        if blocks.tables:
            # `>>` puts a row at the end of the file, whatever stands between there and its table.
            header, rows = blocks.tables[-1]
            piped = (number for number in numbers if self._lines[number - 1].startswith("|"))
            rows.extend(
                number
                for number in piped
                if len(cells(self._lines[number - 1])) == len(cells(self._lines[header - 1]))
            )

    def _add_heading(self, lines: Lines, level: int, start: int) -> None:
        opening = self._lines[lines.first - 1][start - self._starts[lines.first - 1] :].strip()
        if lines.first < lines.last:
            title = "\n".join([opening, *self._lines[lines.first : lines.last - 1]])
        elif opening.startswith("<"):
            self._add_tags(lines.first)
            return
        else:
            title = _CLOSING_HASHES.sub("", opening.lstrip("#").strip())
        self._blocks.prose.append(lines)
        self._blocks.headings.append(Heading(lines.first, level, title.strip()))
        self._follows_a_table = False

    def _add_tags(self, line: int) -> None:
        self._add_paragraph(Lines(line, line))
        for slash, name in _TAG.findall(self._lines[line - 1]):
            if slash:
                self._open_tags.discard(name)
            elif name in self._closed_tags:
                self._open_tags.add(name)

    def _add_indented_prose(self, lines: Lines) -> None:
        """Add what is indented inside a pair of tags. That is layout, and not code."""
        numbers = range(lines.first, lines.last + 1)
        for has_text, group in groupby(numbers, lambda number: bool(self._lines[number - 1].strip())):
            run = list(group) if has_text else []
            while run and _ONLY_TAGS.fullmatch(self._lines[run[0] - 1].strip()):
                self._add_tags(run.pop(0))
            if run:
                self._add_paragraph(Lines(run[0], run[-1]))

    def _lines_of(self, span: Any) -> Lines:
        """Return a block's lines, without the blank ones around it."""
        source = self._source[span["start"] : span["end"]]
        first = span["end"] - len(source.lstrip())
        return Lines(
            self._line_at(first), self._line_at(max(first, span["start"] + len(source.rstrip()) - 1))
        )

    def _line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)


def _as_a_heading_or_prose(line: re.Match[str]) -> str:
    return f"{line[1]}# {line[2]}" if _ONLY_TAGS.fullmatch(line[2]) else f"{line[1]}?{line[2]}"


def _side_and_name(event: Any) -> tuple[str, str]:
    """Return `Start` or `End` with the name of what starts or ends, or two empty strings."""
    if type(event) is dict:
        for side in ("Start", "End"):
            if tag := event.get(side):
                return side, tag if type(tag) is str else next(iter(tag))
    return "", ""


def _unclosed_fence(source: str, line: int) -> list[Flaw]:
    opening, _, rest = source.strip().partition("\n")
    mark = opening[: len(opening) - len(opening.lstrip(opening[0]))]
    if not rest or rest.rpartition("\n")[2].strip().startswith(mark):
        return []
    message = "this code fence is never closed, so the rest of the file is read as code"
    return [Flaw(line, 1, message, f"Add a line of {mark} where the code ends.", "warning")]
