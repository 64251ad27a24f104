"""The passages that facts are embedded as, and the file that keeps a vector for each.

A vector is stored under its passage's digest, so it outlasts a move, a new index and an upgrade.
"""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from memtend.facts.wording import FACTS_HEADING
from memtend.git.workspace import Workspace
from memtend.model.regex import regex
from memtend.parse.note_facts import CODE
from memtend.parse.text import digest
from memtend.parse.words import searched_words
from memtend.search.index import DAMAGE, Index

_BYTES_IN_A_PASSAGE = 500
_MOST_PASSAGES = 16
_LONGEST_TITLE = 80
_TERSE_BYTES = 60
"""A fact this short says little without its heading."""
_LOCK_WAIT_SECONDS = 30
_AFTER_A_SENTENCE = regex(r"(?<=[.!?]) |(?<=[。！？])")
_A_WORD = regex(r"[^\W\d_]{2}")


class Passage(NamedTuple):
    number: int
    """That of its fact in the index."""
    key: str
    text: str


def passages_of(index: Index) -> list[Passage]:
    """Return the passages of all facts. Code means little to a model of sentences."""
    query = "SELECT number, coalesce(said, text), headings, wanted_when FROM facts WHERE kind != ?"
    return [
        Passage(number, digest(text), text)
        for number, words, headings, when in index.database.execute(query, [CODE])
        for text in dict.fromkeys(_texts(words, headings, when))
    ]


def _texts(words: str, headings: str, when: str) -> Iterator[str]:
    words = searched_words(words).replace("**", "").replace("`", "")
    above = json.loads(headings) if headings and len(words.encode()) < _TERSE_BYTES else []
    titles = [title for title in above if _A_WORD.search(title) and not FACTS_HEADING.fullmatch(title)]
    opening = f"{titles[-1][:_LONGEST_TITLE]}: " if titles else ""
    yield from (opening + piece for piece in _pieces(words)[:_MOST_PASSAGES])
    if when:
        yield ", ".join(json.loads(when))


def _pieces(text: str) -> list[str]:
    """Cut a long text between its sentences."""
    if len(text.encode()) <= _BYTES_IN_A_PASSAGE:
        return [text]
    pieces = [""]
    for sentence in _AFTER_A_SENTENCE.split(text):
        for stretch in re.findall(f".{{1,{_BYTES_IN_A_PASSAGE}}}", sentence):
            if pieces[-1] and len((pieces[-1] + stretch).encode()) > _BYTES_IN_A_PASSAGE:
                pieces.append("")
            pieces[-1] = f"{pieces[-1]} {stretch}".strip()
    return pieces


def files_of(workspace: Workspace) -> list[Path]:
    """Return a working tree's files of vectors. There is one for the model that was used last."""
    return (
        list(workspace.cache_folder.glob(f"{_prefix(workspace)}*.vectors")) if workspace.cache_folder else []
    )


def file_for(workspace: Workspace, model: Path) -> Path | None:
    weights = (model / "model.safetensors").stat()
    name = f"{_prefix(workspace)}{digest(str(model), str(weights.st_size), str(weights.st_mtime_ns))}.vectors"
    return workspace.cache_folder and workspace.cache_folder / name


def _prefix(workspace: Workspace) -> str:
    return f"meaning-{digest(workspace.worktree_name)}-"


def opened(file: Path | None) -> sqlite3.Connection:
    database = sqlite3.connect(file or ":memory:", timeout=_LOCK_WAIT_SECONDS)
    try:
        database.execute("PRAGMA secure_delete = ON")
        database.execute("PRAGMA synchronous = OFF")
        database.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, vector)")
    except sqlite3.Error:
        database.close()
        raise
    return database


def keep_only(database: sqlite3.Connection, keys: Iterable[str]) -> None:
    with database:
        others = "DELETE FROM vectors WHERE key NOT IN (SELECT value FROM json_each(?))"
        database.execute(others, [json.dumps(list(keys))])


def drop_stale_vectors(workspace: Workspace, index: Index) -> None:
    """Delete the vectors of what the memory no longer has, since words can be guessed from them."""
    for file in files_of(workspace):
        try:
            with closing(opened(file)) as database:
                keep_only(database, (passage.key for passage in passages_of(index)))
        except DAMAGE:
            with suppress(OSError):
                file.unlink()
