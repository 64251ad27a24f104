"""The facts that are meant to hold today. The check-up compares them with one another."""

from typing import NamedTuple

from memtend.checks._upkeep import FEEDBACK, MAINTENANCE, today_of
from memtend.engine.check import Check
from memtend.memory.all_facts import facts_as_written
from memtend.memory.echoes import words_of
from memtend.memory.version import Version
from memtend.model.fact import Fact
from memtend.model.wording import excerpt, quoted
from memtend.notes.entries import Entry
from memtend.notes.file_kinds import format_of, is_archived, is_log, is_working_document


class Standing(NamedTuple):
    fact: Fact
    words: str
    """What it says, without its signature."""

    @property
    def cited(self) -> str:
        fact = self.fact
        return f"{quoted(f'{fact.path}:{fact.line}')}{f' of {fact.date}' if fact.date else ''}: {excerpt(self.words)}"


def standing_facts(check: Check) -> list[Standing]:
    """A day's note or a row of events tells what was so then. An episode tells what to go by."""
    version = check.version
    paths = [path for path in check.files if _holds_what_stands(version, path)]
    return [
        Standing(fact, words_of(fact, check.config.aliases))
        for fact, entry in facts_as_written(version, paths, today_of(check))
        if fact.status == "live" and "[redacted]" not in fact.text and _is_a_statement(fact, entry)
    ]


def is_apart(version: Version, first: Fact, second: Fact) -> bool:
    """Two projects can have the same fact, or one value each."""
    projects = {version.config.placeholders_in(each.path).get("project") for each in (first, second)}
    return len(projects - {None}) > 1


def _holds_what_stands(version: Version, path: str) -> bool:
    config = version.config
    collections = config.collections_of(path)
    if any(
        each.name in (FEEDBACK, MAINTENANCE) or each.temporary or each.holds_handoffs for each in collections
    ):
        return False
    if format_of(path) == "jsonl":
        return bool(collections) or '"learning"' in version.text(path).content[:2000]
    is_passing = (
        is_log(path, among_topics=True)
        or is_archived(path)
        or (not collections and is_working_document(path))
    )
    return format_of(path) == "markdown" and not is_passing


def _is_a_statement(fact: Fact, entry: Entry) -> bool:
    if format_of(fact.path) == "jsonl":
        return bool(entry.fields(["learning", "text"]))
    return not fact.text.startswith(("[ ]", "[x]", "[X]"))
