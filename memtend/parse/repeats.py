"""What a file says twice. This has the rows of a log, and `repeated_passages` has notes."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from memtend.parse.document import Document
from memtend.parse.fields import Aliases
from memtend.parse.markdown import Markdown

_SHORTEST_LINE = 6
_MOST_BYTES_PARSED = 2**17


class Repeat(NamedTuple):
    line: int
    original_line: int
    statements: int
    removable: Sequence[Sequence[int]]
    """The first and last lines of what can go with no loss of meaning. Empty if that takes judgement."""


def repeats_in(document: Document, aliases: Aliases) -> list[Repeat]:
    if document.format == "jsonl":
        return repeated_rows(document.text.content.encode())
    return repeats_in_note(document.note, aliases) if document.format == "markdown" else []


def repeats_in_note(note: Markdown, aliases: Aliases) -> list[Repeat]:
    lines = (line for line in note.text.lines if not line.startswith("#"))
    said = [each for line in lines if len(each := gist_of_line(line)) >= _SHORTEST_LINE]
    if len(set(said)) == len(said):
        return []

    from memtend.parse.repeated_passages import repeated_passages

    return list(repeated_passages(note, aliases))


def gist_of_line(line: str) -> str:
    """Two lines can be the same fact only if this is the same. It is quick, and only a sieve."""
    said = (
        line.lstrip(" \t-+*>.|:=`0123456789").rstrip(" \t.-=*") if "|" not in line else line.strip(" \t-|:")
    )
    return (said.rpartition(" (")[0].rstrip(".") or said if said.endswith(")") else said).lower()


def repeated_rows(content: bytes) -> list[Repeat]:
    """In a long log only the same bytes count. Parsing it all at each append would take too long."""
    rows = content.removeprefix(b"\xef\xbb\xbf").splitlines()
    keys = list(map(_in_one_spelling, rows)) if len(content) <= _MOST_BYTES_PARSED else rows
    return [] if len(set(keys)) == len(keys) else list(_runs_of_copies(rows, keys))


def _in_one_spelling(row: bytes) -> bytes:
    """A number keeps all its digits, and a key that comes twice both its values."""
    with suppress(ValueError, RecursionError):
        return ascii(json.loads(row, object_pairs_hook=_in_order, parse_float=str.encode)).encode()
    return row


def _in_order(pairs: list[tuple[str, object]]) -> tuple[tuple[str, object], ...]:
    return tuple(sorted(pairs, key=lambda each: each[0]))


def _runs_of_copies(rows: list[bytes], keys: list[bytes]) -> Iterator[Repeat]:
    first_seen: dict[bytes, int] = {}
    run: Repeat | None = None
    for number, (row, key) in enumerate([*zip(rows, keys, strict=True), (b"", b"")], 1):
        original = first_seen.setdefault(key, number)
        if original != number and _says_something(row):
            run = run or Repeat(number, original, 0, ())
            run = run._replace(statements=run.statements + 1, removable=[(run.line, number)])
        elif run:
            yield run
            run = None


def _says_something(row: bytes) -> bool:
    """A row of counts and codes can be an event that happened twice."""
    with suppress(ValueError, RecursionError, AttributeError):
        texts = (each for each in json.loads(row).values() if isinstance(each, str))
        return (
            any(len(each.split()) > 2 or (len(each) > 5 and not each.isascii()) for each in texts)
            or b'"learning"' in row
        )
    return False
