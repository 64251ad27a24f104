"""Text as memtend sees it: no BOM, lines that end in LF, and places in it."""

import hashlib
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from memtend.model.finding import Severity
from memtend.model.regex import regex

LINE_END = regex(r"\r\n?|\n")


class Flaw(NamedTuple):
    """A place where a file does not parse."""

    line: int
    column: int
    message: str
    remedy: str
    severity: Severity = "error"
    subject: str = ""
    """A digest of the line, which tells this flaw from a like one elsewhere."""
    insert: str = ""
    """Text that mends the flaw when it is put at this place."""


def decode(content: bytes, errors: str = "strict") -> str:
    text = content.decode("utf-8-sig", errors)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def without_entities(text: str) -> str:
    if "&" not in text:
        return text

    from html import unescape

    return unescape(text)


def shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    """Count the characters or the lines with which two texts both begin."""
    differences = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def digest(*parts: str) -> str:
    """Return 12 hex digits that stand for some texts. Stored ids and fingerprints depend on it."""
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:12]


def line_digest(line: str) -> str:
    return digest(line.strip())


class Text:
    """A text with its line numbers. Offsets count from 0; lines and columns from 1."""

    def __init__(self, content: str) -> None:
        self.content = content
        self._digests: dict[int, str] = {}

    @cached_property
    def lines(self) -> list[str]:
        return self.content.split("\n")

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate([len(line) + 1 for line in self.lines[:-1]], initial=0))

    def place(self, offset: int) -> tuple[int, int]:
        """Return the line and the column of an offset."""
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def offset(self, line: int) -> int:
        return self._starts[line - 1] if line <= len(self._starts) else len(self.content)

    def span(self, first: int, last: int) -> str:
        return "\n".join(self.lines[first - 1 : last])

    def subject(self, line: int) -> str:
        """Return the digest of a line, by which a problem on it is recognised after it has moved."""
        if line not in self._digests:
            self._digests[line] = line_digest(self.lines[line - 1])
        return self._digests[line]
