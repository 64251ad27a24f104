"""Reads each blob once. What is small and often needed is kept between runs."""

import json
import zlib
from collections.abc import Callable, Iterable, Mapping
from hashlib import sha1
from pathlib import Path
from typing import Any

from memtend.cache import Cache
from memtend.config.settings import FORGOTTEN_PATH
from memtend.git.snapshot import Snapshot
from memtend.leaks.credentials import masked
from memtend.leaks.names import any_name_leaks
from memtend.model.errors import UnreadableError
from memtend.model.regex import regex
from memtend.parse.document import Document
from memtend.parse.file_kinds import format_of
from memtend.parse.references import Reference
from memtend.parse.text import Text
from memtend.reading.pieces import joined_scans, pieces_of
from memtend.reading.scan import Scan, readable, scan_file

_BETWEEN_JSON_NAMES = regex(r'\\u0000|\\[nt]|"')
# A parsed note takes about ten times its text.
_CHARACTERS_HELD = 4_000_000
_FEWEST_DOCUMENTS_HELD = 8


class Reader:
    """Gives the scan, the document and the references of a file, from a cache where it can."""

    def __init__(self, cache_folder: Path | None, forgotten: bytes = b"") -> None:
        """`forgotten` is the working tree's record of forgotten facts. Nothing stored is older than it."""
        self.is_stored = cache_folder is not None
        self._forgotten = set(forgotten.split())
        self._cache = Cache(cache_folder, sha1(b" ".join(sorted(self._forgotten))).hexdigest()[:12])
        self._forgotten_files_seen: set[str | None] = set()
        self._last_read = ("", b"")
        self._documents: dict[tuple[str, str, bool], Document] = {}
        self._characters_held = 0
        self._in_memory: dict[str, Any] = {}
        self._with_paths: dict[str, Any] = {}

    def close(self) -> None:
        for key, value in self._with_paths.items():
            # A value with a token or an id in one of its paths is worked out again each time.
            if not any_name_leaks(set(_BETWEEN_JSON_NAMES.split(json.dumps(value, ensure_ascii=False)))):
                self._cache.put(key, value)
        self._cache.close()

    def erase(self, cache_folder: Path | None) -> None:
        """Delete all that is stored, and store nothing of what has been read."""
        self._cache.erase(cache_folder)

    def scan(self, snapshot: Snapshot, path: str) -> Scan:
        """Return what the search for leaks finds in a file, with its size and encoding."""
        file_format = format_of(path)

        def compute() -> Scan:
            content = self._read(snapshot, path)
            if file_format == "jsonl" and len(pieces := pieces_of(content)) > 1:
                return joined_scans(list(map(self._scan_of_piece, pieces)), content)
            return scan_file(content, file_format)

        key = f"scan {snapshot.nodes[path].object_id} {file_format}"
        found: Scan = self._stored(key, compute, Scan.restore)
        return found

    def document(self, snapshot: Snapshot, path: str, *, is_in_a_collection: bool) -> Document:
        """Return a file's document, with its credentials masked so that no message or cache holds one."""
        key = (snapshot.nodes[path].object_id, format_of(path), is_in_a_collection)
        if document := self._documents.pop(key, None):
            self._documents[key] = document
            return document
        content, scan = self._read(snapshot, path), self.scan(snapshot, path)
        text = Text(masked(readable(content), [(found.start, found.end) for found in scan.credentials]))
        file_format = "other" if scan.misencoded_line else format_of(path)
        document = self._documents[key] = Document(text, file_format, is_in_a_collection=is_in_a_collection)
        self._characters_held += len(text.content)
        while self._characters_held > _CHARACTERS_HELD and len(self._documents) > _FEWEST_DOCUMENTS_HELD:
            self._characters_held -= len(self._documents.pop(next(iter(self._documents))).text.content)
        return document

    def references(self, snapshot: Snapshot, path: str, *, is_in_a_collection: bool) -> list[Reference]:
        references: list[Reference] = self._stored(
            f"references {snapshot.nodes[path].object_id} {format_of(path)} {is_in_a_collection}",
            lambda: self.document(snapshot, path, is_in_a_collection=is_in_a_collection).references,
            lambda stored: list(map(Reference._make, stored)),
        )
        return references

    def by_file(
        self,
        name: str,
        snapshot: Snapshot,
        paths: Iterable[str],
        compute: Callable[[list[str]], Mapping[str, str]],
    ) -> dict[str, str]:
        """Return a short text for those of very many files that have one, in a single look-up.

        `compute` is given only the files that have changed since the last call with this name.
        """
        nodes = snapshot.nodes
        stamps = {
            path: f"{zlib.crc32(path.encode(errors='surrogateescape')):x}{nodes[path].object_id[:12]}"
            for path in paths
        }
        known: dict[str, str] = self._in_memory.get(name) or self._cache.get(name) or {}
        if changed := [path for path, stamp in stamps.items() if stamp not in known]:
            texts = compute(changed)
            known = {stamp: known.get(stamp) or texts.get(path, "") for path, stamp in stamps.items()}
            self._cache.put(name, known)
        self._in_memory[name] = known
        return {path: known[stamp] for path, stamp in stamps.items() if known[stamp]}

    def kept(self, key: str) -> Any:
        """Return the value that `keep` has stored under a key, in this run or an earlier one."""
        return self._with_paths[key] if key in self._with_paths else self._cache.get(key)

    def keep(self, key: str, value: Any) -> None:
        """Store a JSON value that may hold paths."""
        self._with_paths[key] = value

    def once(self, key: str, snapshot: Snapshot, path: str, compute: Callable[[], Any]) -> Any:
        """Return a JSON value that follows from one file. If the file has a credential, it is not stored."""
        file = snapshot.file_at(path)
        try:
            may_store = file is not None and not self.scan(snapshot, file).credentials
        except UnreadableError:
            may_store = False
        if file is None or not may_store:
            return compute()
        return self._stored(f"{key} {snapshot.nodes[file].object_id}", lambda: [compute()], list)[0]

    def _stored(self, key: str, compute: Callable[[], Any], restore: Callable[[Any], Any]) -> Any:
        """Return a value from memory or from the cache, or else compute and store it."""
        if key not in self._in_memory:
            if (stored := self._cache.get(key)) is not None:
                self._in_memory[key] = restore(stored)
            else:
                self._in_memory[key] = compute()
                self._cache.put(key, self._in_memory[key])
        return self._in_memory[key]

    def _scan_of_piece(self, piece: bytes) -> Scan:
        key = f"piece {sha1(piece).hexdigest()}"
        scan: Scan = self._stored(key, lambda: scan_file(piece, "jsonl"), Scan.restore)
        return scan

    def _read(self, snapshot: Snapshot, path: str) -> bytes:
        self._store_nothing_if_older(snapshot)
        object_id = snapshot.nodes[path].object_id
        if self._last_read[0] != object_id or not object_id:
            self._last_read = (object_id, snapshot.read(path))
        return self._last_read[1]

    def _store_nothing_if_older(self, snapshot: Snapshot) -> None:
        """Stop storing once a snapshot is read that is older than a forgetting."""
        # A version from before a fact was forgotten, such as a gate's base, still has its words.
        if self._forgotten and (record := snapshot.file_id(FORGOTTEN_PATH)) not in self._forgotten_files_seen:
            self._forgotten_files_seen.add(record)
            if record is None or not self._forgotten <= set(snapshot.read(FORGOTTEN_PATH).split()):
                self._cache.store_nothing()
