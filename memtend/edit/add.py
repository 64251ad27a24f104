"""`add`: writes one new entry, if the commit gate would let it through."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from memtend.config.settings import Collection
from memtend.edit.arguments import cleaned_fields
from memtend.edit.destination import destination
from memtend.edit.draft import Draft, OpenFile
from memtend.edit.new_passage import new_note, new_passage
from memtend.edit.new_record import as_line, last_line, new_record
from memtend.edit.transaction import Transaction, transaction
from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.facts.wording import ask_if_still_true
from memtend.model.errors import RefusedError
from memtend.model.fact import Fact
from memtend.model.finding import Finding, Result, Splice
from memtend.model.plan import Outcome
from memtend.parse.fields import as_list
from memtend.parse.file_kinds import format_of
from memtend.repo.log import Log, log_of
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.version import Version


class _Addition(NamedTuple):
    line: int
    fact: Fact | None
    """The first one in the entry."""
    findings: list[Finding]


def add(
    checker: Checker, name: str, fields: Mapping[str, object], file: str | None, *, dry_run: bool
) -> Outcome:
    fields = cleaned_fields(fields)
    with transaction(checker, dry_run=dry_run) as change:
        version = change.draft.before
        collection = version.config.collection_named(name)
        path = destination(version, collection, _as_texts(fields), file and version.path_of(file))
        file_before = change.draft.open(path)
        splices = _new_entry(file_before, collection, fields, change.now)
        change.draft.edit(path, splices)
        line, fact, findings = _judge_entry(change, file_before.log, splices[0])
        findings += _new_duplicates(checker, change.draft, path)
        change.sync_core_memory()
        plan = change.write()
    place = fact.place if fact else f"{path}:{line}"
    if dry_run:
        return Outcome(plan, [], Result(tuple(findings)), place=place)
    added = f"Added {place}."
    if version.is_left_out_by_git(path):
        added += " Git ignores that file, so no commit will hold it."
    nearest = change.nearest_to([fact], fact.agent) if fact and "learning" in fields else []
    account = [added, *change.core_memory_notice(), *ask_if_still_true(nearest)]
    return Outcome(plan, account, Result(tuple(findings)), place=place, echoes=tuple(nearest))


def _new_duplicates(checker: Checker, draft: Draft, path: str) -> tuple[Finding, ...]:
    narrow = checker._replace(select=("duplicate",))
    judged = narrow.judge(Check(draft.version, (draft.before.snapshot,), frozenset([path])))
    return tuple(finding for finding in judged.findings if finding.new)


def _as_texts(fields: Mapping[str, object]) -> dict[str, str]:
    """Return the fields as Markdown has them: without types, and without those that are null."""
    texts = {}
    for key, value in fields.items():
        if value is not None:
            items = as_list(value)
            texts[key] = ", ".join(
                item if isinstance(item, str) else json.dumps(item, ensure_ascii=False) for item in items
            )
    return texts


def _judge_entry(change: Transaction, before: Log, splice: Splice) -> _Addition:
    """Read back the entry that a splice has added to a log, and refuse it if it is unsound.

    It stands in for `Transaction.judge`. Only the entry is judged, so that adding to a long log stays quick.
    """
    path, after = before.path, change.draft.version
    lines = range(splice.line, splice.line + len(splice.inserted))
    if before.format == "jsonl":
        # A row means the same alone, and a long log takes a while to read.
        after, lines = change.draft.before.with_files({path: f"{splice.inserted[0]}\n".encode()}), range(1, 2)
    log, shift = log_of(after, path), splice.line - lines.start

    added = [entry for entry in log.entries if entry.line in lines or entry.last_line in lines]
    if before.shape != "file" and not (len(added) == 1 and added[0].line in lines):
        raise RefusedError(
            f"in `{path}` this would not read as one {before.shape}. Take headings and list marks out of "
            "the values, and close any code fence or comment that the file leaves open."
        )
    for entry, record in after.shared(Forgotten).come_back(log):
        if entry.line in lines:
            raise RefusedError(f"this entry was forgotten on {record.date}, so it may not come back.")
    findings = [
        finding._replace(line=finding.line + shift)
        for finding in _faults_of_text(change.checker, after, path)
        if finding.path == path and finding.line in lines
    ]
    of_flaws = {rule.id for rule in change.checker.rules if rule.reports_flaws}
    if any(finding.severity == "error" or finding.rule in of_flaws for finding in findings):
        raise RefusedError("the entry is refused, and nothing was written.", findings)
    fact = next((fact for fact, _ in log.facts if fact.line in lines), None)
    fact = fact and fact._replace(line=fact.line + shift, last_line=fact.last_line + shift)
    return _Addition(added[0].line + shift, fact, findings)


def _faults_of_text(checker: Checker, version: Version, path: str) -> tuple[Finding, ...]:
    """Run the rules that judge a file's own text, even if the config leaves the file out."""
    narrow = checker.with_rules(lambda rule: rule.judges == "text")
    assert narrow is not None
    version = version.with_config(version.config.including_everything())
    return narrow.judge(Check(version, only=frozenset([path]))).findings


def _new_entry(
    file: OpenFile, collection: Collection, fields: Mapping[str, object], now: datetime
) -> list[Splice]:
    """Return the edits that add the fields to a file, in that file's format."""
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

    record = new_record(log, fields, collection.schema, now)
    if log.format == "jsonl":
        lines = [as_line(record, like=last_line(log))]
    elif log.format == "markdown":
        lines = new_note(record)
    else:
        lines = json.dumps(record, ensure_ascii=False, indent=2).split("\n")
    return [Splice(len(file.saved.lines) + 1, 0, tuple(lines))]
