"""What a snapshot has lost of the append-only collections that its bases had."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from memtend.config.globs import Globs
from memtend.config.settings import FORGOTTEN_PATH, Collection
from memtend.engine.check import Check
from memtend.git.snapshot import Snapshot
from memtend.parse.repeats import repeats_in
from memtend.reading.scan import NOTHING
from memtend.repo.edits import edited_file
from memtend.repo.log import Log, LogEntry, log_of
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.logs.pairing import Loss, Pairing, keeps_every_row, pair
from memtend.repo.logs.stale import stale_copies
from memtend.repo.version import Version

# Its owner may delete a row to have an entry back, but a merge may not drop one.
_FORGOTTEN = Collection("forgotten", Globs([f"/{FORGOTTEN_PATH}"]))


class Comparison(NamedTuple):
    earlier: Version
    heirs: dict[LogEntry, LogEntry]
    losses: list[Loss]


def compare_with_bases(check: Check) -> Iterator[Comparison]:
    fork = fork_of(check)
    collections = [each for each in check.config.all_collections if each.append_only]
    for collection in (*collections, *[_FORGOTTEN] * bool(collections and fork)):
        reported: Counter[object] = Counter()
        for earlier in check.previous:
            heirs, losses = _compared(check.version, earlier, collection, fork)
            if losses and fork:
                losses = _not_dropped_by_another_side(check, earlier, fork, collection, losses)
            losses = _not_on_purpose(check.version, earlier, losses) if losses else []
            # What both sides of a merge had is lost once.
            counted = Counter(each.old.identity for each in losses)
            yield Comparison(earlier, heirs, _beyond(losses, reported))
            reported |= counted


def incomparable(version: Version, earlier: Version, path: str) -> bool:
    """In two encodings, the same words look different. `syntax` refuses a file that stops being UTF-8."""
    now, then = (each.scan(path) if each.snapshot.is_file(path) else NOTHING for each in (version, earlier))
    is_unread = path in version.unreadable or path in earlier.unreadable
    return (
        is_unread or now.is_utf16 or then.is_utf16 or bool(now.misencoded_line and not then.misencoded_line)
    )


def unstaged_companions(version: Version, path: str) -> list[str]:
    """`git commit -a` leaves out a new archive, and the first record of what was forgotten."""
    if version.snapshot.source != "index":
        return []
    changed = (each for each, _ in version.shared(_on_disk).nodes.items() - version.snapshot.nodes.items())
    return sorted(
        each for each in changed if each != path and version.config.live_path(each) in (path, FORGOTTEN_PATH)
    )


def _on_disk(version: Version) -> Snapshot:
    return version.workspace.worktree()


def _compared(
    version: Version, earlier: Version, collection: Collection, fork: Version | None = None
) -> Pairing:
    held = list(filter(collection.holds, version.changed_since(earlier)))
    if collection is not _FORGOTTEN:
        held = [path for path in held if collection in version.config.collections_of(path)]
    # A log that was renamed may have taken its place in the config along.
    renamed = [
        version.former_paths(earlier).get(path, path) for path in held if path not in earlier.snapshot.nodes
    ]
    old = [log for path in dict.fromkeys([*held, *renamed]) if (log := log_of(earlier, path)).exists]
    if all(edited_file(version, earlier, log.path).is_only_appended_to for log in old):
        return Pairing({}, [])
    old = [log for log in old if not incomparable(version, earlier, log.path)]
    new = [log_of(version, path) for path in held if not incomparable(version, earlier, path)]
    if keeps_every_row(old, new):
        return Pairing({}, [])
    outdated = {each.identity for log in old for each in log_of(fork, log.path).entries} if fork else ()
    heirs, losses = pair(version, old, new, outdated)
    return Pairing(heirs, [each for each in losses if not _was_garbled(each.old)])


def _was_garbled(entry: LogEntry) -> bool:
    return "\ufffd" in entry.text and bool(entry.log.version.scan(entry.log.path).misencoded_line)


def fork_of(check: Check) -> Version | None:
    sides = [each.snapshot.tips[0] for each in check.previous]
    commit = check.version.workspace.fork_point(*sides) if len(sides) > 1 else None
    return check.version.at_commit(commit) if commit else None


def _not_dropped_by_another_side(
    check: Check, side: Version, fork: Version, collection: Collection, losses: list[Loss]
) -> list[Loss]:
    """What one side left alone and another dropped was judged when it was dropped."""
    dropped: Counter[object] = Counter()
    for other in check.previous:
        if other is not side:
            dropped |= Counter(each.old.identity for each in _compared(other, fork, collection).losses)
    return _beyond(losses, dropped)


def _not_on_purpose(version: Version, earlier: Version, losses: list[Loss]) -> list[Loss]:
    excused = version.shared(Forgotten).hashes_since(earlier.shared(Forgotten))
    losses = [each for each in losses if excused.isdisjoint(each.old.hashes)]
    stale = stale_copies(earlier, sorted({each.old.log.path for each in losses}), after_any_merge=True)
    gone = {each.old for each in losses}
    losses = _beyond(losses, Counter(copy.identity for copy, original in stale if original not in gone))
    return _beyond(losses, _exact_copies({each.old.log for each in losses}))


def _exact_copies(logs: set[Log]) -> Counter[object]:
    """Count the entries that `duplicate` would remove."""
    copies: Counter[object] = Counter()
    for log in logs:
        spans = (
            span for each in repeats_in(log.document, log.version.config.aliases) for span in each.removable
        )
        lines = {line for first, last in spans for line in range(first, last + 1)}
        copies.update(each.identity for each in log.entries if lines.issuperset(each.lines))
    return copies


def _beyond(losses: list[Loss], accounted: Counter[object]) -> list[Loss]:
    spare = accounted.copy()
    left = []
    for loss in losses:
        spare[loss.old.identity] -= 1
        if spare[loss.old.identity] < 0:
            left.append(loss)
    return left
