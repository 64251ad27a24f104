"""Follows entries and facts back through history, to the commits that added, changed and moved them."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import Literal, NamedTuple

from memtend.git.changes import Step, committed_steps, uncommitted_step
from memtend.git.snapshot import NO_FILES, Snapshot
from memtend.model.errors import UnreadableError
from memtend.model.stories import Deed, Event
from memtend.parse.blocks import ROUGH_BLOCK
from memtend.parse.entries import Entry
from memtend.parse.file_kinds import is_archived, rotated_from
from memtend.parse.status import gist_of, is_retracted
from memtend.parse.text import Text
from memtend.reading.scan import readable
from memtend.repo.log import log_of, words_of
from memtend.repo.version import Version

Unit = Literal["file", "entry", "fact"]

_ALIKE = 0.5
_SAMPLE = 50
_SHORTEST_MOVED = 20
"""Shorter lines recur by chance, so one that leaves a file and comes to another was not moved."""


class Traced(NamedTuple):
    path: str
    entry: Entry
    unit: Unit


class Wording(NamedTuple):
    """What an entry was at one point of its history."""

    path: str
    stored: str
    """Its lines as the file has them. They can hold a credential, so they are only compared."""
    entry: Entry


def trace(
    version: Version, traced: Sequence[Traced], steps: Iterable[Step] | None = None
) -> list[list[Event]]:
    """Return each one's events, the oldest first. Each is known by its text, on whatever branch."""
    files = Files(version, version.snapshot)
    trails = [_Trail(files.wording(path, entry), unit) for path, entry, unit in traced]
    by_path: dict[str, list[_Trail]] = defaultdict(list)
    for trail in trails:
        by_path[trail.wording.path].append(trail)
    for step in (_steps(version, by_path) if steps is None else steps) if trails else ():
        change = _Change(version, step)
        for path, waiting in [(path, by_path.pop(path)) for path in step.after.nodes if path in by_path]:
            for trail in waiting:
                if change.take_back(trail, path):
                    by_path[trail.wording.path].append(trail)
        if not by_path:
            break
    return [trail.events[::-1] for trail in trails]


def origins(version: Version, traced: Sequence[Traced]) -> list[str]:
    """Return the commit that added each, or nothing if that is not known or not committed yet."""
    return [each[0].commit if each and each[0].deed == "added" else "" for each in trace(version, traced)]


def _steps(version: Version, paths: Iterable[str]) -> Iterator[Step]:
    # A rename keeps a file's type as a rule, and in a code repo most files are of other types.
    suffixes = sorted({f":(glob)**/*{posixpath.splitext(path)[1]}" for path in paths})
    head = version.tips[:1]
    renames = version.former_paths(head[0]) if head else {}
    yield uncommitted_step(head[0].snapshot if head else NO_FILES, version.snapshot, renames)
    if head:
        yield from committed_steps(version.workspace.required_git(), version.snapshot.tips[0], suffixes)


class Files:
    """A snapshot's files as stored text."""

    def __init__(self, version: Version, snapshot: Snapshot) -> None:
        self._version, self.snapshot = version.at(snapshot), snapshot
        self.text, self.wordings = cache(self._read), cache(self._cut)
        self.lines = cache(lambda path: self.text(path)[1:-1].split("\n"))
        self.counts = cache(lambda path: Counter(self.lines(path)))

    def wording(self, path: str, entry: Entry) -> Wording:
        return Wording(
            path, "\n".join(self.lines(path)[entry.line - 1 : entry.last_line]).rstrip("\n"), entry
        )

    def holds(self, path: str, wording: Wording) -> bool:
        first, more, _ = wording.stored.partition("\n")
        return first in self.counts(path) and (not more or f"\n{wording.stored}\n" in self.text(path))

    def shown(self, wording: Wording) -> str:
        """Return its text with the credentials masked."""
        if wording.entry.text != wording.stored or wording.entry.data is not None:
            return wording.entry.text
        return self._version.text(wording.path).span(wording.entry.line, wording.entry.last_line)

    def _read(self, path: str) -> str:
        """A line break on each side lets the first and the last line be found like any other."""
        try:
            return f"\n{readable(self.snapshot.read(path))}\n" if self.snapshot.is_file(path) else ""
        except UnreadableError:
            return ""

    def _cut(self, path: str, like: str, unit: Unit) -> list[Wording]:
        """Cut an old file as the config cuts `like`, which is its name today."""
        if not self.text(path):
            return []
        if unit == "fact":
            # Parsing each version of each note would take ten times as long, and where lines part is enough.
            text = Text(self.text(path)[1:])
            places = ((text.place(each.start())[0], each[0]) for each in ROUGH_BLOCK.finditer(text.content))
            return [
                Wording(path, block, Entry(line, line + block.count("\n"), block, None))
                for line, block in places
            ]
        log = log_of(
            self._version if like == path else self._version.with_files({like: self.snapshot.read(path)}),
            like,
        )
        return [
            self.wording(path, each.entry)
            for each in (log.entries if unit == "entry" else log.collection_entries)
        ]


