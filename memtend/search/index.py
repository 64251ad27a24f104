"""Reads the index: an SQLite file that follows from a working tree's facts, and can be deleted."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, NamedTuple

from memtend.model.fact import NOTICE_DAYS, Fact, on_day
from memtend.model.owners import may_see
from memtend.search.words import TOKENIZER

DAMAGE = (sqlite3.Error, OSError, ValueError, TypeError, LookupError, OverflowError, MemoryError)
"""What reading a damaged file can raise."""
FULL_TEXT = f"fts5(own, titles, content='', tokenize=\"{TOKENIZER}\")"
"""How a table of searched words is declared."""

_SELECT = """SELECT number, is_item, length, subject, first_id, owner, weight, is_aside,
    facts.id, text, path, line + lines_above, last_line + lines_above, headings, {signature}, {status},
    kind, categories, supersedes, pinned, context, coalesce(said, text), last_day, wanted_when, linked_repo
    FROM facts JOIN parts ON parts.id = part JOIN files USING (path) WHERE """
_SETTLED = "coalesce(status, marked), coalesce(reason, marked_reason)"
_AS_SERVED = _SELECT.format(signature="agent, day", status=_SETTLED)
_AS_WRITTEN = _SELECT.format(signature="written_agent, written_day", status=_SETTLED)
_AS_MARKED = _SELECT.format(signature="written_agent, written_day", status="marked, marked_reason")


class Row(NamedTuple):
    number: int
    """Facts that follow each other in a file have numbers that do."""
    is_item: bool
    length: int
    subject: str
    """A digest of the names that say what the fact is about: its note and its setting, without dates."""
    first_id: str
    owner: str | None
    """The agent among whose own notes it is."""
    weight: float
    """It is 1 for memory, and less for a repo's other documents."""
    is_aside: bool
    """It is front matter, code or a bare heading, which is searched like a fact but is none."""
    fact: Fact

    def is_open_to(self, agent: str | None) -> bool:
        return may_see(agent, self.owner)


