"""Runs rules over one version, and takes out what the owner has silenced with a comment."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memtend.config.settings import CONFIG_PATH
from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import NotJudged, Problem, Rule
from memtend.model.finding import Skipped
from memtend.model.wording import listed


class RuleResults(NamedTuple):
    problems: dict[Rule, list[Problem]]
    skipped: list[Skipped]
    silenced: int


def run_rules(check: Check, rules: Sequence[Rule]) -> RuleResults:
    """Return each rule's problems, what was skipped, and how many problems comments have silenced."""
    in_files = _judge_files(check, [rule for rule in rules if rule.in_file])
    problems: dict[Rule, list[Problem]] = {rule: [] for rule in rules}
    skipped, silenced = [], 0
    for rule in sorted(rules, key=lambda rule: rule.runs_last):
        own = check._replace(roles=rule.roles)
        if rule.judges == "history" and check.is_at_a_gate:
            # Such a rule starts from the difference between the versions, and follows it wherever it leads.
            own = own._replace(only=None)
        for outcome in (*in_files.get(rule.id, ()), *rule.find(own)):
            if isinstance(outcome, Skipped):
                skipped.append(outcome)
            elif outcome.path != CONFIG_PATH and not own.judges(outcome.path):
                continue
            elif _silence(check, rule, outcome):
                silenced += 1
            else:
                problems[rule].append(outcome)
    return RuleResults(problems, skipped, silenced)


def _judge_files(check: Check, rules: Sequence[Rule]) -> dict[str, list[Problem | Skipped]]:
    """Give each file to all rules in turn, so that it is parsed once and need not be held."""
    outcomes: dict[str, list[Problem | Skipped]] = defaultdict(list)
    not_judged: dict[tuple[str, NotJudged], list[str]] = defaultdict(list)
    for file, its_rules in _files_with_their_rules(check, rules):
        for rule in its_rules:
            if rule.in_file is None or file.role not in rule.roles:
                continue
            for outcome in rule.in_file(file):
                if isinstance(outcome, NotJudged):
                    not_judged[rule.id, outcome].append(file.path)
                else:
                    outcomes[rule.id].append(outcome)
    for (rule_id, (name, reason)), paths in not_judged.items():
        outcomes[rule_id].append(Skipped(name, f"{listed(paths, limit=3)}: {reason}"))
    return outcomes


def _files_with_their_rules(check: Check, rules: Sequence[Rule]) -> Iterator[tuple[File, Sequence[Rule]]]:
    """Yield each file with the rules that judge it. A file that is left out gets the leak rules."""
    snapshot, for_leaks = check.version.snapshot, [rule for rule in rules if rule.finds_leaks]
    paths = included = set(check.included if rules else ())
    if for_leaks:
        searched = snapshot.nodes if check.only is None else check.only | check.leaking
        paths = set(filter(snapshot.is_file, searched))
    for path in check.version.workspace.progress(sorted(paths), "files"):
        yield File(check, path), rules if path in included else for_leaks


def _silence(check: Check, rule: Rule, problem: Problem) -> bool:
    """Use up a comment that silences a problem, and tell whether there was one.

    A problem about a whole file takes a comment anywhere in it.
    """
    version, used = check.version, check.run.used_directives
    if not (version.snapshot.is_file(problem.path) and version.scan(problem.path).addresses_memtend):
        return False
    for directive in version.document(problem.path).directives:
        place = (problem.path, directive.line, directive.column)
        applies = directive.rule == rule.id and problem.line in (0, directive.target_line)
        if applies and directive.reason and place not in used:
            used.add(place)
            return True
    return False
