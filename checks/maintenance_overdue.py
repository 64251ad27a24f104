"""A monthly check-up or a quarterly review that is overdue.

Nobody remembers upkeep, and a memory that is never weeded stops being trusted.

Each counts from its own last entry in the `maintenance` collection, else from `memtend init` or the first
commit. The config's `maintenance` sets the intervals: `every_days` is 31 and `review_every_days` is 92. An
entry dated in the future does not count.

Bad, in July 2026:

    {"date":"2026-05-02","agent":"claude","summary":"Closed the open feedback"}

Good:

    {"date":"2026-05-02","agent":"claude","summary":"Closed the open feedback"}
    {"date":"2026-06-30","agent":"claude","summary":"Rotated the episodes"}
"""

from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from memtend.checks._upkeep import MAINTENANCE, Kind, is_ahead, last_upkeep, today_of, unread_entries
from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped
from memtend.model.wording import listed, quoted
from memtend.parse.file_kinds import format_of
from memtend.repo.collections import files_of
from memtend.repo.log import LogEntry, entries_of, log_of

_ADD = "memtend add maintenance agent=NAME summary=TEXT"


class _Duty(NamedTuple):
    kind: Kind
    name: str
    work: str


_CHECKUP = _Duty("checkup", "check-up", "Work through `memtend report --full`.")
_REVIEW = _Duty("review", "review", "Go over the rules and the profile with the owner.")


def find(check: Check) -> Iterator[Problem | Skipped]:
    intervals = check.config.maintenance
    yield from _overdue(check, _CHECKUP, intervals.every_days)
    yield from _overdue(check, _REVIEW, intervals.review_every_days)
    yield from unread_entries(check.version, RULE.id, files_of(check.version, MAINTENANCE))
    recorded = entries_of(check.version, MAINTENANCE)
    if places := [
        f"{each.log.path}:{each.line}" for each in recorded if not each.day or is_ahead(check, each.day)
    ]:
        yield Skipped(RULE.id, f"{listed(places, limit=3)}: not counted without a date that has come")


def _overdue(check: Check, duty: _Duty, interval: int) -> Iterator[Problem | Skipped]:
    if last := last_upkeep(check, duty.kind):
        path, line, since, reason = last.log.path, last.line, last.day, f"the last was on {last.day}"
    elif setup := next(
        (each for each in entries_of(check.version, MAINTENANCE) if _is_the_setup(check, each)), None
    ):
        path, line, since = setup.log.path, setup.line, setup.day
        reason = f"none is recorded since the set-up on {since}"
    elif (start := check.version.timeline.start()) is not None:
        path, line, since = _log_path(check), 0, check.config.day_at(start)
        reason = f"none is recorded, and the history goes back to {since}"
        if check.version.workspace.shallow:
            yield Skipped(RULE.id, "a shallow clone lacks the first commit. Run `git fetch --unshallow`")
    else:
        yield Skipped(RULE.id, f"no {duty.name} and no commit to count from")
        return
    assert since is not None
    if (today_of(check) - since).days > interval:
        message = f"the {duty.name} was due on {since + timedelta(interval)}: {reason}"
        yield Problem(path, line, 1, message, f"{duty.work} {_recording(check, duty)}", duty.kind, new=True)


def _is_the_setup(check: Check, memory: LogEntry) -> bool:
    return bool(memory.day and not is_ahead(check, memory.day) and memory.entry.fields(["setup"]))


def _recording(check: Check, duty: _Duty) -> str:
    """A table has only the columns that its owner gave it."""
    path, is_review = _log_path(check), duty.kind == "review"
    if format_of(path) == "markdown" and log_of(check.version, path).shape == "row":
        kind = ", and `review` in a column named `kind`" * is_review
        return f"Then add a row to {quoted(path)} with the day's date{kind}."
    return f"Then run `{_ADD}{' kind=review' * is_review}`."


def _log_path(check: Check) -> str:
    named = check.config.collection_named(MAINTENANCE).files.patterns
    return next(
        map(check.config.live_path, files_of(check.version, MAINTENANCE)), "".join(named[:1]).lstrip("/")
    )


RULE = Rule("maintenance-overdue", "warning", __doc__, find, is_only_due=True, find_at_start=find)
