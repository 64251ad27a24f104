"""The record of what was removed on purpose."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from memtend.config.settings import FORGOTTEN_PATH
from memtend.facts.identity import key_of
from memtend.model.fact import Fact
from memtend.parse.entries import Entry
from memtend.parse.records import read_jsonl
from memtend.parse.signatures import IMPORTED, import_key
from memtend.repo.log import Log, LogEntry, log_of
from memtend.repo.references.resolve import families
from memtend.repo.version import Version


class Record(NamedTuple):
    date: str
    path: str
    hash: str
    reason: str
    earlier: tuple[str, ...] = ()
    """The hashes of the same entry in commits that a later gate may take as its base."""
    parts: tuple[str, ...] = ()
    """The ids of its facts, and the hashes of the passages that went with it. Others may have the like."""
    left: int = 0
    """How many identical entries stayed."""
    facts: tuple[str, ...] = ()
    """The keys and ids of the facts that may not come back, under another signature or another heading."""
    undone: bool = False
    """It only lets an undo through the gates. Nothing was forgotten."""

    def as_json(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value}


class Forgotten:
    """A version's records, and what they keep out of its notes and logs."""

    def __init__(self, version: Version) -> None:
        self._version = version
        rows = read_jsonl(version.text(FORGOTTEN_PATH)) if version.snapshot.is_file(FORGOTTEN_PATH) else ()
        self._every = [
            record for row in rows if isinstance(row, Entry) and (record := _read_record(row.data))
        ]
        self.records = [record for record in self._every if not record.undone]
        self._by_key = {key: record for record in self.records for key in record.facts}

    def hashes_since(self, base: "Forgotten") -> set[str]:
        """Return the hashes and ids of what may be missing from what a base had."""
        older = set(base._every)
        obeyed = (
            record for record in self.records if not record.left or self._copies_left(record) >= record.left
        )
        whole = (digest for record in obeyed for digest in (record.hash, *record.earlier))
        return {*whole, *(part for record in self._every if record not in older for part in record.parts)}

    def paths(self) -> set[str]:
        """Return the notes and logs for which a record holds."""
        return set(self._by_path)

    def ids_in(self, path: str) -> set[str]:
        """Return the ids of the facts that left a note or a log, among other hashes."""
        return {digest for record in self._of_family(path) for digest in (record.hash, *record.parts)}

    def kept_in(self, log: Log) -> list[tuple[Fact, Entry]]:
        """Return a file's facts without those that were forgotten, whatever brought them back."""
        lines = self.lines_in(log)
        return [(fact, entry) for fact, entry in log.facts if fact.line not in lines] if lines else log.facts

    def lines_in(self, log: Log) -> set[int]:
        """Return the lines of a file on which something forgotten stands."""
        return {line for entry, _ in self.come_back(log) for line in entry.lines}

    def come_back(self, log: Log) -> Iterator[tuple[LogEntry, Record]]:
        """Yield what a file has of the forgotten: whole entries, and facts within other entries."""
        records = self._records_for(log)
        # Another clone may have imported the same fact into another note.
        has_imports = bool(self._by_key) and f"{IMPORTED}:" in log.text.content
        if not (records or has_imports):
            return
        facts = self._banned_facts(log, has_imports)
        banned_lines = {fact.line for fact, _ in facts}
        covered: set[int] = set()
        for entry, record in _whole_entries(log, records, banned_lines):
            covered.update(entry.lines)
            yield entry, record
        others = {fact.line for fact, _ in log.facts} - banned_lines if facts else set()
        for entry in log.entries if facts and log.shape == "section" else ():
            within = [record for fact, record in facts if fact.line in entry.lines]
            if within and entry.line not in covered and others.isdisjoint(entry.lines):
                # Its title and its labels went with its last fact.
                covered.update(entry.lines)
                yield entry, within[0]
        for fact, record in facts:
            if fact.line not in covered:
                yield log.entry_on(fact.line, fact.last_line), record

    def _banned_facts(self, log: Log, has_imports: bool) -> list[tuple[Fact, Record]]:
        by_key = {key: record for record in self._of_family(log.path) for key in record.facts}
        return [
            (fact, banning)
            for fact, _ in (log.facts if by_key or has_imports else ())
            if (banning := by_key.get(fact.id) or by_key.get(key_of(fact)) or self._as_imported(fact))
        ]

    def _as_imported(self, fact: Fact) -> Record | None:
        return self._by_key.get(import_key(fact.text) or "")

    @cached_property
    def _by_path(self) -> dict[str, list[Record]]:
        """The records, under the path that each names and the one that its file has now."""
        by_path = defaultdict(list)
        for record in self.records:
            for path in dict.fromkeys([record.path, self._path_now(record)]):
                by_path[path].append(record)
        return by_path

    def _path_now(self, record: Record) -> str:
        """Return where git's renames have taken a record's file, or else the path that it names."""
        version = self._version
        rename = None if record.path in version.snapshot.nodes else version.history.rename_of(record.path)
        return version.config.live_path(rename.path) if rename else record.path

    def _of_family(self, path: str) -> list[Record]:
        return self._by_path.get(self._version.config.live_path(path), [])

    def _records_for(self, log: Log) -> list[Record]:
        """Return the records that apply to a file."""
        # A row is the same in any file of its collection. The same words in another note are not.
        if log.format != "jsonl":
            return self._of_family(log.path)
        config = self._version.config
        collections = set(config.collections_of(log.path))
        return [
            record
            for path, records in self._by_path.items()
            if path == config.live_path(log.path) or not collections.isdisjoint(config.collections_of(path))
            for record in records
        ]

    def _copies_left(self, record: Record) -> int:
        family = self._version.shared(families).get(self._path_now(record), ())
        entries = (entry for path in family for entry in log_of(self._version, path).entries)
        return sum(bool(entry.hashes & {record.hash, *record.earlier}) for entry in entries)


def _whole_entries(
    log: Log, records: list[Record], banned_lines: set[int]
) -> Iterator[tuple[LogEntry, Record]]:
    """Yield the entries that have a record's hash, beyond the identical ones that it let stay."""
    by_hash = {digest: record for record in records for digest in (record.hash, *record.earlier)}
    copies: dict[Record, list[LogEntry]] = defaultdict(list)
    for entry in log.entries:
        for record in {by_hash[digest] for digest in entry.hashes if digest in by_hash}:
            copies[record].append(entry)
    for record, entries in copies.items():
        # Of identical entries, those that have no forgotten fact are the ones that stayed.
        entries.sort(key=lambda entry: not banned_lines.isdisjoint(entry.lines))
        yield from ((entry, record) for entry in entries[record.left :])


def _read_record(row: Any) -> Record | None:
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
        _hashes(row.get("facts")),
        row.get("undone") is True,
    )


def _hashes(value: Any) -> tuple[str, ...]:
    return tuple(map(str, value)) if isinstance(value, list) else ()
