"""Keeps references leading to the same text when lines move between a log and its archives."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote

from memtend.edit.rotation.layout import Layout, Place
from memtend.model.finding import Edit
from memtend.model.regex import regex
from memtend.parse.anchors import comparable
from memtend.parse.links import LINKS
from memtend.parse.paths import without_position
from memtend.parse.references import Reference
from memtend.repo.log import log_of
from memtend.repo.references.repoint import edits_for, relative, respelled, written_target
from memtend.repo.references.resolve import Resolver, anchor_named
from memtend.repo.version import Version

_LINE_NUMBER = regex(r"(?:#L|:L?)(\d+)")
_LINE_RANGE = regex(rf"{_LINE_NUMBER.pattern}(?:C\d+)?-L?(\d+)")


class Link(NamedTuple):
    source: str
    reference: Reference
    target: str | None
    ending: str
    """The `#fragment` or `:line`, as written."""
    place: Place | None
    """The line that it leads to, if that is in the log or an archive of it."""

    def can_be_edited(self, version: Version) -> bool:
        return bool(self.reference.written_column) and not version.config.is_read_only(self.source)


def links_around(version: Version, live: str) -> Iterator[Link]:
    """Yield a live file's references, and those anywhere that lead to a line of it or of its archives."""
    resolver = version.shared(Resolver)
    for source in version.files:
        for reference in version.references(source):
            target = resolver.target(source, reference)
            ending, line = "", None
            if target is not None and version.config.live_path(target) == live:
                ending = _ending(log_of(version, source).text.lines[reference.line - 1], reference)
                if number := _LINE_NUMBER.match(ending):
                    line = int(number[1])
                elif reference.fragment:
                    line = _line_named(reference, log_of(version, target).anchors)
            if source == live or line:
                yield Link(
                    source, reference, target, ending, Place(target, line) if target and line else None
                )


def immovable_lines(version: Version, live: str, links: list[Link]) -> set[int]:
    """Return the lines of a live file that have to stay, since a link could not follow them."""
    fixed = [link for link in links if not link.can_be_edited(version)]
    inward = {link.place.line for link in fixed if link.place and link.place.path == live}
    outward = {
        link.reference.line for link in fixed if link.source == live and link.reference.syntax in LINKS
    }
    return inward.union(outward, *(_lines_of_several_entries(version, live, link) for link in links))


def _lines_of_several_entries(version: Version, live: str, link: Link) -> range:
    """Return the range that a link leads to, if it spans entries which could end up in two files."""
    span = _LINE_RANGE.match(link.ending) if link.place and link.place.path == live else None
    if span is None:
        return range(0)
    log, first, last = log_of(version, live), int(span[1]), int(span[2])
    is_one = any(entry.line <= first and last <= entry.last_line for entry in log.entries)
    return range(0) if is_one else range(first, min(last, len(log.text.lines)) + 1)


class Relinker:
    def __init__(self, moved: Version, layout: Layout) -> None:
        """`moved` has the files as they are laid out, with their references as they were."""
        self._moved = moved
        self._resolver = moved.shared(Resolver)
        self._layout = layout

    @cached_property
    def _copies(self) -> dict[Place | None, list[Place]]:
        copies = defaultdict(list)
        for path, lines in self._layout.files.items():
            for number, (_, source) in enumerate(lines, 1):
                copies[source].append(Place(path, number))
        return copies

    def edits(self, links: list[Link]) -> Mapping[str, list[Edit]]:
        edits: dict[str, list[Edit]] = defaultdict(list)
        for link in links:
            for path, line in self.places_of(link) if link.can_be_edited(self._moved) else ():
                edits[path] += (edit._replace(line=line) for edit in self._edits_in(path, link))
        return {path: in_file for path, in_file in edits.items() if in_file}

    def places_of(self, link: Link) -> list[Place]:
        """Return where a link stands afterwards. A definition or a heading can be in several files."""
        place = Place(link.source, link.reference.line)
        return self._copies.get(place, []) if link.source in self._layout.files else [place]

    def target_of(self, link: Link) -> str | None:
        return self._layout.moves.get(link.place, link.place).path if link.place else link.target

    def _edits_in(self, path: str, link: Link) -> Iterator[Edit]:
        reference, target = link.reference, self.target_of(link)
        has_position = reference.syntax in LINKS and link.ending.startswith(":")
        if has_position:
            reference = reference._replace(
                path=without_position(reference.path), written=reference.written.removesuffix(link.ending)
            )
        if (ending := self._new_ending(link)) != link.ending:
            column = reference.written_column + len(reference.written)
            yield Edit(reference.line, column, link.ending, ending)
        if (spelled := self._spelling(path, link._replace(reference=reference), target)) != reference.written:
            yield from edits_for(reference, spelled)

    def _spelling(self, path: str, link: Link, target: str | None) -> str:
        """Return how a file has to spell the path of a link, for it to lead to the target."""
        reference, written = link.reference, link.reference.written
        is_relative = reference.syntax in (*LINKS, "import") or written.startswith(("./", "../"))
        is_deeper = posixpath.dirname(path) != posixpath.dirname(link.source)
        if target == link.target and is_deeper and is_relative and written and not written.startswith("/"):
            is_a_dead_import = target is None and reference.syntax == "import"
            return written if is_a_dead_import else f"../{written.removeprefix('./')}"
        if target is None or self._resolver.target(path, reference) == target:
            return written
        assert link.target is not None
        spelled = respelled(self._resolver, path, reference, link.target, target)
        found = self._resolver.target(path, reference._replace(path=spelled))
        if reference.syntax in LINKS or found == target:
            return spelled
        # A nearer namesake would take a bare path.
        spelled = relative(target, posixpath.dirname(path))
        return spelled if spelled.startswith("../") else f"./{spelled}"

    def _new_ending(self, link: Link) -> str:
        """Return a link's `#fragment` or `:line` for the place that its target has moved to."""
        if link.place is None or link.place not in self._layout.moves:
            return link.ending
        path, line = self._layout.moves[link.place]
        if _LINE_NUMBER.match(link.ending):
            shift = line - link.place.line
            return re.sub(r"(?<![C\d])\d+", lambda number: str(int(number[0]) + shift), link.ending)
        anchors = log_of(self._moved, path).anchors
        if _line_named(link.reference, anchors) == line:
            return link.ending
        anchor = next(
            (name for name, at in anchors.items() if at == line), comparable(link.reference.fragment)
        )
        return f"#{quote(anchor) if '%' in link.ending else anchor}"


def _line_named(reference: Reference, anchors: Mapping[str, int]) -> int | None:
    anchor = anchor_named(reference, anchors)
    return None if anchor is None else anchors[anchor]


def _ending(line: str, reference: Reference) -> str:
    if not reference.written_column:
        return f"#{reference.fragment}" if reference.fragment else ""
    target = written_target(line, reference)
    return target[len(without_position(reference.written)) :]
