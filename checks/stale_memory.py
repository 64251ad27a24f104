"""Memory that time has overtaken, by its own date or by git's.

An agent takes last spring's "currently" for today's.

The rule lists an entry whose `expires` or `review_by` date has passed, and a `last_verified` date or a line
marked `[FLOW]` that is over `stale_days` old. Some findings open no Issue: those dates 14 days ahead, an
undated "tomorrow" in an entry file, and a page of current state that the work has left behind for a month.

Remedy: Give what still holds a new date, and retract the rest.

Bad, in July 2026:

    - The office is closed for repairs (expires: 2026-05-31)

Good:

    - ~~The office is closed for repairs (expires: 2026-05-31)~~ (it has reopened)
"""

import posixpath
import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple
from unicodedata import normalize

from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.git.snapshot import ancestors
from memtend.model.fact import NOTICE_DAYS
from memtend.model.finding import Skipped
from memtend.model.message import Message
from memtend.model.regex import regex
from memtend.model.wording import excerpt, quoted
from memtend.parse.dates import find_date
from memtend.parse.entries import Entry
from memtend.parse.fields import spellings
from memtend.parse.file_kinds import format_of, is_archived, is_entry_file
from memtend.parse.inline import CODE_SPAN, struck_spans, without_struck
from memtend.parse.status import expiry_names, gist_of, is_retired, last_day
from memtend.parse.text import line_digest
from memtend.repo.facts import is_withdrawn_from, replaced_rows
from memtend.repo.log import Log, log_of
from memtend.repo.version import Version

_REVIEW_NAMES = ("review_by", "review_after", "review_due", "next_review", "재검토일", "見直し日", "复查日期")
_VERIFIED_NAMES = (
    "last_verified", "verified", "verified_at", "verified_on", "lastverified", "last_confirmed",
    "last_reviewed", "last_checked", "최종_확인", "최종확인", "마지막_확인", "확인일",
    "最終確認", "最終確認日", "最后验证", "最后确认",
)  # fmt: skip

_SPEAKS_OF_THE_MARK = r"(?:\s*(?:marks\b|means\b|tags?\b|태그|표시|タグ|マーク|标签)|[는은를을はを])"
_FLOW = regex(rf"[\[［【]FLOW\\?[\]］】](?!\(|{_SPEAKS_OF_THE_MARK})")
_FLOW_IN_BACKTICKS = regex(rf"(?:[-+*]|\d+[.)])\s+`\[FLOW\]`(?!\s*[:=：—–-]|{_SPEAKS_OF_THE_MARK})")
_FLOW_BEFORE = regex(r"FLOW\][\s|*`]*$")
_FLOW_AFTER = regex(r"[\s|*]*\[FLOW\][\s*]*(?:$|[(（—|])")

_TOMORROW = regex(r"(?i)(?<![\"'“「`])(?:\btomorrow\b(?!['’])|내일(?!로|배움)|明日|明天)")

_DAYS_LEFT_BEHIND = 30
_COMMITS_LEFT_BEHIND = 5


class _DatedEntry(NamedTuple):
    log: Log
    entry: Entry
    line: int
    written: str
    """The field's value."""

    @property
    def words(self) -> str:
        return excerpt(gist_of(self.entry, self.log.version.config.aliases))


def find(check: Check) -> Iterator[Problem | Skipped]:
    version, config, today = check.version, check.config, check.today
    assert today is not None
    date_fields = (*expiry_names(config.aliases), *_REVIEW_NAMES, *_VERIFIED_NAMES)
    for path in check.files:
        if is_archived(path) or not _has_entries(version, path):
            continue
        text = version.text(path).content
        if "FLOW" in text:
            yield from _old_flow_lines(log_of(version, path), today)
        is_loaded_at_the_start = is_entry_file(path) or posixpath.basename(path) == "MEMORY.md"
        if is_loaded_at_the_start and _TOMORROW.search(text):
            yield from _past_tomorrows(log_of(version, path), today)
        if _mentions(text, date_fields):
            yield from _expired(log_of(version, path), today)
            yield from _unverified(log_of(version, path), today)
        if version.role(path) == "state" and "\n" in text.strip():
            yield from _left_behind(version, path)


