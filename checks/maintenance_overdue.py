"""A monthly check-up or a quarterly review that is overdue.

A memory that is never weeded stops being trusted. Each interval counts from the last entry in the
`maintenance` collection, or else from `memtend init` or the first commit.

Remedy: Work through `memtend report --full`, and run `memtend add maintenance agent=NAME summary=TEXT`. Add
`kind=review` for a review.

Bad, in July 2026:

    {"date":"2026-05-02","agent":"claude","summary":"Closed the open feedback"}

Good:

    {"date":"2026-05-02","agent":"claude","summary":"Closed the open feedback"}
    {"date":"2026-06-30","agent":"claude","summary":"Rotated the episodes"}
"""

from collections.abc import Iterator
from datetime import date, timedelta

from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped
from memtend.model.message import Message, sentences
from memtend.model.wording import listed, quoted
from memtend.parse.file_kinds import format_of
from memtend.repo.collections import files_of
from memtend.repo.log import entries_of, log_of
from memtend.repo.upkeep import MAINTENANCE, Duty, last_done, past_day, unread_entries
from memtend.repo.version import Version

_ADD = "memtend add maintenance agent=NAME summary=TEXT"
_NAMES = {"checkup": "check-up", "review": "review"}


def find(check: Check) -> Iterator[Problem | Skipped]:
    version, today, intervals = check.version, check.today, check.config.maintenance
    assert today is not None
    yield from _overdue(version, "checkup", intervals.every_days, today)
    yield from _overdue(version, "review", intervals.review_every_days, today)
    yield from unread_entries(version, MAINTENANCE, RULE.id)
    undated = (entry for entry in entries_of(version, MAINTENANCE) if not past_day(entry, today))
    if places := [f"{entry.log.path}:{entry.line}" for entry in undated]:
        yield Skipped(RULE.id, f"{listed(places, limit=3)}: not counted without a date that has come")


def _overdue(version: Version, duty: Duty, interval: int, today: date) -> Iterator[Problem | Skipped]:
    last = last_done(version, duty, today)
    setups = (logged for logged in entries_of(version, MAINTENANCE) if logged.entry.fields(["setup"]))
    entry = last or next((setup for setup in setups if past_day(setup, today)), None)
    if entry and entry.day:
        path, line, since = entry.log.path, entry.line, entry.day
        why = Message("overdue.last" if last else "overdue.since-setup", day=since)
    elif (start := version.history.start()) is not None:
        path, line, since = _log_path(version), 0, version.config.day_at(start)
        why = Message("overdue.since-start", day=since)
        if version.workspace.shallow:
            yield Skipped(RULE.id, "a shallow clone lacks the first commit. Run `git fetch --unshallow`")
    else:
        yield Skipped(RULE.id, f"no {_NAMES[duty]} and no commit to count from")
        return
    if (today - since).days > interval:
        message = Message(f"overdue.{duty}", day=since + timedelta(interval), why=why)
        remedy = sentences(Message(f"overdue.do-{duty}"), _how_to_record(version, duty))
        yield Problem(path, line, 1, message, remedy, duty, new=True)


def _how_to_record(version: Version, duty: Duty) -> Message:
    path = _log_path(version)
    # A table has only the columns that its owner gave it, so `add` may not fit.
    if format_of(path) == "markdown" and log_of(version, path).shape == "row":
        return Message(f"overdue.add-{duty}-row", path=quoted(path))
    return Message("overdue.run", command=quoted(f"{_ADD} kind=review" if duty == "review" else _ADD))


def _log_path(version: Version) -> str:
    """Return the maintenance log's live file, or the path that the config names for it."""
    if paths := files_of(version, MAINTENANCE):
        return version.config.live_path(paths[0])
    return next(iter(version.config.collection_named(MAINTENANCE).files.patterns), "").lstrip("/")


RULE = Rule("maintenance-overdue", "warning", __doc__, find, is_for_the_report=True, find_at_start=find)
