"""Cuts texts into a model's tokens. They are kept in SQLite, since loading them all takes seconds."""

import json
import re
import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from unicodedata import category, normalize

_LONGEST_PIECE = 20
_MOST_TOKENS = 256
_UNKNOWN_SCORE = -30.0
# SentencePiece's table of characters is NFKC, and these.
_BLANK = "[\u200b-\u200f\u2581\ufeff\ufffd]"
_CONTROL = "[\x00-\x08\x0b\x0e-\x1f\x7f]"
_BERTS_WORD = "[^\\W_\u3400-\u9fff]+|\\S"

_Pieces = Mapping[str, tuple[int, float]]
"""Each piece's token, and its score."""


class Vocabulary:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        """The model's tokens are copied into the database, unless they are there."""
        self._database = database
        if not self._is_filled():
            self._fill(json.loads((folder / "tokenizer.json").read_bytes()))
        settings = database.execute("SELECT * FROM tokenizer").fetchone()
        self._is_unigram, self._lowers, self._first, self._last, self._unknown = settings

    def tokens_of(self, texts: Sequence[str]) -> list[list[int]]:
        split = [self._words_in(text)[:_MOST_TOKENS] for text in texts]
        words = {word for own in split for word in own}
        stretches = {
            word[start:end] if self._is_unigram or not start else f"##{word[start:end]}"
            for word in words
            for start in range(len(word))
            for end in range(start + 1, min(start + _LONGEST_PIECE, len(word)) + 1)
        }
        query = "SELECT piece, token, score FROM json_each(?) CROSS JOIN pieces ON piece = value"
        rows = self._database.execute(query, [json.dumps(list(stretches))])
        pieces = {piece: (token, score) for piece, token, score in rows}
        cut = self._likeliest_cut if self._is_unigram else self._greedy_cut
        tokens = {word: cut(word, pieces) for word in words}
        joined = ([token for word in own for token in tokens[word]] for own in split)
        return [[self._first, *own[: _MOST_TOKENS - 2], self._last] for own in joined]

    def _words_in(self, text: str) -> list[str]:
        text = re.sub(_CONTROL, "", text)
        if self._is_unigram:
            return [f"\u2581{word}" for word in re.sub(_BLANK, " ", normalize("NFKC", text)).split()]
        if self._lowers:
            text = "".join(letter for letter in normalize("NFD", text.lower()) if category(letter) != "Mn")
        return re.findall(_BERTS_WORD, text)

    def _likeliest_cut(self, word: str, pieces: _Pieces) -> list[int]:
        """Cut a word as SentencePiece does: into the pieces whose scores have the highest sum."""
        best: list[tuple[float, list[int]]] = [(0, [])]
        for end in range(1, len(word) + 1):
            score, tokens = best[-1]
            ways = [
                (best[start][0] + piece[1], [*best[start][1], piece[0]])
                for start in range(max(end - _LONGEST_PIECE, 0), end)
                if (piece := pieces.get(word[start:end]))
            ]
            unknown = tokens if tokens[-1:] == [self._unknown] else [*tokens, self._unknown]
            best.append(max([*ways, (score + _UNKNOWN_SCORE, unknown)], key=lambda way: way[0]))
        return best[-1][1]

    def _greedy_cut(self, word: str, pieces: _Pieces) -> list[int]:
        """Cut a word as WordPiece does: the longest piece first."""
        tokens, rest = list[int](), word
        while rest:
            mark = "##" if tokens else ""
            end = next((end for end in range(len(rest), 0, -1) if mark + rest[:end] in pieces), None)
            if end is None:
                return [self._unknown]
            tokens.append(pieces[mark + rest[:end]][0])
            rest = rest[end:]
        return tokens

    def _is_filled(self) -> bool:
        return bool(self._database.execute("SELECT 1 FROM sqlite_master WHERE name = 'tokenizer'").fetchone())

    def _fill(self, tokenizer: dict[str, Any]) -> None:
        model = tokenizer["model"]
        if is_unigram := model.get("type") == "Unigram":
            rows = [(piece, token, score) for token, (piece, score) in enumerate(model["vocab"])]
        elif model.get("continuing_subword_prefix") == "##":
            rows = [(piece, token, 0) for piece, token in model["vocab"].items()]
        else:
            raise ValueError("its tokenizer is neither Unigram nor WordPiece")
        special = {added["content"]: added["id"] for added in tokenizer["added_tokens"]}
        names = ("<s>", "</s>", "<unk>") if is_unigram else ("[CLS]", "[SEP]", "[UNK]")
        settings = (
            is_unigram,
            bool(tokenizer["normalizer"].get("lowercase")),
            *(special[name] for name in names),
        )
        with self._database as database:
            database.execute("BEGIN IMMEDIATE")
            # Another process may have done it meanwhile.
            if not self._is_filled():
                database.execute("CREATE TABLE pieces (piece PRIMARY KEY, token, score) WITHOUT ROWID")
                database.executemany("INSERT OR IGNORE INTO pieces VALUES (?, ?, ?)", sorted(rows))
                database.execute("CREATE TABLE tokenizer (is_unigram, lowers, first, last, unknown)")
                database.execute("INSERT INTO tokenizer VALUES (?, ?, ?, ?, ?)", settings)
