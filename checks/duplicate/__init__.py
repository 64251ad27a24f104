"""A fact, a section or a row that is there already, in the same file or in one that is loaded with it.

A retried write appends the same thing again. Each copy is read at a cost, and when one is corrected the other
stays wrong.

Only the same words count, with their case, symbols and links. `memtend check --fix` removes exact copies
within a file, in append-only logs too. A new entry of a log is also reported if an earlier one has the same
words, apart from the day and who wrote it. In a note, a line may recur under other days' headings.

Bad:

    - The nightly export needs the VPN
    - Deploys run daily from main
    - The nightly export needs the VPN

Good:

    - The nightly export needs the VPN
    - Deploys run daily from main
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

from memtend.config.settings import Config
from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped
from memtend.parse.file_kinds import format_of
from memtend.parse.repeats import gist_of_line, repeats_in
from memtend.repo.budgets import startup_usage
from memtend.repo.loadings import agents_of

_SHORTEST_SHARED_LINE = 12
_OF_EVENTS = ("maintenance", "task", "result", "ledger")


def find(check: Check) -> Iterator[Problem | Skipped]:
    found = list(_in_what_loads_together(check))
    if check.today is None:
        yield from found
        yield from _said_before(check, found)
        return

    # They are for the check-up, and none is so pressing that it should open an Issue.
    for each in found:
        yield each._replace(is_due=True, new=False) if isinstance(each, Problem) else each


def _in_file(file: File) -> Iterator[Problem]:
    if format_of(file.path) not in ("markdown", "jsonl") or _is_as_in_a_base(file.check, file.path):
        return
    if repeats := repeats_in(file.version.document(file.path), file.config.aliases):
        from memtend.checks.duplicate.copies import within_a_file

        for copy in within_a_file(file.log, repeats):
            yield copy._replace(is_due=True, new=False) if file.check.today else copy


def _said_before(check: Check, found: Sequence[Problem] | None = None) -> Iterator[Problem | Skipped]:
    """Only what a change adds is told of, since an old entry can seldom be taken out of its log."""
    version, previous = check.version, check.previous
    changed = version.changed_since(previous[0]) if previous else check.included
    for path in (each for each in changed if _is_a_live_log(check.config, each) and version.has_file(each)):
        is_renamed = any(not each.has_file(path) and path in version.former_paths(each) for each in previous)
        is_wanted = (check.only is None or path in check.only) and check.judges(path) and not is_renamed
        if is_wanted and version.scan(path).is_text and not version.scan(path).misencoded_line:
            from memtend.checks.duplicate.said_before import said_before

            told = [] if found is None else list(_in_file(File(check, path)))
            repeats = repeats_in(version.document(path), check.config.aliases) if told else []
            copies = {
                line for each in repeats for first, last in each.removable for line in range(first, last + 1)
            }
            copies.update(each.line for each in told)
            copies.update(each.line for each in found or () if each.path == path)
            yield from said_before(check, RULE.id, path, copies)


def _is_a_live_log(config: Config, path: str) -> bool:
    """Each check-up, task and result is an event of its own, whatever its words."""
    collections = config.collections_of(path)
    is_cut = format_of(path) == "jsonl" or any(each.shape_of(path) != "file" for each in collections)
    has_events = any(each.schema and each.schema.name in _OF_EVENTS for each in collections)
    return is_cut and not has_events and config.live_path(path) == path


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


RULE = Rule("duplicate", "warning", __doc__, find, _in_file, judges="layout", tells_at_once=True)
FOR_A_NEW_ENTRY = RULE._replace(find=_said_before, in_file=None)
"""The part of the rule that `add` runs. It does not parse a long log."""
