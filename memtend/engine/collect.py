"""Runs rules over one context, and takes out what the owner has silenced with a comment."""

from collections.abc import Sequence
from typing import NamedTuple

from memtend.engine.rule import Problem, Rule
from memtend.memory.version import Context
from memtend.model.finding import Skipped


class Collected(NamedTuple):
    problems: dict[Rule, list[Problem]]
    skipped: list[Skipped]
    silenced: list[Problem]


def collect(context: Context, rules: Sequence[Rule]) -> Collected:
    collected = Collected({rule: [] for rule in rules}, [], [])
    for rule in rules:
        for outcome in rule.find(context):
            if isinstance(outcome, Skipped):
                collected.skipped.append(outcome)
            elif _use_directive(context, rule, outcome):
                collected.silenced.append(outcome)
            else:
                collected.problems[rule].append(outcome)
    return collected


def _use_directive(context: Context, rule: Rule, problem: Problem) -> bool:
    """Spend a comment on a problem. One about a whole file takes a comment anywhere in it."""
    if not (context.snapshot.is_file(problem.path) and context.scan(problem.path).addresses_memtend):
        return False
    for directive in context.content(problem.path).directives:
        place = (problem.path, directive.line, directive.column)
        applies = directive.rule == rule.id and problem.line in (0, directive.target_line)
        if applies and directive.reason and place not in context.used_directives:
            context.used_directives.add(place)
            return True
    return False
