"""Measures text for budgets. The tokens are an estimate, for comparing and not for billing."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize


class Size(NamedTuple):
    tokens: int = 0
    lines: int = 0
    bytes: int = 0


def measure(text: str) -> Size:
    """Measure a text. After NFC, four ASCII characters or one other character are one token."""
    return measure_composed(normalize("NFC", text))


def measure_composed(text: str) -> Size:
    """Measure a text that is in NFC already."""
    ascii_characters = ascii_length(text)
    tokens = (ascii_characters + 3) // 4 + len(text) - ascii_characters
    lines = text.count("\n") + (text != "" and not text.endswith("\n"))
    return Size(tokens, lines, len(text.encode()))


@lru_cache(maxsize=1)
def ascii_length(text: str) -> int:
    return len(text.encode("ascii", "ignore"))


def total(sizes: Iterable[Size]) -> Size:
    return Size(*map(sum, zip(*sizes, strict=True)))
