"""Merges two changes to one fact that leave its words alone, such as a pin and a strike."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from memtend.model.regex import regex

_TOKEN = regex(r"(?s)~~|</?\w+>|\w+|\s+|.")
_END_OF_A_STRIKE = regex(r"(?s)(.*?)(~~|</\w+>|$)(.*)")
_REASON = regex(r"(?<=~~) \(.*\)")


class _Replacement(NamedTuple):
    start: int
    end: int
    text: str


def merged_wording(base: str, ours: str, theirs: str) -> str | None:
    """Return a text with both sides' changes, or None if both replaced the same part of it."""
    tokens = _TOKEN.findall(base)
    replacements = sorted({*_replacements(tokens, ours), *_replacements(tokens, theirs)})
    pieces, done = [], 0
    for (start, end), group in groupby(replacements, lambda replacement: replacement[:2]):
        first, *others = (replacement.text for replacement in group)
        if start < done or (others and start != end):
            return None
        pieces += [*tokens[done:start], _both_insertions(first, others[0]) if others else first]
        done = end
    return "".join([*pieces, *tokens[done:]])


def without_reasons(ours: str, theirs: str) -> str | None:
    """Return what two struck texts share, if they differ only in the reasons after the strike."""
    one, other = (_REASON.sub("", text) for text in (ours, theirs))
    return one if one == other else None


def _replacements(base: Sequence[str], text: str) -> Iterator[_Replacement]:
    tokens = _TOKEN.findall(text)
    for tag, start, end, first, last in SequenceMatcher(None, base, tokens, autojunk=False).get_opcodes():
        if tag != "equal":
            yield _Replacement(start, end, "".join(tokens[first:last]))


def _both_insertions(one: str, other: str) -> str:
    """Join two insertions at one place. A strike is closed once, after the marks and before the reasons."""
    parts = (_END_OF_A_STRIKE.findall(text)[0] for text in (one, other))
    return "".join(
        max(first, second, key=len) if first in second or second in first else first + second
        for first, second in zip(*parts, strict=True)
    )
