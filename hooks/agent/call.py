"""A hook's call, with the memory opened."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from functools import cached_property
from pathlib import Path

from memtend.api import Memory
from memtend.config.settings import CONFIG_PATH
from memtend.engine.checker import Checker
from memtend.git.identity import identity_of
from memtend.git.workspace import Workspace, open_workspace, without_repo_location
from memtend.hooks.agent.conversation import Conversation
from memtend.hooks.agent.hook import Hook
from memtend.model.code_repo import CodeRepo
from memtend.repo.version import Version
from memtend.setup.hook_commands import installed_events


class Call:
    def __init__(self, hook: Hook, checker: Checker, working: Workspace, opened_at: int) -> None:
        """`checker` has the memory. The agent works in `working`, which is another repo if it is linked."""
        self.hook, self.checker, self.working = hook, checker, working
        self.opened_at = opened_at
        """The time in nanoseconds before anything was read."""
        self.is_linked = working is not checker.workspace
        folder = working.cache_folder or checker.workspace.cache_folder
        self.notes_folder = str(folder) if folder else None
        self.conversation = Conversation.of(hook, self.notes_folder)

    @cached_property
    def version(self) -> Version:
        return self.checker.worktree()

    def look_again(self) -> None:
        """Read the working tree anew, after a write or a merge."""
        self.opened_at, self.version = time.time_ns(), self.checker.worktree()

    @cached_property
    def name(self) -> str:
        """The name under which the agent works. In a team, that need not be its product's."""
        gits = (workspace.git for workspace in self.workspaces if workspace.git)
        settings = (git.answer("config", "memtend.agent") for git in gits)
        named = os.environ.get("MEMTEND_AGENT") or next(filter(None, settings), "")
        return named.casefold() if re.fullmatch(r"[\w-]+", named) else self.hook.agent

    @cached_property
    def today(self) -> date:
        return self.version.config.now(self.checker.today).date()

    @cached_property
    def repo(self) -> CodeRepo | None:
        """The linked repo that the agent works in."""
        return identity_of(self.working) if self.is_linked and self.working.git else None

    @property
    def workspaces(self) -> list[Workspace]:
        return [self.working, self.checker.workspace] if self.is_linked else [self.working]

    @property
    def whereabouts(self) -> str:
        """A sentence for a linked repo, where a path would be taken for one of its own."""
        return f"Paths are within the memory, at `{self.checker.workspace.root}`." if self.is_linked else ""


@contextmanager
def opened(hook: Hook) -> Iterator[Call | None]:
    """Open the memory that a hook is about. Give None where it has none, or another hook does its work."""
    options, opened_at = hook.options, time.time_ns()
    today = date.fromisoformat(options["--today"]) if "--today" in options else None
    here = Memory(_working_folder(*hook.folders()), today=today)
    memory = here.linked()
    is_linked = memory is not here
    if "--linked" in options and not is_linked:
        yield None
        return
    with (
        memory.checker() as checker,
        closing(open_workspace(here.path, os.environ) if is_linked else checker.workspace) as working,
    ):
        has_its_own = hook.is_borrowed and hook.event in installed_events(working.root, hook.agent)
        is_no_memory = "--plugin" in options and not (is_linked or (working.root / CONFIG_PATH).exists())
        yield None if has_its_own or is_no_memory else Call(hook, checker, working, opened_at)


def _working_folder(project: str, current: str | None = None) -> str:
    """Follow an agent into a worktree of its project, but not into another repo."""
    if current is None:
        return project
    environment = without_repo_location(os.environ)
    here, there = (Workspace(Path(folder), environment).cache_folder for folder in (current, project))
    return current if here and there and here.resolve() == there.resolve() else project
