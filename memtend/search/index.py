"""The index of a working tree's facts: an SQLite file that follows from them, and can be deleted."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from memtend.config.settings import FORGOTTEN_PATH
from memtend.facts.status import on_day
from memtend.model.errors import MemtendError
from memtend.model.fact import NOTICE_DAYS, Fact
from memtend.model.finding import Skipped
from memtend.model.wording import listed
from memtend.parse.text import digest
from memtend.repo.version import Version
from memtend.search.tokens import TOKENIZER

_Answer = TypeVar("_Answer")

_LOCK_WAIT_SECONDS = 2
DAMAGE = (sqlite3.Error, OSError, ValueError, TypeError, LookupError, OverflowError, MemoryError)
"""What reading a damaged file can raise. A fault of memtend's own comes again without the file."""
_TABLES = (
    "state (name PRIMARY KEY, value)",
    "parts (id INTEGER PRIMARY KEY, path, key, lines_above, first, last, trouble)",
    """facts (number INTEGER PRIMARY KEY, part, line, last_line, id, text, headings, agent, day, marked, kind,
       categories, supersedes, pinned, context, said, last_day, marked_reason, is_item, length, first_id,
       status, reason, by_git DEFAULT 0)""",
    "successors (old, number, PRIMARY KEY (old, number)) WITHOUT ROWID",
)
_ROW = """SELECT number, path, line + lines_above, last_line + lines_above, facts.id, text, headings, agent,
    day, {status}, kind, categories, supersedes, pinned, context, said, last_day, {reason}, is_item, length
    FROM facts JOIN parts ON parts.id = part WHERE """
_SETTLED = _ROW.format(status="coalesce(status, marked)", reason="coalesce(reason, marked_reason)")
_AS_MARKED = _ROW.format(status="marked", reason="marked_reason")


class Row(NamedTuple):
    number: int
    """Facts that follow each other in a file have numbers that do."""
    fact: Fact
    is_item: bool
    length: int


class Index:
    def __init__(self, database: sqlite3.Connection, version: Version, today: date) -> None:
        self.database, self.version, self.today = database, version, today
        self._rows: dict[int, Row] = {}

    def state(self, name: str) -> Any:
        found = self.database.execute("SELECT value FROM state WHERE name = ?", (name,)).fetchone()
        return found and json.loads(found[0])

    def rows(self, numbers: Iterable[int]) -> dict[int, Row]:
        wanted = list(numbers)
        if missing := [each for each in wanted if each not in self._rows]:
            self._rows |= {
                each.number: each for each in self.where(f"number IN ({', '.join(map(str, missing))})")
            }
        return {each: self._rows[each] for each in wanted if each in self._rows}

    def where(self, condition: str, values: Sequence[object] = ()) -> list[Row]:
        rows = map(_row, self.database.execute(_SETTLED + condition, values))
        return [row._replace(fact=on_day(row.fact, self.today)) if row.fact.expires else row for row in rows]

    def as_marked(self, condition: str, values: Sequence[object] = ()) -> list[Row]:
        """Like `where`, but other facts and the day have had no say in their status."""
        return list(map(_row, self.database.execute(_AS_MARKED + condition, values)))

    def successors_of(self, ids: Iterable[str]) -> list[Row]:
        named = "SELECT number FROM successors WHERE old IN (SELECT value FROM json_each(?))"
        return self.where(f"number IN ({named})", [json.dumps(list(ids))])

    def skipped(self) -> tuple[Skipped, ...]:
        return tuple(
            Skipped("recall", f"{listed(paths, limit=3)}: {why}")
            for why, paths in self.state("troubles").items()
        )


