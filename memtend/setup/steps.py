"""Changes to a clone's own set-up, which are all planned before any is made."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from memtend.edit.writing import read_file
from memtend.git.git import Git
from memtend.git.workspace import Workspace
from memtend.setup.planned_files import with_missing_lines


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
    """Plan to give a setting of the clone's git config a value, or with None to unset it."""
    if git.local_setting(name) == value:
        return
    if value is None:
        yield Step(f"{name}: unset", partial(git.output, "config", "--local", "--unset", name))
    else:
        yield Step(f"{name}: set to {value}", partial(git.output, "config", "--local", name, value))


def ignore_in_this_clone(workspace: Workspace, title: str, patterns: list[str]) -> None:
    file = workspace.git_path("info/exclude")
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(with_missing_lines(read_file(file.parent, file.name), title, patterns))
