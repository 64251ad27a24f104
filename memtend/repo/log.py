"""One version of a note or a log, cut into entries. Their text holds no credential."""

import json
import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from datetime import date
from functools import cached_property, lru_cache
from typing import Any

from memtend.facts.identity import as_in_any_folder, identified
from memtend.model.fact import Fact
from memtend.model.regex import regex
from memtend.model.wording import quoted
from memtend.parse.anchors import read_anchors
from memtend.parse.dates import find_date, real_date
from memtend.parse.document import NO_DOCUMENT, Document
from memtend.parse.entries import Entry, Shape
from memtend.parse.fields import field_name
from memtend.parse.file_kinds import format_of
from memtend.parse.front_matter import read_front_matter
from memtend.parse.labels import Labels
from memtend.parse.markdown import Markdown
from memtend.parse.markdown_entries import MarkdownEntries
from memtend.parse.note_facts import facts_in_note
from memtend.parse.outline import Outline
from memtend.parse.record_facts import Source, facts_in_records
from memtend.parse.records import record_spans
from memtend.parse.status import day_of
from memtend.parse.strict_json import JsonError, load_json
from memtend.parse.text import Text, digest, nfc
from memtend.reading.scan import text_at
from memtend.repo.collections import files_of
from memtend.repo.version import Version

REDACTED = "[redacted]"

Replacement = tuple[int, int, str]
"""Two offsets in the file, and what to put between them."""

_RECORDS_KEPT = 2**12
_LAYOUT = regex(r"[\W_]+")
_WORD = regex(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W_\u3040-\u30ff\u3400-\u9fff]+")


