"""The entries of the collections, with what their fields say."""

import posixpath
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memtend.memory.log import log_of
from memtend.memory.version import Context
from memtend.notes.dates import find_date
from memtend.notes.entries import Entry
from memtend.notes.file_kinds import format_of
from memtend.notes.markdown_entries import MarkdownEntries
from memtend.notes.status import day_of


class Memory(NamedTuple):
    path: str
    entry: Entry
    day: date | None


def files_of(context: Context, collection: str) -> list[str]:
    """`include` is about what to judge, and the logs that feed the report can lie outside it."""
    named = (each for each in context.config.all_collections if each.name == collection)
    return [
        path for each in named for path in context.held_by(each) if not context.config.exclude.matches(path)
    ]


def append_only_files(context: Context) -> list[str]:
    held = (
        path for each in context.config.all_collections if each.append_only for path in context.held_by(each)
    )
    judged = (path for path in held if context.only is None or path in context.only)
    return sorted(set(filter(context.config.includes, judged)))


def memories_of(context: Context, collection: str) -> list[Memory]:
    """Its archives count."""
    return [memory for path in files_of(context, collection) for memory in memories_in(context, path)]


def memories_in(context: Context, path: str) -> Iterator[Memory]:
    log, aliases = log_of(context, path), context.config.aliases
    if format_of(path) == "other" or context.scan(path).misencoded_line:
        return
    if log.format == "markdown" and log.shape == "file":
        entries = MarkdownEntries(log.outline.note, aliases, find_date(posixpath.basename(path))).of_shape(
            "file"
        )
    else:
        entries = [each.entry for each in log.entries]
    yield from (Memory(path, entry, day_of(entry, aliases)) for entry in entries)