def _has_entries(version: Version, path: str) -> bool:
    if format_of(path) == "json":
        return bool(version.config.collections_of(path))
    return format_of(path) in ("markdown", "jsonl")


def _mentions(text: str, names: tuple[str, ...]) -> bool:
    """Tell, without parsing a text, whether it may have a field of one of some names."""
    folded = "_".join(normalize("NFKC", text).casefold().replace("-", " ").split())
    return "\\u" in folded or any(name in folded for name in names)


def _expired(log: Log, today: date) -> Iterator[Problem]:
    config = log.version.config
    # A dated report tells what was to expire then. Only memtend's own field is meant for the check-up there.
    is_of_one_day = log.format == "markdown" and find_date(posixpath.basename(log.path))
    names = spellings("expires", config.aliases) if is_of_one_day else expiry_names(config.aliases)
    is_append_only = config.is_append_only(log.path)
    remedy = Message("stale.expired-log-remedy" if is_append_only else "stale.expired-remedy")
    for dated in _entries_with(log, names):
        day, key = last_day(dated.written), line_digest(dated.entry.text)
        if day in ("ambiguous", "impossible"):
            yield _due(dated, Message(f"stale.{day}", written=excerpt(dated.written)), remedy, key, "expired")
        elif isinstance(day, date) and day < today:
            yield _due(dated, Message("stale.expired", day=day, words=dated.words), remedy, key, "expired")
        elif isinstance(day, date) and (day - today).days < NOTICE_DAYS:
            message = Message("stale.expires-soon", day=day, words=dated.words)
            yield _notice(dated, message, Message("stale.expires-soon-remedy"), key)


def _unverified(log: Log, today: date) -> Iterator[Problem]:
    remedy, stale_days = Message("stale.unverified-remedy"), log.version.config.maintenance.stale_days
    for kind, names, due_after in (
        ("review", _REVIEW_NAMES, 0),
        ("verified", _VERIFIED_NAMES, stale_days + 1),
    ):
        for dated in _entries_with(log, names):
            day, key = last_day(dated.written), line_digest(f"unverified {dated.entry.text}")
            if not isinstance(day, date):
                continue
            days_left = due_after - (today - day).days
            if days_left <= 0:
                message = Message(f"stale.{kind}", day=day, words=dated.words)
                yield _due(dated, message, remedy, key, "unverified")
            elif days_left <= NOTICE_DAYS:
                message = Message(f"stale.{kind}-soon", day=day, count=days_left, words=dated.words)
                yield _notice(dated, message, remedy, key)


def _due(dated: _DatedEntry, message: str, remedy: str, key: str, cause: str) -> Problem:
    return Problem(dated.log.path, dated.line, 1, message, remedy, key, cause=cause, new=True)


def _notice(dated: _DatedEntry, message: str, remedy: str, key: str) -> Problem:
    """Announce what will be due. It is not new, so it opens no Issue."""
    return _due(dated, message, remedy, f"soon {key}", "soon")._replace(severity="note", new=False)


def _entries_with(log: Log, names: tuple[str, ...]) -> Iterator[_DatedEntry]:
    """Yield the live entries that have a field of one of the names, on a line of its own or in prose."""
    if not _mentions(log.text.content, names):
        return
    any_name = "|".join(map(re.escape, names)).replace("_", ".")
    in_prose = re.compile(rf"(?<![A-Za-z])(?:{any_name})[*_]*\s?[:：][*_\s]*(.{{1,30}})", re.IGNORECASE)
    for passage in log.statements if log.format == "jsonl" else (logged.entry for logged in log.entries):
        stated = [(passage.line_of(key), str(value)) for key, value in passage.fields(names)]
        if log.format == "markdown":
            for line in range(passage.line, passage.last_line + 1):
                prose = CODE_SPAN.sub("", log.outline.note.live_lines.get(line, ""))
                stated += [(line, written) for written in in_prose.findall(prose)]
        if not stated:
            continue
        (line, written), entry = stated[0], log.entry_described_by(passage, names)
        is_struck = any(written in span.content for span in struck_spans(log.text.lines[line - 1]))
        if not (is_struck or is_withdrawn_from(log, entry)):
            yield _DatedEntry(log, entry, line, written)


