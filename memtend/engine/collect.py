"""Runs rules over one version, and takes out what the owner has silenced with a comment."""

from collections.abc import Sequence
from typing import NamedTuple

from memtend.config.settings import CONFIG_PATH
from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.engine.verdicts import KnownProblem
from memtend.model.finding import Skipped


class Collected(NamedTuple):
    problems: dict[Rule, list[Problem]]
    skipped: list[Skipped]
    silenced: list[Problem]


def collect(check: Check, rules: Sequence[Rule]) -> Collected:
    collected = Collected({rule: [] for rule in rules}, [], [])
    for rule in sorted(rules, key=lambda each: each.runs_last):
        own = check._replace(rule=rule)
        for outcome in rule.find(own):
            if isinstance(outcome, Skipped):
                collected.skipped.append(outcome)
            elif isinstance(outcome, KnownProblem):
                collected.problems[rule].append(outcome)
            elif not (outcome.path == CONFIG_PATH or own.judges(outcome.path)):
                continue
            elif _use_directive(check, rule, outcome):
                collected.silenced.append(outcome)
            else:
                collected.problems[rule].append(outcome)
    return collected


def _use_directive(check: Check, rule: Rule, problem: Problem) -> bool:
    """Spend a comment on a problem. One about a whole file takes a comment anywhere in it."""
    version, used = check.version, check.run.used_directives
    if not (version.snapshot.is_file(problem.path) and version.scan(problem.path).addresses_memtend):
        return False
    for directive in version.content(problem.path).directives:
        place = (problem.path, directive.line, directive.column)
        applies = directive.rule == rule.id and problem.line in (0, directive.target_line)
        if applies and directive.reason and place not in used:
            used.add(place)
            return True
    return False
