"""Follows entries back through history, to the commits that added, changed and moved them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from memtend.memory.log import LogEntry, log_of, words_of
from memtend.memory.version import Version
from memtend.model.errors import UnreadableError
from memtend.model.story import Deed, Event
from memtend.notes.entries import Entry
from memtend.notes.file_kinds import is_archived, rotated_from
from memtend.notes.status import gist_of, is_retracted
from memtend.reading.scan import readable
from memtend.repo.changes import Step
from memtend.repo.snapshot import Snapshot

_ALIKE = 0.5


class _Wording(NamedTuple):
    path: str
    stored: str
    """Its lines as the file has them. They can hold a credential, so they are only compared."""
    entry: Entry


class Files:
    def __init__(self, version: Version, snapshot: Snapshot) -> None:
        self._version = version.at(snapshot)
        self.snapshot = snapshot
        self.text = cache(self._read)
        self.lines = cache(lambda path: self.text(path)[1:-1].split("\n"))
        self.versions = cache(self._cut)

    def version(self, path: str, entry: Entry) -> _Wording:
        return _Wording(
            path, "\n".join(self.lines(path)[entry.line - 1 : entry.last_line]).rstrip("\n"), entry
        )

    def holds(self, path: str, wording: _Wording) -> bool:
        return f"\n{wording.stored}\n" in self.text(path)

    def is_whole(self, path: str, entry: Entry) -> bool:
        spans_it = entry.line == 1 and entry.last_line >= len(self.lines(path)) - 1
        return spans_it and log_of(self._version, path).shape == "file"

    def _read(self, path: str) -> str:
        """A line break on each side lets the first and the last line be found like any other."""
        try:
            return f"\n{readable(self.snapshot.read(path))}\n" if self.snapshot.is_file(path) else ""
        except UnreadableError:
            return ""

    def _cut(self, path: str, like: str, *, whole: bool) -> list[_Wording]:
        """A file is cut as its successor is, which the config may know under another name."""
        if not self.text(path):
            return []
        renamed = self._version.with_files({like: self.snapshot.read(path)})
        entries = log_of(renamed, like).collection_entries if whole else log_of(renamed, like).entries
        return [self.version(path, each.entry) for each in entries]


class _Trail:
    def __init__(self, wording: _Wording, is_whole_file: bool) -> None:
        self.wording, self.is_whole_file = wording, is_whole_file
        self.events: list[Event] = []


def trace(version: Version, memories: Sequence[LogEntry], steps: Iterable[Step]) -> list[list[Event]]:
    """An entry is known by its text, so branches and merges need no telling apart."""
    files = Files(version, version.snapshot)
    trails = [
        _Trail(files.version(each.log.path, each.entry), files.is_whole(each.log.path, each.entry))
        for each in memories
    ]
    by_path: dict[str, list[_Trail]] = defaultdict(list)
    for trail in trails:
        by_path[trail.wording.path].append(trail)
    for step in steps:
        change = _Change(version, step)
        for path, waiting in [(path, by_path.pop(path)) for path in step.after.nodes if path in by_path]:
            for trail in waiting:
                if change.take_back(trail, path):
                    by_path[trail.wording.path].append(trail)
        if not by_path:
            break
    return [trail.events[::-1] for trail in trails]


class _Change:
    def __init__(self, version: Version, step: Step) -> None:
        self._version, self._step = version, step
        self._after = Files(version, step.after)
        self._parents = [Files(version, each) for each in step.parents]
        self._new_lines: dict[str, set[str]] = {}
        self._usual: dict[str, frozenset[str]] = {}
        self._has_lost: dict[str, bool] = {}

    def take_back(self, trail: _Trail, path: str) -> bool:
        """Note what this step did to an entry. Return False once it is the step that added it."""
        now, before = trail.wording, self._parents[0]
        source = self._step.renames.get(path, path)
        if not self._brings(now, source, whole=trail.is_whole_file):
            if source != path and self._after.holds(path, now):
                deed: Deed = "archived" if is_archived(path) and not is_archived(source) else "moved"
                self._note(trail, deed, now._replace(path=source))
            return True
        relatives = [each for each in before.snapshot.nodes if each != source and _are_related(each, path)]
        origins = [each for each in relatives if before.holds(each, now) and not self._after.holds(each, now)]
        if origins:
            earlier: _Wording | None = now._replace(path=origins[0])
        elif trail.is_whole_file:
            earlier = next(iter(before.versions(source, path, whole=True)), None)
        else:
            earlier = self._forerunner(now, source, relatives)
        aliases = self._version.config.aliases
        if earlier is None:
            self._note(trail, "added", now)
        elif earlier.path != source and is_archived(path):
            self._note(trail, "archived", earlier)
        elif earlier.stored == now.stored:
            self._note(trail, "moved", earlier)
        else:
            is_retraction = is_retracted(now.entry, aliases) and not is_retracted(earlier.entry, aliases)
            self._note(trail, "retracted" if is_retraction else "changed", earlier, earlier.entry.text)
        return earlier is not None

    def _brings(self, now: _Wording, source: str, *, whole: bool) -> bool:
        if whole:
            return self._after.text(now.path).strip("\n") == now.stored.strip("\n") and all(
                each.text(source) != self._after.text(now.path) for each in self._parents
            )
        if now.path not in self._new_lines:
            had = Counter(self._parents[0].lines(source))
            self._new_lines[now.path] = set(Counter(self._after.lines(now.path)) - had)
        return (
            not self._new_lines[now.path].isdisjoint(now.stored.split("\n"))
            and self._after.holds(now.path, now)
            and not any(each.holds(source, now) for each in self._parents)
        )

    def _forerunner(self, now: _Wording, source: str, relatives: list[str]) -> _Wording | None:
        """Return the most alike of the entries that this step did away with."""
        before, first_line = self._parents[0], now.stored.partition("\n")[0]
        successors = {source: now.path} | {each: each for each in relatives}
        paths = [
            old
            for old, new in successors.items()
            if self._lost_lines(old, new) or first_line in before.lines(old)
        ]
        if not paths:
            return None
        kept = {each.stored for each in self._after.versions(now.path, now.path, whole=False)}
        gone = [
            each
            for path in paths
            for each in before.versions(path, now.path, whole=False)
            if each.stored not in kept and (path == source or not self._after.holds(path, each))
        ]
        words, usual = self._words(now), self._usual_words(source, now.path) if gone else frozenset()

        def likeness(other: _Wording) -> float:
            own = (self._words(other) - usual) or self._words(other)
            return len(words & own) / max(len(own), 1)

        best = max(gone, key=likeness, default=None)
        return best if best and likeness(best) > _ALIKE else None

    def _usual_words(self, path: str, like: str) -> frozenset[str]:
        """What most entries of a log say tells nothing about which one this is."""
        if path not in self._usual:
            versions = self._parents[0].versions(path, like, whole=False)
            counts = Counter(word for each in versions for word in self._words(each))
            self._usual[path] = frozenset(
                word for word, count in counts.items() if count > max(len(versions) / 2, 1)
            )
        return self._usual[path]

    def _lost_lines(self, old: str, new: str) -> bool:
        if old not in self._has_lost:
            self._has_lost[old] = bool(
                Counter(filter(None, self._parents[0].lines(old))) - Counter(self._after.lines(new))
            )
        return self._has_lost[old]

    def _words(self, wording: _Wording) -> frozenset[str]:
        return words_of(gist_of(wording.entry, self._version.config.aliases))

    def _note(self, trail: _Trail, deed: Deed, earlier: _Wording, detail: str = "") -> None:
        step = self._step
        day = self._version.config.day_at(step.timestamp) if step.commit else None
        trail.events.append(
            Event(deed, step.commit, day, step.author, step.subject, trail.wording.path, detail)
        )
        trail.wording = earlier


def _are_related(one: str, other: str) -> bool:
    return (rotated_from(one) or one) == (rotated_from(other) or other)
