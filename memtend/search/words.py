"""Cuts text into words for SQLite's tokenizer, which knows English stems but no word boundaries in CJK."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from unicodedata import normalize

from memtend.model.regex import regex

TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* M* Co'"

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being both but by can
    could did do does doing done for from had has have having he her here him his how i if in into is it its
    just me more most my of off on once only or other our out over own s same she should so some such t than
    that the their them then there these they this those through to too up us very was we were what when
    where which while who whom whose why will with would you your""".split()  # noqa: SIM905
)

# An expression with one of the large ranges takes milliseconds to compile, at every prompt.
_SCRIPTS = (
    ("\u0370", "\u052f", "greek or cyrillic"),
    ("\u0e01", "\u0e4e", "thai"),
    ("々", "々", "han"),
    ("\u3041", "\u309f", "hiragana"),
    ("\u30a1", "\u30fa", "katakana"),
    ("ー", "ー", "katakana"),
    ("\u3400", "\u9fff", "han"),
    ("가", "힣", "hangul"),
)
UNSPACED = ("thai", "han", "hiragana", "katakana")
_STEM_LETTERS = 5
# Marks that combine with a letter belong to its word, although they are no `\w`.
WORD = r"[^\W_](?:[^\W_]|[\u0300-\u036f\u0900-\u0e4e])*|[\u0e31-\u0e4e]+\w?"
_ASCII_WORD = "[a-z0-9]+"
_BEFORE_A_VERSION = regex(r"v(?<![a-z0-9]v)(?=\d+\.\d)")
_HUMP = regex(r"[A-Z](?:(?<=[a-z0-9].)|[A-Z][a-z]{2})")
_CAMEL_CASE = regex(
    r"(?<![A-Za-z0-9])(?=[A-Za-z0-9]{0,40}?(?:[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}))[A-Za-z0-9]{4,60}(?![A-Za-z0-9])"
)
_PART_OF_A_NAME = regex(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")


def folded(text: str) -> str:
    """Return a text as it is compared, be it a query or a fact."""
    # An emoji's selector would stick to the next word.
    text = text.lower() if text.isascii() else normalize("NFKC", text).replace("\ufe0f", " ").casefold()
    return _BEFORE_A_VERSION.sub("", text) if "v" in text and "." in text else text


def searchable(text: str) -> str:
    """Return a text folded, with spaces between its words."""
    text = folded(text)
    return text if text.isascii() else " ".join(map(_spaced, text.split()))


def words_in(text: str) -> list[str]:
    """Return the words by which a text is searched."""
    return re.findall(_ASCII_WORD if text.isascii() else WORD, searchable(text))


def names_in(text: str) -> dict[str, list[str]]:
    """Return each camelCase name of a text with its parts, all folded."""
    names = _CAMEL_CASE.findall(text) if _HUMP.search(text) else ()
    return {name.lower(): [part.lower() for part in _PART_OF_A_NAME.findall(name)] for name in names}


@cache
def script_of(character: str) -> str:
    """Name a character's script, if that needs cutting. Any other has the empty name."""
    return next((script for first, last, script in _SCRIPTS if first <= character <= last), "")


def runs_in(text: str) -> Iterator[tuple[str, str]]:
    """Yield each stretch of one script, after that script's name."""
    return ((script, "".join(run)) for script, run in groupby(text, script_of))


def pairs_in(run: str) -> list[str]:
    """Cut a run of characters into overlapping pairs. That finds words without a dictionary."""
    return [run[start : start + 2] for start in range(max(len(run) - 1, 1))]


@lru_cache(maxsize=2**15)
def _spaced(word: str) -> str:
    return "".join(_cut(script, "".join(run)) for script, run in groupby(word, cut_as)).strip()


@cache
def cut_as(character: str) -> str:
    """Like `script_of`, but the scripts that have no spaces between words are one."""
    return "unspaced" if script_of(character) in UNSPACED else script_of(character)


def _cut(script: str, run: str) -> str:
    if not script:
        return run
    if script == "greek or cyrillic":
        return f" {run[:_STEM_LETTERS]} "
    if len(run) == 1:
        return f" {run} "
    # A Korean word of one syllable hides behind its particle, and a Chinese one in any pair.
    singles = [run[0]] if script == "hangul" else [letter for letter in run if script_of(letter) == "han"]
    return f" {' '.join([*pairs_in(run), *singles])} "
