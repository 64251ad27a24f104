"""Reads a file into the index's rows. A long log is read in parts, of which an append changes the last."""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from hashlib import sha1
from typing import NamedTuple

from memtend.git.snapshot import Node, Snapshot
from memtend.migrations import first_id
from memtend.model.fact import Fact, without_future_date
from memtend.parse.dates import find_date
from memtend.parse.file_kinds import format_of
from memtend.parse.setting import LIST_MARK
from memtend.parse.text import digest
from memtend.parse.words import searched_words
from memtend.reading.pieces import pieces_of
from memtend.reading.reader import Reader
from memtend.repo.log import Log
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.version import Version
from memtend.search.words import searchable

_COMMON_FILE_NAMES = ("memory", "index", "readme", "episodes", "notes")


class Part(NamedTuple):
    """A file, or a piece of a long log. It is read again only when its key changes."""

    path: str
    key: str
    lines_above: int
    content: bytes


class StoredFact(NamedTuple):
    """What a part says of one fact. The fields are columns of the table `facts`, and days are ordinals."""

    id: str
    first_id: str
    line: int
    last_line: int
    text: str
    said: str | None
    """Its words, if they differ from its text."""
    headings: str
    context: str
    subject: str
    written_agent: str | None
    written_day: int | None
    agent: str | None
    day: int | None
    last_day: int | None
    marked: str
    marked_reason: str
    kind: str
    categories: str
    supersedes: str
    pinned: bool
    is_item: bool
    own: str
    """Its words as they are searched."""
    titles: str
    length: int


def parts_of(version: Version, path: str) -> Iterator[Part]:
    content = version.snapshot.read(path)
    lines_above, copies = 0, Counter[str]()
    # A merge conflict has to be seen whole.
    is_cut = format_of(path) == "jsonl" and not (b"<" in content and b"<<<<<<<" in content)
    for piece in pieces_of(content) if is_cut else [content]:
        copies[key := sha1(piece).hexdigest()] += 1
        yield Part(path, f"{key} {copies[key]}", lines_above, piece)
        lines_above += len(piece.splitlines()) if b"\r" in piece else piece.count(b"\n")


def read_part(version: Version, part: Part, today: date) -> tuple[list[StoredFact], str]:
    """Return a part's facts, and why not all of it can be searched, if so."""
    snapshot = Snapshot("folder", {part.path: Node("file", part.key)}, lambda *_: part.content)
    log = Log(Version(version.workspace, snapshot, version.config, Reader(None)), part.path)
    # A row names its own subject.
    note = "" if format_of(part.path) == "jsonl" else version.config.live_path(part.path)
    facts = [
        _stored(fact, note, first_id(fact, version.config.aliases), bool(LIST_MARK.match(entry.text)), today)
        for fact, entry in version.shared(Forgotten).kept_in(log)
    ]
    return facts, _trouble(log)


def _stored(fact: Fact, note: str, earlier_id: str, is_item: bool, today: date) -> StoredFact:
    words = searched_words(f"{fact.words} {fact.reason}" if fact.reason else fact.words)
    own = searchable(words.replace("[redacted]", ""))
    return StoredFact(
        id=fact.id,
        first_id=earlier_id,
        line=fact.line,
        last_line=fact.last_line,
        text=fact.text,
        said=None if fact.words == fact.text else fact.words,
        headings=_as_json(fact.headings),
        context=_as_json(fact.context),
        subject=_subject(note, fact.setting),
        written_agent=fact.agent,
        written_day=_ordinal(fact.date),
        agent=fact.agent,
        day=_ordinal(without_future_date(fact, today).date),
        last_day=_ordinal(fact.expires),
        marked=fact.status,
        marked_reason=fact.reason,
        kind=fact.kind,
        categories=_as_json(fact.categories),
        supersedes=" ".join(fact.supersedes),
        pinned=fact.pinned,
        is_item=is_item,
        own=own,
        titles=_titles(fact.path, fact.headings),
        length=own.count(" ") + 1,
    )


def _trouble(log: Log) -> str:
    version, path = log.version, log.path
    if version.scan(path).misencoded_line:
        return "it is not UTF-8"
    has_other_lines = log.format.startswith("json") and len(log.facts) < version.scan(path).size.lines
    is_flawed = has_other_lines and any(flaw.severity == "error" for flaw in version.document(path).flaws)
    return version.unreadable.get(path) or ("not all of it parses" if is_flawed else "")


def _ordinal(day: date | None) -> int | None:
    return day.toordinal() if day else None


@lru_cache
def _as_json(texts: tuple[str, ...]) -> str:
    return json.dumps(texts) if texts else ""


@lru_cache
def _subject(note: str, setting: tuple[str, ...]) -> str:
    return digest("subject", *(name for name in (note, *setting) if not find_date(name)))


@lru_cache
def _titles(path: str, headings: tuple[str, ...]) -> str:
    """Return a fact's headings as they are searched, with its file's name unless every memory has that."""
    stem = posixpath.splitext(posixpath.basename(path))[0]
    name = "" if re.split(r"[\W_]", stem.lower())[0] in _COMMON_FILE_NAMES else stem
    return searchable(" ".join([name, *headings]))
