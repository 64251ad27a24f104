"""Cuts a file of lines into its records, the damaged ones too: those are memories as well."""

import json
from collections.abc import Container, Iterator

from memtend.model.regex import regex
from memtend.parse.conflicts import is_conflict_marker
from memtend.parse.text import Text

_BETWEEN_RECORDS = regex(r"[^\S\n]*[,\ufeff]?[^\S\n]*")
_DECODER = json.JSONDecoder(strict=False)


def record_spans(text: Text, flawed_lines: Container[int]) -> Iterator[tuple[int, int, int]]:
    """Yield each record's line, start and end. Glued records are several, and a spread one is one."""
    start = covered = 0
    for number, line in enumerate(text.lines, 1):
        end = start + len(line)
        if end > covered and line.strip() and not is_conflict_marker(line):
            position = max(start, covered)
            while number in flawed_lines and (span := _object_at(text.content, position)):
                yield number, *span
                position = covered = span[1]
            if text.content[position:end].strip():
                yield number, position, end
        start = end + 1


def _object_at(content: str, position: int) -> tuple[int, int] | None:
    space = _BETWEEN_RECORDS.match(content, position)
    assert space is not None
    if not content.startswith("{", space.end()):
        return None
    # The decoder's error counts the lines before it, which on the whole file would take quadratic time.
    window = content[space.end() : max(content.find("\n", position), position) + 2**16]
    try:
        return space.end(), space.end() + _DECODER.raw_decode(window)[1]
    except (ValueError, RecursionError):
        return None
