"""A category of correction that keeps coming back.

A written rule that has failed three times will fail a fourth. A check does not depend on being remembered.

It finds a category that three or more entries of the `feedback` collection share, the latest of them within
`review_every_days`. The maintenance Issue lists it only once three of them are newer than the last check-up.

Bad, in July 2026:

    | date | category | correction |
    |---|---|---|
    | 2026-05-02 | evidence | Do not say "done" before the test has run |
    | 2026-05-20 | evidence | Quote the output |
    | 2026-06-11 | evidence | "Should be fine" is not a result |

Good:

    | date | category | correction |
    |---|---|---|
    | 2026-05-02 | evidence | Do not say "done" before the test has run |
    | 2026-05-20 | order | Put the conclusion first |
    | 2026-06-11 | evidence | "Should be fine" is not a result |
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from memtend.checks._upkeep import corrections, last_upkeep, today_of, unread_feedback
from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.memory.log import LogEntry
from memtend.model.finding import Skipped
from memtend.model.wording import excerpt
from memtend.notes.status import categories_of

_REPEATED_FROM = 3
_REMEDY = (
    "Turn the correction into a check, such as a required field, a schema or an entry under `patterns`. "
    "If no check can see it, put a reminder where the work happens."
)


def find(check: Check) -> Iterator[Problem | Skipped]:
    yield from unread_feedback(check.version, RULE.id)
    logged = corrections(check.version)
    by_category: dict[str, list[LogEntry]] = defaultdict(list)
    for each in sorted(logged, key=lambda each: each.day or date.min):
        for category in categories_of(each.entry, check.config.aliases):
            by_category[category].append(each)
    if logged and not by_category:
        yield Skipped(RULE.id, "no feedback entry has a `category`")

    checkup = last_upkeep(check, "checkup")
    checked = checkup and checkup.day
    for category, repeats in by_category.items():
        path, line, day = repeats[-1].log.path, repeats[-1].line, repeats[-1].day
        has_stopped = day and (today_of(check) - day).days > check.config.maintenance.review_every_days
        if len(repeats) >= _REPEATED_FROM and not has_stopped:
            unseen = [each for each in repeats if not checked or (each.day and each.day > checked)]
            message = (
                f"{excerpt(category)} was corrected {len(repeats):,} times{f', last on {day}' if day else ''}"
            )
            yield Problem(path, line, 1, message, _REMEDY, category, new=len(unseen) >= _REPEATED_FROM)


RULE = Rule("repeated-mistake", "warning", __doc__, find, is_only_due=True)
