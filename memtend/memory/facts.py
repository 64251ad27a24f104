"""Reads a file's facts, with all that the file itself says of them."""

import posixpath
import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import cache, lru_cache
from itertools import compress, zip_longest
from typing import Any, NamedTuple

from memtend.memory.log import Log
from memtend.memory.provenance import unreviewed
from memtend.memory.version import Version
from memtend.model.fact import Fact, Status
from memtend.model.regex import regex
from memtend.parse.blocks import LINE_MARKS, cells
from memtend.parse.core_block import core_block_lines
from memtend.parse.dates import find_date, read_date
from memtend.parse.entries import Entry
from memtend.parse.fact_ids import fact_id
from memtend.parse.fields import Aliases, field_name, labels, spellings
from memtend.parse.inline import without_strike_marks
from memtend.parse.signatures import agent_in, date_in, date_of_heading, stamp_of
from memtend.parse.status import bookkeeping_names, categories_of, is_pinned, status_of, struck_words, text_of

_LINE_MARKS = regex(f"(?m)^{LINE_MARKS}")
_NOT_SHOWN = regex(r"(?s)<!--.*?-->|</?[^\W\d][\w:.-]*(?:\s[^<>]*)?/?>")
_KIND = regex(r"[\w -]{1,40}")
_INHERITED = ("agent", "day", "status", "kind", "categories")
_ID = regex(r"\b[0-9a-f]{12}\b")


class _Labels(NamedTuple):
    """What one statement, heading or front matter says of the facts that it covers."""

    line: int
    agent: str | None = None
    day: date | None = None
    status: Status | None = None
    kind: str | None = None
    categories: tuple[str, ...] | None = None
    signs_from: int = 0
    """For a label below a fact, with no blank line between them, where that run of lines starts."""


class _Scope:
    """The note, a section or a list item, with the labels that stand in it."""

    def __init__(self, level: int, title: str, labels: Iterable[_Labels]) -> None:
        self.level, self.title = level, title
        self.labels: dict[str, list[_Labels]] = {}
        self.add(labels)

    def add(self, labels: Iterable[_Labels]) -> None:
        for each in labels:
            for name in compress(_INHERITED, each[1:]):
                self.labels.setdefault(name, []).append(each)

    def says(self, name: str, line: int, run: int) -> Any:
        """A label that signs the fact's own run of lines counts first, then the nearest above, then below."""
        labels = self.labels[name]
        if len(labels) == 1 and name != "status":
            return getattr(labels[0], name)
        index = bisect(labels, line, key=lambda each: each.line)
        above, below = labels[max(index - 1, 0) : index], labels[index : index + 1]
        signing = [each for each in below if each.signs_from == run]
        # A status that closes one run of lines says nothing of another.
        others = [each for each in (*above, *below) if name != "status" or each.signs_from in (0, run)]
        return next((getattr(each, name) for each in (*signing, *others)), None)


class _Statement(NamedTuple):
    entry: Entry
    text: str
    scopes: list[_Scope]
    run: int = -1
    """The first of the lines around it that no blank line parts."""


def facts_in(log: Log) -> list[tuple[Fact, Entry]]:
    """Return each fact with the statement that it was read from. Git and other files are not asked."""
    return log.version.shared(_reader)(log)


def _reader(_: Version) -> Callable[[Log], list[tuple[Fact, Entry]]]:
    return cache(_read)


def _read(log: Log) -> list[tuple[Fact, Entry]]:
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
        records = (
            _Statement(each, _record_text(each.data, config.aliases), [root]) for each in log.statements
        )
        return [(_fact(log, each), each.entry) for each in records]
    return [(_fact(log, each), each.entry) for each in list(_in_note(log, root))]


