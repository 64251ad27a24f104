"""Every reference in a file, whatever its syntax, as a path and a place."""

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

from memtend.model.regex import regex
from memtend.notes.blocks import cells
from memtend.notes.fields import field_name, field_value
from memtend.notes.inline import BLANK, Inline, Span, blanked
from memtend.notes.links import Mark, Syntax, marked_up, wikilinks
from memtend.notes.markdown import Markdown
from memtend.notes.mentions import mentioned
from memtend.notes.paths import has_extension, mentioned_path, names_a_place_here
from memtend.notes.text import Text, without_entities

_CONTEXT = 160
_MAY_REFER = regex(r"[\[<>`@→:：]")
_SAYS_GONE = regex(
    r"\b(?:delet(?:ed?|ing)|remov(?:ed?|ing)|retired|renamed|moved|migrated|merged into|replace[ds]"
    r"|supersede[ds]"
    r"|formerly|dropped|no longer|used to|deprecated|obsolete|legacy|gone|missing|absent"
    r"|commit [0-9a-f]{7,})\b"
    r"|삭제|제거|폐기|폐지|이동|옮겼|지웠|통합|대체|없[다음는어었]|削除|廃止|移動|統合|移行|旧"
    r"|删除|刪除|移除|废弃|廢棄|迁移|遷移|合并|已删|取代"
)
_SENDS_THERE = regex(
    r"(?i)(?:\b(?:see|read|(?:is|are|lives?) (?:now )?in|(?:moved|renamed|merged) (?:in)?to|replaced by"
    r"|(?:not|never|n't) (?:delete|remove))|n't (?:delete|remove)|参见|參見|详见|詳見):? ?$"
)
_SENT_THERE = regex(r" ?(?:を参照|を読|[을를]? ?(?:참조|참고|읽)|(?:lists|has|holds|describes|explains)\b)")
_SAYS_OPTIONAL = regex(
    r"\b(?:(?:does not|doesn't|never) exist(?:ed)?|if (?:it |they )?(?:exists?|present|available))\b"
    r"|있으면|있다면|존재하지 않|存在しな|あれば|不存在|如果存在|如存在|若存在"
)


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
    said_to_be: Literal["", "gone", "optional"] = ""
    """What the words around a backticked path say of it."""
    label_column: int = 0
    """Where a link's label repeats the path, or 0."""


def markdown_references(note: Markdown) -> list[Reference]:
    text = note.text
    marks = {mark.target_start: mark for inline in note.inlines for mark in _marks(inline, text)}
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
    if not _MAY_REFER.search(inline.source):
        return
    marks = sorted(marked_up(inline, text.content), key=lambda mark: mark.start)
    prose = inline.prose
    if marks:
        covered: list[Span] = []
        for mark in marks:
            if not covered or mark.start >= covered[-1].end:
                covered.append(Span(mark.start, mark.end, ""))
        # A path in a link's label only names the link.
        outside = blanked(inline.source, covered)
        inline = inline._replace(codes=[code for code in inline.codes if outside[code.start] != BLANK])
        prose = blanked(prose, covered)
    for syntax, start, end, target_start, target in (*marks, *mentioned(inline, prose)):
        yield Mark(syntax, inline.start + start, inline.start + end, inline.start + target_start, target)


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
    for syntax, first, end, target_start, target in wikilinks(source, source):
        yield Mark(syntax, start + first, start + end, start + target_start, target)
    for key, values in matter.data.items():
        for value in _strings(values) if field_name(key) == "ref" else ():
            found = text.content.find(value, text.offset(matter.lines[(key,)]), text.offset(matter.last))
            if found >= 0:
                yield Mark("ref", found, found, found, value)


def _strings(value: Any) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def _reference(mark: Mark, text: Text) -> Reference | None:
    parts = _split(mark)
    if parts is None:
        return None
    written, path, fragment = parts
    line, column = text.place(mark.start)
    written_line, written_column = text.place(mark.target_start)
    editable = written_line == line and text.content.startswith(written, mark.target_start)
    source = text.lines[line - 1]
    before = source[max(column - 1 - _CONTEXT, 0) : column - 1]
    after = source[written_column - 1 + len(written) :][:_CONTEXT]
    labels = (f"[{written}]", f"[`{written}`]")
    has_label = mark.syntax == "link" and written and source.startswith(labels, column - 1)
    return Reference(
        mark.syntax,
        path,
        fragment,
        line,
        column,
        written,
        written_column if editable else 0,
        text.subject(line),
        said_to_be=_said_of(before, after) if mark.syntax == "code" else "",
        label_column=column + 1 + (source[column] == "`") if has_label else 0,
    )


def _said_of(before: str, after: str) -> Literal["", "gone", "optional"]:
    words = re.sub(r"`([0-9a-f]{7,40})`|`[^`]*`", r"\1", f"{before} {after.lstrip('`')}").lower()
    if _SAYS_OPTIONAL.search(words):
        return "optional"
    if not _SAYS_GONE.search(words):
        return ""
    return "" if _SENDS_THERE.search(before) or _SENT_THERE.match(after.lstrip("`")) else "gone"


def _split(mark: Mark) -> tuple[str, str, str] | None:
    """Return a target's written path, its decoded path and its fragment, if it can name a file here."""
    written, _, fragment = mark.target.partition("#")
    if mark.syntax in ("link", "image"):
        written = written.partition("?")[0]
        path = unquote(without_entities(re.sub(r"\\([!-\-/:-@\[-`{-~])", r"\1", written)))
        parts = written, path, unquote(fragment)
    elif mark.syntax == "wikilink":
        parts = written.rstrip(), written.rstrip(), fragment.rpartition("#")[2].strip()
    elif mark.syntax == "import":
        parts = written, written.replace("\\ ", " "), ""
    else:
        mention = mentioned_path(mark.target)
        if mention is None or (mark.syntax == "ref" and not has_extension(mention[0])):
            return None
        return mention[0], mention[0], unquote(mention[1])
    # A wikilink is often a title, and a title can hold a colon.
    checked = parts[1].replace(": ", " ") if mark.syntax == "wikilink" else parts[1]
    return parts if (parts[1] or parts[2]) and names_a_place_here(checked) else None
