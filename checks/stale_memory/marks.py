"""Finds the `[FLOW]` lines and the expiry dates that have fallen due."""

from collections.abc import Iterator
from datetime import date

from memtend.checks._upkeep import today_of
from memtend.engine.check import Check
from memtend.engine.rule import Problem
from memtend.memory.expiry import expiry_dates, last_day
from memtend.memory.log import Log
from memtend.model.finding import Skipped
from memtend.model.regex import regex
from memtend.model.wording import excerpt, quoted
from memtend.notes.code_spans import CODE_SPAN
from memtend.notes.inline import struck_spans, without_struck
from memtend.notes.status import gist_of, is_retired
from memtend.notes.text import line_digest

_SPEAKS_OF_THE_MARK = r"(?:\s*(?:marks\b|means\b|tags?\b|태그|표시|タグ|マーク|标签)|[는은를을はを])"
_FLOW = regex(rf"[\[［【]FLOW\\?[\]］】](?!\(|{_SPEAKS_OF_THE_MARK})")
_FLOW_IN_BACKTICKS = regex(rf"(?:[-+*]|\d+[.)])\s+`\[FLOW\]`(?!\s*[:=：—–-]|{_SPEAKS_OF_THE_MARK})")
_FLOW_BEFORE = regex(r"FLOW\][\s|*`]*$")
_FLOW_AFTER = regex(r"[\s|*]*\[FLOW\][\s*]*(?:$|[(（—|])")
_CONFIRM = "If it still holds, add the date on which you checked. If not, strike it through with a reason."
_RETIRE = "strike it through with a reason, or set its status to `expired`"


def flow_lines(log: Log) -> list[int]:
    if "FLOW" not in log.text.content:
        return []
    if log.format == "markdown":
        lines = log.outline.note.live_lines
    else:
        lines = {number: without_struck(line) for number, line in enumerate(log.text.lines, 1)}
    aliases = log.version.config.aliases
    retired = {line for each in log.entries if is_retired(each.entry, aliases) for line in each.lines}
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
    marked = flow_lines(log)
    if not marked:
        return
    if check.version.workspace.git is None:
        yield Skipped(rule, "a plain folder has no history, so the age of a `[FLOW]` line is not known")
    elif check.version.workspace.shallow:
        yield Skipped(rule, "a shallow clone makes old lines look new. Run `git fetch --unshallow`")
    changes = check.version.timeline.last_changes(_committed_path(check, log.path))
    if changes is None:
        yield Skipped(rule, f"git cannot date the lines of {quoted(log.path)} in this clone")
        return
    for number in marked:
        line = log.text.lines[number - 1].strip()
        day = check.config.day_at(changes[line]) if line in changes else today_of(check)
        if (today_of(check) - day).days > check.config.maintenance.stale_days:
            message = f"a `[FLOW]` line has not changed since {day}: {excerpt(line)}"
            yield Problem(log.path, number, 1, message, _CONFIRM, line_digest(line), cause="flow", new=True)


def _committed_path(check: Check, path: str) -> str:
    head = check.version.tips[:1]
    return check.version.former_paths(head[0]).get(path, path) if head else path


def expired(check: Check, log: Log) -> Iterator[Problem]:
    remedy = f"If it still holds, give it a new date, as YYYY-MM-DD. If not, {_RETIRE}."
    if check.config.is_append_only(log.path):
        remedy = f"If it still holds, add it anew. Either way, {_RETIRE}."
    for entry, line, written in expiry_dates(log):
        day = last_day(written)
        if isinstance(day, date) and day < today_of(check):
            message = f"this expired on {day}: {excerpt(gist_of(entry, check.config.aliases))}"
        elif day in ("ambiguous", "impossible"):
            message = f"its expiry date, {excerpt(written)}, is {day}"
        else:
            continue
        yield Problem(log.path, line, 1, message, remedy, line_digest(entry.text), cause="expired", new=True)
