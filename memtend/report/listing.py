"""Reads all that a version's notes and logs say, without keeping every file parsed."""

import gc
from collections.abc import Iterator, Sequence
from datetime import date

from memtend.model.fact import Fact, on_day, without_future_date
from memtend.model.report_parts import Listed
from memtend.parse.entries import Entry
from memtend.parse.note_facts import ASIDES
from memtend.repo.facts import facts_as_written, memory_files, signed_by_git
from memtend.repo.log import log_of
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.of_the_kit import without_the_kits
from memtend.repo.version import Version
from memtend.search.rows import columns_of, is_item, weight_of, weight_of_file

_FILES_AT_ONCE = 500


def everything_in(version: Version, today: date) -> list[Listed]:
    paths, listed = sorted(memory_files(version)), list[Listed]()
    # The rules have read the last files last, and some of those are still parsed.
    for start in reversed(range(0, len(paths), _FILES_AT_ONCE)):
        listed[:0] = _listed(version, paths[start : start + _FILES_AT_ONCE], today)
        # A version holds on to what it has parsed, in reference cycles, so each batch gets one of its own.
        if start:
            gc.collect(generation=1)
    numbers = [number for number, item in enumerate(listed) if item.fact.kind not in ASIDES]
    signed = signed_by_git(version, [listed[number].fact for number in numbers])
    for number, fact in zip(numbers, signed, strict=True):
        if fact is not listed[number].fact:
            listed[number] = listed[number]._replace(fact=fact)
    return listed


def _listed(version: Version, paths: Sequence[str], today: date) -> Iterator[Listed]:
    batch = version.at(version.snapshot)
    asides = [(on_day(fact, today), entry) for path in paths for fact, entry in _asides(batch, path)]
    found = without_the_kits(version, [*facts_as_written(batch, paths, today), *asides])
    weights = {path: weight_of_file(version, path) for path in paths}
    for fact, entry in sorted(found, key=lambda pair: (pair[0].path, pair[0].line)):
        yield Listed(
            without_future_date(fact, today),
            is_item(fact, entry),
            weight_of(fact, weights[fact.path]),
            columns_of(version, entry),
        )


def _asides(version: Version, path: str) -> list[tuple[Fact, Entry]]:
    """Return a note's front matter, code and bare headings, and leave its facts read for the next to ask."""
    log = log_of(version, path)
    if log.format != "markdown" or version.scan(path).misencoded_line:
        return []
    found = log.read_facts(with_asides=True)
    log.facts = [(fact, entry) for fact, entry in found if fact.kind not in ASIDES]
    forgotten = version.shared(Forgotten).lines_in(log)
    return [(fact, entry) for fact, entry in found if fact.kind in ASIDES and fact.line not in forgotten]
