"""A store of JSON values under the git directory. Any fault in it is a miss, never a different result."""

import json
import os
import sqlite3
import sys
import time
import zlib
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import Any

import memtend

_KEEP_DAYS = 30
_LOCK_WAIT_SECONDS = 0.2
# SQLite's own message can quote the damaged bytes, and a damaged length can be of any size.
_DAMAGE_ERRORS = (sqlite3.Error, UnicodeDecodeError, MemoryError)


@cache
def installation() -> str:
    """Return a digest that differs between installations, and changes with an upgrade."""
    file = os.stat(memtend.__file__)
    traits = (memtend.__version__, memtend.__file__, file.st_ino, file.st_mtime_ns, sys.version)
    return f"{zlib.crc32(ascii(traits).encode()):08x}"


class Cache:
    def __init__(self, folder: Path | None, version: str) -> None:
        """Open the store, and delete those of any other `version`. With no folder, nothing is stored."""
        self._file = folder / f"facts-{version}.sqlite" if folder else None
        if self._file is not None and not self._file.exists() and any(self._file.parent.glob("facts-*")):
            _delete_databases(self._file.parent)
        self._today = int(time.time() // 86400)
        self._unsaved: dict[str, bytes] = {}
        self._used_keys: list[str] = []
        self._reader: sqlite3.Connection | None = None
        if self._file is not None and self._file.is_file():
            with suppress(*_DAMAGE_ERRORS):
                self._reader = sqlite3.connect(self._file, timeout=_LOCK_WAIT_SECONDS)
                self._reader.execute("BEGIN")

    def get(self, key: str) -> Any:
        if self._reader is None:
            return None
        key = f"{installation()} {key}"
        try:
            query = "SELECT value, checksum, used FROM facts WHERE key = ?"
            row = self._reader.execute(query, (key,)).fetchone()
        except _DAMAGE_ERRORS:
            self._close_reader()
            return None
        if row is None or not isinstance(row[0], bytes) or row[1] != _checksum(key, row[0]):
            return None
        if row[2] != self._today:
            self._used_keys.append(key)
        return json.loads(row[0])

    def put(self, key: str, value: Any) -> None:
        if self._file is not None:
            self._unsaved[f"{installation()} {key}"] = json.dumps(value, separators=(",", ":")).encode()

    def close(self) -> None:
        """Write what is new, and drop what has not been used for a month."""
        self._close_reader()
        if self._file is None or not (self._unsaved or self._used_keys):
            return
        try:
            self._save(self._file)
        except (OSError, sqlite3.OperationalError):
            pass  # Locked, read-only or full: the next run reads the files again.
        except _DAMAGE_ERRORS:
            with suppress(OSError):
                self._file.unlink()

    def erase(self, folder: Path | None) -> None:
        """Delete all that is stored in a folder, also by a run that uses no cache. Store nothing more."""
        self._close_reader()
        if folder is not None:
            _delete_databases(folder)
        self.store_nothing()

    def store_nothing(self) -> None:
        """Drop what is not written yet. What is stored can still be read, and erased."""
        self._file = None

    def _close_reader(self) -> None:
        if self._reader is not None:
            self._reader.close()
            self._reader = None

    def _save(self, file: Path) -> None:
        file.parent.mkdir(exist_ok=True)
        with closing(sqlite3.connect(file, timeout=_LOCK_WAIT_SECONDS)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, value, checksum, used)")
            database.executemany(
                "INSERT OR REPLACE INTO facts VALUES (?, ?, ?, ?)",
                ((key, value, _checksum(key, value), self._today) for key, value in self._unsaved.items()),
            )
            if self._used_keys:
                used = ((self._today, key) for key in self._used_keys)
                database.executemany("UPDATE facts SET used = ? WHERE key = ?", used)
                database.execute("DELETE FROM facts WHERE used < ?", (self._today - _KEEP_DAYS,))


def _delete_databases(folder: Path) -> None:
    """Delete every database in a folder, the search index included."""
    # Deleting rows would not do: SQLite keeps their words in the file for a while.
    for file in list(folder.glob("*.sqlite*")):
        with suppress(OSError):
            file.unlink()


def _checksum(key: str, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key.encode()))
