"""Copies that a merge or an overwrite brought back: of rotated entries, or of entries before an edit."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from memtend.parse.file_kinds import archive_for
from memtend.parse.inline import struck_spans
from memtend.reading.scan import readable
from memtend.repo.edits import edited_file
from memtend.repo.log import Log, LogEntry, log_of
from memtend.repo.logs.pairing import Lookalikes
from memtend.repo.logs.regrouping import Regrouped
from memtend.repo.logs.survival import Survival
from memtend.repo.logs.views import Views
from memtend.repo.references.resolve import families
from memtend.repo.version import Version

_FEWEST_COMMITS, _MOST_COMMITS = 5, 100
_BYTES_SEARCHED = 64 * 2**20


class Stale(NamedTuple):
    copy: LogEntry
    original: LogEntry


def stale_copies(version: Version, paths: Sequence[str], *, after_any_merge: bool) -> Iterator[Stale]:
    """Yield the stale copies in some logs.

    Searching history takes time. Without `after_any_merge`, only files with archives or `merge=union` get it.
    """
    live = _live_files(version, paths)
    by_union = live if after_any_merge else version.history.merged_by_union(live)
    searched = [path for path in live if path in by_union or _has_archives(version, path)]
    size = max((version.scan(path).size.bytes for path in searched), default=0)
    commits = min(max(_BYTES_SEARCHED // (size + 1), _FEWEST_COMMITS), _MOST_COMMITS)
    removed = version.history.lines_removed(searched, commits)
    for path in live:
        lines = readable(version.snapshot.read(path)).split("\n") if removed else []
        if _has_archives(version, path) or any(line in removed for line in lines):
            yield from _in_log(log_of(version, path), lines, removed)


def back_from_archives(version: Version, earlier: Version, paths: Sequence[str]) -> Iterator[Stale]:
    """Yield the copies of archived entries that one commit brings, without searching history."""
    # Unless an archive has changed, only the new lines can be copies.
    refilled = {version.config.live_path(path) for path in paths if version.config.live_path(path) != path}
    for path in (live for live in _live_files(version, paths) if _has_archives(version, live)):
        log, put_in = log_of(version, path), edited_file(version, earlier, path).put_in
        lines = {number for number, line in enumerate(log.text.lines, 1) if line.strip() in put_in}
        entries = [entry for entry in log.entries if path in refilled or not lines.isdisjoint(entry.lines)]
        yield from map(Stale._make, archived_twins(log, entries).items())


def archived_twins(log: Log, entries: Sequence[LogEntry]) -> dict[LogEntry, LogEntry]:
    """Pair some entries of a live file with those in its archives that say just the same."""
    version = log.version
    in_archive = cache(partial(_by_day, version))
    regrouped = cache(lambda archive: Regrouped([log_of(version, archive)]))
    twins = {}
    for entry in entries:
        archive = _archive_of(entry)
        if archive and (pool := in_archive(archive).get(entry.day)):
            whole = (section for section in regrouped(archive).like(entry) if section not in pool.taken)
            if twin := next(filter(partial(_is_same, entry), chain(pool.of(entry), whole)), None):
                pool.taken.add(twin)
                twins[entry] = twin
    return twins


def _is_same(one: LogEntry, other: LogEntry) -> bool:
    views = one.log.version.shared(Views)
    is_said_alike = views.status(one) == views.status(other) and views.words(one) == views.words(other)
    return is_said_alike and _topics(one) == _topics(other)


def _topics(entry: LogEntry) -> tuple[str, ...]:
    return entry.log.outline.topics_above(entry.line)


def _live_files(version: Version, paths: Sequence[str]) -> list[str]:
    homes = filter(version.snapshot.is_file, dict.fromkeys(map(version.config.live_path, paths)))
    return [path for path in homes if version.scan(path).is_text]


def _has_archives(version: Version, path: str) -> bool:
    return len(version.shared(families)[path]) > 1


def _by_day(version: Version, path: str) -> dict[date | None, Lookalikes]:
    days = defaultdict(list)
    for entry in log_of(version, path).entries:
        days[entry.day].append(entry)
    return {day: Lookalikes(entries) for day, entries in days.items()}


def _in_log(log: Log, lines: Sequence[str], removed: Mapping[str, int]) -> Iterator[Stale]:
    """Yield one log's stale copies. `removed` has the lines that commits took out, each with its age."""
    twins = archived_twins(log, log.entries)
    yield from map(Stale._make, twins.items())
    yield from _archived_unstruck(log)
    if not removed:
        return

    def written(entry: LogEntry) -> Sequence[str]:
        return lines[entry.line - 1 : entry.last_line] if entry.log is log else ()

    # An entry that says no more than another is stale only if a commit once took it out.
    ages = {entry: [removed[line] for line in written(entry) if line in removed] for entry in log.entries}
    replaced = sorted(
        (entry for entry in ages if ages[entry] and entry not in twins), key=lambda entry: min(ages[entry])
    )
    archives = (log_of(log.version, path) for path in sorted(set(filter(None, map(_archive_of, replaced)))))
    others = Lookalikes([entry for file in (log, *archives) for entry in file.entries])
    others.taken.update(twins)
    survival = log.version.shared(Survival)
    for entry in replaced:
        # Sections share lines, such as a day's heading. So one removed line proves nothing of the rest.
        own = {line.strip() for line in written(entry) if line.strip() and line not in removed}
        candidates = (
            other
            for other in others.of(entry)
            if written(other) != written(entry)
            and own <= set(map(str.strip, other.text.split("\n")))
            and (other.log is log or _topics(other) == _topics(entry))
        )
        if original := next((other for other in candidates if survival.harm(entry, other) is None), None):
            others.taken.add(entry)
            yield Stale(entry, original)


def _archived_unstruck(log: Log) -> Iterator[Stale]:
    """Yield the archived entries that one clone rotated while another struck them through."""
    if "~~" not in log.text.content:
        return
    survival, in_archive = log.version.shared(Survival), cache(partial(_by_day, log.version))
    for entry in log.entries:
        archive = _archive_of(entry) if "~~" in entry.text else None
        pool = in_archive(archive).get(entry.day) if archive else None
        for other in pool.of(entry) if pool else ():
            if _is_struck_in(other, entry) and survival.harm(other, entry) is None:
                yield Stale(other, entry)
                break


def _is_struck_in(plain: LogEntry, struck: LogEntry) -> bool:
    """Tell whether one entry has, unstruck, the very words that another has struck through."""
    views = plain.log.version.shared(Views)
    words, spans = views.words(plain), struck_spans(views.words(struck))
    has_them = bool(spans) and all(span.content in words for span in spans)
    return has_them and "~~" not in words and _topics(plain) == _topics(struck)


def _archive_of(entry: LogEntry) -> str | None:
    version, path = entry.log.version, entry.log.path
    family = version.shared(families)[path]
    day = entry.day if len(family) > 1 else None
    return archive if day and (archive := archive_for(path, day)) in family else None
