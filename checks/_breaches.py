"""The entries that break their collection's contract, for the two rules that report them."""

from collections.abc import Callable, Iterator

from memtend.config.settings import Collection
from memtend.engine.rule import Problem
from memtend.memory.version import Context
from memtend.model.finding import Skipped
from memtend.model.wording import listed
from memtend.notes.file_kinds import format_of
from memtend.validation.contract import Breach


def as_problem(path: str, breach: Breach) -> Problem:
    is_whole_file = not breach.subject and breach.line == 1
    key = f"{breach.field} {breach.fault}"
    line = 0 if is_whole_file else breach.line
    return Problem(path, line, 1, breach.message, breach.remedy, key, breach.subject, cause=breach.message)


def unchecked(context: Context, rule: str, asks: Callable[[Collection], object]) -> Iterator[Skipped]:
    """Name the files of which a collection asks something, but in which there are no entries to ask."""
    formless, empty, flawed = [], [], []
    for path in context.unsettled:
        if any(map(asks, context.config.collections_of(path))) and not path.endswith(".gitkeep"):
            if format_of(path) == "other":
                formless.append(path)
            elif context.content(path).lacks_entries:
                empty.append(path)
            elif any(flaw.severity == "error" for flaw in context.content(path).flaws):
                flawed.append(path)
    if formless:
        yield Skipped(rule, f"{listed(formless, limit=3)}: only Markdown, JSON and JSONL have entries")
    if empty:
        yield Skipped(rule, f"{listed(empty, limit=3)}: no entries of the shape that `entry` names")
    if flawed and "syntax" not in context.running:
        yield Skipped(
            rule, f"{listed(flawed, limit=3)}: part of it does not parse. The `syntax` rule says where"
        )
