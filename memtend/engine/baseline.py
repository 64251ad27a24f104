"""Tells the problems that a change brought from those that its base already had."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cache

from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.engine.run import run_rules
from memtend.repo.version import Version

_SIMILAR = 0.7
_MAX_COMPARISONS = 50
_MAX_COMPARED_CHARACTERS = 400


def with_ages(check: Check, problems: dict[Rule, list[Problem]]) -> dict[Rule, list[Problem]]:
    """Set `new` on each problem. One that any base has is old, as often as that base has it."""
    undecided = {rule: each for rule, each in problems.items() if any(one.new is None for one in each)}
    old: dict[Rule, set[int]] = defaultdict(set)
    for base in check.base_versions if undecided else ():
        comparison = _Comparison(check.version, base)
        needed = problems if any(rule.runs_last for rule in undecided) else undecided
        only = comparison.counterparts(
            {problem.path for each in undecided.values() for problem in each if problem.new is None}
        )
        run = check.run._replace(used_directives=set(), shared={})
        in_base = Check(
            base, (), only, check.today, check.remotes, old_lines=check.old_lines, is_base=True, run=run
        )
        earlier = run_rules(in_base, list(needed)).problems
        for rule, current in undecided.items():
            old[rule] |= comparison.matches(rule, current, earlier[rule], only)
    return {
        rule: [
            problem._replace(new=index not in old[rule]) if problem.new is None else problem
            for index, problem in enumerate(each)
        ]
        for rule, each in problems.items()
    }


def _known_by_value(rule: Rule, version: Version, leaks: dict[int, Problem]) -> dict[int, Problem]:
    """A leak is the same one in any file and on any line, and another as soon as its value differs."""
    leaked_in = cache(lambda path: rule.leaked_in(version, path))
    values = {
        index: leaked_in(each.path).get(each.fingerprint, each.fingerprint) for index, each in leaks.items()
    }
    return {index: leaks[index]._replace(key=value, subject=value) for index, value in values.items()}


class _Comparison:
    def __init__(self, version: Version, base: Version) -> None:
        self._version = version
        self._base = base
        self._lines = cache(lambda side, path: side.text(path).lines)

    def counterparts(self, paths: set[str]) -> frozenset[str]:
        """Return the base's files that problems in these can have come from."""
        base = self._base.snapshot
        return frozenset({*filter(base.is_file, self._version.snapshot.differences(base)), *paths})

    def matches(
        self, rule: Rule, current: Sequence[Problem], earlier: Sequence[Problem], judged: frozenset[str]
    ) -> set[int]:
        """Pair problems off, the surest way first, and return the indexes of the current ones that paired."""
        # A file that was not judged in the base has nothing there to pair with.
        unpaired = {
            index: each for index, each in enumerate(current) if each.new is None or each.path in judged
        }
        spare = dict(enumerate(earlier))
        if rule.finds_leaks:
            unpaired = _known_by_value(rule, self._version, unpaired)
            spare = _known_by_value(rule, self._base, spare)

        def pair(identify: Callable[[Problem, str], Hashable], alike: bool = False) -> None:
            waiting: dict[Hashable, list[int]] = defaultdict(list)
            for index, problem in reversed(spare.items()):
                waiting[identify(problem, self._base.config.live_path(problem.path))].append(index)
            for index, problem in list(unpaired.items()) if spare else ():
                queue = waiting[identify(problem, self._home(problem.path))]
                nearest = reversed(queue[-_MAX_COMPARISONS:])
                match = next((i for i in nearest if not alike or self._resembles(problem, spare[i])), None)
                if match is not None:
                    queue.remove(match)
                    del unpaired[index], spare[match]

        pair(lambda problem, _: (problem.path, problem.key, problem.subject))
        pair(lambda problem, home: (home, problem.key, problem.subject))
        # A line that was moved to another file takes its problem along.
        pair(lambda problem, home: (problem.key, problem.subject, problem.subject or home))
        pair(lambda problem, home: (home, problem.key), alike=not rule.survives_rewording)
        return set(range(len(current))) - set(unpaired)

    def _home(self, path: str) -> str:
        renames = self._version.former_paths(self._base)
        live = self._version.config.live_path(renames.get(path, path))
        return renames.get(live, live)

    def _resembles(self, current: Problem, earlier: Problem) -> bool:
        from difflib import SequenceMatcher

        if not (current.subject and earlier.subject):
            return True
        now, then = (
            "".join(self._lines(side, problem.path)[problem.line - 1 : problem.line])
            for side, problem in ((self._version, current), (self._base, earlier))
        )
        starts = (now[:_MAX_COMPARED_CHARACTERS], then[:_MAX_COMPARED_CHARACTERS])
        return then in now or SequenceMatcher(None, *starts, autojunk=False).ratio() >= _SIMILAR
