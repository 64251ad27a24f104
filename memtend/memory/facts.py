"""Reads a file's facts, with all that the file itself says of them."""

import posixpath
import re
from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

from memtend.memory.log import Log
from memtend.memory.provenance import unreviewed
from memtend.model.fact import Fact, Status
from memtend.model.regex import regex
from memtend.notes.blocks import cells
from memtend.notes.dates import find_date, read_date
from memtend.notes.entries import Entry
from memtend.notes.fields import Aliases, field_name, labels
from memtend.notes.inline import without_strike_marks
from memtend.notes.signatures import agent_in, date_in, stamp_of
from memtend.notes.status import bookkeeping_names, categories_of, status_of, struck_words, text_of
from memtend.notes.text import digest, nfc

_LINE_MARKS = regex(r"(?m)^[ \t>]*(?:(?:[-+*]|\d+[.)]|#{1,6})[ \t]+)?")
_NOT_SHOWN = regex(r"(?s)<!--.*?-->|</?[^\W\d][\w:.-]*(?:\s[^<>]*)?/?>")
_TARGET = regex(r"(?<=\])\([^()]*\)")
_BRACKET = regex(r"[(（][^()（）]*[)）]")
_LAYOUT = regex(r"(?<!\d)[.,:-]+(?!\d)|(?<=\d)[.,:]+(?!\d)|[^\w.,:+#<>=%$€£¥₩-]+|_")
_KIND = regex(r"[\w -]{1,40}")
_ID = regex(r"\b[0-9a-f]{12}\b")


class _Labels(NamedTuple):
    """What one statement, heading or front matter says of the facts that it covers."""

    line: int
    agent: str | None = None
    day: date | None = None
    status: Status | None = None
    kind: str | None = None
    categories: tuple[str, ...] | None = None


class _Scope(NamedTuple):
    """The note, a section or a list item, with the labels that stand in it."""

    level: int
    title: str
    labels: list[_Labels]


def facts_in(log: Log) -> list[tuple[Fact, Entry]]:
    """Return each fact with the statement that it was read from. Git and other files are not asked."""
    config, name = log.version.config, posixpath.basename(log.path)
    collections, day = config.collections_of(log.path), read_date(find_date(name) or "")
    by_path = _Labels(
        0,
        config.placeholders_in(log.path).get("agent", "").casefold() or None,
        day if isinstance(day, date) else None,
        kind=collections[0].name if collections else "note",
    )
    root = _Scope(0, "", [by_path])
    if log.format.startswith("json"):
        return [
            (_fact(log, each, _record_text(each.data, config.aliases), [root]), each)
            for each in log.statements
        ]
    return [(_fact(log, entry, text, scopes), entry) for entry, text, scopes in list(_in_note(log, root))]


def fact_id(text: str, aliases: Aliases) -> str:
    """Layout, letter case, a link's target and a signature in brackets do not count."""
    apart = bookkeeping_names(aliases) | {"supersedes"}

    def unsigned(bracket: re.Match[str]) -> str:
        names = [name for name, _ in labels(bracket[0])]
        return "" if names and apart.issuperset(names) else bracket[0]

    words = _BRACKET.sub(unsigned, _TARGET.sub("", without_strike_marks(nfc(text))))
    return digest(_LAYOUT.sub("", words.casefold()) or text)


def _in_note(log: Log, root: _Scope) -> Iterator[tuple[Entry, str, list[_Scope]]]:
    """Yield what the note says. A scope's labels can follow its facts, so they are whole only at the end."""
    note, aliases = log.note, log.version.config.aliases
    matter, blocks = note.front_matter, note.blocks
    front = Entry(matter.first, matter.last, note.text.span(matter.first, matter.last), matter.data)
    scopes = [root, _Scope(0, "", [_labels_of(log, front)] if matter.data else [])]
    headings, items = {each.line: each for each in blocks.headings}, dict(blocks.items)
    headers = {table.header for table in blocks.tables}
    columns = {row: cells(note.text.lines[header - 1]) for header, rows in blocks.tables for row in rows}
    item, item_end, says_something = _Scope(0, "", []), 0, False
    bare_heading: tuple[Entry, str, list[_Scope]] | None = None

    for entry in log.statements:
        start = note.text.offset(entry.line)
        written = log.redacted(start, start + len(entry.text))
        text = " ".join(_LINE_MARKS.sub("", written).split())
        if (heading := headings.get(entry.line)) and "\n§" not in note.text.content:
            # A section that has only its heading and labels says what its heading does.
            if bare_heading and heading.level <= bare_heading[2][-1].level:
                yield from _if_signed(bare_heading)
            scopes = [each for each in scopes if each.level < heading.level]
            day = read_date(find_date(heading.title) or "")
            titled = _labels_of(log, entry)._replace(day=day if isinstance(day, date) else None)
            scopes = [*scopes, _Scope(heading.level, without_strike_marks(heading.title), [titled])]
            bare_heading = entry, heading.title, scopes
            continue
        if entry.line in headers or not re.search(r"\w", _NOT_SHOWN.sub("", text)):
            continue
        if entry.line in columns:
            text = _row_text(columns[entry.line], written, aliases)
        if entry.line in items:
            item, item_end = _Scope(0, "", [_labels_of(log, entry, text)]), items[entry.line]
        is_nested = entry.line <= item_end and entry.line not in items
        label_lines, is_all_labels = _label_lines(log, entry) if entry.line not in columns else ([], False)
        (item if is_nested else scopes[-1]).labels.extend(label_lines)
        if text and not is_all_labels:
            bare_heading, says_something = None, True
            yield entry, text, [*scopes, item] if entry.line <= item_end else scopes
    if bare_heading and (found := list(_if_signed(bare_heading))):
        yield from found
    elif matter.data and not says_something and (text := _record_text(matter.data, aliases)):
        yield front, text, [root]


