"""Finds the live facts that say what a text says, or nearly."""

from collections.abc import Iterator
from datetime import date
from unicodedata import normalize

from memtend.memory.all_facts import facts_as_written, memory_files
from memtend.memory.likeness import Terms
from memtend.memory.log import log_of
from memtend.memory.version import Version
from memtend.model.fact import Fact
from memtend.parse.fact_ids import fact_id, unsigned
from memtend.parse.status import MAIN_FIELDS
from memtend.parse.terms import terms_of

_MOST_OF_IT = 0.6
_NEARLY_ALL = 0.8
_FEWEST_TERMS = 3


def words_of(version: Version, fact: Fact) -> str:
    """Return what a fact says, without its signature or a record's context."""
    log = log_of(version, fact.path)
    record = log.parsed(log.text.span(fact.line, fact.last_line)) if log.format == "jsonl" else None
    said = (record.get(name) for name in MAIN_FIELDS) if isinstance(record, dict) else ()
    return unsigned(
        next((each for each in said if isinstance(each, str) and each in fact.text), fact.text),
        version.config.aliases,
    )


def says(version: Version, fact: Fact, text: str) -> bool:
    aliases = version.config.aliases
    return fact_id(text, aliases) in (fact.id, fact_id(words_of(version, fact), aliases))


def echoes_of(version: Version, text: str, today: date) -> list[Fact]:
    """The most alike come first."""
    aliases = version.config.aliases
    terms = terms_of(unsigned(text, aliases))
    facts = facts_as_written(version, list(_likely_files(version, terms)), today)
    standing = (each for each, _ in facts if each.status in ("live", "candidate"))
    scored = [
        (2 if says(version, each, text) else _likeness(terms, terms_of(unsigned(each.text, aliases))), each)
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
