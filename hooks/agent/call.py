"""A hook's call, with the memory opened."""

import os
import shlex
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from functools import cached_property
from pathlib import Path

from memtend.agents.protocols import WITH_A_HOME
from memtend.api import Memory
from memtend.config.settings import CONFIG_PATH
from memtend.engine.checker import Checker
from memtend.git.identity import agent_working_in, identity_of
from memtend.git.workspace import Workspace, open_workspace, without_repo_location
from memtend.hooks.agent.conversation import Conversation
from memtend.hooks.agent.hook import Hook
from memtend.model.code_repo import CodeRepo
from memtend.repo.version import Version
from memtend.setup.hook_commands import installed_events, own_command


class Call:
    def __init__(self, hook: Hook, checker: Checker, working: Workspace, opened_at: int) -> None:
        """`checker` has the memory. The agent works in `working`, which is another repo if it is linked."""
        self.hook, self.checker, self.working = hook, checker, working
        self.opened_at = opened_at
        """The time in nanoseconds before anything was read."""
        self.is_linked = working is not checker.workspace
        self.is_elsewhere = self.is_linked or hook.is_away
        """The agent has loaded none of the memory's files, and a path would be taken for one of its own."""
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
        return agent_working_in(self.workspaces) or self.hook.agent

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
        """A sentence for an agent that is elsewhere."""
        if not self.is_elsewhere:
            return ""
        how = f" Run memtend as `{self.command}`." if self.hook.is_away else ""
        return f"Paths are within the memory, at `{self.checker.workspace.root}`.{how}"

    @property
    def command(self) -> str:
        """How the agent's shell reaches the memory."""
        # An agent that runs as a service starts its shell with another PATH than that of its plugins.
        program = own_command() if self.hook.agent in WITH_A_HOME else "memtend"
        return shlex.join(
            [program, "-C", str(self.checker.workspace.root)] if self.hook.is_away else [program]
        )

    @property
    def remember_command(self) -> str:
        """The command with which the agent is told to write a fact."""
        return f'{self.command} remember "FACT" --agent {self.name} --topic TOPIC'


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
