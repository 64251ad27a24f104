"""Remembers what each rule found in each file, so that the next check opens only what a change can alter."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from memtend.engine.file import File, NotJudged, files_for
from memtend.engine.impact import LAYOUT, Impact, object_id
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Edit, Splice
from memtend.parse.text import digest
from memtend.repo.references.resolve import Resolver
from memtend.repo.version import Version

Verdict = list[Problem | NotJudged]


class KnownProblem(Problem):
    """An earlier check found it, in a file that its rule judges and in which no comment can silence it."""


class _Record(NamedTuple):
    commit: str
    uncommitted: dict[str, str | None]
    """Where the checked snapshot differed from that commit, with the object id that it had there."""
    links: str
    """A digest of the symlinks and submodules."""
    setting: str
    """What was checked, and how much of its past the clone had."""
    looks: list[tuple[str, str, bool]]
    """What the disk and git's ignore rules answered."""
    found: dict[str, dict[str, list[Any]]]
    """By rule and path. A rule that judged all its files is here, even if it found nothing."""
    unsure: dict[str, list[str]]
    """By rule, the files to judge each time. Those under the empty id are for every rule."""


class _Dependencies(NamedTuple):
    """What each verdict looked at. It is larger than the record and changes less, so it is stored apart."""

    on_key: dict[str, str]
    """By key, the files whose verdict depends on it, joined by NUL."""
    on_folder: dict[str, list[str]]
    """By folder, the folders with files that found a record in it."""
    targets: dict[str, list[str]]
    """By note, the paths that its links lead to."""


