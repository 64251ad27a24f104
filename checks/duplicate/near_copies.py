"""Facts that say nearly the same, in whatever files. Which of them stays is for the check-up to choose."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from memtend.checks._standing import Standing, is_apart, standing_facts
from memtend.engine.check import Check
from memtend.engine.rule import Problem
from memtend.model.finding import Skipped
from memtend.model.wording import counted
from memtend.parse.claims import claims_in
from memtend.parse.terms import terms_of
from memtend.repo.likeness import Terms

_ALIKE = 0.7
_FEWEST_TERMS = 3
_FEWEST_TERMS_IF_REWORDED = 4
_MOST_COPIES = 2
"""What stands in more places than this is part of a form."""
_MOST_TRIED = 30
_MOST_TOLD = 20
_SHORTEST = 24
_REMEDY = "Their words differ, so read both. If they mean the same, one is enough."


def near_copies(check: Check, rule: str, known: set[tuple[str, int]]) -> Iterator[Problem | Skipped]:
    """`known` has the places of the exact copies, which are reported as such."""
    # Pointers recur, a label is about what is above it, and a wiki's page is meant to repeat its sources.
    facts = [
        each
        for each in standing_facts(check)
        if not (
            re.search(r"^.{0,24}[:：]|\[|→|\.md\b", each.words)
            or len(each.words.encode()) < _SHORTEST
            or "sources/" in each.fact.path
        )
    ]
    pairs = list(_alike([terms_of(each.words) for each in facts]))
    copies = Counter(index for pair in pairs for index in pair)
    by_files: dict[tuple[str, str], list[tuple[Standing, Standing]]] = defaultdict(list)
    for earlier, later in (each for each in pairs if max(map(copies.__getitem__, each)) <= _MOST_COPIES):
        first, second = facts[earlier], facts[later]
        if (second.fact.path, second.fact.line) not in known and _are_copies(check, first, second):
            by_files[first.fact.path, second.fact.path].append((first, second))
    if len(by_files) > _MOST_TOLD:
        yield Skipped(
            rule, f"of {len(by_files):,} pairs of files with near-copies, only {_MOST_TOLD} are listed"
        )
    for (other, path), ((first, second), *more) in sorted(by_files.items(), key=lambda each: -len(each[1]))[
        :_MOST_TOLD
    ]:
        rest = f". The two have {counted(len(more), 'more such pair')}" * bool(more)
        message = f"this says nearly the same as {first.cited}{rest}"
        yield Problem(path, second.fact.line, 1, message, _REMEDY, f"near {other}", second.key, cause="near")


def _alike(texts: list[Terms]) -> Iterator[tuple[int, int]]:
    """Two texts that share most of their terms share one of their rarest."""
    counts = Counter(term for each in texts for term in each)
    holders: dict[str, list[int]] = defaultdict(list)
    for index, terms in enumerate(texts):
        rarest = sorted(terms, key=lambda each: (counts[each], each))[: int(len(terms) * (1 - _ALIKE)) + 1]
        shared = [each for each in rarest if counts[each] > 1 and len(terms) >= _FEWEST_TERMS]
        for other in sorted({each for term in shared for each in holders[term][-_MOST_TRIED:]}):
            common = len(terms & texts[other])
            is_enough = common >= _FEWEST_TERMS_IF_REWORDED or terms == texts[other]
            if is_enough and common >= len(terms | texts[other]) * _ALIKE:
                yield other, index
        for term in shared:
            holders[term].append(index)


def _are_copies(check: Check, first: Standing, second: Standing) -> bool:
    """Facts that differ in a value or a name are in conflict, or about two things."""
    marks = [set(re.findall(r"(?<=\s)[A-Z]\w*|\w*\d\w*|`[^`]+`", each.words)) for each in (first, second)]
    frames = [{claim.frame: claim.value for claim in claims_in(each.words)} for each in (first, second)]
    disagree = any(frames[1].get(frame, value) != value for frame, value in frames[0].items())
    is_named_alike = marks[0] <= marks[1] or marks[1] <= marks[0]
    one, other = first.fact, second.fact
    is_restated = (
        one.path == other.path and one.headings != other.headings and not (one.agent and other.agent)
    )
    is_a_form = (
        one.path != other.path
        and len(one.headings) > 1
        and one.headings[1:] == other.headings[1:]
        and not first.is_signed
    )
    return (
        is_named_alike
        and not (is_restated or is_a_form or disagree)
        and not is_apart(check.version, first.fact, second.fact)
    )
