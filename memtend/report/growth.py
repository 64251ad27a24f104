"""How full the budgets are, and how the memory has grown."""

from collections.abc import Iterator
from datetime import date, timedelta

from memtend.checks._upkeep import today_of
from memtend.engine.check import Check
from memtend.model.errors import UnreadableError
from memtend.model.report_parts import GROWTH_DAYS, Gauge, Sample
from memtend.parse.file_kinds import format_of, is_archived
from memtend.parse.sizes import measure
from memtend.reading.scan import readable
from memtend.repo.budgets import Usage, budgeted_files, file_usage, startup_usage
from memtend.repo.loadings import agents_of, loading_for
from memtend.repo.version import Version

_SHORTEST_SPAN_DAYS = 7
_SAMPLES = 12

_Reading = tuple[str, str, int, int, int]
"""A name, a unit, and what is used, is allowed and was used before."""


class _Past:
    def __init__(self, check: Check) -> None:
        self._version = version = check.version
        self._commits = [
            (version.config.day_at(time), commit) for commit, time in version.timeline.main_line()
        ]
        self.first_day = self._commits[-1][0] if self._commits else today_of(check)

    def on(self, day: date) -> Version:
        """Return the repo as it stood at the end of a day, under today's config."""
        commit = next((commit for made, commit in self._commits if made <= day), self._commits[-1][1])
        return self._version.at_commit(commit)


def gauges(check: Check) -> tuple[Gauge, ...]:
    version, past = check.version, _Past(check)
    days = min((today_of(check) - past.first_day).days, GROWTH_DAYS)
    earlier = past.on(today_of(check) - timedelta(days)) if days >= _SHORTEST_SPAN_DAYS else None
    found = [
        Gauge(name, unit, used, allowed, round((used - before) * GROWTH_DAYS / days) if earlier else None)
        for name, unit, used, allowed, before in (
            *_budgets(version, earlier),
            *_agents_limits(version, earlier),
        )
    ]
    return tuple(sorted(found, key=lambda gauge: -gauge.share))


def _budgets(version: Version, earlier: Version | None) -> Iterator[_Reading]:
    for name, usage, then in _usages(version, earlier):
        for unit, limit in usage.limits.items():
            yield name, unit, getattr(usage.size, unit), limit, getattr(then.size, unit) if then else 0


def _agents_limits(version: Version, earlier: Version | None) -> Iterator[_Reading]:
    for agent in agents_of(version):
        then = loading_for(earlier, agent).files if earlier else []
        before = {(file.path, use.limit): use.used for file in then for use in file.uses}
        for file in loading_for(version, agent).files:
            for limit, used, allowed, unit in file.uses:
                yield (
                    f"{file.path}, {agent}'s {limit}",
                    unit,
                    used,
                    allowed,
                    before.get((file.path, limit), 0),
                )


def _usages(version: Version, earlier: Version | None) -> Iterator[tuple[str, Usage, Usage | None]]:
    for usage in budgeted_files(version):
        former = earlier and version.former_paths(earlier).get(usage.name, usage.name)
        had = earlier and former and earlier.snapshot.file_at(former)
        yield usage.name, usage, file_usage(earlier, had) if earlier and had else None
    for agent in agents_of(version) if version.config.startup_limits else ():
        then = startup_usage(earlier, agent) if earlier else None
        yield f"{agent} at start-up", startup_usage(version, agent), then


def size_over_time(check: Check) -> list[Sample]:
    """Measure the notes and logs, without archives, on evenly spaced days from the first commit to today."""
    past, today = _Past(check), today_of(check)
    span = (today - past.first_day).days
    days = sorted({past.first_day + timedelta(span * step // _SAMPLES) for step in range(_SAMPLES)} - {today})
    tokens: dict[str, int] = {}
    versions = [*((day, past.on(day)) for day in days if span > 0), (today, check.version)]
    return [Sample(day, _memory_tokens(each, tokens), _startup_tokens(each)) for day, each in versions]


def _memory_tokens(version: Version, known: dict[str, int]) -> int:
    total = 0
    for path in version.files:
        if format_of(path) in ("markdown", "jsonl") and not is_archived(path):
            object_id = version.snapshot.nodes[path].object_id
            if object_id not in known:
                try:
                    known[object_id] = measure(readable(version.snapshot.read(path))).tokens
                except UnreadableError:
                    known[object_id] = 0
            total += known[object_id]
    return total


def _startup_tokens(version: Version) -> int:
    return max((startup_usage(version, agent).size.tokens for agent in agents_of(version)), default=0)
