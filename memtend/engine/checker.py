"""Runs the rules over a snapshot, and turns their problems into findings."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from memtend.config.load import load_config
from memtend.engine.baseline import marked_new_or_old
from memtend.engine.check import Check, Run
from memtend.engine.rule import Problem, Rule
from memtend.engine.run import run_rules
from memtend.engine.scope import narrowed_to_the_change
from memtend.engine.unread import unread
from memtend.git.snapshot import Snapshot
from memtend.git.workspace import Workspace
from memtend.model.errors import UsageError
from memtend.model.finding import Finding, Result, Skipped, milder
from memtend.model.message import replaced
from memtend.model.wording import did_you_mean, quoted
from memtend.parse.text import digest, nfc
from memtend.reading.reader import Reader
from memtend.repo.version import Version


class Checker(NamedTuple):
    """The selected rules, ready to be run on any snapshot of one workspace."""

    workspace: Workspace
    rules: Sequence[Rule]
    reader: Reader
    select: tuple[str, ...] = ()
    require: tuple[str, ...] = ()
    today: date | None = None
    """The day that the user gave in place of the clock's."""

    def version(self, snapshot: Snapshot) -> Version:
        """Read a snapshot under its own config."""
        rule_ids = [rule.id for rule in self.rules]
        config = load_config(snapshot, rule_ids, self.reader)._replace(require=self.require)
        known = (*rule_ids, *(pattern.id for pattern in config.patterns))
        if unknown := next((name for name in self.select if name not in known), None):
            raise _no_such_rule(unknown, known)
        return Version(self.workspace, snapshot, config, self.reader)

    def worktree(self) -> Version:
        return self.version(self.workspace.worktree())

    def check_on_day(self, snapshot: Snapshot, today: date | None) -> Check:
        """Return a check that knows what day it is, and so can find what is due."""
        version = self.version(snapshot)
        return Check(version, today=version.config.now(today).date())

    def check(self, snapshot: Snapshot, bases: Sequence[Snapshot] = (), *, whole: bool = False) -> Result:
        """Judge a snapshot as a gate does or, with `whole`, list its old findings too."""
        # A rule that needs the network runs only if it is selected.
        asks_remotes = any(rule.judges == "remote" and rule.id in self.select for rule in self.rules)
        remotes = self.workspace.push_urls() if asks_remotes else None
        check = Check(self.version(snapshot), tuple(bases), remotes=remotes)
        return self.judge(check) if whole else self.gate(check)

    def gate(self, check: Check) -> Result:
        """Find all that is new since the bases, and the old leaks. With no base, all is new."""
        return self.judge(narrowed_to_the_change(check, self.rules) if check.bases else check)

    def with_rules(self, is_wanted: Callable[[Rule], bool]) -> "Checker | None":
        """Return a checker with only the wanted ones of its gate rules, or None if that leaves none."""
        wanted = [rule for rule in self.rules if is_wanted(rule) and not rule.is_for_the_report]
        kept = [rule.id for rule in wanted if not self.select or rule.id in self.select]
        if any(rule.rules_in_config for rule in wanted):
            built_in = {rule.id for rule in self.rules}
            kept += [rule_id for rule_id in self.select if rule_id not in built_in]
        return self._replace(select=tuple(kept)) if kept else None

    def judge(self, check: Check) -> Result:
        """Run the rules on the files that a check names, and mark each finding as new or old."""
        rules, skipped = self._rules_to_run(check)
        severities = {rule.id: rule.severity for rule in self.rules}
        running = {rule.id: rule.roles for rule in rules}
        run = Run(severities, running, any(rule.reports_flaws for rule in rules), set(), {})
        check = check._replace(run=run, clock=self.today)
        problems, unchecked, silenced = run_rules(check, rules)
        marked = marked_new_or_old(check, problems)
        findings = [finding for rule in rules for finding in _findings(check, rule, marked[rule])]
        kept = [finding for finding in findings if finding.fingerprint not in check.config.allowed]
        kept.sort(key=lambda finding: (finding.path, finding.line, finding.column, finding.rule))
        suppressed = silenced + len(findings) - len(kept)
        all_skipped = tuple(dict.fromkeys([*unchecked, *skipped, *unread(check)]))
        return Result(tuple(kept), all_skipped, suppressed, len(check.included))

    def _rules_to_run(self, check: Check) -> tuple[list[Rule], list[Skipped]]:
        """Return the selected rules that can run, and why each of the others cannot."""
        rules, skipped, severities = [], [], check.config.severities
        for parent in self.rules:
            for rule in (parent, *(parent.rules_in_config(check.config) if parent.rules_in_config else ())):
                is_off = "off" in (severities.get(rule.id), severities.get(parent.id))
                if self.select and not {rule.id, parent.id} & {*self.select}:
                    continue
                if rule.is_for_the_report and check.today is None:
                    if self.select:
                        skipped.append(Skipped(rule.id, "`memtend report --full` runs it"))
                elif is_off and not rule.cannot_be_loosened:
                    skipped.append(Skipped(rule.id, "it is off in the config"))
                else:
                    rules.append(rule)
        return rules, skipped


def rule_named(name: str, rules: Sequence[Rule]) -> Rule:
    by_id = {rule.id: rule for rule in rules}
    if name not in by_id:
        raise _no_such_rule(name, by_id)
    return by_id[name]


def _no_such_rule(name: str, known: Iterable[str]) -> UsageError:
    return UsageError(
        f"{quoted(name)} is not a rule.{did_you_mean(name, known) or ' `memtend explain` lists them.'}"
    )


def _findings(check: Check, rule: Rule, problems: Sequence[Problem]) -> Iterator[Finding]:
    """Give each problem its rule, its configured severity and its fingerprint."""
    configured = check.config.severities.get(rule.id, rule.severity)
    if configured == "off" or (rule.cannot_be_loosened and milder(configured, rule.severity) == configured):
        configured = rule.severity
    copies: Counter[tuple[str, ...]] = Counter()
    for problem in problems:
        identity = (rule.id, nfc(check.config.live_path(problem.path)), problem.key, problem.subject)
        copies[identity] += 1
        yield Finding(
            rule.id,
            milder(configured, problem.severity),
            problem.path,
            max(problem.line, 1),
            max(problem.column, 1),
            problem.message,
            _remedy(check, problem),
            problem.fingerprint or digest(*identity, str(copies[identity])),
            bool(problem.new),
            rule.finds_leaks,
            problem.cause,
            problem.edits,
            rule.is_for_the_report or problem.is_due,
        )


def _remedy(check: Check, problem: Problem) -> str:
    """Return a problem's remedy, with the `--base` that `--fix` needs in order to see the problem."""
    if not (check.bases and problem.edits):
        return problem.remedy
    return replaced(problem.remedy, "`memtend check --fix`", f"`{check.fix_command(check.bases[0])}`")
