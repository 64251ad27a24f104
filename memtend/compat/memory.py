"""The released types for an entry, of which `LogEntry` and `Fact` are left."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from memtend.checks import _upkeep
from memtend.engine.check import Check
from memtend.memory import tracing
from memtend.memory.log import LogEntry, entries_of, log_of
from memtend.memory.version import Version
from memtend.model.report_parts import Listed
from memtend.model.story import Event
from memtend.notes.entries import Entry
from memtend.repo.changes import Step
from memtend.reports import tallies


class Memory(NamedTuple):
    path: str
    entry: Entry
    day: date | None


Wording = tracing._Wording


def _as_memory(entry: LogEntry) -> Memory:
    return Memory(entry.log.path, entry.entry, entry.day)


def _as_entry(context: Version, memory: Memory) -> LogEntry:
    log, entry = log_of(context, memory.path), memory.entry
    return LogEntry(
        log, entry.line, log.text.offset(entry.line), log.text.offset(entry.line) + len(entry.text), entry
    )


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
    return tallies.as_listed(context, _as_entry(context, memory))


def trace(context: Version, memories: Sequence[Memory], steps: Iterable[Step]) -> list[list[Event]]:
    return tracing.trace(context, [_as_entry(context, each) for each in memories], steps)
