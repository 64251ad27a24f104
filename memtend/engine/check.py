"""What a rule is given: the version to judge, and what to compare it with."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memtend.config.load import load_config
from memtend.config.settings import Config
from memtend.engine.file import NotJudged, files_for
from memtend.engine.rule import Problem, Rule
from memtend.engine.running import Judge, Run
from memtend.git.snapshot import Snapshot
from memtend.model.finding import Skipped
from memtend.model.wording import listed
from memtend.repo.version import Version


class Check(NamedTuple):
    version: Version
    bases: tuple[Snapshot, ...] = ()
    """A problem that one of these has already is old."""
    only: frozenset[str] | None = None
    """If set, the only files to judge. The others can still be looked at."""
    today: date | None = None
    """None at a gate, whose verdict may not depend on the day."""
    remotes: tuple[str, ...] | None = None
    """The URLs that are pushed to, or None if this check may not use the network."""
    run: Run = Run((), ())
    rule: Rule | None = None
    """The engine sets these two for each rule that it calls."""
    clock: date | None = None
    """The day that the user gave in place of the clock's."""
    may_reword: bool = False
    """The bases are commits that were amended before anyone had them, so their entries may be corrected."""

    @property
    def config(self) -> Config:
        return self.version.config

    @property
    def files(self) -> list[str]:
        """The files that the rule is to judge."""
        if self.rule is None:
            return self.included
        return list(filter(self.judges, files_for(self.version, [self.rule], self.only)))

    @property
    def included(self) -> list[str]:
        """Those that the config includes, whatever their roles. Deciding very many roles takes time."""
        return files_for(self.version, (), self.only)

    def judges(self, path: str) -> bool:
        """Tell whether a file has one of the rule's roles."""
        return self.rule is None or self.version.role(path) in self.rule.roles

    @property
    def base_versions(self) -> tuple[Version, ...]:
        return tuple(map(self.version.earlier, self.bases))

    @property
    def previous(self) -> tuple[Version, ...]:
        """The versions to compare with: the bases, or else the next commit's parents."""
        return self.base_versions or self.version.tips

    def days_of_the_change(self) -> tuple[date, date]:
        """Return the first and the last day on which what the bases lack was written.

        Commits tell their own days, so that a verdict on them is the same whenever it is asked for.
        """
        version, config = self.version, self.config
        is_committed = version.snapshot.source == "commit"
        bases = [
            each.tips[0] for each in self.bases if is_committed or each.tips[0] not in version.snapshot.tips
        ]
        commits = version.history.commits_since(bases[0]) if bases else []
        days = [config.day_at(time) for each in commits for time in (each.authored, each.committed)]
        days += [] if is_committed and days else [self.today or config.now(self.clock).date()]
        return min(days), max(days)

    def in_each_file(self, judge: Judge) -> Iterator[Problem | Skipped]:
        """Judge the files one by one. A rule calls this once, and `judge` looks only at what it is given."""
        not_judged = defaultdict(list)
        for path, verdict in self.run.verdicts(self, judge):
            for outcome in verdict:
                if isinstance(outcome, NotJudged):
                    not_judged[outcome.rule, outcome.reason].append(path)
                else:
                    yield outcome
        for (rule, reason), paths in not_judged.items():
            yield Skipped(rule, f"{listed(paths, limit=3)}: {reason}")

    def own_config(self, other: Version) -> Config:
        """Return the config that another version has. That version itself is read under this one's."""
        return load_config(other.snapshot, list(self.run.rules), other.reader)

    def fix_command(self, base: Snapshot) -> str:
        """What is wrong only against an older base, `--fix` sees only when it is given that base."""
        commit, parents = base.tips[0], self.version.workspace.parents
        return "memtend check --fix" + ("" if commit in parents else f" --base {commit[:12]}")
