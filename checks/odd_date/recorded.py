"""Finds the dates that say when a new memory was recorded, and that cannot be right."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from memtend.checks.odd_date import Span
from memtend.engine.check import Check
from memtend.engine.rule import Problem
from memtend.model.regex import regex
from memtend.parse.dates import find_date, read_date
from memtend.parse.entries import Entry
from memtend.parse.fields import field_name, spellings
from memtend.parse.file_kinds import is_log, is_plan
from memtend.parse.signatures import agent_in, date_of_heading
from memtend.repo.edits import edited_file
from memtend.repo.log import Log, log_of

_ONLY_OF_A_RECORD = (
    "ts",
    "timestamp",
    "created",
    "created_at",
    "updated",
    "updated_at",
    "modified",
    "last_updated",
)
_AHEAD = regex(r"(?i)schedule|calendar|agenda|event|meeting|trip|reminder|일정|予定|日程")
_DAYS_IN_AN_IMPORT = 3


class _Recorded(NamedTuple):
    path: str
    line: int
    """0 for the file's name."""
    day: date


def misdated(check: Check, span: Span, paths: Sequence[str]) -> Iterator[Problem]:
    version, previous = check.version, check.previous
    moved = {
        line
        for earlier in previous
        for path in version.changed_since(earlier)
        if earlier.has_file(path) and check.judges(path)
        for line in edited_file(version, earlier, path).taken_out
    }
    found = [each for path in paths for each in _new_in(check, log_of(version, path), moved)]
    # Old notes that are brought in together are as old as they say.
    names = (
        read_date(path) for each in previous for path in version.changed_since(each) if version.has_file(path)
    )
    days = {*(each.day for each in found), *names}
    other_old_days = {
        each
        for each in days
        if isinstance(each, date) and each < span.first - timedelta(30) and not span.fault_of(each)
    }
    is_an_import = not previous or len(other_old_days) >= _DAYS_IN_AN_IMPORT
    for path, line, day in found:
        what = "this note's name dates it" if not line else "this is dated"
        if span.fault_of(day) == "future":
            message = f"{what} {day}, but was written on {span.last}"
        elif span.fault_of(day) == "year" and not is_an_import:
            message = f"{what} {day}, but was written on {span.last}. The year looks wrong"
        else:
            continue
        remedy = "Ask the clock for the date, with `date` or `memtend report`, and correct it."
        yield Problem(path, line, 1, message, remedy, str(day), cause="day", new=True)


def _new_in(check: Check, log: Log, moved: set[str]) -> Iterator[_Recorded]:
    version, previous = check.version, check.previous
    lines = (
        set.intersection(*(edited_file(version, each, log.path).put_in for each in previous or [None]))
        - moved
    )
    for line, day in _recorded_in(log):
        if log.text.lines[line - 1].strip() in lines:
            yield _Recorded(log.path, line, day)
    stem = posixpath.splitext(posixpath.basename(log.path))[0]
    is_new = not any(
        log.path in each.snapshot.nodes or log.path in version.former_paths(each) for each in previous
    )
    if (
        is_new
        and find_date(stem) == stem
        and not (is_plan(log.path) or _AHEAD.search(log.path))
        and isinstance(named := read_date(stem), date)
    ):
        yield _Recorded(log.path, 0, named)


def _recorded_in(log: Log) -> Iterator[tuple[int, date]]:
    aliases, is_a_log = log.version.config.aliases, is_log(log.path) and not is_plan(log.path)
    is_collected = bool(log.version.config.collections_of(log.path)) and log.shape != "file"
    entries: list[Entry] = (
        [each.entry for each in log.entries] if log.format == "markdown" else log.statements
    )
    for entry in entries:
        is_signed = is_collected or agent_in(entry, aliases) is not None
        for key, value in entry.fields((*spellings("date", aliases), *_ONLY_OF_A_RECORD)):
            written = str(value).strip(" *`[")
            is_own = (find_date(written) or "\0")[:4] in log.text.lines[entry.line_of(key) - 1]
            if (
                (is_signed or field_name(key) in _ONLY_OF_A_RECORD)
                and is_own
                and isinstance(day := read_date(written), date)
            ):
                if not log.text.lines[entry.line_of(key) - 1].startswith("#") or is_collected:
                    yield entry.line_of(key), day
                break
    for line, _, title in (
        log.note.blocks.headings if log.format == "markdown" and is_a_log and not is_collected else ()
    ):
        is_only_a_date = not re.search(r"\w{4}", title.replace(find_date(title) or "\0", ""))
        if is_only_a_date and (headed := date_of_heading(title)) and not find_date(log.path):
            yield line, headed
