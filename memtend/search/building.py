"""Brings the index up to date with a version. Only what has changed is read."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple, TypeVar

from memtend.cache import installation
from memtend.config.settings import FORGOTTEN_PATH, KIT_RECORD_PATH
from memtend.facts.status import with_status
from memtend.leaks.credentials import find_credentials, without_credentials
from memtend.model.errors import MemtendError, UnreadableError
from memtend.parse.text import digest
from memtend.repo.facts import family_of, memory_files, signed_by_git
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.served import SCOPE_FILE, owner_of
from memtend.repo.version import Version
from memtend.search.index import DAMAGE, FULL_TEXT, Index
from memtend.search.meaning.store import drop_stale_vectors, files_of
from memtend.search.rows import Part, StoredFact, parts_of, read_part
from memtend.search.triggers import pattern_of

_Answer = TypeVar("_Answer")
_Signature = tuple[str | None, int | None]

_LAYOUT = "5"
"""Change it when the same files give other rows. An editable installation does not tell."""

_LOCK_WAIT_SECONDS = 2
_IN_MEMORY = ":memory:"
_UNSIGNED = "(agent IS NULL OR day IS NULL) AND NOT git_has_answered AND NOT is_aside"
_SCHEMA = (
    "TABLE state (name PRIMARY KEY, value)",
    "TABLE files (path PRIMARY KEY, blob, owner) WITHOUT ROWID",
    "TABLE parts (id INTEGER PRIMARY KEY, path, key, lines_above, first, last, trouble)",
    # `status` and `reason` are what later facts make of one, where that differs from its own marks.
    f"""TABLE facts (number INTEGER PRIMARY KEY, part, {", ".join(StoredFact._fields)},
        status, reason, git_has_answered DEFAULT 0)""",
    "TABLE successors (old, number, PRIMARY KEY (old, number)) WITHOUT ROWID",
    "TABLE triggers (number, sign, pattern)",
    f"VIRTUAL TABLE words USING {FULL_TEXT}",
    "INDEX parts_by_path ON parts (path)",
    "INDEX facts_by_part ON facts (part)",
    "INDEX facts_by_id ON facts (id)",
    "INDEX facts_by_agent ON facts (agent, length)",
    "INDEX facts_by_first_id ON facts (first_id) WHERE first_id != id",
    "INDEX retired_by_others ON facts (part) WHERE status IS NOT NULL",
    "INDEX expiring ON facts (last_day) WHERE last_day IS NOT NULL",
    f"INDEX unsigned ON facts (number) WHERE {_UNSIGNED}",
)


def with_index(version: Version, today: date, ask: Callable[[Index], _Answer]) -> _Answer:
    """Bring the index up to date, and ask it. A damaged one is rebuilt, and a locked one bypassed."""
    if file := _file_of(version):
        for _ in range(2):
            try:
                _make_room_for(file)
                return _updated_and_asked(str(file), version, today, ask)
            except DAMAGE as error:
                if "locked" in str(error):
                    break
                _remove([file, *file.parent.glob(f"{file.name}-*")])
    # A fault of memtend's own, which looks like damage above, is raised here.
    try:
        return _updated_and_asked(_IN_MEMORY, version, today, ask)
    except sqlite3.OperationalError as error:
        raise MemtendError(f"the search needs Python's SQLite to have FTS5 and JSON: {error}.") from None


def erase_from_caches(version: Version, today: date) -> None:
    """Leave no word or vector of what a version has forgotten. Other vectors take long to make, and stay."""
    version.reader.erase(version.workspace.cache_folder)
    if files_of(version.workspace):
        with_index(version, today, lambda index: drop_stale_vectors(version.workspace, index))


def has_index(version: Version) -> bool:
    file = _file_of(version)
    return file is not None and file.exists()


def _file_of(version: Version) -> Path | None:
    """Name the index after all that its rows depend on, other than their own files."""
    workspace = version.workspace
    if workspace.cache_folder is None or not version.reader.is_stored:
        return None
    records = (version.snapshot.file_id(path) or "" for path in (FORGOTTEN_PATH, KIT_RECORD_PATH))
    inputs = digest(_LAYOUT, installation(), version.config.identity, *records, str(workspace.shallow))
    return workspace.cache_folder / f"recall-{digest(workspace.worktree_name)}-{inputs}.sqlite"


def _make_room_for(file: Path) -> None:
    """Delete this working tree's earlier indexes, which may have words that were forgotten since."""
    if not file.exists():
        file.parent.mkdir(exist_ok=True)
        of_this_tree = file.parent.glob(f"{file.name.rpartition('-')[0]}-*")
        _remove(other for other in of_this_tree if not other.name.startswith(file.name))


