"""Pairs the facts that make one claim with different values."""

import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from memtend.checks._standing import Standing, is_apart, standing_facts
from memtend.engine.check import Check
from memtend.engine.rule import Problem
from memtend.model.wording import excerpt
from memtend.parse.claims import Claim, claims_in
from memtend.parse.dates import find_date

_MOST_VALUES = 3
"""A frame that is filled in more ways than this is that of a list or a form."""
_TERMS_THAT_NAME_A_THING = 2
_ABOUT_THE_OWNER = ("user.md", "memory.md", "master_profile.md", "profile.md", "claude.md", "agents.md")


def conflicts(check: Check) -> Iterator[Problem]:
    by_frame: dict[tuple[str, ...], list[tuple[Claim, Standing]]] = defaultdict(list)
    for each in standing_facts(check):
        for claim in claims_in(each.words):
            by_frame[claim.frame].append((claim, each))
    seen = set()
    for claims in by_frame.values():
        if not (
            1 < len({claim.value for claim, _ in claims}) <= _MOST_VALUES and len(claims) <= _MOST_VALUES + 1
        ):
            continue
        *older, (claim, newest) = sorted(claims, key=lambda each: each[1].fact.date or date.min)
        for other in (each for old, each in older if old.value != claim.value):
            if other.fact not in seen and _are_about_one_thing(check, claim, other, newest):
                seen.add(other.fact)
                yield _problem(other, newest)


def _are_about_one_thing(check: Check, claim: Claim, first: Standing, second: Standing) -> bool:
    """`Port: 80` is about whatever its heading is. A sentence names its own subject."""
    one, other = first.fact, second.fact
    if one == other or is_apart(check.version, one, other):
        return False
    if any(find_date(title) for each in (one, other) for title in each.headings):
        return False
    is_together = (one.path, one.headings) == (other.path, other.headings)
    names = [posixpath.basename(each.path).lower() for each in (one, other)]
    of_the_owner = sum(each in _ABOUT_THE_OWNER for each in names) * (one.path != other.path)
    is_signed = first.is_signed and second.is_signed
    if not is_signed and _only_numbers_them(first, second):
        return False
    if len(claim.frame) < 2 or is_together:
        return len(claim.frame) > 1
    if claim.is_label:
        return of_the_owner + is_signed > 1
    if is_signed or of_the_owner or len(claim.frame) <= _TERMS_THAT_NAME_A_THING:
        return is_signed or bool(of_the_owner)
    # Notes that are made from one form have the same sections, and each its own subject.
    is_a_form = one.path != other.path and len(one.headings) > 1 and one.headings[1:] == other.headings[1:]
    return not (is_a_form or (one.path == other.path and len(one.headings) == len(other.headings) > 2))


def _only_numbers_them(first: Standing, second: Standing) -> bool:
    """Tell `account 1` beside `account 2`, and a value that a file's own name has."""
    one, other = (set(re.findall(r"\d+", each.words)) for each in (first, second))
    differing = sorted(int(each[:9]) for each in one ^ other)
    is_in_a_name = any(each in re.findall(r"\d+", first.fact.path) for each in one - other)
    return is_in_a_name or (first.fact.path == second.fact.path and differing in ([1, 2], [2, 3], [1, 3]))


def _problem(older: Standing, newer: Standing) -> Problem:
    fact = older.fact
    message = f"{excerpt(older.words)} disagrees with {newer.cited}"
    command = f"memtend retract {shlex.quote(fact.place)} --reason TEXT"
    remedy = (
        f"Retract the one that is wrong, as with `{command}`. If both hold, say in each what it is about."
    )
    # No pair is so sure that it should open an Issue.
    return Problem(fact.path, fact.line, 1, message, remedy, older.key, newer.key, new=False)
