"""The agents' hooks that look at the repo."""

import os
from datetime import date
from functools import partial
from pathlib import Path

from memtend.agents import protocols
from memtend.agents.protocols import Payload
from memtend.api import Memory
from memtend.engine.checker import Checker
from memtend.install.agent_settings import installed_events
from memtend.notes.text import digest
from memtend.repo.workspace import Workspace, without_repo_location

_ROOT_VARIABLES = {"claude": "CLAUDE_PROJECT_DIR", "gemini": "GEMINI_PROJECT_DIR"}


def answer_from_the_repo(
    event: str, agent: str, payload: Payload, options: dict[str, str], refusal: str
) -> str:
    caller = protocols.caller_of(agent, payload)
    today = date.fromisoformat(options["--today"]) if "--today" in options else None
    folder = Path(options["-C"]) if "-C" in options else _project_folder(caller, payload)
    with Memory(folder, today=today).checker() as checker:
        if caller != agent and event in installed_events(checker.workspace.root, caller):
            return ""
        return refusal or _answer(checker, event, payload, today, caller)


def _answer(checker: Checker, event: str, payload: Payload, today: date | None, caller: str) -> str:
    workspace = checker.workspace
    session = f"{caller} {protocols.session_of(payload)}"
    if event == "session-start":
        from memtend.hooks.agent.holding import note_start
        from memtend.hooks.agent.session_start import at_the_start

        note_start(workspace.cache_folder, session, "".join(workspace.parents[:1]))
        return at_the_start(checker, checker.dated(workspace.worktree(), today))
    if event == "after-write":
        from memtend.hooks.agent.after_write import after_a_write
        from memtend.hooks.agent.holding import not_yet_told

        return after_a_write(checker, partial(not_yet_told, workspace.cache_folder, session))
    if protocols.was_interrupted(payload):
        return ""

    from memtend.hooks.agent.holding import hold_once, started_at
    from memtend.hooks.agent.stop import before_stopping

    def look() -> tuple[str, str]:
        version = checker.worktree()
        reason = before_stopping(checker, version, started_at(workspace.cache_folder, session))
        return reason, digest(
            reason, *workspace.parents, *(each.object_id for each in version.snapshot.nodes.values())
        )

    return hold_once(workspace.cache_folder, session, protocols.was_held(payload), look)


def _project_folder(agent: str, payload: Payload) -> Path:
    """The project stays when an agent changes into another repo, and moves when it enters a worktree."""
    named = (os.environ.get(_ROOT_VARIABLES.get(agent, "")), protocols.working_folder(payload, os.getcwd()))
    project, *current = [Path(each) for each in named if each and os.path.isdir(each)] or [Path()]
    if current and current[0] != project:
        environment = without_repo_location(os.environ)
        here, there = (Workspace(each, environment).cache_folder for each in (current[0], project))
        if here and there and here.resolve() == there.resolve():
            return current[0]
    return project
