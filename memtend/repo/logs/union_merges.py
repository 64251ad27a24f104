"""Mends the entries that `merge=union` has mixed up. Git keeps their common lines only once."""

from collections.abc import Iterator, Mapping, Sequence

from memtend.model.finding import Splice
from memtend.repo.edits import fork_of
from memtend.repo.log import Log, LogEntry, log_of
from memtend.repo.logs.pairing import Harmed
from memtend.repo.version import Version


def completion(
    harm: Harmed, new: Log, successors: Mapping[LogEntry, LogEntry], sides: Sequence[Version]
) -> list[Splice]:
    """Return the edits that make an entry whole again, if it has only lost some of its lines."""
    rest = harm.nearest
    if rest is None or rest.log is not new or new.format != "markdown":
        return []
    if not _lines(rest) < _lines(harm.old) or rest in successors.values():
        return []
    edits = [_replaced(rest, harm.old.text)]
    # The entry below can have got those lines, and is then put back as its own side wrote it.
    below = next((entry for entry in new.entries if entry.line > rest.line), None)
    written = [entry for side in sides for entry in log_of(side, new.path).entries]
    if below and all(entry.text != below.text for entry in written):
        for entry in written:
            if _lines(entry) < _lines(below) <= _lines(entry) | _lines(harm.old):
                return [*edits, _replaced(below, entry.text)]
    return edits


def parting(merged: LogEntry, sides: Sequence[Version]) -> Splice | None:
    """Return the edit that parts a section, if it is made of two that the sides wrote under one heading."""
    ours, theirs = (list(_with_the_heading_of(merged, side)) for side in sides[:2])
    fork = fork_of(sides)
    if fork and len(list(_with_the_heading_of(merged, fork))) >= min(len(ours), len(theirs)):
        # Each side may add to an entry that both had.
        return None
    kept = {entry.text for entry in merged.log.entries}
    gone = [[entry for entry in side if entry.text not in kept] for side in (ours, theirs)]
    if list(map(len, gone)) != [1, 1]:
        return None
    (first,), (second,) = gone
    one, other = _lines(first), _lines(second)
    is_fused = one | other >= _lines(merged) and not (one <= other or other <= one)
    return _replaced(merged, f"{first.text}\n\n{second.text}") if is_fused else None


def _with_the_heading_of(merged: LogEntry, version: Version) -> Iterator[LogEntry]:
    heading = merged.text.partition("\n")[0]
    entries = log_of(version, merged.log.path).entries
    return (entry for entry in entries if entry.text.partition("\n")[0] == heading)


def _replaced(entry: LogEntry, text: str) -> Splice:
    return Splice(entry.line, len(entry.lines), tuple(text.split("\n")))


def _lines(entry: LogEntry) -> set[str]:
    return set(map(str.strip, entry.text.split("\n"))) - {""}
