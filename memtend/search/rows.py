"""Reads files into the index's rows, on several cores where there are many."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache, partial
from typing import Any, NamedTuple

from memtend.cache.reader import CachedReader
from memtend.git.forks import in_order
from memtend.git.snapshot import Node, Snapshot
from memtend.migrations import first_id
from memtend.model.fact import Fact, without_a_day_to_come
from memtend.parse.parsed_blocks import TOO_DEEP
from memtend.parse.setting import LIST_MARK
from memtend.parse.words import searched_words
from memtend.repo.log import Log
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.version import Version
from memtend.search.tokens import searchable

_BYTES_AT_ONCE = 500_000
_BYTES_TO_WARM_UP = 3000
_ENTRY_STEMS = ("memory", "index", "readme", "episodes", "notes")


class Part(NamedTuple):
    """A file, or a piece of a long log. It is read again only when its key changes."""

    path: str
    key: str
    content: bytes


class Read(NamedTuple):
    rows: list[tuple[Any, ...]]
    """As the table `facts` has them, from `line` on."""
    words: list[tuple[str, str]]
    """Each fact's own, and those of its titles."""
    trouble: str = ""


def read_parts(version: Version, parts: Sequence[Part], today: date) -> Iterator[tuple[Part, Read]]:
    batches = list(_batches(parts))
    # The copies of this process would each load the readers and compile their patterns anew.
    if len(batches) > 1:
        _read(version, parts[0]._replace(content=parts[0].content[:_BYTES_TO_WARM_UP]), today)
    jobs = [partial(_read_all, version, batch, today) for batch in batches]
    for batch, reads in zip(
        version.workspace.progress(batches, "batches of files"), in_order(jobs), strict=True
    ):
        yield from zip(batch, reads, strict=True)


def words_of(fact: Fact) -> tuple[str, str]:
    """The index has to be given the same again, to take a fact out."""
    own = searched_words(f"{fact.words} {fact.reason}" if fact.reason else fact.words)
    return searchable(own.replace("[redacted]", "")), _titles(fact.path, fact.headings)


def _batches(parts: Sequence[Part]) -> Iterator[list[Part]]:
    batch, size = [], 0
    for each in parts:
        batch.append(each)
        if (size := size + len(each.content)) >= _BYTES_AT_ONCE:
            yield batch
            batch, size = [], 0
    yield batch


def _read_all(version: Version, parts: Sequence[Part], today: date) -> list[Read]:
    return [_read(version, each, today) for each in parts]


def _read(version: Version, part: Part, today: date) -> Read:
    path, aliases = part.path, version.config.aliases
    snapshot = Snapshot("folder", {path: Node("file", part.key)}, lambda *_: part.content)
    log = Log(Version(version.workspace, snapshot, version.config, CachedReader(None)), path)
    rows, words, as_json = [], [], cache(_as_json)
    for fact, entry in version.shared(Forgotten).kept_in(log):
        day = without_a_day_to_come(fact, today).date
        words.append(own := words_of(fact))
        rows.append((
            fact.line, fact.last_line, fact.id, fact.text, as_json(fact.headings), fact.agent,
            day and day.toordinal(), fact.status, fact.kind, as_json(fact.categories),
            " ".join(fact.supersedes), fact.pinned, as_json(fact.context),
            None if fact.words == fact.text else fact.words, fact.expires and fact.expires.toordinal(),
            fact.reason, bool(LIST_MARK.match(entry.text)), own[0].count(" ") + 1, first_id(fact, aliases),
        ))  # fmt: skip
    return Read(rows, words, _trouble(log, len(log.facts)))


def _trouble(log: Log, facts: int) -> str:
    version, path = log.version, log.path
    if version.scan(path).misencoded_line:
        return "it is not UTF-8"
    if log.format == "markdown" and any(flaw.message == TOO_DEEP for flaw in log.note.blocks.flaws):
        return "its lists or quotes are nested too deeply"
    has_other_lines = log.format.startswith("json") and facts < version.scan(path).size.lines
    is_flawed = has_other_lines and any(each.severity == "error" for each in version.content(path).flaws)
    return version.unreadable.get(path) or "not all of it parses" * is_flawed


def _as_json(texts: tuple[str, ...]) -> str:
    return json.dumps(texts) if texts else ""


@cache
def _titles(path: str, headings: tuple[str, ...]) -> str:
    """A file's name counts as a title, unless every memory has a file of that name."""
    stem = posixpath.splitext(posixpath.basename(path))[0]
    name = "" if re.split(r"[\W_]", stem.lower())[0] in _ENTRY_STEMS else stem
    return searchable(" ".join([name, *headings]))
