"""`forget`: removes a fact, and writes the record that lets that through the gates and keeps it out."""

from collections.abc import Iterator
from datetime import date

from memtend.config.settings import FORGOTTEN_PATH
from memtend.edit.arguments import one_line, refuse_leaks
from memtend.edit.cutting import Cut, cut_at_line, cut_of_fact
from memtend.edit.draft import Draft
from memtend.edit.forgotten_records import record_cuts, record_loss
from memtend.edit.remembering.retiring import retire
from memtend.edit.requests import drop_requests, left_to_the_owner
from memtend.edit.transaction import Transaction, transaction
from memtend.engine.checker import Checker
from memtend.facts.identity import key_of
from memtend.facts.places import holds, read_place
from memtend.facts.status import is_retraction_of
from memtend.facts.wording import described, listing, listing_after, with_listing
from memtend.model.errors import RefusedError, UsageError
from memtend.model.fact import HEIR_FORGOTTEN, RETIRED, Fact
from memtend.model.plan import FileChange, Outcome
from memtend.model.wording import counted, listed, quoted
from memtend.parse.definitions import definitions_in
from memtend.parse.text import decode
from memtend.repo.facts import facts_in_families, memory_files
from memtend.repo.log import excerpt, log_of
from memtend.repo.losses import lost_from
from memtend.repo.version import Version
from memtend.search.named import bare_line, fact_named

_WHAT_TO_COMMIT = f"`memtend sync` saves that together with `{FORGOTTEN_PATH}`."
_STILL_IN_HISTORY = (
    "Git's history still holds it, if it was ever committed, and so does every clone. "
    "Only rewriting history, as `git filter-repo` does, takes it out of there."
)


def forget(checker: Checker, name: str, reason: str, *, dry_run: bool) -> Outcome:
    reason = one_line(reason, "`--reason`")
    with transaction(checker, dry_run=dry_run) as change:
        draft = change.draft
        if change.has_read_outside and (fact := fact_named(draft.before, name, change.today)).pinned:
            refuse_leaks([reason])
            return left_to_the_owner(change, "forget", fact, None, reason)
        cuts = draft_forgetting(change, name, reason)
        gone = [fact for cut in cuts for fact in cut.facts]
        change.sync_core_memory()
        elsewhere = _lines_with(draft.version, gone[0].words) if gone else []
        plan = change.write()
        change.erase_the_forgotten()
    account = list(_describe(change, cuts[0], gone, elsewhere))
    return Outcome(plan, account, place=gone[0].place if gone else "", retired=tuple(gone))


def draft_forgetting(change: Transaction, name: str, reason: str) -> list[Cut]:
    """Take a fact out of the draft with all that goes with it, and add the records."""
    draft = change.draft
    cuts = _with_retired_copies(_cut_named(draft.before, name, change.today), change.today)
    cuts += _footnotes_of(cuts, change.today)
    gone = [fact for cut in cuts for fact in cut.facts]
    # The records go first: until the facts are gone too, `check --fix` can finish the job.
    banned = record_cuts(draft, cuts, reason, change.today)
    _remove(draft, cuts)
    _keep_the_others(change, gone)
    # A request's reason can tell what the fact said.
    ids = banned.intersection(fact.id for fact in gone)
    live = draft.before.config.live_path(cuts[0].log.path)
    drop_requests(
        draft, lambda row: row.deed != "seen" and ((row.id in ids and row.path == live) or row.by in ids)
    )
    return cuts


def forget_lost(checker: Checker, typed: str, base: str | None, reason: str, *, dry_run: bool) -> Outcome:
    """Record that the facts which have left a file were meant to."""
    workspace, reason = checker.workspace, one_line(reason, "`--reason`")
    workspace.required_git()
    with transaction(checker, dry_run=dry_run) as change:
        version = change.draft.before
        path = version.path_of(read_place(typed).path)
        facts = lost_from(version, path, version.at_commit(base) if base else None)
        if not facts:
            raise UsageError(f"no fact has left {quoted(path)} since {quoted(base or 'HEAD')}.")
        record_loss(change.draft, path, facts, reason, change.today)
        plan = change.write()
        change.erase_the_forgotten()
    if dry_run:
        return Outcome(plan, [])
    recorded = f"Recorded that {counted(len(facts), 'fact')} left `{path}` on purpose:"
    return Outcome(
        plan, [recorded, *listing(facts), _WHAT_TO_COMMIT, _STILL_IN_HISTORY], retired=tuple(facts)
    )


def _lines_with(version: Version, words: str) -> list[str]:
    """Return the lines of the memory on which some words stand."""
    texts = ((path, version.text(path)) for path in memory_files(version))
    return [
        f"{path}:{number}"
        for path, text in texts
        if words in text.content
        for number, line in enumerate(text.lines, 1)
        if holds(line, words)
    ]