def _in_note(log: Log, root: _Scope) -> Iterator[_Statement]:
    """Yield what the note says. A scope's labels can follow its facts, so they are whole only at the end."""
    note, aliases = log.note, log.version.config.aliases
    matter, blocks = note.front_matter, note.blocks
    front = Entry(matter.first, matter.last, note.text.span(matter.first, matter.last), matter.data)
    scopes = [root, _Scope(0, "", [_labels_of(log, front)] if matter.data else [])]
    headings, items = {each.line: each for each in blocks.headings}, dict(blocks.items)
    headers = {table.header for table in blocks.tables}
    columns = {row: cells(note.text.lines[header - 1]) for header, rows in blocks.tables for row in rows}
    item, item_end, says_something = _Scope(0, "", []), 0, False
    bare_heading: _Statement | None = None
    is_cut_by_marks, run, signs_from = "§" in map(str.strip, note.text.lines), 0, 0

    copied = core_block_lines(note.text)

    for entry in (each for each in log.statements if each.line not in copied):
        start = note.text.offset(entry.line)
        written = log.redacted(start, start + len(entry.text))
        text = " ".join(_LINE_MARKS.sub("", written).split())
        if (heading := headings.get(entry.line)) and not is_cut_by_marks:
            # A section that has only its heading and labels says what its heading does.
            if bare_heading and heading.level <= bare_heading.scopes[-1].level:
                yield from _if_signed(bare_heading)
            scopes = [each for each in scopes if each.level < heading.level]
            titled = _labels_of(log, entry)._replace(day=date_of_heading(heading.title))
            scopes = [*scopes, _Scope(heading.level, without_strike_marks(heading.title), [titled])]
            bare_heading, run = _Statement(entry, heading.title, scopes), 0
            continue
        if entry.line in headers or not re.search(r"\w", _NOT_SHOWN.sub("", text)):
            continue
        if entry.line in columns:
            text = _row_text(columns[entry.line], entry._replace(text=written), aliases)
        if entry.line in items:
            item, item_end = _Scope(0, "", [_labels_of(log, entry, text)]), items[entry.line]
        is_nested = entry.line <= item_end and entry.line not in items
        label_lines, is_all_labels = _label_lines(log, entry) if entry.line not in columns else ([], False)
        if not (run and note.text.lines[entry.line - 2].strip()):
            run, signs_from = entry.line, 0 if label_lines or is_all_labels else entry.line
        (item if is_nested else scopes[-1]).add(
            each._replace(signs_from=signs_from * (not is_nested)) for each in label_lines
        )
        if text and not is_all_labels:
            bare_heading, says_something = None, True
            yield _Statement(entry, text, [*scopes, item] if entry.line <= item_end else scopes, run)
    if bare_heading and (found := list(_if_signed(bare_heading))):
        yield from found
    elif matter.data and not says_something and (text := _record_text(matter.data, aliases)):
        yield _Statement(front, text, [root])


def _if_signed(heading: _Statement) -> Iterator[_Statement]:
    title, own = heading.text, heading.scopes[-1]
    says_more = re.search(r"[^\W\d]{2}", title.replace(find_date(title) or "\0", ""))
    if says_more and own.level > 1 and ("agent" in own.labels or "day" in own.labels):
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
            is_all &= is_short and sum(
                getattr(stated, name) is not None for name in _INHERITED
            ) + is_plain >= len(pairs)
        else:
            is_all = False
    return found, is_all


def _labels_of(log: Log, entry: Entry, text: str = "") -> _Labels:
    agent, day = stamp_of(without_strike_marks(text)) if text else (None, None)
    stated = _stated_in(log, entry)
    return _Labels(entry.line, stated.agent or agent, stated.day or day, *stated[3:6])


def _stated_in(log: Log, entry: Entry) -> _Labels:
    """Entry after entry has the same signature, so each is read once."""
    data, opening = entry.data, entry.text.lstrip()[:3]
    if (
        "~~" in entry.text
        or "<" in entry.text
        or not isinstance(data, dict)
        or opening.startswith("|")
        or "metadata" in data
    ):
        return _read_labels(log, entry)
    apart, known = bookkeeping_names(log.version.config.aliases), log.version.shared(_labels_read)
    values = [(name, data[name]) for name in _keys_apart(tuple(data), apart)[1]]
    key = (log.path, opening.startswith(("{", "---")), repr(values))
    if key not in known:
        known[key] = _read_labels(log, entry)
    return known[key]


