"""Which entries of a live file go to its archives."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple

from memtend.model.wording import excerpt
from memtend.parse.sizes import measure
from memtend.parse.status import is_open, unknown_status
from memtend.repo.facts import is_withdrawn
from memtend.repo.log import Log, LogEntry


class Choice(NamedTuple):
    days: dict[LogEntry, date]
    """The entries that move, in the file's order."""
    held: Counter[str]
    """How many had to stay, by the reason."""


def choose(log: Log, before: date | None, pinned_lines: Collection[int]) -> Choice:
    aliases = log.version.config.aliases
    held: Counter[str] = Counter()
    days = {}
    for entry, following in zip(log.entries, [*log.entries[1:], None], strict=False):
        day = entry.day
        if day is None:
            held["undated"] += 1
        elif before is not None and day >= before:
            continue
        elif is_open(entry.entry, aliases) and not is_withdrawn(entry):
            unknown = unknown_status(entry.entry, aliases)
            held[f"open, as the status {excerpt(unknown, 20)} is unknown" if unknown else "open"] += 1
        elif log.shape == "section" and len(entry.lines) == 1 and following and following.day is None:
            held["that only date the sections below them"] += 1
        elif any(line in pinned_lines for line in entry.lines):
            held["with a link that cannot be repointed"] += 1
        else:
            days[entry] = day
    if before is not None:
        return Choice(days, held)

    oldest_first = sorted(days, key=days.__getitem__)
    enough = bisect_left(range(len(days)), True, key=lambda count: _fits_without(log, oldest_first[:count]))
    # An entry that stayed behind would look like a stale copy of an identical one that went.
    moving = {entry.hash for entry in oldest_first[:enough]}
    return Choice({entry: day for entry, day in days.items() if entry.hash in moving}, held)


def is_at_half_budget(log: Log, text: str) -> bool:
    size = measure(text)
    return all(
        getattr(size, unit) * 2 <= limit for unit, limit in log.version.config.limits_of(log.path).items()
    )


def _fits_without(log: Log, entries: Sequence[LogEntry]) -> bool:
    content, pieces, position = log.text.content, [], 0
    for entry in sorted(entries, key=lambda each: each.start):
        pieces.append(content[position : entry.start])
        position = entry.end + 1
        position += log.shape == "section" and content.startswith("\n", position)
    return is_at_half_budget(log, "".join([*pieces, content[position:]]))
