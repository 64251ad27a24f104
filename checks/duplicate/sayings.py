"""The entries that a change adds to a log, and those that may have their words. A long log is not parsed."""

import json
import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from io import BytesIO

from memtend.parse.entries import Entry
from memtend.parse.entry_words import said_fields, undated_words
from memtend.reading.scan import readable
from memtend.repo.edits import edited_file
from memtend.repo.log import Log, LogEntry, log_of
from memtend.repo.version import Version

_MOST_BYTES_PARSED = 2**15
_LESSON_FIELDS = ("learning", "lesson")


class Saying:
    """An entry, without its day and who wrote it."""

    def __init__(self, log: Log, entry: Entry) -> None:
        self.log, self.entry = log, entry
        self._aliases = log.version.config.aliases

    @cached_property
    def parts(self) -> dict[str, object]:
        if self.log.shape == "row":
            return said_fields(self.entry, self._aliases)
        return {"text": undated_words(self.entry, self._aliases)}

    @cached_property
    def words(self) -> str:
        return json.dumps(self.parts, ensure_ascii=False, sort_keys=True)

    @property
    def setting(self) -> tuple[str, ...]:
        return self.log.outline.topics_above(self.entry.line)

    @property
    def lesson(self) -> str:
        return next((str(value) for _, value in self.entry.fields(_LESSON_FIELDS)), "")

    @property
    def longest_text(self) -> str:
        return max((each for each in self.parts.values() if isinstance(each, str)), key=len, default="")

    @property
    def logged(self) -> LogEntry:
        """This has no credential in it, and takes cutting the whole log."""
        entries = self.log.entries
        return entries[bisect_right(entries, self.entry.line, key=lambda each: each.line) - 1]


def new_lines(log: Log, earlier: Version | None) -> set[int]:
    """Return the first lines of the entries that an earlier version lacks."""
    edited = edited_file(log.version, earlier, log.path)
    if not edited.is_readable:
        return set()
    is_known = earlier is not None and earlier.snapshot.is_file(log.path)
    before = earlier.snapshot.read(log.path) if earlier and is_known else b""
    if edited.is_only_appended_to:
        first = before.count(b"\n") + 1
        if log.format == "markdown":
            return {each.line for each in log.entries if each.last_line >= first}
        return set(range(first, first + len(_content(log)[len(before) :].splitlines())))
    if log.format == "jsonl":
        had = set(map(bytes.strip, BytesIO(before)))
        return {number for number, row in enumerate(BytesIO(_content(log)), 1) if row.strip() not in had}
    spare = Counter(each.identity for each in log_of(earlier, log.path).entries) if earlier else Counter()
    lines = set()
    for each in log.entries:
        spare[each.identity] -= 1
        lines.update([each.line] * (spare[each.identity] < 0))
    return lines


def sayings_at(log: Log, lines: Collection[int]) -> list[Saying]:
    if log.format == "markdown":
        return [Saying(log, each.entry) for each in log.entries if each.line in lines]
    return list(_records(log, (each for each in enumerate(BytesIO(_content(log)), 1) if each[0] in lines)))


def sayings_like(log: Log, sought: Iterable[Saying]) -> Iterator[Saying]:
    content = _content(log)
    if log.format == "markdown":
        words = {max(re.findall(r"\w+", each.longest_text), key=len, default="") for each in sought}
        words |= {unicodedata.normalize("NFD", each) for each in words}
        present = [each for each in words if each.encode() in content]
        for each in log.entries if present else ():
            if any(map(each.text.__contains__, present)):
                yield Saying(log, each.entry)
    elif len(content) <= _MOST_BYTES_PARSED:
        yield from _records(log, enumerate(BytesIO(content), 1))
    else:
        texts = {text for each in sought for text in _in_json(each)}
        yield from _records(log, _rows_holding(content, texts))


def _content(log: Log) -> bytes:
    return log.version.snapshot.read(log.path)


def _records(log: Log, rows: Iterable[tuple[int, bytes]]) -> Iterator[Saying]:
    for number, row in rows:
        if isinstance(record := log.parsed(text := readable(row)), dict):
            yield Saying(log, Entry(number, number, text, record))


def _in_json(saying: Saying) -> Iterator[bytes]:
    """Spell a long stretch of it in the ways that programs do. Some escape the marks that end the stretch."""
    text = " ".join(saying.lesson.split()) or saying.longest_text
    written = (each for each in saying.entry.data.values() if isinstance(each, str))
    whole = next((each for each in written if " ".join(each.split()) == text), text)
    stretch = max(re.split(r"""[<>&/'"\\+`]|\s\s+|[^\S ]""", whole), key=len).strip()
    for form in (
        (unicodedata.normalize("NFC", stretch), unicodedata.normalize("NFD", stretch)) if stretch else ()
    ):
        escaped = json.dumps(form)[1:-1]
        in_capitals = re.sub(r"(?<=\\u)\w{4}", lambda digits: digits[0].upper(), escaped)
        yield from (each.encode(errors="replace") for each in (form, escaped, in_capitals))


def _rows_holding(content: bytes, texts: set[bytes]) -> Iterator[tuple[int, bytes]]:
    starts = set()
    for text in texts:
        end = 0
        while (found := content.find(text, end)) >= 0:
            starts.add(content.rfind(b"\n", 0, found) + 1)
            end = _end_of_line(content, found)
    number, counted = 1, 0
    for start in sorted(starts):
        number, counted = number + content.count(b"\n", counted, start), start
        yield number, content[start : _end_of_line(content, start)]


def _end_of_line(content: bytes, offset: int) -> int:
    return content.find(b"\n", offset) + 1 or len(content)