class Index:
    def __init__(self, file: str, today: date, lock_wait_seconds: float = 0) -> None:
        """Open a file. Within a `with` block, all queries see one state of it."""
        self.file, self.today = file, today
        self.database = sqlite3.connect(file, timeout=lock_wait_seconds, isolation_level=None)
        self._rows: dict[int, Row] = {}

    def __enter__(self) -> "Index":
        self.database.execute("PRAGMA temp_store = MEMORY")
        self.database.execute("BEGIN")
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def state(self, name: str) -> Any:
        found = self.database.execute("SELECT value FROM state WHERE name = ?", (name,)).fetchone()
        return found and json.loads(found[0])

    def has_tables(self) -> bool:
        return bool(self.database.execute("SELECT 1 FROM sqlite_master WHERE name = 'state'").fetchone())

    def is_at(self, tree: str) -> bool:
        """Tell whether it was last brought up to date with the files that have this digest."""
        return self.has_tables() and self.state("tree") == tree

    def rows(self, numbers: Iterable[int]) -> dict[int, Row]:
        wanted = list(numbers)
        if missing := [number for number in wanted if number not in self._rows]:
            self._rows |= {row.number: row for row in self.where(f"number IN ({_listed(missing)})")}
        return {number: self._rows[number] for number in wanted if number in self._rows}

    def where(self, condition: str, values: Sequence[object] = ()) -> list[Row]:
        """Return the rows that meet an SQL condition, with what git knows of their authors and dates."""
        return self._select(_AS_SERVED + condition, values, self.today)

    def as_written(self, condition: str, values: Sequence[object] = ()) -> list[Fact]:
        """Like `where`, but return facts that have only the signatures that they write themselves."""
        return [row.fact for row in self._select(_AS_WRITTEN + condition, values, self.today)]

    def as_marked(self, condition: str, values: Sequence[object] = ()) -> list[Row]:
        """Like `where`, but git, other facts and the day have had no say."""
        return self._select(_AS_MARKED + condition, values, date.min)

    def successors_of(self, row: Row) -> list[Row]:
        pointing = "SELECT number FROM successors WHERE old IN (?, ?)"
        return self.where(f"number IN ({pointing})", [row.fact.id, row.first_id])

    def expiring_soon(self) -> list[Row]:
        today = self.today.toordinal()
        rows = self.where("last_day BETWEEN ? AND ? ORDER BY last_day", (today, today + NOTICE_DAYS - 1))
        return [row for row in rows if row.fact.status == "live" and not row.is_aside]

    def holders(self, forms: Iterable[str]) -> int:
        """Count the facts that have any of some words."""
        count: int = self.database.execute("SELECT count(*) FROM words(?)", [any_of(forms)]).fetchone()[0]
        return count

    def known_stems(self, stems: Sequence[str], start: str = "") -> list[str]:
        """Return those of some stems that any fact has, and those with some start, the commonest first."""
        self._open_the_vocabulary()
        query = """SELECT term, doc FROM json_each(?1) CROSS JOIN known ON term = value
            UNION SELECT term, doc FROM known WHERE ?2 != '' AND term >= ?2 AND term < ?2 || char(1114111)
            ORDER BY doc DESC, term"""
        return [stem for stem, _ in self.database.execute(query, (json.dumps(stems), start))]

    def texts_with(self, stem: str, most: int) -> list[str]:
        """Return the searched words of some facts that have a stem."""
        self._open_the_vocabulary()
        query = """SELECT own || ' ' || titles FROM facts
            WHERE number IN (SELECT doc FROM uses WHERE term = ? LIMIT ?)"""
        return [text for (text,) in self.database.execute(query, (stem, most))]

    def stems_of(self, texts: Sequence[str]) -> list[tuple[str, ...]]:
        """Return what SQLite's tokenizer makes of each text."""
        self._empty_the_scratch_table()
        self.database.executemany("INSERT INTO scratch (rowid, own) VALUES (?, ?)", enumerate(texts))
        stems = defaultdict(list)
        for stem, number in self.database.execute("SELECT DISTINCT term, doc FROM scratch_stems"):
            stems[number].append(stem)
        return [tuple(stems[number]) for number in range(len(texts))]

    def occurrences(
        self, numbers: Iterable[int], terms: Iterable[Sequence[str] | str]
    ) -> list[list[tuple[int, str, int]]]:
        """For each term, list the facts that have it: the number, the column, and how often.

        A term is some stems, of which any will do, or a text of words that have to stand in a row.
        """
        # Cutting these few facts anew is much quicker than going through all holders of a common term.
        self._empty_the_scratch_table()
        texts = f"SELECT number, own, titles FROM facts WHERE number IN ({_listed(numbers)})"
        self.database.execute(f"INSERT INTO scratch (rowid, own, titles) {texts}")
        by_stems = "SELECT doc, col, count(*) FROM scratch_stems WHERE term IN ({}) GROUP BY doc, col"
        in_a_row = """SELECT rowid, 'own', 1 FROM scratch('own:' || ?1)
            UNION ALL SELECT rowid, 'titles', 1 FROM scratch('titles:' || ?1)"""
        return [
            self.database.execute(in_a_row, [any_of([term])]).fetchall()
            if isinstance(term, str)
            else self.database.execute(by_stems.format(", ".join("?" * len(term))), term).fetchall()
            for term in terms
        ]

    def _open_the_vocabulary(self) -> None:
        for name, kind in (("known", "row"), ("uses", "instance")):
            self.database.execute(
                f"CREATE VIRTUAL TABLE IF NOT EXISTS temp.{name} USING fts5vocab(main, words, {kind})"
            )

    def _empty_the_scratch_table(self) -> None:
        for statement in (
            f"CREATE VIRTUAL TABLE IF NOT EXISTS temp.scratch USING {FULL_TEXT}",
            "CREATE VIRTUAL TABLE IF NOT EXISTS temp.scratch_stems USING fts5vocab(scratch, instance)",
            "INSERT INTO scratch (scratch) VALUES ('delete-all')",
        ):
            self.database.execute(statement)

    def _select(self, query: str, values: Sequence[object], today: date) -> list[Row]:
        return [
            Row._make((*stored[:8], on_day(_fact(stored[8:]), today)))
            for stored in self.database.execute(query, values)
        ]


def any_of(forms: Iterable[str]) -> str:
    """Return the full-text query for any of some words."""
    quoted = (f'"{form}"' for form in forms)
    return f"({' OR '.join(quoted)})"


def _fact(stored: tuple[Any, ...]) -> Fact:
    fact_id, text, path, line, last_line, headings, agent, day, status, reason = stored[:10]
    kind, categories, supersedes, pinned, context, words, last_day, when, linked_repo = stored[10:]
    return Fact(
        id=fact_id,
        text=text,
        path=path,
        line=line,
        last_line=last_line,
        headings=_texts(headings),
        agent=agent,
        date=day and date.fromordinal(day),
        status=status,
        kind=kind,
        categories=_texts(categories),
        supersedes=tuple(supersedes.split()),
        pinned=bool(pinned),
        context=_texts(context),
        words=words,
        expires=last_day and date.fromordinal(last_day),
        reason=reason,
        when=_texts(when),
        linked_repo=linked_repo,
    )


def _texts(stored: str) -> tuple[str, ...]:
    return tuple(json.loads(stored)) if stored else ()


def _listed(numbers: Iterable[int]) -> str:
    return ", ".join(map(str, numbers))
