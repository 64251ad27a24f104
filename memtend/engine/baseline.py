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


def marked_new_or_old(check: Check, problems: dict[Rule, list[Problem]]) -> dict[Rule, list[Problem]]:
    """Set `new` on each problem. One that any base has is old, as often as that base has it."""
    undecided = {
        rule: found for rule, found in problems.items() if any(problem.new is None for problem in found)
    }
    old: dict[Rule, set[int]] = defaultdict(set)
    for base in check.base_versions if undecided else ():
        comparison = _Comparison(check.version, base)
        needed = problems if any(rule.runs_last for rule in undecided) else undecided
        only = comparison.files_to_judge(
            {problem.path for found in undecided.values() for problem in found if problem.new is None}
        )
        run = check.run._replace(used_directives=set(), shared={})
        in_base = Check(
            base, (), only, check.today, check.remotes, old_lines=check.old_lines, is_base=True, run=run
        )
        earlier = run_rules(in_base, list(needed)).problems
        for rule, current in undecided.items():
            old[rule] |= comparison.old_indexes(rule, current, earlier[rule], only)
    return {
        rule: [
            problem._replace(new=index not in old[rule]) if problem.new is None else problem
            for index, problem in enumerate(found)
        ]
        for rule, found in problems.items()
    }


def _keyed_by_value(rule: Rule, version: Version, leaks: dict[int, Problem]) -> dict[int, Problem]:
    """Key each leak by its value, so that it is the same leak in any file and on any line."""
    leaked_in = cache(lambda path: rule.leaked_in(version, path))
    values = {
        index: leaked_in(leak.path).get(leak.fingerprint, leak.fingerprint) for index, leak in leaks.items()
    }
    return {index: leaks[index]._replace(key=value, subject=value) for index, value in values.items()}


class _Comparison:
    """Pairs the problems of a version with those of one base."""

    def __init__(self, version: Version, base: Version) -> None:
        self._version = version
        self._base = base
        self._lines = cache(lambda side, path: side.text(path).lines)

    def files_to_judge(self, paths: set[str]) -> frozenset[str]:
        """Return the base's files that problems in these can have come from."""
        base = self._base.snapshot
        return frozenset({*filter(base.is_file, self._version.snapshot.differences(base)), *paths})

    def old_indexes(
        self, rule: Rule, current: Sequence[Problem], earlier: Sequence[Problem], judged: frozenset[str]
    ) -> set[int]:
        """Pair problems off, the surest way first, and return the indexes of the current ones that paired."""
        # A file that was not judged in the base has nothing there to pair with.
        unpaired = {
            index: problem
            for index, problem in enumerate(current)
            if problem.new is None or problem.path in judged
        }
        unpaired_earlier = dict(enumerate(earlier))
        if rule.finds_leaks:
            unpaired = _keyed_by_value(rule, self._version, unpaired)
            unpaired_earlier = _keyed_by_value(rule, self._base, unpaired_earlier)

        def pair(identify: Callable[[Problem, str], Hashable], if_similar: bool = False) -> None:
            """Pair the problems to which `identify` gives the same value."""
            waiting: dict[Hashable, list[int]] = defaultdict(list)
            for index, problem in reversed(unpaired_earlier.items()):
                waiting[identify(problem, self._base.config.live_path(problem.path))].append(index)
            for index, problem in list(unpaired.items()) if unpaired_earlier else ():
                queue = waiting[identify(problem, self._path_in_base(problem.path))]
                nearest = reversed(queue[-_MAX_COMPARISONS:])
                match = next(
                    (i for i in nearest if not if_similar or self._resembles(problem, unpaired_earlier[i])),
                    None,
                )
                if match is not None:
                    queue.remove(match)
                    del unpaired[index], unpaired_earlier[match]

        pair(lambda problem, _: (problem.path, problem.key, problem.subject))
        pair(lambda problem, home: (home, problem.key, problem.subject))
        # A line that was moved to another file takes its problem along.
        pair(lambda problem, home: (problem.key, problem.subject, problem.subject or home))
        pair(lambda problem, home: (home, problem.key), if_similar=not rule.survives_rewording)
        return set(range(len(current))) - set(unpaired)

    def _path_in_base(self, path: str) -> str:
        """Return the path that a file, or the log that it is an archive of, had in the base."""
        renames = self._version.former_paths(self._base)
        live = self._version.config.live_path(renames.get(path, path))
        return renames.get(live, live)

    def _resembles(self, current: Problem, earlier: Problem) -> bool:
        """Tell whether the lines of two problems are so alike that one was reworded from the other."""
        from difflib import SequenceMatcher

        if not (current.subject and earlier.subject):
            return True
        now, then = (
            "".join(self._lines(side, problem.path)[problem.line - 1 : problem.line])
            for side, problem in ((self._version, current), (self._base, earlier))
        )
        starts = (now[:_MAX_COMPARED_CHARACTERS], then[:_MAX_COMPARED_CHARACTERS])
        return then in now or SequenceMatcher(None, *starts, autojunk=False).ratio() >= _SIMILAR