class _Trail:
    def __init__(self, wording: Wording, unit: Unit) -> None:
        self.wording, self.unit = wording, unit
        self.events: list[Event] = []


class _Change:
    """One step of the history, for all the trails that pass through it."""

    def __init__(self, version: Version, step: Step) -> None:
        self._config, self._step = version.config, step
        self._after = Files(version, step.after)
        self._parents = [Files(version, each) for each in step.parents]
        self._before = self._parents[0]
        self._new_lines = cache(lambda source, path: self._after.counts(path) - self._before.counts(source))
        self._gone = cache(self._find_gone)

    def take_back(self, trail: _Trail, path: str) -> bool:
        """Note what this step did to an entry. Return False once it is the step that added it."""
        now, source = trail.wording, self._step.renames.get(path, path)
        if not self._brings(now, source, trail.unit):
            if source != path and self._after.holds(path, now):
                deed: Deed = "archived" if is_archived(path) and not is_archived(source) else "moved"
                self._note(trail, deed, now._replace(path=source))
            return True
        if origin := self._moved_from(now, source):
            earlier: Wording | None = now._replace(path=origin)
        elif trail.unit == "file":
            earlier = next(iter(self._before.wordings(source, path, "file")), None)
        else:
            earlier = self._forerunner(now, source, trail.unit)
        if earlier is None:
            self._note(trail, "added", now)
        elif earlier.path != source and is_archived(path):
            self._note(trail, "archived", earlier)
        elif earlier.stored == now.stored:
            self._note(trail, "moved", earlier)
        else:
            was, is_now = (is_retracted(each.entry, self._config.aliases) for each in (earlier, now))
            self._note(
                trail, "retracted" if is_now and not was else "changed", earlier, self._before.shown(earlier)
            )
        return earlier is not None

    def _brings(self, now: Wording, source: str, unit: Unit) -> bool:
        if unit == "file":
            text = self._after.text(now.path)
            return text.strip("\n") == now.stored.strip("\n") and all(
                each.text(source) != text for each in self._parents
            )
        return (
            not self._new_lines(source, now.path).keys().isdisjoint(now.stored.split("\n"))
            and self._after.holds(now.path, now)
            and not any(each.holds(source, now) for each in self._parents)
        )

    def _moved_from(self, now: Wording, source: str) -> str | None:
        for path in self._losers.get(now.stored.partition("\n")[0], ()):
            is_telling = len(now.stored) >= _SHORTEST_MOVED or _are_related(path, now.path)
            if path != source and is_telling and self._before.holds(path, now):
                return path
        return None

    @cached_property
    def _losers(self) -> dict[str, list[str]]:
        """Each line that this step took out of a file, with those files."""
        losers, successors = defaultdict(list), {old: new for new, old in self._step.renames.items()}
        for path in self._before.snapshot.nodes:
            for line in self._before.counts(path) - self._after.counts(successors.get(path, path)):
                losers[line].append(path)
        return losers

    def _forerunner(self, now: Wording, source: str, unit: Unit) -> Wording | None:
        """Return the most alike of the entries that this step did away with."""
        gone = self._gone(source, now.path, unit)
        words = words_of(now.stored) if unit == "fact" else self._words(now)
        likeness, best = max(
            ((len(words & own) / len(own), each) for each, own in gone if own),
            key=lambda each: each[0],
            default=(0, None),
        )
        return best if likeness > _ALIKE else None

    def _find_gone(self, source: str, path: str, unit: Unit) -> list[tuple[Wording, frozenset[str]]]:
        """Return what a file and its archives no longer have, each with the words that tell it apart."""
        before, after = self._before, self._after
        relatives = [each for each in before.snapshot.nodes if each != source and _are_related(each, path)]
        # A row can only be replaced whole. Any other entry can also grow by a line.
        if (
            path.endswith(".jsonl")
            and not relatives
            and after.text(path).startswith(before.text(source)[:-1])
        ):
            return []
        own = before.wordings(source, path, unit)
        gone = [
            *own,
            *(
                each
                for other in relatives
                for each in before.wordings(other, path, unit)
                if not after.holds(other, each)
            ),
        ]
        kept = {each.stored for each in after.wordings(path, path, unit)} if gone else set()
        gone = [each for each in gone if each.stored not in kept]
        if not gone:
            return []
        # What most entries of a log say tells nothing about which one this is.
        counts = Counter(word for each in own[-_SAMPLE:] for word in self._words(each))
        usual = {word for word, count in counts.items() if count > max(len(own[-_SAMPLE:]) / 2, 1)}
        return [(each, self._words(each) - usual or self._words(each)) for each in gone]

    def _words(self, wording: Wording) -> frozenset[str]:
        return words_of(gist_of(wording.entry, self._config.aliases))

    def _note(self, trail: _Trail, deed: Deed, earlier: Wording, detail: str = "") -> None:
        step = self._step
        day = self._config.day_at(step.timestamp) if step.commit else None
        trail.events.append(
            Event(deed, step.commit, day, step.author, step.subject, trail.wording.path, detail)
        )
        trail.wording = earlier


def _are_related(one: str, other: str) -> bool:
    return (rotated_from(one) or one) == (rotated_from(other) or other)
