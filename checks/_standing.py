"""The facts that are meant to hold today. The check-up compares them with one another."""

import posixpath
from typing import NamedTuple

from memtend.checks._upkeep import FEEDBACK, MAINTENANCE, today_of
from memtend.engine.check import Check
from memtend.migrations import first_id
from memtend.model.fact import Fact
from memtend.model.wording import excerpt, quoted
from memtend.parse.claims import is_a_sentence
from memtend.parse.entries import Entry
from memtend.parse.file_kinds import (
    INDEX_NAMES,
    format_of,
    is_archived,
    is_entry_file,
    is_log,
    is_working_document,
)
from memtend.parse.status import MAIN_FIELDS
from memtend.repo.facts import facts_as_written
from memtend.repo.version import Version

_LINES_IN_A_DOCUMENT = 150


class Standing(NamedTuple):
    fact: Fact
    words: str
    """What it says, without its signature."""
    key: str
    """What tells its findings apart in a baseline."""

    @property
    def is_signed(self) -> bool:
        """It was written as a memory by itself, and not as a line of some page."""
        return format_of(self.fact.path) == "jsonl" or "agent: " in self.fact.text

    @property
    def cited(self) -> str:
        fact = self.fact
        place = quoted(fact.place) + (f" of {fact.date}" if fact.date else "")
        return f"{place}: {excerpt(self.words)}"


def standing_facts(check: Check) -> list[Standing]:
    version = check.version
    paths = [path for path in check.files if holds_what_stands(version, path)]
    facts = (
        Standing(fact, _main_words(fact, entry), first_id(fact, version.config.aliases))
        for fact, entry in facts_as_written(version, paths, today_of(check))
        if fact.status == "live" and "[redacted]" not in fact.text and _has_a_main_field(fact, entry)
    )
    return [each for each in facts if is_a_sentence(each.words)]


def is_apart(version: Version, first: Fact, second: Fact) -> bool:
    """Two projects can have the same fact, or one value each."""
    projects = {version.config.placeholders_in(each.path).get("project") for each in (first, second)}
    return len(projects - {None}) > 1


def holds_what_stands(version: Version, path: str) -> bool:
    """A day's note or a row of events tells what was so then, and a long page is an essay or a manual."""
    collections, name = version.config.collections_of(path), posixpath.basename(path)
    if any(
        each.name in (FEEDBACK, MAINTENANCE) or each.temporary or each.holds_handoffs for each in collections
    ):
        return False
    if format_of(path) == "jsonl":
        return bool(collections) or '"learning"' in version.text(path).content[:2000]
    if format_of(path) != "markdown" or is_archived(path):
        return False
    if version.role(path) == "state" or is_entry_file(path) or name in INDEX_NAMES:
        return True
    is_a_document = is_working_document(path) or version.scan(path).size.lines > _LINES_IN_A_DOCUMENT
    return not is_log(path, among_topics=True) and bool(collections or not is_a_document)


def _main_words(fact: Fact, entry: Entry) -> str:
    """Return what a fact says, without a record's context."""
    said = (entry.data.get(name) for name in MAIN_FIELDS) if format_of(fact.path) == "jsonl" else ()
    return next((each for each in said if isinstance(each, str) and each in fact.words), fact.words)


def _has_a_main_field(fact: Fact, entry: Entry) -> bool:
    return format_of(fact.path) != "jsonl" or bool(entry.fields(["learning", "text"]))