def _remove(files: Iterable[Path]) -> None:
    for file in list(files):
        with suppress(OSError):
            file.unlink()


def _updated_and_asked(file: str, version: Version, today: date, ask: Callable[[Index], _Answer]) -> _Answer:
    nodes = version.snapshot.nodes
    tree = digest(*version.snapshot.tips[:1], *nodes, *(node.object_id for node in nodes.values()))
    with Index(file, today, _LOCK_WAIT_SECONDS) as index:
        if not index.is_at(tree):
            for step in (
                "COMMIT",
                "PRAGMA secure_delete = ON",
                "PRAGMA synchronous = OFF",
                "BEGIN IMMEDIATE",
            ):
                index.database.execute(step)
            # Another process may have done the work while this one waited for the lock.
            if not index.is_at(tree):
                _Update(index, version).run(tree)
            index.database.execute("COMMIT")
            index.database.execute("BEGIN")
        return ask(index)


class _StoredPart(NamedTuple):
    id: int
    key: str
    lines_above: int
    first: int
    last: int


class _Update:
    def __init__(self, index: Index, version: Version) -> None:
        self._index, self._database, self._version = index, index.database, version
        self._signatures: dict[str, _Signature] = {}
        """What git had said of the facts that were taken out. It holds wherever they turn up next."""
        self._left_out: dict[str, str] = {}
        """The files that are not indexed, each with the reason."""
        self._is_whole = True

    def run(self, tree: str) -> None:
        is_new = not self._index.has_tables()
        if is_new:
            for definition in _SCHEMA:
                self._database.execute(f"CREATE {definition}")
        had = dict(self._database.execute("SELECT path, blob FROM files"))
        blobs = self._blobs(had)
        changed = [path for path, blob in blobs.items() if had.get(path) != blob or not blob]
        gone = had.keys() - blobs.keys()

        for path in gone:
            self._drop_file(path)
        unread = [part for path in changed for part in self._new_parts(path, blobs[path])]
        first_new = self._next_number()
        for part in self._version.workspace.progress(unread, "files"):
            self._put_in(part)

        self._settle({*changed, *gone})
        tip = "".join(self._version.snapshot.tips[:1])
        if tip:
            # Of a fact that is not committed, git will know more only after another commit.
            self._ask_git(first_new if tip == self._index.state("tip") else 0)
        scopes = self._note_owners(changed)
        self._note(
            tree=tree if self._is_whole else "",
            tip=tip,
            scopes=scopes,
            troubles=self._troubles(),
            **self._totals(),
        )
        # Whatever is forgotten, here or in another clone, leads to a new index.
        if is_new:
            drop_stale_vectors(self._version.workspace, self._index)

    def _blobs(self, had: Mapping[str, str]) -> dict[str, str]:
        """Return the id of each file that is to be indexed."""
        blobs = {}
        for path in memory_files(self._version):
            if path not in had and find_credentials(path):
                self._left_out[without_credentials(path)] = "its name holds a credential"
            else:
                blobs[path] = self._version.snapshot.nodes[path].object_id
        return blobs

    def _new_parts(self, path: str, blob: str) -> list[Part]:
        """Take out the parts that a file has no more, move those that it still has, and return the others."""
        try:
            parts = list(parts_of(self._version, path))
        except UnreadableError as error:
            self._left_out[path], self._is_whole = str(error), False
            self._drop_file(path)
            return []
        self._database.execute("INSERT OR REPLACE INTO files (path, blob) VALUES (?, ?)", (path, blob))
        stored, new = {part.key: part for part in self._stored_parts(path)}, []
        for part in parts:
            if (kept := stored.pop(part.key, None)) is None:
                new.append(part)
            elif kept.lines_above != part.lines_above:
                move = "UPDATE parts SET lines_above = ? WHERE id = ?"
                self._database.execute(move, (part.lines_above, kept.id))
        for old in stored.values():
            self._take_out(old)
        return new

    def _drop_file(self, path: str) -> None:
        for part in self._stored_parts(path):
            self._take_out(part)
        self._database.execute("DELETE FROM files WHERE path = ?", (path,))

    def _stored_parts(self, path: str) -> list[_StoredPart]:
        query = f"SELECT {', '.join(_StoredPart._fields)} FROM parts WHERE path = ?"
        return list(map(_StoredPart._make, self._database.execute(query, (path,))))

    def _take_out(self, part: _StoredPart) -> None:
        database, span, within = self._database, (part.first, part.last), "number BETWEEN ? AND ?"
        answered = f"SELECT id || text, agent, day FROM facts WHERE {within} AND git_has_answered"
        self._signatures |= {name: (agent, day) for name, agent, day in database.execute(answered, span)}
        words = database.execute(f"SELECT number, own, titles FROM facts WHERE {within}", span).fetchall()
        database.executemany(
            "INSERT INTO words (words, rowid, own, titles) VALUES ('delete', ?, ?, ?)", words
        )
        for table in ("facts", "successors", "triggers"):
            database.execute(f"DELETE FROM {table} WHERE {within}", span)
        database.execute("DELETE FROM parts WHERE id = ?", (part.id,))

    def _next_number(self) -> int:
        # The gap keeps a file's last fact from being the neighbour of the next one's first.
        number: int = self._database.execute("SELECT coalesce(max(number), 0) + 3 FROM facts").fetchone()[0]
        return number

    def _put_in(self, part: Part) -> None:
        database, first = self._database, self._next_number()
        facts, trouble = read_part(self._version, part, self._index.today)
        place = (part.path, part.key, part.lines_above, first, first + len(facts) - 1, trouble)
        part_id = database.execute("INSERT INTO parts VALUES (NULL, ?, ?, ?, ?, ?, ?)", place).lastrowid
        numbered, columns = list(enumerate(facts, first)), ("number", "part", *StoredFact._fields)
        database.executemany(
            f"INSERT INTO facts ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})",
            ((number, part_id, *fact) for number, fact in numbered),
        )
        database.executemany(
            "INSERT INTO words (rowid, own, titles) VALUES (?, ?, ?)",
            ((number, fact.own, fact.titles) for number, fact in numbered),
        )
        database.executemany(
            "INSERT OR IGNORE INTO successors VALUES (?, ?)",
            ((old, number) for number, fact in numbered for old in fact.supersedes.split()),
        )
        for number, fact in numbered:
            for phrase in json.loads(fact.wanted_when) if fact.wanted_when else ():
                if pattern := pattern_of(self._index, phrase):
                    database.execute("INSERT INTO triggers VALUES (?, ?, ?)", (number, *pattern))
            if signature := self._signatures.get(fact.id + fact.text):
                self._sign(number, signature)

    def _settle(self, paths: Iterable[str]) -> None:
        """Store the status that later facts give to earlier ones, in the notes and logs of some files."""
        live_path = self._version.config.live_path
        with_pointers = self._database.execute(
            """SELECT path FROM parts WHERE id IN (
                SELECT part FROM successors CROSS JOIN facts USING (number)
                UNION ALL SELECT part FROM facts WHERE status IS NOT NULL)"""
        )
        for live in {live_path(path) for (path,) in with_pointers}.intersection(map(live_path, paths)):
            self._settle_family(live)

    def _settle_family(self, live: str) -> None:
        version, family = self._version, family_of(self._version, live)
        paths = [json.dumps(family)]
        # The `+` keeps SQLite from going through all of the family's facts.
        within = "+part IN (SELECT id FROM parts WHERE path IN (SELECT value FROM json_each(?1)))"
        pointers = f"FROM successors CROSS JOIN facts USING (number) WHERE {within}"
        concerned = f"""SELECT number {pointers}
            UNION ALL SELECT number FROM facts WHERE id IN (SELECT old {pointers})
            UNION ALL SELECT number FROM facts WHERE first_id != id AND first_id IN (SELECT old {pointers})"""
        rows = self._index.as_marked(f"number IN ({concerned}) AND {within}", paths)
        rows.sort(key=lambda row: (family.index(row.fact.path), row.fact.line))
        forgotten = version.shared(Forgotten).ids_in(live)
        facts = with_status([row.fact for row in rows], date.min, version.config.aliases, forgotten)
        self._database.execute(
            f"UPDATE facts SET status = NULL, reason = NULL WHERE status IS NOT NULL AND {within}", paths
        )
        self._database.executemany(
            "UPDATE facts SET status = ?, reason = ? WHERE number = ?",
            (
                (fact.status, fact.reason, row.number)
                for row, fact in zip(rows, facts, strict=True)
                if fact != row.fact
            ),
        )

    def _ask_git(self, from_number: int) -> None:
        """Fill in the authors and dates that facts lack, from the commits that added them."""
        version = self._version
        if not (rows := self._index.where(f"{_UNSIGNED} AND number >= ?", [from_number])):
            return
        uncommitted = set(version.changed_since(version.tips[0]))
        for row, fact in zip(rows, signed_by_git(version, [row.fact for row in rows]), strict=True):
            if fact != row.fact or fact.path not in uncommitted:
                self._sign(row.number, (fact.agent, fact.date.toordinal() if fact.date else None))

    def _sign(self, number: int, signature: _Signature) -> None:
        change = "agent = coalesce(agent, ?), day = coalesce(day, ?), git_has_answered = 1"
        self._database.execute(f"UPDATE facts SET {change} WHERE number = ?", (*signature, number))

    def _note_owners(self, changed: list[str]) -> dict[str, str]:
        """Store whose own notes the files are. Return the ids of the claims that this depends on."""
        nodes = self._version.snapshot.nodes
        scopes = {path: nodes[path].object_id for path in nodes if path.endswith(f"/{SCOPE_FILE}")}
        if scopes != self._index.state("scopes"):
            changed = [path for (path,) in self._database.execute("SELECT path FROM files")]
        owners = [(owner_of(self._version, path), path) for path in changed]
        self._database.executemany("UPDATE files SET owner = ? WHERE path = ?", owners)
        return scopes

    def _troubles(self) -> dict[str, list[str]]:
        """Return the files that cannot be searched in full, by the reason."""
        by_reason = defaultdict(list)
        stored = self._database.execute("SELECT DISTINCT path, trouble FROM parts WHERE trouble != ''")
        for path, reason in (*sorted(stored), *self._left_out.items()):
            by_reason[reason].append(path)
        return by_reason

    def _totals(self) -> dict[str, object]:
        by_agent = self._database.execute("SELECT agent, count(*), sum(length) FROM facts GROUP BY agent")
        agents, count, length = [], 0, 0
        for agent, own_count, own_length in by_agent:
            agents.append(agent)
            count, length = count + own_count, length + own_length
        return {"count": count, "length": length / max(count, 1), "agents": list(filter(None, agents))}

    def _note(self, **values: object) -> None:
        pairs = ((name, json.dumps(value)) for name, value in values.items())
        self._database.executemany("INSERT OR REPLACE INTO state VALUES (?, ?)", pairs)
