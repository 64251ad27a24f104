"""A `[FLOW]` line that nobody has touched for long, or an entry past its `expires` date.

An agent takes last spring's "currently" for today's.

`[FLOW]` marks a fact that will go stale. It is due when git says that its line has not changed for more than
`stale_days`, which is 90. An entry is due from the day after its `expires` field. Archives, code, comments,
struck-through text and entries whose status is `expired`, `superseded` or the like are left alone.

Bad, in July 2026:

    - The office is closed for repairs (expires: 2026-05-31)

Good:

    - ~~The office is closed for repairs (expires: 2026-05-31)~~ (it has reopened)
"""

from collections.abc import Iterator
from datetime import date

from memtend.checks._upkeep import today_of
from memtend.checks.stale_memory.marks import flow_lines
from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.memory.expiry import expiry_dates, last_day
from memtend.memory.log import Log, log_of
from memtend.model.finding import Skipped
from memtend.model.wording import excerpt, quoted
from memtend.notes.file_kinds import format_of, is_archived
from memtend.notes.status import gist_of
from memtend.notes.text import line_digest

_CONFIRM = "If it still holds, add the date on which you checked. If not, strike it through with a reason."
_RETIRE = "strike it through with a reason, or set its status to `expired`"


def find(check: Check) -> Iterator[Problem | Skipped]:
    for path in check.files:
        has_entries = format_of(path) in ("markdown", "jsonl") or (
            format_of(path) == "json" and check.config.collections_of(path)
        )
        if has_entries and not is_archived(path):
            yield from _untouched(check, log_of(check.version, path))
            yield from _expired(check, log_of(check.version, path))


def _untouched(check: Check, log: Log) -> Iterator[Problem | Skipped]:
    marked = flow_lines(log)
    if not marked:
        return
    if check.version.workspace.git is None:
        yield Skipped(RULE.id, "a plain folder has no history, so the age of a `[FLOW]` line is not known")
    elif check.version.workspace.shallow:
        yield Skipped(RULE.id, "a shallow clone makes old lines look new. Run `git fetch --unshallow`")
    changes = check.version.timeline.last_changes(_committed_path(check, log.path))
    if changes is None:
        yield Skipped(RULE.id, f"git cannot date the lines of {quoted(log.path)} in this clone")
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


def _expired(check: Check, log: Log) -> Iterator[Problem]:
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


RULE = Rule("stale-memory", "warning", __doc__, find, is_only_due=True)
