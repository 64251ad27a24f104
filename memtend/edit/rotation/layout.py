"""The lines of the live file and of its archives after some entries have moved, and where each came from."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from memtend.edit.open_log import OpenLog
from memtend.parse.dates import find_date, read_month
from memtend.parse.definitions import undefined_in
from memtend.parse.filing import Arrival, filed
from memtend.parse.outline import Line
from memtend.repo.log import Log, LogEntry
from memtend.repo.logs.removal import has_text, is_spaced, with_blank_lines


class Place(NamedTuple):
    path: str
    line: int


class Placed(NamedTuple):
    text: str
    source: Place | None = None


class Layout(NamedTuple):
    files: dict[str, list[Placed]]
    moves: dict[Place, Place]


def lay_out(
    live: OpenLog,
    archives: Mapping[str, OpenLog],
    homes: Mapping[LogEntry, str],
    twins: Mapping[LogEntry, LogEntry],
) -> Layout:
    """`twins` are the entries that an interrupted run has already put into their archives."""
    log, own = live.log, _placed(live)
    starts = _first_lines(log, list(homes))
    leaving = {line for entry, first in starts.items() for line in range(first, entry.last_line + 1)}
    leaving |= _emptied_headings(log, leaving)
    leaving |= _spare_blank_lines(log, leaving)
    files = {log.path: [each for number, each in enumerate(own, 1) if number not in leaving]}

    arrivals = _arrivals(log, {entry: first for entry, first in starts.items() if entry not in twins}, homes)
    for path, archive in archives.items():
        files[path] = list(_with_arrivals(archive, arrivals[path], own))
    if log.format == "markdown":
        for path, lines_now in files.items():
            top = (live if path == log.path else archives[path]).log.outline.note.front_matter.last
            lines_now[top:top] = _missing_definitions(lines_now, own)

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
    """Where several lists each follow a line such as `Never:`, an item means little without its own."""
    found, lead_in, above = {}, 0, 0
    for entry in log.entries if log.shape == "item" else ():
        between = [line for line in range(above + 1, entry.line) if log.text.lines[line - 1].strip()]
        if between:
            text = log.text.lines[between[-1] - 1]
            lead_in = between[-1] * (text.rstrip(" *_").endswith((":", "：")) and not text.startswith("#"))
        found[entry], above = lead_in, entry.last_line
    return found if len(set(found.values()) - {0}) > 1 else {}


def _placed(file: OpenLog) -> list[Placed]:
    return [
        Placed(text, Place(file.log.path, number)) for number, text in enumerate(file.saved.bare_lines(), 1)
    ]


def _first_lines(log: Log, entries: Sequence[LogEntry]) -> dict[LogEntry, int]:
    """A comment that silences a finding in an entry goes with it."""
    taken = {line for entry in log.entries for line in entry.lines}
    directives = (each for each in log.version.document(log.path).directives if each.line not in taken)
    first_comments = {each.target_line: each.line for each in reversed(list(directives))}
    return {entry: first_comments.get(entry.line, entry.line) for entry in entries}


def _emptied_headings(log: Log, leaving: set[int]) -> set[int]:
    """A heading for a day or a month goes with its last entry. The newest table stays, for its columns."""
    outline, blocks = log.outline, log.outline.note.blocks
    headers = {line for table in blocks.tables[:-1] for line in (table.header, table.header + 1)}
    framing = {*leaving, *headers, *(each.line for each in blocks.headings)}
    tops = [each for each in blocks.headings if each.level == 1]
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
    between = (range(one + 1, other) for one, other in pairwise(sorted(leaving)))
    leaving = leaving.union(*(gap for gap in between if not any(has_text(log, line) for line in gap)))
    ends = sorted(line for line in leaving if line + 1 not in leaving)
    starts = sorted(line for line in leaving if line - 1 not in leaving)
    splices = (with_blank_lines(log, first, last) for first, last in zip(starts, ends, strict=True))
    return {line for first, count, _ in splices for line in range(first, first + count)}


def _with_arrivals(
    archive: OpenLog, arrivals: Sequence[Arrival], live_lines: Sequence[Placed]
) -> Iterator[Placed]:
    log, lines = archive.log, _placed(archive)
    if log.format == "markdown":
        insertions = filed(log.outline, log.shape, arrivals)
    else:
        insertions = {len(lines): [line for arrival in arrivals for line in arrival.lines]}
    for number in range(len(lines) + 1):
        yield from lines[number - 1 : number] if number else ()
        yield from (
            live_lines[origin - 1] if origin else Placed(text) for text, origin in insertions.get(number, ())
        )


def _missing_definitions(lines: Sequence[Placed], live_lines: Sequence[Placed]) -> list[Placed]:
    """`[text][label]` and footnotes work only in a file that defines the label."""
    missing = undefined_in([each.text for each in lines], [each.text for each in live_lines])
    return [*(live_lines[each] for each in missing), Placed("")] if missing else []
