"""The rows of a log that its later rows have retired."""

from collections.abc import Callable, Iterable
from functools import cache, partial

from memtend.memory.facts import facts_in
from memtend.memory.log import Log, LogEntry, log_of
from memtend.memory.references.resolve import families
from memtend.memory.succession import with_replaced
from memtend.memory.version import Version
from memtend.model.fact import RETIRED, Fact
from memtend.parse.status import is_retracted


def successors_in(logs: Iterable[Log]) -> list[Fact]:
    return [fact for log in logs if "supersedes" in log.text.content for fact, _ in facts_in(log)]


def is_withdrawn(entry: LogEntry) -> bool:
    """Tell whether an entry is retracted, by its own words or by a later row of its log."""
    log = entry.log
    return is_retracted(entry.entry, log.version.config.aliases) or entry.line in replaced_rows(log)


def replaced_rows(log: Log) -> set[int]:
    return log.version.shared(_finder)(log.path) if log.format == "jsonl" else set()


def _finder(version: Version) -> Callable[[str], set[int]]:
    return cache(partial(_replaced_rows, version))


def _replaced_rows(version: Version, path: str) -> set[int]:
    family = version.shared(families).get(version.config.live_path(path), [path])
    if not (successors := successors_in(log_of(version, each) for each in family)):
        return set()
    facts = [fact for fact, _ in facts_in(log_of(version, path))]
    return {each.line for each in with_replaced(version.config, facts, successors) if each.status in RETIRED}
