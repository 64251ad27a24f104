"""The agents' hooks that look at the memory. Each loads only the code that it needs."""

import os
from collections.abc import Sequence
from contextlib import closing
from datetime import date
from pathlib import Path

from memtend.agents import protocols
from memtend.agents.protocols import Payload
from memtend.api import Memory
from memtend.config.settings import CONFIG_PATH
from memtend.git.workspace import Workspace, open_workspace, without_repo_location
from memtend.hooks.agent.call import Call
from memtend.model.finding import Finding
from memtend.parse.text import digest
from memtend.setup.agent_settings import installed_events

_ROOT_VARIABLES = {"claude": "CLAUDE_PROJECT_DIR", "gemini": "GEMINI_PROJECT_DIR"}


def answer_from_the_repo(
    event: str, agent: str, payload: Payload, options: dict[str, str], refusal: str
) -> str:
    caller = protocols.caller_of(agent, payload)
    today = date.fromisoformat(options["--today"]) if "--today" in options else None
    here = Memory(options["-C"] if "-C" in options else _project_folder(caller, payload), today=today)
    memory = here.linked()
    is_linked = memory is not here
    if "--linked" in options and not is_linked:
        return ""
    with (
        memory.checker() as checker,
        closing(open_workspace(here.path, os.environ) if is_linked else checker.workspace) as working,
    ):
        if (caller != agent or "--plugin" in options) and event in installed_events(working.root, caller):
            return ""
        if "--plugin" in options and not (is_linked or (working.root / CONFIG_PATH).exists()):
            return ""
        if event == "before-shell":
            return "" if is_linked else refusal
        return _ANSWERS[event](Call(checker, working, caller, payload))


def _start(call: Call) -> str:
    from memtend.edit.expired_pins import drop_expired_pins
    from memtend.hooks.agent.holding import note_start
    from memtend.hooks.agent.lessons import note_the_memory
    from memtend.hooks.agent.session_start import at_the_start, essentials

    checker, source = call.checker, call.payload.get("source")
    note_start(call.folder, call.session, "".join(checker.workspace.parents[:1]))
    note_the_memory(call)
    if source == "compact":
        _compaction(call)
        return _after_compaction(call)
    if source == "clear":
        call.conversation.drop("shown")
    if dropped := drop_expired_pins(checker, call.version, call.today):
        call.version = checker.worktree()
    briefing = at_the_start(checker, checker.dated(call.version.snapshot, checker.today), call.name)
    told = "\n".join([briefing, *dropped])
    if not call.is_linked:
        return told
    opening = essentials(call.version, call.name, "memtend:", call.today)
    return f"{opening}\nThe rest is about the memory's repo.\n{told}"


def _compaction(call: Call) -> str:
    """No hook can speak to the model then, so the next one that can does."""
    call.conversation.note("to-restore")
    call.conversation.note("was-compacted")
    call.conversation.drop("shown")
    return ""


def _after_compaction(call: Call) -> str:
    if not (call.conversation.drop("to-restore") or call.payload.get("source") == "compact"):
        return ""

    from memtend.hooks.agent.session_start import essentials

    return essentials(call.version, call.name, "memtend: the context was compacted.", call.today)


def _prompt(call: Call) -> str:
    from memtend.hooks.agent.prompt import with_a_prompt

    if "prompt" not in protocols.TRIGGERS[call.agent]:
        return ""
    return "\n".join(filter(None, [_after_compaction(call), with_a_prompt(call)]))


def _write(call: Call) -> str:
    from memtend.hooks.agent.after_write import after_a_write

    def untold(warnings: Sequence[Finding]) -> list[Finding]:
        known = call.conversation.noted("told") if warnings else []
        if new := [each for each in warnings if each.fingerprint not in known]:
            call.conversation.note("told", (each.fingerprint for each in new))
        return new

    call.conversation.note("writes")
    written, root = protocols.written_file(call.payload), call.checker.workspace.root
    is_elsewhere = (
        call.is_linked and written and not (call.working.root / written).resolve().is_relative_to(root)
    )
    told = "" if is_elsewhere else after_a_write(call.checker, untold)
    return "\n".join(filter(None, [_after_compaction(call), told, told and call.whereabouts]))


def _stop(call: Call) -> str:
    from memtend.hooks.agent.holding import hold_once, started_at
    from memtend.hooks.agent.lessons import request_for_lessons
    from memtend.hooks.agent.stop import before_stopping

    def look() -> tuple[str, str]:
        version = call.version
        reason = before_stopping(call.checker, version, started_at(call.folder, call.session))
        blobs = (each.object_id for each in version.snapshot.nodes.values())
        return reason and f"{reason}\n{call.whereabouts}".strip(), digest(
            reason, *version.snapshot.tips, *blobs
        )

    was_held = protocols.was_held(call.payload)
    if protocols.was_interrupted(call.payload):
        return ""
    return hold_once(call.folder, call.session, was_held, look) or (
        "" if was_held else request_for_lessons(call)
    )


_ANSWERS = {
    "session-start": _start,
    "before-compact": _compaction,
    "prompt": _prompt,
    "after-write": _write,
    "stop": _stop,
}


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
