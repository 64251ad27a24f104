"""Takes back what one commit did to each fact, wherever that is now, and leaves what was done to it later."""

from collections.abc import Iterator
from datetime import date

from memtend.config.settings import FORGOTTEN_PATH, RECORD_PATHS
from memtend.edit.requests import drop_requests
from memtend.edit.transaction import Transaction
from memtend.edit.undoing.commits import sides_of, without_commit
from memtend.edit.undoing.marks import Marks, left_retired
from memtend.facts.diff import Diff, diff
from memtend.facts.status import retirement_of
from memtend.facts.wording import described
from memtend.model.errors import RefusedError
from memtend.model.fact import RETIRED, Fact
from memtend.model.wording import listed
from memtend.parse.inline import STRIKE_MARK
from memtend.repo.facts import facts_in_families, holds_facts
from memtend.repo.log import log_of
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.logs.removal import removal
from memtend.repo.version import Version


def undo_commit(change: Transaction, marks: Marks, commit: str) -> list[str]:
    """Reverse a commit's changes to memory, and return what to say of those that stay."""
    draft, version = change.draft, change.draft.before
    if not any(version.workspace.required_git().is_ancestor(commit, tip) for tip in version.snapshot.tips):
        raise RefusedError(f"{commit[:12]} is not on this branch. If it is the remote's, run `memtend sync`.")
    before, after = sides_of(version, commit)
    changed = [path for path in after.snapshot.differences(before.snapshot) if path != FORGOTTEN_PATH]
    paths = [path for path in changed if holds_facts(version, path)]
    done = diff(_facts(before, paths), _facts(after, paths))
    now_of = _as_they_are_now(version, after, [*done.added, *(new for _, new in done.changed)])
    written = [*done.added, *(new for old, new in done.changed if old.status != "live")]
    added = {fact: now_of[fact] for fact in written if fact.status not in RETIRED and fact in now_of}
    struck = [new for old, new in done.changed if new.status in RETIRED and old.status not in RETIRED]
    retired = {fact: now_of[fact] for fact in struck if fact in now_of}
    replaced = [fact for fact in retired.values() if set(marks.stand_ins(fact)).difference(added.values())]
    returning = [
        now
        for then, now in retired.items()
        if now not in replaced and _mark(after, then) == _mark(version, now)
    ]

    for path, content in without_commit(version, commit, paths.__contains__).items():
        draft.open(path)
        draft.put(path, content)
    _refuse_to_revive_what_it_only_moved(change, done)
    _cut_copies(change, {now.id for then, now in now_of.items() if now.path != then.path})
    _keep_the_others_retired(change, marks, returning)
    # The files alone do not show all: facts and rows may have been moved or rotated since.
    left = list(_restore(change, marks, returning))
    for then, now in added.items():
        if now.path != then.path:
            marks.withdraw(now)
    left += map(left_retired, replaced)
    forgotten = {mark for record in version.shared(Forgotten).records for mark in record.facts}
    drop_requests(draft, lambda request: request.deed != "seen" and request.id in forgotten)
    if forgotten.intersection(fact.id for fact in (*done.removed, *struck)):
        left.append("What was forgotten stays out.")
    if others := [path for path in changed if path not in paths]:
        left.append(f"Left alone, as no memory: {listed(others)}. `git revert` takes those back.")
    return left


def _facts(version: Version, paths: list[str]) -> list[Fact]:
    return facts_in_families(version, [path for path in paths if path not in RECORD_PATHS], date.min)


def _as_they_are_now(version: Version, then: Version, facts: list[Fact]) -> dict[Fact, Fact]:
    """Pair some of an earlier version's facts with what they have become, in whichever file."""
    paths = [fact.path for fact in facts]
    became = dict(diff(_facts(then, paths), _facts(version, paths)).pairs)
    if not became.keys() >= set(facts):
        paths += [path for path in version.changed_since(then) if holds_facts(version, path)]
        became = dict(diff(_facts(then, paths), _facts(version, paths)).pairs)
    return {fact: became[fact] for fact in facts if fact in became}


def _mark(version: Version, fact: Fact) -> tuple[object, ...]:
    """Return what tells one retirement of a fact from another."""
    return fact.status, fact.reason, retirement_of(fact, _facts(version, [fact.path]), version.config.aliases)


def _refuse_to_revive_what_it_only_moved(change: Transaction, done: Diff) -> None:
    moved = {old.id for old, _ in done.moved} - {fact.id for fact in done.removed}
    for fact in change.diff().added:
        if fact.id in moved and fact.status not in RETIRED:
            raise RefusedError(f"it moved a fact that has changed since. Undo that first: {described(fact)}")


def _cut_copies(change: Transaction, ids: set[str]) -> None:
    """Take out what the files' reversal has put back in its old file, though it is in another now."""
    for fact in sorted(change.diff().added, key=lambda fact: -fact.line):
        if fact.id in ids:
            entry = log_of(change.draft.version, fact.path).entry_on(fact.line, fact.last_line)
            change.draft.edit(fact.path, [removal(entry)])


def _keep_the_others_retired(change: Transaction, marks: Marks, returning: list[Fact]) -> None:
    """Retire again what the files' reversal has revived, though another change had retired it too."""
    handled = set(returning)

    def is_revived(old: Fact, new: Fact) -> bool:
        is_unstruck = bool(STRIKE_MARK.search(old.text)) and not STRIKE_MARK.search(new.text)
        return old.status in RETIRED and old not in handled and (new.status not in RETIRED or is_unstruck)

    # The outermost goes first, since what is nested in it is retired with it.
    while revived := [pair for pair in change.diff().pairs if is_revived(*pair)]:
        was, now = min(revived, key=lambda pair: pair.new.line)
        marks.keep_retired(was, now)
        handled.add(was)


def _restore(change: Transaction, marks: Marks, facts: list[Fact]) -> Iterator[str]:
    for fact in facts:
        pairs = diff(
            _facts(change.draft.before, [fact.path]), _facts(change.draft.version, [fact.path])
        ).pairs
        if (now := dict(pairs).get(fact)) and now.status in RETIRED:
            try:
                marks.restore(now)
            except RefusedError as refusal:
                yield str(refusal)
