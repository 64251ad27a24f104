"""The released `Context` and `Checker`. A context was a `Version` and a `Check` in one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import date
from functools import cached_property
from typing import Any

from memtend.cache.reader import CachedReader
from memtend.checks import RULES
from memtend.checks._breaches import without_entries
from memtend.checks.handoff import records_in
from memtend.config.settings import Collection, Config
from memtend.engine import checker
from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.engine.running import Run
from memtend.memory.collections import held_by
from memtend.memory.read_ahead import read_files
from memtend.memory.roles import EVERY_ROLE
from memtend.memory.version import Version
from memtend.model.finding import Result, Skipped
from memtend.repo.snapshot import Snapshot
from memtend.repo.workspace import Workspace

_GIVEN = ("bases", "running", "only", "is_base", "remotes", "today", "is_brief", "usual_severities")


class Context(Version):
    """It answers to all that is asked of a `Check` too, so it can be given to whatever takes either."""

    bases: tuple[Snapshot, ...] = ()
    running: frozenset[str] = frozenset()
    only: frozenset[str] | None = None
    is_base = is_brief = unfinished = False
    remotes: tuple[str, ...] | None = None
    today: date | None = None
    usual_severities: Mapping[str, str] = {}
    rule: Rule | None = None

    def __init__(
        self,
        workspace: Workspace,
        snapshot: Snapshot,
        config: Config,
        facts: CachedReader,
        require: tuple[str, ...],
        rule_ids: tuple[str, ...],
    ) -> None:
        super().__init__(workspace, snapshot, config._replace(require=tuple(require)), facts)
        self.facts, self.require, self.rule_ids = facts, require, rule_ids
        self.used_directives: set[tuple[str, int, int]] = set()

    @classmethod
    def of(cls, version: Version) -> "Context":
        if isinstance(version, Context):
            return version
        config, rule_ids = version.config, tuple(rule.id for rule in RULES)
        return cls(version.workspace, version.snapshot, config, version.reader, config.require, rule_ids)

    def but(self, **changes: Any) -> "Context":
        names = ("workspace", "snapshot", "config", "facts", "require", "rule_ids")
        other = Context(*(changes.pop(name, getattr(self, name)) for name in names))
        vars(other).update({name: getattr(self, name) for name in _GIVEN}, **changes)
        return other

    def at(self, snapshot: Snapshot) -> "Context":
        return self.but(snapshot=snapshot)

    @cached_property
    def files(self) -> list[str]:
        return list(filter(self.has_file, self.snapshot.nodes if self.only is None else sorted(self.only)))

    @cached_property
    def unsettled(self) -> list[str]:
        return self.files

    @cached_property
    def previous(self) -> "tuple[Context, ...]":
        snapshots = self.bases or tuple(map(self.workspace.commit, self.snapshot.tips))
        return tuple(self.but(snapshot=each, bases=(), only=None, is_base=True) for each in snapshots)

    def held_by(self, collection: Collection) -> list[str]:
        return held_by(self, collection)

    def imports(self, path: str) -> list[str]:
        return [each.path for each in self.content(path).references if each.syntax == "import"]

    def fix_command(self, base: Snapshot) -> str:
        return self._replace().fix_command(base)

    @property
    def version(self) -> Version:
        return self

    @cached_property
    def run(self) -> Run:
        run = Run(RULES, [rule for rule in RULES if rule.id in self.running])
        run.used_directives = self.used_directives
        return run

    def _replace(self, **changes: Any) -> Check:
        return Check(self, self.bases, self.only, self.today, self.remotes, self.run)._replace(**changes)

    def __getattr__(self, name: str) -> Any:
        if name in ("base_versions", "in_each_file", "own_config"):
            return getattr(self._replace(), name)
        raise AttributeError(name)


class Checker(checker.Checker):
    def __new__(
        cls,
        workspace: Workspace,
        rules: Sequence[Rule],
        facts: CachedReader,
        select: tuple[str, ...] = (),
        require: tuple[str, ...] = (),
    ) -> "Checker":
        return super().__new__(cls, workspace, rules, facts, select, require)

    @property
    def facts(self) -> CachedReader:
        return self.reader

    @property
    def care_ids(self) -> list[str]:
        return [rule.id for rule in self.rules if rule.is_only_due]

    @property
    def gate_ids(self) -> list[str]:
        return [rule.id for rule in self.rules if not rule.is_only_due]

    def context(self, snapshot: Snapshot, bases: Sequence[Snapshot] = ()) -> Context:
        usual = {rule.id: rule.severity for rule in self.rules}
        return Context.of(self.version(snapshot)).but(
            bases=tuple(bases), rule_ids=tuple(usual), usual_severities=usual
        )

    def narrowed_to(self, rule_ids: Iterable[str]) -> "Checker | None":
        wanted, own = list(rule_ids), {rule.id for rule in self.rules}
        kept = [each for each in wanted if not self.select or each in self.select]
        if any(rule.spawns and rule.id in wanted for rule in self.rules):
            kept += [each for each in self.select if each not in own]
        return self._replace(select=tuple(kept)) if kept else None

    def judge(self, check: Check | Context) -> Result:
        """Each run starts afresh, and a program's own rules get the context that they were written for."""
        given = check.version
        version = Version(given.workspace, given.snapshot, given.config, given.reader)
        rules = [
            rule if rule.find.__module__.startswith("memtend.") else _given_a_context(rule)
            for rule in self.rules
        ]
        return checker.Checker.judge(self._replace(rules=rules), check._replace(version=version))


