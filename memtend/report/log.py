"""`log`: picks the memories that were asked for, and tells the story of each."""

from collections.abc import Iterator
from datetime import date
from functools import partial
from itertools import groupby
from typing import NamedTuple

from memtend.engine.request import lies_in
from memtend.facts.places import read_id, read_place
from memtend.model.errors import UsageError
from memtend.model.fact import Fact
from memtend.model.finding import Skipped
from memtend.model.stories import Event, Stories, Story
from memtend.model.wording import did_you_mean, listed, quoted
from memtend.parse.dates import read_date
from memtend.parse.entries import Entry
from memtend.parse.file_kinds import format_of
from memtend.parse.signatures import product_named
from memtend.parse.status import gist_of
from memtend.repo.facts import facts_of, memory_files
from memtend.repo.log import Log, log_of
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.roles import MEMORY
from memtend.repo.tracing import Traced, Unit, trace
from memtend.repo.version import Version
from memtend.search.named import fact_named

_SHALLOW = "a shallow clone makes its oldest commit seem to add everything. Run `git fetch --unshallow`"


class Wanted(NamedTuple):
    agent: str | None
    kind: str | None
    since: date | None


def stories_of(version: Version, place: str, wanted: Wanted, last: int, today: date) -> Stories:
    workspace, (typed, line, fact_id) = version.workspace, read_place(place)
    workspace.required_git()
    if fact_id or (read_id(place) and place not in version.snapshot.nodes):
        fact = fact_named(version, place, today)
        path, line = fact.path, fact.line
    else:
        path = workspace.relative(typed) if place else ""
    paths = _under(version, path) if line is None else [path] * version.snapshot.is_file(path)
    if line is not None and not paths:
        raise UsageError(f"{quoted(path)} is not a file here.{did_you_mean(path, version.snapshot.nodes)}")
    by_path = groupby(facts_of(version, paths, today), lambda each: each[0].path)
    found = [each for name, facts in by_path for each in _told(log_of(version, name), list(facts), line)]
    if line is not None and not found:
        found = list(_whole_note(log_of(version, path), line))
    if line is not None and not found:
        raise UsageError(f"no entry is at line {line} of {quoted(path)}.")
    found = [each for each in found if _is_wanted(each[0], wanted)]
    found.sort(key=lambda each: (each[0].date or date.min, each[0].line), reverse=True)
    shown = found[:last]
    events = trace(version, [traced for _, traced in shown])
    stories = [Story(fact, each) for (fact, _), each in zip(shown, events, strict=True)]
    stories += [each for each in _forgotten(version, path) if line is None and _is_wanted(each.entry, wanted)]
    skipped = [Skipped("log", _SHALLOW)] if workspace.shallow else []
    if unread := [each for each in paths if _is_partly_unread(version, each)]:
        skipped.append(
            Skipped("log", f"{listed(unread, limit=3)} could not be read whole. Run `memtend check`")
        )
    return Stories(stories, len(found) - len(shown), skipped)


def _is_partly_unread(version: Version, path: str) -> bool:
    flaws = version.document(path).flaws if format_of(path).startswith("json") else ()
    return bool(version.scan(path).misencoded_line) or any(each.severity == "error" for each in flaws)


def _whole_note(log: Log, line: int) -> Iterator[tuple[Fact, Traced]]:
    """A title or a blank line is no fact, and stands for its note."""
    for whole in log.collection_entries if log.shape == "file" and line <= len(log.text.lines) else ():
        first = next((fact for fact, _ in log.facts), Fact("", "", log.path, 1, 1))
        yield _as_one(log, first, whole.entry, "file")


def _as_one(log: Log, first: Fact, entry: Entry, unit: Unit) -> tuple[Fact, Traced]:
    """Several facts that are told as one have the first one's place, agent and date."""
    text = gist_of(entry, log.version.config.aliases)
    return first._replace(line=entry.line, last_line=entry.last_line, text=text), Traced(
        log.path, entry, unit
    )


def _told(log: Log, facts: list[tuple[Fact, Entry]], line: int | None) -> Iterator[tuple[Fact, Traced]]:
    """A collection's entry has one story. So has a note, while its facts agree on agent, date and status."""
    story = partial(_as_one, log)
    is_one = len({(fact.agent, fact.date, fact.status) for fact, _ in facts}) == 1 and line is None
    if log.shape == "file" and log.collection_entries and (is_one or log.format != "markdown"):
        yield story(facts[0][0], log.collection_entries[0].entry, "file")
        return
    holders = {number: each for each in (log.entries if log.shape != "file" else ()) for number in each.lines}
    for holder, group in groupby(facts, lambda each: holders.get(each[0].line)):
        held = list(group)
        stories = (
            [story(held[0][0], holder.entry, "entry")] if holder else [story(*each, "fact") for each in held]
        )
        yield from (each for each in stories if line is None or each[0].line <= line <= each[0].last_line)


def _under(version: Version, path: str) -> list[str]:
    """Return a folder's memory files, or else a file and its archives."""
    config, snapshot = version.config, version.snapshot
    if path in snapshot.folders:
        return [each for each in memory_files(version) if lies_in(each, [path])]
    named = [
        each for each in snapshot.nodes if path in (each, config.live_path(each)) and snapshot.is_file(each)
    ]
    if not named:
        raise UsageError(
            f"{quoted(path)} is not a file or a folder here.{did_you_mean(path, snapshot.nodes)}"
        )
    if format_of(path) == "other" and version.role(path) not in MEMORY:
        raise UsageError(f"{quoted(path)} is not Markdown, JSON or JSONL. Use `git log` for it.")
    return named


def _is_wanted(fact: Fact, wanted: Wanted) -> bool:
    is_recent = wanted.since is None or (fact.date is not None and fact.date >= wanted.since)
    asked = ((wanted.agent, (fact.agent, product_named(fact.agent))), (wanted.kind, (fact.kind,)))
    return is_recent and all(name is None or name.casefold() in actual for name, actual in asked)


def _forgotten(version: Version, path: str) -> Iterator[Story]:
    for record in version.shared(Forgotten).records:
        if f"{version.config.live_path(record.path)}/".startswith(path and f"{path}/"):
            day = each if isinstance(each := read_date(record.date), date) else None
            event = Event("forgotten", "", day, "", "", record.path, record.reason)
            yield Story(
                Fact(record.hash, "(removed on purpose)", record.path, 0, 0, date=day, status="retracted"),
                [event],
            )
