"""The edits that put lost facts and entries back where they stood. What was written over them stays."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby

from memtend.facts.diff import paired
from memtend.model.fact import Fact
from memtend.model.finding import Splice
from memtend.model.regex import regex
from memtend.parse.core_block import core_block_lines
from memtend.parse.filing import Arrival, filed
from memtend.parse.markdown_entries import entry_marks
from memtend.parse.outline import Line
from memtend.repo.log import Log, LogEntry
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.logs.removal import has_text, is_spaced

Successors = Mapping[LogEntry, LogEntry]
"""What each entry of the older version has become."""

_ITEM_OR_ROW = regex(r"\s*(?:[-+*] |\d+[.)] |\|)")
_HERMES_MARK = "§"


def can_restore(entry: LogEntry, new: Log) -> bool:
    """Tell whether a file has room for an entry: it takes one JSON value, and one front matter."""
    if entry.is_front_matter:
        return not new.outline.note.front_matter.last
    return not (entry.log.shape == "file" and entry.log.format != "markdown" and new.text.content.strip())


def entries_restored(new: Log, lost: Sequence[LogEntry], successors: Successors) -> tuple[Splice, ...]:
    """Put some entries of one log back, each beside a neighbour or else under its old headings."""
    old, wanted = lost[0].log, set(lost)
    if old.format == "markdown" and not new.text.content.strip() and len(lost) == len(old.entries):
        whole = old.redacted(0, len(old.text.content)).removesuffix("\n")
        return (Splice(1, len(new.text.lines), tuple(whole.split("\n"))),)

    groups: dict[int, list[LogEntry]] = {}
    if old.format == "markdown" and old.shape != "file":
        frames: dict[object, list[LogEntry]] = defaultdict(list)
        for entry in old.entries:
            frames[old.outline.frame(entry.line).identity].append(entry)
        for entries in frames.values():
            kept = (successors[entry] for entry in entries if entry in successors)
            if first := next((entry for entry in kept if entry.log is new), None):
                groups |= _after_neighbours(new, entries, wanted, successors, first.line - 1)
    else:
        groups = _after_neighbours(new, old.entries, wanted, successors, new.outline.note.front_matter.last)

    inserted = defaultdict(list, {after: _as_entries(new, after, group) for after, group in groups.items()})
    placed = {entry for group in groups.values() for entry in group}
    arrivals = (_arrival(entry) for entry in lost if entry not in placed)
    for after, lines in filed(new.outline, old.shape, arrivals).items():
        inserted[after] += [line.text for line in lines]
    return tuple(Splice(after + 1, 0, tuple(lines)) for after, lines in inserted.items())


def facts_restored(
    old: Log, new: Log, lost: Sequence[Fact], placeholders: Collection[int]
) -> tuple[Splice, ...]:
    """Put some facts of one note back with what went with them, and take out the placeholders' lines."""
    parts = _parts(old)

    def text(part: LogEntry) -> str:
        # To Markdown, a placeholder right below an item is a part of that item.
        lines = zip(part.lines, part.text.split("\n"), strict=False)
        return "\n".join(line for number, line in lines if not (part.log is new and number in placeholders))

    pairs, _, _ = paired(parts, _parts(new), lambda part: (text(part), _headings(part)), text)
    successors = dict(pairs)
    wanted = set()
    for is_kept, run in groupby(parts, successors.__contains__):
        if not is_kept:
            wanted |= _with_their_frame(list(run), {fact.line for fact in lost}, new)
    splices = [Splice(line, 1, ()) for line in placeholders]
    top = new.outline.note.front_matter.last
    for after, group in _after_neighbours(new, parts, wanted, successors, top).items():
        splices.append(_as_passages(new, after, group, placeholders))
    return tuple(splices)


def _after_neighbours(
    new: Log, entries: Sequence[LogEntry], lost: set[LogEntry], successors: Successors, top: int
) -> dict[int, list[LogEntry]]:
    """Group the lost entries by the line to put them after: the end of the last one above that stayed."""
    groups, after = defaultdict(list), top
    for entry in entries:
        if entry in lost:
            groups[after].append(entry)
        elif entry in successors and successors[entry].log is new:
            after = successors[entry].last_line
    return groups


