"""Reads the name that a command is given for a fact."""

from typing import NamedTuple

from memtend.model.regex import regex

_PLACE = regex(r"(?s)(?P<path>.+?)(?::(?P<line>[0-9]{1,9})(?::[0-9]+)?)?(?:@(?P<id>[0-9a-f]{12}))?:?")
_ID = regex(r"@?([0-9a-f]{12})")
_IN_A_WORD = regex(r"[^\W\u3400-\u9fff々\u3041-\u309f\u30a1-\u30fa\u30fc가-힣]")


class Place(NamedTuple):
    path: str
    line: int | None
    id: str | None


def read_place(name: str) -> Place:
    """Read `PATH`, `PATH:LINE` or `PATH:LINE@ID`. A column, copied from a finding, is dropped."""
    match = _PLACE.fullmatch(name)
    if match is None:
        return Place(name, None, None)
    return Place(match["path"], int(match["line"]) if match["line"] else None, match["id"])


def read_id(name: str) -> str | None:
    match = _ID.fullmatch(name)
    return match[1] if match else None


def holds(words: str, quoted: str) -> bool:
    """Tell whether some words have a quotation in them, and not as a part of a longer word or number."""
    start = words.find(quoted)
    while start >= 0:
        if not (_is_inside_a_word(words, start) or _is_inside_a_word(words, start + len(quoted))):
            return True
        start = words.find(quoted, start + 1)
    return False


def _is_inside_a_word(words: str, offset: int) -> bool:
    """Tell whether an offset lies between two letters or digits of one word."""
    # Korean, Japanese and Chinese put no space between a word and what follows it, so they never count.
    return offset > 0 and bool(_IN_A_WORD.match(words, offset - 1) and _IN_A_WORD.match(words, offset))
