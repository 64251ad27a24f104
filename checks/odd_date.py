"""A new memory dated in the future or in the wrong year, or a weekday that disagrees with its date.

A model does not know what day it is, and often writes the year of its training.

Only a date of recording, such as a signature or a daily note's name, is compared with the day of the change.
The wrong year means the same week, one or two years back. Deadlines, and moved or imported memories, pass.

Remedy: Get the date from `memtend report`, and correct it.

Bad:

    - The review is on 2026-05-02 (Fri)

Good:

    - The review is on 2026-05-02 (Sat)
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import Literal, NamedTuple

from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.model.regex import regex
from memtend.parse.dates import WEEKDAYS, find_date, read_date, real_date
from memtend.parse.fields import field_name, spellings
from memtend.parse.file_kinds import format_of, is_archived, is_log, is_plan
from memtend.parse.signatures import agent_in, date_of_heading, import_key
from memtend.parse.weekdays import named_weekdays
from memtend.repo.edits import changed_files, former_path, new_lines
from memtend.repo.log import Log, log_of

_ISO_DATE = regex(r"20\d\d-\d\d-\d\d")
_TIME_ZONES = timedelta(1)
_SAME_WEEK = timedelta(4)
_LONG_AGO = timedelta(30)
_DAYS_IN_AN_IMPORT = 3
_STAMPS = ("ts", "timestamp", "created", "created_at", "updated", "updated_at", "modified", "last_updated")
"""The fields that say when a record was written, even if it names no agent."""


class _Written(NamedTuple):
    """The days on which a change was written."""

    first: date
    last: date

    def fault_of(self, day: date) -> Literal["future", "year"] | None:
        if day > self.last + _TIME_ZONES:
            return "future"
        if day < self.first - _LONG_AGO:
            for years in (1, 2):
                if self.first - _SAME_WEEK <= day + timedelta(365 * years) <= self.last + _SAME_WEEK:
                    return "year"
        return None


def _wrong_weekdays(file: File) -> Iterator[Problem]:
    if file.document.format != "markdown":
        return
    for line, column, day, weekday in named_weekdays(file.document.note):
        if day.weekday() != weekday:
            message = f"{day} is a {WEEKDAYS[day.weekday()]}, not a {WEEKDAYS[weekday]}"
            remedy = "Find out which of the two was meant, and correct the other."
            subject = file.text.subject(line)
            yield Problem(file.path, line, column, message, remedy, message, subject, cause="weekday")


def _misdated(check: Check) -> Iterator[Problem]:
    version, previous = check.version, check.previous
    if check.is_base or check.is_a_commit_without_a_base:
        return
    lines = {
        path: new_lines(version, previous, path)
        for path in changed_files(version, previous)
        if check.covers(path) and format_of(path) != "other" and check.judges(path) and not is_archived(path)
    }
    # Most changes name no odd day at all, and are spared the parsing.
    days = {path: _days_named(check, path, numbers) for path, numbers in lines.items()}
    if not any(days.values()):
        return
    written = _Written(*check.days_of_the_change())
    suspects = [path for path in lines if any(map(written.fault_of, days[path]))]
    recorded = [(path, *dated) for path in suspects for dated in _newly_recorded(check, path, lines[path])]
    # Old notes that are brought in together are as old as they say.
    own_days = {*(day for _, _, day in recorded), *filter(None, map(_day_in, lines))}
    old_days = [day for day in own_days if day < written.first - _LONG_AGO and not written.fault_of(day)]
    is_an_import = not previous or len(old_days) >= _DAYS_IN_AN_IMPORT
    for path, line, day in recorded:
        fault = written.fault_of(day)
        if fault is None or (fault == "year" and is_an_import) or (line and _was_moved(check, path, line)):
            continue
        what = "this is dated" if line else "this note's name dates it"
        message = f"{what} {day}, but was written on {written.last}"
        if fault == "year":
            message += ". The year looks wrong"
        remedy = "Ask the clock for the date, with `date` or `memtend report`, and correct it."
        yield Problem(path, line, 1, message, remedy, str(day), cause="day", new=True)


def _days_named(check: Check, path: str, numbers: Sequence[int]) -> set[date]:
    """Return the days that a file's name and some of its lines have, whatever they mean."""
    dates, lines = [path], check.version.text(path).lines
    for line in (lines[number - 1] for number in numbers if number <= len(lines)):
        if plain := _ISO_DATE.findall(line):
            dates += plain
        elif "20" in line:
            # A record's date comes first, and a signature last.
            dates += [line[:400], line[max(line.rfind("date"), line.rfind("("), 0) :][:400]]
    return set(filter(None, map(_day_in, set(dates))))


def _day_in(text: str) -> date | None:
    return real_date(find_date(text) or "")


def _was_moved(check: Check, path: str, number: int) -> bool:
    """Tell whether a line was imported, or stood in one of the files that the change has touched."""
    line = check.version.text(path).lines[number - 1].strip()
    return bool(import_key(line)) or any(
        line in earlier.text(changed).content
        for earlier in check.previous
        for changed in check.version.changed_since(earlier)
        if earlier.has_file(changed) and format_of(changed) != "other"
    )


def _newly_recorded(check: Check, path: str, numbers: Sequence[int]) -> Iterator[tuple[int, date]]:
    """Yield the days that say when a new memory was recorded, each with its line, or 0 for the name."""
    log, new = log_of(check.version, path), set(numbers)
    yield from ((line, day) for line, day in _in_fields(log, numbers) if line in new)
    if log.format == "markdown" and _is_a_diary(path) and not (_is_collected(log) or find_date(path)):
        for line, _, title in log.note.blocks.headings:
            says_more = re.search(r"\w{4}", title.replace(find_date(title) or "\0", ""))
            if line in new and not says_more and (day := date_of_heading(title)):
                yield line, day
    folder, name = posixpath.split(path)
    stem = posixpath.splitext(name)[0]
    is_daily = find_date(stem) == stem and (posixpath.basename(folder) == "memory" or _is_a_diary(folder))
    is_new = not any(former_path(check.version, earlier, path) for earlier in check.previous)
    if is_daily and is_new and (day := _day_in(stem)):
        yield 0, day


def _in_fields(log: Log, numbers: Sequence[int]) -> Iterator[tuple[int, date]]:
    aliases, lines = log.version.config.aliases, log.text.lines
    if log.format == "jsonl":
        entries = list(map(log.row_on, numbers))
    else:
        entries = [entry.entry for entry in log.entries]
    is_collected = _is_collected(log)
    for entry in entries:
        is_signed = is_collected or agent_in(entry, aliases) is not None
        for key, value in entry.fields((*spellings("date", aliases), *_STAMPS)):
            written, line = str(value).strip(" *`["), entry.line_of(key)
            # An entry also has the day of its heading, and of its file's name.
            is_own = (find_date(written) or "\0")[:4] in lines[line - 1]
            if is_own and (is_signed or field_name(key) in _STAMPS):
                day = read_date(written)
                if isinstance(day, date) and (is_collected or not lines[line - 1].startswith("#")):
                    yield line, day
                break


def _is_collected(log: Log) -> bool:
    return bool(log.version.config.collections_of(log.path)) and log.shape != "file"


def _is_a_diary(path: str) -> bool:
    return is_log(path) and not is_plan(path)


RULE = Rule(
    "odd-date", "warning", __doc__, _misdated, _wrong_weekdays, judges="layout", warns_after_a_write=True
)
