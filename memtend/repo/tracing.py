"""Follows facts back through history by their ids, to the commits that added, retired and moved them.

To parse every version of every file would take too long. So a commit is looked into only if it brought a
fact's lines, and of its parents' files only those are parsed that lost lines and have the fact's words.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

from memtend.facts.diff import diff
from memtend.facts.identity import without_its_box
from memtend.git.commits import FILES, Commit, walk
from memtend.git.snapshot import NO_FILES, Snapshot
from memtend.git.trees import stored_files
from memtend.model.fact import RETIRED, Fact
from memtend.model.stories import Deed, Event
from memtend.parse.file_kinds import format_of, is_archived
from memtend.parse.status import text_of
from memtend.parse.text import nfc
from memtend.reading.scan import text_at
from memtend.repo.log import REDACTED, log_of
from memtend.repo.version import Version


class _Step(NamedTuple):
    """A commit, or the changes that are not committed yet."""

    commit: Commit | None
    paths: Sequence[str]
    """The files that it changed, by their old names and their new ones."""
    parents: Sequence[Snapshot]
    after: Snapshot
    renames: Mapping[str, str]
    """From the new path to the old."""


class _Written(NamedTuple):
    """A fact as one version has it."""

    fact: Fact
    lines: tuple[str, ...]
    """Its lines, or in a log those of its entry. They can hold a credential, so they are only compared."""
    status: str
    """What its entry's status field says."""


class _Trail:
    def __init__(self, written: _Written) -> None:
        self.written = written
        self.events: list[Event] = []
        """The newest first."""


def trace(version: Version, facts: Sequence[Fact]) -> list[list[Event]]:
    """Return the events of each of a version's facts, the oldest first."""
    files = _Files(version)
    trails = [_Trail(files.written(fact)) for fact in facts]
    by_path: dict[str, list[_Trail]] = defaultdict(list)
    for trail in trails:
        by_path[trail.written.fact.path].append(trail)
    for step in _steps(version, list(by_path)) if trails else ():
        passing = {path: by_path.pop(path) for path in step.paths if path in by_path}
        for trail in _StepBack(version, step).taken_by(passing) if passing else ():
            by_path[trail.written.fact.path].append(trail)
        if not by_path:
            break
    return [trail.events[::-1] for trail in trails]


def origins(version: Version, facts: Sequence[Fact]) -> list[str]:
    """Return the commit that first had each fact, or nothing if that is not known or not committed yet."""
    return [
        events[0].commit if events and events[0].deed == "added" else "" for events in trace(version, facts)
    ]


def _steps(version: Version, paths: Iterable[str]) -> Iterator[_Step]:
    """Yield what is not committed yet, and then the commits, the newest first."""
    snapshot, git = version.snapshot, version.workspace.required_git()
    head = version.tips[0] if snapshot.tips else version.at(NO_FILES)
    renames = version.former_paths(head) if snapshot.tips else {}
    yield _Step(None, snapshot.differences(head.snapshot), [head.snapshot], snapshot, renames)
    # A rename keeps a file's type as a rule, and in a code repo most files are of other types.
    suffixes = sorted({f":(glob)**/*{posixpath.splitext(path)[1]}" for path in paths})
    # Telling a rename with an edit needs contents that a partial clone may lack.
    options = (*FILES, "--topo-order", "--full-history", "-c", "-M100%" if git.is_filtered() else "-M")
    for commit in walk(git, snapshot.tips[:1], *options, paths=suffixes):
        files = list(commit.changed_files())
        parents = [
            stored_files(git, {file.former_path: file.nodes[side] for file in files})
            for side in range(max(len(commit.parents), 1))
        ]
        after = stored_files(git, {file.path: file.nodes[-1] for file in files})
        renames = {file.path: file.former_path for file in files if file.path != file.former_path}
        yield _Step(commit, [*(file.path for file in files), *renames.values()], parents, after, renames)


class _Files:
    """A version's files, each read once."""

    def __init__(self, version: Version) -> None:
        self.version = version
        self.lines = cache(lambda path: text_at(version.snapshot, path).split("\n"))
        self.line_set = cache(lambda path: set(self.lines(path)))
        self._text = cache(lambda path: _between_breaks(self.lines(path)))
        self._squeezed = cache(lambda path: _squeezed(nfc(self._text(path))))
        self._entries = cache(self._entries_by_line)

    def written(self, fact: Fact) -> _Written:
        first, last, status = self._entries(fact.path).get(fact.line, (fact.line, fact.last_line, ""))
        lines = self.lines(fact.path)[first - 1 : last]
        while lines and not lines[-1]:
            lines.pop()
        return _Written(fact, tuple(lines), status)

    def holds(self, path: str, lines: tuple[str, ...]) -> bool:
        has_each = self.line_set(path).issuperset(lines)
        return has_each and (len(lines) == 1 or _between_breaks(lines) in self._text(path))

    def may_have(self, path: str, fact: Fact) -> bool:
        """Tell, without parsing it, whether a file can have a fact."""
        if format_of(path).startswith("json") or format_of(fact.path).startswith("json"):
            return format_of(path) == format_of(fact.path)
        # A box gets ticked, a link gains `../`, and a credential is masked, while the id stays.
        opening = without_its_box(fact.words).partition(" · ")[0].partition("](")[0].partition(REDACTED)[0]
        return _squeezed(opening) in self._squeezed(path)

    def _entries_by_line(self, path: str) -> dict[int, tuple[int, int, str]]:
        """Map the lines of a Markdown log to their entries' first and last lines and statuses."""
        log, aliases = log_of(self.version, path), self.version.config.aliases
        if log.format != "markdown" or log.shape == "file":
            return {}
        spans = ((one.lines, text_of(one.entry, "status", aliases)) for one in log.entries)
        return {line: (lines[0], lines[-1], status) for lines, status in spans for line in lines}


