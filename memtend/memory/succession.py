"""Which facts a later one has taken the place of, by naming their ids in `supersedes`."""

from collections.abc import Iterable, Sequence

from memtend.config.settings import Config
from memtend.model.fact import RETIRED, Fact
from memtend.parse.file_kinds import format_of


def with_replaced(config: Config, facts: Sequence[Fact], others: Iterable[Fact] = ()) -> list[Fact]:
    """Retire those of some facts that one of them, or one of the others, replaces."""
    successors: dict[str, list[Fact]] = {}
    for fact in (*facts, *others):
        for old in fact.supersedes:
            successors.setdefault(old, []).append(fact)

    def settled(fact: Fact) -> Fact:
        successor = next((each for each in successors.get(fact.id, ()) if replaces(config, each, fact)), None)
        if successor is None or fact.status in RETIRED:
            return fact
        return fact._replace(status="retracted" if successor.status == "retracted" else "superseded")

    return list(map(settled, facts))


def replaces(config: Config, successor: Fact, fact: Fact) -> bool:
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
