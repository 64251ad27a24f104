"""`review --accept` and `--reject`: the owner's word on something that waits."""

import re
from collections.abc import Sequence
from datetime import date

from memtend.config.settings import REVIEW_PATH
from memtend.edit.forget import draft_forgetting
from memtend.edit.new_record import as_line
from memtend.edit.remembering.remember import files_for_pins
from memtend.edit.remembering.retiring import retire
from memtend.edit.requests import add_request
from memtend.edit.transaction import NOT_IN_THIS_TURN, Transaction, transaction
from memtend.edit.undoing.marks import Marks
from memtend.engine.checker import Checker
from memtend.facts.wording import described, listing_after
from memtend.model.errors import RefusedError, UsageError
from memtend.model.fact import RETIRED, Fact
from memtend.model.finding import Result, Splice
from memtend.model.plan import Outcome
from memtend.parse.file_kinds import format_of
from memtend.parse.status import CANDIDATE_WORDS
from memtend.repo.facts import facts_in_families
from memtend.repo.review import Request, awaiting, requests_in
from memtend.search.named import fact_named

_CANDIDATE = f"(?:{'|'.join(CANDIDATE_WORDS)})"


def decide(checker: Checker, name: str, *, accepts: bool, dry_run: bool) -> Outcome:
    with transaction(checker, checker.today, dry_run=dry_run) as change:
        draft, version = change.draft, change.draft.before
        if accepts and change.has_read_outside:
            raise RefusedError(NOT_IN_THIS_TURN)
        fact = fact_named(version, name, change.today)
        kinds = [item.kind for item in awaiting(version, change.today) if item.fact.place == fact.place]
        if not kinds:
            raise UsageError(f"nothing about {fact.place} awaits review. `memtend review` lists what does.")
        kind, rows = kinds[0], requests_in(version)
        own = {
            line: request
            for line, request in rows.items()
            if (request.by == fact.id if kind == "candidate" else request.is_about(fact, version))
            and request.deed == kind.replace("candidate", "supersede").removeprefix("request-")
        }
        if own:
            draft.edit(REVIEW_PATH, [Splice(line, 1, ()) for line in own])
        if accepts:
            _accept(change, kind, fact, list(own.values()))
        elif kind == "candidate":
            retire(draft, fact, "retracted", "rejected at a review", None, change.now)
        elif not own:
            raise UsageError(f"that has happened already. `memtend undo {fact.place}` takes it back.")
        gains_a_pin = accepts and (kind == "request-pin" or (kind == "candidate" and fact.pinned))
        change.sync_core_memory(files_for_pins(draft) if gains_a_pin else (), also_from=[fact.path])
        retired = [new for _, new in change.diff().changed if new.status in RETIRED and new.id != fact.id]
        warnings = change.judge()
        plan = change.write()
        if accepts and kind == "request-forget" and not dry_run:
            checker.reader.erase()
    verb = ("Would accept", "Accepted") if accepts else ("Would reject", "Rejected")
    account = [f"{verb[not dry_run]} ({kind}): {described(fact)}", *listing_after("It supersedes:", retired)]
    return Outcome(plan, account, Result(tuple(warnings)), place=fact.place, retired=tuple(retired))


def _accept(change: Transaction, kind: str, fact: Fact, requests: Sequence[Request]) -> None:
    draft, reason = change.draft, requests[0].reason if requests else ""
    if kind == "candidate":
        _let_it_hold(change, fact, requests)
    elif kind == "request-retract":
        retire(draft, fact, "retracted", reason, requests[0].agent or None, change.now)
    elif kind == "request-forget":
        draft_forgetting(change, fact.place, reason)
    elif kind == "request-pin":
        _with_fields(change, fact, pinned=True)
    if fact.pinned or kind == "request-pin":
        is_gone = kind in ("request-retract", "request-forget", "unpinned")
        add_request(draft, "seen", fact, None, change.today, "unpinned" if is_gone else "pinned")


def _let_it_hold(change: Transaction, fact: Fact, requests: Sequence[Request]) -> None:
    marks = Marks(change)
    text = re.sub(
        rf"(?i)((?:status|상태|状態)\W{{1,5}}){_CANDIDATE}(?!.*status)", r"\1reviewed", marks.text_of(fact)
    )
    marks.rewrite(fact, text)
    _with_fields(change, fact, reviewed_by="owner", supersedes=requests[0].id if requests else None)
    now = facts_in_families(change.draft.version, [fact.path], date.min)
    if not any((other.path, other.line, other.status) == (fact.path, fact.line, "live") for other in now):
        raise RefusedError(f"{fact.place} is a candidate by a field elsewhere. Set its `status` by hand.")
    for request in requests:
        # In its own note, the pointer has retired the old fact already, but has not struck it through.
        olds = facts_in_families(change.draft.before, [request.path], date.min)
        for old in (
            old for old in olds if request.is_about(old, change.draft.before) and old.status == "live"
        ):
            if (format_of(old.path), request.path) != ("jsonl", fact.path):
                retire(
                    change.draft,
                    old,
                    "superseded",
                    request.reason or "see the newer fact",
                    fact.agent,
                    change.now,
                )
            if old.pinned:
                add_request(change.draft, "seen", old, None, change.today, "unpinned")
            break


def _with_fields(change: Transaction, fact: Fact, **fields: str | bool | None) -> None:
    """Add some fields to a fact, and leave its words alone."""
    marks, given = Marks(change), {name: value for name, value in fields.items() if value}
    text = marks.text_of(fact).rstrip()
    if format_of(fact.path) == "jsonl":
        marks.rewrite(fact, f"{text[:-1]},{as_line(given)[1:]}")
    elif text.lstrip().startswith("|"):
        raise RefusedError(
            f"{fact.place} is a table's row. Give it a column for `{next(iter(given))}` by hand."
        )
    else:
        added = ", ".join(f"{name}: {str(value).lower()}" for name, value in given.items())
        is_signed = text.endswith(")") and re.search(r"\((?:agent|source|status): [^()]*\)$", text)
        marks.rewrite(fact, f"{text[:-1]}, {added})" if is_signed else f"{text} ({added})")
