"""Which fact replaces which, for `log` and the page."""

from collections import defaultdict
from collections.abc import Iterable

from memtend.facts.status import Retirement, is_retraction_of, retirement_of
from memtend.migrations import first_id
from memtend.model.fact import RETIRED, STANDING, Fact
from memtend.parse.fields import Aliases


class Succession:
    """Follows the `supersedes` ids of some facts."""

    def __init__(self, facts: Iterable[Fact], aliases: Aliases) -> None:
        self._aliases = aliases
        self._by_pointer: dict[str, list[Fact]] = defaultdict(list)
        for fact in facts:
            for pointer in fact.supersedes:
                self._by_pointer[pointer].append(fact)

    def after(self, fact: Fact) -> list[Fact]:
        """Return the facts that point at a retired one. In a log, one of them may only retract it."""
        if fact.status not in RETIRED or not self._by_pointer:
            return []
        pointing = self._by_pointer.get(fact.id) or self._by_pointer.get(first_id(fact, self._aliases), [])
        others = [other for other in pointing if other.place != fact.place]
        # Twins share an id, and each has its own successor beside it.
        beside = [other for other in others if (other.path, other.setting) == (fact.path, fact.setting)]
        return beside or others

    def retractions_of(self, fact: Fact) -> list[Fact]:
        """Return the rows that were appended to a log only to retract a fact."""
        return [row for row in self.after(fact) if is_retraction_of(row, fact, self._aliases)]

    def retirement_of(self, fact: Fact) -> Retirement:
        return retirement_of(fact, self.after(fact), self._aliases)

    def chain(self, fact: Fact) -> tuple[Fact, ...]:
        """Return what replaced a fact, what replaced that, and so on."""
        chain = [fact]
        for old in chain:
            chain += [new for new in self.after(old) if new not in (*chain, *self.retractions_of(old))]
        return tuple(chain[1:])

    def latest(self, fact: Fact) -> Fact | None:
        """Follow a superseded fact to the one that holds now, if any does."""
        waiting, seen = [fact], {fact}
        while waiting:
            if (current := waiting.pop()).status in STANDING:
                return current
            later = [other for other in self.after(current) if other not in seen]
            waiting += later
            seen.update(later)
        return None
