"""A note that its index does not lead to.

An agent starts from the index, so a note that it does not lead to is never recalled.

A note's index is the nearest `MEMORY.md` or `INDEX.md` at or above it that refers to notes of that folder.
A note counts as indexed if the index names it or its folder, or leads to it through other notes, of
which no two in a row are left out by `include` or `exclude`. Entry files, READMEs and archives need no index,
and the `MEMORY.md` of an OpenClaw workspace is not one.

An index that leaves out two thirds of a folder, and ten notes or more, is a selection. What it lacks is only
a note, unless this change made it so.

Bad, with `deploys.md` and `vpn.md` beside the index:

    - [Deploys](deploys.md) — daily, from main

Good:

    - [Deploys](deploys.md) — daily, from main
    - [VPN](vpn.md) — connect before the export
"""

import posixpath
from collections.abc import Iterator
from functools import cache

from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.memory.references.repoint import relative
from memtend.memory.references.resolve import Resolver
from memtend.memory.version import Version
from memtend.model.finding import Severity, Skipped, Unset
from memtend.model.wording import listed
from memtend.notes.file_kinds import INDEX_NAMES, is_archived, is_plain_note
from memtend.notes.paths import is_note
from memtend.repo.snapshot import ancestors, join

_MANY = 10


def find(check: Check) -> Iterator[Problem | Skipped]:
    indexes = _Indexes(check.version)
    if not indexes.paths:
        yield Unset(RULE.id, "there is no `MEMORY.md` or `INDEX.md` index")
        return
    if empty := [path for path in sorted(indexes.paths) if indexes.reach(path) == {path}]:
        yield Skipped(RULE.id, f"{listed(empty, limit=3)}: not taken for an index, as it leads to no note")
    former = list(map(_Indexes, filter(indexes.differ, check.previous)))
    for note in check.files:
        if not is_plain_note(note) or is_archived(note):
            continue
        folder = posixpath.dirname(note)
        # An index that this change empties is still the folder's index.
        known = (each.of_folder(folder) for each in (indexes, *former))
        index = next(filter(indexes.paths.__contains__, known), None)
        if index is not None and not {note, folder} & indexes.reach(index):
            link = relative(note, posixpath.dirname(index)).replace(" ", "%20")
            remedy = f"Add a line to `{index}`, such as `- [Title]({link}) — summary`."
            is_expected = all(
                each.is_selective(index, folder) for each in (indexes, *former) if index in each.paths
            )
            severity: Severity = "note" if is_expected else "error"
            yield Problem(
                note, 0, 0, f"`{index}` does not lead to this note", remedy, severity=severity, cause=index
            )


class _Indexes:
    def __init__(self, version: Version) -> None:
        self._version = version
        snapshot = version.snapshot
        self.paths = {
            path
            for path in snapshot.holding(".md")
            if path.endswith(INDEX_NAMES)
            and posixpath.basename(path) in INDEX_NAMES
            and snapshot.is_file(path)
            and version.config.includes(path)
            and not (
                path.endswith("MEMORY.md") and join(posixpath.dirname(path), "SOUL.md") in snapshot.nodes
            )
        }
        self.of_folder = cache(self._of_folder)
        self.reach = cache(self._reach)
        self.is_selective = cache(self._is_selective)
        self._targets = cache(self._find_targets)

    def differ(self, earlier: Version) -> bool:
        return any(
            earlier.snapshot.nodes.get(path) != self._version.snapshot.nodes[path] for path in self.paths
        )

    def _of_folder(self, folder: str) -> str | None:
        above = (join(each, name) for each in (folder, *ancestors(folder)) for name in INDEX_NAMES)
        for index in filter(self.paths.__contains__, above):
            if any(
                posixpath.dirname(each) == folder and is_plain_note(each) for each in self._targets(index)
            ):
                return index
        return None

    def _is_selective(self, index: str, folder: str) -> bool:
        within = self._version.snapshot.starting_with(folder and f"{folder}/")
        notes = {each for each in within if posixpath.dirname(each) == folder and is_plain_note(each)}
        return len(notes - self.reach(index)) >= max(_MANY, len(notes) * 2 / 3)

    def _reach(self, index: str) -> set[str]:
        # A folder that some other note happens to name does not index what is in it.
        reached = {index, *self._targets(index)} - {posixpath.dirname(index)}
        pending, includes = list(reached), self._version.config.includes
        while pending:
            note = pending.pop()
            # In a code repo, the trail would otherwise run through all of its documentation.
            onward = self._targets(note) if includes(note) else filter(includes, self._targets(note))
            found = set(filter(is_note, onward)) - reached
            reached |= found
            pending += found
        return reached

    def _find_targets(self, path: str) -> set[str]:
        if not (is_note(path) and self._version.snapshot.is_file(path)):
            return set()
        resolver = self._version.shared(Resolver)
        return set(filter(None, (resolver.target(path, each) for each in resolver.references(path))))


RULE = Rule("unindexed-note", "warning", __doc__, find, judges="layout")
