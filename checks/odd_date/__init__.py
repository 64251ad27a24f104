"""A new memory dated in the future or in the wrong year, or a weekday that disagrees with its date.

A model does not know what day it is, and often writes the year of its training. A memory with the wrong date
sorts among old ones, is rotated early, or outranks what was really learnt later.

Only a date that says when something was recorded is held against the day of the change: a signature, a field
such as `created`, a daily note's name, a log's heading. The wrong year is the same week, one or two years
back. Appointments, deadlines and memories that were only moved pass.

Bad:

    - The review is on 2026-05-02 (Fri)

Good:

    - The review is on 2026-05-02 (Sat)
"""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Literal, NamedTuple

from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped
from memtend.model.regex import regex
from memtend.parse.dates import find_date, read_date
from memtend.parse.file_kinds import format_of, is_archived
from memtend.parse.weekdays import wrong_weekdays
from memtend.repo.edits import edited_file

_ISO_DATE = regex(r"20\d\d-\d\d-\d\d")
_TIME_ZONES = timedelta(1)
_SAME_WEEK = timedelta(4)


class Span(NamedTuple):
    """The days on which a change was written."""

    first: date
    last: date

    def fault_of(self, day: date | str | None) -> Literal["future", "year"] | None:
        if not isinstance(day, date):
            return None
        if day > self.last + _TIME_ZONES:
            return "future"
        moved = (day + timedelta(365 * years) for years in (1, 2) if day < self.first - timedelta(180))
        return (
            "year"
            if any(self.first - _SAME_WEEK <= each <= self.last + _SAME_WEEK for each in moved)
            else None
        )


def find(check: Check) -> Iterator[Problem | Skipped]:
    version, previous = check.version, check.previous
    if check.is_base or (version.snapshot.source == "commit" and not check.bases):
        return
    changed = (
        set.intersection(*(set(version.changed_since(each)) for each in previous))
        if previous
        else set(check.files)
    )
    dated = {}
    for path in sorted(changed if check.only is None else changed & check.only):
        if (
            version.has_file(path)
            and check.judges(path)
            and format_of(path) != "other"
            and not is_archived(path)
        ):
            put_in = edited_file(version, next(iter(previous), None), path).put_in
            is_new = not any(path in each.snapshot.nodes for each in previous)
            dated[path] = {
                read_date(written) for each in (*put_in, *[path] * is_new) for written in _dates_in(each)
            }
    if any(dated.values()):
        span = Span(*check.days_of_the_change())
        if suspects := [path for path, days in dated.items() if any(map(span.fault_of, days))]:
            from memtend.checks.odd_date.recorded import misdated

            yield from misdated(check, span, suspects)


def _dates_in(line: str) -> Iterator[str]:
    """A signature comes last, and a record's date first."""
    if plain := _ISO_DATE.findall(line):
        yield from plain
    elif "20" in line and (first := find_date(line[:400])):
        yield first
        yield from filter(None, [find_date(line[max(line.rfind("date"), line.rfind("("), 0) :][:400])])


def _weekdays(file: File) -> Iterator[Problem]:
    for line, column, message, remedy, _, subject, _ in (
        wrong_weekdays(file.document.note) if file.document.format == "markdown" else ()
    ):
        yield Problem(file.path, line, column, message, remedy, message, subject, cause="weekday")


RULE = Rule("odd-date", "warning", __doc__, find, _weekdays, judges="layout", tells_at_once=True)
