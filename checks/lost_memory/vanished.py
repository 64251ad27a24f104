"""Tells which of a file's facts a change has lost, and which it has only moved, reworded or condensed."""

import re
from collections.abc import Container, Iterable
from functools import cache, cached_property
from typing import NamedTuple

from memtend.checks.lost_memory.elsewhere import Elsewhere
from memtend.checks.lost_memory.hunks import Hunk, Part, hunks_between, parts_of
from memtend.migrations import first_id
from memtend.parse.fields import labels
from memtend.parse.terms import terms_of
from memtend.parse.words import searched_words
from memtend.repo.likeness import TermIndex, Terms, Weights
from memtend.repo.log import Log
from memtend.repo.logs.forgotten import Forgotten

# Each is a share of an old fact's terms, by weight.
_SURELY_THERE = 0.8
_REWORDED = 0.5
_REWORDED_IN_PLACE = 0.3
_REWORDED_ELSEWHERE = 0.6

_SUMMARY_DRAWS_ON = 0.4
_SMALLEST_SUMMARY = 4
_MANY = 3


class Gap(NamedTuple):
    """A hunk that has lost facts."""

    hunk: Hunk
    lost: list[Part]
    heirs: dict[Part, Part]
    """What its other parts have become, if that is in the same hunk."""
    unrelated: list[Part]
    """Its new parts that are no heirs."""


