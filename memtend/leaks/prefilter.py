"""Cheap views of a text, which tell a finder where its patterns are worth trying.

Each view is cached, since every finder asks for it in turn.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import filterfalse

_LONG_TEXT = 8000
_SHAPES = bytes.maketrans(b"123456789 ABCDEFGHIJKLMNOPQRSTUVWXYZ", b"000000000-" + b"A" * 26)


class Vocabulary:
    """A text's distinct words, in lower case and joined by spaces. That is less to search than the text."""

    def __init__(self, text: str) -> None:
        words = set(text.replace("\n", " ").split(" ")) if len(text) >= _LONG_TEXT else {text}
        ascii_words = " ".join(filter(str.isascii, words)).lower()
        self.non_ascii = ascii_lower(" ".join(filterfalse(str.isascii, words)))
        """The words that have a character outside ASCII."""
        self.ascii = f"{ascii_words} {self.non_ascii.encode('ascii', 'ignore').decode()}"
        """The words in ASCII, and the ASCII within the others."""
        self.words = f"{ascii_words} {self.non_ascii}"
        self._non_ascii_characters = set(self.non_ascii)
        self._present: dict[tuple[str, ...], list[str]] = {}

    def present(self, stems: tuple[str, ...]) -> list[str]:
        """Return the stems whose first word the text may have."""
        if stems not in self._present:
            self._present[stems] = [stem for stem, word in _with_first_words(stems) if self._has(word)]
        return self._present[stems]

    def _has(self, word: str) -> bool:
        if word.isascii():
            return word in self.ascii
        # Most texts lack most characters, and a look-up is much cheaper than a search.
        return word[0] in self._non_ascii_characters and word in self.non_ascii


@lru_cache(maxsize=2)
def vocabulary(text: str) -> Vocabulary:
    return Vocabulary(text)


@cache
def _with_first_words(stems: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(stem, stem.partition(" ")[0]) for stem in stems]


def occurrences(text: str, stems: tuple[str, ...]) -> Iterator[int]:
    """Yield the offsets of lower-case stems in a text, whatever its case."""
    for stem in vocabulary(text).present(stems):
        lowered = ascii_lower(text)
        position = lowered.find(stem)
        while position >= 0:
            yield position
            position = lowered.find(stem, position + 1)


@lru_cache(maxsize=2)
def ascii_lower(text: str) -> str:
    """Lower the case without moving any offset, which `İ` would do."""
    return text.replace("İ", "I").lower()


@lru_cache(maxsize=2)
def shape_of(text: str) -> bytes:
    """Write each digit as 0, each capital as A and each space as -."""
    return text.encode("ascii", "replace").translate(_SHAPES)
