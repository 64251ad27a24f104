"""`review --accept` and `--reject`: the owner's word on something that waits."""

import re
from collections.abc import Sequence
from datetime import date

from memtend.edit.draft import Draft
from memtend.edit.forget import draft_forgetting
from memtend.edit.new_record import as_line
from memtend.edit.remembering.remember import files_for_pins
from memtend.edit.remembering.retiring import reason_for_superseding, retire
from memtend.edit.requests import add_request, drop_requests
from memtend.edit.transaction import NOT_IN_THIS_TURN, Transaction, transaction
from memtend.engine.checker import Checker
from memtend.facts.identity import key_of
from memtend.facts.wording import described, listing_after
from memtend.model.errors import RefusedError, UsageError
from memtend.model.fact import RETIRED, Fact
from memtend.model.finding import Result
from memtend.model.plan import Outcome
from memtend.parse.file_kinds import format_of
from memtend.parse.status import CANDIDATE_WORDS
from memtend.repo.facts import facts_in_families
from memtend.repo.log import log_of
from memtend.repo.review import REJECTED, Request, awaiting, requests_in
from memtend.search.named import fact_named

_CANDIDATE = f"(?:{'|'.join(CANDIDATE_WORDS)})"


def decide(checker: Checker, name: str, *, accepts: bool, dry_run: bool) -> Outcome:
    with transaction(checker, dry_run=dry_run) as change:
        draft, version = change.draft, change.draft.before
        if accepts and change.has_read_outside:
            raise RefusedError(NOT_IN_THIS_TURN)
        fact = fact_named(version, name, change.today)
        kinds = [item.kind for item in awaiting(version, change.today) if item.fact.place == fact.place]
        if not kinds:
            raise UsageError(f"nothing about {fact.place} awaits review. `memtend review` lists what does.")
        kind, own = kinds[0], _requests_for(change, kinds[0], fact)
        # A rejection can be undone, and the candidate then supersedes what it did.
        if accepts or kind != "candidate":
            drop_requests(draft, own.__contains__)
        if accepts:
            _accept(change, kind, fact, own)
        elif kind == "candidate":
            retire(draft, fact, "retracted", REJECTED, None, change.now)
        elif not own:
            raise UsageError(f"that has happened already. `memtend undo {fact.place}` takes it back.")
        gains_a_pin = accepts and (kind == "request-pin" or (kind == "candidate" and fact.pinned))
        change.sync_core_memory(files_for_pins(draft) if gains_a_pin else (), also_from=[fact.path])
        retired = [new for _, new in change.diff().changed if new.status in RETIRED and new.id != fact.id]
        warnings = change.judge()
        plan = change.write()
        if accepts and kind == "request-forget":
            change.erase_the_forgotten()
    would, did = ("Would accept", "Accepted") if accepts else ("Would reject", "Rejected")
    opening = f"{would if dry_run else did} ({kind}): {described(fact)}"
    account = [opening, *listing_after("It supersedes:", retired)]
    return Outcome(plan, account, Result(tuple(warnings)), place=fact.place, retired=tuple(retired))


def _requests_for(change: Transaction, kind: str, fact: Fact) -> list[Request]:
    version = change.draft.before
    rows = requests_in(version).values()
    if kind == "candidate":
        return [row for row in rows if (row.deed, row.by) == ("supersede", fact.id)]
    family = facts_in_families(version, [fact.path], change.today)
    meant = ((row, row.meant_among(family, version)) for row in rows if f"request-{row.deed}" == kind)
    return [row for row, other in meant if other and other.place == fact.place]


def _accept(change: Transaction, kind: str, fact: Fact, requests: Sequence[Request]) -> None:
    draft, reason = change.draft, requests[0].reason if requests else ""
    if kind == "candidate":
        _let_it_hold(change, fact, requests)
    elif kind == "request-retract":
        retire(draft, fact, "retracted", reason, requests[0].agent or None, change.now)
    elif kind == "request-forget":
        draft_forgetting(change, fact.place, reason)
    elif kind == "request-pin":
        _add_fields(draft, fact, pinned=True)
    if fact.pinned or kind == "request-pin":
        is_gone = kind in ("request-retract", "request-forget", "unpinned")
        add_request(draft, "seen", fact, None, change.today, "unpinned" if is_gone else "pinned")


def _let_it_hold(change: Transaction, fact: Fact, requests: Sequence[Request]) -> None:
    draft, before = change.draft, change.draft.before
    meant = (row.meant_among(facts_in_families(before, [row.path], date.min), before) for row in requests)
    olds = {old: row for old, row in zip(meant, requests, strict=True) if old and old.status == "live"}
    for twin in facts_in_families(before, [fact.path], date.min):
        is_the_same = (key_of(twin), twin.kind, twin.repo) == (key_of(fact), fact.kind, fact.repo)
        if is_the_same and twin.status == "live" and twin not in olds:
            raise RefusedError(f"{twin.place} says that already, so `memtend review --reject` this one.")
    # Its own words may tell of a candidate too, so it is the last that is the field.
    field = rf"(?is)(.*(?:status|상태|状態)\W{{1,5}}){_CANDIDATE}"
    draft.rewrite(fact, re.sub(field, r"\1reviewed", draft.text_of(fact), count=1))
    _add_fields(draft, fact, reviewed_by="owner", supersedes=requests[0].id if requests else None)
    now = facts_in_families(draft.version, [fact.path], date.min)
    if not any((other.path, other.line, other.status) == (fact.path, fact.line, "live") for other in now):
        raise RefusedError(f"{fact.place} is a candidate by a field elsewhere. Set its `status` by hand.")
    for old, request in olds.items():
        # In its own note, the pointer has retired the old fact already, but has not struck it through.
        if (format_of(old.path), request.path) != ("jsonl", fact.path):
            reason = reason_for_superseding(old, fact, request.reason)
            retire(draft, old, "superseded", reason, fact.agent, change.now)
        if old.pinned:
            add_request(draft, "seen", old, None, change.today, "unpinned")


def _add_fields(draft: Draft, fact: Fact, **fields: str | bool | None) -> None:
    """Add some fields to a fact, and leave its words alone."""
    given = {name: value for name, value in fields.items() if value}
    text = draft.text_of(fact).rstrip()
    if format_of(fact.path) == "jsonl":
        record = log_of(draft.version, fact.path).parsed(text)
        draft.rewrite(fact, as_line({**record, **given}, like=text))
    elif text.lstrip().startswith("|"):
        raise RefusedError(
            f"{fact.place} is a table's row. Give it a column for `{next(iter(given))}` by hand."
        )
    else:
        added = ", ".join(f"{name}: {str(value).lower()}" for name, value in given.items())
        is_signed = text.endswith(")") and re.search(r"\((?:agent|source|status): [^()]*\)$", text)
        # A later pin has brackets of its own, by which `undo` knows it.
        is_within = is_signed and "pinned" not in given
        draft.rewrite(fact, f"{text[:-1]}, {added})" if is_within else f"{text} ({added})")
