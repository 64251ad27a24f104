"""Memory that time has overtaken: a passed expiry date, an old "currently", a "tomorrow" of long ago.

An agent takes last spring's "currently" for today's.

| Due | When |
|---|---|
| An entry with `expires`, `valid_until`, 만료일 or the like | From the day after, with 14 days' notice |
| An entry with `review_by` | From that day |
| A `[FLOW]` line, or an entry with `last_verified` | `stale_days`, which is 90, after that |
| "Tomorrow" or "next week", where nothing gives the day | When git says that the time has come and gone |
| A page of current state | When the work has gone on for a month without it |
| A template's own text, such as `[Your name]` | When it has stood for a month |

Archives, code, comments, struck-through text and entries whose status is `expired`, `superseded` or the like
are left alone.

Bad, in July 2026:

    - The office is closed for repairs (expires: 2026-05-31)

Good:

    - ~~The office is closed for repairs (expires: 2026-05-31)~~ (it has reopened)
"""

from collections.abc import Iterator

from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped
from memtend.parse.file_kinds import format_of, is_archived
from memtend.repo.log import log_of


def find(check: Check) -> Iterator[Problem | Skipped]:
    from memtend.checks.stale_memory.left_behind import left_behind
    from memtend.checks.stale_memory.marks import expired, untouched, unverified
    from memtend.checks.stale_memory.wording import overtaken_words

    for path in check.files:
        has_entries = format_of(path) in ("markdown", "jsonl") or (
            format_of(path) == "json" and check.config.collections_of(path)
        )
        if has_entries and not is_archived(path):
            log = log_of(check.version, path)
            yield from untouched(check, log, RULE.id)
            yield from expired(check, log)
            yield from unverified(check, log)
            yield from overtaken_words(check, log, RULE.id)
    yield from left_behind(check)


RULE = Rule("stale-memory", "warning", __doc__, find, is_only_due=True)
