"""What a rule is given: the version to judge, and what to compare it with."""

from collections.abc import Callable, Mapping
from datetime import date
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

from memtend.config.load import load_config
from memtend.config.settings import Config
from memtend.git.snapshot import Snapshot
from memtend.model.finding import Severity
from memtend.repo.roles import EVERY_ROLE, Role
from memtend.repo.version import Version

_Shared = TypeVar("_Shared")


class Run(NamedTuple):
    """What the rules of one pass over one version know of each other."""

    severities: Mapping[str, Severity]
    """The usual severity of each built-in rule, running or not."""
    running: Mapping[str, tuple[Role, ...]]
    """The roles that each running rule judges."""
    reports_flaws: bool
    """A running rule says where files do not parse."""
    used_directives: set[tuple[str, int, int]]
    """The places of the comments that have silenced a problem."""
    shared: dict[object, Any]
    """The results of `Check.shared`."""


class Check(NamedTuple):
    """One version to judge, with its bases and the part of it that is in scope."""

    version: Version
    bases: tuple[Snapshot, ...] = ()
    """A problem that one of these has already is old."""
    only: frozenset[str] | None = None
    """If set, the only files to judge. The others can still be looked at."""
    today: date | None = None
    """None at a gate, whose verdict may not depend on the day."""
    remotes: tuple[str, ...] | None = None
    """The URLs that are pushed to, or None if this check may not use the network."""
    clock: date | None = None
    """The day that the user gave in place of the clock's."""
    may_reword: bool = False
    """The bases are commits that were amended before anyone had them, so their entries may be corrected."""
    is_at_a_gate: bool = False
    """`only` holds the files in which the change since the bases can have caused a problem."""
    leaking: frozenset[str] = frozenset()
    """Files beside `only` that are searched for leaks, so that a gate can name the old ones."""
    old_lines: Mapping[str, int] = MappingProxyType({})
    """For each log that was only appended to, how many lines it had. A gate does not judge those again."""
    is_base: bool = False
    """The version is a base, which is judged only to learn which problems are old."""
    run: Run = Run({}, {}, False, set(), {})
    """Set by the engine."""
    roles: tuple[Role, ...] = EVERY_ROLE
    """Set by the engine to the roles of the rule that it calls."""

    @property
    def config(self) -> Config:
        return self.version.config

    @property
    def files(self) -> list[str]:
        """The files that the rule is to judge."""
        return self.included if self.roles == EVERY_ROLE else list(filter(self.judges, self.included))

    @property
    def included(self) -> list[str]:
        """The files to judge, whatever their roles."""
        version = self.version
        return version.files if self.only is None else list(filter(version.has_file, sorted(self.only)))

    def covers(self, path: str) -> bool:
        """Tell whether `only` lets a file be judged."""
        return self.only is None or path in self.only

    def judges(self, path: str) -> bool:
        """Tell whether a file has one of the rule's roles."""
        return self.version.role(path) in self.roles

    def shared(self, build: "Callable[[Check], _Shared]") -> _Shared:
        """Call `build` once in this pass, and give every caller its result."""
        if build not in self.run.shared:
            self.run.shared[build] = build(self)
        built: _Shared = self.run.shared[build]
        return built

    @property
    def base_versions(self) -> tuple[Version, ...]:
        return tuple(map(self.version.earlier, self.bases))

    @property
    def previous(self) -> tuple[Version, ...]:
        """The versions to compare with: the bases, or else the next commit's parents."""
        return self.base_versions or self.version.tips

    @property
    def is_a_commit_without_a_base(self) -> bool:
        """There is no change to judge: `previous` is then the commit itself."""
        return self.version.snapshot.source == "commit" and not self.bases

    def days_of_the_change(self) -> tuple[date, date]:
        """Return the first and the last day on which what the bases lack was written.

        Commits tell their own days, so that a verdict on them is the same whenever it is asked for.
        """
        version, config = self.version, self.config
        is_committed = version.snapshot.source == "commit"
        bases = [
            base.tips[0] for base in self.bases if is_committed or base.tips[0] not in version.snapshot.tips
        ]
        commits = version.history.commits_since(bases[0]) if bases else []
        days = [config.day_at(time) for commit in commits for time in (commit.authored, commit.committed)]
        if not (is_committed and days):
            days.append(self.today or config.now(self.clock).date())
        return min(days), max(days)

    def own_config(self, other: Version) -> Config:
        """Return the config that another version has. That version itself is read under this one's."""
        return load_config(other.snapshot, list(self.run.severities), other.reader)

    def fix_command(self, base: Snapshot) -> str:
        """Return the command that fixes what is wrong against a base."""
        return f"memtend check --fix{self.base_option(base)}"

    def base_option(self, base: Snapshot) -> str:
        """Return the `--base` that a command needs to compare with a base, after a space, or nothing."""
        # Commands compare with the next commit's parents unless they are given another base.
        commit = base.tips[0]
        return "" if commit in self.version.workspace.parents else f" --base {commit[:12]}"
