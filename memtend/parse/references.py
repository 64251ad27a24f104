"""Every reference in a file, whatever its syntax, as a path and a place."""

import re
from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple
from urllib.parse import unquote

from memtend.model.regex import regex
from memtend.parse.blocks import cells
from memtend.parse.fields import as_list, field_name, field_value
from memtend.parse.inline import BLANK, Inline, Span, blanked
from memtend.parse.links import LINKS, Mark, Syntax, marked_up, wikilinks
from memtend.parse.markdown import Markdown
from memtend.parse.mentions import SERENA_FOLDER, SERENA_MEMORY, mentioned
from memtend.parse.paths import has_extension, mentioned_path, names_a_place_here
from memtend.parse.text import Text, without_entities

_ESCAPE = regex(r"\\([!-\-/:-@\[-`{-~])")
_MAY_REFER = regex(r"[\[<>`@→:：]")


class Reference(NamedTuple):
    syntax: Syntax
    path: str
    """Decoded, without its fragment. Empty for a link within the note."""
    fragment: str
    line: int
    column: int
    written: str
    """The path as it is spelled in the file."""
    written_column: int
    """Where that spelling starts, or 0 if it cannot be edited in place."""
    subject: str
    """A digest of the line."""
    label_column: int = 0
    """Where a link's label repeats the path, or 0."""


def markdown_references(note: Markdown) -> list[Reference]:
    text = note.text
    referring = [inline for inline in note.inlines if _MAY_REFER.search(inline.source)]
    marks = {mark.target_start: mark for inline in referring for mark in _marks(inline, text)}
    marks |= {mark.target_start: mark for mark in _ref_cells(note, marks)}
    marks |= {mark.target_start: mark for mark in _front_matter_marks(note)}
    references = (_reference(mark, text) for _, mark in sorted(marks.items()))
    return [reference for reference in references if reference is not None]


def record_references(record: Any, line: int, text: Text) -> Iterator[Reference]:
    """Yield the `ref` fields of a JSON record that starts on a line."""
    for value in _strings(record.get("ref") if isinstance(record, dict) else None):
        if not has_extension(value.partition("#")[0].partition(":")[0]):
            continue
        key = re.compile(r'"ref"\s*:\s*').search(text.content, text.offset(line))
        start = key.end() if key else text.offset(line)
        end = text.content.find("]" if text.content.startswith("[", start) else "\n", start)
        found = text.content.find(f'"{value}"', start, end if end >= 0 else None)
        place = found + 1 if found >= 0 else start
        if reference := _reference(Mark("ref", place, place, place, value), text):
            yield reference


def _marks(inline: Inline, text: Text) -> Iterator[Mark]:
    marks = sorted(marked_up(inline, text.content), key=lambda mark: mark.start)
    prose = inline.prose
    if marks:
        covered: list[Span] = []
        for mark in marks:
            if not covered or mark.start >= covered[-1].end:
                covered.append(Span(mark.start, mark.end, ""))
        if inline.codes:
            # A path in a link's label only names the link.
            outside = blanked(inline.source, covered)
            inline = inline._replace(codes=[code for code in inline.codes if outside[code.start] != BLANK])
        prose = blanked(prose, covered)
    return (mark.shifted(inline.start) for mark in (*marks, *mentioned(inline, prose)))


def _ref_cells(note: Markdown, marks: dict[int, Mark]) -> Iterator[Mark]:
    text = note.text
    for header, rows in note.blocks.tables:
        names = [field_name(name) for _, name in cells(text.lines[header - 1])]
        for row in rows if "ref" in names else ():
            for name, (offset, cell) in zip(names, cells(text.lines[row - 1]), strict=False):
                value = field_value(cell)
                if name == "ref" and value and value in note.live_lines.get(row, ""):
                    start = text.offset(row) + offset + cell.index(value)
                    if start not in marks or marks[start].syntax == "code":
                        yield Mark("ref", start, start, start, value)


def _front_matter_marks(note: Markdown) -> Iterator[Mark]:
    matter, text = note.front_matter, note.text
    if matter.data is None or matter.lines is None:
        return
    start = text.offset(matter.first)
    source = text.span(matter.first, matter.last)
    yield from (mark.shifted(start) for mark in wikilinks(source, source))
    for key, values in matter.data.items():
        for value in _strings(values) if field_name(key) == "ref" else ():
            found = text.content.find(value, text.offset(matter.lines[(key,)]), text.offset(matter.last))
            if found >= 0:
                yield Mark("ref", found, found, found, value)


def _strings(value: Any) -> list[str]:
    return [item for item in as_list(value) if isinstance(item, str)]


def _reference(mark: Mark, text: Text) -> Reference | None:
    parts = _split(mark.syntax, mark.target)
    if parts is None:
        return None
    written, path, fragment = parts
    line, column = text.place(mark.start)
    source = text.lines[line - 1]
    written_column = column + mark.target_start - mark.start
    if not (0 < written_column <= len(source) + 1 and source.startswith(written, written_column - 1)):
        written_column = 0
    label_column = 0
    if (
        mark.syntax == "link"
        and written
        and source.startswith((f"[{written}]", f"[`{written}`]"), column - 1)
    ):
        label_column = column + 1 + (source[column] == "`")
    return Reference(
        mark.syntax, path, fragment, line, column, written, written_column, text.subject(line), label_column
    )


@lru_cache(maxsize=2**14)
def _split(syntax: Syntax, target: str) -> tuple[str, str, str] | None:
    """Return a target's written path, its decoded path and its fragment, if it can name a file here."""
    written, _, fragment = target.partition("#")
    if syntax == "pointer" and (name := SERENA_MEMORY.fullmatch(target)):
        return target, f"{SERENA_FOLDER}{name[1]}.md", ""
    if syntax in LINKS:
        written = written.partition("?")[0]
        parts = written, unquote(without_entities(_ESCAPE.sub(itemgetter(1), written))), unquote(fragment)
    elif syntax == "wikilink":
        parts = written.rstrip(), written.rstrip(), fragment.rpartition("#")[2].strip()
    elif syntax == "import":
        parts = written, written.replace("\\ ", " "), ""
    else:
        mention = mentioned_path(target)
        if mention is None or (syntax == "ref" and not has_extension(mention[0])):
            return None
        return mention[0], mention[0], unquote(mention[1])
    # A wikilink is often a title, and a title can hold a colon.
    checked = parts[1].replace(": ", " ") if syntax == "wikilink" else parts[1]
    return parts if (parts[1] or parts[2]) and names_a_place_here(checked) else None