def _if_signed(heading: tuple[Entry, str, list[_Scope]]) -> Iterator[tuple[Entry, str, list[_Scope]]]:
    _, title, scopes = heading
    says_more = re.search(r"[^\W\d]{2}", title.replace(find_date(title) or "\0", ""))
    if says_more and scopes[-1].level > 1 and any(each.agent or each.day for each in scopes[-1].labels):
        yield heading


def _label_lines(log: Log, entry: Entry) -> tuple[list[_Labels], bool]:
    """Return the labels on lines of their own, such as `- Agent: codex`, and whether that is all there is."""
    found, lines, aliases = [], entry.text.split("\n"), log.version.config.aliases
    is_all = True
    for number, line in enumerate(lines, entry.line):
        pairs = dict(labels(line)) if entry.data else {}
        first = next(iter(pairs), "")
        if first in bookkeeping_names(aliases) and field_name(
            re.sub(r"^[\W_]+", "", _LINE_MARKS.sub("", line))
        ).startswith(first):
            stated = _labels_of(log, own := Entry(number, number, line, pairs))
            is_short = all(len(value) <= 40 for value in pairs.values())
            found += [stated] * is_short
            # `Status: done` is a label, though it retires nothing. `State: Oregon` is a fact.
            is_plain = (
                stated.status is None
                and "state" not in pairs
                and len(text_of(own, "status", aliases).split()) == 1
            )
            is_all &= is_short and sum(each is not None for each in stated[1:]) + is_plain >= len(pairs)
        else:
            is_all = False
    return found, is_all


def _labels_of(log: Log, entry: Entry, text: str = "") -> _Labels:
    config = log.version.config
    aliases, stamped = config.aliases, stamp_of(without_strike_marks(text)) if text else (None, None)
    status = status_of(entry, aliases)
    if not entry.data:
        return _Labels(entry.line, *stamped, None if status == "live" else status)
    # Outside the collections, `Source: URL` is a citation like any other.
    if status == "live" and config.is_configured(log.path) and unreviewed(entry, aliases):
        status = "candidate"
    kinds = (text_of(entry, name, aliases).casefold() for name in ("kind", "type"))
    return _Labels(
        entry.line,
        agent_in(entry, aliases) or stamped[0],
        date_in(entry, aliases) or stamped[1],
        None if status == "live" else status,
        next(filter(_KIND.fullmatch, kinds), None),
        tuple(categories_of(entry, aliases)) or None,
    )


def _fact(log: Log, entry: Entry, text: str, scopes: list[_Scope]) -> Fact:
    """Its own labels count first, and then each scope's from the inside out, the nearest above it first."""
    aliases = log.version.config.aliases
    stated = [_labels_of(log, entry, text)]
    for scope in reversed(scopes):
        stated += sorted(scope.labels, key=lambda each: (each.line > entry.line, abs(entry.line - each.line)))
    _, agent, day, status, kind, categories = (
        next(filter(None, each), None) for each in zip(*stated, strict=True)
    )
    struck = struck_words(entry, aliases)
    words = (
        struck if struck and not entry.text.lstrip().startswith(("{", "|")) else _without_reason(text, struck)
    )
    headings = tuple(each.title for each in scopes if each.level)
    replaced = tuple(_ID.findall(text_of(entry, "supersedes", aliases))) if "supersedes" in entry.text else ()
    return Fact(
        fact_id(words, aliases), text, log.path, entry.line, entry.last_line, headings,
        agent, day, status or "live", kind or "", categories or (), replaced,
    )  # fmt: skip


def _without_reason(text: str, struck: str) -> str:
    """In a row, the reason follows the struck words within their value."""
    parts = text.split(" · ")
    return " · ".join(struck if struck and struck in each else each for each in parts)


def _row_text(header: list[tuple[int, str]], row: str, aliases: Aliases) -> str:
    names = [field_name(name) for _, name in header]
    values = [cell.strip() for _, cell in cells(row)]
    named = dict(zip([*names, *map(str, range(len(values)))], values, strict=False))
    return _record_text(named if len(named) == len(values) else values, aliases)


def _record_text(value: Any, aliases: Aliases) -> str:
    """Join a record's values, without those that say who wrote it, when, and how it stands."""
    if isinstance(value, dict):
        apart = bookkeeping_names(aliases) | {"supersedes"}
        value = [each for key, each in value.items() if field_name(key) not in apart] or list(value.values())
    if isinstance(value, list):
        return " · ".join(filter(None, (_record_text(each, aliases) for each in value)))
    return "" if value is None else " ".join(str(value).split())
