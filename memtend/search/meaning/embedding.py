"""Works out the vectors that are not stored yet. Each batch is stored at once, so a kill loses little."""

import random
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from memtend.model.errors import MemtendError
from memtend.repo.version import Version
from memtend.search.meaning import store
from memtend.search.meaning.encoder import Array, Encoder
from memtend.search.meaning.store import Passage
from memtend.search.meaning.vocabulary import Vocabulary

_AT_ONCE = 24
_FOR_THE_VOCABULARY = 10_000
"""Storing it takes as long as embedding so many bytes."""


class Embedded(NamedTuple):
    numbers: list[int]
    """The fact that each vector is of."""
    vectors: Array
    queries: dict[str, Array]
    new: int
    """How many facts were embedded just now."""
    left: int
    """How many still are not."""


def embedded(
    version: Version, model: Path, passages: list[Passage], queries: Sequence[str], most_bytes: float
) -> Embedded:
    """Return the vectors of some passages and queries. If more than `most_bytes` are new, those are left."""
    workspace = version.workspace
    file = store.file_for(workspace, model) if version.reader.is_stored else None
    for other in store.files_of(workspace) if file else ():
        if other != file:
            other.unlink(missing_ok=True)
    for _ in range(2):
        try:
            with closing(store.opened(file)) as database:
                return _Embedding(version, model, database).run(passages, queries, most_bytes)
        except sqlite3.DatabaseError as error:
            failure = error
            # It is damaged, and not just locked or full.
            if file and not isinstance(error, sqlite3.OperationalError):
                with suppress(OSError):
                    file.unlink()
    raise MemtendError(f"the facts' vectors cannot be stored: {failure}.")


class _Embedding:
    def __init__(self, version: Version, model: Path, database: sqlite3.Connection) -> None:
        self._progress, self._model, self._database = version.workspace.progress, model, database

    def run(self, passages: list[Passage], queries: Sequence[str], most_bytes: float) -> Embedded:
        texts = {passage.key: passage.text for passage in passages}
        stored: dict[str, bytes] = dict(self._database.execute("SELECT key, vector FROM vectors"))
        if len({(type(vector), len(vector or "")) for vector in stored.values()}) > 1:
            raise sqlite3.DatabaseError("its vectors differ in length")
        if stored.keys() - texts.keys():
            store.keep_only(self._database, texts)
        missing = [key for key in texts if key not in stored]
        if (
            sum(len(texts[key].encode()) for key in missing) + (0 if stored else _FOR_THE_VOCABULARY)
            > most_bytes
        ):
            missing = []
        # In an order of its own, each of several processes finds much of the work done by the others.
        random.shuffle(missing)
        keys = iter(self._progress(missing, "passages embedded"))
        while batch := list(islice(keys, _AT_ONCE)):
            meanwhile = f"SELECT key, vector FROM vectors WHERE key IN ({', '.join('?' * len(batch))})"
            stored.update(self._database.execute(meanwhile, batch))
            stored |= self._store({key: texts[key] for key in batch if key not in stored})

        ready, new = [passage for passage in passages if passage.key in stored], set(missing)
        vectors = np.frombuffer(b"".join(stored[passage.key] for passage in ready), np.float16)
        return Embedded(
            [passage.number for passage in ready],
            vectors.reshape(len(ready) or 1, -1).astype(np.float32),
            dict(zip(queries, self._vectors_of(queries), strict=True)) if queries and ready else {},
            len({passage.number for passage in passages if passage.key in new}),
            len({passage.number for passage in passages if passage.key not in stored}),
        )

    def _store(self, texts: dict[str, str]) -> dict[str, bytes]:
        vectors = self._vectors_of(list(texts.values())).astype(np.float16) if texts else ()
        rows = {key: vector.tobytes() for key, vector in zip(texts, vectors, strict=True)}
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows.items())
        return rows

    def _vectors_of(self, texts: Sequence[str]) -> Array:
        try:
            encoder = _encoder(self._model, (self._model / "model.safetensors").stat().st_mtime_ns)
            return encoder.vectors_of(Vocabulary(self._model, self._database).tokens_of(texts))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise MemtendError(f"the model in `{self._model}` cannot be used: {error}.") from None


@lru_cache(maxsize=1)
def _encoder(model: Path, _changed_at: int) -> Encoder:
    return Encoder(model)