class Log:
    """A note or a log. `log_of` gives the one that all callers share."""

    def __init__(self, version: Version, path: str) -> None:
        self.version = version
        self.path = path
        self.format = format_of(path)
        self.exists = version.snapshot.is_file(path)
        shapes = (collection.shape_of(path) for collection in version.config.collections_of(path))
        has_rows = self.format in ("jsonl", "other") or (
            self.format == "json" and self.document.has_a_record_a_line
        )
        default: Shape = "row" if has_rows else "file"
        self.shape = next((shape for shape in shapes if shape != "file"), default)

    @cached_property
    def document(self) -> Document:
        return self.version.document(self.path) if self.exists else NO_DOCUMENT

    @cached_property
    def text(self) -> Text:
        return self.document.text

    @cached_property
    def unmasked(self) -> str:
        """The text with its credentials in it. It is only for hashing."""
        return Text(text_at(self.version.snapshot, self.path)).content

    @cached_property
    def parsed_entry(self) -> "Callable[[LogEntry], Entry]":
        """Parses a record. Only the latest are kept, since each takes several times its text."""
        return lru_cache(_RECORDS_KEPT)(
            lambda placed: Entry(placed.line, placed.last_line, placed.text, placed.record_in(placed.text))
        )

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.note if self.format == "markdown" else NO_DOCUMENT.note)

    @cached_property
    def anchors(self) -> dict[str, int]:
        return read_anchors(self.outline.note)

    @cached_property
    def entries(self) -> "list[LogEntry]":
        """The file's entries. A note that is one entry is cut into passages, so that each can be named."""
        text = self.text
        if self.format == "markdown":
            entries = self._cutter.passages() if self.shape == "file" else self._cutter.of_shape(self.shape)
            return list(map(self._placed, entries))
        if self.shape == "file":
            return [LogEntry(self, 1, 0, len(text.content.rstrip()))] if text.content.strip() else []
        flawed = {flaw.line for flaw in self.document.flaws}
        return [LogEntry(self, *span) for span in record_spans(text, flawed)]

    def _placed(self, entry: Entry) -> "LogEntry":
        start = self.text.offset(entry.line)
        return LogEntry(self, entry.line, start, start + len(entry.text), entry)

    @cached_property
    def collection_entries(self) -> "list[LogEntry]":
        """The entries as the collection counts them: a note that it does not cut is one."""
        if self.format == "other" or self.version.scan(self.path).misencoded_line:
            return []
        if self.format != "markdown" or self.shape != "file":
            return self.entries
        return [LogEntry(self, 1, 0, len(entry.text), entry) for entry in self._cutter.of_shape("file")]

    @cached_property
    def statements(self) -> list[Entry]:
        """The finest parts of the file. Those that say something are its facts."""
        if self.version.scan(self.path).misencoded_line:
            return []
        if self.format == "jsonl" and not (self.credentials or self.document.flaws):
            return self.document.records
        if self.format.startswith("json"):
            return [placed.entry for placed in self.entries if placed.entry.data is not None]
        return MarkdownEntries(self.note, self.version.config.aliases, None).statements()

    @cached_property
    def facts(self) -> list[tuple[Fact, Entry]]:
        """Each fact as this file marks it, with the statement that it was read from."""
        return self.read_facts() if self.exists else []

    def read_facts(self, *, with_asides: bool = False) -> list[tuple[Fact, Entry]]:
        config, collections = self.version.config, self.version.config.collections_of(self.path)
        day = real_date(find_date(posixpath.basename(self.path)) or "")
        by_path = Labels(
            config.placeholders_in(self.path).get("agent", "").casefold() or None,
            day,
            kind=collections[0].name if collections else "note",
        )
        source = Source(self.path, config.aliases, by_path, self.shape, config.is_configured(self.path))
        if self.format.startswith("json"):
            parsed = facts_in_records(self.statements, source)
        else:
            parsed = facts_in_note(
                self.note, source, self.statements, self._redacted_text, with_asides=with_asides
            )
        return [(identified(found), found.entry) for found in parsed]

    def _redacted_text(self, entry: Entry) -> str:
        if not self.credentials:
            return entry.text
        start = self.text.offset(entry.line)
        return self.redacted(start, start + len(entry.text))

    def entry_on(self, first: int, last: int) -> "LogEntry":
        """Return some lines of a note as an entry, though the note may be cut otherwise."""
        return self._placed(Entry(first, last, self.text.span(first, last), None))

    def row_on(self, line: int) -> Entry:
        """Return one line of a JSONL log as an entry, without parsing the others."""
        row = self.text.lines[line - 1]
        return Entry(line, line, row, self.parsed(row))

    @property
    def note(self) -> Markdown:
        return self.document.note

    @cached_property
    def _cutter(self) -> MarkdownEntries:
        file_date = find_date(posixpath.basename(self.path))
        return MarkdownEntries(self.outline.note, self.version.config.aliases, file_date)

    def entry_described_by(self, passage: Entry, names: tuple[str, ...]) -> Entry:
        """Return the entry that a passage's fields speak for.

        In a note that is one entry, a label on a line of its own is its section's, or the note's.
        """
        opening = field_name(passage.text.lstrip("-+*> "))
        is_label = passage.text.startswith("---") or opening.startswith(names)
        if not (self.format == "markdown" and self.shape == "file" and is_label):
            return passage
        return next(
            section
            for section in self._sections_and_whole
            if section.line <= passage.line <= section.last_line
        )

    @cached_property
    def _sections_and_whole(self) -> list[Entry]:
        cutter = MarkdownEntries(self.outline.note, self.version.config.aliases, None)
        return [*cutter.of_shape("section"), *cutter.of_shape("file")]

    def parsed(self, text: str) -> Any:
        """Return a text as a record, or None if it is none or this is no file of records."""
        try:
            return load_json(text.lstrip("\ufeff")) if self.format.startswith("json") else None
        except JsonError:
            return None

    def redacted(self, start: int, end: int, others: Iterable[Replacement] = ()) -> str:
        """Return a stretch of the text, with its credentials redacted and any other replacements made."""
        credentials = self.credentials
        within = credentials[bisect_left(credentials, (start,)) : bisect_left(credentials, (end,))]
        masks, pieces = ((first, last, REDACTED) for first, last in within), []
        for first, last, new in sorted(
            [*masks, *others], key=lambda replacement: (replacement[0], -replacement[1])
        ):
            if first >= start:
                pieces += [self.text.content[start:first], new]
                start = last
        return "".join([*pieces, self.text.content[start:end]])

    @cached_property
    def credentials(self) -> list[tuple[int, int]]:
        found = self.version.scan(self.path).credentials if self.exists else ()
        return [(credential.start, credential.end) for credential in found]


