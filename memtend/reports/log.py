"""`log`: picks the memories that were asked for, and tells the story of each."""

from collections.abc import Iterator
from datetime import date
from itertools import chain
from typing import NamedTuple

from memtend.memory.log import LogEntry, log_of
from memtend.memory.logs.forgotten import Forgotten
from memtend.memory.tracing import trace
from memtend.memory.version import Version
from memtend.model.errors import UsageError
from memtend.model.finding import Skipped
from memtend.model.report_parts import Listed
from memtend.model.story import Event, Stories, Story
from memtend.model.wording import did_you_mean, quoted
from memtend.notes.dates import read_date
from memtend.notes.file_kinds import format_of, is_plain_note
from memtend.notes.paths import split_place
from memtend.notes.status import text_of
from memtend.repo.changes import Step, committed_steps, uncommitted_step
from memtend.repo.snapshot import NO_FILES
from memtend.reports.tallies import as_listed

_SHALLOW = "a shallow clone makes its oldest commit seem to add everything. Run `git fetch --unshallow`"


class Wanted(NamedTuple):
    agent: str | None
    kind: str | None
    since: date | None


def stories_of(version: Version, place: str, wanted: Wanted, last: int) -> Stories:
    workspace, (typed, line) = version.workspace, split_place(place)
    workspace.required_git()
    path = workspace.relative(typed) if place else ""
    entries = list(_under(version, path)) if line is None else [_at_line(version, path, line)]
    found = [(listed, each) for each in entries if _is_wanted(listed := as_listed(version, each), wanted)]
    found.sort(key=lambda each: (each[0].day or date.min, each[0].line), reverse=True)
    shown = found[:last]
    events = trace(version, [entry for _, entry in shown], _steps(version))
    stories = [Story(entry, each) for (entry, _), each in zip(shown, events, strict=True)]
    stories += [each for each in _forgotten(version, path) if line is None and _is_wanted(each.entry, wanted)]
    return Stories(stories, len(found) - len(shown), [Skipped("log", _SHALLOW)] if workspace.shallow else [])


def _at_line(version: Version, path: str, line: int) -> LogEntry:
    if not version.snapshot.is_file(path):
        raise UsageError(f"{quoted(path)} is not a file here.{did_you_mean(path, version.snapshot.nodes)}")
    entry = next((each for each in log_of(version, path).entries if line in each.lines), None)
    if entry is None:
        raise UsageError(f"no entry is at line {line} of {quoted(path)}.")
    return entry


def _under(version: Version, path: str) -> Iterator[LogEntry]:
    """A log brings its archives along."""
    config, snapshot = version.config, version.snapshot
    named = [
        each for each in snapshot.nodes if path in (each, config.live_path(each)) and snapshot.is_file(each)
    ]
    if not named and path not in snapshot.folders:
        raise UsageError(
            f"{quoted(path)} is not a file or a folder here.{did_you_mean(path, snapshot.nodes)}"
        )
    within = (each for each in version.files if each.startswith(path and f"{path}/"))
    for each in named or (each for each in within if config.collections_of(each) or is_plain_note(each)):
        if named and format_of(each) == "other":
            raise UsageError(f"{quoted(path)} is not Markdown, JSON or JSONL. Use `git log` for it.")
        yield from log_of(version, each).collection_entries
        yield from _signed_passages(version, each)


def _signed_passages(version: Version, path: str) -> Iterator[LogEntry]:
    """A note is one entry, but an item in it that names its own agent is one too."""
    log, aliases = log_of(version, path), version.config.aliases
    for each in log.entries if log.format == "markdown" and log.shape == "file" else ():
        if not each.is_front_matter and text_of(each.entry, "agent", aliases):
            yield each


def _is_wanted(entry: Listed, wanted: Wanted) -> bool:
    is_recent = wanted.since is None or (entry.day is not None and entry.day >= wanted.since)
    asked = ((wanted.agent, entry.agent), (wanted.kind, entry.kind))
    return is_recent and all(name is None or name.casefold() == actual for name, actual in asked)


def _steps(version: Version) -> Iterator[Step]:
    head = version.tips[:1]
    renames = version.former_paths(head[0]) if head else {}
    first = uncommitted_step(head[0].snapshot if head else NO_FILES, version.snapshot, renames)
    return chain(
        [first], committed_steps(version.workspace.required_git(), version.snapshot.tips[0]) if head else ()
    )


def _forgotten(version: Version, path: str) -> Iterator[Story]:
    for record in version.shared(Forgotten).records:
        if f"{version.config.live_path(record.path)}/".startswith(path and f"{path}/"):
            day = each if isinstance(each := read_date(record.date), date) else None
            event = Event("forgotten", "", day, "", "", record.path, record.reason)
            yield Story(Listed(record.path, 0, day, "", "", "(removed on purpose)"), [event])
