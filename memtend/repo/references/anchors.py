"""Which of a note's anchors a fragment names."""

import re
from bisect import bisect_left
from collections.abc import Collection
from functools import cached_property

from memtend.parse.anchors import comparable, loosely, names_heading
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
        if reference.syntax in ("link", "image"):
            return self._by_words.get(loosely(fragment)) if " " in fragment else None
        return self._by_words.get(loosely(fragment)) or self._by_its_beginning(fragment)

    def _by_its_beginning(self, fragment: str) -> str | None:
        words, titles = loosely(fragment), self._titles
        begun = titles[bisect_left(titles, (words,)) : bisect_left(titles, (f"{words}\U0010ffff",))]
        numbered = self._by_number.get(re.split(r"[^\d.]", fragment)[0].replace(".", ""))
        likely = [
            *filter(None, [numbered]),
            *(each for _, _, each in sorted(begun, key=lambda each: each[1])),
        ]
        return next((each for each in likely if names_heading(fragment, each)), None)

    @cached_property
    def _by_words(self) -> dict[str, str]:
        return {loosely(each): each for each in reversed(self._all)}

    @cached_property
    def _by_number(self) -> dict[str, str]:
        return {each.partition("-")[0]: each for each in reversed(self._all)}

    @cached_property
    def _titles(self) -> list[tuple[str, int, str]]:
        return sorted(
            (loosely(each).lstrip("0123456789"), place, each) for place, each in enumerate(self._all)
        )
