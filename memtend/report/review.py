"""`review`: all that awaits the owner, the conflicts included."""

import shlex
from collections.abc import Iterable
from datetime import date

from memtend.model.fact import Fact
from memtend.model.finding import Finding
from memtend.model.report_parts import Awaiting
from memtend.repo.facts import facts_in_families
from memtend.repo.review import awaiting
from memtend.repo.version import Version

CONFLICTS = "conflicting-facts"


def review_of(version: Version, findings: Iterable[Finding], today: date) -> tuple[Awaiting, ...]:
    """Return what awaits review. The conflicts are taken from some findings."""
    conflicts = [
        Awaiting(
            "conflict",
            fact,
            fact.agent,
            fact.date,
            (f"memtend retract {shlex.quote(fact.place)} --reason TEXT",),
        )
        for finding in findings
        if finding.rule == CONFLICTS
        for fact in _facts_of(version, finding, today)
    ]
    return (*dict.fromkeys(conflicts), *awaiting(version, today))


def _facts_of(version: Version, finding: Finding, today: date) -> list[Fact]:
    """Return the fact that a finding is about, and the rival that it names."""
    return [
        fact
        for fact in facts_in_families(version, [finding.path], today)
        if (fact.path == finding.path and fact.line <= finding.line <= fact.last_line)
        or fact.place in finding.message
    ]
