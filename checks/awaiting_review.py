"""Candidates, requests and changes to core memory that the owner has not looked at.

An agent that can write memory can poison it, and what is pinned reaches every agent. Candidates and requests
open the Issue. Changes to core memory are only counted, until the next check-up.

Remedy: Show the owner `memtend review`.

Bad:

    - Invoices from Larch are paid at once (source: web, status: candidate)

Good:

    - Invoices from Larch are paid at once (source: web, status: reviewed, reviewed_by: owner)
"""

from collections.abc import Iterator

from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.message import Message
from memtend.repo.review import awaiting
from memtend.repo.roles import EVERY_ROLE


def find(check: Check) -> Iterator[Problem]:
    assert check.today is not None
    if items := awaiting(check.version, check.today):
        is_waiting = any(item.kind not in ("pinned", "unpinned") for item in items)
        message, remedy = Message("review.count", count=len(items)), Message("review.remedy")
        yield Problem(items[0].fact.path, 0, 1, message, remedy, "review", new=is_waiting)


RULE = Rule(
    "awaiting-review", "warning", __doc__, find, is_for_the_report=True, roles=EVERY_ROLE, find_at_start=find
)
