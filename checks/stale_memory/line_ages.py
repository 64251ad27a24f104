"""Asks git when some lines of a file were last changed."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date

from memtend.checks._upkeep import today_of
from memtend.engine.check import Check
from memtend.engine.rule import Problem
from memtend.model.finding import Skipped
from memtend.model.wording import quoted
from memtend.repo.log import Log


def by_their_age(
    check: Check,
    log: Log,
    rule: str,
    lines: list[int],
    judge: Callable[[int, date], Iterable[Problem]],
    what: str,
) -> Iterator[Problem | Skipped]:
    """`judge` gets each line with the day of its last change. `what` names such a line."""
    version = check.version
    if not lines:
        return
    if version.workspace.git is None:
        yield Skipped(rule, f"a plain folder has no history, so the age of {what} is not known")
    elif version.workspace.shallow:
        yield Skipped(rule, "a shallow clone makes old lines look new. Run `git fetch --unshallow`")
    head = version.tips[:1]
    changes = version.timeline.last_changes(
        version.former_paths(head[0]).get(log.path, log.path) if head else log.path
    )
    if changes is None:
        yield Skipped(rule, f"git cannot date the lines of {quoted(log.path)} in this clone")
        return
    for number in lines:
        line = log.text.lines[number - 1].strip()
        yield from judge(number, check.config.day_at(changes[line]) if line in changes else today_of(check))
