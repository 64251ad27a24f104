"""The block of core memories in an entry file: what it should hold, and where it stands."""

import re
from datetime import date

from memtend.config.settings import CoreMemory
from memtend.memory.log import LogEntry, entries_of
from memtend.memory.provenance import unreviewed
from memtend.memory.version import Version
from memtend.notes.fields import Aliases
from memtend.notes.status import categories_of, gist_of, is_retracted, text_of

START = "<!-- core-memory: start. `memtend check --fix` writes this block. -->"
END = "<!-- core-memory: end -->"

_SAYS_IT = ("learning", "text", "summary", "content", "description")
_LONGEST_LINE = 300


def core_lines(version: Version, settings: CoreMemory) -> list[str]:
    """A candidate is left out, since the block is read at every start."""
    aliases = version.config.aliases
    matching = [
        each
        for each in entries_of(version, settings.collection)
        if all(_has(each, name, wanted, aliases) for name, wanted in settings.where.items())
        and not (is_retracted(each.entry, aliases) or unreviewed(each.entry, aliases))
    ]
    matching.sort(key=lambda each: each.day or date.min)
    return list(dict.fromkeys(_line(each, aliases) for each in reversed(matching)))[: settings.keep]


def _has(memory: LogEntry, name: str, wanted: object, aliases: Aliases) -> bool:
    values = (
        categories_of(memory.entry, aliases)
        if name == "category"
        else [text_of(memory.entry, name, aliases).casefold()]
    )
    return any(str(each).casefold() in values for each in (wanted if isinstance(wanted, list) else [wanted]))


def _line(memory: LogEntry, aliases: Aliases) -> str:
    entry = memory.entry
    said = next(filter(None, (text_of(entry, name, aliases) for name in _SAYS_IT)), "")
    text = " ".join(re.sub(r"^(?:[-+*]|\d+[.)]|#+)\s+", "", said or gist_of(entry, aliases)).split())
    if said and (setting := " ".join(text_of(entry, "context", aliases).split())):
        text = f"{setting}: {text}"
    text = text[:_LONGEST_LINE] + "…" * (len(text) > _LONGEST_LINE)
    # In an entry file, a memory's words must not become an import, a link from the wrong folder or a comment.
    inert = re.sub(r"[\\`@\[\]<>→]|~(?=~)|^[#+*-]", r"\\\g<0>", text)
    return f"- {inert}{f' ({memory.day})' if memory.day and str(memory.day) not in text else ''}"
