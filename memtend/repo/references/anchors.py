"""Which of a note's anchors a fragment names."""

import re
from bisect import bisect_left
from collections.abc import Collection
from functools import cached_property

from memtend.parse.anchors import comparable, loosely
from memtend.parse.links import LINKS
from memtend.parse.references import Reference


class Anchors:
    """A note's anchors, looked up without going through them all."""

    def __init__(self, anchors: Collection[str]) -> None:
        self._all = dict.fromkeys(anchors)

    def named(self, reference: Reference) -> str | None:
        fragment = reference.fragment
        if comparable(fragment) in self._all:
            return comparable(fragment)
        # Obsidian writes a heading's words, where GitHub wants its slug.
        if reference.syntax in LINKS:
            return self._by_words.get(loosely(fragment)) if " " in fragment else None
        return self._by_words.get(loosely(fragment)) or self._by_its_beginning(fragment)

    def _by_its_beginning(self, fragment: str) -> str | None:
        words, titles = loosely(fragment), self._titles
        begun = titles[bisect_left(titles, (words,)) : bisect_left(titles, (f"{words}\U0010ffff",))]
        numbered = self._by_number.get(re.split(r"[^\d.]", fragment)[0].replace(".", ""))
        likely = [
            *filter(None, [numbered]),
            *(anchor for _, _, anchor in sorted(begun, key=lambda title: title[1])),
        ]
        return next((anchor for anchor in likely if _names_heading(fragment, anchor)), None)

    @cached_property
    def _by_words(self) -> dict[str, str]:
        return {loosely(anchor): anchor for anchor in reversed(self._all)}

    @cached_property
    def _by_number(self) -> dict[str, str]:
        return {anchor.partition("-")[0]: anchor for anchor in reversed(self._all)}

    @cached_property
    def _titles(self) -> list[tuple[str, int, str]]:
        return sorted(
            (loosely(anchor).lstrip("0123456789"), place, anchor) for place, anchor in enumerate(self._all)
        )


def _names_heading(words: str, anchor: str) -> bool:
    """Tell whether a reader would find a heading by some words: its beginning, or its section number."""
    number = re.match(r"\d+(?:\.\d+)*", words)
    if number:
        return anchor.partition("-")[0] == number[0].replace(".", "") or loosely(words) == loosely(anchor)
    return loosely(anchor).lstrip("0123456789").startswith(loosely(words))
