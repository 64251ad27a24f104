"""Two live facts that give one thing two values.

A fact changes, the new value is written down, and the old one stays. An agent then finds either, and cannot
tell which holds.

It pairs facts that say the same but for a number, a time, a weekday, a name or a "not". Those are for the
check-up to judge, since both can be true. Daily notes, plans and other projects' notes are not compared.

Bad:

    - The staging database listens on port 5432
    - The staging database listens on port 6432

Good:

    - ~~The staging database listens on port 5432~~ (superseded 2026-06-01: it moved behind the pooler)
    - The staging database listens on port 6432
"""

from collections.abc import Iterator

from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule


def find(check: Check) -> Iterator[Problem]:
    from memtend.checks.conflicting_facts.pairs import conflicts

    return conflicts(check)


RULE = Rule("conflicting-facts", "warning", __doc__, find, is_only_due=True)
