"""The released types for an entry, of which `LogEntry` and `Fact` are left."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from memtend.checks import _upkeep
from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.memory import tracing
from memtend.memory.log import LogEntry, entries_of, log_of
from memtend.memory.version import Version
from memtend.model.report_parts import Report
from memtend.model.stories import Event
from memtend.notes.entries import Entry
from memtend.notes.file_kinds import is_plain_note
from memtend.notes.signatures import agent_in
from memtend.notes.status import gist_of, text_of
from memtend.repo.changes import Step
from memtend.repo.snapshot import Snapshot
from memtend.reports import report as _report


class Memory(NamedTuple):
    path: str
    entry: Entry
    day: date | None


class Listed(NamedTuple):
    path: str
    line: int
    day: date | None
    agent: str
    kind: str
    text: str


class Files(tracing.Files):
    def __init__(self, context: Version, snapshot: Snapshot) -> None:
        super().__init__(context, snapshot)

    def version(self, path: str, entry: Entry) -> tracing.Wording:
        return self.wording(path, entry)

    def versions(self, path: str, like: str, *, whole: bool) -> list[tracing.Wording]:
        return self.wordings(path, like, "file" if whole else "entry")

    def is_whole(self, path: str, entry: Entry) -> bool:
        spans_it = entry.line == 1 and entry.last_line >= len(self.lines(path)) - 1
        return spans_it and log_of(self._version, path).shape == "file"


def _as_memory(entry: LogEntry) -> Memory:
    return Memory(entry.log.path, entry.entry, entry.day)


def memories_of(context: Version, collection: str) -> list[Memory]:
    return list(map(_as_memory, entries_of(context, collection)))


def memories_in(context: Version, path: str) -> Iterator[Memory]:
    return map(_as_memory, log_of(context, path).collection_entries)


def corrections(context: Version) -> list[Memory]:
    return list(map(_as_memory, _upkeep.corrections(context)))


def last_upkeep(context: Check, kind: _upkeep.Kind) -> Memory | None:
    entry = _upkeep.last_upkeep(context, kind)
    return _as_memory(entry) if entry else None


def as_listed(context: Version, memory: Memory) -> Listed:
    path, entry, day = memory
    aliases, collections = context.config.aliases, context.config.collections_of(path)
    kinds = [
        *(text_of(entry, name, aliases) for name in ("kind", "type")),
        *(each.name for each in collections),
        "note",
    ]
    kind = next(each for each in kinds if re.fullmatch(r"[\w -]+", each)).casefold()
    return Listed(path, entry.line, day, agent_in(entry, aliases) or "", kind, gist_of(entry, aliases))


def listed_entries(context: Version) -> tuple[Listed, ...]:
    paths = [path for path in context.files if context.config.collections_of(path) or is_plain_note(path)]
    listed = [as_listed(context, memory) for path in paths for memory in memories_in(context, path)]
    return tuple(sorted(listed, key=lambda each: (each.day or date.min, each.line), reverse=True))


def trace(context: Version, memories: Sequence[Memory], steps: Iterable[Step]) -> list[list[Event]]:
    files = Files(context, context.snapshot)
    traced = [
        tracing.Traced(path, entry, "file" if files.is_whole(path, entry) else "entry")
        for path, entry, _ in memories
    ]
    return tracing.trace(context, traced, steps)


def full_report(checker: Checker, context: Any) -> Report:
    """The released report lists entries, where today's lists facts."""
    made = _report.full_report(checker, context)
    entries: Any = listed_entries(context.version)
    return made._replace(checkup=made.checkup and made.checkup._replace(entries=entries))
