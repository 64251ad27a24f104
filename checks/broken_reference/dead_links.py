"""Turns a link that leads nowhere into a problem, or into none where it is more likely fine."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, partial

from memtend.checks.broken_reference import advice
from memtend.checks.broken_reference.causes import Causes
from memtend.checks.broken_reference.evidence import Evidence
from memtend.checks.broken_reference.old_entries import OldEntries, keeps_old_entries
from memtend.engine.check import Check
from memtend.engine.file import Link
from memtend.engine.rule import Problem
from memtend.model.finding import milder
from memtend.parse.anchors import comparable, loosely
from memtend.parse.references import Reference
from memtend.repo.references.repoint import edits_for, respelled
from memtend.repo.references.resolve import Resolver, families
from memtend.repo.version import Version

_FEW_ANCHORS = 40


class DeadLinks:
    def __init__(self, check: Check) -> None:
        self._check, self._resolver = check, check.version.shared(Resolver)
        self._causes, self._evidence, self._old = Causes(check), Evidence(check.version), OldEntries(check)
        self._anchors = cache(partial(_Anchors, check.version))

    def problems(self, place: Problem, link: Link) -> Iterator[Problem]:
        if link.target is None:
            return self._missing_target(place, link.reference)
        return self._missing_anchor(place, link.reference, link.target)

    def _missing_target(self, place: Problem, reference: Reference) -> Iterator[Problem]:
        source, evidence = place.path, self._evidence
        cause, is_kept = self._causes.find(source, reference), keeps_old_entries(self._check, source)
        was_there = cause.kind in ("gone", "moved")
        if evidence.severity(source, reference, cause) is None:
            return
        if cause.kind == "gone" and evidence.is_log(source) and not is_kept:
            return
        is_old = is_kept and self._old.is_old(source, reference)
        if is_kept and was_there and (is_old or self._old.held_when_written(source, reference)):
            return
        cause = self._causes.confirm(cause, source, reference)
        severity = evidence.severity(source, reference, cause)
        if severity is None:
            return

        spelled = cause.actual and respelled(self._resolver, source, reference, cause.meant, cause.actual)
        edits = edits_for(reference, spelled) if was_there and spelled else ()
        message, remedy = advice.missing_target(reference, cause, spelled, fixable=bool(edits))
        group = "no such note" if severity == "note" else f"{cause.kind} {cause.meant}"
        problem = place._replace(message=message, remedy=remedy, severity=severity, cause=group, edits=edits)
        yield _in_old_entry(problem) if is_old else problem._replace(new=True if is_kept else None)

    def _missing_anchor(self, place: Problem, reference: Reference, target: str) -> Iterator[Problem]:
        version, resolver = self._check.version, self._resolver
        message, remedy = advice.missing_anchor(
            reference, target, self._anchors(target).near(reference.fragment)
        )
        problem = place._replace(message=message, remedy=remedy, cause=f"{target}#{reference.fragment}")
        if (
            not version.config.strict_references
            and loosely(reference.fragment) in self._anchors(target).hidden
        ):
            remedy = "The heading is inside a code fence. Give an outer fence more backticks than the inner."
            problem = problem._replace(severity="note", remedy=remedy)
        archives = [
            each for each in version.shared(families).get(target, ()) if resolver.has_anchor(each, reference)
        ]
        if len(archives) == 1:
            edits = edits_for(reference, respelled(resolver, place.path, reference, target, archives[0]))
            problem = problem._replace(
                remedy=advice.rotated_to(archives[0], fixable=bool(edits)), edits=edits
            )
        if not keeps_old_entries(self._check, place.path):
            yield problem
        elif self._old.is_old(place.path, reference):
            yield _in_old_entry(problem)
        elif not self._old.held_when_written(place.path, reference):
            yield problem._replace(new=True)


class _Anchors:
    def __init__(self, version: Version, path: str) -> None:
        self._all = list(version.document(path).anchors or ())
        self._forwards, self._backwards = sorted(self._all), sorted(each[::-1] for each in self._all)
        # A fence within a fence ends the outer one early, and the next then hides headings from a viewer.
        text = version.text(path).content
        is_nested = any(re.findall(r"(?m)^ *```+(\w?)", text)[1::2])
        titles = re.findall(r"(?m)^#{1,6} (.+)", text) if is_nested else ()
        self.hidden = {*map(loosely, titles)}.difference(map(loosely, self._all))

    def near(self, fragment: str) -> list[str]:
        """Of many anchors, only those that begin or end most like a fragment are worth comparing with it."""
        if len(self._all) <= _FEW_ANCHORS:
            return self._all
        wanted = comparable(fragment)
        return [
            *_around(self._forwards, wanted),
            *(each[::-1] for each in _around(self._backwards, wanted[::-1])),
        ]


def _around(ordered: list[str], text: str) -> list[str]:
    place = bisect_left(ordered, text)
    return ordered[max(place - 2, 0) : place + 2]


def _in_old_entry(problem: Problem) -> Problem:
    remedy = "Old entries stay as they are. If it misleads, add an entry that corrects it."
    return problem._replace(severity=milder(problem.severity, "warning"), remedy=remedy, edits=())
