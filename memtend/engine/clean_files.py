"""Remembers the files in which no rule found anything, so that the next check need not open them.

A file stays clean until it, its role, the config, or something that its verdict depends on has changed.
"""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from memtend.engine.file import Dependencies, name_key
from memtend.engine.rule import Rule
from memtend.memory.roles import can_change_roles
from memtend.memory.version import Version
from memtend.notes.paths import is_note
from memtend.notes.text import digest
from memtend.repo.snapshot import Snapshot, ancestors


class _Record(NamedTuple):
    rules: list[str]
    """The rules that found the files clean."""
    commit: str
    uncommitted: dict[str, str | None]
    """Where the checked snapshot differed from that commit, with the object id that it had there."""
    links: str
    """A digest of the symlinks and submodules, any of which can change where a path leads."""
    unclean: list[str]
    on_path: dict[str, list[str]]
    on_folder: dict[str, list[str]]


class CleanFiles:
    def __init__(self, version: Version) -> None:
        config, snapshot = version.config, version.snapshot
        schemas = (each.schema.digest for each in config.collections if each.schema)
        self._key = f"clean {digest(config.identity, *schemas, *config.require, *version.roles.premises)}"
        self._version, self._head = version, version.workspace.commit(snapshot.tips[0])
        links = sorted(snapshot.links_and_submodules)
        self._links = digest(*(f"{path} {snapshot.nodes[path].object_id}" for path in links))
        self._judged_by: set[str] = set()
        self.dependencies = Dependencies()

        stored = version.reader.kept(self._key)
        record = _Record(*stored) if stored else None
        due = self._due_since(record) if record and record.links == self._links else None
        self._record = None if due is None else record
        self._due = due or set()
        self.to_judge = version.files if due is None else sorted(filter(version.has_file, due))

    def files_for(self, rule: Rule) -> Iterator[str]:
        """A rule that the record lacks gets every file. A rule is recorded only if it took them all."""
        is_recorded = self._record is not None and rule.id in self._record.rules
        yield from self.to_judge if is_recorded else self._version.files
        self._judged_by.add(rule.id)

    def save(self) -> None:
        """A run of fewer rules leaves the record as it is."""
        version, old, found = self._version, self._record, self.dependencies
        if not self._judged_by or (old and not self._judged_by.issuperset(old.rules)):
            return
        due, on_path, on_folder = self._due, {}, {}
        if old:
            on_folder = old.on_folder
            for key, paths in old.on_path.items():
                if kept := paths if due.isdisjoint(paths) else [each for each in paths if each not in due]:
                    on_path[key] = kept
        unclean = {*found.on_anything, *version.unreadable, *version.unparsed}
        for known, more in ((on_path, found.on_path), (on_folder, found.on_folder)):
            known.update({key: [*each.union(known.get(key, ()))] for key, each in more.items()})
        snapshot = version.snapshot
        uncommitted = {path: _object_id(snapshot, path) for path in snapshot.differences(self._head)}
        rules, commit = sorted(self._judged_by), snapshot.tips[0]
        record = _Record(rules, commit, uncommitted, self._links, sorted(unclean), on_path, on_folder)
        version.reader.keep(self._key, record)

    def _due_since(self, record: _Record) -> set[str] | None:
        """Return the files to judge again, or None if that is all of them."""
        version, snapshot = self._version, self._version.snapshot
        committed = version.history.object_ids_at(record.commit)
        if committed is None:
            return None
        were = {path: _object_id(self._head, path) for path in snapshot.differences(self._head)}
        were |= committed | record.uncommitted
        changed = {path: was for path, was in were.items() if was != _object_id(snapshot, path)}
        if any(
            can_change_roles(path, is_edit=was is not None and path in snapshot.nodes)
            for path, was in changed.items()
        ):
            return None

        causes = {*changed, *(folder for path in changed for folder in ancestors(path))}
        notes = (path for path in changed if is_note(path) and version.has_file(path))
        if record.on_path:
            causes |= set(
                map(name_key, [*causes, *(name for each in notes for name in version.content(each).names)])
            )
        due = {
            *changed,
            *record.unclean,
            *(path for cause in causes for path in record.on_path.get(cause, ())),
        }
        for path, was in changed.items():
            folders = record.on_folder.get(posixpath.dirname(path), ()) if was is not None else ()
            if folders and not (was and version.history.was_only_appended_to(path, was)):
                due.update(
                    each for folder in folders for each in snapshot.starting_with(folder and f"{folder}/")
                )
        return due


def _object_id(snapshot: Snapshot, path: str) -> str | None:
    return snapshot.nodes[path].object_id if path in snapshot.nodes else None