class Comparison:
    def __init__(
        self, old: Log, new: Log, elsewhere: Elsewhere, merged: Container[str] | None = None
    ) -> None:
        """In a merge, `merged` has the ids of the other side's facts. None was written in place of these."""
        self.old, self.new, self.elsewhere, self._merged = old, new, elsewhere, merged
        self.old_parts, self.new_parts = parts_of(old), parts_of(new)
        self.hunks = list(hunks_between(self.old_parts, self.new_parts))
        self.terms = cache(self._terms)

    def gaps(self) -> list[Gap]:
        ids = {each.fact.id for each in self.new_parts if each.fact}
        ids |= {
            old for each in (*self.old_parts, *self.new_parts) if each.fact for old in each.fact.supersedes
        }
        gaps, leaks = [], {each.line for each in self.old.version.scan(self.old.path).credentials}
        for hunk in self.hunks:
            # To delete a line is one way to take its credential out.
            kept = [each for each in hunk.old if not (len(hunk.old) == 1 and each.line in leaks)]
            standing = (each for each in kept if each.fact and each.fact.status == "live")
            gone = [each for each in standing if not self._is_among(each, ids) and self.terms(each)]
            if gone := [each for each in gone if not (self._is_forgotten(each) or self._is_there(each))]:
                gaps.append(self._gap(hunk, gone))
        lost = {each: self.terms(each) for gap in gaps for each in gap.lost}
        had = self.elsewhere.had_already(lost, self.new.path) if lost else set()
        gaps = [gap._replace(lost=[each for each in gap.lost if each not in had]) for gap in gaps]
        return [gap for gap in gaps if gap.lost]

    def reworded(self) -> dict[Part, Part]:
        """Return the old facts that were edited, each with what it has become."""
        edited = (each for each in self.hunks if each.old and each.new)
        pairs = (self._heirs([part for part in each.old if part.fact], each.new) for each in edited)
        return {old: new for each in pairs for old, new in each.items()}

    def size(self, parts: Iterable[Part]) -> int:
        return sum(len(self.terms(each)) for each in parts)

    def _terms(self, part: Part) -> Terms:
        return terms_of(searched_words(part.fact.words if part.fact else part.text))

    @cached_property
    def _weights(self) -> Weights:
        return Weights(self.terms(each) for each in self.old_parts if each.fact)

    @cached_property
    def _fresh(self) -> TermIndex[Part]:
        known = {each.text for each in self.old_parts}
        written = (each for hunk in self.hunks for each in hunk.new if each.text not in known)
        return TermIndex(
            {
                each: self.terms(each)
                for each in written
                if not (each.fact and each.fact.id in (self._merged or ()))
            }
        )

    @cached_property
    def _everything(self) -> TermIndex[Part]:
        return TermIndex({each: self.terms(each) for each in self.new_parts})

    @cached_property
    def _forgotten_lines(self) -> tuple[set[str], set[int]]:
        hashes = self.new.version.shared(Forgotten).hashes_since(self.old.version.shared(Forgotten))
        entries = (each for each in self.old.entries if not hashes.isdisjoint(each.hashes)) if hashes else ()
        return hashes, {line for each in entries for line in each.lines}

    def _is_forgotten(self, part: Part) -> bool:
        hashes, lines = self._forgotten_lines
        return part.line in lines or self._is_among(part, hashes)

    def _is_among(self, part: Part, ids: set[str]) -> bool:
        fact, aliases = part.fact, self.old.version.config.aliases
        return fact is not None and (fact.id in ids or first_id(fact, aliases) in ids)

    def _is_there(self, part: Part) -> bool:
        """What was there before has to say all of it. What was just written may say it a little otherwise."""
        terms = self.terms(part)
        return any(terms <= self.terms(each) for each in self._everything.near(terms)) or any(
            self._weights.share(terms, each) >= _SURELY_THERE
            for each in (
                *map(self.terms, self._fresh.near(terms)),
                *self.elsewhere.written_like(terms, self.new.path),
            )
        )

    def _gap(self, hunk: Hunk, gone: list[Part]) -> Gap:
        fresh = [each for each in hunk.new if each in self._fresh.terms]
        heirs = self._heirs([each for each in hunk.old if each.fact], fresh)
        taken = set(heirs.values())
        unrelated = [each for each in fresh if each not in taken]
        lost = [each for each in gone if each not in heirs and not self._is_reworded_elsewhere(each)]
        if lost:
            lost = self._not_condensed(lost, unrelated, [heirs[each] for each in gone if each in heirs])
        # Among so many losses, a likeness is more likely chance. Putting one fact too many back does no harm.
        if len(lost) >= _MANY and len(lost) * 3 >= len(gone) * 2:
            lost, heirs = gone, {old: new for old, new in heirs.items() if old not in gone}
        in_place = set(hunk.new)
        return Gap(hunk, lost, {old: new for old, new in heirs.items() if new in in_place}, unrelated)

    def _heirs(self, old: list[Part], in_place: list[Part]) -> dict[Part, Part]:
        """Pair old and new off, the most alike first."""
        nearby, by_label = set(in_place), {_label(each): each for each in in_place}
        scored = []
        for part in old:
            terms = self.terms(part)
            for new in self._fresh.near(terms):
                share = self._weights.share(terms, self.terms(new))
                if share >= (_REWORDED_IN_PLACE if new in nearby else _REWORDED):
                    scored.append((share, part, new))
            if _label(part) and _label(part) in by_label:
                scored.append((_REWORDED, part, by_label[_label(part)]))
        heirs: dict[Part, Part] = {}
        taken = set()
        for _, part, new in sorted(scored, key=lambda each: -each[0]):
            if part not in heirs and new not in taken:
                heirs[part] = new
                taken.add(new)
        return heirs

    def _is_reworded_elsewhere(self, part: Part) -> bool:
        terms, path = self.terms(part), self.new.path
        in_one_block = (self._weights.share(terms, each) for each in self.elsewhere.written_like(terms, path))
        return self._merged is None and max(in_one_block, default=0) >= _REWORDED_ELSEWHERE

    def _not_condensed(self, lost: list[Part], unrelated: list[Part], heirs: list[Part]) -> list[Part]:
        """A summary says little that the facts did not, and draws on several of them."""
        said = frozenset().union(*map(self.terms, lost))
        for written in (unrelated, heirs):
            candidates = [each for each in written if each.fact and self._draws_on_several(each, lost)]
            summary = frozenset().union(*map(self.terms, candidates))
            drawn = len(summary & said)
            if drawn >= max(len(summary) * _SUMMARY_DRAWS_ON, _SMALLEST_SUMMARY, len(said) / 10):
                return []
        pools = [frozenset().union(*map(self.terms, unrelated))]
        pools += self.elsewhere.written_by_file(self.new.path).values() if self._merged is None else ()
        return [
            each
            for each in lost
            if all(self._weights.share(self.terms(each), pool) < _SURELY_THERE for pool in pools)
        ]

    def _draws_on_several(self, part: Part, lost: list[Part]) -> bool:
        shared = {self.terms(part) & self.terms(each) for each in lost}
        return len(frozenset().union(*shared)) > max(map(len, shared), default=0) + 1 or len(lost) == 1


def _label(part: Part) -> str:
    """Return what a fact gives a value to: its opening label, or a row's first cell. A signature is none."""
    if part.text.startswith("|"):
        return part.text[1:].partition("|")[0].strip(" *`")
    return next((name for name, _ in labels(re.split("[(（]", part.text[:50])[0])), "")
