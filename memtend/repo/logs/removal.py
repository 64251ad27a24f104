"""The edits that take an entry out of its file."""

from memtend.model.finding import Edit, Splice
from memtend.parse.core_block import core_block_lines
from memtend.parse.definitions import undefined_in
from memtend.parse.markdown_entries import entry_marks
from memtend.repo.log import Log, LogEntry


def removal(entry: LogEntry) -> Edit | Splice:
    text = entry.log.text
    if text.span(entry.line, entry.last_line).strip() != text.content[entry.start : entry.end].strip():
        return Edit(*text.place(entry.start), text.content[entry.start : entry.end], "")
    return without_lines(entry.log, entry.line, entry.last_line)


def without_lines(log: Log, first: int, last: int) -> Splice:
    """Definitions that other text uses stay."""
    lines = log.text.lines
    first, last = _with_its_entry_mark(log, first, last)
    if log.format == "markdown" and "]:" in log.text.span(first, last):
        going = log.redacted(log.text.offset(first), log.text.offset(last) + len(lines[last - 1])).split("\n")
        if kept := undefined_in([*lines[: first - 1], *lines[last:]], going):
            spaced = (
                *[""] * has_text(log, first - 1),
                *(going[each] for each in kept),
                *[""] * has_text(log, last + 1),
            )
            return Splice(first, last - first + 1, spaced)
    return with_blank_lines(log, first, last)


def _with_its_entry_mark(log: Log, first: int, last: int) -> tuple[int, int]:
    """Of Hermes's marks around an entry, one goes. The last stays while it keeps several lines one entry."""
    marks = entry_marks(log.text) if log.format == "markdown" else []
    copied = core_block_lines(log.text)
    written = (
        [n for n in range(1, len(log.text.lines) + 1) if n not in copied and has_text(log, n)]
        if marks
        else []
    )
    others = [number for number in written if not first <= number <= last]
    if len(marks) == 1 and len(others) > 2:
        return first, last
    above, below = [n for n in others if n < first][-1:], [n for n in others if n > last][:1]
    if below and below[0] in marks and (not above or above[0] in marks):
        return first, below[0]
    return (above[0], last) if above and above[0] in marks and not below else (first, last)


def with_blank_lines(log: Log, first: int, last: int) -> Splice:
    """Of the blank lines on both sides, one side's go too."""
    lines = log.text.lines
    if log.format == "markdown" and first > 1 and not has_text(log, last + 1):
        while first > 1 and not lines[first - 2].strip():
            first -= 1
    elif log.format == "markdown" and first == 1:
        while last < len(lines) - 1 and not lines[last].strip():
            last += 1
    return Splice(first, last - first + 1, ())


def is_spaced(entry: LogEntry) -> bool:
    """The blank line above a list's first item parts it from no other item."""
    log = entry.log
    if log.format != "markdown" or entry.line == 1 or has_text(log, entry.line - 1):
        return False
    above = log.outline.text_end(entry.line - 1)
    return log.shape != "item" or log.outline.last_item_before(above) == above


def has_text(log: Log, line: int) -> bool:
    return line > 0 and bool(log.text.span(line, line).strip())
