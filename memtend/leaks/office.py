"""The text of Word, Excel, PowerPoint and OpenDocument files, with their tables written as Markdown."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

from memtend.leaks.archives import Member
from memtend.model.regex import regex

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

Part = Literal["file", "markup", "text"]

_MARKUP = regex(r"(?:^|/)(?:word|xl|ppt)/.+\.xml$")
_TEXT_PART = regex(
    r"(?:^|/)(?:word/(?:document|comments|(?:foot|end)notes|header|footer)|ppt/\w+/(?:slide|notesSlide)"
    r"|xl/(?:worksheets/sheet|comments)|content|Contents/section)\d*\.xml$"
)
_SHARED_STRINGS = "xl/sharedStrings.xml"
_TABLES, _ROWS, _CELLS = ("tbl", "table", "sheetData"), ("tr", "row", "table-row"), ("tc", "c", "table-cell")
_ENDINGS = {"p": "\n", "h": "\n", "br": "\n", "line-break": "\n", "comment": "\n", "tab": " ", "s": " "}
_READING_AID = "rPh"
_COLUMN = regex("[A-Z]{1,2}(?![A-Z])")


def documents(members: Iterable[Member]) -> Iterator[tuple[Member, Part]]:
    """Yield each member, and then each document's text. An editor cuts words apart in its markup."""
    parts, strings = [], {}
    for member in members:
        if member.name.endswith(_SHARED_STRINGS):
            texts = [_text_of(each, ()) for each in _parsed(member.content)]
            strings[member.name.removesuffix(_SHARED_STRINGS)] = texts
        elif _TEXT_PART.search(member.name):
            parts.append(member)
        yield member, "markup" if _MARKUP.search(member.name) else "file"
    for name, xml in parts:
        yield (
            Member(name, _text_of(_parsed(xml), strings.get(name.rpartition("xl/")[0], ())).encode()),
            "text",
        )


def _text_of(element: "Element", strings: Sequence[str]) -> str:
    with suppress(RecursionError):
        return _text(element, strings)
    return "".join(element.itertext())


def _parsed(xml: bytes) -> "Element":
    from xml.etree import ElementTree

    with suppress(ElementTree.ParseError, ValueError, LookupError):
        # No office program declares entities, and they can expand without bound.
        if b"<!ENTITY" not in xml:
            return ElementTree.fromstring(xml)
    return ElementTree.Element("")


def _text(element: "Element", strings: Sequence[str]) -> str:
    tag = _tag(element)
    if tag in _TABLES:
        return f"\n{_table([_row(each, strings) for each in _rows(element)])}\n"
    if tag == _READING_AID:
        return ""
    inner = "".join([element.text or "", *(_text(each, strings) + (each.tail or "") for each in element)])
    if element.get("t") == "s" and inner.strip().isdecimal():
        return "".join(strings[int(inner) : int(inner) + 1])
    return inner + _ENDINGS.get(tag, "")


def _rows(table: "Element") -> Iterator["Element"]:
    for each in table:
        yield from [each] if _tag(each) in _ROWS else _rows(each)


def _row(row: "Element", strings: Sequence[str]) -> list[str]:
    cells: list[str] = []
    for cell in (each for each in row if _tag(each) in _CELLS):
        # A sheet leaves its empty cells out.
        if letters := _COLUMN.match(cell.get("r", "")):
            column = sum(26**place * (ord(each) - ord("@")) for place, each in enumerate(letters[0][::-1]))
            cells += [""] * (column - 1 - len(cells))
        cells.append(" ".join(_text(cell, strings).split()).replace("|", "\\|"))
    return cells


def _table(rows: Sequence[Sequence[str]]) -> str:
    """The header is the first row with more than one value. Those above it are titles."""
    header = next((index for index, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
    lines = [f"| {' | '.join(row)} |\n" for row in rows]
    return "".join([*lines[: header + 1], "|---|---|\n", *lines[header + 1 :]])


def _tag(element: "Element") -> str:
    return element.tag.rpartition("}")[2]
