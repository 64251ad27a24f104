"""The facts of each blob, worked out once and kept between runs."""

import json
from collections.abc import Callable, Mapping
from hashlib import sha1
from pathlib import Path
from typing import Any, TypeVar

from memtend.cache.code import Code, installed_code
from memtend.cache.pieces import joined_contents, joined_scans, pieces_of
from memtend.cache.store import Cache
from memtend.config.settings import FORGOTTEN_PATH
from memtend.git.snapshot import Snapshot
from memtend.leaks.credentials import masked
from memtend.leaks.names import any_name_leaks
from memtend.model.errors import UnreadableError
from memtend.model.regex import regex
from memtend.parse.file_kinds import format_of
from memtend.parse.repeats import repeated_rows
from memtend.parse.text import Text
from memtend.reading.content import UNREAD, Content, Reading, read_content
from memtend.reading.scan import Scan, readable, scan_file

_Record = TypeVar("_Record", Scan, Content)

_BETWEEN_NAMES = regex(r'\\u0000|\\[nt]|"')


class CachedReader:
    def __init__(self, cache_folder: Path | None, forgotten: bytes = b"") -> None:
        """`forgotten` is the working tree's record of forgotten facts. Nothing stored is older than it."""
        self._forgotten = set(forgotten.split())
        self._cache = Cache(cache_folder, sha1(b" ".join(sorted(self._forgotten))).hexdigest()[:12])
        self._records_seen: set[str | None] = set()
        self.code = installed_code(self._cache) if cache_folder else Code()
        self.is_stored = cache_folder is not None
        self._last_read = ("", b"")
        self._last_pieces: list[tuple[str, bytes]] | None = None
        self._kept: dict[str, Any] = {}
        self.known: dict[str, Any] = {}

    def close(self) -> None:
        for key, value in self._kept.items():
            if not _names_a_leak(value):
                self._cache.put(self._stored_as(key), value)
        self._cache.close()

    def erase(self) -> None:
        """Delete all that is stored, and store nothing of what has been read."""
        self._cache.erase()

    def scan(self, snapshot: Snapshot, path: str) -> Scan:
        file_format = format_of(path)
        self._store_nothing_if_older(snapshot)

        def scan() -> Scan:
            if file_format == "jsonl" and len(pieces := self._pieces(snapshot, path)) > 1:
                return joined_scans([self._scan_of(*each) for each in pieces], self._read(snapshot, path))
            return scan_file(self._read(snapshot, path), file_format)

        return self._recall(_scan_key(snapshot, path), Scan, scan)

    def has_scanned(self, snapshot: Snapshot, path: str) -> bool:
        self._store_nothing_if_older(snapshot)
        return self._finds(_scan_key(snapshot, path), Scan)

    def adopt(self, known: Mapping[str, Any]) -> None:
        """Take in what another process has worked out."""
        self.known.update(known)
        for key, record in known.items():
            self._cache.put(self._stored_as(key), record)

    def content(self, snapshot: Snapshot, path: str, reading: Reading) -> Content:
        def read() -> Content:
            if self.scan(snapshot, path).misencoded_line:
                return UNREAD
            if reading.format == "jsonl" and len(pieces := self._pieces(snapshot, path)) > 1:
                content = joined_contents(
                    [self.content_of_piece(*each, reading) for each in pieces],
                    [self._scan_of(*each) for each in pieces],
                )
            else:
                content = read_content(self.text(snapshot, path), reading)
            if reading.format == "jsonl":
                return content._replace(repeats=tuple(repeated_rows(self._read(snapshot, path))))
            return content

        return self._recall(f"content {snapshot.nodes[path].object_id} {reading.identity}", Content, read)

    def unread_pieces(self, snapshot: Snapshot, path: str) -> list[tuple[str, bytes]]:
        return [
            (key, piece)
            for key, piece in self._pieces(snapshot, path)
            if not self._finds(f"scan {key}", Scan)
        ]

    def content_of_piece(self, key: str, piece: bytes, reading: Reading) -> Content:
        def read() -> Content:
            return read_content(_masked(piece, self._scan_of(key, piece)), reading)

        return self._recall(f"content {key} {reading.identity}", Content, read)

    def text(self, snapshot: Snapshot, path: str) -> Text:
        """Return a file's text with its credentials masked, so that no message or cached fact holds one."""
        return _masked(self._read(snapshot, path), self.scan(snapshot, path))

    def kept(self, key: str) -> Any:
        return self._kept[key] if key in self._kept else self._cache.get(self._stored_as(key))

    def keep(self, key: str, value: Any) -> None:
        self._kept[key] = value

    def once(self, key: str, snapshot: Snapshot, path: str, work_out: Callable[[], Any]) -> Any:
        """What follows from a file with a credential in it could hold that, so it is not stored."""
        file = snapshot.file_at(path)
        try:
            may_store = file is not None and not self.scan(snapshot, file).credentials
        except UnreadableError:
            may_store = False
        if file is None or not may_store:
            return work_out()
        key = f"{key} {snapshot.nodes[file].object_id}"
        if key not in self.known:
            self.known[key] = self._cache.get(self._stored_as(key))
            if self.known[key] is None:
                self.known[key] = [work_out()]
                self._cache.put(self._stored_as(key), self.known[key])
        return self.known[key][0]

    def _store_nothing_if_older(self, snapshot: Snapshot) -> None:
        """A version from before a fact was forgotten, such as a gate's base, still has its words."""
        if self._forgotten and (record := snapshot.file_id(FORGOTTEN_PATH)) not in self._records_seen:
            self._records_seen.add(record)
            if record is None or not self._forgotten <= set(snapshot.read(FORGOTTEN_PATH).split()):
                self._cache.store_nothing()

    def _stored_as(self, key: str) -> str:
        """A key's first word says what kind of value it is."""
        code = self.code
        kinds = {"scan": code.scans, "content": code.contents, "history": code.history}
        return f"{kinds.get(key.partition(' ')[0], code.everything)} {key}"

    def _read(self, snapshot: Snapshot, path: str) -> bytes:
        object_id = snapshot.nodes[path].object_id
        if self._last_read[0] != object_id or not object_id:
            self._last_read, self._last_pieces = (object_id, snapshot.read(path)), None
        return self._last_read[1]

    def _pieces(self, snapshot: Snapshot, path: str) -> list[tuple[str, bytes]]:
        content = self._read(snapshot, path)
        if self._last_pieces is None:
            self._last_pieces = [(f"piece {sha1(each).hexdigest()}", each) for each in pieces_of(content)]
        return self._last_pieces

    def _scan_of(self, key: str, piece: bytes) -> Scan:
        return self._recall(f"scan {key}", Scan, lambda: scan_file(piece, "jsonl"))

    def _recall(self, key: str, kind: type[_Record], work_out: Callable[[], _Record]) -> _Record:
        if not self._finds(key, kind):
            self.known[key] = work_out()
            self._cache.put(self._stored_as(key), self.known[key])
        record: _Record = self.known[key]
        return record

    def _finds(self, key: str, kind: type[_Record]) -> bool:
        if key not in self.known and (stored := self._cache.get(self._stored_as(key))) is not None:
            self.known[key] = kind.restore(stored)
        return key in self.known


def _names_a_leak(value: Any) -> bool:
    """A kept value can hold paths. One with a token or an id in a path is worked out again each time."""
    return any_name_leaks(set(_BETWEEN_NAMES.split(json.dumps(value, ensure_ascii=False))))


def _scan_key(snapshot: Snapshot, path: str) -> str:
    return f"scan {snapshot.nodes[path].object_id} {format_of(path)}"


def _masked(content: bytes, scan: Scan) -> Text:
    return Text(masked(readable(content), [(found.start, found.end) for found in scan.credentials]))
