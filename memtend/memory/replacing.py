"""Which facts a later one has taken the place of, by naming their ids in `supersedes`."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

from memtend.config.settings import Config
from memtend.memory.facts import facts_in
from memtend.memory.log import Log, LogEntry, log_of
from memtend.memory.references.resolve import families
from memtend.memory.version import Version
from memtend.model.fact import RETIRED, Fact
from memtend.notes.file_kinds import format_of
from memtend.notes.status import is_retracted


def with_replaced(config: Config, facts: Sequence[Fact], others: Iterable[Fact] = ()) -> list[Fact]:
    """Retire those of some facts that one of them, or one of the others, replaces."""
    successors: dict[str, list[Fact]] = {}
    for fact in (*facts, *others):
        for old in fact.supersedes:
            successors.setdefault(old, []).append(fact)

    def settled(fact: Fact) -> Fact:
        successor = next(
            (each for each in successors.get(fact.id, ()) if _replaces(config, each, fact)), None
        )
        if successor is None or fact.status in RETIRED:
            return fact
        return fact._replace(status="retracted" if successor.status == "retracted" else "superseded")

    return list(map(settled, facts))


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


def _replaces(config: Config, successor: Fact, fact: Fact) -> bool:
    """The same words, written again after they were replaced, hold again."""
    is_one_log = config.live_path(fact.path) == config.live_path(successor.path)
    # A row that only retires another speaks for its own log, and a struck fact for nothing.
    if successor.status in RETIRED and not (is_one_log and format_of(successor.path) == "jsonl"):
        return False
    if fact.path == successor.path and format_of(fact.path) == "jsonl":
        return fact.line < successor.line
    if fact.date and successor.date and fact.date != successor.date:
        return fact.date < successor.date
    if fact.path == successor.path:
        return fact.line < successor.line
    return successor.id not in fact.supersedes and not (
        is_one_log and config.live_path(fact.path) == fact.path
    )
