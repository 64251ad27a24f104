"""Changes to a clone's own set-up, which are all planned before any is made."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from memtend.git.git import Git


class Step(NamedTuple):
    account: str
    act: Callable[[], object] | None = None


def take_steps(steps: Iterable[Step], *, dry_run: bool) -> list[str]:
    """Plan all the steps, then take them, and return what they say."""
    planned = list(steps)
    for step in planned:
        if step.act and not dry_run:
            step.act()
    return [step.account for step in planned]


def plan_setting(git: Git, name: str, value: str | None) -> Iterator[Step]:
    if git.answer("config", "--local", name) == value:
        return
    if value is None:
        yield Step(f"{name}: unset", partial(git.output, "config", "--local", "--unset", name))
    else:
        yield Step(f"{name}: set to {value}", partial(git.output, "config", "--local", name, value))
