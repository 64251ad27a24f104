"""What the maintenance log and the feedback log say."""

from collections.abc import Iterator
from datetime import date
from typing import Literal

from memtend.memory.collections import Memory, files_of, memories_of
from memtend.memory.log import log_of
from memtend.memory.version import Context
from memtend.model.finding import Skipped, Unset
from memtend.model.wording import listed
from memtend.notes.status import is_retracted, text_of

MAINTENANCE, FEEDBACK = "maintenance", "feedback"

_COMMITS_OF_OTHER_BRANCHES = 3

Kind = Literal["checkup", "review"]


def today_of(context: Context) -> date:
    assert context.today is not None
    return context.today


def is_ahead(context: Context, day: date | None) -> bool:
    """It can be tomorrow already where the entry was written."""
    return day is not None and (day - today_of(context)).days > 1


def last_upkeep(context: Context, kind: Kind) -> Memory | None:
    return max(reversed(_recorded(context, kind)), key=lambda each: each.day or date.min, default=None)


def last_checkup_commit(context: Context) -> str | None:
    """Return the commit that recorded the last check-up, however it was edited later; else the newest."""
    checkup = last_upkeep(context, "checkup")
    if checkup is None or not context.snapshot.tips:
        return None

    def count(version: Context) -> int:
        return sum(each.day == checkup.day for each in _recorded(version, "checkup"))

    recording, wanted, misses = context.snapshot.tips[0], count(context), 0
    for commit in context.timeline.commits_touching(files_of(context, MAINTENANCE)):
        if count(context.but(snapshot=context.workspace.commit(commit))) >= wanted:
            recording = commit
        elif (misses := misses + 1) > _COMMITS_OF_OTHER_BRANCHES:
            break
    return recording


def _recorded(context: Context, kind: Kind) -> list[Memory]:
    """A mistyped year must not silence the alarm, so an entry from the future does not count."""
    aliases = context.config.aliases
    return [
        each
        for each in memories_of(context, MAINTENANCE)
        if each.day
        and not (is_ahead(context, each.day) or is_retracted(each.entry, aliases))
        and (text_of(each.entry, "kind", aliases).casefold() == "review") == (kind == "review")
    ]


def corrections(context: Context) -> list[Memory]:
    held = memories_of(context, FEEDBACK)
    return [each for each in held if not is_retracted(each.entry, context.config.aliases)]


def unread_feedback(context: Context, rule: str) -> Iterator[Skipped]:
    paths = files_of(context, FEEDBACK)
    if not paths:
        yield Unset(rule, f"no file is in a collection named `{FEEDBACK}`")
    yield from unread_entries(context, rule, paths)


def unread_entries(context: Context, rule: str, paths: list[str]) -> Iterator[Skipped]:
    def is_flawed(path: str) -> bool:
        content = context.content(path)
        is_broken = any(flaw.severity == "error" for flaw in content.flaws)
        log = log_of(context, path)
        has_stray_rows = not log.entries and sum(line.count("|") > 1 for line in log.text.lines) > 2
        return (
            content.lacks_entries or is_broken or has_stray_rows or bool(context.scan(path).misencoded_line)
        )

    if flawed := list(filter(is_flawed, paths)):
        yield Skipped(rule, f"{listed(flawed, limit=3)}: not all of it reads as entries. Run `memtend check`")
