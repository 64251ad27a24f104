"""Plans one new entry, and judges it as the commit gate will."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from memtend.config.settings import Collection
from memtend.edit.new_passage import new_note, new_passage
from memtend.edit.new_record import as_line, new_record
from memtend.edit.open_log import OpenLog, open_log
from memtend.engine.run import Checker
from memtend.memory.log import log_of
from memtend.memory.logs.forgotten import Forgotten
from memtend.memory.version import Context
from memtend.model.errors import RefusedError
from memtend.model.finding import Finding, Splice
from memtend.model.plan import FileChange
from memtend.notes.fields import spellings
from memtend.notes.file_kinds import format_of

_RULES = (
    "credential",
    "invisible-text",
    "syntax",
    "schema",
    "required-fields",
    "broken-reference",
    "scope",
    "unreviewed-source",
    "handoff",
    "patterns",
)


class Addition(NamedTuple):
    change: FileChange
    line: int
    findings: list[Finding]


def plan_addition(
    checker: Checker,
    context: Context,
    collection: Collection,
    path: str,
    fields: Mapping[str, str],
    now: datetime,
) -> Addition:
    file = open_log(context, path)
    splices = _written(file, collection, fields, now)
    change = file.changed_to(file.saved.edited(splices))
    assert change.content is not None
    (first, _, inserted), *_ = splices
    # A row of JSONL means the same alone, and a long log takes a while to read.
    is_alone = file.log.format == "jsonl"
    after = context.with_files({path: f"{inserted[0]}\n".encode() if is_alone else change.content})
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
    narrow = checker.narrowed_to(_RULES)
    assert narrow is not None
    judged = narrow.judge(after.but(config=after.config.including_everything(), only=frozenset([path])))
    shift = first - lines.start
    findings = [
        each._replace(line=each.line + shift)
        for each in judged.findings
        if each.path == path and each.line in lines
    ]
    return Addition(change, added[0].line + shift, findings)


def _written(file: OpenLog, collection: Collection, fields: Mapping[str, str], now: datetime) -> list[Splice]:
    log = file.log
    if format_of(log.path) == "other":
        raise RefusedError(f"`{log.path}` is not Markdown, JSON or JSONL, so it has no fields.")
    if log.format == "markdown" and log.shape != "file":
        return new_passage(log, fields, now.date())
    if log.shape == "file" and log.entries:
        raise RefusedError(
            f"`{log.path}` exists, and in `{collection.name}` an entry is a whole file. Name a new one with "
            "`--file`, or set the collection's `entry` to `section`, `item` or `row`."
        )

    last = log.text.content.rstrip().rpartition("\n")[2]
    date_names = spellings("date", log.context.config.aliases)
    record = new_record(fields, collection.schema, date_names, log.parsed(last), now)
    if log.format == "jsonl":
        lines = [as_line(record, like=last)]
    elif log.format == "markdown":
        lines = new_note(record)
    else:
        lines = json.dumps(record, ensure_ascii=False, indent=2).split("\n")
    return [Splice(len(file.saved.lines) + 1, 0, tuple(lines))]
