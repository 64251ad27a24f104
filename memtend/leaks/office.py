"""The text of Word, Excel, PowerPoint and OpenDocument files, with their tables written as Markdown."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from xml.etree.ElementTree import Element, ParseError, fromstring

from memtend.leaks.archives import Member
from memtend.model.regex import regex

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


def is_markup(name: str) -> bool:
    """Tell whether a file in an archive is an office document's XML, in which words are cut apart."""
    return bool(_MARKUP.search(name))


def is_needed_for_text(name: str) -> bool:
    return name.endswith(_SHARED_STRINGS) or bool(_TEXT_PART.search(name))


def document_texts(members: Sequence[Member]) -> Iterator[Member]:
    """Yield the plain text of each member that is a part of a document."""
    strings_by_workbook = {
        name.removesuffix(_SHARED_STRINGS): [_text_of(string, ()) for string in _parsed(xml)]
        for name, xml in members
        if name.endswith(_SHARED_STRINGS)
    }
    for name, xml in members:
        if _TEXT_PART.search(name):
            strings = strings_by_workbook.get(name.rpartition("xl/")[0], [])
            yield Member(name, _text_of(_parsed(xml), strings).encode())


def _text_of(element: Element, strings: Sequence[str]) -> str:
    with suppress(RecursionError):
        return _text(element, strings)
    return "".join(element.itertext())


def _parsed(xml: bytes) -> Element:
    with suppress(ParseError, ValueError, LookupError):
        # No office program declares entities, and they can expand without bound.
        if b"<!ENTITY" not in xml:
            return fromstring(xml)
    return Element("")


def _text(element: Element, strings: Sequence[str]) -> str:
    tag = _tag(element)
    if tag in _TABLES:
        return f"\n{_table([_row(row, strings) for row in _rows(element)])}\n"
    if tag == _READING_AID:
        return ""
    inner = "".join([element.text or "", *(_text(child, strings) + (child.tail or "") for child in element)])
    if element.get("t") == "s" and inner.strip().isdecimal():
        return "".join(strings[int(inner) : int(inner) + 1])
    return inner + _ENDINGS.get(tag, "")


def _rows(table: Element) -> Iterator[Element]:
    for child in table:
        yield from [child] if _tag(child) in _ROWS else _rows(child)


def _row(row: Element, strings: Sequence[str]) -> list[str]:
    cells: list[str] = []
    for cell in (child for child in row if _tag(child) in _CELLS):
        # A sheet leaves its empty cells out.
        if letters := _COLUMN.match(cell.get("r", "")):
            column = sum(
                26**place * (ord(letter) - ord("@")) for place, letter in enumerate(letters[0][::-1])
            )
            cells += [""] * (column - 1 - len(cells))
        cells.append(" ".join(_text(cell, strings).split()).replace("|", "\\|"))
    return cells


def _table(rows: Sequence[Sequence[str]]) -> str:
    """Write rows as a Markdown table. Its header is the first row with more than one value."""
    header = next((index for index, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
    lines = [f"| {' | '.join(row)} |\n" for row in rows]
    return "".join([*lines[: header + 1], "|---|---|\n", *lines[header + 1 :]])


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]
