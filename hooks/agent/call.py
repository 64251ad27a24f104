"""One call of an agent's hook."""

import os
import re
from datetime import date
from functools import cached_property
from pathlib import Path

from memtend.agents import protocols
from memtend.agents.protocols import Payload
from memtend.engine.checker import Checker
from memtend.git.workspace import Workspace
from memtend.hooks.agent.conversation import Conversation
from memtend.repo.version import Version


class Call:
    def __init__(self, checker: Checker, working: Workspace, agent: str, payload: Payload) -> None:
        """`checker` has the memory. The agent works in `working`, which is another repo if it is linked."""
        self.checker, self.working, self.agent, self.payload = checker, working, agent, payload
        self.is_linked = working is not checker.workspace
        self.folder: Path | None = working.cache_folder or checker.workspace.cache_folder
        self.session = f"{agent} {protocols.session_of(payload)}"
        # Without an id, one conversation would get the notes of all the others.
        self.conversation = Conversation(self.folder if protocols.session_of(payload) else None, self.session)

    @cached_property
    def version(self) -> Version:
        return self.checker.worktree()

    @cached_property
    def name(self) -> str:
        """The name under which the agent works. In a team, that need not be its product's."""
        gits = (each.git for each in (self.working, self.checker.workspace) if each.git)
        settings = (git.answer("config", "memtend.agent") for git in gits)
        named = os.environ.get("MEMTEND_AGENT") or next(filter(None, settings), "")
        return named.casefold() if re.fullmatch(r"[\w-]+", named) else self.agent

    @property
    def today(self) -> date:
        return self.version.config.now(self.checker.today).date()

    @property
    def whereabouts(self) -> str:
        """In a linked repo, a path would otherwise be taken for one of its own."""
        return f"Paths are within the memory, at `{self.checker.workspace.root}`." * self.is_linked
