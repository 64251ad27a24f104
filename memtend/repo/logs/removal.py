"""The edits that take an entry out of its file."""

from itertools import pairwise

from memtend.model.finding import Edit, Splice
from memtend.parse.core_block import core_block_lines
from memtend.parse.definitions import definitions_needed
from memtend.parse.markdown_entries import entry_marks
from memtend.repo.log import Log, LogEntry


def removal(entry: LogEntry) -> Edit | Splice:
    """Return the edit that removes an entry, and leaves whatever shares a line with it."""
    text = entry.log.text
    if text.span(entry.line, entry.last_line).strip() != text.content[entry.start : entry.end].strip():
        return Edit(*text.place(entry.start), text.content[entry.start : entry.end], "")
    return without_lines(entry.log, entry.line, entry.last_line)


def without_lines(log: Log, first: int, last: int) -> Splice:
    """Return the edit that removes some lines, but for the definitions in them that other text uses."""
    lines = log.text.lines
    first, last = _with_its_entry_mark(log, first, last)
    if log.format == "markdown" and "]:" in log.text.span(first, last):
        going = log.redacted(log.text.offset(first), log.text.offset(last) + len(lines[last - 1])).split("\n")
        if used := definitions_needed([*lines[: first - 1], *lines[last:]], going):
            kept = [going[used[0]]]
            for previous, index in pairwise(used):
                # Definitions that stood apart stay apart, or they would become one fact.
                if not all(map(str.strip, going[previous + 1 : index])):
                    kept.append("")
                kept.append(going[index])
            if has_text(log, first - 1):
                kept.insert(0, "")
            if has_text(log, last + 1):
                kept.append("")
            return Splice(first, last - first + 1, tuple(kept))
    return with_blank_lines(log, first, last)


def _with_its_entry_mark(log: Log, first: int, last: int) -> tuple[int, int]:
    """Widen some lines to take in one of the `§` marks that Hermes puts between entries."""
    marks = entry_marks(log.text) if log.format == "markdown" else []
    if not marks:
        return first, last
    copied = core_block_lines(log.text)
    written = (line for line in range(1, len(log.text.lines) + 1) if has_text(log, line))
    others = [line for line in written if line not in copied and not first <= line <= last]
    # The last mark stays while it keeps several lines one entry.
    if len(marks) == 1 and len(others) > 2:
        return first, last
    above = max((line for line in others if line < first), default=None)
    below = min((line for line in others if line > last), default=None)
    if below and below in marks and (not above or above in marks):
        return first, below
    if above and above in marks and not below:
        return above, last
    return first, last


def with_blank_lines(log: Log, first: int, last: int) -> Splice:
    """Return the edit that removes some lines, and the blank lines that would be left over."""
    lines = log.text.lines
    if log.format == "markdown" and first > 1 and not has_text(log, last + 1):
        while first > 1 and not lines[first - 2].strip():
            first -= 1
    elif log.format == "markdown" and first == 1:
        while last < len(lines) - 1 and not lines[last].strip():
            last += 1
    return Splice(first, last - first + 1, ())


def is_spaced(entry: LogEntry) -> bool:
    """Tell whether a blank line parts an entry from the one above it."""
    log = entry.log
    if log.format != "markdown" or entry.line == 1 or has_text(log, entry.line - 1):
        return False
    above = log.outline.text_end(entry.line - 1)
    # The blank line above a list's first item parts it from no other item.
    return log.shape != "item" or log.outline.last_item_before(above) == above


def has_text(log: Log, line: int) -> bool:
    return line > 0 and bool(log.text.span(line, line).strip())
