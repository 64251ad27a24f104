"""What a merge leaves in a file: git's conflict markers, and memtend's mark on a contested fact."""

import re
from collections.abc import Sequence

from memtend.model.regex import regex
from memtend.parse.blocks import Lines
from memtend.parse.text import Flaw, Text

# A row of `=` alone also underlines a heading, so it is only ever part of a conflict.
_EDGE = regex(r"^(?:<{7}(?: .*)?|>{7} (?!>).*)$", re.MULTILINE)
_MARKER = regex(r"([<>|=])\1{6}(?: |$)")

CONFLICT_MARK = regex(r"[ \t]*<!-- conflict: ([0-9a-f]{12}|changed elsewhere) -->")


def conflict_mark(origin: str | None) -> str:
    """Return the mark for the rival edits of one fact, or with no id for a text whose rival is gone."""
    return f"<!-- conflict: {origin or 'changed elsewhere'} -->"


def is_conflict_marker(line: str) -> bool:
    return line[0] in "<>|=" and bool(_MARKER.match(line))


def find_conflicts(text: Text, examples: Sequence[Lines] = ()) -> list[Flaw]:
    """Return one flaw for each conflict outside the examples, and for each marker left on its own."""
    flaws: list[Flaw] = []
    if "<<<<<<<" not in text.content and ">>>>>>>" not in text.content:
        return flaws
    is_open = False
    for match in _EDGE.finditer(text.content):
        line = text.place(match.start())[0]
        opens = match[0][0] == "<"
        if (opens or not is_open) and not any(first <= line <= last for first, last in examples):
            remedy = "Keep what both sides added, and delete the `<<<<<<<`, `=======` and `>>>>>>>` lines."
            flaws.append(
                Flaw(line, 1, "a merge conflict marker is left here", remedy, subject=text.subject(line))
            )
        is_open = opens
    return flaws


def with_blank_markers(lines: Sequence[str]) -> list[str]:
    """Blank the markers of each conflict, so that Markdown takes none for text or for a heading's line."""
    blanked, is_open = [], False
    for line in lines:
        marker = line[0] if line and is_conflict_marker(line) and (is_open or line[0] == "<") else ""
        blanked.append("" if marker else line)
        is_open = marker != ">" if marker else is_open
    return blanked
