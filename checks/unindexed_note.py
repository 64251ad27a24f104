"""A note that its index does not lead to.

An agent starts from the index, so a note that it does not lead to is never recalled.

A note's index is the nearest `MEMORY.md` or `INDEX.md` at or above it that refers to notes of that folder,
or else one beside it that has no links yet.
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
from memtend.git.snapshot import ancestors, join
from memtend.model.finding import Severity, Skipped, Unset
from memtend.model.wording import listed
from memtend.parse.dates import find_date
from memtend.parse.file_kinds import INDEX_NAMES, is_archived, is_plain_note
from memtend.parse.paths import is_note
from memtend.repo.budgets import startup_usage
from memtend.repo.loadings import agents_of, loading_for
from memtend.repo.references.repoint import relative
from memtend.repo.references.resolve import Resolver
from memtend.repo.version import Version

_MANY = 10
_ONE_LINE = {"lines": 1, "tokens": 30, "bytes": 100}


def find(check: Check) -> Iterator[Problem | Skipped]:
    indexes = check.version.shared(_Indexes)
    if not indexes.paths:
        yield Unset(RULE.id, "there is no `MEMORY.md` or `INDEX.md` index")
        return
    if empty := [path for path in sorted(indexes.paths) if indexes.is_a_plain_note(path)]:
        yield Skipped(RULE.id, f"{listed(empty, limit=3)}: not taken for an index, as it leads to no note")
    former = [each.shared(_Indexes) for each in check.previous if indexes.differ(each)]
    bases = [each.shared(_Indexes) for each in check.base_versions]

    @cache
    def index_of(folder: str) -> str | None:
        """An index that this change empties is still the folder's index."""
        known = (each.of_folder(folder) for each in (indexes, *former))
        return next(filter(indexes.paths.__contains__, known), None)

    for note in filter(is_note, _notes_to_judge(check, indexes)):
        folder = note.rpartition("/")[0]
        if (index := index_of(folder)) is None or not indexes.leaves_out(index, note):
            continue
        if check.judges(note) and is_plain_note(note) and not is_archived(note):
            place = indexes.place_for_a_link(index)
            link = relative(note, posixpath.dirname(place)).replace(" ", "%20")
            full = f"`{index}` is full, but a note that it leads to will do. " * (place != index)
            remedy = f"{full}Add a line to `{place}`, such as `- [Title]({link}) — summary`."
            is_expected = all(
                each.is_selective(index, folder) for each in (indexes, *former) if index in each.paths
            )
            severity: Severity = "note" if is_expected else "error"
            is_old = any(each.had_the_fault(index, note, check.version) for each in bases)
            message, new = f"`{index}` does not lead to this note", False if is_old else None
            yield Problem(note, 0, 0, message, remedy, severity=severity, cause=index, new=new)


def _notes_to_judge(check: Check, indexes: "_Indexes") -> list[str]:
    """At a gate, an old note can be newly left out only if an index has changed or a link has gone."""
    if not check.is_at_a_gate or check.only is None:
        return check.included
    version = check.version
    for base in check.base_versions:
        earlier = base.shared(_Indexes)
        if (
            indexes.paths != earlier.paths
            or not indexes.paths.isdisjoint(check.only)
            or any(path not in version.snapshot.nodes for path in check.only)
            or any(earlier.targets(path) - indexes.targets(path) for path in check.only)
        ):
            return version.files
    return [
        path
        for path in check.included
        if version.scan(path).addresses_memtend
        or any(
            not base.has_file(path) or base.role(path) != version.role(path) for base in check.base_versions
        )
    ]