def _old_flow_lines(log: Log, today: date) -> Iterator[Problem | Skipped]:
    version, numbers = log.version, _flow_lines(log)
    if not numbers:
        return
    if version.workspace.git is None:
        yield Skipped(RULE.id, "a plain folder has no history, so the age of a `[FLOW]` line is not known")
    elif version.workspace.shallow:
        yield Skipped(RULE.id, "a shallow clone makes old lines look new. Run `git fetch --unshallow`")
    renames = version.former_paths(version.tips[0]) if version.tips else {}
    changed_at = version.history.last_changes(renames.get(log.path, log.path))
    if changed_at is None:
        yield Skipped(RULE.id, f"git cannot date the lines of {quoted(log.path)} in this clone")
        return
    for number in numbers:
        line = log.text.lines[number - 1].strip()
        day = version.config.day_at(changed_at[line]) if line in changed_at else today
        if (today - day).days > version.config.maintenance.stale_days:
            message = Message("stale.flow", day=day, words=excerpt(line))
            remedy = Message("stale.flow-remedy")
            yield Problem(log.path, number, 1, message, remedy, line_digest(line), cause="flow", new=True)


def _past_tomorrows(log: Log, today: date) -> Iterator[Problem]:
    changed_at = log.version.history.last_changes(log.path) or {}
    for fact, _ in log.facts:
        line = log.text.lines[fact.line - 1].strip()
        if fact.status == "live" and not fact.date and line in changed_at and _TOMORROW.search(fact.words):
            day = log.version.config.day_at(changed_at[line])
            if (today - day).days >= 2:
                message = Message("stale.tomorrow", day=day, words=excerpt(fact.words))
                remedy, key = Message("stale.tomorrow-remedy"), f"relative {line_digest(line)}"
                yield Problem(log.path, fact.line, 1, message, remedy, key, cause="tomorrow", new=False)


def _flow_lines(log: Log) -> list[int]:
    """Return the numbers of the live lines that are marked `[FLOW]`."""
    if log.format == "markdown":
        lines = log.outline.note.live_lines
    else:
        lines = {number: without_struck(line) for number, line in enumerate(log.text.lines, 1)}
    aliases = log.version.config.aliases
    retired = {line for logged in log.entries if is_retired(logged.entry, aliases) for line in logged.lines}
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


def _left_behind(version: Version, path: str) -> Iterator[Problem]:
    """Report a page of current state if commits have gone on around it since it was last changed."""
    config, head = version.config, next(iter(version.tips), None)
    is_committed = head and head.snapshot.nodes.get(path) == version.snapshot.nodes[path]
    if not is_committed or version.workspace.shallow:
        return
    written, later = version.history.since_last_change(path, _folder_described_by(path))
    days = (config.day_at(max(later)) - config.day_at(written)).days if later else 0
    is_left_behind = days >= _DAYS_LEFT_BEHIND and len(later) >= _COMMITS_LEFT_BEHIND
    if is_left_behind or days > config.maintenance.stale_days:
        message = Message("stale.left-behind", day=config.day_at(written), count=len(later))
        remedy = Message("stale.left-behind-remedy")
        yield Problem(path, 0, 1, message, remedy, "left behind", cause="left behind", new=False)


def _folder_described_by(path: str) -> str:
    """Return the nearest folder above a page that is not one of memory or docs, nor a hidden one."""
    for folder in ancestors(path):
        if not any(word in folder.lower() for word in ("memor", "docs", ".")):
            return folder
    return ""


RULE = Rule("stale-memory", "warning", __doc__, find, is_for_the_report=True)
