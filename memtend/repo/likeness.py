"""Finds the texts that say much the same as another, without comparing it with them all."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Generic, TypeVar

Terms = frozenset[str]
_Key = TypeVar("_Key", bound=Hashable)

_TELLING_TERMS = 8
_MOST_HOLDERS = 200
_TRIED = 20


class Weights:
    """A term counts the more, the fewer of some texts have it."""

    def __init__(self, texts: Iterable[Terms]) -> None:
        every = list(texts)
        self._texts, self._holders = len(every), Counter(term for each in every for term in each)

    def of(self, terms: Iterable[str]) -> float:
        return math.fsum(math.log(1 + (self._texts + 1) / (self._holders[each] or 1)) for each in terms)

    def share(self, terms: Terms, within: Terms) -> float:
        """Return how much of one text another holds, from 0 to 1."""
        return self.of(terms & within) / self.of(terms) if terms else 0


class TermIndex(Generic[_Key]):
    def __init__(self, terms: Mapping[_Key, Terms]) -> None:
        self.terms = terms
        self._holders: dict[str, list[_Key]] = defaultdict(list)
        for key, own in terms.items():
            for term in own:
                self._holders[term].append(key)

    def near(self, terms: Terms) -> Iterator[_Key]:
        """Yield those that have most of a text's rarer terms."""
        known = (self._holders[each] for each in sorted(terms) if each in self._holders)
        shared: Counter[_Key] = Counter()
        for holders in sorted(known, key=len)[:_TELLING_TERMS]:
            shared.update(holders[:_MOST_HOLDERS])
        return (key for key, _ in shared.most_common(_TRIED))