def _cut_named(version: Version, name: str, today: date) -> Cut:
    line = bare_line(version, name)
    if line and line[0] == FORGOTTEN_PATH:
        raise RefusedError(f"`{FORGOTTEN_PATH}` is the record of what was forgotten. Edit it by hand.")
    if line:
        return cut_at_line(Draft(version).open(line[0]).log, line[1], today)
    fact = fact_named(version, name, today)
    return cut_of_fact(log_of(version, fact.path), fact, today)


def _with_retired_copies(cut: Cut, today: date) -> list[Cut]:
    """Return a cut together with those of its facts' retired copies, which have the same words."""
    version, cuts = cut.log.version, [cut]
    aliases = version.config.aliases
    retired = [fact for fact in facts_in_families(version, [cut.log.path], today) if fact.status in RETIRED]
    going = list(cut.facts)
    for fact in going:
        for other in retired:
            is_a_copy = (
                (other.words == fact.words and key_of(other) == key_of(fact))
                or is_retraction_of(other, fact, aliases)
                or is_retraction_of(fact, other, aliases)
            )
            if is_a_copy and other not in going:
                cuts.append(cut_of_fact(log_of(version, other.path), other, today))
                going += cuts[-1].facts
    return cuts


def _footnotes_of(cuts: list[Cut], today: date) -> list[Cut]:
    """Cut the footnotes that only the removed text uses, where each is a fact by itself."""
    found = []
    for log in dict.fromkeys(cut.log for cut in cuts if cut.log.format == "markdown"):
        going = [fact for cut in cuts for fact in cut.facts if fact.path == log.path]
        removed = "\n".join(log.text.span(fact.line, fact.last_line) for fact in going).lower()
        for label, lines in definitions_in(log.text.lines):
            if (
                label.startswith("[^")
                and 0 < removed.count(label) == log.text.content.lower().count(label) - 1
            ):
                span = (lines[0] + 1, lines[-1] + 1)
                own = (fact for fact, _ in log.facts if (fact.line, fact.last_line) == span)
                found += [cut_of_fact(log, fact, today) for fact in own]
    return found


def _remove(draft: Draft, cuts: list[Cut]) -> None:
    for path in dict.fromkeys(cut.log.path for cut in cuts):
        file = draft.open(path)
        remaining = file.saved.edited(cut.edit for cut in cuts if cut.log.path == path)
        is_emptied = file.log.shape == "file" and not "".join(remaining.lines).strip()
        draft.put(path, None if is_emptied else remaining.encoded())


def _keep_the_others(change: Transaction, gone: list[Fact]) -> None:
    """Keep retired what a forgotten row had superseded, and refuse a draft that changes other facts."""
    for old, new in change.diff().changed:
        if old.status in RETIRED and new.status not in RETIRED:
            retire(change.draft, new, old.status, HEIR_FORGOTTEN, None, change.now)
    changes = change.diff()
    ids = {fact.id for fact in gone}
    harmed = [fact for fact in changes.removed if fact.id not in ids]
    harmed += [old for old, new in changes.changed if (old.status, old.expires) != (new.status, new.expires)]
    added = (fact for fact in changes.added if fact.status not in RETIRED)
    if said_again := [fact for fact in added if any(holds(fact.words, other.words) for other in gone)]:
        opening = "the note's front matter says the same, so nothing was removed. Take it out of there first:"
        raise RefusedError(with_listing(opening, said_again))
    if harmed:
        raise RefusedError(with_listing("that would change other facts too, so nothing was removed:", harmed))


def _describe(change: Transaction, named: Cut, gone: list[Fact], elsewhere: list[str]) -> Iterator[str]:
    verb = "Would remove" if change.dry_run else "Removed"
    if gone:
        yield f"{verb}: {described(gone[0])}"
    else:
        yield f"{verb} from `{named.log.path}`: {excerpt(named.entries[0])}"
    yield from listing_after("With it:", gone[1:])
    if elsewhere:
        yield f"The same words stay at {listed(elsewhere, limit=10)}."
    if change.dry_run:
        return
    for file in change.draft.plan:
        if file.path == named.log.path:
            yield from _describe_unused_footnotes(file)
    yield from change.core_memory_notice()
    if change.checker.workspace.git:
        yield from (_WHAT_TO_COMMIT, _STILL_IN_HISTORY)


def _describe_unused_footnotes(change: FileChange) -> Iterator[str]:
    """Name the footnotes whose last use a change takes out."""
    before, after = (
        decode(content or b"", "replace").lower() for content in (change.expected, change.content)
    )
    for definition in definitions_in(after.split("\n")):
        if (
            definition.label.startswith("[^")
            and before.count(definition.label) > after.count(definition.label) == 1
        ):
            place = f"{change.path}:{definition.lines[0] + 1}"
            yield f"Its footnote is still at `{place}`. Forget that too, if it must go."
