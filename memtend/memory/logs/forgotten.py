"""The record of entries that were removed on purpose."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from memtend.config.settings import FORGOTTEN_PATH
from memtend.memory.log import LogEntry, log_of
from memtend.memory.references.resolve import families
from memtend.memory.version import Version
from memtend.parse.entries import Entry
from memtend.parse.records import read_jsonl


class Record(NamedTuple):
    date: str
    path: str
    hash: str
    reason: str
    earlier: tuple[str, ...] = ()
    """The hashes of the same entry in commits that a later gate may take as its base."""
    parts: tuple[str, ...] = ()
    """The hashes of the shorter passages that went with it. Other entries may have the like."""
    left: int = 0
    """How many identical entries stayed."""

    def as_json(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value}


class Forgotten:
    def __init__(self, version: Version) -> None:
        self._version = version
        rows = read_jsonl(version.text(FORGOTTEN_PATH)) if version.snapshot.is_file(FORGOTTEN_PATH) else ()
        self.records = [record for row in rows if isinstance(row, Entry) and (record := _record(row.data))]

    def hashes_since(self, base: "Forgotten") -> set[str]:
        """Return the hashes of the entries that may be missing from what a base had."""
        older = set(base.records)
        kept_to = (each for each in self.records if not each.left or self._copies(each) >= each.left)
        whole = (each for record in kept_to for each in (record.hash, *record.earlier))
        return {*whole, *(part for record in self.records if record not in older for part in record.parts)}

    def paths(self) -> set[str]:
        return {record.path for record in self.records}

    def come_back(self, path: str) -> Iterator[tuple[LogEntry, Record]]:
        config = self._version.config
        collections = set(config.collections_of(path))
        by_hash = {
            each: record
            for record in self.records
            if record.path == config.live_path(path) or collections & set(config.collections_of(record.path))
            for each in (record.hash, *record.earlier)
        }
        copies: dict[Record, list[LogEntry]] = defaultdict(list)
        for entry in log_of(self._version, path).entries if by_hash else ():
            for record in {by_hash[each] for each in entry.hashes if each in by_hash}:
                copies[record].append(entry)
        for record, entries in copies.items():
            yield from ((entry, record) for entry in entries[record.left :])

    def _copies(self, record: Record) -> int:
        logs = (log_of(self._version, path) for path in self._version.shared(families).get(record.path, ()))
        return sum(bool(each.hashes & {record.hash, *record.earlier}) for log in logs for each in log.entries)


def _record(row: Any) -> Record | None:
    if not isinstance(row, dict) or not all(isinstance(row.get(key), str) for key in ("path", "hash")):
        return None
    return Record(
        str(row.get("date", "")),
        row["path"],
        row["hash"],
        str(row.get("reason", "")),
        _hashes(row.get("earlier")),
        _hashes(row.get("parts")),
        row["left"] if isinstance(row.get("left"), int) else 0,
    )


def _hashes(value: Any) -> tuple[str, ...]:
    return tuple(map(str, value)) if isinstance(value, list) else ()
