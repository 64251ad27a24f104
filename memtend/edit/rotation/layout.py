"""The lines of the live file and of its archives after some entries have moved, and where each came from."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from memtend.edit.draft import OpenFile
from memtend.parse.dates import find_date, read_month
from memtend.parse.definitions import definitions_needed
from memtend.parse.filing import Arrival, filed
from memtend.parse.outline import Line
from memtend.repo.log import Log, LogEntry
from memtend.repo.logs.removal import has_text, is_spaced, with_blank_lines


class Place(NamedTuple):
    path: str
    line: int


class TracedLine(NamedTuple):
    text: str
    source: Place | None = None
    """Where it stood before, unless it is new."""


class Layout(NamedTuple):
    files: dict[str, list[TracedLine]]
    moves: dict[Place, Place]
    """Each line's new place by its old one."""


def lay_out(
    live: OpenFile,
    archives: Mapping[str, OpenFile],
    homes: Mapping[LogEntry, str],
    twins: Mapping[LogEntry, LogEntry],
) -> Layout:
    """Move each entry to the archive that `homes` gives it.

    `twins` are the entries that an interrupted run has already put into their archives.
    """
    log, live_lines = live.log, _lines_of(live)
    starts = _first_lines(log, list(homes))
    leaving = {line for entry, first in starts.items() for line in range(first, entry.last_line + 1)}
    leaving |= _emptied_headings(log, leaving)
    leaving |= _spare_blank_lines(log, leaving)
    files = {log.path: [line for number, line in enumerate(live_lines, 1) if number not in leaving]}

    arrivals = _arrivals(log, {entry: first for entry, first in starts.items() if entry not in twins}, homes)
    for path, archive in archives.items():
        files[path] = list(_with_arrivals(archive, arrivals[path], live_lines))
    if log.format == "markdown":
        for path, lines_now in files.items():
            top = (live if path == log.path else archives[path]).log.outline.note.front_matter.last
            lines_now[top:top] = _missing_definitions(lines_now, live_lines)

    moves: dict[Place, Place] = {}
    for path, lines_now in files.items():
        for number, (_, source) in enumerate(lines_now, 1):
            if source is not None:
                moves.setdefault(source, Place(path, number))
    for entry, twin in twins.items():
        for offset in range(min(entry.last_line - entry.line, twin.last_line - twin.line) + 1):
            moves[Place(log.path, entry.line + offset)] = moves[Place(twin.log.path, twin.line + offset)]
    return Layout(files, moves)


def _arrivals(
    log: Log, starts: Mapping[LogEntry, int], homes: Mapping[LogEntry, str]
) -> dict[str, list[Arrival]]:
    """Return what each archive receives: entries with their headings and lead-in lines."""
    arrivals: dict[str, list[Arrival]] = defaultdict(list)
    lead_ins, last = _lead_ins(log), dict[str, int]()
    for entry, first in starts.items():
        lines, home = [Line("", number) for number in range(first, entry.last_line + 1)], homes[entry]
        arrival = Arrival(lines, log.outline.frame(entry.line), is_spaced(entry))
        if (lead_in := lead_ins.get(entry)) and last.get(home) != lead_in:
            arrival, last[home] = Arrival([Line("", lead_in), *lines], arrival.frame, True), lead_in
        arrivals[home].append(arrival)
    return arrivals


def _lead_ins(log: Log) -> dict[LogEntry, int]:
    """Map each item to the line, such as `Never:`, that its list follows, if there are several such."""
    found, lead_in, above = {}, 0, 0
    for entry in log.entries if log.shape == "item" else ():
        between = [line for line in range(above + 1, entry.line) if log.text.lines[line - 1].strip()]
        if between:
            text = log.text.lines[between[-1] - 1]
            leads_in = text.rstrip(" *_").endswith((":", "：")) and not text.startswith("#")
            lead_in = between[-1] if leads_in else 0
        found[entry], above = lead_in, entry.last_line
    return found if len(set(found.values()) - {0}) > 1 else {}


def _lines_of(file: OpenFile) -> list[TracedLine]:
    return [
        TracedLine(text, Place(file.log.path, number))
        for number, text in enumerate(file.saved.bare_lines(), 1)
    ]


def _first_lines(log: Log, entries: Sequence[LogEntry]) -> dict[LogEntry, int]:
    """Return each entry's first line, counting a comment above it that silences a finding in it."""
    taken = {line for entry in log.entries for line in entry.lines}
    directives = (
        directive for directive in log.version.document(log.path).directives if directive.line not in taken
    )
    first_comments = {directive.target_line: directive.line for directive in reversed(list(directives))}
    return {entry: first_comments.get(entry.line, entry.line) for entry in entries}


def _emptied_headings(log: Log, leaving: set[int]) -> set[int]:
    """Return the lines of the sections for a day or a month whose last entry is leaving."""
    outline, blocks = log.outline, log.outline.note.blocks
    # The newest table stays, for its columns.
    headers = {line for table in blocks.tables[:-1] for line in (table.header, table.header + 1)}
    framing = {*leaving, *headers, *(heading.line for heading in blocks.headings)}
    tops = [heading for heading in blocks.headings if heading.level == 1]
    emptied: set[int] = set()
    for line, level, title in blocks.headings:
        day = find_date(title)
        is_title = level == 1 and len(tops) == 1 and not (day and title.startswith(day))
        if line not in leaving and not is_title and (day or read_month(title)):
            span = [n for n in range(line, outline.section_end(line) + 1) if log.text.lines[n - 1].strip()]
            if framing.issuperset(span) and not leaving.isdisjoint(span):
                emptied.update(span)
    return emptied


def _spare_blank_lines(log: Log, leaving: set[int]) -> set[int]:
    """Return the leaving lines together with the blank lines that they would leave over."""
    between = (range(one + 1, other) for one, other in pairwise(sorted(leaving)))
    leaving = leaving.union(*(gap for gap in between if not any(has_text(log, line) for line in gap)))
    ends = sorted(line for line in leaving if line + 1 not in leaving)
    starts = sorted(line for line in leaving if line - 1 not in leaving)
    splices = (with_blank_lines(log, first, last) for first, last in zip(starts, ends, strict=True))
    return {line for first, count, _ in splices for line in range(first, first + count)}


def _with_arrivals(
    archive: OpenFile, arrivals: Sequence[Arrival], live_lines: Sequence[TracedLine]
) -> Iterator[TracedLine]:
    log, lines = archive.log, _lines_of(archive)
    if log.format == "markdown":
        insertions = filed(log.outline, log.shape, arrivals)
    else:
        insertions = {len(lines): [line for arrival in arrivals for line in arrival.lines]}
    for number in range(len(lines) + 1):
        yield from lines[number - 1 : number] if number else ()
        yield from (
            live_lines[origin - 1] if origin else TracedLine(text)
            for text, origin in insertions.get(number, ())
        )


def _missing_definitions(lines: Sequence[TracedLine], live_lines: Sequence[TracedLine]) -> list[TracedLine]:
    """Return the live file's definitions of the links and footnotes that some lines use and lack."""
    missing = definitions_needed([line.text for line in lines], [line.text for line in live_lines])
    return [*(live_lines[index] for index in missing), TracedLine("")] if missing else []
