"""Copies that a union merge brought back: of entries that were rotated, or as they were before an edit."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cache, partial
from typing import NamedTuple

from memtend.memory.log import Log, LogEntry, log_of
from memtend.memory.logs.pairing import Lookalikes
from memtend.memory.logs.survival import Survival
from memtend.memory.references.resolve import families
from memtend.memory.version import Version
from memtend.parse.file_kinds import archive_for
from memtend.reading.scan import readable

_COMMITS_SEARCHED = range(5, 101)
_BYTES_SEARCHED = 64 * 2**20


class Stale(NamedTuple):
    copy: LogEntry
    original: LogEntry


def stale_copies(version: Version, paths: Sequence[str], *, after_any_merge: bool) -> Iterator[Stale]:
    """Searching history takes time, so unless asked it is done only for files with `merge=union`."""
    homes = filter(version.snapshot.is_file, dict.fromkeys(map(version.config.live_path, paths)))
    live = [path for path in homes if version.scan(path).is_text]
    searched = live if after_any_merge else version.history.merged_by_union(live)
    size = max((version.scan(path).size.bytes for path in searched), default=0)
    commits = min(max(_BYTES_SEARCHED // (size + 1), _COMMITS_SEARCHED[0]), _COMMITS_SEARCHED[-1])
    removed = version.history.lines_removed(searched, commits)
    for path in live:
        lines = readable(version.snapshot.read(path)).split("\n") if removed else []
        if len(version.shared(families)[path]) > 1 or any(line in removed for line in lines):
            yield from _in_log(log_of(version, path), lines, removed)


def archived_twins(log: Log, entries: Sequence[LogEntry]) -> dict[LogEntry, LogEntry]:
    """Pair some entries of a live file with those in its archives that say just the same."""
    version, survival = log.version, log.version.shared(Survival)
    in_archive = cache(partial(_by_day, version))
    twins = {}
    for entry in entries:
        archive = _archive_of(entry)
        pool = in_archive(archive).get(entry.day) if archive else None
        if pool and (twin := next((each for each in pool.of(entry) if survival.is_same(entry, each)), None)):
            pool.taken.add(twin)
            twins[entry] = twin
    return twins


def _by_day(version: Version, path: str) -> dict[date | None, Lookalikes]:
    days = defaultdict(list)
    for entry in log_of(version, path).entries:
        days[entry.day].append(entry)
    return {day: Lookalikes(entries) for day, entries in days.items()}


def _in_log(log: Log, lines: Sequence[str], removed: Mapping[str, int]) -> Iterator[Stale]:
    """An entry that says no more than another is stale only if a commit once took it out."""
    twins = archived_twins(log, log.entries)
    yield from map(Stale._make, twins.items())
    yield from _archived_unstruck(log)
    if not removed:
        return

    def written(entry: LogEntry) -> Sequence[str]:
        return lines[entry.line - 1 : entry.last_line] if entry.log is log else ()

    ages = {each: [removed[line] for line in written(each) if line in removed] for each in log.entries}
    replaced = sorted(
        (each for each in ages if ages[each] and each not in twins), key=lambda each: min(ages[each])
    )
    archives = (log_of(log.version, path) for path in sorted(set(filter(None, map(_archive_of, replaced)))))
    others = Lookalikes([entry for each in (log, *archives) for entry in each.entries])
    others.taken.update(twins)
    survival = log.version.shared(Survival)
    for entry in replaced:
        candidates = (each for each in others.of(entry) if written(each) != written(entry))
        if original := next((each for each in candidates if survival.harm(entry, each) is None), None):
            others.taken.add(entry)
            yield Stale(entry, original)


def _archived_unstruck(log: Log) -> Iterator[Stale]:
    """One clone retracted an entry while another rotated it."""
    version, survival = log.version, log.version.shared(Survival)
    in_archive = cache(partial(_by_day, version))
    for entry in log.entries if "~~" in log.text.content else ():
        pool = (
            in_archive(archive).get(entry.day)
            if "~~" in entry.text and (archive := _archive_of(entry))
            else None
        )
        for other in pool.of(entry) if pool else ():
            if "~~" not in other.text and survival.harm(other, entry) is None:
                yield Stale(other, entry)
                break


def _archive_of(entry: LogEntry) -> str | None:
    version, path = entry.log.version, entry.log.path
    family = version.shared(families)[path]
    day = entry.day if len(family) > 1 else None
    return archive if day and (archive := archive_for(path, day)) in family else None
