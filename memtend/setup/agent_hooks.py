"""Puts memtend's hooks into an agent's settings, and takes them out. The rest of the file stays as it is."""

import json
import re
from collections.abc import Collection
from typing import Any

from memtend import migrations
from memtend.agents.protocols import HAVE_FLAT_SETTINGS, SETTINGS_FILES, TRIGGERS
from memtend.model.errors import RefusedError
from memtend.setup.hook_commands import command_for, powershell_for
from memtend.setup.planned_files import PlannedFiles, Settings, with_member

APPROVALS = {
    "claude": "Claude Code reads them when it starts at the repo's root.",
    "codex": "Codex runs them once you trust this project and approve them under `/hooks`.",
    "gemini": "Gemini CLI warns once that they are new, and runs none if it starts in a subfolder.",
    "cursor": "Cursor runs them in a trusted workspace.",
    "copilot": "Copilot reads them at its next start.",
    "opencode": "OpenCode loads it at its next start.",
}

_SECONDS = 60
_SECONDS_TO_EQUIP = 300
_CALLS_MEMTEND = r"\bmemtend\b.* hook {} .*--agent\b"
_ONLY_CALLS_MEMTEND = r'(?:PATH="[^;&]*" )?memtend hook [\w-]+ --agent \w+(?: \|\| [^;&]*)?'


def add_hooks(
    files: PlannedFiles,
    agent: str,
    *,
    linked: bool = False,
    earlier: Collection[str] = (),
    only_renew: Collection[str] = (),
) -> None:
    """Add the hooks that are missing, and renew those that the owner has not edited.

    `earlier` has commands that the kit once wrote. `only_renew` has events that are not to be added.
    """

    def add(settings: Settings) -> Settings:
        hooks = _hooks_in(settings, agent)
        for event, (name, _) in TRIGGERS[agent].items():
            present, wanted = hooks.get(name, []), _entry(agent, event, linked)
            own = [entry for entry in present if re.search(_CALLS_MEMTEND.format(event), json.dumps(entry))]
            if own:
                unedited = [*earlier, *_commands(agent, event)]
                hooks[name] = [
                    _renewed(entry, wanted, unedited) if entry in own else entry for entry in present
                ]
            elif event not in only_renew:
                hooks[name] = [*present, wanted]
        version: Settings = {"version": 1} if agent in HAVE_FLAT_SETTINGS else {}
        return version | settings | {"hooks": hooks}

    files.edit_json(SETTINGS_FILES[agent], add)


def remove_hooks(files: PlannedFiles, agent: str) -> None:
    """Take out the hooks that do nothing but call memtend."""

    def remove(settings: Settings) -> Settings:
        for event, (name, _) in TRIGGERS[agent].items():
            present = _hooks_in(settings, agent).get(name, [])
            if (others := _without_ours(present, _commands(agent, event))) != present:
                settings = with_member(settings, "hooks", name, others or None)
        return settings

    files.edit_json(SETTINGS_FILES[agent], remove)


def _hooks_in(settings: Settings, agent: str) -> Settings:
    hooks = settings.get("hooks", {})
    names = [name for name, _ in TRIGGERS[agent].values()]
    if not (isinstance(hooks, dict) and all(isinstance(hooks.get(name, []), list) for name in names)):
        raise RefusedError(
            f"`{SETTINGS_FILES[agent]}` does not hold lists under `hooks`, so it was left alone."
        )
    return dict(hooks)


def _entry(agent: str, event: str, linked: bool) -> Settings:
    matcher = {"matcher": pattern} if (pattern := TRIGGERS[agent][event][1]) else {}
    hook = {"type": "command", "command": command_for(agent, event, linked=linked)}
    seconds = _SECONDS_TO_EQUIP if event == "session-start" else _SECONDS
    if agent == "copilot":
        powershell = powershell_for(agent, event, linked=linked)
        return {**matcher, **hook, "powershell": powershell, "timeoutSec": seconds}
    if agent == "cursor":
        return {**matcher, **hook, "timeout": seconds}
    return {**matcher, "hooks": [{**hook, "timeout": seconds * 1000 if agent == "gemini" else seconds}]}


def _commands(agent: str, event: str) -> list[str]:
    return [command_for(agent, event), command_for(agent, event, linked=True)]


def _is_unedited(hook: Settings, commands: Collection[str]) -> bool:
    command = str(hook.get("command"))
    return (
        migrations.current_hook_command(command) in commands
        or command in commands
        or _is_of_the_first_release(hook)
    )


def _is_of_the_first_release(hook: Any) -> bool:
    return isinstance(hook, dict) and bool(migrations.FIRST_HOOK_COMMAND.fullmatch(str(hook.get("command"))))


def _renewed(entry: Any, wanted: Settings, unedited: Collection[str]) -> Any:
    """Renew a hook, or the hooks of a group. A timeout or a matcher that the owner has chosen stays."""
    if not isinstance(entry, dict):
        return entry
    if entry.get("matcher") == migrations.FIRST_COPILOT_MATCHER:
        entry = entry | {"matcher": wanted.get("matcher")}
    defaults = {key: wanted[key] for key in wanted if entry.get(key) in migrations.FIRST_HOOK_DEFAULTS}
    if isinstance(entry.get("hooks"), list) and "hooks" in wanted:
        hooks = [_renewed(hook, wanted["hooks"][0], unedited) for hook in entry["hooks"]]
        has_only_ours = len(hooks) == 1 and _is_of_the_first_release(entry["hooks"][0])
        return entry | (defaults if has_only_ours else {}) | {"hooks": hooks}
    if entry.get("command") == wanted.get("command") or not _is_unedited(entry, unedited):
        return entry
    renewed = entry | defaults if _is_of_the_first_release(entry) else entry
    return renewed | {key: wanted[key] for key in ("command", "powershell") if key in wanted}


def _without_ours(entries: list[Any], unedited: Collection[str]) -> list[Any]:
    others = []
    for entry in entries:
        if not isinstance(entry, dict):
            others.append(entry)
        elif isinstance(entry.get("hooks"), list) and entry["hooks"]:
            if hooks := _without_ours(entry["hooks"], unedited):
                others.append(entry | {"hooks": hooks})
        elif not (
            _is_unedited(entry, unedited) or re.fullmatch(_ONLY_CALLS_MEMTEND, str(entry.get("command")))
        ):
            others.append(entry)
    return others
