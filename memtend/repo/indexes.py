"""The indexes of a memory, `MEMORY.md` and `INDEX.md`, and the notes that each leads to."""

import posixpath
from functools import cache
from itertools import chain

from memtend.git.snapshot import ancestors, join
from memtend.parse.file_kinds import INDEX_NAMES, is_archived, is_plain_note
from memtend.parse.markdown_entries import entry_marks
from memtend.parse.paths import is_note
from memtend.parse.sizes import Size
from memtend.repo.budgets import has_room
from memtend.repo.references.resolve import Resolver
from memtend.repo.roles import MEMORY
from memtend.repo.version import Version

_ONE_LINE = Size(tokens=30, lines=1, bytes=100)
_MOST_LINES_OF_A_BLANK_INDEX = 10


def is_index(version: Version, path: str) -> bool:
    """Tell an index by its name. OpenClaw's `MEMORY.md` is one long note, and Hermes's a list of entries."""
    folder, name = posixpath.split(path)
    is_openclaws = name == "MEMORY.md" and join(folder, "SOUL.md") in version.snapshot.nodes
    is_named_so = name in INDEX_NAMES and not is_openclaws and version.has_file(path)
    return is_named_so and not entry_marks(version.text(path))


class Indexes:
    """A version's indexes, and the notes that each leads to. Get it with `version.shared(Indexes)`."""

    def __init__(self, version: Version) -> None:
        self._version = version
        named = (path for name in INDEX_NAMES for path in version.snapshot.paths_containing(name))
        self.paths = {path for path in named if is_index(version, path)}
        self.listing = cache(self._find_listing)
        """Gives the nearest index that names at least half of the notes in a folder, or None."""
        self.targets = cache(self._find_targets)
        """Gives all that a note refers to."""
        self.place_for_a_link = cache(self._find_place_for_a_link)
        self._reach = cache(self._find_reach)

    def leads_to(self, index: str, note: str) -> bool:
        """Tell whether an index names a note or its folder, or reaches the note through others."""
        return note in self.targets(index) or not self._reach(index).isdisjoint(
            [note, posixpath.dirname(note)]
        )

    def lacking(self, note: str) -> str | None:
        """Return the index in which a note belongs, unless that leads to it already.

        That is the nearest one that names a note of the same folder, or else a blank one beside it.
        """
        if not (needs_an_index(note) and self._version.role(note) in MEMORY):
            return None
        folder = posixpath.dirname(note)
        above, notes = self._at_or_above(folder), self._notes_in(folder)
        naming = (index for index in above if not self.targets(index).isdisjoint(notes))
        blank = (index for index in above if posixpath.dirname(index) == folder and self._is_blank(index))
        index = next(chain(naming, blank), None)
        return None if index is None or self.leads_to(index, note) else index

    def _find_listing(self, folder: str) -> str | None:
        for index in self._at_or_above(folder):
            notes = self._notes_in(folder)
            if notes and 2 * len(self.targets(index) & notes) >= len(notes):
                return index
        return None

    def _at_or_above(self, folder: str) -> list[str]:
        places = (
            join(above, name) for above in dict.fromkeys([folder, *ancestors(folder)]) for name in INDEX_NAMES
        )
        return [path for path in places if path in self.paths]

    def _notes_in(self, folder: str) -> set[str]:
        within = self._version.snapshot.starting_with(folder and f"{folder}/")
        return {path for path in within if path.rpartition("/")[0] == folder and needs_an_index(path)}

    def _is_blank(self, index: str) -> bool:
        """Tell an index that has no links yet. A long `MEMORY.md` without any is the memory itself."""
        is_short = self._version.scan(index).size.lines <= _MOST_LINES_OF_A_BLANK_INDEX
        return is_short and not any(map(is_plain_note, self.targets(index)))

    def _find_targets(self, path: str) -> set[str]:
        if not (is_note(path) and self._version.snapshot.is_file(path)):
            return set()
        return self._version.shared(Resolver).targets_in(path)

    def _find_reach(self, index: str) -> set[str]:
        # Only the index itself can list a whole folder, and not its own.
        reached = {index, *self.targets(index)} - {posixpath.dirname(index)}
        pending, includes = list(reached), self._version.config.includes
        while pending:
            note = pending.pop()
            # In a code repo, the trail would otherwise run through all of its documentation.
            onward = self.targets(note) if includes(note) else filter(includes, self.targets(note))
            found = set(filter(is_note, onward)) - reached
            reached |= found
            pending += found
        return reached

    def _find_place_for_a_link(self, index: str) -> str:
        """Return the index or, if another line would take it over a limit, a note that has room."""
        if has_room(self._version, index, _ONE_LINE):
            return index
        version, config = self._version, self._version.config
        writable = (
            note
            for note in sorted(self._reach(index))
            if is_plain_note(note) and version.has_file(note)
            if not (config.is_read_only(note) or config.is_append_only(note))
        )
        lists_first = sorted(writable, key=lambda note: not any(map(is_note, self.targets(note))))
        return next((note for note in lists_first if has_room(version, note, _ONE_LINE)), index)


def needs_an_index(path: str) -> bool:
    return is_plain_note(path) and not is_archived(path)
