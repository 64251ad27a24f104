"""`undo`: one fact's last change, a commit, or what one agent did since a day."""

import re
from collections.abc import Iterator
from datetime import date

from memtend.edit.forgotten_records import add_record, earlier_versions
from memtend.edit.requests import drop_requests
from memtend.edit.transaction import Transaction, transaction
from memtend.edit.undoing.commits import sides_of
from memtend.edit.undoing.marks import UNDONE, Marks, left_retired
from memtend.edit.undoing.whole_commit import undo_commit
from memtend.engine.checker import Checker
from memtend.facts.diff import Diff
from memtend.facts.status import ids_of, retirements_of
from memtend.facts.wording import described
from memtend.model.errors import RefusedError, UsageError
from memtend.model.fact import RETIRED, Fact
from memtend.model.finding import Result
from memtend.model.plan import Outcome
from memtend.model.regex import regex
from memtend.model.wording import listed
from memtend.parse.file_kinds import format_of
from memtend.parse.text import digest
from memtend.repo.facts import facts_of, holds_facts, memory_files
from memtend.repo.log import log_of
from memtend.repo.logs.forgotten import Forgotten, Record
from memtend.repo.losses import replacements
from memtend.repo.of_the_kit import without_the_kits
from memtend.repo.review import REQUESTS
from memtend.repo.tracing import trace
from memtend.search.named import fact_named

_MAY_BE_A_COMMIT = regex(r"(?:[0-9a-f]{7,64}|HEAD|@)(?:[~^]\d*)*")
_PAST_TENSE = {
    "bring back": "Brought back",
    "take out": "Took out",
    "retract": "Retracted",
    "put back as it was": "Put back as it was",
}


def undo(
    checker: Checker, name: str | None, agent: str | None, since: date | None, *, dry_run: bool
) -> Outcome:
    if bool(name) == bool(agent) or bool(agent) != bool(since):
        raise UsageError("name a fact or a commit, or give both `--agent` and `--since`.")
    with transaction(checker, dry_run=dry_run) as change:
        git, marks = checker.workspace.git, Marks(change)
        commit = git.commit_id(name) if name and git and _MAY_BE_A_COMMIT.fullmatch(name) else None
        left: list[str] = []
        if commit:
            left = undo_commit(change, marks, commit)
        elif name:
            _undo_fact(change, marks, fact_named(change.draft.before, name, change.today))
        elif agent and since:
            left = _undo_agent(change, marks, agent.casefold(), since)
        change.sync_core_memory(also_from=change.draft.paths)
        changes = change.diff()
        _record_undoing(change, changes)
        # If a pin that is back goes again, that is a new change for the owner to see.
        back = {new.id for _, new in changes.changed if new.status not in RETIRED}
        drop_requests(
            change.draft, lambda row: (row.deed, row.reason) == ("seen", "unpinned") and row.id in back
        )
        warnings = change.judge()
        plan = change.write()
    account = list(_describe(changes, dry_run=dry_run))
    if plan:
        paths = listed([file.path for file in plan])
        account.append(f"{'It would change' if dry_run else 'Changed'} {paths}.")
    elif not account:
        account.append("There is nothing to take back.")
    retired = (new for old, new in changes.changed if new.status in RETIRED)
    return Outcome(plan, [*account, *left], Result(tuple(warnings)), retired=(*retired, *changes.removed))


def _undo_fact(change: Transaction, marks: Marks, fact: Fact) -> None:
    if fact.status in RETIRED:
        _bring_back(marks, fact)
        return
    if marks.unmark(fact):
        return
    if successor := marks.undone_successor(fact):
        _bring_back(marks, successor)
        return
    if _put_back_its_wording(change, fact):
        return
    # A fact that an undo has brought back did not supersede anything just now.
    events = trace(change.draft.before, [fact])[0] if change.checker.workspace.git else []
    was_brought_back = any(event.deed == "retracted" for event in events)
    olds = [old for pointer in fact.supersedes for old in marks.with_id(pointer) if old.status in RETIRED]
    old = None if was_brought_back else min(olds, key=lambda old: old.path != fact.path, default=None)
    if old and all(other.id == fact.id for other in marks.stand_ins(old)):
        marks.restore(old)
    marks.withdraw(fact, old)


