"""Puts memtend's hooks into an agent's settings, and takes them out. The rest of the file stays as it is."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from memtend.agents.protocols import ANSWERS_IN_JSON, BLOCK, EVENTS, SETTINGS_FILES, TRIGGERS, reply
from memtend.edit.writing import read_file
from memtend.install.agent_settings import are_switched_off, installed_events
from memtend.install.git_hook_script import COMMAND_SETTING
from memtend.install.json_editing import rewritten
from memtend.model.errors import RefusedError
from memtend.model.plan import FileChange
from memtend.notes.strict_json import JsonError, load_json, without_comments
from memtend.repo.workspace import Workspace

APPROVALS = {
    "claude": "Claude Code reads them when it starts at the repo's root.",
    "codex": "Codex runs them once you trust this project and approve them under `/hooks`.",
    "gemini": "Gemini CLI warns once that they are new.",
    "cursor": "Cursor runs them in a trusted workspace.",
    "copilot": "Copilot reads them at its next start.",
}

_SECONDS = 60
_MISSING = "memtend guards this memory, but it is missing or broken on this machine. Tell the owner."
_CALLS_US = re.compile(rf"\bmemtend\b.* hook (?:{'|'.join(EVENTS)}) .*--agent\b")
_ONLY_CALLS_US = re.compile(r'(?:PATH="[^;&]*" )?memtend hook [\w-]+ --agent \w+(?: \|\| [^;&]*)?')


def plan_settings(root: Path, agent: str, *, uninstall: bool = False) -> FileChange:
    path = SETTINGS_FILES[agent]
    content = read_file(root, path)
    try:
        text = (content or b"").decode()
        bom, text = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
        source = text if text.strip() else "{}\n"
        settings = _with_hooks(load_json(without_comments(source)), agent, uninstall=uninstall)
    except UnicodeDecodeError:
        raise RefusedError(f"`{path}` is not UTF-8, so it was left alone. Save it as UTF-8.") from None
    except JsonError as error:
        raise RefusedError(f"`{path}` is not valid JSON, so it was left alone: {error.problem}.") from None
    edited = rewritten(source, settings)
    if uninstall and re.fullmatch(r'\s*\{\s*(?:"version": 1\s*)?\}\s*', edited):
        return FileChange(path, content, content if edited == source else None)
    return FileChange(path, content, (bom + edited).encode())


def hindrances(workspace: Workspace, agent: str, *, uninstall: bool) -> Iterator[str]:
    path = SETTINGS_FILES[agent]
    if uninstall and installed_events(workspace.root, agent):
        yield f"{path} still calls memtend, in a hook that you have edited."
    if not uninstall and are_switched_off(workspace.root, agent):
        yield f"{path} has `disableAllHooks`, so they will not run."
    if not uninstall and workspace.is_ignored(path):
        yield f"Git ignores {path}, so other clones will lack them."


def hook_commands(agent: str) -> dict[str, str]:
    return {f"{agent} {event}": _command(agent, event) for event in EVENTS}


def _with_hooks(settings: Any, agent: str, *, uninstall: bool) -> dict[str, Any]:
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not (
        isinstance(hooks, dict)
        and all(isinstance(hooks.get(name, []), list) for name, _ in TRIGGERS[agent].values())
    ):
        raise RefusedError(
            f"`{SETTINGS_FILES[agent]}` does not hold lists under `hooks`, so it was left alone."
        )
    hooks = dict(hooks)
    for event, (name, _) in TRIGGERS[agent].items():
        present = hooks.get(name, [])
        if uninstall and _CALLS_US.search(json.dumps(present)):
            hooks[name] = [kept for each in present if (kept := _without_ours(each)) is not None]
            if not hooks[name]:
                del hooks[name]
        elif not uninstall and not _CALLS_US.search(json.dumps(present)):
            hooks[name] = [*present, _entry(agent, event)]
    if uninstall:
        is_emptied = settings.get("hooks") and not hooks
        return {
            key: hooks if key == "hooks" else value
            for key, value in settings.items()
            if not (key == "hooks" and is_emptied)
        }
    return {**({"version": 1} if agent in ANSWERS_IN_JSON else {}), **settings, "hooks": hooks}


def _without_ours(entry: Any) -> Any:
    """A hook to which the owner has added commands is the owner's."""
    if not isinstance(entry, dict):
        return entry
    if isinstance(entry.get("hooks"), list) and entry["hooks"]:
        others = [each for each in entry["hooks"] if _without_ours(each) is not None]
        return {**entry, "hooks": others} if others else None
    return None if _ONLY_CALLS_US.fullmatch(str(entry.get("command"))) else entry


def _entry(agent: str, event: str) -> dict[str, Any]:
    matcher = {"matcher": pattern} if (pattern := TRIGGERS[agent][event][1]) else {}
    hook = {"type": "command", "command": _command(agent, event)}
    if agent == "copilot":
        powershell = f"try {{ memtend hook {event} --agent {agent} }} catch {{}}; exit 0"
        return {**matcher, **hook, "powershell": powershell, "timeoutSec": _SECONDS}
    if agent == "cursor":
        return {**matcher, **hook, "timeout": _SECONDS}
    return {**matcher, "hooks": [{**hook, "timeout": _SECONDS * 1000 if agent == "gemini" else _SECONDS}]}


def _command(agent: str, event: str) -> str:
    """The clone's own config says where memtend is. Its absence, or a crash, must not read as a refusal."""
    folder = f'$(dirname "$(git config {COMMAND_SETTING} || echo /)")'
    call = f'PATH="$PATH:{folder}" memtend hook {event} --agent {agent}'
    if event == "session-start":
        return f"{call} || echo '{reply(agent, event, _MISSING)[1].strip()}'"
    if agent in ANSWERS_IN_JSON or event == "after-write":
        return f"{call} || true"
    return f"{call} || [ $? != {BLOCK} ] || exit {BLOCK}"
