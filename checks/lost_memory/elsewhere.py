"""Looks for a vanished fact in other files: in what the change wrote there, and in what they had already."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from memtend.checks.lost_memory.hunks import Part
from memtend.leaks.plain_text import PlainText
from memtend.parse.blocks import ROUGH_BLOCK
from memtend.parse.core_block import core_block_lines
from memtend.parse.file_kinds import format_of
from memtend.parse.paths import NOTE_SUFFIXES
from memtend.parse.terms import terms_of
from memtend.repo.edits import edited_file
from memtend.repo.likeness import TermIndex, Terms
from memtend.repo.roles import PROSE
from memtend.repo.version import Version

_SUFFIXES = (*NOTE_SUFFIXES, ".jsonl", ".txt")
_MOST_PROBES = 24
_MOST_FILES_OPENED = 40
_PROBE_CHARACTERS = 24


class Elsewhere:
    def __init__(self, version: Version, earlier: Version) -> None:
        self._version, self._earlier = version, earlier
        changed = version.snapshot.differences(earlier.snapshot)
        self._changed = [path for path in changed if self._can_hold_memory(path)]

    def written_like(self, terms: Terms, but_in: str) -> Iterator[Terms]:
        """Yield the terms of the newly written blocks that are most like a fact."""
        return (self._written.terms[each] for each in self._written.near(terms) if each[0] != but_in)

    def written_by_file(self, but_in: str) -> dict[str, Terms]:
        return {path: terms for path, terms in self._by_file.items() if path != but_in}

    def had_already(self, facts: Mapping[Part, Terms], but_in: str) -> set[Part]:
        """Return the facts of which another file has every term in one block. Git finds the likely files."""
        sample = list(facts)[:: len(facts) // _MOST_PROBES + 1]
        probes = [probe for each in sample if each.fact and (probe := _probe(each.fact.text))]
        found = self._earlier.history.files_holding(self._earlier.snapshot.tips[0], probes, _SUFFIXES)
        paths = [path for path in found if path != but_in and self._can_hold_memory(path)]
        blocks = {each for path in paths[:_MOST_FILES_OPENED] for each in self._blocks(path)}
        index = TermIndex({each: terms_of(PlainText(each).content) for each in sorted(blocks)})
        return {
            part for part, own in facts.items() if any(own <= index.terms[each] for each in index.near(own))
        }

    @cached_property
    def _written(self) -> TermIndex[tuple[str, str]]:
        blocks = {}
        for path in self._changed:
            put_in = edited_file(self._version, self._earlier, path).put_in
            has_leak = bool(put_in and self._version.scan(path).credentials)
            for block in self._blocks(path) if put_in else ():
                if has_leak or not put_in.isdisjoint(map(str.strip, block.split("\n"))):
                    blocks[path, block] = terms_of(PlainText(block).content)
        return TermIndex(blocks)

    @cached_property
    def _by_file(self) -> dict[str, Terms]:
        terms: dict[str, set[str]] = {}
        for (path, _), own in self._written.terms.items():
            terms.setdefault(path, set()).update(own)
        return {path: frozenset(each) for path, each in terms.items()}

    def _blocks(self, path: str) -> list[str]:
        text = self._version.text(path)
        if format_of(path) == "jsonl":
            return text.lines
        copied = core_block_lines(text)
        return [
            each[0]
            for each in ROUGH_BLOCK.finditer(text.content)
            if not copied or text.place(each.start())[0] not in copied
        ]

    def _can_hold_memory(self, path: str) -> bool:
        version = self._version
        return path.endswith(_SUFFIXES) and version.snapshot.is_file(path) and version.role(path) in PROSE


def _probe(text: str) -> str:
    """Return a stretch of a fact that no markup interrupts."""
    return max(re.findall(r"\w[\w ]*\w", text.partition(" (agent: ")[0]), key=len, default="")[
        :_PROBE_CHARACTERS
    ]
