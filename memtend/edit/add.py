"""`add`: writes one new entry, if the commit gate would let it through."""

import json
import re
from collections.abc import Mapping
from datetime import date, datetime
from typing import NamedTuple

from memtend.checks import duplicate
from memtend.config.settings import Collection
from memtend.edit.destination import destination
from memtend.edit.draft import core_memory_sync, told_of_sync
from memtend.edit.lock import writing_lock
from memtend.edit.new_passage import new_note, new_passage
from memtend.edit.new_record import as_line, new_record
from memtend.edit.open_log import OpenLog, open_log
from memtend.edit.writing import append, apply_plan
from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.memory.log import log_of
from memtend.memory.logs.forgotten import Forgotten
from memtend.memory.version import Version
from memtend.model.errors import RefusedError, UsageError
from memtend.model.finding import Finding, Result, Splice
from memtend.model.plan import FileChange, Outcome
from memtend.parse.fields import spellings
from memtend.parse.file_kinds import format_of
from memtend.parse.text import LINE_END

FIELD_NAME = r"\w[\w .-]{0,63}"


class Addition(NamedTuple):
    change: FileChange
    line: int
    findings: list[Finding]


def add(
    checker: Checker,
    name: str,
    fields: Mapping[str, object],
    file: str | None,
    today: date | None,
    *,
    dry_run: bool,
) -> Outcome:
    workspace, fields = checker.workspace, cleaned(fields)
    with writing_lock(workspace):
        version = checker.worktree()
        config, collection = version.config, version.config.collection_named(name)
        path = destination(version, collection, _as_texts(fields), file and version.path_of(file))
        change, line, findings = plan_addition(checker, version, collection, path, fields, config.now(today))
        of_flaws = {rule.id for rule in checker.rules if rule.reports_flaws}
        if any(each.severity == "error" or each.rule in of_flaws for each in findings):
            refusal = RefusedError("the entry is refused, and nothing was written.")
            refusal.findings = tuple(findings)
            raise refusal
        findings += _said_before(checker, version, change)
        synced = core_memory_sync(version, (change,))
        if not dry_run:
            append(workspace.root, change)
            apply_plan(workspace.root, synced)
    ignored = " Git ignores that file, so no commit will hold it." * version.is_left_out_by_git(path)
    account = [f"Added {path}:{line}.{ignored}", *told_of_sync(synced)]
    return Outcome(
        (change, *synced), [] if dry_run else account, Result(tuple(findings)), place=f"{path}:{line}"
    )


def _said_before(checker: Checker, version: Version, change: FileChange) -> tuple[Finding, ...]:
    after = version.with_files({change.path: change.content})
    narrow = checker._replace(rules=[duplicate.FOR_A_NEW_ENTRY], select=())
    return narrow.judge(Check(after, (version.snapshot,), frozenset([change.path]))).findings


def cleaned(fields: Mapping[str, object]) -> dict[str, object]:
    """A field that is refused is not repeated, since it may be a credential."""
    plain: dict[str, object] = {}
    for number, (key, value) in enumerate(fields.items(), 1):
        if not re.fullmatch(FIELD_NAME, key):
            raise UsageError(f"field {number} has no plain name.")
        try:
            written = json.dumps(value, ensure_ascii=False, allow_nan=False, default=_as_iso_date)
        except (TypeError, ValueError):
            raise UsageError(f"field {number} has a value that JSON cannot hold.") from None
        if re.search("[\ud800-\udfff]", written):
            raise UsageError(f"field {number} is not UTF-8. Set the terminal's encoding to UTF-8.")
        plain[key] = LINE_END.sub("\n", value).strip() if isinstance(value, str) else json.loads(written)
    return plain


def _as_iso_date(value: object) -> str:
    if not isinstance(value, date):
        raise TypeError
    return value.isoformat()


def _as_texts(fields: Mapping[str, object]) -> dict[str, str]:
    """Markdown has no types, and says null by saying nothing."""
    given = {
        key: each if isinstance(each, list) else [each] for key, each in fields.items() if each is not None
    }
    return {
        key: ", ".join(
            each if isinstance(each, str) else json.dumps(each, ensure_ascii=False) for each in values
        )
        for key, values in given.items()
    }


def plan_addition(
    checker: Checker,
    version: Version,
    collection: Collection,
    path: str,
    fields: Mapping[str, object],
    now: datetime,
) -> Addition:
    file = open_log(version, path)
    splices = _written(file, collection, fields, now)
    change = file.changed_to(file.saved.edited(splices))
    assert change.content is not None
    (first, _, inserted), *_ = splices
    # A row of JSONL means the same alone, and a long log takes a while to read.
    is_alone = file.log.format == "jsonl"
    after = version.with_files({path: f"{inserted[0]}\n".encode() if is_alone else change.content})
    lines = range(1, 2) if is_alone else range(first, first + len(inserted))

    added = [each for each in log_of(after, path).entries if each.last_line in lines or each.line in lines]
    if file.log.shape != "file" and [each.line in lines for each in added] != [True]:
        raise RefusedError(
            f"in `{path}` this would not read as one {file.log.shape}. Take headings and list marks out of "
            "the values, and close any code fence or comment that the file leaves open."
        )
    for entry, record in after.shared(Forgotten).come_back(path):
        if entry in added:
            raise RefusedError(f"this entry was forgotten on {record.date}, so it may not come back.")
    narrow = checker.keeping(lambda rule: rule.judges == "text")
    assert narrow is not None
    judged = narrow.judge(
        Check(after.with_config(after.config.including_everything()), only=frozenset([path]))
    )
    shift = first - lines.start
    findings = [
        each._replace(line=each.line + shift)
        for each in judged.findings
        if each.path == path and each.line in lines
    ]
    return Addition(change, added[0].line + shift, findings)


def _written(
    file: OpenLog, collection: Collection, fields: Mapping[str, object], now: datetime
) -> list[Splice]:
    log = file.log
    if format_of(log.path) == "other":
        raise RefusedError(f"`{log.path}` is not Markdown, JSON or JSONL, so it has no fields.")
    if log.format == "markdown" and log.shape != "file":
        return new_passage(log, _as_texts(fields), now.date())
    if log.shape == "file" and log.entries:
        raise RefusedError(
            f"`{log.path}` exists, and in `{collection.name}` an entry is a whole file. Name a new one with "
            "`--file`, or set the collection's `entry` to `section`, `item` or `row`."
        )

    last = log.text.content.rstrip().rpartition("\n")[2]
    date_names = spellings("date", log.version.config.aliases)
    record = new_record(fields, collection.schema, date_names, log.parsed(last), now)
    if log.format == "jsonl":
        lines = [as_line(record, like=last)]
    elif log.format == "markdown":
        lines = new_note(record)
    else:
        lines = json.dumps(record, ensure_ascii=False, indent=2).split("\n")
    return [Splice(len(file.saved.lines) + 1, 0, tuple(lines))]
