"""Which lines `forget` takes out of a file, and which facts and entries are on them."""

from datetime import date
from itertools import takewhile
from typing import NamedTuple

from memtend.facts.identity import is_nested_in
from memtend.facts.places import holds
from memtend.facts.wording import with_listing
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
    """Return the cut that a bare `PATH:LINE` asks for.

    In a log, a line stands for its entry. In a note that is one entry, it stands for its fact, a heading for
    its section, and the front matter for it all.
    """
    entry = next((candidate for candidate in log.entries if line in candidate.lines), None)
    if entry is None:
        raise UsageError(f"no entry of `{log.path}` is on line {line}.")
    if line in core_block_lines(log.text):
        raise UsageError(
            f"line {line} of `{log.path}` is a copy of a core memory. Name the fact where it was written."
        )
    facts = _facts_of(log, today)
    if log.shape != "file" or log.format != "markdown":
        return _entry_cut(entry, facts)
    if fact := next(
        (candidate for candidate in facts if candidate.line <= line <= candidate.last_line), None
    ):
        return _fact_cut(log, fact, facts)
    if entry.is_front_matter or any(
        heading.line == entry.line for heading in log.outline.note.blocks.headings
    ):
        return _section_cut(entry, facts)
    if inner := _facts_in(entry, facts):
        raise UsageError(with_listing(f"no fact of `{log.path}` is on line {line}. Beside it:", inner))
    return _entry_cut(entry, facts)


def cut_of_fact(log: Log, fact: Fact, today: date) -> Cut:
    """Return the cut that removes a fact. Refuse if another that still holds would go with it."""
    facts = _facts_of(log, today)
    if log.format.startswith("json"):
        # Rows that were glued together share a line.
        statement = next(
            entry for other, entry in log.facts if (other.line, other.id) == (fact.line, fact.id)
        )
        entry = next(row for row in log.entries if row.line == fact.line and row.entry.data == statement.data)
        return Cut(log, removal(entry), [entry], True, [fact])
    is_all_of_a_note = facts == [fact] and log.shape == "file" and log.entries[0].is_front_matter
    if is_all_of_a_note and holds(log.entries[0].text, fact.words):
        # Its description repeats it, and would stand in for it afterwards.
        return _section_cut(log.entries[0], facts)
    cut = _fact_cut(log, fact, facts)
    later = (other for other in facts if other.line > fact.line)
    under = takewhile(lambda other: is_nested_in(other, fact), later)
    if standing := [
        other for other in dict.fromkeys([*cut.facts[1:], *under]) if other.status not in RETIRED
    ]:
        opening = f"other facts stand under {fact.place}, so nothing was removed. Forget or move them first:"
        raise RefusedError(with_listing(opening, standing))
    return cut


def _facts_of(log: Log, today: date) -> list[Fact]:
    return [fact for fact, _ in facts_as_written(log.version, [log.path], today)]


def _facts_in(entry: LogEntry, facts: list[Fact]) -> list[Fact]:
    return [fact for fact in facts if fact.line in entry.lines]


def _entry_cut(entry: LogEntry, facts: list[Fact]) -> Cut:
    within = _facts_in(entry, facts)
    if entry.log.format == "jsonl":
        return Cut(entry.log, removal(entry), [entry], True, within[:1])
    return _without_kept_definitions(Cut(entry.log, removal(entry), [entry], True, within))


def _section_cut(entry: LogEntry, facts: list[Fact]) -> Cut:
    """Cut a heading with its section, or the front matter with the whole note."""
    log = entry.log
    first = 1 if entry.is_front_matter else entry.line
    last = log.outline.text_end(
        len(log.text.lines) if entry.is_front_matter else log.outline.section_end(first)
    )
    entries = [inner for inner in log.entries if first <= inner.line <= last]
    within = [fact for fact in facts if first <= fact.line <= last]
    return _without_kept_definitions(Cut(log, without_lines(log, first, last), entries, True, within))


def _fact_cut(log: Log, fact: Fact, facts: list[Fact]) -> Cut:
    """Cut a fact with what is nested in it. An entry that has no other fact goes whole, with its labels."""
    lines = log.text.lines
    last = fact.last_line if entry_marks(log.text) else end_of_nested(lines, fact.line, fact.last_line)
    within = [other for other in facts if fact.line <= other.line <= last]
    entries = [entry for entry in log.entries if entry.line <= last and entry.last_line >= fact.line]
    is_a_footnote = any(definitions_in(lines[fact.line - 1 : fact.line]))
    fills_its_entry = len(entries) == 1 and _facts_in(entries[0], facts) == within
    if fills_its_entry and not is_a_footnote:
        entry = entries[0]
        stands_for_more = entry.is_front_matter or (
            lines[entry.line - 1].startswith("#") and not entry_marks(log.text)
        )
        if stands_for_more and log.shape == "file":
            return _section_cut(entry, facts)
        return _entry_cut(entry, facts)
    is_whole = bool(entries) and fact.line <= entries[0].line and entries[-1].last_line <= last
    edit = (with_blank_lines if is_a_footnote else without_lines)(log, fact.line, last)
    return Cut(log, edit, entries, is_whole, within)


def _without_kept_definitions(cut: Cut) -> Cut:
    """Take out of a cut's facts the definitions that its edit puts back, since other text uses them."""
    kept = "\n".join(["", *cut.edit.inserted, ""]) if isinstance(cut.edit, Splice) else ""
    span = cut.log.text.span
    return cut._replace(
        facts=[fact for fact in cut.facts if f"\n{span(fact.line, fact.last_line)}\n" not in kept]
    )
