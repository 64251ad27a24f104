"""`add`: writes one new entry, if the commit gate would let it through."""

import json
from collections.abc import Mapping
from datetime import date, datetime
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
from memtend.parse.file_kinds import format_of
from memtend.repo.log import log_of
from memtend.repo.logs.forgotten import Forgotten


class Addition(NamedTuple):
    line: int
    fact: Fact | None
    """The first one in the entry."""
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
    fields = cleaned_fields(fields)
    with transaction(checker, today, dry_run=dry_run) as change:
        version = change.draft.before
        collection = version.config.collection_named(name)
        path = destination(version, collection, _as_texts(fields), file and version.path_of(file))
        line, fact, findings = draft_addition(change, collection, path, fields)
        of_flaws = {rule.id for rule in checker.rules if rule.reports_flaws}
        if any(each.severity == "error" or each.rule in of_flaws for each in findings):
            raise RefusedError("the entry is refused, and nothing was written.", findings)
        findings += _said_before(checker, change.draft, path)
        change.sync_core_memory()
        plan = change.write()
    place = fact.place if fact else f"{path}:{line}"
    if dry_run:
        return Outcome(plan, [], Result(tuple(findings)), place=place)
    ignored = " Git ignores that file, so no commit will hold it." * version.is_left_out_by_git(path)
    is_a_lesson = fact is not None and "learning" in fields
    nearest = change.nearest_to([fact], fact.agent) if fact and is_a_lesson else []
    account = [f"Added {place}.{ignored}", *change.core_memory_notice(), *ask_if_still_true(nearest)]
    return Outcome(plan, account, Result(tuple(findings)), place=place, echoes=tuple(nearest))


def _said_before(checker: Checker, draft: Draft, path: str) -> tuple[Finding, ...]:
    narrow = checker._replace(select=("duplicate",))
    judged = narrow.judge(Check(draft.version, (draft.before.snapshot,), frozenset([path])))
    return tuple(finding for finding in judged.findings if finding.new)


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


def draft_addition(
    change: Transaction, collection: Collection, path: str, fields: Mapping[str, object]
) -> Addition:
    """Only the new entry is judged, so that adding to a long log stays quick."""
    checker, draft, version = change.checker, change.draft, change.draft.before
    file = draft.open(path)
    splices = _written(file, collection, fields, change.now)
    draft.edit(path, splices)
    (first, _, inserted), *_ = splices
    # A row of JSONL means the same alone, and a long log takes a while to read.
    is_alone = file.log.format == "jsonl"
    after = version.with_files({path: f"{inserted[0]}\n".encode()}) if is_alone else draft.version
    lines = range(1, 2) if is_alone else range(first, first + len(inserted))

    added = [each for each in log_of(after, path).entries if each.last_line in lines or each.line in lines]
    if file.log.shape != "file" and [each.line in lines for each in added] != [True]:
        raise RefusedError(
            f"in `{path}` this would not read as one {file.log.shape}. Take headings and list marks out of "
            "the values, and close any code fence or comment that the file leaves open."
        )
    for entry, record in after.shared(Forgotten).come_back(log_of(after, path)):
        if entry.line in lines:
            raise RefusedError(f"this entry was forgotten on {record.date}, so it may not come back.")
    narrow = checker.with_rules(lambda rule: rule.judges == "text")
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
    facts = (fact for fact, _ in log_of(after, path).facts if fact.line in lines)
    fact = next(
        (each._replace(line=each.line + shift, last_line=each.last_line + shift) for each in facts), None
    )
    return Addition(added[0].line + shift, fact, findings)


def _written(
    file: OpenFile, collection: Collection, fields: Mapping[str, object], now: datetime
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

    record = new_record(log, fields, collection.schema, now)
    if log.format == "jsonl":
        lines = [as_line(record, like=last_line(log))]
    elif log.format == "markdown":
        lines = new_note(record)
    else:
        lines = json.dumps(record, ensure_ascii=False, indent=2).split("\n")
    return [Splice(len(file.saved.lines) + 1, 0, tuple(lines))]