def _spaced_lines(new: Log, after: int, entries: Sequence[LogEntry]) -> list[str]:
    """Return the entries' lines, with the blank lines that stood above them where the file has none."""
    lines: list[str] = []
    for entry in entries:
        if is_spaced(entry) and (lines or has_text(new, after)):
            lines.append("")
        lines += entry.text.split("\n")
    return lines


def _as_entries(new: Log, after: int, entries: Sequence[LogEntry]) -> list[str]:
    old, last, lines = entries[-1].log, entries[-1].last_line, _spaced_lines(new, after, entries)
    is_block = old.format == "markdown" and old.shape in ("section", "file")
    return [*lines, ""] if is_block and has_text(new, after + 1) and not has_text(old, last + 1) else lines


def _arrival(entry: LogEntry) -> Arrival:
    lines = [Line(text) for text in entry.text.split("\n")]
    return Arrival(lines, entry.log.outline.frame(entry.line), is_spaced(entry))


def _parts(log: Log) -> list[LogEntry]:
    """Cut a file into its statements, headings, table headers, blocks of code and front matter."""
    if log.format != "markdown" or not log.exists:
        return log.entries
    blocks, matter = log.note.blocks, log.note.front_matter
    spans = [(statement.line, statement.last_line) for statement in log.statements]
    spans += [*blocks.code, *((table.header, table.header + 1) for table in blocks.tables)]
    if matter.last:
        spans.append((matter.first, matter.last))
    parts, covered, copied = [], 0, core_block_lines(log.text)
    for first, last in sorted(spans, key=lambda span: (span[0], -span[1])):
        if first > covered and first not in copied:
            parts.append(log.entry_on(first, last))
            covered = last
    return parts


def _headings(part: LogEntry) -> tuple[str, ...]:
    return tuple(heading.title for heading in part.log.outline.above(part.line))


def _with_their_frame(missing: list[LogEntry], lost_lines: set[int], new: Log) -> set[LogEntry]:
    """Return the lost facts in a run of missing parts, with their headings and the rest of their sections."""
    lost = {part for part in missing if part.line in lost_lines}
    old = missing[0].log
    if not lost or old.format != "markdown":
        return lost
    blocks = old.note.blocks
    sections = {old.outline.above(part.line) for part in lost}
    frames = {heading.line for heading in blocks.headings} | {table.header for table in blocks.tables}
    needed = {heading.line for section in sections for heading in section}
    needed |= {table.header for table in blocks.tables if not lost_lines.isdisjoint(table.rows)}
    # A live fact that is not lost has moved or was edited, and a struck one may stand there unstruck.
    ids = {fact.id for fact, _ in new.facts}
    elsewhere = {fact.line for fact, _ in old.facts if fact.status == "live" or fact.id in ids}
    elsewhere |= new.version.shared(Forgotten).lines_in(old)

    def comes_along(part: LogEntry) -> bool:
        if part.is_front_matter:
            return can_restore(part, new)
        if part.line in frames:
            return part.line in needed
        return part.line not in elsewhere and old.outline.above(part.line) in sections

    return lost | set(filter(comes_along, missing))


def _as_passages(new: Log, after: int, parts: Sequence[LogEntry], placeholders: Collection[int]) -> Splice:
    old = parts[0].log
    if old.format == "markdown" and entry_marks(old.text):
        lines = f"\n{_HERMES_MARK}\n".join(part.text for part in parts).split("\n")
        if after:
            return Splice(after + 1, 0, (_HERMES_MARK, *lines))
        return Splice(1, 0, (*lines, _HERMES_MARK) if new.text.content.strip() else tuple(lines))
    # The blank line that stood above the first part may still be there.
    is_blank_left = after + 1 < len(new.text.lines) and not has_text(new, after + 1)
    if is_blank_left and is_spaced(parts[0]):
        goes_on = has_text(old, parts[-1].last_line + 1) or after + 2 in placeholders
        if goes_on or not has_text(new, after + 2):
            after += 1
    lines = _spaced_lines(new, after, parts)
    if old.format == "markdown" and has_text(new, after + 1) and after + 1 not in placeholders:
        is_one_list = _ITEM_OR_ROW.match(parts[-1].text) and _ITEM_OR_ROW.match(new.text.lines[after])
        if not is_one_list:
            lines.append("")
    return Splice(after + 1, 0, tuple(lines))
