"""The entries, listed and counted."""

import re
from collections import Counter, defaultdict
from datetime import date

from memtend.checks._upkeep import corrections
from memtend.memory.log import LogEntry, log_of
from memtend.memory.version import Version
from memtend.model.report_parts import FeedbackMonth, Listed
from memtend.notes.file_kinds import is_plain_note
from memtend.notes.status import categories_of, gist_of, text_of

UNDATED = "undated"

_LONGEST_NAME = 40


def feedback_by_month(version: Version) -> dict[str, FeedbackMonth]:
    by_month: dict[str, list[list[str]]] = defaultdict(list)
    for entry, day in ((each.entry, each.day) for each in corrections(version)):
        by_month[f"{day:%Y-%m}" if day else UNDATED].append(categories_of(entry, version.config.aliases))
    return {
        month: FeedbackMonth(len(entries), Counter(category for each in entries for category in each))
        for month, entries in sorted(by_month.items())
    }


def listed_entries(version: Version) -> tuple[Listed, ...]:
    """A note that is in no collection is one entry."""
    paths = [path for path in version.files if version.config.collections_of(path) or is_plain_note(path)]
    listed = [
        as_listed(version, memory) for path in paths for memory in log_of(version, path).collection_entries
    ]
    return tuple(sorted(listed, key=lambda each: (each.day or date.min, each.line), reverse=True))


def as_listed(version: Version, memory: LogEntry) -> Listed:
    path, entry, day = memory.log.path, memory.entry, memory.day
    aliases, collections = version.config.aliases, version.config.collections_of(path)
    usual_kind = collections[0].name if collections else "note"
    # In a note, any line of prose or code can start with `type:`.
    stated = (text_of(entry, name, aliases) for name in ("kind", "type"))
    kind = next((each for each in stated if re.fullmatch(r"[\w -]+", each)), usual_kind)
    agent, kind = (_as_name(each) for each in (text_of(entry, "agent", aliases), kind))
    return Listed(path, entry.line, day, agent, kind, gist_of(entry, aliases))


def _as_name(written: str) -> str:
    return " ".join(written.casefold().split())[:_LONGEST_NAME]
