"""Which of memtend's hooks an agent's settings have."""

import re
from pathlib import Path

from memtend.agents.protocols import SETTINGS_FILES, TRIGGERS
from memtend.model.errors import UsageError
from memtend.parse.strict_json import JsonError, load_json, without_comments
from memtend.validation.time_limit import LimitedPattern


def installed_events(root: Path, agent: str) -> list[str]:
    text = _settings_text(root, agent)
    return [event for event in TRIGGERS[agent] if re.search(rf"hook {event} [^\"]*--agent[ =]{agent}", text)]


def unmatched_events(root: Path, agent: str) -> list[str]:
    """Return those whose matcher leaves out the tool that they are for."""
    unmatched = []
    for event, (name, tools) in TRIGGERS[agent].items():
        try:
            entries = load_json(without_comments(_settings_text(root, agent).lstrip("\ufeff")))["hooks"][name]
            matchers = [each.get("matcher") or "*" for each in entries if f"hook {event}" in str(each)]
            if tools and not any(
                each == "*" or LimitedPattern(each).search(tools.partition("|")[0]) for each in matchers
            ):
                unmatched.append(event)
        except (JsonError, KeyError, TypeError, AttributeError, UsageError):
            # Copilot's hooks can be in several files, which are no JSON together.
            unmatched += [event] * (agent != "copilot")
    return unmatched


def are_switched_off(root: Path, agent: str) -> bool:
    return bool(re.search(r'"disableAllHooks"\s*:\s*true', _settings_text(root, agent)))


def _settings_text(root: Path, agent: str) -> str:
    file = root / SETTINGS_FILES[agent]
    files = file.parent.glob("*.json") if agent == "copilot" else [file]
    return "".join(each.read_text(encoding="utf-8", errors="replace") for each in files if each.is_file())
