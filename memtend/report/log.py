"""`log`: picks the facts that were asked for, and tells the story of each."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memtend.engine.request import is_within
from memtend.facts.places import read_id, read_place
from memtend.facts.status import retirements_of
from memtend.model.errors import UsageError
from memtend.model.fact import RETIRED, Fact
from memtend.model.finding import Skipped
from memtend.model.stories import Event, Stories, Story
from memtend.model.wording import did_you_mean, listed, quoted
from memtend.parse.dates import real_date
from memtend.parse.file_kinds import format_of
from memtend.parse.signatures import product_named
from memtend.repo.facts import facts_in_families, facts_of, memory_files
from memtend.repo.log import log_of
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.roles import MEMORY
from memtend.repo.tracing import trace
from memtend.repo.version import Version
from memtend.report.succession import Succession
from memtend.search.named import fact_named

_SHALLOW = "a shallow clone makes its oldest commit seem to add everything. Run `git fetch --unshallow`"


class Wanted(NamedTuple):
    agent: str | None
    kind: str | None
    since: date | None


def stories_of(version: Version, place: str, wanted: Wanted, last: int, today: date) -> Stories:
    """Tell of the newest facts in a folder, in a file with its archives, or at a place."""
    workspace, (typed, line, fact_id) = version.workspace, read_place(place)
    workspace.required_git()
    if fact_id or (read_id(place) and place not in version.snapshot.nodes):
        named = fact_named(version, place, today)
        path, line = named.path, named.line
    else:
        path = workspace.relative(typed) if place else ""
    if line is None:
        paths = _files_under(version, path)
        facts = [fact for fact, _ in facts_of(version, paths, today)]
    else:
        paths, facts = [path], _facts_at(version, path, line, today)
    pointing = _with_pointers(version, today) if any(fact.status in RETIRED for fact in facts) else []
    facts = [
        fact for fact in facts if _is_wanted(fact, wanted) or _was_retired_by(version, fact, wanted, pointing)
    ]
    shown = sorted(facts, key=lambda fact: (fact.date or date.min, fact.line), reverse=True)[:last]
    chains = map(Succession(pointing, version.config.aliases).chain, shown)
    stories = list(map(Story, shown, trace(version, shown), chains))
    if line is None:
        stories += [story for story in _forgotten(version, path) if _is_wanted(story.entry, wanted)]
    return Stories(stories, len(facts) - len(shown), list(_gaps(version, paths)))


def _files_under(version: Version, path: str) -> list[str]:
    """Return a folder's memory files, or else a file and its archives."""
    config, snapshot = version.config, version.snapshot
    if path in snapshot.folders:
        return [file for file in memory_files(version) if is_within(file, [path])]
    named = [
        file for file in filter(snapshot.is_file, snapshot.nodes) if path in (file, config.live_path(file))
    ]
    if not named:
        raise UsageError(
            f"{quoted(path)} is not a file or a folder here.{did_you_mean(path, snapshot.nodes)}"
        )
    if format_of(path) == "other" and version.role(path) not in MEMORY:
        raise UsageError(f"{quoted(path)} is not Markdown, JSON or JSONL. Use `git log` for it.")
    return named


def _facts_at(version: Version, path: str, line: int, today: date) -> list[Fact]:
    """Return the fact on a line, or else those of the entry or the note that has the line."""
    if not version.snapshot.is_file(path):
        raise UsageError(f"{quoted(path)} is not a file here.{did_you_mean(path, version.snapshot.nodes)}")
    facts = [fact for fact, _ in facts_of(version, [path], today)]
    around = next((one.lines for one in log_of(version, path).collection_entries if line in one.lines), ())
    found = [fact for fact in facts if fact.line <= line <= fact.last_line]
    found = found or [fact for fact in facts if fact.line in around]
    if not found:
        raise UsageError(f"no fact is at line {line} of {quoted(path)}.")
    return found


def _is_wanted(fact: Fact, wanted: Wanted) -> bool:
    is_recent = wanted.since is None or (fact.date is not None and fact.date >= wanted.since)
    asked = ((wanted.agent, (fact.agent, product_named(fact.agent))), (wanted.kind, (fact.kind,)))
    return is_recent and all(name is None or name.casefold() in actual for name, actual in asked)


def _was_retired_by(version: Version, fact: Fact, wanted: Wanted, pointing: list[Fact]) -> bool:
    deeds = retirements_of(fact, pointing, version.config.aliases) if wanted.agent else []
    return any(_is_wanted(fact._replace(agent=agent, date=day), wanted) for agent, day in deeds)


def _with_pointers(version: Version, today: date) -> list[Fact]:
    paths = (path for path in memory_files(version) if "supersedes" in version.text(path).content)
    return [fact for fact in facts_in_families(version, paths, today) if fact.supersedes]


def _forgotten(version: Version, path: str) -> Iterator[Story]:
    """Yield a story, without the fact's words, for each record of forgetting in or under a path."""
    for record in version.shared(Forgotten).records:
        if is_within(version.config.live_path(record.path), [path]):
            day = real_date(record.date)
            stand_in = Fact(
                record.hash, "(removed on purpose)", record.path, 0, 0, date=day, status="retracted"
            )
            yield Story(stand_in, [Event("forgotten", "", day, "", "", record.path, record.reason)])


def _gaps(version: Version, paths: list[str]) -> Iterator[Skipped]:
    if version.workspace.shallow:
        yield Skipped("log", _SHALLOW)
    if unread := [path for path in paths if _is_partly_unread(version, path)]:
        yield Skipped("log", f"{listed(unread, limit=3)} could not be read whole. Run `memtend check`")


def _is_partly_unread(version: Version, path: str) -> bool:
    flaws = version.document(path).flaws if format_of(path).startswith("json") else ()
    return bool(version.scan(path).misencoded_line) or any(flaw.severity == "error" for flaw in flaws)
