"""Cuts a file into a tree of parts that keep their raw lines: sections, items, rows and fields."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from memtend.edit.saved_text import SavedText
from memtend.model.fact import Fact
from memtend.model.regex import regex
from memtend.parse.blocks import without_line_marks
from memtend.parse.core_block import core_block_lines
from memtend.parse.markdown_entries import entry_marks
from memtend.parse.setting import LIST_MARK, indent_of
from memtend.repo.log import Log

Kind = Literal["file", "block", "field", "end", "heading", "table", "row", "item", "entry", "other"]
"""A `block` is front matter or core memory, with its `field`s and its `end`. An `entry` is Hermes's."""

_KEY = regex(r"""\s*["']?[^\W\d][\w .$-]*["']?\s*:(?=\s|$)""")


@dataclass(eq=False)
class Part:
    kind: Kind
    lines: list[str] = field(default_factory=list)
    gap: list[str] = field(default_factory=list)
    """The blank lines and `§` marks above it. For the file, those at its end."""
    fact: Fact | None = None
    level: int = 0
    """Of a heading."""
    is_an_entry: bool = False
    """It is the heading of a log's entry, which stays or goes as a whole."""
    parent: "Part | None" = None
    children: "list[Part]" = field(default_factory=list)
    previous: "Part | None" = None
    """The part above it in the file."""
    lead_in: "Part | None" = None

    @property
    def text(self) -> str:
        return "\n".join(line.rstrip("\r\n") for line in self.lines)

    @property
    def said(self) -> str:
        """The text, however it is wrapped and indented."""
        return self.fact.text if self.fact and self.kind == "item" else " ".join(self.text.split())

    @property
    def name(self) -> str:
        """What it is known by when its text has changed: a fact's id, or a field's key."""
        if self.kind == "field" and (key := _KEY.match(self.text)):
            return key[0]
        if self.kind == "heading":
            return f"{self.level} {self.fact.words if self.fact else without_line_marks(self.said)}"
        return self.fact.id if self.fact else self.said

    @property
    def first_fact(self) -> str | None:
        """The id of the first fact under a log's entry. It tells apart the entries that have one title."""
        below = (part.fact for child in self.children for part in child.walk()) if self.is_an_entry else ()
        return next((fact.id for fact in below if fact), None)

    @property
    def whole(self) -> tuple[str, ...]:
        return tuple(part.said for part in self.walk())

    @property
    def names(self) -> tuple[str, ...]:
        """Its name and those of all below it. A strike or a pin changes none of them."""
        return tuple(part.name for part in self.walk())

    def walk(self) -> "Iterator[Part]":
        """Yield this part and all below it, in the file's order."""
        yield self
        for child in self.children:
            yield from child.walk()

    def add(self, child: "Part") -> None:
        child.parent = self
        self.children.append(child)


def rows_of(lines: list[str]) -> Part:
    """Return the lines of a JSONL file as a file of rows."""
    file = Part("file")
    for line in lines:
        if line.strip():
            file.add(Part("row", [line], file.gap, previous=file.children[-1] if file.children else None))
            file.gap = []
        else:
            file.gap.append(line)
    return file


def parts_of(log: Log, saved: SavedText) -> Part:
    """Return a note as a tree."""
    file, done = Part("file"), 0
    facts = {fact.line: fact for fact, _ in log.facts} if log.exists else {}
    levels = {heading.line: heading.level for heading in log.note.blocks.headings}
    entries = {entry.line for entry in log.entries} if log.shape == "section" else set()
    around, paragraphs, previous = [file], dict[str, Part](), None
    for first, last, kind in _spans(log, saved):
        fact = None if kind == "block" else facts.get(first)
        part = Part(kind, saved.lines[first - 1 : last], saved.lines[done : first - 1], fact)
        part.level = levels[first] if kind == "heading" else 0
        part.is_an_entry = kind == "heading" and first in entries
        if fact and fact.context:
            part.lead_in = paragraphs.get(fact.context[0])
        elif fact and kind == "other":
            paragraphs[fact.words] = part
        while not _holds(around[-1], part):
            around.pop()
        around[-1].add(part)
        around.append(part)
        part.previous, previous, done = previous, part, last
    file.gap = saved.lines[done:]
    return file


def _holds(outer: Part, part: Part) -> bool:
    """Tell whether a part stands under one that is still open above it."""
    match outer.kind:
        case "file":
            return True
        case "block":
            return part.kind in ("field", "end")
        case "heading":
            return part.kind != "heading" or part.level > outer.level
        case "table":
            return part.kind == "row"
        case "field":
            is_listed = part.text.lstrip().startswith("- ") and outer.text.rstrip().endswith(":")
            return part.kind == "field" and indent_of(part.text) + is_listed > indent_of(outer.text)
        case "item":
            return part.kind != "heading" and indent_of(part.text) >= indent_of(outer.text) + 2
        case _:
            return False


def _spans(log: Log, saved: SavedText) -> Iterator[tuple[int, int, Kind]]:
    """Yield the first line, the last line and the kind of each part. Every line with text is in one."""
    known, marks, line = _known_spans(log), entry_marks(log.text), 1
    while line <= len(saved.lines):
        last, kind = known.get(line, (line, "other"))
        if saved.lines[line - 1].strip() and line not in marks:
            yield line, last, kind
        line = last + 1


def _known_spans(log: Log) -> dict[int, tuple[int, Kind]]:
    blocks, matter, is_hermes = log.note.blocks, log.note.front_matter, bool(entry_marks(log.text))
    headings = {heading.line for heading in blocks.headings}
    rows = {row for table in blocks.tables for row in table.rows}
    spans: dict[int, tuple[int, Kind]] = {}
    for statement in log.statements if log.exists else ():
        kind: Kind = "item" if LIST_MARK.match(statement.text) else "other"
        kind = "heading" if statement.line in headings else "row" if statement.line in rows else kind
        spans[statement.line] = statement.last_line, "entry" if is_hermes else kind
    if not is_hermes:
        spans |= {first: (last, "other") for first, last in blocks.code if first not in spans}
        spans |= {table.header: (table.header + 1, "table") for table in blocks.tables}
    for block in (
        range(matter.first, matter.last + 1) if matter.last else range(0),
        core_block_lines(log.text),
    ):
        for line in block:
            spans[line] = line, "block" if line == block[0] else "end" if line == block[-1] else "field"
    return spans
