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
from memtend.model.fact import STOCK_REASONS, Fact, without_future_date
from memtend.parse.dates import find_date
from memtend.parse.entries import Entry
from memtend.parse.fields import field_name
from memtend.parse.file_kinds import format_of, is_among_memories, is_entry_file, is_log, is_working_document
from memtend.parse.note_facts import ASIDES, CODE
from memtend.parse.setting import LIST_MARK
from memtend.parse.status import MAIN_FIELDS, bookkeeping_names
from memtend.parse.text import digest
from memtend.parse.words import link_targets, searched_words
from memtend.reading.pieces import pieces_of
from memtend.reading.reader import Reader
from memtend.repo.log import Log
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.of_the_kit import without_the_kits
from memtend.repo.version import Version
from memtend.search.words import names_in, searchable, words_in

_COMMON_FILE_NAMES = ("memory", "index", "readme", "episodes", "notes")
_OF_ANOTHER_NOTE, _OF_A_DOCUMENT, _OF_CODE = 0.8, 0.5, 0.8
_OF_A_LEAD_IN = 160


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
    wanted_when: str
    linked_repo: str
    is_item: bool
    is_aside: bool
    weight: float
    own: str
    """Its words as they are searched."""
    titles: str
    """The words around it by which it is found too."""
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
    forgotten = version.shared(Forgotten).lines_in(log)
    found = log.read_facts(with_asides=not log.version.scan(part.path).misencoded_line)
    kept = [(fact, entry) for fact, entry in found if fact.line not in forgotten]
    weight = weight_of_file(version, part.path)
    facts = [_stored(version, fact, entry, weight, today) for fact, entry in without_the_kits(version, kept)]
    return facts, _trouble(log, len(found))


def _stored(version: Version, fact: Fact, entry: Entry, weight: float, today: date) -> StoredFact:
    # A row names its own subject.
    note = "" if format_of(fact.path) == "jsonl" else version.config.live_path(fact.path)
    reason = "" if fact.reason in STOCK_REASONS else fact.reason
    said = searched_words(" ".join([fact.words, reason, *fact.when]).strip()).replace("[redacted]", "")
    words = searchable(said)
    around = (
        *fact.headings,
        *fact.categories,
        *columns_of(version, entry),
        *_words_of_targets(fact.words, words),
    )
    return StoredFact(
        id=fact.id,
        first_id=first_id(fact, version.config.aliases),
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
        wanted_when=_as_json(fact.when),
        linked_repo=fact.linked_repo,
        is_item=is_item(fact, entry),
        is_aside=fact.kind in ASIDES,
        weight=weight_of(fact, weight),
        own=_with_parts_of_names(words, said),
        titles=_titles(fact.path, (*around, *(line[-_OF_A_LEAD_IN:] for line in fact.context[-1:]))),
        length=words.count(" ") + 1,
    )


def is_item(fact: Fact, entry: Entry) -> bool:
    return bool(LIST_MARK.match(entry.text)) and fact.kind not in ASIDES


def columns_of(version: Version, entry: Entry) -> tuple[str, ...]:
    is_a_row = isinstance(entry.data, dict) and entry.is_record
    return _columns(tuple(entry.data), bookkeeping_names(version.config.aliases)) if is_a_row else ()


def searched_name(path: str) -> str:
    """Return a file's name, unless every memory has that."""
    stem = posixpath.splitext(posixpath.basename(path))[0]
    return "" if re.split(r"[\W_]", stem.lower())[0] in _COMMON_FILE_NAMES else stem


def weight_of(fact: Fact, of_its_file: float) -> float:
    return (1 if fact.is_signed else of_its_file) * (_OF_CODE if fact.kind == CODE else 1)


def weight_of_file(version: Version, path: str) -> float:
    """Tell by a file's path how sure it is to be memory."""
    if version.config.collections_of(path) or is_among_memories(path) or is_entry_file(path):
        return 1
    if is_working_document(path):
        return _OF_A_DOCUMENT
    return 1 if is_log(path) or version.role(path) == "state" else _OF_ANOTHER_NOTE


def _words_of_targets(written: str, own: str) -> list[str]:
    """Return the words that only a fact's links have."""
    linked = [word for target in link_targets(written) for word in words_in(target)]
    said = set(words_in(own)) if linked else ()
    return [word for word in linked if word not in said]


def _with_parts_of_names(words: str, written: str) -> str:
    return " ".join([words, *(part for parts in names_in(written).values() for part in parts)])


@lru_cache
def _columns(keys: tuple[str, ...], bookkeeping: frozenset[str]) -> tuple[str, ...]:
    """Return the names of a row's columns, but for those that every log has."""
    return tuple(
        key for key in keys if field_name(key) not in {*bookkeeping, *MAIN_FIELDS, "context", "reason"}
    )


def _trouble(log: Log, facts: int) -> str:
    version, path = log.version, log.path
    if version.scan(path).misencoded_line:
        return "it is not UTF-8"
    has_other_lines = log.format.startswith("json") and facts < version.scan(path).size.lines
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
def _titles(path: str, around: tuple[str, ...]) -> str:
    """Return the words around a fact as searched, with its file's name."""
    written = " ".join([searched_name(path), *around]).replace("[redacted]", "")
    return _with_parts_of_names(searchable(written), written)
