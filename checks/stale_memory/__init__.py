"""A `[FLOW]` line that nobody has touched for long, or an entry past its `expires` date.

An agent takes last spring's "currently" for today's.

`[FLOW]` marks a fact that will go stale. It is due when git says that its line has not changed for more than
`stale_days`, which is 90. An entry is due from the day after its `expires` field. Archives, code, comments,
struck-through text and entries whose status is `expired`, `superseded` or the like are left alone.

Bad, in July 2026:

    - The office is closed for repairs (expires: 2026-05-31)

Good:

    - ~~The office is closed for repairs (expires: 2026-05-31)~~ (it has reopened)
"""

from collections.abc import Iterator

from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.memory.log import log_of
from memtend.model.finding import Skipped
from memtend.notes.file_kinds import format_of, is_archived


def find(check: Check) -> Iterator[Problem | Skipped]:
    from memtend.checks.stale_memory.marks import expired, untouched

    for path in check.files:
        has_entries = format_of(path) in ("markdown", "jsonl") or (
            format_of(path) == "json" and check.config.collections_of(path)
        )
        if has_entries and not is_archived(path):
            yield from untouched(check, log_of(check.version, path), RULE.id)
            yield from expired(check, log_of(check.version, path))


RULE = Rule("stale-memory", "warning", __doc__, find, is_only_due=True)
