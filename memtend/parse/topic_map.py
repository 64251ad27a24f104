"""Reads a map's rows and its bundles' lists, in the languages that owners write them in."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple
from urllib.parse import unquote

from memtend.model.regex import regex
from memtend.parse.blocks import cells
from memtend.parse.fields import field_value
from memtend.parse.inline import opens_struck
from memtend.parse.markdown import Markdown

Role = Literal["required", "optional", "forbidden"]

_WRITES = regex(r"(?i)writ|save|record|update|쓰기|쓸|쓰는|기록|저장|書|記録|保存|更新|写|记录")
_READS = regex(r"(?i)read|bundle|context|start|읽|번들|묶음|読|バンドル|读")
_ROLES: dict[Role, re.Pattern[str]] = {
    "forbidden": regex(
        r"(?i)(?:(?:usually |normally )?(?:do not|don't|never|not to) (?:read|load|open)|skip|avoid)\b"
        r"|.{0,8}(?:읽지 ?[않말마]|読まない|読み込まない|不要?[读讀])"
    ),
    "required": regex(r"(?i)(?:required|must[- ]read|always|read first)\b|필수|반드시|必須|必[读讀読]"),
    "optional": regex(r"(?i)(?:optional|if needed|as needed)\b|선택|필요 ?[시할하]|任意|必要[にな]|可[选選]"),
}
_MARKS = regex(r"[^\w`\[(]*(?:\d+[.)]\s+)?[*_]*")
_NAMED = regex(r"\]\(<?([^()<>#]+)[^()]*\)|\[\[([^\]|#]+)|`([^`]+)`|(?<![\w./-])([\w./-]+\.(?:md|jsonl))")
_LINK_LABEL = regex(r"\[[^\[\]]*\]\(")
_BARE_BUNDLE = regex(r"(?i)(?:bundle|번들|バンドル)\s*[:：]?\s*([\w-]+)\s*$")
_LEAVES_OUT = regex(r"(?i)\b(?:else|other|others|except|rest)\b|나머지|그 ?외|이외|제외|다른|以外|他|其余")


class Topic(NamedTuple):
    line: int
    name: str
    read: str
    """Its cell, as it is written."""
    write: str


class Listing(NamedTuple):
    line: int
    role: Role
    name: str
    has_exceptions: bool


class Bundle(NamedTuple):
    title: str
    line: int
    listings: list[Listing]


def topics_in(note: Markdown) -> Iterator[Topic]:
    """Yield the rows of the tables with a column about writing, or else of the first with three columns."""
    lines = note.live_lines
    headers = {
        table.header: [cell for _, cell in cells(lines.get(table.header) or "|")]
        for table in note.blocks.tables
    }
    labelled = [table for table in note.blocks.tables if any(map(_WRITES.search, headers[table.header][1:]))]
    for header, rows in (
        labelled or [table for table in note.blocks.tables if len(headers[table.header]) == 3][:1]
    ):
        titles = headers[header]
        write = next(
            (n for n, title in enumerate(titles) if n and _WRITES.search(title) and not _READS.search(title)),
            len(titles) - 1,
        )
        read = next((n for n, title in enumerate(titles) if n not in (0, write) and _READS.search(title)), 1)
        for row in rows:
            values = [*(cell.strip() for _, cell in cells(lines.get(row) or "|")), *[""] * len(titles)]
            is_subheading = values[0].startswith("**") and not any(values[1:])
            if values[0] and not is_subheading and not opens_struck(note.text.lines[row - 1].lstrip("| ")):
                yield Topic(row, field_value(values[0]), values[read] if read != write else "", values[write])


def bundles_in(note: Markdown) -> list[Bundle]:
    """Return a note's bundles, each named by the heading above its lists. A single one needs none."""
    headings = {heading.line: heading for heading in note.blocks.headings}
    bundles = [Bundle("", 1, [])]
    role: Role | None = None
    level = 0
    rows = {row for table in note.blocks.tables for row in table.rows}
    for number, line in sorted(note.live_lines.items()):
        marks = _MARKS.match(line)
        label = next(
            (name for name, words in _ROLES.items() if words.match(line, marks.end() if marks else 0)), None
        )
        heading = headings.get(number)
        if heading and label is None:
            role = None
            if not (bundles[-1].listings and heading.level > level):
                bundles.append(Bundle(field_value(heading.title), number, []))
                level = heading.level
        elif label is None and (line.rstrip("*_ ").endswith((":", "：")) or number in rows):
            role = None
        role = label or role
        if role:
            has_exceptions = bool(_LEAVES_OUT.search(_NAMED.sub("", line)))
            bundles[-1].listings.extend(
                Listing(number, role, name, has_exceptions)
                for name in names_in(line)[: None if label or _is_a_bare_list(line) else 1]
            )
    return [bundle for bundle in bundles if bundle.listings]


def _is_a_bare_list(line: str) -> bool:
    """Tell a line that only names files. In any other, what follows the first is a remark about it."""
    return not re.search(
        r"\w", re.sub(r"\band\b|및|^\s*\d+[.)]", "", _NAMED.sub("", _LINK_LABEL.sub("](", line)))
    )


def names_in(text: str) -> list[str]:
    """Return what a text points at: link targets, backticked words and bare file names."""
    found = (next(filter(None, groups)) for groups in _NAMED.findall(_LINK_LABEL.sub("](", text)))
    return list(dict.fromkeys(unquote(name).strip().partition("#")[0] for name in found))


def bundle_names_in(cell: str) -> list[str]:
    """Return the words that are no paths, if they stand alone or beside the word "bundle"."""
    words = [name for name in names_in(cell) if re.fullmatch(r"[\w -]+", name)]
    speaks_of_bundles = re.search("(?i)bundle|번들|묶음|バンドル", cell) or not re.search(
        r"\w", _NAMED.sub("", cell)
    )
    return (words if speaks_of_bundles else []) or _BARE_BUNDLE.findall(cell)