class LogEntry:
    """A stretch of a log's text that is one entry."""

    def __init__(self, log: Log, line: int, start: int, end: int, entry: Entry | None = None) -> None:
        self.log, self.line, self.start, self.end = log, line, start, end
        self.last_line = line + log.text.content.count("\n", start, end)
        self._in_markdown = entry

    @property
    def lines(self) -> range:
        return range(self.line, self.last_line + 1)

    @property
    def text(self) -> str:
        if not self.log.credentials:
            return self.log.text.content[self.start : self.end]
        text = self.log.redacted(self.start, self.end)
        if self.log.format == "jsonl" and REDACTED in text and self.log.parsed(text) is None:
            # A card number can stand in JSON without quotes.
            quoted = re.sub(r"(?<=[:,\[])(\s*)\[redacted\](?=\s*[,\]}])", rf'\1"{REDACTED}"', text)
            return text if self.log.parsed(quoted) is None else quoted
        return text

    @property
    def entry(self) -> Entry:
        return self._in_markdown or self.log.parsed_entry(self)

    @cached_property
    def day(self) -> date | None:
        return day_of(self.entry, self.log.version.config.aliases)

    @property
    def is_front_matter(self) -> bool:
        matter = self.log.outline.note.front_matter
        return bool(matter.last) and self.line == matter.first

    def record_in(self, text: str) -> Any:
        """Parse a version of this entry's text as JSON or front matter. Return None if it is not that."""
        if self.is_front_matter:
            return read_front_matter(Text(text)).data
        return self.log.parsed(text)

    @cached_property
    def heading_day(self) -> date | None:
        written = self.log.outline.date_above(self.line) if self._in_markdown else None
        return real_date(written) if written else None

    @cached_property
    def borrowed_day(self) -> date | None:
        """The day that only its heading gives it."""
        return self.heading_day if self.heading_day and not find_date(self.text) else None

    @property
    def identity(self) -> tuple[str, date | None]:
        return self.text, self.borrowed_day

    @cached_property
    def plain(self) -> str:
        return plain_text(self.text, None if self._in_markdown else self.entry.data)

    @cached_property
    def hash(self) -> str:
        """A digest that stays the same however the entry is laid out, and in an archive too."""
        return self._hash_of(self.plain)

    @cached_property
    def exact_hash(self) -> str:
        """Like `hash`, but every symbol counts, and so do the headings above the entry."""
        titles = (heading.title for heading in self.log.outline.above(self.line))
        return digest("entry", as_in_any_folder(" ".join(self.plain.split())), *titles)

    @cached_property
    def hashes(self) -> set[str]:
        """Every hash by which a record of forgetting may name it. An old release redacted less."""
        found = {self.hash, self.exact_hash}
        if REDACTED in self.text:
            text = self.log.unmasked[self.start : self.end]
            found.add(self._hash_of(plain_text(text, self.log.parsed(text))))
        return found

    def _hash_of(self, plain: str) -> str:
        return digest(_LAYOUT.sub("", plain), str(self.borrowed_day or ""))

    @cached_property
    def words(self) -> frozenset[str]:
        return words_of(self.plain)


def words_of(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text))


def plain_text(text: str, record: Any) -> str:
    """Return a text composed or, if it is a record, without its escapes and with its keys in order."""
    return nfc(text if record is None else json.dumps(record, ensure_ascii=False, sort_keys=True))


def log_of(version: Version, path: str) -> Log:
    return version.shared(Log, path)


def entries_of(version: Version, collection: str) -> list[LogEntry]:
    """Return the entries of a collection's files and archives."""
    return [
        entry for path in files_of(version, collection) for entry in log_of(version, path).collection_entries
    ]


def excerpt(entry: LogEntry) -> str:
    text = entry.plain if "\\u" in entry.text else entry.text
    return quoted(" ".join(text.split()), 300)
