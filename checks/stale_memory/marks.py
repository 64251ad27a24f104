"""Finds the `[FLOW]` lines and the expiry dates that have fallen due."""

import posixpath
from collections.abc import Iterator
from datetime import date

from memtend.checks._upkeep import today_of
from memtend.checks.stale_memory.line_ages import by_their_age
from memtend.engine.check import Check
from memtend.engine.rule import Problem
from memtend.model.fact import NOTICE_DAYS
from memtend.model.finding import Skipped
from memtend.model.regex import regex
from memtend.model.wording import counted, excerpt
from memtend.parse.code_spans import CODE_SPAN
from memtend.parse.dates import find_date
from memtend.parse.entries import Entry
from memtend.parse.expiry import last_day
from memtend.parse.fields import spellings
from memtend.parse.inline import struck_spans, without_struck
from memtend.parse.status import gist_of, is_retired
from memtend.parse.text import line_digest
from memtend.repo.expiry import dates_named, expiry_dates
from memtend.repo.facts import replaced_rows
from memtend.repo.log import Log

_SPEAKS_OF_THE_MARK = r"(?:\s*(?:marks\b|means\b|tags?\b|태그|표시|タグ|マーク|标签)|[는은를을はを])"
_FLOW = regex(rf"[\[［【]FLOW\\?[\]］】](?!\(|{_SPEAKS_OF_THE_MARK})")
_FLOW_IN_BACKTICKS = regex(rf"(?:[-+*]|\d+[.)])\s+`\[FLOW\]`(?!\s*[:=：—–-]|{_SPEAKS_OF_THE_MARK})")
_FLOW_BEFORE = regex(r"FLOW\][\s|*`]*$")
_FLOW_AFTER = regex(r"[\s|*]*\[FLOW\][\s*]*(?:$|[(（—|])")
_CONFIRM = "If it still holds, add the date on which you checked. If not, strike it through with a reason."
_RETIRE = "strike it through with a reason, or set its status to `expired`"
_BEFORE_IT_EXPIRES = "If it will hold for longer, give it a new date."
_REVIEW_NAMES = ("review_by", "review_after", "review_due", "next_review", "재검토일", "見直し日", "复查日期")
_VERIFIED_NAMES = (
    "last_verified", "verified", "verified_at", "verified_on", "lastverified", "last_confirmed",
    "last_reviewed", "last_checked", "최종_확인", "최종확인", "마지막_확인", "확인일",
    "最終確認", "最終確認日", "最后验证", "最后确认",
)  # fmt: skip


def flow_lines(log: Log) -> list[int]:
    if "FLOW" not in log.text.content:
        return []
    if log.format == "markdown":
        lines = log.outline.note.live_lines
    else:
        lines = {number: without_struck(line) for number, line in enumerate(log.text.lines, 1)}
    aliases = log.version.config.aliases
    retired = {line for each in log.entries if is_retired(each.entry, aliases) for line in each.lines}
    retired |= replaced_rows(log)
    return [
        number
        for number, line in lines.items()
        if (_FLOW.search(CODE_SPAN.sub("", line)) or _FLOW_IN_BACKTICKS.match(line.lstrip()))
        and number not in retired
        and not _marks_struck_text(log.text.lines[number - 1])
    ]


def _marks_struck_text(line: str) -> bool:
    return any(
        _FLOW_BEFORE.search(line, 0, start) or _FLOW_AFTER.match(line, end)
        for start, end, _ in struck_spans(line)
    )


def untouched(check: Check, log: Log, rule: str) -> Iterator[Problem | Skipped]:
    def judge(number: int, day: date) -> Iterator[Problem]:
        line = log.text.lines[number - 1].strip()
        if (today_of(check) - day).days > check.config.maintenance.stale_days:
            message = f"a `[FLOW]` line has not changed since {day}: {excerpt(line)}"
            yield Problem(log.path, number, 1, message, _CONFIRM, line_digest(line), cause="flow", new=True)

    return by_their_age(check, log, rule, flow_lines(log), judge, "a `[FLOW]` line")


def unverified(check: Check, log: Log) -> Iterator[Problem]:
    remedy = f"If it still holds, give it a new date. If not, {_RETIRE}."
    for names, days, deed in (
        (_REVIEW_NAMES, -1, "was to be reviewed by"),
        (_VERIFIED_NAMES, check.config.maintenance.stale_days, "was last verified on"),
    ):
        for entry, line, written in dates_named(log, names):
            if (
                isinstance(day := last_day(written), date)
                and (left := days - (today_of(check) - day).days) < NOTICE_DAYS
            ):
                soon = f", and is due in {counted(left + 1, 'day')}" * (left >= 0)
                message = f"this {deed} {day}{soon}: {excerpt(gist_of(entry, check.config.aliases))}"
                yield _due(log, entry, line, message, remedy, "unverified", is_a_notice=left >= 0)


def expired(check: Check, log: Log) -> Iterator[Problem]:
    remedy = f"If it still holds, give it a new date, as YYYY-MM-DD. If not, {_RETIRE}."
    if check.config.is_append_only(log.path):
        remedy = f"If it still holds, add it anew. Either way, {_RETIRE}."
    # A dated report tells what was to expire then. Only memtend's own field is meant for the check-up there.
    is_of_a_day = log.format == "markdown" and find_date(posixpath.basename(log.path))
    for entry, line, written in (
        dates_named(log, spellings("expires", check.config.aliases)) if is_of_a_day else expiry_dates(log)
    ):
        day = last_day(written)
        if isinstance(day, date) and day < today_of(check):
            message = f"this expired on {day}: {excerpt(gist_of(entry, check.config.aliases))}"
        elif day in ("ambiguous", "impossible"):
            message = f"its expiry date, {excerpt(written)}, is {day}"
        else:
            if isinstance(day, date) and (day - today_of(check)).days < NOTICE_DAYS:
                message = f"this holds only until {day}: {excerpt(gist_of(entry, check.config.aliases))}"
                yield _due(log, entry, line, message, _BEFORE_IT_EXPIRES, "expired", is_a_notice=True)
            continue
        yield _due(log, entry, line, message, remedy, "expired", is_a_notice=False)


def _due(
    log: Log, entry: Entry, line: int, message: str, remedy: str, cause: str, *, is_a_notice: bool
) -> Problem:
    """A notice opens no Issue."""
    key = line_digest(entry.text) if cause == "expired" else line_digest(f"{cause} {entry.text}")
    if is_a_notice:
        return Problem(
            log.path, line, 1, message, remedy, f"soon {key}", severity="note", cause="soon", new=False
        )
    return Problem(log.path, line, 1, message, remedy, key, cause=cause, new=True)
