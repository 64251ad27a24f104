"""Whether a text still says all that an earlier one said.

Layout, emphasis and punctuation are free, except as in `./build` or `!=`. Words may be added between clauses,
after one, in brackets, or beside struck-through text. Added anywhere else, as `not` would be, they reword the
clause.
"""

import re
from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

from memtend.model.regex import regex
from memtend.parse.inline import STRIKE_MARK, retracted_spans
from memtend.parse.text import nfc, shared_start

GAP = "\ufdd0"
"""Stands for a part that may become anything, such as a status or a credential."""

_BLOCK_MARKS = (
    r"^(?:[<>|=]{7}(?: .*)?$|[-|:=*_ \t]+$"
    r"|[ \t>]*(?:(?:[-+*]|\d+[.)]|#{1,6})[ \t]+)+(?:\[[ xX]\]|[✅☑✔⬜☐⏳🔲])?|[ \t]*>[ \t>]*)"
)
_UNSEEN = "\xad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef"
_PIECES = (
    rf"(?P<unseen>[{_UNSEEN}\u115f\u1160\u3164\uffa0]+)"
    r"|(?P<word>(?:[^\W_\u115f\u1160\u3164\uffa0]|(?<=\d)[.,:](?=\d))+)"
    r"|(?P<syntax>(?<!\w)\.(?=[\w/]|\./)|!(?==)|(?<=/)\*(?!\*)|(?<![\w*])\*(?=\.\w)"
    r"|(?:(?<=[A-Za-z\d])|(?<=[A-Za-z\d]\\))_(?=[A-Za-z\d])|(?:(?<=\d)|(?<=\d\\))\*(?=\d))"
    rf"|(?P<pause>(?i:{STRIKE_MARK.pattern})|<!--|-->|[(（])"
    r"|(?P<edge>[.,;:!)\[\]{}|、。，；：！）「」『』【】—…\n]|<br ?/?>|(?<= )[-–](?= ))"
    rf"|(?P<gap>{GAP})"
    r"""|(?P<space>[^\S\n]|[*_`\\"'“”‘’])"""
    r"|(?P<sign>[?？→\u2600-\u27bf\U0001f300-\U0001faff])"
    r"|(?P<symbol>.)"
)
_IN_PLAIN_TEXT = regex(_PIECES)
_IN_MARKDOWN = regex(rf"(?P<marks>{_BLOCK_MARKS})|{_PIECES}", re.MULTILINE)


class Change(NamedTuple):
    lost: str = ""
    """The first clause that is gone."""
    strikes: bool = False
    unstrikes: bool = False
    adds: bool = False


class Phrase:
    """A text's letters without its layout, and the places between them where the layout had a break."""

    def __init__(self, source: str, *, is_markdown: bool) -> None:
        self._source = nfc(source)
        self.word_edges: set[int] = {0}
        self.pauses: set[int] = set()
        self._after_gaps: set[int] = set()
        self._glued_to_gaps: set[int] = set()
        self.struck = bytearray()
        self._offsets = {0: 0}
        retracted = bytearray(len(self._source))
        for start, end, _ in retracted_spans(self._source):
            retracted[start:end] = b"\1" * (end - start)

        pieces = []
        kind: str | None = None
        for piece in (_IN_MARKDOWN if is_markdown else _IN_PLAIN_TEXT).finditer(self._source):
            previous, kind = kind, piece.lastgroup
            if kind not in ("word", "unseen"):
                self.word_edges.add(len(self.struck))
            if kind in ("word", "sign", "syntax", "symbol"):
                pieces.append(piece[0])
                self.struck += retracted[piece.start() : piece.end()]
            if kind in ("marks", "pause", "edge", "gap", "sign"):
                self.word_edges.add(len(self.struck))
                self._offsets[len(self.struck)] = piece.end()
            if kind in ("pause", "gap"):
                (self.pauses if kind == "pause" else self._after_gaps).add(len(self.struck))
            if kind == "edge":
                self._after_gaps.discard(len(self.struck))
            if (previous, kind) == ("word", "gap"):
                self._glued_to_gaps.add(len(self.struck))
        self.letters = "".join(pieces)
        self.word_edges.add(len(self.letters))
        self._offsets[len(self.letters)] = len(self._source)

    def change_to(self, new: "Phrase") -> Change:
        added = bytearray(not struck for struck in new.struck)
        position, strikes, unstrikes = 0, False, False
        for start, end in pairwise(self._offsets):
            at = start
            while at < end:
                is_loose = at > start or at in self._after_gaps
                found = new._find(self.letters[at:end], position, is_loose, end in self._glued_to_gaps)
                if found is None:
                    clause = self._source[self._offsets[start] : self._offsets[end]]
                    return Change(clause.strip(f" \n|([*-{GAP}") or self.letters[start:end])
                first, position = found
                was, now = self.struck[at : at + position - first], new.struck[first:position]
                if was != now:
                    strikes |= any(one < other for one, other in zip(was, now, strict=True))
                    unstrikes |= any(one > other for one, other in zip(was, now, strict=True))
                added[first:position] = bytes(position - first)
                at += position - first
        adds = any(is_new and letter.isalpha() for letter, is_new in zip(new.letters, added, strict=True))
        return Change("", strikes, unstrikes, adds)

    def holds_whole(self, old: "Phrase") -> bool:
        """Tell whether another text stands in this one, with nothing put into it."""
        first, last = self._find_whole(old.letters, 0, False, False) or (0, 0)
        return self.letters[first:last] == old.letters and self.struck[first:last] == old.struck

    def _find(self, clause: str, position: int, free_start: bool, free_end: bool) -> tuple[int, int] | None:
        """Return where a clause stands, else where its longest beginning does that ends at a pause."""
        whole = self._find_whole(clause, position, free_start, free_end)
        if whole or not self.pauses:
            return whole
        pauses = [0, *sorted(self.pauses)]
        beginnings = []
        for start in (position, *(self.word_edges if free_start else self._offsets)):
            if start >= position and self.letters.startswith(clause[0], start):
                shared = shared_start(clause, self.letters[start : start + len(clause)])
                beginnings.append((start, pauses[bisect_right(pauses, start + shared) - 1]))
        beginnings = [(start, end) for start, end in beginnings if end > start]
        return min(beginnings, key=lambda span: (span[0] - span[1], span[0]), default=None)

    def _find_whole(
        self, clause: str, after: int, free_start: bool, free_end: bool
    ) -> tuple[int, int] | None:
        start = self.letters.find(clause, after)
        while start >= 0:
            end = start + len(clause)
            if (free_start or start == after or start in self._offsets) and (
                free_end or end in self.word_edges
            ):
                return start, end
            start = self.letters.find(clause, start + 1)
        return None
