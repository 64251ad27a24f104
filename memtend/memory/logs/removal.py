"""The edits that take an entry out of its file."""

from memtend.memory.log import Log, LogEntry
from memtend.model.finding import Edit, Splice
from memtend.parse.definitions import undefined_in


def removal(entry: LogEntry) -> Edit | Splice:
    text = entry.log.text
    if text.span(entry.line, entry.last_line).strip() != text.content[entry.start : entry.end].strip():
        return Edit(*text.place(entry.start), text.content[entry.start : entry.end], "")
    return without_lines(entry.log, entry.line, entry.last_line)


def without_lines(log: Log, first: int, last: int) -> Splice:
    """Definitions that other text uses stay."""
    lines = log.text.lines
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
