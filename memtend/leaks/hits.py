"""What the credential finders share."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from string import ascii_uppercase
from typing import Literal, NamedTuple

_LONG_TEXT = 8000
_SHAPES = bytes.maketrans(f"123456789 {ascii_uppercase}".encode(), b"000000000-" + b"A" * 26)

Kind = Literal["token", "password", "card", "personal"]


class Hit(NamedTuple):
    start: int
    end: int
    kind: Kind
    name: str


def occurrences(text: str, needles: Iterable[str]) -> Iterator[int]:
    """Yield where needles in lower case are in a text, whatever its case."""
    words = vocabulary(text)
    for needle in (each for each in needles if each.partition(" ")[0] in words):
        lowered = ascii_lower(text)
        position = lowered.find(needle)
        while position >= 0:
            yield position
            position = lowered.find(needle, position + 1)


@lru_cache(maxsize=2)
def vocabulary(text: str) -> str:
    """Return a text's words in lower case, each once. That is less to search for what has no space."""
    return ascii_lower(text if len(text) < _LONG_TEXT else " ".join(set(text.split(" "))))


@lru_cache(maxsize=2)
def ascii_lower(text: str) -> str:
    """Lower the case without moving any offset, which `İ` would do."""
    return text.replace("İ", "I").lower()


@lru_cache(maxsize=2)
def shape_of(text: str) -> bytes:
    """Write each digit as 0, each capital as A and each space as -. That is much faster to search."""
    return text.encode("ascii", "replace").translate(_SHAPES)


def looks_random(value: str) -> bool:
    """Tell generated text from words, by how often it moves between cases and digits."""
    pieces = re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]+|[a-z]+|[0-9]+", value)
    return len(value) >= 10 and len(pieces) * 3 >= len(value)
