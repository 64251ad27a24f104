"""Finds the live facts that say what a text says, or nearly."""

from collections.abc import Iterator
from datetime import date
from unicodedata import normalize

from memtend.memory.all_facts import facts_as_written, memory_files
from memtend.memory.likeness import Terms
from memtend.memory.version import Version
from memtend.model.fact import Fact
from memtend.notes.fact_ids import fact_id, unsigned
from memtend.notes.fields import Aliases
from memtend.notes.file_kinds import format_of
from memtend.notes.terms import terms_of

_MOST_OF_IT = 0.6
_NEARLY_ALL = 0.8
_FEWEST_TERMS = 3


def words_of(fact: Fact, aliases: Aliases) -> str:
    """Of a record, that is its longest value. The others say where and when it applies."""
    text = unsigned(fact.text, aliases)
    return max(text.split(" · "), key=len) if format_of(fact.path) == "jsonl" else text


def says(fact: Fact, text: str, aliases: Aliases) -> bool:
    wanted = fact_id(text, aliases)
    parts = fact.text.split(" · ") if format_of(fact.path) == "jsonl" else []
    return fact.id == wanted or any(
        fact_id(each, aliases) == wanted for each in [*parts[-1:], words_of(fact, aliases)]
    )


def echoes_of(version: Version, text: str, today: date) -> list[Fact]:
    """The most alike come first."""
    aliases = version.config.aliases
    terms = terms_of(unsigned(text, aliases))
    facts = facts_as_written(version, list(_likely_files(version, terms)), today)
    standing = (each for each, _ in facts if each.status in ("live", "candidate"))
    scored = [
        (2 if says(each, text, aliases) else _likeness(terms, terms_of(unsigned(each.text, aliases))), each)
        for each in standing
    ]
    return [fact for score, fact in sorted(scored, key=lambda each: -each[0]) if score]


def _likeness(terms: Terms, others: Terms) -> float:
    shared = len(terms & others)
    is_alike = (shared >= len(terms) * _MOST_OF_IT and shared > 1) or (
        shared >= max(len(others) * _NEARLY_ALL, _FEWEST_TERMS)
    )
    return shared / len(terms | others) if is_alike else 0


def _likely_files(version: Version, terms: Terms) -> Iterator[str]:
    """Looking for the terms takes far less time than parsing."""
    needed = min(len(terms) * _MOST_OF_IT, _FEWEST_TERMS)
    for path in memory_files(version):
        content = normalize("NFKC", version.text(path).content).casefold()
        if "\\u" in content or sum(each in content for each in terms) >= needed:
            yield path