def _bring_back(marks: Marks, fact: Fact) -> None:
    successors = marks.successors(fact)
    if later := [heir for heir in marks.heirs(fact) if heir not in successors and heir.status not in RETIRED]:
        raise RefusedError(f"its successor has been superseded since. Undo that first: {described(later[0])}")
    superseded = re.findall(rf"^{UNDONE}; it superseded (\w{{12}})", fact.reason)
    if again := [
        twin for twin in marks.written_again(fact) if twin not in successors and twin.id not in superseded
    ]:
        raise RefusedError(f"it has been written again since, and holds: {described(again[0])}")
    marks.restore(fact)
    for successor in successors:
        marks.withdraw(successor, fact)
    for old_id in superseded:
        for old in marks.with_id(old_id)[:1]:
            marks.supersede_again(old)


def _put_back_its_wording(change: Transaction, fact: Fact) -> bool:
    """If a fact came about by an edit of another, put that one back. Tell whether it did."""
    version = change.draft.before
    if not version.snapshot.tips or format_of(fact.path) != "markdown":
        return False
    events = trace(version, [fact])[0]
    commit = events[0].commit if events else ""
    before, after = sides_of(version, commit) if commit else (version.tips[0], version)
    old_log = log_of(before, fact.path)
    edits = replacements(old_log, log_of(after, fact.path))
    olds = [old for new, olds in edits.items() if new.id == fact.id for old in olds]
    if len(olds) != 1 or olds[0].line in version.shared(Forgotten).lines_in(old_log):
        return False
    if fact.text != fact.words and fact.agent != olds[0].agent:
        # Another's signature makes it a fact of its own, however like the other it is.
        return False
    change.draft.rewrite(fact, old_log.entry_on(olds[0].line, olds[0].last_line).text)
    return True


def _undo_agent(change: Transaction, marks: Marks, agent: str, since: date) -> list[str]:
    """Retract what an agent wrote and restore what it retired. Return what to say of what has to stay."""
    version = change.draft.before
    found = without_the_kits(version, facts_of(version, memory_files(version), change.today))
    facts, left = [fact for fact, _ in found], []
    pointing = [fact for fact in facts if fact.supersedes]

    def is_its_deed(who: str | None, day: date | None) -> bool:
        return who == agent and day is not None and day >= since

    restored: dict[str, Fact] = {}
    for fact in facts:
        deeds = retirements_of(fact, pointing, version.config.aliases)
        if deeds and all(is_its_deed(*deed) for deed in deeds) and not is_its_deed(fact.agent, fact.date):
            if not all(is_its_deed(other.agent, other.date) for other in marks.stand_ins(fact)):
                left.append(left_retired(fact))
            else:
                marks.restore(fact)
                restored |= dict.fromkeys(ids_of(fact, version.config.aliases), fact)
    for fact in facts:
        if fact.status not in RETIRED and is_its_deed(fact.agent, fact.date):
            try:
                marks.withdraw(fact, next(filter(None, map(restored.get, fact.supersedes)), None))
            except RefusedError as refusal:
                left.append(str(refusal))
    drop_requests(
        change.draft, lambda row: row.deed in REQUESTS and is_its_deed(row.agent.casefold(), row.day)
    )
    return left


def _record_undoing(change: Transaction, changes: Diff) -> None:
    """Add the records that let the gates accept what a draft takes out of notes and logs."""
    draft = change.draft
    for path in [file.path for file in draft.plan if holds_facts(draft.before, file.path)]:
        old, new = log_of(draft.before, path), log_of(draft.version, path)
        parts = {fact.id for fact in changes.removed if fact.path == path}
        if draft.before.config.is_append_only(path):
            texts = {entry.text for entry in new.entries}
            gone = [entry for entry in old.entries if entry.text not in texts]
            parts.update(entry.exact_hash for entry in gone)
            parts.update(earlier.exact_hash for earlier, _ in earlier_versions(old, gone) if gone)
        if parts and draft.before.snapshot.tips:
            name = digest(UNDONE, *draft.before.snapshot.tips, *sorted(parts))
            live = draft.before.config.live_path(path)
            add_record(
                draft, Record(str(change.today), live, name, UNDONE, parts=tuple(sorted(parts)), undone=True)
            )


def _describe(changes: Diff, *, dry_run: bool) -> Iterator[str]:
    deeds = [("bring back", fact) for fact in changes.added if fact.status not in RETIRED]
    deeds += [("take out", fact) for fact in changes.removed if fact.status not in RETIRED]
    for old, new in changes.changed:
        if (old.status in RETIRED) == (new.status in RETIRED):
            deeds.append(("put back as it was", new))
        else:
            deeds.append(("retract" if new.status in RETIRED else "bring back", new))
    for verb, fact in deeds:
        opening = f"Would {verb}" if dry_run else _PAST_TENSE[verb]
        yield f"{opening}: {described(fact)}"
