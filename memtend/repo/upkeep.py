"""Reads the maintenance log and the feedback log, which the upkeep rules and the report go by."""

from collections.abc import Iterator
from datetime import date
from typing import Literal

from memtend.model.finding import Skipped, Unset
from memtend.model.wording import listed
from memtend.parse.status import text_of
from memtend.repo.collections import files_of, lacks_entries
from memtend.repo.facts import is_withdrawn
from memtend.repo.log import LogEntry, entries_of, log_of
from memtend.repo.version import Version

MAINTENANCE, FEEDBACK = "maintenance", "feedback"

Duty = Literal["checkup", "review"]

_COMMITS_OF_OTHER_BRANCHES = 3


def past_day(entry: LogEntry, today: date) -> date | None:
    """Return an entry's day, unless that is in the future."""
    # It can be tomorrow already where the entry was written.
    return entry.day if entry.day and (entry.day - today).days <= 1 else None


def last_done(version: Version, duty: Duty, today: date) -> LogEntry | None:
    """Return the entry that records the latest check-up or review."""
    recorded = reversed(_recorded(version, duty, today))
    return max(recorded, key=lambda entry: entry.day or date.min, default=None)


def last_checkup_commit(version: Version, today: date) -> str | None:
    """Return the commit that recorded the last check-up, or the newest commit if none has it yet."""
    checkup = last_done(version, "checkup", today)
    if checkup is None or not version.snapshot.tips:
        return None

    # Counting the day's entries finds the commit however the entry was edited later.
    def count(within: Version) -> int:
        return sum(entry.day == checkup.day for entry in _recorded(within, "checkup", today))

    recording, wanted, misses = version.snapshot.tips[0], count(version), 0
    for commit in version.history.commits_touching(files_of(version, MAINTENANCE)):
        if count(version.at_commit(commit)) >= wanted:
            recording = commit
        elif (misses := misses + 1) > _COMMITS_OF_OTHER_BRANCHES:
            break
    return recording


def corrections(version: Version) -> list[LogEntry]:
    """Return the entries of the feedback log that are not retracted."""
    return [entry for entry in entries_of(version, FEEDBACK) if not is_withdrawn(entry)]


def unread_feedback(version: Version, rule: str) -> Iterator[Skipped]:
    """Say so if there is no feedback log, or if part of it cannot be read."""
    if not files_of(version, FEEDBACK):
        yield Unset(rule, f"no file is in a collection named `{FEEDBACK}`")
    yield from unread_entries(version, FEEDBACK, rule)


def unread_entries(version: Version, collection: str, rule: str) -> Iterator[Skipped]:
    """Name the files of a collection that cannot be read whole as entries."""
    if flawed := [path for path in files_of(version, collection) if _is_flawed(version, path)]:
        yield Skipped(rule, f"{listed(flawed, limit=3)}: not all of it reads as entries. Run `memtend check`")


def _recorded(version: Version, duty: Duty, today: date) -> list[LogEntry]:
    # A mistyped year must not silence the alarm, so an entry from the future does not count.
    return [
        logged
        for logged in entries_of(version, MAINTENANCE)
        if past_day(logged, today) and _duty_of(logged) == duty and not is_withdrawn(logged)
    ]


def _duty_of(logged: LogEntry) -> Duty | None:
    if logged.entry.fields(["cured"]):
        return None
    kind = text_of(logged.entry, "kind", logged.log.version.config.aliases)
    return "review" if kind.casefold() == "review" else "checkup"


def _is_flawed(version: Version, path: str) -> bool:
    log = log_of(version, path)
    is_broken = version.scan(path).misencoded_line or any(
        flaw.severity == "error" for flaw in log.document.flaws
    )
    has_stray_rows = not log.entries and sum(line.count("|") > 1 for line in log.text.lines) > 2
    return bool(is_broken) or has_stray_rows or lacks_entries(version.config, path, log.document)
