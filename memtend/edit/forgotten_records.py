"""Writes the records that let a removal through the gates, and that keep a forgotten fact out."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain

from memtend.config.settings import FORGOTTEN_PATH
from memtend.edit.cutting import Cut
from memtend.edit.draft import Draft
from memtend.edit.new_record import as_line
from memtend.facts.identity import key_of, key_of_words
from memtend.leaks.credentials import find_credentials
from memtend.model.errors import RefusedError
from memtend.model.fact import Fact
from memtend.parse.signatures import import_key
from memtend.repo.facts import facts_in_families
from memtend.repo.log import Log, LogEntry, log_of
from memtend.repo.logs.forgotten import Forgotten, Record
from memtend.repo.logs.pairing import pair
from memtend.repo.references.resolve import families


def record_cuts(draft: Draft, cuts: list[Cut], reason: str, today: date) -> set[str]:
    """Add a record for each cut. Return the ids and keys that they ban: those of no fact that stays."""
    gone = [fact for cut in cuts for fact in cut.facts]
    staying = set(facts_in_families(draft.before, [cuts[0].log.path], today)) - set(gone)
    banned = _ids_and_keys(gone) - _ids_and_keys(staying)
    for cut in cuts:
        add_record(draft, _record_of(cut, cuts, banned, reason, today))
    return banned


def record_loss(draft: Draft, path: str, facts: Sequence[Fact], reason: str, today: date) -> None:
    """Add a record that excuses the loss of some facts. It does not ban them from being written again."""
    main, *others = dict.fromkeys(fact.id for fact in sorted(facts, key=lambda fact: -len(fact.text)))
    others += filter(None, (import_key(fact.text) for fact in facts))
    live = draft.version.config.live_path(path)
    add_record(draft, Record(today.isoformat(), live, main, reason, parts=tuple(sorted(others))))


def add_record(draft: Draft, record: Record) -> None:
    if found := find_credentials(record.reason):
        raise RefusedError(f"the reason holds {found[0].name}. Say why without it.")
    if draft.before.is_left_out_by_git(FORGOTTEN_PATH):
        raise RefusedError(f"git ignores `{FORGOTTEN_PATH}`. Take it out of `.gitignore`.")
    if record not in draft.open(FORGOTTEN_PATH).log.version.shared(Forgotten).records:
        draft.append(FORGOTTEN_PATH, as_line(record.as_json()))


def earlier_versions(log: Log, entries: list[LogEntry]) -> Iterator[tuple[LogEntry, LogEntry]]:
    """Yield entries as HEAD and the remote have them, each with the entry that it is now."""
    # The gates compare with those commits, where an entry may have other words.
    version, workspace = log.version, log.version.workspace
    seen = set()
    for commit in (*workspace.parents, *workspace.remote_tips()):
        earlier = version.at_commit(commit)
        paths = earlier.shared(families).get(version.config.live_path(log.path), [])
        paths = [path for path in paths if path == log.path or version.config.live_path(path) == path]
        state = tuple(earlier.snapshot.nodes[path] for path in paths)
        if state not in seen:
            seen.add(state)
            live = log_of(version, version.config.live_path(log.path))
            successors, losses = pair(version, [log_of(earlier, path) for path in paths], list({log, live}))
            yield from ((old, new) for old, new in successors.items() if new in entries)
            yield from ((old, new) for old, _, new in losses if new is not None and new in entries)


def _record_of(cut: Cut, cuts: list[Cut], banned: set[str], reason: str, today: date) -> Record:
    """Return the record of one of the cuts. Of its facts, it keeps the `banned` ids and keys out."""
    log, entries = cut.log, cut.entries
    versions = [*earlier_versions(log, entries), *zip(entries, entries, strict=True)]
    keys = tuple(sorted(banned & _ids_and_keys(cut.facts)))
    # Of the passages that go together, the longest is the least likely to be written again by chance.
    main = max(entries, key=lambda entry: len(entry.text)) if cut.is_whole else None
    whole = {old.exact_hash for old, new in versions if new is main}
    parts = {old.exact_hash for old, new in versions if new is not main} | {fact.id for fact in cut.facts}
    going = {(entry.log.path, entry.line) for other in cuts for entry in other.entries}
    digest = main.exact_hash if main else key_of(cut.facts[0])
    return Record(
        today.isoformat(),
        log.version.config.live_path(log.path),
        digest,
        reason,
        earlier=tuple(sorted(whole - {digest})),
        parts=tuple(sorted(parts)),
        left=sum(entry.exact_hash in whole for entry in log.entries if (log.path, entry.line) not in going),
        facts=keys,
    )


def _ids_and_keys(facts: Iterable[Fact]) -> set[str]:
    marks = (
        (fact.id, key_of(fact), key_of_words(fact.words, fact.context), import_key(fact.text))
        for fact in facts
    )
    return set(filter(None, chain.from_iterable(marks)))
