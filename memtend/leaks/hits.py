"""What the credential finders share."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import filterfalse
from typing import Literal, NamedTuple

_LONG_TEXT = 8000
_SHAPES = bytes.maketrans(b"123456789 ABCDEFGHIJKLMNOPQRSTUVWXYZ", b"000000000-" + b"A" * 26)

Kind = Literal["token", "password", "secret", "card", "personal"]


class Hit(NamedTuple):
    start: int
    end: int
    kind: Kind
    name: str


class Vocabulary:
    """A text's words in lower case, each once. That is less to search for what has no space."""

    def __init__(self, text: str) -> None:
        words = set(text.replace("\n", " ").split(" ")) if len(text) >= _LONG_TEXT else {text}
        in_ascii = " ".join(filter(str.isascii, words)).lower()
        self.other = ascii_lower(" ".join(filterfalse(str.isascii, words)))
        """The words that have a character outside ASCII."""
        self.plain = f"{in_ascii} {self.other.encode('ascii', 'ignore').decode()}"
        """The words in ASCII, and the ASCII within the others."""
        self.words = f"{in_ascii} {self.other}"
        self._found: dict[tuple[str, ...], list[str]] = {}

    def among(self, needles: tuple[str, ...]) -> list[str]:
        """Return the needles whose first word the text may have."""
        if needles not in self._found:
            texts = (self.other, self.plain)
            self._found[needles] = [
                each for each, word, which in _first_words(needles) if word in texts[which]
            ]
        return self._found[needles]


@lru_cache(maxsize=2)
def vocabulary(text: str) -> Vocabulary:
    return Vocabulary(text)


@cache
def _first_words(needles: tuple[str, ...]) -> list[tuple[str, str, bool]]:
    """Return each needle with its first word, and whether that is in ASCII."""
    return [(each, word, word.isascii()) for each in needles for word in each.split(" ")[:1]]


def occurrences(text: str, needles: Iterable[str]) -> Iterator[int]:
    """Yield where needles in lower case are in a text, whatever its case."""
    for needle in vocabulary(text).among(tuple(needles)):
        lowered = ascii_lower(text)
        position = lowered.find(needle)
        while position >= 0:
            yield position
            position = lowered.find(needle, position + 1)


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
