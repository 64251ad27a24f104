"""A fact, a section or a row that is there already, in the same file or in one that is loaded with it.

A retried write appends the same thing again. Each copy is read at a cost, and when one is corrected the other
stays wrong.

`memtend check --fix` removes exact copies, in append-only logs too. A line that recurs under other days'
headings is none. Facts that say nearly the same, in whatever files, are listed by `memtend report --full`.

Bad:

    - The nightly export needs the VPN
    - Deploys run daily from main
    - The nightly export needs the VPN

Good:

    - The nightly export needs the VPN
    - Deploys run daily from main
"""

from collections.abc import Iterator
from itertools import combinations

from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.memory.budgets import startup_usage
from memtend.memory.loadings import agents_of
from memtend.model.finding import Skipped
from memtend.parse.repeats import gist_of_line

_SHORTEST_SHARED_LINE = 12


def find(check: Check) -> Iterator[Problem | Skipped]:
    found = [*check.in_each_file(_in_file), *_in_what_loads_together(check)]
    if check.today is None:
        yield from found
        return

    from memtend.checks.duplicate.near_copies import near_copies

    # They are for the check-up, and none is so pressing that it should open an Issue.
    known = {(each.path, each.line) for each in found if isinstance(each, Problem)}
    for each in (*found, *near_copies(check, RULE.id, known)):
        yield each._replace(is_due=True, new=False) if isinstance(each, Problem) else each


def _in_file(file: File) -> Iterator[Problem]:
    if not file.content.repeats:
        return
    # An old copy is no news at a gate, and to describe it would slow every commit.
    if not _is_as_in_a_base(file.check, file.path):
        from memtend.checks.duplicate.copies import within_a_file

        yield from within_a_file(file.log, file.content.repeats)


def _in_what_loads_together(check: Check) -> Iterator[Problem]:
    version = check.version
    loads = [[part.name for part in startup_usage(version, each).parts] for each in agents_of(version)]
    for pair in dict.fromkeys(pair for paths in loads for pair in combinations(paths, 2)):
        if all(map(version.has_file, pair)) and not all(_is_as_in_a_base(check, path) for path in pair):
            first, second = (set(map(gist_of_line, version.text(path).lines)) for path in pair)
            if any(len(each) >= _SHORTEST_SHARED_LINE for each in first & second):
                from memtend.checks.duplicate.copies import between_files

                yield from between_files(version, *pair, loads)


def _is_as_in_a_base(check: Check, path: str) -> bool:
    node = check.version.snapshot.nodes[path]
    return check.today is None and any(base.nodes.get(path) == node for base in check.bases)


RULE = Rule("duplicate", "warning", __doc__, find, judges="layout", tells_at_once=True)
