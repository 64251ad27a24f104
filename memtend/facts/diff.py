"""What became of each fact between two versions of a memory. It goes by ids alone, and never by likeness."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeVar

from memtend.model.fact import Fact

_Item = TypeVar("_Item")


class Change(NamedTuple):
    old: Fact
    new: Fact


class Diff(NamedTuple):
    """Each old fact and each new one is in exactly one list. A rewording is a removal and an addition."""

    kept: list[Change]
    """At most their lines differ."""
    moved: list[Change]
    """They are in another file or setting, and stand as they did."""
    changed: list[Change]
    """Their status, pin or last day is another, wherever they are now."""
    removed: list[Fact]
    added: list[Fact]

    @property
    def pairs(self) -> list[Change]:
        """The facts that both versions have."""
        return [*self.kept, *self.moved, *self.changed]


def diff(before: Sequence[Fact], after: Sequence[Fact]) -> Diff:
    """Compare two lists of facts. Of those with one id, the ones that differ least are paired first."""
    pairs, removed, added = paired(
        before,
        after,
        lambda fact: (fact.id, fact.setting, fact.path, _state(fact)),
        lambda fact: (fact.id, fact.setting, _state(fact)),
        lambda fact: (fact.id, fact.setting, fact.path),
        lambda fact: (fact.id, fact.setting),
        lambda fact: (fact.id, _state(fact)),
        lambda fact: fact.id,
    )
    result = Diff([], [], [], removed, added)
    for old, new in pairs:
        if _state(old) != _state(new):
            result.changed.append(Change(old, new))
        elif (old.path, old.setting) != (new.path, new.setting):
            result.moved.append(Change(old, new))
        else:
            result.kept.append(Change(old, new))
    return result


def paired(
    before: Sequence[_Item], after: Sequence[_Item], *keys: Callable[[_Item], Hashable]
) -> tuple[list[tuple[_Item, _Item]], list[_Item], list[_Item]]:
    """Pair off items that have equal keys, by one key after another.

    Return the pairs, what is left of `before` and what is left of `after`, each in the order given.
    """
    partners: dict[int, int] = {}
    old, new = list(range(len(before))), list(range(len(after)))
    for key in keys:
        if not (old and new):
            break
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for index in old:
            waiting[key(before[index])].append(index)
        unpaired = []
        for index in new:
            if equals := waiting.get(key(after[index])):
                partners[equals.popleft()] = index
            else:
                unpaired.append(index)
        old, new = [index for index in old if index not in partners], unpaired
    pairs = [(before[index], after[partners[index]]) for index in sorted(partners)]
    return pairs, [before[index] for index in old], [after[index] for index in new]


def _state(fact: Fact) -> Hashable:
    return fact.status, fact.pinned, fact.expires
