"""A category of correction that keeps coming back.

A written rule that has failed three times will fail a fourth. A check does not depend on being remembered.

It finds a category that three or more entries of the `feedback` collection share, the latest of them within
`review_every_days`. The maintenance Issue lists it only once three of them are newer than the last check-up.

Once the cure is recorded, with `cured=CATEGORY` in the maintenance log, the report says whether the mistake
has come back.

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

import shlex
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import takewhile

from memtend.checks._upkeep import MAINTENANCE, corrections, last_upkeep, today_of, unread_feedback
from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped
from memtend.model.wording import excerpt, quoted
from memtend.parse.status import categories_of, gist_of, is_open, text_of
from memtend.repo.log import LogEntry, entries_of

_REPEATED_FROM = 3
_ENTRIES_SHOWN = 3
_STEPS = (
    "Turn the correction into a check, such as a required field, a schema or an entry under `patterns`. "
    "If no check can see it, put a reminder where the work happens. "
    "That can be a skill: the steps, in a `SKILL.md`. Failing both, mend a rule before you add one."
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
    cures = _cures(check)
    for category, repeats in by_category.items():
        path, line, day = repeats[-1].log.path, repeats[-1].line, repeats[-1].day
        cured = cures.get(category) or _closed_by(check, repeats)
        newest = max(filter(None, [day, cures.get(category)]), default=None)
        has_stopped = newest and (today_of(check) - newest).days > check.config.maintenance.review_every_days
        if len(repeats) < _REPEATED_FROM or has_stopped:
            continue
        message = (
            f"{excerpt(category)} was corrected {len(repeats):,} times{f', last on {day}' if day else ''}"
        )
        if again := [each for each in repeats if cured and _is_after(check, each, cured)]:
            message += f". It came back after {cured}, although it had been worked in"
        elif category in cures:
            message += f". It has not come back since its cure on {cured}"
            yield Problem(
                path, line, 1, message, "Nothing needs doing.", category, severity="note", new=False
            )
            continue
        unseen = [each for each in repeats if not checked or (each.day and each.day > checked)]
        is_new = len(unseen) >= _REPEATED_FROM or (
            category in cures and any(each in unseen for each in again)
        )
        yield Problem(path, line, 1, message, _remedy(check, category, repeats), category, new=is_new)


def _is_after(check: Check, correction: LogEntry, cure: date) -> bool:
    """Whoever records a cure closes the corrections that led to it."""
    day = correction.day or date.min
    return day > cure or (day == cure and is_open(correction.entry, check.config.aliases))


def _cures(check: Check) -> dict[str, date]:
    """Return the day on which each category was last recorded as cured."""
    recorded = sorted(
        (each.day, text_of(each.entry, "cured", {}).casefold())
        for each in entries_of(check.version, MAINTENANCE)
        if each.day
    )
    return {category: day for day, category in recorded if category}


def _closed_by(check: Check, repeats: list[LogEntry]) -> date | None:
    """With no cure on record, three closed corrections and then an open one tell the same."""
    aliases = check.config.aliases
    closed = list(
        takewhile(
            lambda each: text_of(each.entry, "status", aliases) and not is_open(each.entry, aliases), repeats
        )
    )
    return closed[-1].day if len(closed) >= _REPEATED_FROM else None


def _remedy(check: Check, category: str, repeats: list[LogEntry]) -> str:
    entries = (
        f"{quoted(f'{each.log.path}:{each.line}')} {excerpt(gist_of(each.entry, check.config.aliases))}"
        for each in repeats[-_ENTRIES_SHOWN:]
    )
    command = f"memtend add maintenance agent=NAME summary=TEXT {shlex.quote(f'cured={category}')}".replace(
        "`", ""
    )
    return f"{_STEPS} Then run `{command}`. The latest: {', '.join(entries)}."


RULE = Rule("repeated-mistake", "warning", __doc__, find, is_only_due=True)
