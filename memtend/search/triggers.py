"""Finds the facts that ask for a prompt: one of the phrases of their `when` occurs in it."""

import re
from itertools import groupby

from memtend.search.index import Index, Row
from memtend.search.words import WORD, cut_as, folded

_LONGEST_PROMPT = 8000
_ARTICLES = frozenset(("a", "an", "the", "my", "our", "your", "this"))
_PARTICLE = "(?:(?:에서|으로|부터|까지|이랑|[에로와과])?[은는도만의]?|[이가을를랑좀])"
_ENDING = rf"(?:{_PARTICLE}|[하해했할한함합되돼됐될된들이인일입야요용에으로처보마나때중전후시]\S*)"
_KATAKANA = "[ァ-ヺー]"


def pattern_of(index: Index, phrase: str) -> tuple[str, str] | None:
    """Return something that every prompt with a phrase has, and an expression that finds the phrase."""
    words = _words(index, phrase)
    if not words:
        return None
    # `트윗하다` is how a dictionary has what a prompt calls `트윗해 줘`.
    words = [word.removesuffix("하다") if len(word) > 3 else word for word in words]
    return max(words, key=len), " ?".join(map(_pattern_of_word, words))


def triggered_by(index: Index, prompt: str) -> list[Row]:
    """Return those facts, the newest first."""
    if not index.database.execute("SELECT 1 FROM triggers").fetchone():
        return []
    half = _LONGEST_PROMPT // 2
    text = " ".join(
        _words(index, prompt if len(prompt) <= _LONGEST_PROMPT else f"{prompt[:half]} {prompt[-half:]}")
    )
    likely = index.database.execute(
        "SELECT number, pattern FROM triggers WHERE instr(?, sign)", [text.replace(" ", "")]
    )
    rows = index.rows({number for number, pattern in likely if re.search(pattern, text)})
    return sorted(rows.values(), key=lambda row: (str(row.fact.date or ""), row.number), reverse=True)


def _words(index: Index, text: str) -> list[str]:
    """Cut a text at its spaces and where its script changes. What has a stem comes as that."""
    written = re.findall(rf"(?:{WORD})[+#]*" if not text.isascii() else "[a-z0-9]+[+#]*", folded(text))
    words = ["".join(run) for word in written for _, run in groupby(word, cut_as)]
    words = [word for word in words if word not in _ARTICLES]
    stemmed = list({word for word in words if word.isalpha() and not cut_as(word[0])})
    stems = {word: own[0] for word, own in zip(stemmed, index.stems_of(stemmed), strict=True) if own}
    return [stems.get(word, word) for word in words]


def _pattern_of_word(word: str) -> str:
    script = cut_as(word[0])
    if script == "hangul":
        # People space compounds as they please. One syllable starts too many other words to take any ending.
        return rf"(?<!\S){' ?'.join(word)}{_ENDING if len(word) > 1 else _PARTICLE}(?!\S)"
    if script == "unspaced":
        is_short_katakana = len(word) < 4 and re.fullmatch(f"{_KATAKANA}+", word)
        whole = f"(?<!{_KATAKANA}){word}(?!{_KATAKANA})" if is_short_katakana else re.escape(word)
        return f"[のにをでへ]?{whole}"
    return rf"(?<!\S){re.escape(word)}" + (r"\S{0,2}(?!\S)" if script else r"(?!\S)")
