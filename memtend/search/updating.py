"""Brings the index up to date. Only a new blob is read, and of a long log only the new pieces."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from hashlib import sha1
from typing import Any, NamedTuple

from memtend.cache.pieces import pieces_of
from memtend.facts.status import with_status
from memtend.leaks.credentials import find_credentials, without_credentials
from memtend.model.errors import UnreadableError
from memtend.parse.file_kinds import format_of
from memtend.repo.facts import family_of, memory_files, signed_by_git
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.of_the_kit import files_of_the_kit
from memtend.search.index import Index
from memtend.search.rows import Part, Read, read_parts, words_of

_AGENT, _DAY, _SUPERSEDES = 5, 6, 10
"""Places in a row as it is read."""
_NOT_ASKED, _ASKED = 0, 1
"""Whether git has had its say on a fact that lacks an agent or a date."""


class _Stored(NamedTuple):
    id: int
    path: str
    key: str
    first: int
    last: int


def update(index: Index, state: str) -> None:
    database, version = index.database, index.version
    had: dict[str, str] = index.state("blobs") or {}
    blobs = {path: version.snapshot.nodes[path].object_id for path in memory_files(version)}
    leaking = [path for path in blobs if path not in had and find_credentials(path)]
    blobs = {path: blob for path, blob in blobs.items() if path not in leaking}
    changed = [path for path in blobs if had.get(path) != blobs[path] or not blobs[path]]
    going = {*changed, *had.keys() - blobs.keys()}
    every = map(_Stored._make, database.execute("SELECT id, path, key, first, last FROM parts"))
    stored = {each[1:3]: each for each in every if each.path in going}

    unread, lines_above, unreadable = [], {}, {}
    for path in changed:
        try:
            for part, lines in _parts_of(index, path):
                if kept := stored.pop(part[:2], None):
                    database.execute("UPDATE parts SET lines_above = ? WHERE id = ?", (lines, kept.id))
                else:
                    unread.append(part)
                    lines_above[part[:2]] = lines
        except UnreadableError as error:
            unreadable[path] = str(error)
            del blobs[path]
    by_git = {name: said for each in stored.values() for name, said in _taken_out(index, each)}
    for part, read in read_parts(version, unread, index.today):
        _put_in(index, part, lines_above[part[:2]], read, by_git)
    _settle(index, going)
    _ask_git(index)
    named = dict.fromkeys(map(without_credentials, leaking), "its name holds a credential")
    _note(
        index,
        files=state if not unreadable else "",
        blobs=blobs,
        troubles=_troubles(index, unreadable | named),
        of_the_kit=files_of_the_kit(index.version),
        **_totals(index),
    )


def _parts_of(index: Index, path: str) -> Iterator[tuple[Part, int]]:
    content, lines, seen = index.version.snapshot.read(path), 0, Counter[str]()
    for piece in pieces_of(content) if format_of(path) == "jsonl" else [content]:
        seen[key := sha1(piece).hexdigest()] += 1
        yield Part(path, f"{key} {seen[key]}", piece), lines
        lines += len(piece.splitlines())


def _taken_out(index: Index, part: _Stored) -> list[tuple[str, tuple[Any, Any]]]:
    """Return what git had said of its facts. That holds for them wherever they turn up next."""
    database, span = index.database, (part.first, part.last)
    words = ((row.number, *words_of(row.fact)) for row in index.as_marked("number BETWEEN ? AND ?", span))
    database.executemany("INSERT INTO words (words, rowid, own, titles) VALUES ('delete', ?, ?, ?)", words)
    asked = f"SELECT id || text, agent, day FROM facts WHERE number BETWEEN ? AND ? AND by_git = {_ASKED}"
    said = [(name, (agent, day)) for name, agent, day in database.execute(asked, span)]
    for table in ("facts", "successors"):
        database.execute(f"DELETE FROM {table} WHERE number BETWEEN ? AND ?", span)
    database.execute("DELETE FROM parts WHERE id = ?", (part.id,))
    return said


def _put_in(
    index: Index, part: Part, lines_above: int, read: Read, by_git: dict[str, tuple[Any, Any]]
) -> None:
    database = index.database
    # The gap keeps a file's last fact from being the neighbour of the next one's first.
    first = database.execute("SELECT coalesce(max(number), 0) + 3 FROM facts").fetchone()[0]
    place = (part.path, part.key, lines_above, first, first + len(read.rows) - 1, read.trouble)
    part_id = database.execute("INSERT INTO parts VALUES (NULL, ?, ?, ?, ?, ?, ?)", place).lastrowid
    numbered = list(enumerate(read.rows, first))
    marks = ", ".join("?" * 21)
    database.executemany(
        f"INSERT INTO facts VALUES ({marks}, NULL, NULL, {_NOT_ASKED})",
        ((n, part_id, *row) for n, row in numbered),
    )
    database.executemany(
        "INSERT INTO words (rowid, own, titles) VALUES (?, ?, ?)",
        ((n, *each) for n, each in enumerate(read.words, first)),
    )
    successors = ((old, n) for n, row in numbered if row[_SUPERSEDES] for old in row[_SUPERSEDES].split())
    database.executemany("INSERT OR IGNORE INTO successors VALUES (?, ?)", successors)
    unsigned = ((n, row[2] + row[3]) for n, row in numbered if by_git and not (row[_AGENT] and row[_DAY]))
    _sign(index, ((*by_git[name], n) for n, name in unsigned if name in by_git))


def _settle(index: Index, paths: set[str]) -> None:
    """Store the status that later facts give to earlier ones, in the notes and logs of some files."""
    database, version = index.database, index.version
    pointing = "SELECT DISTINCT path FROM successors JOIN facts USING (number) JOIN parts ON parts.id = part"
    was_settled = "SELECT DISTINCT path FROM facts JOIN parts ON parts.id = part WHERE status IS NOT NULL"
    concerned = {
        version.config.live_path(path) for (path,) in database.execute(f"{pointing} UNION {was_settled}")
    }
    for live in concerned.intersection(map(version.config.live_path, paths)):
        family = family_of(version, live)
        within, given = (
            "part IN (SELECT id FROM parts WHERE path IN (SELECT value FROM json_each(?1)))",
            [json.dumps(family)],
        )
        named = f"(SELECT old FROM successors JOIN facts USING (number) WHERE {within})"
        rows = index.as_marked(
            f"{within} AND (supersedes != '' OR facts.id IN {named} OR first_id IN {named})", given
        )
        rows.sort(key=lambda row: (family.index(row.fact.path), row.fact.line))
        forgotten = version.shared(Forgotten).ids_in(live)
        facts = with_status([row.fact for row in rows], date.min, version.config.aliases, forgotten)
        database.execute(
            f"UPDATE facts SET status = NULL, reason = NULL WHERE {within} AND status IS NOT NULL", given
        )
        database.executemany(
            "UPDATE facts SET status = ?, reason = ? WHERE number = ?",
            (
                (fact.status, fact.reason, row.number)
                for row, fact in zip(rows, facts, strict=True)
                if fact != row.fact
            ),
        )


def _ask_git(index: Index) -> None:
    """A fact that is not committed yet is asked about again."""
    version = index.version
    rows = (
        index.where(f"(agent IS NULL OR day IS NULL) AND by_git = {_NOT_ASKED}")
        if version.snapshot.tips
        else []
    )
    if not rows:
        return
    uncommitted = set(version.changed_since(version.tips[0]))
    signed = zip(rows, signed_by_git(version, [each.fact for each in rows]), strict=True)
    settled = ((row, fact) for row, fact in signed if fact != row.fact or fact.path not in uncommitted)
    _sign(index, ((fact.agent, fact.date and fact.date.toordinal(), row.number) for row, fact in settled))


def _sign(index: Index, signatures: Iterator[tuple[Any, Any, int]]) -> None:
    change = f"agent = coalesce(agent, ?), day = coalesce(day, ?), by_git = {_ASKED}"
    index.database.executemany(f"UPDATE facts SET {change} WHERE number = ?", signatures)


def _troubles(index: Index, unreadable: dict[str, str]) -> dict[str, list[str]]:
    by_reason = defaultdict(list)
    stored = index.database.execute(
        "SELECT DISTINCT path, trouble FROM parts WHERE trouble != '' ORDER BY path"
    )
    for path, reason in (*stored, *unreadable.items()):
        by_reason[reason].append(path)
    return by_reason


def _totals(index: Index) -> dict[str, Any]:
    by_agent = index.database.execute(
        "SELECT agent, count(*), sum(length) FROM facts GROUP BY agent"
    ).fetchall()
    count = sum(each[1] for each in by_agent)
    length = sum(each[2] for each in by_agent) / max(count, 1)
    return {"count": count, "length": length, "agents": [each[0] for each in by_agent if each[0]]}


def _note(index: Index, **values: object) -> None:
    pairs = ((name, json.dumps(value)) for name, value in values.items())
    index.database.executemany("INSERT OR REPLACE INTO state VALUES (?, ?)", pairs)
