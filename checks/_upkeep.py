"""What the maintenance log and the feedback log say. Three rules and the report go by it."""

from collections.abc import Iterator
from datetime import date
from typing import Literal

from memtend.engine.check import Check
from memtend.model.finding import Skipped, Unset
from memtend.model.wording import listed
from memtend.parse.status import text_of
from memtend.repo.collections import files_of, lacks_entries
from memtend.repo.log import LogEntry, entries_of, log_of
from memtend.repo.version import Version

MAINTENANCE, FEEDBACK = "maintenance", "feedback"

_COMMITS_OF_OTHER_BRANCHES = 3

Kind = Literal["checkup", "review"]


def today_of(check: Check) -> date:
    assert check.today is not None
    return check.today


def is_ahead(check: Check, day: date | None) -> bool:
    """Tell whether a day is in the future. It can be tomorrow already where the entry was written."""
    return day is not None and (day - today_of(check)).days > 1


def last_upkeep(check: Check, kind: Kind) -> LogEntry | None:
    return max(
        reversed(_recorded(check, check.version, kind)), key=lambda each: each.day or date.min, default=None
    )


def last_checkup_commit(check: Check) -> str | None:
    """Return the commit that recorded the last check-up, however it was edited later; else the newest."""
    version, checkup = check.version, last_upkeep(check, "checkup")
    if checkup is None or not version.snapshot.tips:
        return None

    def count(within: Version) -> int:
        return sum(each.day == checkup.day for each in _recorded(check, within, "checkup"))

    recording, wanted, misses = version.snapshot.tips[0], count(version), 0
    for commit in version.timeline.commits_touching(files_of(version, MAINTENANCE)):
        if count(version.at_commit(commit)) >= wanted:
            recording = commit
        elif (misses := misses + 1) > _COMMITS_OF_OTHER_BRANCHES:
            break
    return recording


def _recorded(check: Check, version: Version, kind: Kind) -> list[LogEntry]:
    """A mistyped year must not silence the alarm, so an entry from the future does not count."""
    aliases = version.config.aliases
    return [
        each
        for each in entries_of(version, MAINTENANCE)
        if each.day
        and not each.entry.fields(["cured"])
        and not (is_ahead(check, each.day) or _is_withdrawn(each))
        and (text_of(each.entry, "kind", aliases).casefold() == "review") == (kind == "review")
    ]


def corrections(version: Version) -> list[LogEntry]:
    return [each for each in entries_of(version, FEEDBACK) if not _is_withdrawn(each)]


def _is_withdrawn(entry: LogEntry) -> bool:
    # Every gate loads this module, and none needs the facts for it.
    from memtend.repo.facts import is_withdrawn

    return is_withdrawn(entry)


def unread_feedback(version: Version, rule: str) -> Iterator[Skipped]:
    paths = files_of(version, FEEDBACK)
    if not paths:
        yield Unset(rule, f"no file is in a collection named `{FEEDBACK}`")
    yield from unread_entries(version, rule, paths)


def unread_entries(version: Version, rule: str, paths: list[str]) -> Iterator[Skipped]:
    def is_flawed(path: str) -> bool:
        content = version.document(path)
        is_broken = any(flaw.severity == "error" for flaw in content.flaws)
        log = log_of(version, path)
        has_stray_rows = not log.entries and sum(line.count("|") > 1 for line in log.text.lines) > 2
        return (
            lacks_entries(version.config, path, content)
            or is_broken
            or has_stray_rows
            or bool(version.scan(path).misencoded_line)
        )

    if flawed := list(filter(is_flawed, paths)):
        yield Skipped(rule, f"{listed(flawed, limit=3)}: not all of it reads as entries. Run `memtend check`")
