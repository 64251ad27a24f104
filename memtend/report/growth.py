"""How full the budgets are, and how the memory has grown."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from memtend.model.errors import UnreadableError
from memtend.model.message import Message
from memtend.model.report_parts import GROWTH_DAYS, Gauge, Sample
from memtend.parse.file_kinds import format_of, is_archived
from memtend.parse.sizes import measure
from memtend.reading.scan import readable
from memtend.repo.budgets import Usage, budgeted_files, file_usage, startup_usage
from memtend.repo.loadings import agents_of, loading_for
from memtend.repo.version import Version

_SHORTEST_SPAN_DAYS = 7
_SAMPLES = 12


class _Reading(NamedTuple):
    name: str
    unit: str
    used: int
    allowed: int
    used_before: int


class _MainLine:
    """The first-parent commits, by day."""

    def __init__(self, version: Version, today: date) -> None:
        self._commits = [
            (version.config.day_at(time), commit) for commit, time in version.history.main_line()
        ]
        self.first_day = self._commits[-1][0] if self._commits else today

    def commit_on(self, day: date) -> str:
        """Return the commit at which the repo stood at the end of a day."""
        return next((commit for made, commit in self._commits if made <= day), self._commits[-1][1])


def gauges(version: Version, today: date) -> tuple[Gauge, ...]:
    """Measure everything that has a budget or an agent's limit, the fullest first."""
    main_line = _MainLine(version, today)
    days = min((today - main_line.first_day).days, GROWTH_DAYS)
    is_old_enough = days >= _SHORTEST_SPAN_DAYS
    earlier = version.at_commit(main_line.commit_on(today - timedelta(days))) if is_old_enough else None
    found = [
        Gauge(name, unit, used, allowed, round((used - before) * GROWTH_DAYS / days) if earlier else None)
        for name, unit, used, allowed, before in (*_budgets(version, earlier), *_limits(version, earlier))
    ]
    return tuple(sorted(found, key=lambda gauge: -gauge.share))


def _budgets(version: Version, earlier: Version | None) -> Iterator[_Reading]:
    for usage in budgeted_files(version):
        former = earlier and earlier.snapshot.file_at(
            version.former_paths(earlier).get(usage.name, usage.name)
        )
        yield from _readings(usage.name, usage, file_usage(earlier, former) if earlier and former else None)
    if version.config.startup_limits:
        for agent in agents_of(version):
            before = startup_usage(earlier, agent) if earlier else None
            yield from _readings(
                Message("budgets.startup", agent=agent), startup_usage(version, agent), before
            )


def _readings(name: str, usage: Usage, before: Usage | None) -> Iterator[_Reading]:
    for unit, limit in usage.limits.items():
        yield _Reading(
            name, unit, getattr(usage.size, unit), limit, getattr(before.size, unit) if before else 0
        )


def _limits(version: Version, earlier: Version | None) -> Iterator[_Reading]:
    """Yield the limits that the agents themselves have."""
    for agent in agents_of(version):
        earlier_files = loading_for(earlier, agent).files if earlier else []
        before = {(file.path, use.limit): use.used for file in earlier_files for use in file.uses}
        for file in loading_for(version, agent).files:
            for use in file.uses:
                name = Message("budgets.limit", path=file.path, agent=agent, limit=use.limit)
                yield _Reading(name, use.unit, use.used, use.allowed, before.get((file.path, use.limit), 0))


def size_over_time(version: Version, today: date) -> list[Sample]:
    """Measure the notes and logs, without archives, on evenly spaced days from the first commit to today."""
    nodes = version.snapshot.nodes
    tokens = {nodes[path].object_id: version.scan(path).size.tokens for path in _notes_and_logs(version)}

    def sizes(then: Version) -> tuple[int, int]:
        memory = sum(_tokens_of(then, path, tokens) for path in _notes_and_logs(then))
        return memory, max((startup_usage(then, agent).size.tokens for agent in agents_of(then)), default=0)

    main_line, sizes_at = _MainLine(version, today), cache(lambda commit: sizes(version.at_commit(commit)))
    span = (today - main_line.first_day).days
    days = {main_line.first_day + timedelta(span * step // _SAMPLES) for step in range(_SAMPLES)}
    past = [Sample(day, *sizes_at(main_line.commit_on(day))) for day in sorted(days) if span > 0]
    return [*past, Sample(today, *sizes(version))]


def _notes_and_logs(version: Version) -> Iterator[str]:
    return (
        path for path in version.files if format_of(path) in ("markdown", "jsonl") and not is_archived(path)
    )


def _tokens_of(version: Version, path: str, by_blob: dict[str, int]) -> int:
    blob = version.snapshot.nodes[path].object_id
    if blob not in by_blob:
        try:
            by_blob[blob] = measure(readable(version.snapshot.read(path))).tokens
        except UnreadableError:
            by_blob[blob] = 0
    return by_blob[blob]
