"""Runs one of the owner's regular expressions over one file, and gives up on one that runs away."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from memtend.config.settings import Pattern
from memtend.parse.entries import Shape
from memtend.parse.markdown_entries import MarkdownEntries
from memtend.parse.status import is_retracted
from memtend.parse.text import nfc
from memtend.repo.log import Log
from memtend.validation.time_limit import SECONDS

_MOST_MATCHES = 1000


class Hit(NamedTuple):
    line: int
    column: int
    text: str | None
    """What `forbid` matched, or None where `require` did not."""


def search(pattern: Pattern, log: Log) -> list[Hit] | None:
    """Return None if it does not finish in time."""
    import regex

    def compiled(expression: str) -> Any:
        return regex.compile(expression, regex.MULTILINE)

    hits = []
    try:
        for line, text in _units(log, pattern.entry) if pattern.forbid else ():
            for match in compiled(pattern.forbid).finditer(text, timeout=SECONDS):
                start = match.start()
                column = start - text.rfind("\n", 0, start) if log.format == "markdown" else 1
                below = text.count("\n", 0, start) if log.format != "jsonl" else 0
                hits.append(Hit(line + below, column, match[0]))
                if len(hits) >= _MOST_MATCHES:
                    return hits
        for line, text in _units(log, pattern.entry or log.shape) if pattern.require else ():
            if not compiled(pattern.require).search(text, timeout=SECONDS):
                hits.append(Hit(line, 1, None))
    except (TimeoutError, MemoryError):
        return None
    return hits


def _units(log: Log, shape: Shape | None) -> Iterator[tuple[int, str]]:
    """Yield the texts to search, each with its first line. A whole file has line 1."""
    if log.format == "jsonl":
        yield from ((each.line, _unescaped(each.text)) for each in log.entries)
    elif log.format != "markdown":
        yield 1, _unescaped(log.text.content) if log.format.startswith("json") else log.text.content
    else:
        note = log.outline.note
        lines = [note.live_lines.get(number, "") for number in range(1, len(log.text.lines) + 1)]
        first, last = note.front_matter.first, note.front_matter.last
        lines[max(first - 1, 0) : last] = log.text.lines[max(first - 1, 0) : last]
        lines = list(map(nfc, lines))
        if shape in (None, "file"):
            yield 1, "\n".join(lines)
            return
        aliases = log.version.config.aliases
        for entry in MarkdownEntries(note, aliases, None).of_shape(shape or "file"):
            if not is_retracted(entry, aliases):
                yield entry.line, "\n".join(lines[entry.line - 1 : entry.last_line])


def _unescaped(source: str) -> str:
    """Programs write Korean and Japanese into JSON as escapes."""
    return nfc(re.sub(r"\\\\|(?:\\u[0-9a-fA-F]{4})+", lambda match: json.loads(f'"{match[0]}"'), source))
