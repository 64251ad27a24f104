"""Prepares text for SQLite's tokenizer, which knows English stems but no word boundaries in CJK."""

from functools import lru_cache
from unicodedata import normalize

from memtend.model.regex import regex
from memtend.parse.terms import HAN, HANGUL, HIRAGANA, KATAKANA, pairs_in

TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* M* Co'"

_UNSPACED = HAN + HIRAGANA + KATAKANA + r"\u0e01-\u0e4e"
_INFLECTED = r"\u0370-\u052f"
"""Greek and Cyrillic, whose words are cut short for want of a stemmer."""
_RUN = regex(rf"[{_UNSPACED}]+|[{HANGUL}]+|[{_INFLECTED}]+")
_HAN = regex(f"[{HAN}]")
_STEM = 5


def searchable(text: str) -> str:
    """Return a text whose words have spaces between them. An emoji's selector would stick to a word."""
    return (
        text
        if text.isascii()
        else " ".join(map(_word, normalize("NFKC", text).replace("\ufe0f", " ").split()))
    )


@lru_cache(maxsize=2**15)
def _word(word: str) -> str:
    return _RUN.sub(lambda run: _tokens_of(run[0]), word).strip()


def _tokens_of(run: str) -> str:
    """A Korean word of one syllable hides behind its particle, and a Chinese one in any pair."""
    if run[0] < "\u0530":
        return f" {run[:_STEM]} "
    singles = [] if len(run) == 1 else [run[0]] if run[0] >= "가" else _HAN.findall(run)
    return f" {' '.join([*pairs_in(run), *singles])} "