class _StepBack:
    """Takes the trails that pass through one step back to before it."""

    def __init__(self, version: Version, step: _Step) -> None:
        self._config, self._step = version.config, step
        self._after = _Files(version.at(step.after))
        self._parents = [_Files(version.at(parent)) for parent in step.parents]

    def taken_by(self, trails: Mapping[str, list[_Trail]]) -> Iterator[_Trail]:
        """Note what the step did to each file's facts, and yield the trails of those that it did not add."""
        brought = {}
        for path, passing in trails.items():
            source = self._step.renames.get(path, path)
            new_lines = self._after.line_set(path) - self._parents[0].line_set(source)
            pointers = [line for line in new_lines if "supersedes" in line] if path.endswith(".jsonl") else []
            for trail in passing:
                fact, lines, _ = trail.written
                if not new_lines.isdisjoint(lines) and self._brings(path, source, lines):
                    brought[fact] = trail
                    continue
                if fact.status in RETIRED and any(fact.id in line for line in pointers):
                    self._note(trail, "retracted", trail.written._replace(fact=fact._replace(status="live")))
                elif source != path and self._after.holds(path, lines):
                    self._note(
                        trail, _move(source, path), trail.written._replace(fact=fact._replace(path=source))
                    )
                yield trail
        earlier = self._forerunners([trail.written for trail in brought.values()]) if brought else {}
        changes = diff(list(earlier), list(brought))
        for fact in changes.added:
            self._note(brought[fact], "added", brought[fact].written)
        for old, new in changes.pairs:
            self._note(brought[new], _deed(earlier[old], brought[new].written), earlier[old])
            yield brought[new]

    def _brings(self, path: str, source: str, lines: tuple[str, ...]) -> bool:
        return self._after.holds(path, lines) and not any(one.holds(source, lines) for one in self._parents)

    def _forerunners(self, brought: Sequence[_Written]) -> dict[Fact, _Written]:
        """Return the parents' facts with the ids of some others, where they no longer stand as they did."""
        facts = [written.fact for written in brought]
        by_id = {written.fact.id: written for written in brought}
        own = {self._step.renames.get(fact.path, fact.path) for fact in facts}
        found = {}
        for parent, path in product(self._parents, self._step.paths):
            if not parent.version.snapshot.is_file(path) or (format_of(path) == "other" and path not in own):
                continue
            home, log = self._new_paths.get(path, path), log_of(parent.version, path)
            # A section or an item of a log can also change by gaining a line.
            may_grow = path in own and log.shape in ("section", "item")
            is_edited = may_grow or not parent.line_set(path) <= self._after.line_set(home)
            if is_edited and any(parent.may_have(path, fact) for fact in facts):
                for old in (parent.written(fact) for fact, _ in log.facts if fact.id in by_id):
                    has_grown = may_grow and by_id[old.fact.id].lines[: len(old.lines)] == old.lines
                    if has_grown or not self._after.holds(home, old.lines):
                        found[old.fact] = old
        return found

    @cached_property
    def _new_paths(self) -> dict[str, str]:
        return {old: new for new, old in self._step.renames.items()}

    def _note(self, trail: _Trail, deed: Deed | None, earlier: _Written) -> None:
        commit, fact = self._step.commit, trail.written.fact
        detail = fact.reason if deed == "retracted" else ""
        if deed and commit:
            day = self._config.day_at(commit.authored)
            trail.events.append(Event(deed, commit.id, day, commit.author, commit.subject, fact.path, detail))
        elif deed:
            trail.events.append(Event(deed, "", None, "", "", fact.path, detail))
        trail.written = earlier


def _deed(old: _Written, new: _Written) -> Deed | None:
    """Name what happened to a fact. Return None if it was only laid out anew."""
    was, now = old.fact, new.fact
    if was.path != now.path:
        return _move(was.path, now.path)
    if now.status in RETIRED and was.status not in RETIRED:
        return "retracted"
    if was.path.endswith(".jsonl"):
        return "changed" if _squeezed("".join(old.lines)) != _squeezed("".join(new.lines)) else None
    if (was.text, was.pinned, old.status) != (now.text, now.pinned, new.status):
        return "changed"
    return "moved" if was.setting != now.setting else None


def _move(source: str, path: str) -> Deed:
    return "archived" if is_archived(path) and not is_archived(source) else "moved"


def _between_breaks(lines: Iterable[str]) -> str:
    return "\n".join(["", *lines, ""])


def _squeezed(text: str) -> str:
    """Drop the white space, and the marks of quotes and escapes."""
    return "".join(text.replace("\\", "").replace(">", "").split())