def place_for_a_link(version: Version, index: str) -> str:
    return _Indexes(version).place_for_a_link(index)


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
        self.place_for_a_link = cache(self._place_for_a_link)
        self.targets = cache(self._find_targets)
        self._folders_listed = cache(self._find_folders_listed)

    def differ(self, earlier: Version) -> bool:
        return any(
            earlier.snapshot.nodes.get(path) != self._version.snapshot.nodes[path] for path in self.paths
        )

    def leaves_out(self, index: str, note: str) -> bool:
        """An index with no links yet is not expected to list daily notes."""
        if note in self.targets(index):
            return False
        reached = self.reach(index)
        is_listed = note in reached or note.rpartition("/")[0] in reached
        return not (is_listed or (reached == {index} and find_date(note)))

    def had_the_fault(self, index: str, note: str, later: Version) -> bool:
        """Knowing that here spares a second run over thousands of old findings. False is no verdict."""
        is_the_same = self._version.snapshot.nodes.get(note) == later.snapshot.nodes[note]
        return (
            is_the_same and self.of_folder(note.rpartition("/")[0]) == index and self.leaves_out(index, note)
        )

    def _of_folder(self, folder: str) -> str | None:
        above = (
            f"{each}/{name}".lstrip("/") for each in (folder, *ancestors(folder)) for name in INDEX_NAMES
        )
        for index in filter(self.paths.__contains__, above):
            if folder in self._folders_listed(index):
                return index
        own = (join(folder, name) for name in INDEX_NAMES)
        return next((each for each in own if each in self.paths and self._is_new_index(each)), None)

    def is_a_plain_note(self, path: str) -> bool:
        return self.targets(path) <= {path, posixpath.dirname(path)} and not self._is_new_index(path)

    def _is_new_index(self, path: str) -> bool:
        """It has no links yet. At a project's root, a long `MEMORY.md` without any is the memory itself."""
        nodes, has_links = self._version.snapshot.nodes, any(map(is_plain_note, self.targets(path)))
        is_in_a_project = path == "MEMORY.md" and any(each in nodes for each in ("AGENTS.md", "CLAUDE.md"))
        return not (has_links or (is_in_a_project and self._version.scan(path).size.lines > _MANY))

    def _place_for_a_link(self, index: str) -> str:
        """Return the index or, if another line would take it over a limit, a note that has room."""
        config = self._version.config
        notes = sorted(
            each for each in self.reach(index) if is_plain_note(each) and self._version.has_file(each)
        )
        writable = (each for each in notes if not (config.is_read_only(each) or config.is_append_only(each)))
        lists_first = sorted(writable, key=lambda each: not any(map(is_note, self.targets(each))))
        return next((each for each in (index, *lists_first) if not self._is_full(each)), index)

    def _is_full(self, path: str) -> bool:
        version = self._version
        size, limits = version.scan(path).size, version.config.limits_of(path)
        uses = [(getattr(size, unit), limit, unit) for unit, limit in limits.items()]
        for agent in agents_of(version):
            loading, startup = loading_for(version, agent), startup_usage(version, agent)
            loaded = (each for each in (*loading.files, *loading.elsewhere) if each.path == path)
            uses += [(use.used, use.allowed, use.unit) for each in loaded for use in each.uses]
            if any(each.name == path for each in startup.parts):
                uses += [(getattr(startup.size, unit), limit, unit) for unit, limit in startup.limits.items()]
        return any(used + _ONE_LINE.get(unit, _ONE_LINE["bytes"]) > allowed for used, allowed, unit in uses)

    def _is_selective(self, index: str, folder: str) -> bool:
        within = self._version.snapshot.starting_with(folder and f"{folder}/")
        notes = {each for each in within if each.rpartition("/")[0] == folder and is_plain_note(each)}
        return len(notes - self.reach(index)) >= max(_MANY, len(notes) * 2 / 3)

    def _reach(self, index: str) -> set[str]:
        # A folder that some other note happens to name does not index what is in it.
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

    def _find_folders_listed(self, index: str) -> set[str]:
        return {posixpath.dirname(each) for each in self.targets(index) if is_plain_note(each)}

    def _find_targets(self, path: str) -> set[str]:
        if not (is_note(path) and self._version.snapshot.is_file(path)):
            return set()
        return self._version.shared(Resolver).targets_in(path)


RULE = Rule("unindexed-note", "warning", __doc__, find, judges="layout")
