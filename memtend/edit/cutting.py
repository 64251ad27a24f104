"""Which lines `forget` takes out of a file, and which facts and entries are on them."""

from datetime import date
from itertools import takewhile
from typing import NamedTuple

from memtend.facts.places import holds
from memtend.facts.wording import listing
from memtend.model.errors import RefusedError, UsageError
from memtend.model.fact import RETIRED, Fact
from memtend.model.finding import Edit, Splice
from memtend.parse.core_block import core_block_lines
from memtend.parse.definitions import definitions_in
from memtend.parse.markdown_entries import entry_marks
from memtend.parse.setting import end_of_nested
from memtend.repo.facts import facts_as_written
from memtend.repo.log import Log, LogEntry
from memtend.repo.logs.removal import removal, with_blank_lines, without_lines


class Cut(NamedTuple):
    log: Log
    edit: Edit | Splice
    entries: list[LogEntry]
    """The entries that it removes, or else the one that it shortens."""
    is_whole: bool
    facts: list[Fact]


def cut_at_line(log: Log, line: int, today: date) -> Cut:
    """In a log, a line stands for its entry. In a note that is one entry, it stands for its fact, a heading
    for its section, and the front matter for it all.
    """
    entry = next((each for each in log.entries if line in each.lines), None)
    if entry is None:
        raise UsageError(f"no entry of `{log.path}` is on line {line}.")
    if line in core_block_lines(log.text):
        raise UsageError(
            f"line {line} of `{log.path}` is a copy of a core memory. Name the fact where it was written."
        )
    facts = _facts_of(log, today)
    if log.shape != "file" or log.format != "markdown":
        return _of_entry(entry, facts)
    if fact := next((each for each in facts if each.line <= line <= each.last_line), None):
        return _of_lines(log, fact, facts)
    if entry.is_front_matter or any(each.line == entry.line for each in log.outline.note.blocks.headings):
        return _of_section(entry, facts)
    if inner := [each for each in facts if each.line in entry.lines]:
        raise UsageError(
            "\n".join([f"no fact of `{log.path}` is on line {line}. Beside it:", *listing(inner)])
        )
    return _of_entry(entry, facts)


def cut_of_fact(log: Log, fact: Fact, today: date) -> Cut:
    """It takes no other fact that still holds."""
    facts = _facts_of(log, today)
    if log.format.startswith("json"):
        # Rows that were glued together share a line.
        statement = next(entry for each, entry in log.facts if (each.line, each.id) == (fact.line, fact.id))
        entry = next(
            each for each in log.entries if each.line == fact.line and each.entry.data == statement.data
        )
        return Cut(log, removal(entry), [entry], True, [fact])
    is_all_of_a_note = facts == [fact] and log.shape == "file" and log.entries[0].is_front_matter
    if is_all_of_a_note and holds(log.entries[0].text, fact.words):
        # Its description repeats it, and would stand in for it afterwards.
        return _of_section(log.entries[0], facts)
    cut = _of_lines(log, fact, facts)
    inside = (*fact.setting, fact.words)
    later = (each for each in facts if each.line > fact.line)
    under = takewhile(lambda each: each.setting[: len(inside)] == inside, later)
    if standing := [each for each in dict.fromkeys([*cut.facts[1:], *under]) if each.status not in RETIRED]:
        opening = f"other facts stand under {fact.place}, so nothing was removed. Forget or move them first:"
        raise RefusedError("\n".join([opening, *listing(standing)]))
    return cut


def _facts_of(log: Log, today: date) -> list[Fact]:
    return [fact for fact, _ in facts_as_written(log.version, [log.path], today)]


def _of_entry(entry: LogEntry, facts: list[Fact]) -> Cut:
    within = [each for each in facts if each.line in entry.lines]
    return Cut(
        entry.log, removal(entry), [entry], True, within[:1] if entry.log.format == "jsonl" else within
    )


def _of_section(entry: LogEntry, facts: list[Fact]) -> Cut:
    log = entry.log
    first = 1 if entry.is_front_matter else entry.line
    last = log.outline.text_end(
        len(log.text.lines) if entry.is_front_matter else log.outline.section_end(first)
    )
    entries = [each for each in log.entries if first <= each.line <= last]
    within = [each for each in facts if first <= each.line <= last]
    return Cut(log, without_lines(log, first, last), entries, True, within)


def _of_lines(log: Log, fact: Fact, facts: list[Fact]) -> Cut:
    """Cut a fact with what is nested in it. An entry that has no other fact goes whole, with its labels."""
    lines = log.text.lines
    last = fact.last_line if entry_marks(log.text) else end_of_nested(lines, fact.line, fact.last_line)
    within = [each for each in facts if fact.line <= each.line <= last]
    entries = [each for each in log.entries if each.line <= last and each.last_line >= fact.line]
    is_a_footnote = any(definitions_in(lines[fact.line - 1 : fact.line]))
    if (
        not is_a_footnote
        and len(entries) == 1
        and [each for each in facts if each.line in entries[0].lines] == within
    ):
        entry = entries[0]
        stands_for_more = entry.is_front_matter or (
            lines[entry.line - 1].startswith("#") and not entry_marks(log.text)
        )
        return (
            _of_section(entry, facts) if stands_for_more and log.shape == "file" else _of_entry(entry, facts)
        )
    is_whole = bool(entries) and fact.line <= entries[0].line and entries[-1].last_line <= last
    edit = (with_blank_lines if is_a_footnote else without_lines)(log, fact.line, last)
    return Cut(log, edit, entries, is_whole, within)