def _row(stored: tuple[Any, ...]) -> Row:
    number, path, line, last_line, fact_id, text, headings, agent, day, status, kind = stored[:11]
    categories, supersedes, pinned, context, words, last_day, reason, is_item, length = stored[11:]
    fact = Fact(
        fact_id, text, path, line, last_line, _texts(headings), agent, day and date.fromordinal(day), status,
        kind, _texts(categories), tuple(supersedes.split()), bool(pinned), _texts(context), words or text,
        last_day and date.fromordinal(last_day), reason,
    )  # fmt: skip
    return Row(number, fact, is_item, length)


def _texts(stored: str) -> tuple[str, ...]:
    return tuple(json.loads(stored)) if stored else ()


def with_index(version: Version, today: date, ask: Callable[[Index], _Answer]) -> _Answer:
    """Bring the index up to date, and ask it. A damaged one is rebuilt, and a locked one bypassed."""
    file = _file_of(version)
    for _ in range(2) if file else ():
        assert file is not None
        try:
            return _asked(file, version, today, ask)
        except DAMAGE as error:
            if "locked" in str(error):
                break
            _remove([file, *file.parent.glob(f"{file.name}-*")])
    try:
        return _asked(None, version, today, ask)
    except sqlite3.OperationalError as error:
        raise MemtendError(f"the search needs Python's SQLite to have FTS5 and JSON: {error}.") from None


def expiring_soon(index: Index) -> list[Fact]:
    today = index.today.toordinal()
    rows = index.where("last_day BETWEEN ? AND ? ORDER BY last_day", (today, today + NOTICE_DAYS - 1))
    return [row.fact for row in rows if row.fact.status == "live"]


def _file_of(version: Version) -> Path | None:
    """All that the rows depend on, other than their own files, is in the name."""
    folder, snapshot = version.workspace.cache_folder, version.snapshot
    if folder is None or not version.reader.is_stored:
        return None
    premises = (version.reader.code.search, version.config.identity, snapshot.file_id(FORGOTTEN_PATH) or "")
    state = digest(*premises, str(version.workspace.shallow))
    return folder / f"recall-{digest(version.workspace.worktree_name)}-{state}.sqlite"


def _asked(file: Path | None, version: Version, today: date, ask: Callable[[Index], _Answer]) -> _Answer:
    if file is not None and not file.exists():
        file.parent.mkdir(exist_ok=True)
        others = file.parent.glob(f"{file.name.rpartition('-')[0]}-*")
        _remove(each for each in others if not each.name.startswith(file.name))
    snapshot = version.snapshot
    state = digest(*snapshot.tips[:1], *snapshot.nodes, *(each.object_id for each in snapshot.nodes.values()))
    with closing(sqlite3.connect(file or ":memory:", _LOCK_WAIT_SECONDS, isolation_level=None)) as database:
        index = Index(database, version, today)
        database.execute("PRAGMA temp_store = MEMORY")
        database.execute("BEGIN")
        if not _is_at(index, state):
            from memtend.search.updating import update

            for step in (
                "COMMIT",
                "PRAGMA secure_delete = ON",
                "PRAGMA synchronous = OFF",
                "BEGIN IMMEDIATE",
            ):
                database.execute(step)
            if not _is_at(index, state):
                _create_tables(database)
                update(index, state)
            database.execute("COMMIT")
            database.execute("BEGIN")
        return ask(Index(database, version, today))


def _is_at(index: Index, state: str) -> bool:
    has_tables = index.database.execute("SELECT 1 FROM sqlite_master WHERE name = 'state'").fetchone()
    return bool(has_tables) and index.state("files") == state


def _create_tables(database: sqlite3.Connection) -> None:
    for table in _TABLES:
        database.execute(f"CREATE TABLE IF NOT EXISTS {table}")
    options = f"content='', tokenize=\"{TOKENIZER}\""
    database.execute(f"CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(own, titles, {options})")
    database.execute("CREATE VIRTUAL TABLE IF NOT EXISTS places USING fts5vocab(words, instance)")


def _remove(files: Iterable[Path]) -> None:
    for file in list(files):
        with suppress(OSError):
            file.unlink()
