"""Puts memtend's hooks into an agent's settings, and takes them out. The rest of the file stays as it is."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from memtend.agents.protocols import ALL_EVENTS, ANSWERS_IN_JSON, SETTINGS_FILES, TRIGGERS
from memtend.git.workspace import Workspace
from memtend.model.errors import RefusedError
from memtend.setup.agent_settings import are_switched_off, installed_events
from memtend.setup.hook_commands import command_for, is_memtends_own, powershell_for
from memtend.setup.settings_files import Settings, SettingsFiles

APPROVALS = {
    "claude": "Claude Code reads them when it starts at the repo's root.",
    "codex": "Codex runs them once you trust this project and approve them under `/hooks`.",
    "gemini": "Gemini CLI warns once that they are new.",
    "cursor": "Cursor runs them in a trusted workspace.",
    "copilot": "Copilot reads them at its next start.",
}

_SECONDS = 60
_SECONDS_TO_EQUIP = 300
_EARLIER_VALUES = (_SECONDS, _SECONDS * 1000, "Bash")
"""A timeout or a matcher that the first release wrote, and that is therefore not the owner's choice."""
_CALLS_US = re.compile(rf"\bmemtend\b.* hook (?:{'|'.join(ALL_EVENTS)}) .*--agent\b")
_ONLY_CALLS_US = re.compile(r'(?:PATH="[^;&]*" )?memtend hook [\w-]+ --agent \w+(?: \|\| [^;&]*)?')


def add_hooks(
    files: SettingsFiles,
    agent: str,
    *,
    linked: bool = False,
    earlier: Collection[str] = (),
    but: Collection[str] = (),
) -> None:
    """`earlier` has commands that the kit once wrote. `but` has events that are renewed, and not added."""

    def add(settings: Settings) -> Settings:
        hooks = _hooks_in(settings, agent)
        for event, (name, _) in TRIGGERS[agent].items():
            present, wanted = hooks.get(name, []), _entry(agent, event, linked)
            if _CALLS_US.search(json.dumps(present)):
                hooks[name] = [_renewed(each, wanted, agent, event, earlier) for each in present]
            elif event not in but:
                hooks[name] = [*present, wanted]
        return {**({"version": 1} if agent in ANSWERS_IN_JSON else {}), **settings, "hooks": hooks}

    files.edit(SETTINGS_FILES[agent], add)


def remove_hooks(files: SettingsFiles, agent: str) -> None:
    def remove(settings: Settings) -> Settings:
        hooks = _hooks_in(settings, agent)
        for event, (name, _) in TRIGGERS[agent].items():
            if _CALLS_US.search(json.dumps(present := hooks.get(name, []))):
                hooks[name] = [
                    kept for each in present if (kept := _without_ours(each, agent, event)) is not None
                ]
                if not hooks[name]:
                    del hooks[name]
        is_emptied = settings.get("hooks") and not hooks
        return {
            key: hooks if key == "hooks" else value
            for key, value in settings.items()
            if not (key == "hooks" and is_emptied)
        }

    files.edit(SETTINGS_FILES[agent], remove)


def hindrances(workspace: Workspace, agent: str, *, uninstall: bool) -> Iterator[str]:
    path = SETTINGS_FILES[agent]
    if uninstall and installed_events(workspace.root, agent):
        yield f"{path} still calls memtend, in a hook that you have edited."
    if not uninstall and are_switched_off(workspace.root, agent):
        yield f"{path} has `disableAllHooks`, so they will not run."
    if not uninstall and workspace.is_ignored(path):
        yield f"Git ignores {path}, so other clones will lack them."


def _hooks_in(settings: Settings, agent: str) -> Settings:
    hooks = settings.get("hooks", {})
    names = [name for name, _ in TRIGGERS[agent].values()]
    if not (isinstance(hooks, dict) and all(isinstance(hooks.get(name, []), list) for name in names)):
        raise RefusedError(
            f"`{SETTINGS_FILES[agent]}` does not hold lists under `hooks`, so it was left alone."
        )
    return dict(hooks)


def _renewed(entry: Any, wanted: Settings, agent: str, event: str, earlier: Collection[str]) -> Any:
    if not isinstance(entry, dict):
        return entry
    if isinstance(entry.get("hooks"), list) and "hooks" in wanted:
        hooks = [_renewed(each, wanted["hooks"][0], agent, event, earlier) for each in entry["hooks"]]
        has_only_ours = hooks != entry["hooks"] and len(hooks) == 1
        return {**entry, **(_defaults(entry, wanted) if has_only_ours else {}), "hooks": hooks}
    command = str(entry.get("command"))
    if command == wanted.get("command") or not (command in earlier or is_memtends_own(command, agent, event)):
        return entry
    return {
        **entry,
        **_defaults(entry, wanted),
        **{key: wanted[key] for key in ("command", "powershell") if key in wanted},
    }


def _defaults(entry: Settings, wanted: Settings) -> Settings:
    return {key: value for key, value in wanted.items() if entry.get(key) in _EARLIER_VALUES}


def _without_ours(entry: Any, agent: str, event: str) -> Any:
    """A hook to which the owner has added commands is the owner's."""
    if not isinstance(entry, dict):
        return entry
    if isinstance(entry.get("hooks"), list) and entry["hooks"]:
        others = [each for each in entry["hooks"] if _without_ours(each, agent, event) is not None]
        return {**entry, "hooks": others} if others else None
    command = str(entry.get("command"))
    return None if _ONLY_CALLS_US.fullmatch(command) or is_memtends_own(command, agent, event) else entry


def _entry(agent: str, event: str, linked: bool) -> Settings:
    matcher = {"matcher": pattern} if (pattern := TRIGGERS[agent][event][1]) else {}
    hook = {"type": "command", "command": command_for(agent, event, linked=linked)}
    seconds = _SECONDS_TO_EQUIP if event == "session-start" else _SECONDS
    if agent == "copilot":
        return {
            **matcher,
            **hook,
            "powershell": powershell_for(agent, event, linked=linked),
            "timeoutSec": seconds,
        }
    if agent == "cursor":
        return {**matcher, **hook, "timeout": seconds}
    return {**matcher, "hooks": [{**hook, "timeout": seconds * 1000 if agent == "gemini" else seconds}]}
