"""What became of each fact between two versions of a note or a log."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from memtend.model.fact import Fact


class Change(NamedTuple):
    old: Fact
    new: Fact


class Diff(NamedTuple):
    added: list[Fact]
    removed: list[Fact]
    changed: list[Change]
    """The facts whose status, pin, last day or setting is another. A mere move is no change."""


def diff(before: Sequence[Fact], after: Sequence[Fact]) -> Diff:
    _, old, new = _paired(before, after, _state)
    in_place, old, new = _paired(old, new, lambda fact: (fact.id, fact.setting))
    moved, old, new = _paired(old, new, lambda fact: fact.id)
    return Diff(new, old, sorted([*in_place, *moved], key=lambda change: change.old.line))


def _state(fact: Fact) -> Hashable:
    return fact.id, fact.setting, fact.status, fact.pinned, fact.expires


def _paired(
    before: Sequence[Fact], after: Sequence[Fact], key: Callable[[Fact], Hashable]
) -> tuple[list[Change], list[Fact], list[Fact]]:
    """Pair facts with equal keys in their order. Return the pairs, and what is left of each side."""
    waiting: dict[Hashable, deque[Fact]] = defaultdict(deque)
    for fact in before:
        waiting[key(fact)].append(fact)
    pairs, unpaired = [], []
    for fact in after:
        if olds := waiting.get(key(fact)):
            pairs.append(Change(olds.popleft(), fact))
        else:
            unpaired.append(fact)
    left = sorted(
        (fact for olds in waiting.values() for fact in olds), key=lambda fact: (fact.path, fact.line)
    )
    return pairs, left, unpaired
