"""Completes facts with what one file cannot tell: expiry, replacement, and when git first saw them."""

from collections.abc import Iterator, Sequence
from datetime import date

from memtend.memory.expiry import expiry_dates, last_day
from memtend.memory.facts import facts_in
from memtend.memory.log import Log, log_of
from memtend.memory.replacing import successors_in
from memtend.memory.roles import MEMORY
from memtend.memory.succession import with_replaced
from memtend.memory.tracing import Traced, origins
from memtend.memory.version import Version
from memtend.model.fact import Fact, Status, on_a_day, without_a_day_to_come
from memtend.parse.entries import Entry
from memtend.parse.signatures import product_named
from memtend.parse.status import status_of
from memtend.repo.commits import walk


def memory_files(version: Version) -> list[str]:
    return [path for path in version.files if version.role(path) in MEMORY]


def facts_of(version: Version, paths: Sequence[str], today: date) -> list[tuple[Fact, Entry]]:
    """Return some files' facts in the files' order, each with the statement that it was read from."""
    found = facts_as_written(version, paths, today)
    facts = [without_a_day_to_come(each, today) for each, _ in found]
    entries = [entry for _, entry in found]
    return list(zip(signed_by_git(version, facts), entries, strict=True))


def facts_as_written(version: Version, paths: Sequence[str], today: date) -> list[tuple[Fact, Entry]]:
    """Like `facts_of`, but git is not asked for what a fact does not say."""
    found = [
        each
        for path in version.workspace.progress(paths, "files")
        for each in _in_file(log_of(version, path), today)
    ]
    wanted = set(paths)
    logs = (
        each for each in version.snapshot.holding(".jsonl") if each not in wanted and version.has_file(each)
    )
    elsewhere = successors_in(log_of(version, path) for path in logs if version.role(path) in MEMORY)
    facts = with_replaced(version.config, [fact for fact, _ in found], elsewhere)
    return list(zip(facts, (entry for _, entry in found), strict=True))


def _in_file(log: Log, today: date) -> Iterator[tuple[Fact, Entry]]:
    return ((on_a_day(fact, last, today), entry) for fact, entry, last in with_last_days(log))


def with_last_days(log: Log) -> Iterator[tuple[Fact, Entry, date | None]]:
    """A fact expires and is retired with the entry that holds it, so that the rules and the facts agree."""
    last_days: dict[int, date] = {}
    retired: dict[int, Status] = {}
    for entry, _, written in expiry_dates(log):
        if isinstance(day := last_day(written), date):
            last_days |= {
                line: min(day, last_days.get(line, day)) for line in range(entry.line, entry.last_line + 1)
            }
    for each in log.entries if log.shape in ("section", "item") else ():
        if (status := status_of(each.entry, log.version.config.aliases)) != "live":
            retired |= dict.fromkeys(each.lines, status)
    for fact, entry in facts_in(log):
        is_retired_with_it = fact.line in retired and fact.status in ("live", "candidate")
        yield (
            fact._replace(status=retired[fact.line]) if is_retired_with_it else fact,
            entry,
            last_days.get(fact.line),
        )


def signed_by_git(version: Version, facts: list[Fact]) -> list[Fact]:
    """Fill in the day of the commit that added a fact, and its agent if the commit names exactly one."""
    git, tips = version.workspace.git, version.snapshot.tips
    if git is None or not tips or all(each.agent and each.date for each in facts):
        return facts

    def agent_of(names: Sequence[str]) -> str | None:
        agents = set(map(product_named, names)) - {None}
        return agents.pop() if len(agents) == 1 else None

    commits = {each.id: each for each in walk(git, tips[:1])}
    agents = {name: agent_of([each.author, *each.coauthors]) for name, each in commits.items()}
    names_agents = any(agents.values())
    wanted = [index for index, each in enumerate(facts) if not each.date or (names_agents and not each.agent)]
    places = (facts[index] for index in wanted)
    traced = [Traced(each.path, Entry(each.line, each.last_line, "", None), "fact") for each in places]
    for index, commit in zip(wanted, map(commits.get, origins(version, traced)), strict=True):
        # The oldest commit of a shallow clone seems to add everything.
        if commit and (commit.parents or not version.workspace.shallow):
            fact, day = facts[index], version.config.day_at(commit.authored)
            facts[index] = fact._replace(agent=fact.agent or agents[commit.id], date=fact.date or day)
    return facts
