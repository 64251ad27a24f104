"""`recall --semantic`: scores facts by meaning too, with a local model whose vectors are stored."""

import json
import re
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from memtend.model.errors import MemtendError, UsageError
from memtend.parse.text import digest
from memtend.parse.words import searched_words
from memtend.repo.version import Version
from memtend.search.index import DAMAGE, Index
from memtend.search.ranking import Filter, Ranking, Scored

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_HOW_TO_GET_IT = (
    "`--semantic` needs the extra `semantic`. In a clone of memtend, run `pip install '.[semantic]'`."
)
_BYTES_IN_A_PASSAGE = 400
"""The default model reads 128 tokens, which is about that in any language."""
_AT_ONCE = 64
_BY_MEANING = 0.5
"""What a cosine of 1 counts for. A fact that has each of the query's words once scores about 1 for those."""
_UNRELATED = 0.2


class Embedder:
    def __init__(self, version: Version) -> None:
        if find_spec("sentence_transformers") is None:
            raise UsageError(_HOW_TO_GET_IT)
        self._workspace, named = version.workspace, version.config.semantic_model or DEFAULT_MODEL
        folder = self._workspace.root / Path(named).expanduser()
        if not folder.is_dir() and not re.fullmatch(r"\w[\w.-]*/[\w.-]+", named):
            raise UsageError(
                f"the config's model, `{named}`, is neither a folder nor a name on the model hub."
            )
        name = str(folder) if folder.is_dir() else named
        self._model, self._known = _loaded(name)
        cache = self._workspace.cache_folder if version.reader.is_stored else None
        self._file = cache and cache / f"recall-vectors-{digest(self._workspace.worktree_name, name)}.sqlite"

    def of_query(self, query: str) -> Any:
        return self._encoded([query])[0]

    def of_facts(self, texts: Sequence[str]) -> list[Any]:
        """Return for each text its passages' vectors. Those of any other text are dropped."""
        by_key = {digest(text): text for text in texts}
        if not self._known.keys() >= by_key.keys() or not (self._file is None or self._file.exists()):
            stored = self._kept_only(by_key)
            self._known.update(stored)
            unknown = sorted(by_key.keys() - self._known.keys(), key=lambda key: len(by_key[key]))
            self._store({key: self._known[key] for key in by_key.keys() - stored.keys() - set(unknown)})
            batches = [unknown[start : start + _AT_ONCE] for start in range(0, len(unknown), _AT_ONCE)]
            for batch in self._workspace.progress(batches, "batches of facts to embed"):
                self._embed({key: by_key[key] for key in batch})
        return [self._known[digest(text)] for text in texts]

    def _embed(self, texts: Mapping[str, str]) -> None:
        """Work out a batch and store it at once, so that an interrupted run has not worked in vain."""
        passages = {key: list(_passages(text)) for key, text in texts.items()}
        vectors, start = self._encoded([passage for own in passages.values() for passage in own]), 0
        for key, own in passages.items():
            self._known[key] = vectors[start : (start := start + len(own))].astype("float16")
        self._store({key: self._known[key] for key in texts})

    def _encoded(self, texts: list[str]) -> Any:
        return self._model.encode(texts, normalize_embeddings=True, show_progress_bar=False)

    def _kept_only(self, keys: Mapping[str, str]) -> dict[str, Any]:
        import numpy as np

        try:
            with closing(self._opened()) as database, database:
                database.execute(
                    "DELETE FROM vectors WHERE key NOT IN (SELECT value FROM json_each(?))",
                    [json.dumps(list(keys))],
                )
                rows = database.execute("SELECT key, passages, vector FROM vectors")
                return {
                    key: np.frombuffer(vector, "float16").reshape(count, -1) for key, count, vector in rows
                }
        except DAMAGE as error:
            with suppress(OSError):
                if self._file and "locked" not in str(error):
                    self._file.unlink()
            return {}

    def _store(self, vectors: Mapping[str, Any]) -> None:
        rows = ((key, len(vector), vector.tobytes()) for key, vector in vectors.items())
        with suppress(*DAMAGE), closing(self._opened()) as database, database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def _opened(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._file or ":memory:", timeout=1)
        database.execute("PRAGMA secure_delete = ON")
        database.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, passages, vector)")
        return database


def with_meaning(
    index: Index, embedder: Embedder, ranking: Ranking, numbers: list[int], most: int, among: Filter
) -> list[Scored]:
    """Score the facts that match by their words, and those nearest in meaning, by both."""
    closeness = _closeness(index, embedder, ranking.question.text)
    query = f"SELECT number FROM facts WHERE {among.condition or 1} ORDER BY number"
    allowed = [number for (number,) in index.database.execute(query, among.values)]
    allowed.sort(key=closeness.__getitem__, reverse=True)
    nearest = [number for number in allowed[:most] if closeness[number] > _UNRELATED]
    matches = {number: Scored(0, row) for number, row in index.rows(nearest).items()}
    matches |= {match.row.number: match for match in ranking.scored([*numbers, *nearest])}
    # The scores are added, since fusing their ranks would trust the weaker one too much.
    return [
        Scored(score + _BY_MEANING * max(closeness[row.number], 0) * ranking.boost(row), row, terms)
        for score, row, terms, _ in matches.values()
    ]


def _closeness(index: Index, embedder: Embedder, query: str) -> dict[int, float]:
    """Return for each fact the cosine between the query and its nearest passage."""
    import numpy as np

    words = dict(index.database.execute("SELECT number, coalesce(said, text) FROM facts"))
    if not words:
        return {}
    vectors = embedder.of_facts(list(map(searched_words, words.values())))
    cosines = np.concatenate(vectors).astype("float32") @ embedder.of_query(query)
    starts = np.cumsum([0, *map(len, vectors[:-1])])
    return dict(zip(words, np.maximum.reduceat(cosines, starts).tolist(), strict=True))


@lru_cache(maxsize=1)
def _loaded(name: str) -> tuple[Any, dict[str, Any]]:
    """Return the model, and a place for its vectors while this process lives."""
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    _refuse_code_in(Path(name))
    logging.disable_progress_bar()
    # A model that was fetched once is used without asking the hub again.
    with suppress(OSError, ValueError):
        return SentenceTransformer(name, device="cpu", local_files_only=True), {}
    try:
        return SentenceTransformer(name, device="cpu"), {}
    except (OSError, ValueError) as error:
        raise MemtendError(f"the model `{name}` cannot be loaded: {str(error).splitlines()[0]}") from None


def _refuse_code_in(folder: Path) -> None:
    # The library runs a local model's own classes, and the repo that names the model is untrusted.
    if folder.is_absolute() and next(folder.rglob("*.py"), None):
        raise UsageError(f"the model in `{folder}` brings code of its own, and memtend runs none.")


def _passages(text: str) -> Iterator[str]:
    passage = ""
    for sentence in re.split(r"(?<=[.!?]) |(?<=[。！？])", text):
        if passage and len((passage + sentence).encode()) > _BYTES_IN_A_PASSAGE:
            yield passage
            passage = ""
        passage = f"{passage} {sentence}".strip()
    yield passage
