"""What `memtend report` says, whatever the format."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from types import MappingProxyType
from typing import NamedTuple

from memtend.model.fact import Fact
from memtend.model.finding import Finding, Skipped

NEARLY_FULL = 0.8
GROWTH_DAYS = 30


class SyncState(NamedTuple):
    branch: str | None
    """None on a detached HEAD."""
    unsaved: tuple[str, ...]
    unpushed: int
    """The commits that no remote was seen to have."""
    behind: int
    """The commits that the upstream had at the last fetch, and this branch lacks."""
    has_remote: bool
    missing_hooks: tuple[str, ...] = ()
    """Those of git's hooks that ran memtend, and no longer do."""
    stashes: int = 0
    not_on: str | None = None
    """The remote's default branch, if it lacks a commit of this one."""


class Suppression(NamedTuple):
    """A comment or an `allow` entry that silences a finding."""

    path: str
    line: int
    rule: str
    """Empty for an `allow` entry that matches nothing in the current files."""
    reason: str


class Gauge(NamedTuple):
    """How much of a budget is used, and how fast that grows."""

    name: str
    """A path, or an agent's start-up reading."""
    unit: str
    used: int
    allowed: int
    growth: int | None
    """Per GROWTH_DAYS. None where the history is too short to tell."""

    @property
    def share(self) -> float:
        return self.used / max(self.allowed, 1)

    @property
    def days_left(self) -> int | None:
        if self.growth is None or self.growth <= 0 or self.used >= self.allowed:
            return None
        return max((self.allowed - self.used) * GROWTH_DAYS // self.growth, 1)


class Sample(NamedTuple):
    """The memory's size in tokens on one day."""

    day: date
    memory: int
    startup: int
    """The tokens of the agent that reads most."""


class FeedbackMonth(NamedTuple):
    total: int
    by_category: Counter[str]


class Listed(NamedTuple):
    """A fact, or front matter, code or a bare heading, with what a search goes by besides its words."""

    fact: Fact
    is_item: bool
    weight: float
    columns: tuple[str, ...]


class Checkup(NamedTuple):
    """What `report --full` adds to the short report."""

    errors: tuple[Finding, ...]
    """Those that the last check-up did not have are new, and come first."""
    suppressions: tuple[Suppression, ...] = ()
    gauges: tuple[Gauge, ...] = ()
    """The fullest first."""
    feedback: Mapping[str, FeedbackMonth] = MappingProxyType({})
    entries: tuple[Fact, ...] = ()
    """The newest first."""
    leaks: tuple[Finding, ...] = ()
    """Credentials, private files and personal ids, whatever their severity and age."""
    warnings: tuple[Finding, ...] = ()
    """Those that are neither leaks nor due."""
    listed: tuple[Listed, ...] = ()
    """All that `recall` searches, in the order of the files."""
    aliases: Mapping[str, Sequence[str]] = MappingProxyType({})
    """The owner's names for fields, under which those were read."""

    @property
    def nearly_full(self) -> list[Gauge]:
        return [gauge for gauge in self.gauges if gauge.share > NEARLY_FULL]

    @property
    def kinds_by_agent(self) -> dict[str, Counter[str]]:
        """The number of facts of each kind, by agent. The agent with the most comes first."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for entry in self.entries:
            counts[entry.agent or ""][entry.kind] += 1
        return {
            agent: counts[agent]
            for agent in sorted(counts, key=lambda agent: (-counts[agent].total(), agent))
        }


class AgentActivity(NamedTuple):
    learnt: list[Fact]
    corrected: list[Fact]
    finished: list[Fact]
    open: list[Fact]
    """However old it is."""


class Awaiting(NamedTuple):
    """Something for the owner to look at."""

    kind: str
    """candidate, conflict, request-retract, request-forget, request-pin, pinned or unpinned."""
    fact: Fact
    agent: str | None
    day: date | None
    commands: tuple[str, ...]
    """What accepts it, if anything does, and last what takes it back."""


class Report(NamedTuple):
    day: date
    sync: SyncState | None
    """None in a plain folder."""
    due: tuple[Finding, ...]
    skipped: tuple[Skipped, ...]
    checkup: Checkup | None = None
    language: str = "en"
    since: date | None = None
    doings: Mapping[str, AgentActivity] = MappingProxyType({})
    """By agent, what it has done since that day. The empty name is for what nobody signed."""
    leaks: tuple[Finding, ...] = ()
    """The leaks that are errors, whatever their age."""
    review: tuple[Awaiting, ...] = ()
    """Only the full report has it."""
