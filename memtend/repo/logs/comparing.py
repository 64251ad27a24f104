"""What a version has lost of the append-only collections that its bases had."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from memtend.config.globs import Globs
from memtend.config.settings import FORGOTTEN_PATH, Collection
from memtend.facts.diff import diff
from memtend.model.fact import Fact
from memtend.repo.edits import edited_file, fork_of, is_comparable
from memtend.repo.log import Log, LogEntry, log_of
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.logs.pairing import Harmed, Pairing, keeps_every_row, pair
from memtend.repo.logs.stale import stale_copies
from memtend.repo.logs.survival import Survival
from memtend.repo.reverts import reverted_lines
from memtend.repo.version import Version

# Its owner may delete a row to have an entry back, but a merge may not drop one.
_FORGOTTEN = Collection("forgotten", Globs([f"/{FORGOTTEN_PATH}"]))


class Comparison(NamedTuple):
    """One collection against one base."""

    earlier: Version
    successors: dict[LogEntry, LogEntry]
    harmed: list[Harmed]


def compare_logs(version: Version, bases: Sequence[Version]) -> Iterator[Comparison]:
    """Compare each append-only collection with each base. Several bases are the sides of a merge."""
    fork = fork_of(bases)
    collections = [collection for collection in version.config.all_collections if collection.append_only]
    if collections and fork:
        collections.append(_FORGOTTEN)
    for collection in collections:
        reported: Counter[object] = Counter()
        for earlier in bases:
            successors, harmed = _paired(version, earlier, collection, fork)
            # What one side left alone and another dropped was judged when it was dropped.
            dropped: Counter[object] = Counter()
            for other in bases:
                if fork and harmed and other is not earlier:
                    dropped |= _counted(_paired(other, fork, collection).harmed)
            harmed = _not_on_purpose(version, earlier, _beyond(harmed, dropped), successors)
            # What both sides of a merge had is lost once.
            yield Comparison(earlier, successors, _beyond(harmed, reported))
            reported |= _counted(harmed)


def lost_between_entries(
    version: Version, bases: Sequence[Version], paths: Sequence[str]
) -> dict[str, list[Fact]]:
    """Return, by log, the facts that stood outside its entries and are gone, if more went than came."""
    notes = [log for path in paths if (log := log_of(version, path)).exists and log.format == "markdown"]
    found = {}
    for log in (log for log in notes if log.shape != "file"):
        had = _had_between_entries(log, bases)
        if not had:
            continue
        changes = diff(had, _between_entries(log))
        texts = [" ".join(note.entry_on(1, len(note.text.lines)).text.split()) for note in notes]
        gone = [fact for fact in changes.removed if not any(fact.words in text for text in texts)]
        if len(gone) > len(changes.added):
            found[log.path] = gone
    return found


def _paired(
    version: Version, earlier: Version, collection: Collection, fork: Version | None = None
) -> Pairing:
    held = list(filter(collection.holds, version.changed_since(earlier)))
    if collection is not _FORGOTTEN:
        held = [path for path in held if collection in version.config.collections_of(path)]
    # A log that was renamed may have taken its place in the config along.
    arrived = [path for path in held if path not in earlier.snapshot.nodes]
    renamed = [version.former_paths(earlier).get(path, path) for path in arrived]
    old = [log for path in dict.fromkeys([*held, *renamed]) if (log := log_of(earlier, path)).exists]
    if all(edited_file(version, earlier, log.path).is_only_appended_to for log in old):
        return Pairing({}, [])
    old = [log for log in old if is_comparable(version, earlier, log.path)]
    new = [log_of(version, path) for path in held if is_comparable(version, earlier, path)]
    if keeps_every_row(old, new):
        return Pairing({}, [])
    outdated = {entry.identity for log in old for entry in log_of(fork, log.path).entries} if fork else ()
    successors, harmed = pair(version, old, new, outdated)
    return Pairing(successors, [harm for harm in harmed if not _was_garbled(harm.old)])


def _was_garbled(entry: LogEntry) -> bool:
    return "\ufffd" in entry.text and bool(entry.log.version.scan(entry.log.path).misencoded_line)


def _not_on_purpose(
    version: Version, earlier: Version, harmed: list[Harmed], successors: dict[LogEntry, LogEntry]
) -> list[Harmed]:
    """Leave out the entries that were forgotten or reverted, and the copies of entries that stay."""
    if not harmed:
        return []
    forgotten = version.shared(Forgotten)
    hashes, lines_in = forgotten.hashes_since(earlier.shared(Forgotten)), cache(forgotten.lines_in)
    harmed = [harm for harm in harmed if hashes.isdisjoint(harm.old.hashes)]
    harmed = [harm for harm in harmed if not _lost_only(harm, lines_in(harm.old.log))]
    harmed = [harm for harm in harmed if not _was_reverted(harm, version, earlier)]
    stale = stale_copies(earlier, sorted({harm.old.log.path for harm in harmed}), after_any_merge=True)
    gone = {harm.old for harm in harmed}
    harmed = _beyond(harmed, Counter(copy.identity for copy, original in stale if original not in gone))
    if not harmed:
        return []
    staying, survival = {_copy_key(entry): entry for entry in successors}, version.shared(Survival)

    def is_a_copy(entry: LogEntry) -> bool:
        original = staying.get(_copy_key(entry))
        return bool(original and _says_something(entry) and survival.harm(entry, original) is None)

    return [harm for harm in harmed if not is_a_copy(harm.old)]


def _lost_only(harm: Harmed, forgotten_lines: set[int]) -> bool:
    """Tell whether an entry lost only what was forgotten, in a clone that had it in another form."""
    old, new = harm.old, harm.nearest
    if forgotten_lines.isdisjoint(old.lines):
        return False
    rest = (line for line in old.lines if line not in forgotten_lines)
    kept = set(map(str.strip, new.text.split("\n"))) if new else set()
    return all(old.log.text.lines[line - 1].strip() in {"", *kept} for line in rest)


def _was_reverted(harm: Harmed, version: Version, earlier: Version) -> bool:
    reverted, lines = reverted_lines(version, earlier), set(map(str.strip, harm.old.text.split("\n"))) - {""}
    if reverted.isdisjoint(lines):
        return False
    return lines - reverted <= set(map(str.strip, log_of(version, harm.old.log.path).text.lines))


def _copy_key(entry: LogEntry) -> tuple[object, ...]:
    return entry.log, entry.hash, entry.log.outline.topics_above(entry.line)


def _says_something(entry: LogEntry) -> bool:
    """Tell an entry from a row of counts and codes, which can be an event that happened twice."""
    record = entry.entry.data
    if entry.log.format == "markdown" or not isinstance(record, dict):
        return entry.log.format == "markdown"
    texts = (value for value in record.values() if isinstance(value, str))
    return "learning" in record or any(len(text.split()) > 2 or not text.isascii() for text in texts)


def _counted(harmed: list[Harmed]) -> Counter[object]:
    return Counter(harm.old.identity for harm in harmed)


def _beyond(harmed: list[Harmed], accounted: Counter[object]) -> list[Harmed]:
    """Leave out as many entries of each identity as are accounted for."""
    spare, left = accounted.copy(), []
    for harm in harmed:
        spare[harm.old.identity] -= 1
        if spare[harm.old.identity] < 0:
            left.append(harm)
    return left


def _had_between_entries(log: Log, bases: Sequence[Version]) -> list[Fact]:
    version, path, had = log.version, log.path, dict[str, Fact]()
    for base in bases:
        if not edited_file(version, base, path).is_only_appended_to and is_comparable(version, base, path):
            had |= {fact.id: fact for fact in _between_entries(log_of(base, path))}
    # What the sides of a merge had when they parted may have been taken out on one of them.
    fork = fork_of(bases) if had else None
    shared = {fact.id for fact in _between_entries(log_of(fork, path))} if fork else set()
    return [fact for fact in had.values() if fact.id not in shared]


def _between_entries(log: Log) -> list[Fact]:
    taken = {line for entry in log.entries for line in entry.lines}
    return [fact for fact, _ in log.facts if fact.line not in taken]
