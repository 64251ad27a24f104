"""Puts foreign facts into a draft: in their topic's note or, if that has no room, in parts of it."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import count

from memtend.edit.draft import Draft
from memtend.edit.importing.foreign import Foreign
from memtend.edit.importing.rendering import Renderer, headings_of
from memtend.edit.remembering.placing import frame_for, frame_of_new_headings
from memtend.edit.remembering.topics import (
    add_to_index,
    file_of_topic,
    link_to,
    require_a_place_for_memories,
    start_note,
)
from memtend.edit.topic_files import slug
from memtend.model.errors import UsageError
from memtend.model.fact import Fact
from memtend.model.finding import Splice
from memtend.model.wording import quoted
from memtend.parse.file_kinds import is_plain_note
from memtend.parse.filing import Arrival, filed
from memtend.parse.outline import Line
from memtend.parse.setting import end_of_nested, indent_of
from memtend.parse.sizes import Size, measure, total
from memtend.repo.log import log_of
from memtend.repo.version import Version

_WRITER = "memtend"
_UNLESS_BUDGETED = {"tokens": 6000}
_SHARE_TO_FILL = 0.7
"""The check-up lists a note that is 80% full, and the owner's own facts need room too."""
_PARTS = "Imported"

_Item = tuple[tuple[str, ...], list[str]]
"""Some headings, and the lines of a fact that goes under them."""


def note_of(draft: Draft, topic: str, today: date, *, is_chosen: bool) -> str:
    """Return the note for a topic, and start it if it is new. `is_chosen` says that the owner named it."""
    try:
        path = file_of_topic(draft, topic, _WRITER, today)
        if "agent" in draft.version.config.placeholders_in(path):
            # In a team, what is imported is for every agent.
            path = f"{f'/{path}'.partition(f'/{_WRITER}/')[0]}/{slug(topic)}.md".lstrip("/")
        require_a_place_for_memories(draft.version, path, _WRITER)
        if not is_plain_note(path) or log_of(draft.version, path).shape != "file":
            raise UsageError(f"the topic {quoted(topic)} is kept in `{path}`, which is no plain note.")
    except UsageError:
        if is_chosen:
            raise
        return note_of(draft, f"{topic} {_PARTS.lower()}", today, is_chosen=True)
    start_note(draft, path, topic, _WRITER, today)
    add_to_index(draft, path, topic)
    return path


def note_with_its_parts(version: Version, note: str) -> list[str]:
    stem = posixpath.splitext(note)[0]
    return [
        path for path in version.files if path == note or path.startswith((f"{stem}/part-", f"{stem}-part-"))
    ]


class Filing:
    def __init__(self, draft: Draft, renderer: Renderer, facts: Sequence[Foreign], today: date) -> None:
        self._draft, self._renderer, self._today = draft, renderer, today
        self._children: dict[str, list[Foreign]] = defaultdict(list)
        for fact in facts:
            self._children[fact.parent or ""].append(fact)

    def nest_under(self, present: Mapping[str, Fact]) -> None:
        """Add the facts that stand under one which an earlier run has brought. Do this first."""
        edits = defaultdict(list)
        for key in (key for key in self._children if key in present):
            outer = present[key]
            lines = self._draft.before.text(outer.path).lines
            margin = " " * (indent_of(lines[outer.line - 1]) + 2)
            nested = (line for fact in self._children[key] for line in self._lines(fact))
            end = end_of_nested(lines, outer.line, outer.last_line)
            edits[outer.path].append(
                (outer.line, Splice(end + 1, 0, tuple(line and margin + line for line in nested)))
            )
        for path, splices in edits.items():
            self._draft.open(path)
            # Where an item and one within it end on the same line, the inner one's additions come first.
            self._draft.edit(path, [splice for _, splice in sorted(splices, reverse=True)])

    def add(self, topic: str, note: str, *, apart: bool) -> None:
        """Add a topic's outermost facts. With `apart`, they go into parts even if its note has room."""
        items = [(headings_of(fact), self._lines(fact)) for fact in self._children[""] if fact.topic == topic]
        limits = {**_UNLESS_BUDGETED, **self._draft.version.config.limits_of(note)}
        shares = list(_in_shares(items, limits))
        text = self._draft.open(note).log.text
        has_room = len(shares) <= 1 and _fits(total([measure(text.content), *map(_size_of, items)]), limits)
        # A run that was killed has linked to parts that it did not get to write.
        is_unfinished = next(self._new_parts(note))[1] in text.lines
        if has_room and not (apart or is_unfinished):
            self._insert(note, items)
            return
        links: list[_Item] = []
        for share, (part, link) in zip(shares, self._new_parts(note), strict=False):
            start_note(self._draft, part, topic, _WRITER, self._today)
            self._insert(part, share)
            if link not in text.lines:
                links.append(((_PARTS,), [link]))
        self._insert(note, links)

    def _lines(self, fact: Foreign) -> list[str]:
        return list(self._renderer.lines(fact, self._children))

    def _insert(self, path: str, items: Sequence[_Item]) -> None:
        if not items:
            return
        log = self._draft.open(path).log
        frames = {
            titles: frame_of_new_headings(log, list(map(self._renderer.text, titles)))
            if titles
            else frame_for(log, None)
            for titles in dict.fromkeys(titles for titles, _ in items)
        }
        arrivals = (Arrival(list(map(Line, lines)), frames[titles]) for titles, lines in items)
        insertions = filed(log.outline, "item", arrivals).items()
        self._draft.edit(
            path, [Splice(after + 1, 0, tuple(line.text for line in lines)) for after, lines in insertions]
        )

    def _new_parts(self, note: str) -> Iterator[tuple[str, str]]:
        """Yield the path of each part that a note does not have yet, and the line that would link to it."""
        version, stem = self._draft.version, posixpath.splitext(note)[0]
        # In a team, a folder beside the note would be an agent's.
        is_scoped = "agent" in version.config.placeholders_in(f"{stem}/part.md")
        for number in count(1):
            if self._draft.content(path := f"{stem}{'-' if is_scoped else '/'}part-{number}.md") is None:
                yield path, link_to(path, f"Part {number}", note)


def _in_shares(items: Sequence[_Item], limits: Mapping[str, int]) -> Iterator[list[_Item]]:
    """Cut the items into runs that each fit a note. Those under the same headings come together."""
    sections: dict[tuple[str, ...], list[_Item]] = defaultdict(list)
    for item in items:
        sections[item[0]].append(item)
    share: list[_Item] = []
    used = Size()
    for titles, lines in (item for section in sections.values() for item in section):
        size = _size_of((() if share and share[-1][0] == titles else titles, lines))
        if share and not _fits(total([used, size]), limits):
            yield share
            share, used, size = [], Size(), _size_of((titles, lines))
        share.append((titles, lines))
        used = total([used, size])
    if share:
        yield share


def _size_of(item: _Item) -> Size:
    titles, lines = item
    return measure("".join([*(f"\n## {title}\n\n" for title in titles), *(f"{line}\n" for line in lines)]))


def _fits(size: Size, limits: Mapping[str, int]) -> bool:
    return all(getattr(size, unit) <= limit * _SHARE_TO_FILL for unit, limit in limits.items())
