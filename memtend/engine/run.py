"""One check, from a snapshot to its findings."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from memtend.cache.reader import CachedReader
from memtend.config.load import load_config
from memtend.engine.baseline import with_ages
from memtend.engine.clean_files import Settled
from memtend.engine.collect import collect
from memtend.engine.read_ahead import read_ahead
from memtend.engine.rule import Problem, Rule
from memtend.engine.unread import gaps
from memtend.memory.version import Context
from memtend.model.errors import UsageError
from memtend.model.finding import Finding, Result, Skipped, milder
from memtend.model.wording import did_you_mean, quoted
from memtend.notes.text import digest, nfc
from memtend.repo.snapshot import Snapshot
from memtend.repo.workspace import Workspace


class Checker(NamedTuple):
    workspace: Workspace
    rules: Sequence[Rule]
    facts: CachedReader
    select: tuple[str, ...] = ()
    require: tuple[str, ...] = ()

    @property
    def care_ids(self) -> list[str]:
        return [rule.id for rule in self.rules if rule.is_care]

    @property
    def gate_ids(self) -> list[str]:
        return [rule.id for rule in self.rules if not rule.is_care]

    def context(self, snapshot: Snapshot, bases: Sequence[Snapshot] = ()) -> Context:
        rule_ids = tuple(rule.id for rule in self.rules)
        config = load_config(snapshot, rule_ids, self.facts)
        known = (*rule_ids, *(each.id for each in config.patterns))
        if unknown := next((name for name in self.select if name not in known), None):
            raise _no_such_rule(unknown, known)
        usual = {rule.id: rule.severity for rule in self.rules}
        return Context(self.workspace, snapshot, config, self.facts, self.require, rule_ids).but(
            bases=tuple(bases), usual_severities=usual
        )

    def check(self, snapshot: Snapshot, bases: Sequence[Snapshot] = ()) -> Result:
        remotes = self.workspace.push_urls() if "public-repo" in self.select else None
        return self.judge(self.context(snapshot, bases).but(remotes=remotes))

    def narrowed_to(self, rule_ids: Iterable[str]) -> "Checker | None":
        """Keep, of the selected rules, only some. Return None if that leaves none."""
        wanted, own = list(rule_ids), {rule.id for rule in self.rules}
        kept = [each for each in wanted if not self.select or each in self.select]
        if any(rule.spawns and rule.id in wanted for rule in self.rules):
            kept += [each for each in self.select if each not in own]
        return self._replace(select=tuple(kept)) if kept else None

    def judge(self, context: Context) -> Result:
        rules, skipped = self._running(context)
        context = context.but(running=frozenset(rule.id for rule in rules))
        may_settle = (
            self.facts.is_stored and context.only is None and context.snapshot.tips and not context.is_brief
        )
        settled = Settled(context) if may_settle else None
        if settled and (unsettled := settled.unsettled()) is not None:
            context.unsettled = unsettled

        if {"credential", "syntax"} <= context.running:
            read_ahead(context)
        problems, unchecked, silenced = collect(context, rules)
        is_full = not self.select or {
            rule.id for rule in self.rules if rule.judges_files and not rule.is_care
        } <= {*self.select}
        if settled and is_full and not context.unfinished:
            settled.note(context, (each.path for group in (*problems.values(), silenced) for each in group))
        findings = [
            finding
            for rule, aged in with_ages(context, problems).items()
            for finding in _findings(context, rule, aged)
        ]
        kept = [finding for finding in findings if finding.fingerprint not in context.config.allowed]
        kept.sort(key=lambda finding: (finding.path, finding.line, finding.column, finding.rule))
        suppressed = len(silenced) + len(findings) - len(kept)
        told = tuple(dict.fromkeys([*unchecked, *skipped, *gaps(context)]))
        return Result(tuple(kept), told, suppressed, len(context.files))

    def _running(self, context: Context) -> tuple[list[Rule], list[Skipped]]:
        rules, skipped, severities = [], [], context.config.severities
        for parent in self.rules:
            for rule in (parent, *(parent.spawns(context.config) if parent.spawns else ())):
                if self.select and not {rule.id, parent.id} & {*self.select}:
                    continue
                if rule.is_care and context.today is None:
                    skipped += [Skipped(rule.id, "`memtend report --full` runs it")] * bool(self.select)
                elif (
                    "off" in (severities.get(rule.id), severities.get(parent.id))
                    and not rule.watches_the_config
                ):
                    skipped.append(Skipped(rule.id, "it is off in the config"))
                else:
                    rules.append(rule)
        return rules, skipped


@contextmanager
def open_checker(
    workspace: Workspace,
    rules: Sequence[Rule],
    *,
    select: Sequence[str] = (),
    require: Sequence[str] = (),
    use_cache: bool = True,
) -> Iterator[Checker]:
    facts = CachedReader(workspace.cache_folder if use_cache else None)
    try:
        yield Checker(workspace, rules, facts, tuple(select), tuple(require))
    finally:
        facts.close()


def rule_named(name: str, rules: Sequence[Rule]) -> Rule:
    by_id = {rule.id: rule for rule in rules}
    if name not in by_id:
        raise _no_such_rule(name, by_id)
    return by_id[name]


def _no_such_rule(name: str, known: Iterable[str]) -> UsageError:
    return UsageError(
        f"{quoted(name)} is not a rule.{did_you_mean(name, known) or ' `memtend explain` lists them.'}"
    )


def narrowed(result: Result, paths: Sequence[str]) -> Result:
    """Keep the findings in or under some paths."""
    prefixes = tuple(f"{nfc(path)}/" if path else "" for path in paths)
    findings = (finding for finding in result.findings if f"{nfc(finding.path)}/".startswith(prefixes))
    return result._replace(findings=tuple(findings)) if paths else result


def _findings(context: Context, rule: Rule, problems: Sequence[Problem]) -> Iterator[Finding]:
    configured = context.config.severities.get(rule.id, rule.severity)
    if configured == "off" or (rule.watches_the_config and configured == "note"):
        configured = rule.severity
    copies: Counter[tuple[str, ...]] = Counter()
    for problem in problems:
        identity = (rule.id, nfc(context.config.live_path(problem.path)), problem.key, problem.subject)
        copies[identity] += 1
        yield Finding(
            rule.id,
            milder(configured, problem.severity),
            problem.path,
            max(problem.line, 1),
            max(problem.column, 1),
            problem.message,
            _remedy(context, problem),
            problem.fingerprint or digest(*identity, str(copies[identity])),
            bool(problem.new),
            rule.blocks_when_old,
            problem.cause,
            problem.edits,
            rule.is_care or problem.is_due,
        )


def _remedy(context: Context, problem: Problem) -> str:
    if not (context.bases and problem.edits):
        return problem.remedy
    return problem.remedy.replace("`memtend check --fix`", f"`{context.fix_command(context.bases[0])}`")