def _given_a_context(rule: Rule) -> Rule:
    def find(check: Check) -> Iterable[Problem | Skipped]:
        context: Any = Context.of(check.version).but(
            **{name: getattr(check, name) for name in ("bases", "only", "today", "remotes")},
            running=frozenset(check.run.running),
            is_base=check.only is not None and not check.bases and check.version.snapshot.source == "commit",
        )
        return rule.find(context)

    return rule._replace(find=find, roles=EVERY_ROLE)


@contextmanager
def open_checker(
    workspace: Workspace,
    rules: Sequence[Rule],
    *,
    select: Sequence[str] = (),
    require: Sequence[str] = (),
    use_cache: bool = True,
) -> Iterator[Checker]:
    with closing(CachedReader(workspace.cache_folder if use_cache else None)) as reader:
        yield Checker(workspace, rules, reader, tuple(select), tuple(require))


def read_ahead(context: Context) -> None:
    read_files(context, context.unsettled)


def unchecked(
    context: Context, rule: str, asks: Callable[[Collection], object]
) -> Iterator[Problem | Skipped]:
    return context._replace().in_each_file(
        lambda file: (
            without_entries(file, rule) if any(map(asks, file.config.collections_of(file.path))) else ()
        )
    )


class Settled:
    """The engine now keeps that record itself. Asked from outside, it vouches for no file."""

    def __init__(self, context: Context) -> None:
        pass

    def unsettled(self) -> list[str] | None:
        return None

    def note(self, judged: Context, troubled: Iterable[str]) -> None:
        pass


class HandoffBook:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.recent = list(records_in(context, context.unsettled))

    @cached_property
    def paths(self) -> list[str]:
        collections = (each for each in self._context.config.collections if each.holds_handoffs)
        return list(dict.fromkeys(path for each in collections for path in self._context.held_by(each)))

    def has_result(self, task_id: str) -> bool:
        return any(
            each.is_result and each.task_id == task_id for _, each in records_in(self._context, self.paths)
        )

    def has_lost_a_result(self) -> bool:
        context = self._context
        bases = context.previous if context.bases else ()
        before = (each for base in bases for _, each in records_in(base, context.changed_since(base)))
        return not all(self.has_result(each.task_id) for each in before if each.is_result)
