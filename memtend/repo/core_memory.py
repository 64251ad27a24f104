"""The block of core memories in an entry file: what it should hold, and where it stands."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from memtend.config.settings import CoreMemory
from memtend.facts.core_memory import (
    CoreLine,
    first_forms,
    is_up_to_date,
    line_of_entry,
    line_of_pin,
    lines_on,
    source_of,
)
from memtend.model.finding import Splice
from memtend.parse.core_block import END, PINNED_INTO, START, START_OF_PINNED, core_block_lines, marks_in
from memtend.parse.fields import Aliases, as_list
from memtend.parse.front_matter import read_front_matter
from memtend.parse.planted import planted_order_in
from memtend.parse.provenance import unreviewed
from memtend.parse.status import categories_of, expiry_in, is_pinned, text_of
from memtend.parse.text import Text, digest
from memtend.repo.facts import facts_as_written, is_withdrawn, with_rows_about
from memtend.repo.log import LogEntry, entries_of
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.roles import MEMORY
from memtend.repo.version import Version


class Outdated(NamedTuple):
    path: str
    line: int
    message: str
    state: str
    """A digest of what the block has and what it should have."""
    edit: Splice | None
    """What mends it. If its marks do not pair up, only a person can."""


def block_holders(version: Version) -> list[str]:
    """Return the entry files that have a block, or that the config wants one in."""
    settings = version.config.core_memory
    paths = dict.fromkeys(
        filter(None, map(version.snapshot.file_at, settings.into if settings else PINNED_INTO))
    )
    return [path for path in paths if settings or START_OF_PINNED in version.text(path).content]


def outdated_blocks(
    version: Version, holders: Sequence[str], changed: Iterable[str], today: date | None = None
) -> Iterator[Outdated]:
    """Yield the blocks that are not what a day wants. With no day, one that was right on any day passes."""
    wanted = wanted_lines(version, changed)
    lines, key = lines_on(wanted, today or date.min), digest(*first_forms(wanted))
    for path in holders:
        text = version.text(path)
        starts, ends = marks_in(text)
        block = lines_of_block(text)
        is_right = block == lines if today else is_up_to_date(block, wanted)
        if not (starts or ends):
            line = read_front_matter(text).last + 1
            start = START if version.config.core_memory else START_OF_PINNED
            if not is_right:
                edit = Splice(line, 0, (start, *lines, END, ""))
                yield Outdated(path, line, "the block of core memories is missing", key, edit)
        elif len(starts) != 1 or len(ends) != 1 or ends < starts:
            yield Outdated(
                path, min(starts + ends), "the core memories' two marks do not pair up", "marks", None
            )
        elif not is_right:
            edit = Splice(starts[0] + 1, ends[0] - starts[0] - 1, tuple(lines))
            state = digest(key, text.span(starts[0], ends[0]))
            yield Outdated(path, starts[0], "the block of core memories is out of date", state, edit)


def lines_of_block(text: Text) -> list[str]:
    lines = (text.lines[number - 1].strip() for number in core_block_lines(text)[1:-1])
    return list(filter(None, lines))


def wanted_lines(version: Version, changed: Iterable[str]) -> list[CoreLine]:
    """Return the lines that a block should have, the expired ones included.

    Pins are looked for in the `changed` files, and in those that a block names.
    """
    settings = version.config.core_memory
    lines = (line for path in block_holders(version) for line in lines_of_block(version.text(path)))
    pinned = _pinned_lines(version, {*filter(None, map(source_of, lines)), *changed})
    return [*pinned, *(_newest_lines(version, settings) if settings else ())]


def _newest_lines(version: Version, settings: CoreMemory) -> list[CoreLine]:
    """Return the newest matching entries. A candidate is left out, since the block is read at every start."""
    aliases, entries = version.config.aliases, entries_of(version, settings.collection)
    forgotten = {log: version.shared(Forgotten).lines_in(log) for log in {entry.log for entry in entries}}
    matching = [
        entry
        for entry in entries
        if all(_field_matches(entry, name, wanted, aliases) for name, wanted in settings.where.items())
        and not (is_withdrawn(entry) or unreviewed(entry.entry, aliases) or is_pinned(entry.entry, aliases))
        and forgotten[entry.log].isdisjoint(entry.lines)
    ]
    matching.sort(key=lambda entry: entry.day or date.min)
    lines = (
        line_of_entry(entry.entry, entry.day, expiry_in(entry.entry, aliases), aliases)
        for entry in reversed(matching)
    )
    return list(dict.fromkeys(line for line in lines if not planted_order_in(line.text)))[: settings.keep]


def _pinned_lines(version: Version, paths: set[str]) -> list[CoreLine]:
    aliases = version.config.aliases
    sources = [
        path
        for path in sorted(paths)
        if version.has_file(path) and version.role(path) in MEMORY and "pinned" in version.text(path).content
    ]
    found = facts_as_written(with_rows_about(version, sources, ["pinned"]), sources, date.min)
    return [
        line_of_pin(fact, entry, aliases)
        for fact, entry in found
        if fact.pinned and fact.status == "live"
        if not (unreviewed(entry, aliases) or planted_order_in(fact.words))
    ]


def _field_matches(memory: LogEntry, name: str, wanted: object, aliases: Aliases) -> bool:
    """Tell whether a field of an entry has the wanted value, or one of a list of them."""
    values = (
        categories_of(memory.entry, aliases)
        if name == "category"
        else [text_of(memory.entry, name, aliases).casefold()]
    )
    return any(str(value).casefold() in values for value in as_list(wanted))