class Verdicts:
    def __init__(self, version: Version, rules: Sequence[Rule], impacts: dict[Version, Impact]) -> None:
        """`impacts` has the change since each version that this one is compared with."""
        config, snapshot, reader = version.config, version.snapshot, version.reader
        schemas = (each.schema.digest for each in config.collections if each.schema)
        self._family = (
            f"verdicts {digest(config.identity, *schemas, *config.require, *version.roles.premises)}"
        )
        self._key = f"{self._family} {snapshot.source} {digest(*(rule.id for rule in rules))}"
        self._version, self._rules = version, rules
        links = (f"{path} {snapshot.nodes[path].object_id}" for path in sorted(snapshot.links_and_submodules))
        head = version.workspace.commit(snapshot.tips[0])
        self._new = _Record(
            snapshot.tips[0],
            {path: object_id(snapshot, path) for path in snapshot.differences(head)},
            digest(*links),
            f"{snapshot.source} {version.workspace.last_fetch}",
            [],
            {},
            {},
        )
        self._old = self._new._replace(found={}, unsure={})
        self._depends = _Dependencies({}, {}, {})
        self._due: set[str] = set()
        self._keys: dict[str, set[str]] = defaultdict(set)
        self._dropped: dict[str, list[str]] = {}
        self._must_save = True

        # With no record for these rules and this source, start from the last check that ran every rule.
        key = self._key if reader.kept(self._key) else reader.kept(self._family) or ""
        if (
            (record := reader.kept(key))
            and (depends := reader.kept(f"{key} depends"))
            and record[-1] == depends[-1]
        ):
            self._start_from(_Record(*record[:-1]), _Dependencies(*depends[:-1]), impacts)
            self._stamp, self._must_save = record[-1], key != self._key or not self._old.found

    @property
    def to_read(self) -> list[str]:
        return files_for(self._version, self._rules, self._due if self._old.found else None)

    def due_for(self, rule: Rule) -> Iterable[str]:
        if rule.id not in self._old.found:
            return files_for(self._version, [rule], None)
        return files_for(self._version, [rule], self._due.union(self._old.unsure.get(rule.id, ())))

    def known_to(self, rule: Rule) -> dict[str, Verdict]:
        stored = self._old.found.get(rule.id, {})
        return {path: list(map(_restored, each)) for path, each in stored.items() if path not in self._due}

    def note(self, rule: Rule, file: File, *, is_unsure: bool) -> None:
        if is_unsure:
            self._new.unsure.setdefault(rule.id, []).append(file.path)
        for key in file.keys:
            self._keys[key].add(file.path)
        for folder in file.folders:
            known = self._depends.on_folder.setdefault(folder, [])
            if (own := posixpath.dirname(file.path)) not in known:
                known.append(own)
                self._must_save = True

    def finish(self, rule: Rule, verdicts: dict[str, Verdict]) -> None:
        """Call it once a rule has judged all its files."""
        unsure = set(self._new.unsure.get(rule.id, ()))
        self._new.found[rule.id] = {path: each for path, each in verdicts.items() if path not in unsure}

    def unsaved_targets(self) -> list[str]:
        return [
            each for each in self._version.shared(Resolver).known_targets if each not in self._depends.targets
        ]

    def save(self, steady_targets: Iterable[str]) -> None:
        """`steady_targets` are the notes whose targets depend only on what has been noted."""
        version, reader, depends = self._version, self._version.reader, self._depends
        for key, paths in self._keys.items():
            known = depends.on_key.get(key, "")
            if more := paths.difference(known.split("\0")):
                depends.on_key[key], self._must_save = "\0".join(filter(None, [known, *more])), True
        targets = {path: version.shared(Resolver).known_targets[path] for path in steady_targets}
        depends.targets.update(targets)
        if self._must_save or targets != self._dropped:
            # Two checks at once must not leave one's record beside the other's dependencies.
            self._stamp = os.urandom(8).hex()
            reader.keep(f"{self._key} depends", [*depends, self._stamp])

        judged = (path for path in self.to_read if version.scan(path).addresses_memtend)
        lack_a_past = self._depending_on([LAYOUT]) if version.history.lacks_trees else ()
        self._new.unsure[""] = sorted({*version.unreadable, *version.unparsed, *judged, *lack_a_past})
        reader.keep(self._key, [*self._new._replace(looks=version.workspace.looks()), self._stamp])
        if any(each.reports_flaws for each in self._rules) and any(each.finds_leaks for each in self._rules):
            reader.keep(self._family, self._key)

    def _start_from(self, record: _Record, depends: _Dependencies, impacts: dict[Version, Impact]) -> None:
        version, snapshot, now = self._version, self._version.snapshot, self._new
        committed, has_same_past = version.history.changes_since(record.commit)
        if committed is None or record.links != now.links:
            return
        head = version.workspace.commit(now.commit)
        were = {path: object_id(head, path) for path in now.uncommitted} | committed | record.uncommitted
        impact = Impact(
            version, {path: was for path, was in were.items() if was != object_id(snapshot, path)}
        )
        if impact.is_total or any(each.is_total for each in impacts.values()):
            return

        self._old, self._depends = record, depends
        keys = impact.keys_among(depends.on_key)
        if not (
            has_same_past and record.setting == now.setting and version.workspace.still_sees(record.looks)
        ):
            keys.add(LAYOUT)
        self._due = {*impact.were, *record.unsure[""], *self._depending_on(keys), *self._in_folders(impact)}

        # Whether a problem is new, and what explains a dead link, depends on the earlier versions too.
        touched = {
            each
            for one in impacts.values()
            for each in (*one.were, *self._depending_on(one.keys_among(depends.on_key)))
        }
        self._due |= touched.intersection(
            [*self._depending_on([LAYOUT]), *(path for each in record.found.values() for path in each)]
        )
        self._dropped = {path: depends.targets.pop(path) for path in self._due.intersection(depends.targets)}
        version.shared(Resolver).known_targets |= depends.targets
        for earlier in impacts:
            earlier.shared(Resolver).known_targets |= {
                path: each for path, each in depends.targets.items() if path not in touched
            }

    def _depending_on(self, keys: Iterable[str]) -> list[str]:
        return [path for key in keys for path in self._depends.on_key.get(key, "").split("\0") if path]

    def _in_folders(self, impact: Impact) -> Iterable[str]:
        """Yield the files that cite an entry in a folder where a log has lost entries."""
        version = self._version
        for path, was in impact.were.items():
            folders = self._depends.on_folder.get(posixpath.dirname(path), ()) if was is not None else ()
            if folders and not (was and version.history.was_only_appended_to(path, was)):
                for folder in folders:
                    yield from version.snapshot.starting_with(folder and f"{folder}/")


def _restored(stored: list[Any]) -> Problem | NotJudged:
    if len(stored) == len(NotJudged._fields):
        return NotJudged(*stored)
    problem = KnownProblem(*stored)
    edits = (
        Edit(*each) if len(each) == len(Edit._fields) else Splice(each[0], each[1], tuple(each[2]))
        for each in problem.edits
    )
    return problem._replace(edits=tuple(edits))