def _labels_read(_: Version) -> dict[object, _Labels]:
    return {}


def _read_labels(log: Log, entry: Entry) -> _Labels:
    config, aliases = log.version.config, log.version.config.aliases
    status = status_of(entry, aliases)
    if not entry.data:
        return _Labels(entry.line, status=None if status == "live" else status)
    # Outside the collections, `Source: URL` is a citation like any other.
    if status == "live" and config.is_configured(log.path) and unreviewed(entry, aliases):
        status = "candidate"
    kinds = (text_of(entry, name, aliases).casefold() for name in ("kind", "type"))
    return _Labels(
        entry.line,
        agent_in(entry, aliases),
        date_in(entry, aliases),
        None if status == "live" else status,
        next(filter(_KIND.fullmatch, kinds), None),
        tuple(categories_of(entry, aliases)) or None,
    )


def _fact(log: Log, statement: _Statement) -> Fact:
    """Its own labels count first, and then each scope's from the inside out."""
    (entry, text, scopes, run), aliases = statement, log.version.config.aliases
    own = _labels_of(log, entry, text)
    said: dict[str, Any] = dict(zip(_INHERITED, own[1:], strict=False))
    for scope in reversed(scopes):
        for name in scope.labels:
            said[name] = said[name] or scope.says(name, entry.line, run)
    agent, day, status, kind, categories = said.values()
    struck = struck_words(entry, aliases)
    words = (
        struck if struck and not entry.text.lstrip().startswith(("{", "|")) else _without_reason(text, struck)
    )
    headings = tuple(each.title for each in scopes if each.level)
    replaced = tuple(_ID.findall(text_of(entry, "supersedes", aliases))) if "supersedes" in entry.text else ()
    return Fact(
        fact_id(words, aliases), text, log.path, entry.line, entry.last_line, headings,
        agent, day, status or "live", kind or "", categories or (), replaced, is_pinned(entry, aliases),
    )  # fmt: skip


def _without_reason(text: str, struck: str) -> str:
    """In a row, the reason follows the struck words within their value."""
    parts = text.split(" · ") if struck else [text]
    return " · ".join(struck if struck and struck in each else each for each in parts)


def _row_text(header: list[tuple[int, str]], row: Entry, aliases: Aliases) -> str:
    """A `From` that names no agent, or a `State` that is no status, is part of what the row says."""
    plain = {*spellings("agent", aliases)} if agent_in(row, aliases) is None else set()
    plain |= {"state"} if status_of(row, aliases) == "live" else set()
    values = [cell.strip() for _, cell in cells(row.text)]
    names = ["" if field_name(name) in plain else field_name(name) for _, name in header]
    named = {
        name or str(index): value for index, (value, name) in enumerate(zip_longest(values, names)) if value
    }
    return _record_text(named if len(named) == sum(map(bool, values)) else values, aliases)


def _record_text(record: Any, aliases: Aliases) -> str:
    """Join a record's values, without those that say who wrote it, when, and how it stands."""
    apart, waiting, texts = bookkeeping_names(aliases), [record], []
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            value = [value[key] for key in _keys_apart(tuple(value), apart)[0]] or [*value.values()]
        if isinstance(value, list):
            waiting += value[::-1]
        elif value is not None:
            texts.append(" ".join(str(value).split()))
    return " · ".join(filter(None, texts))


@lru_cache(maxsize=1024)
def _keys_apart(keys: tuple[str, ...], bookkeeping: frozenset[str]) -> tuple[list[str], list[str]]:
    """Return the keys of what a record says, and those of its bookkeeping."""
    return [each for each in keys if field_name(each) not in bookkeeping], [
        each for each in keys if field_name(each) in bookkeeping
    ]
