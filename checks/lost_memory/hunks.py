"""Two versions of a file, compared by whole statements and not by lines."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from memtend.model.fact import Fact
from memtend.parse.core_block import core_block_lines
from memtend.repo.log import Log


class Part(NamedTuple):
    """A statement, a heading, a table's header, a block of code or the front matter."""

    line: int
    last_line: int
    text: str
    fact: Fact | None = None


class Hunk(NamedTuple):
    old: list[Part]
    new: list[Part]
    old_above: int
    new_above: int
    """The last lines of what both versions have before it."""


def parts_of(log: Log) -> list[Part]:
    if not log.exists:
        return []
    facts = {fact.line: fact for fact, _ in log.facts}
    spans = [(each.line, each.last_line) for each in log.statements]
    if log.format == "markdown":
        blocks, matter = log.note.blocks, log.note.front_matter
        spans += [*blocks.code, *((each.header, each.header + 1) for each in blocks.tables)]
        spans += [(matter.first, matter.last)] * bool(matter.last)
    parts, covered, copied = [], 0, core_block_lines(log.text)
    for first, last in sorted(spans, key=lambda span: (span[0], -span[1])):
        if first > covered and first not in copied:
            parts.append(Part(first, last, " ".join(log.text.span(first, last).split()), facts.get(first)))
            covered = last
    return parts


def hunks_between(old: list[Part], new: list[Part]) -> Iterator[Hunk]:
    matcher = SequenceMatcher(None, [each.text for each in old], [each.text for each in new])
    for deed, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if deed != "equal":
            above = (old[old_start - 1].last_line, new[new_start - 1].last_line) if old_start else (0, 0)
            yield Hunk(old[old_start:old_end], new[new_start:new_end], *above)
