"""`memtend log`."""

import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from datetime import date
from itertools import chain

from memtend.cli.shared import checker_for
from memtend.memory.collections import Memory, memories_in
from memtend.memory.log import log_of
from memtend.memory.logs.forgotten import Forgotten
from memtend.memory.tracing import trace
from memtend.memory.version import Context
from memtend.model.errors import UsageError
from memtend.model.finding import Skipped
from memtend.model.report import Listed
from memtend.model.story import Event, Story
from memtend.model.wording import did_you_mean, quoted
from memtend.notes.dates import read_date
from memtend.notes.file_kinds import format_of, is_plain_note
from memtend.notes.status import day_of, text_of
from memtend.output.stories import stories_json, stories_text
from memtend.repo.changes import Step, committed_steps, uncommitted_step
from memtend.repo.snapshot import NO_FILES
from memtend.reports.tallies import as_listed

_SHALLOW = "a shallow clone makes its oldest commit seem to add everything. Run `git fetch --unshallow`"


def run(arguments: Namespace) -> int:
    with checker_for(arguments) as checker:
        workspace = checker.workspace
        workspace.required_git()
        context = checker.context(workspace.worktree())
        place = re.fullmatch(r"(?s)(.*?)(?::([0-9]{1,9})(?::[0-9]+)?:?)?", arguments.place or ".")
        assert place is not None
        path = workspace.relative(place[1]) if arguments.place else ""
        memories = [_at_line(context, path, int(place[2]))] if place[2] else list(_under(context, path))
        found = [(as_listed(context, each), each) for each in memories]
        found = [each for each in found if _is_wanted(each[0], arguments)]
        found.sort(key=lambda each: (each[0].day or date.min, each[0].line), reverse=True)
        shown = found[: arguments.last]
        events = trace(context, [memory for _, memory in shown], _steps(context))
        stories = [Story(entry, each) for (entry, _), each in zip(shown, events, strict=True)]
        stories += [
            each for each in _forgotten(context, path) if not place[2] and _is_wanted(each.entry, arguments)
        ]
    skipped = [Skipped("log", _SHALLOW)] if workspace.shallow else []
    render = stories_json if arguments.format == "json" else stories_text
    sys.stdout.write(render(stories, len(found) - len(shown), skipped))
    return 0


def _at_line(context: Context, path: str, line: int) -> Memory:
    if not context.snapshot.is_file(path):
        raise UsageError(f"{quoted(path)} is not a file here.{did_you_mean(path, context.snapshot.nodes)}")
    entry = next((each.entry for each in log_of(context, path).entries if line in each.lines), None)
    if entry is None:
        raise UsageError(f"no entry is at line {line} of {quoted(path)}.")
    return Memory(path, entry, day_of(entry, context.config.aliases))


def _under(context: Context, path: str) -> Iterator[Memory]:
    """A log brings its archives along."""
    config, snapshot = context.config, context.snapshot
    named = [
        each for each in snapshot.nodes if path in (each, config.live_path(each)) and snapshot.is_file(each)
    ]
    if not named and path not in snapshot.folders:
        raise UsageError(
            f"{quoted(path)} is not a file or a folder here.{did_you_mean(path, snapshot.nodes)}"
        )
    within = (each for each in context.files if each.startswith(path and f"{path}/"))
    for each in named or (each for each in within if config.collections_of(each) or is_plain_note(each)):
        if named and format_of(each) == "other":
            raise UsageError(f"{quoted(path)} is not Markdown, JSON or JSONL. Use `git log` for it.")
        yield from memories_in(context, each)
        yield from _signed_passages(context, each)


def _signed_passages(context: Context, path: str) -> Iterator[Memory]:
    """A note is one entry, but an item in it that names its own agent is one too."""
    log, aliases = log_of(context, path), context.config.aliases
    for each in log.entries if log.format == "markdown" and log.shape == "file" else ():
        if not each.is_front_matter and text_of(each.entry, "agent", aliases):
            yield Memory(path, each.entry, day_of(each.entry, aliases))


def _is_wanted(entry: Listed, arguments: Namespace) -> bool:
    is_recent = arguments.since is None or (entry.day is not None and entry.day >= arguments.since)
    asked = ((arguments.agent, entry.agent), (arguments.kind, entry.kind))
    return is_recent and all(wanted is None or wanted.casefold() == actual for wanted, actual in asked)


def _steps(context: Context) -> Iterator[Step]:
    head = context.previous[:1]
    renames = context.former_paths(head[0]) if head else {}
    first = uncommitted_step(head[0].snapshot if head else NO_FILES, context.snapshot, renames)
    return chain(
        [first], committed_steps(context.workspace.required_git(), context.snapshot.tips[0]) if head else ()
    )


def _forgotten(context: Context, path: str) -> Iterator[Story]:
    for record in context.shared(Forgotten).records:
        if f"{context.config.live_path(record.path)}/".startswith(path and f"{path}/"):
            day = each if isinstance(each := read_date(record.date), date) else None
            event = Event("forgotten", "", day, "", "", record.path, record.reason)
            yield Story(Listed(record.path, 0, day, "", "", "(removed on purpose)"), [event])
