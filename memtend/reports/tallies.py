"""The entries, listed and counted."""

import re
from collections import Counter, defaultdict
from datetime import date

from memtend.memory.collections import Memory, memories_in
from memtend.memory.upkeep import corrections
from memtend.memory.version import Context
from memtend.model.report import FeedbackMonth, Listed
from memtend.notes.file_kinds import is_plain_note
from memtend.notes.status import categories_of, gist_of, text_of

UNDATED = "undated"

_LONGEST_NAME = 40


def feedback_by_month(context: Context) -> dict[str, FeedbackMonth]:
    by_month: dict[str, list[list[str]]] = defaultdict(list)
    for _, entry, day in corrections(context):
        by_month[f"{day:%Y-%m}" if day else UNDATED].append(categories_of(entry, context.config.aliases))
    return {
        month: FeedbackMonth(len(entries), Counter(category for each in entries for category in each))
        for month, entries in sorted(by_month.items())
    }


def listed_entries(context: Context) -> tuple[Listed, ...]:
    """A note that is in no collection is one entry."""
    paths = [path for path in context.files if context.config.collections_of(path) or is_plain_note(path)]
    listed = [as_listed(context, memory) for path in paths for memory in memories_in(context, path)]
    return tuple(sorted(listed, key=lambda each: (each.day or date.min, each.line), reverse=True))


def as_listed(context: Context, memory: Memory) -> Listed:
    path, entry, day = memory
    aliases, collections = context.config.aliases, context.config.collections_of(path)
    usual_kind = collections[0].name if collections else "note"
    # In a note, any line of prose or code can start with `type:`.
    stated = (text_of(entry, name, aliases) for name in ("kind", "type"))
    kind = next((each for each in stated if re.fullmatch(r"[\w -]+", each)), usual_kind)
    agent, kind = (_as_name(each) for each in (text_of(entry, "agent", aliases), kind))
    return Listed(path, entry.line, day, agent, kind, gist_of(entry, aliases))


def _as_name(written: str) -> str:
    return " ".join(written.casefold().split())[:_LONGEST_NAME]
