"""A category of correction that keeps coming back.

A written rule that has failed three times will fail again. The rule finds a category that three entries of
the `feedback` collection share, the latest within `review_every_days`. The Issue lists it once three are
newer than the last check-up.

Remedy: Turn it into a pattern, a skill or a rule. Record that with `memtend add maintenance` and
`cured=CATEGORY`, and the report will say whether it comes back.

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

from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped
from memtend.model.message import Message
from memtend.model.wording import excerpt, quoted
from memtend.parse.fields import Aliases
from memtend.parse.status import categories_of, gist_of, is_open, text_of
from memtend.repo.log import LogEntry, entries_of
from memtend.repo.upkeep import MAINTENANCE, corrections, last_done, unread_feedback
from memtend.repo.version import Version

_REPEATED_FROM = 3
_ENTRIES_SHOWN = 3


def find(check: Check) -> Iterator[Problem | Skipped]:
    version, today, aliases = check.version, check.today, check.config.aliases
    assert today is not None
    yield from unread_feedback(version, RULE.id)
    logged = sorted(corrections(version), key=_day)
    by_category: dict[str, list[LogEntry]] = defaultdict(list)
    for correction in logged:
        for category in categories_of(correction.entry, aliases):
            by_category[category].append(correction)
    if logged and not by_category:
        yield Skipped(RULE.id, "no feedback entry has a `category`")

    cures, checkup = _cures(version), last_done(version, "checkup", today)
    for category, repeats in by_category.items():
        newest = max(filter(None, [repeats[-1].day, cures.get(category)]), default=today)
        is_recent = (today - newest).days <= check.config.maintenance.review_every_days
        if len(repeats) >= _REPEATED_FROM and is_recent:
            yield _repeated(category, repeats, cures.get(category), checkup, aliases)


def _repeated(
    category: str, repeats: list[LogEntry], cure: date | None, checkup: LogEntry | None, aliases: Aliases
) -> Problem:
    last = repeats[-1]
    key = "mistake.repeated-until" if last.day else "mistake.repeated"
    message = Message(key, category=excerpt(category), count=len(repeats), day=last.day)
    worked_in = cure or _closed_on(repeats, aliases)
    relapses = [repeat for repeat in repeats if worked_in and _is_after(repeat, worked_in, aliases)]
    if relapses:
        message = Message("clauses", first=message, second=Message("mistake.came-back", day=worked_in))
    elif cure:
        message = Message("clauses", first=message, second=Message("mistake.cured", day=cure))
        remedy = Message("mistake.cured-remedy")
        return Problem(last.log.path, last.line, 1, message, remedy, category, severity="note", new=False)

    unseen = [repeat for repeat in repeats if checkup is None or _day(repeat) > _day(checkup)]
    is_new = len(unseen) >= _REPEATED_FROM or (cure is not None and not set(relapses).isdisjoint(unseen))
    remedy = _remedy(category, repeats, aliases)
    return Problem(last.log.path, last.line, 1, message, remedy, category, new=is_new)


def _day(entry: LogEntry) -> date:
    return entry.day or date.min


def _is_after(correction: LogEntry, cure: date, aliases: Aliases) -> bool:
    # Whoever records a cure closes the corrections that led to it.
    return _day(correction) > cure or (correction.day == cure and is_open(correction.entry, aliases))


def _cures(version: Version) -> dict[str, date]:
    """Return the day on which each category was last recorded as cured."""
    recorded = sorted(
        (logged.day, text_of(logged.entry, "cured", {}).casefold())
        for logged in entries_of(version, MAINTENANCE)
        if logged.day
    )
    return {category: day for day, category in recorded if category}


def _closed_on(repeats: list[LogEntry], aliases: Aliases) -> date | None:
    """If the first three or more corrections are closed, return the day of the last of those."""

    def is_closed(correction: LogEntry) -> bool:
        return bool(text_of(correction.entry, "status", aliases)) and not is_open(correction.entry, aliases)

    closed = list(takewhile(is_closed, repeats))
    return closed[-1].day if len(closed) >= _REPEATED_FROM else None


def _remedy(category: str, repeats: list[LogEntry], aliases: Aliases) -> Message:
    latest = (
        f"{quoted(f'{repeat.log.path}:{repeat.line}')} {excerpt(gist_of(repeat.entry, aliases))}"
        for repeat in repeats[-_ENTRIES_SHOWN:]
    )
    field = shlex.quote(f"cured={category}").replace("`", "")
    command = f"`memtend add maintenance agent=NAME summary=TEXT {field}`"
    return Message("mistake.remedy", command=command, latest=", ".join(latest))


RULE = Rule("repeated-mistake", "warning", __doc__, find, is_for_the_report=True)
