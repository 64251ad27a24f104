"""JSON and JSONL files as entries, with the places where they do not parse."""

import json
from collections.abc import Container, Iterator

from memtend.model.regex import regex
from memtend.parse.conflicts import is_conflict_marker
from memtend.parse.entries import Entry
from memtend.parse.strict_json import JsonError, load_json, without_comments
from memtend.parse.text import Flaw, Text, line_digest

_LONGEST_SPREAD = 500
_BETWEEN_RECORDS = regex(r"[^\S\n]*[,\ufeff]?[^\S\n]*")
_LENIENT_DECODER = json.JSONDecoder(strict=False)
_GRAPH = regex(r'\s*\{(?=.*"type": ?"(?:entity|relation)")(?=.*"(?:entity|relation)Type":).*\}[ \t]*(?:\n|$)')
_HEADER = regex(r"(?i)(?=(?:#.*\n)*#.*(?:json|schema|format|append))(?:#.*\n)+")
"""Remarks that describe the log, above its first record, are there for a reader that skips them."""


def is_a_graph(text: Text) -> bool:
    """Tell the file of MCP's memory server. It has a record on each line, whatever its name."""
    return bool(_GRAPH.match(text.content))


def read_jsonl(text: Text) -> Iterator[Entry | Flaw]:
    header = _HEADER.match(text.content)
    covered, header_lines = 0, header[0].count("\n") if header else 0
    for number, line in enumerate(text.lines, 1):
        # A BOM stays behind where two files were joined.
        record = line.replace("\ufeff", " ", 1) if line.startswith("\ufeff") else line
        if number <= covered or not record.strip() or is_conflict_marker(line):
            continue
        try:
            yield Entry(number, number, line, load_json(record))
        except JsonError as error:
            if covered := _end_of_spread_record(text, number):
                message = "a record is spread over several lines, but JSONL takes one line for each"
                remedy = "Join its lines. `jq -c` writes records that way."
                yield Flaw(number, 1, message, remedy, subject=line_digest(text.span(number, covered)))
                continue
            is_header = number <= header_lines
            message = error.problem if "glued" in error.problem else f"not valid JSON: {error.problem}"
            yield Flaw(
                number,
                error.offset + 1,
                message,
                error.remedy,
                "note" if is_header else "error",
                text.subject(number),
            )
    # The server writes no last line break, and never appends.
    if text.lines[-1].strip() and not is_a_graph(text):
        message = "the last line has no line break, so the next record would be glued onto it"
        place = len(text.lines), len(text.lines[-1]) + 1
        yield Flaw(*place, message, "Run `memtend check --fix`.", "warning", insert="\n")


def _end_of_spread_record(text: Text, first: int) -> int:
    """Return the last line of a pretty-printed record, or 0 if none starts on this line."""
    if text.lines[first - 1].strip() not in ("{", "["):
        return 0
    source = text.span(first, first + _LONGEST_SPREAD).lstrip()
    try:
        end = json.JSONDecoder().raw_decode(source)[1]
    except (ValueError, RecursionError):
        return 0
    return first + source.count("\n", 0, end)


def read_json(text: Text, *, comments: bool) -> Iterator[Entry | Flaw]:
    if not text.content.strip():
        yield Flaw(1, 1, "the file is empty, which is not valid JSON", "Write `{}` or `[]`.", "warning")
        return
    source, flaws = without_comments(text.content) if comments else text.content, []
    for takes_nan in (False, True):
        try:
            value = load_json(source, takes_nan=takes_nan)
        except JsonError as error:
            flaws.append(Flaw(*text.place(error.offset), f"not valid JSON: {error.problem}", error.remedy))
        else:
            # Python writes NaN and Infinity, and the script that wrote them reads them back.
            yield (
                flaws[0]._replace(severity="note")
                if flaws
                else Entry(1, len(text.lines), text.content, value)
            )
            return
    yield flaws[-1]


def record_spans(text: Text, flawed_lines: Container[int]) -> Iterator[tuple[int, int, int]]:
    """Yield the line, start and end of each record of a log, damaged ones included.

    Records that are glued on one line are yielded singly, and one that is spread over lines is yielded once.
    """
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
        return space.end(), space.end() + _LENIENT_DECODER.raw_decode(window)[1]
    except (ValueError, RecursionError):
        return None
