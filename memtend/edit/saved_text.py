"""A file as it was saved, so that an edit keeps its BOM and the ending of each line."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from memtend.model.finding import Edit, Splice
from memtend.model.regex import regex

_LINE = regex(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class SavedText(NamedTuple):
    bom: str
    lines: list[str]
    """Each with its own line ending."""
    newline: str

    @classmethod
    def of(cls, content: bytes) -> "SavedText":
        text = content.decode(errors="surrogateescape")
        bom = "\ufeff" if text.startswith("\ufeff") else ""
        lines = _LINE.findall(text, len(bom))
        return cls(bom, lines, "\r\n" if lines and lines[0].endswith("\r\n") else "\n")

    def with_lines(self, lines: Iterable[str]) -> "SavedText":
        """Take other lines, which have no endings yet."""
        return self._replace(lines=[line + self.newline for line in lines])

    def bare_lines(self) -> list[str]:
        return [line.rstrip("\r\n") for line in self.lines]

    def encoded(self) -> bytes:
        return "".join([self.bom, *self.lines]).encode(errors="surrogateescape")

    def edited(self, edits: Iterable[Edit | Splice]) -> "SavedText":
        """Return the text with some edits made. One whose old text is not there is left out.

        All places are in the text as it is now.
        """
        unique = list(dict.fromkeys(edits))
        lines = list(self.lines)
        within_lines = [edit for edit in unique if isinstance(edit, Edit)]
        splices = [edit for edit in unique if isinstance(edit, Splice)]
        for line, column, old, new in sorted(within_lines, reverse=True):
            text = "".join(lines[line - 1 : line])
            if text.startswith(old, column - 1):
                inserted = new.replace("\n", self.newline)
                lines[line - 1 : line] = [text[: column - 1] + inserted + text[column - 1 + len(old) :]]
        return self._replace(lines=self._spliced(lines, splices))

    def _spliced(self, lines: list[str], splices: list[Splice]) -> list[str]:
        removed = {number for line, count, _ in splices for number in range(line, line + count)}
        before: dict[int, list[str]] = defaultdict(list)
        for line, _, inserted in splices:
            before[min(line, len(lines) + 1)] += [text + self.newline for text in inserted]
        if before.get(len(lines) + 1) and lines and not lines[-1].endswith(("\n", "\r")):
            lines[-1] += self.newline
        spliced: list[str] = []
        for number, text in enumerate(lines, 1):
            spliced += before.get(number, ())
            if number not in removed:
                spliced.append(text)
        return spliced + before[len(lines) + 1]
