"""Puts entries into a note where they belong, adding the headings and table headers that it lacks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memtend.parse.entries import Shape
from memtend.parse.outline import Frame, Line, Outline, Titles

Insertions = dict[int, list[Line]]
"""What to put after each line. Line 0 is the top."""

BLANK_LINE = Line("")


class Arrival(NamedTuple):
    lines: Sequence[Line]
    frame: Frame
    is_spaced: bool = False
    """A blank line parts it from the entry before."""


def filed(outline: Outline, shape: Shape, arrivals: Iterable[Arrival]) -> Insertions:
    """Return the insertions that put each entry last among those under the same headings."""
    groups: dict[object, list[Arrival]] = defaultdict(list)
    for arrival in arrivals:
        groups[arrival.frame.identity].append(arrival)

    insertions: Insertions = defaultdict(list)
    tail: list[Line] = []
    last_titles = outline.last_titles
    for group in groups.values():
        frame = group[0].frame
        body: list[Line] = []
        for arrival in group:
            body += [BLANK_LINE, *arrival.lines] if arrival.is_spaced else arrival.lines
        opening = [BLANK_LINE, *frame.table_lines, *(body[1:] if group[0].is_spaced else body)]
        end = outline.end_under(frame.titles, with_subsections=shape == "section")
        if end is None:
            tail += [*_missing_headings(frame, last_titles), *opening]
            last_titles = frame.titles
        elif (last := _last_of_kind(outline, shape, frame, end)) is not None:
            insertions[last] += body
        else:
            insertions[end] += opening
    lines = outline.note.text.lines
    bottom = outline.text_end(len(lines))
    insertions[bottom] += tail
    if bottom and len(lines) > bottom + 1 and insertions[bottom][:1] == [BLANK_LINE]:
        insertions[bottom + 1] = insertions.pop(bottom)[1:]
    if top := insertions.get(0):
        insertions[0] = [*top[1:], BLANK_LINE] if outline.note.text.content.strip() else top[1:]
    return {line: lines for line, lines in insertions.items() if lines}


def _last_of_kind(outline: Outline, shape: Shape, frame: Frame, end: int) -> int | None:
    if shape == "row":
        return outline.table_end(frame)
    return outline.last_item_before(end) if shape == "item" else None


def _missing_headings(frame: Frame, present: Titles) -> list[Line]:
    shared = max(depth for depth in range(len(frame.titles)) if frame.titles[:depth] == present[:depth])
    return [line for heading in frame.heading_lines[shared:] for line in (BLANK_LINE, *heading)]
