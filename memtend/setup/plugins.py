"""Installs the plugins by which OpenClaw, Hermes and OpenCode call memtend's hooks.

OpenCode's lies in the repo. The other two load plugins only from their own homes, so theirs lie there, with a
list of the memories that they serve.
"""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any

from memtend import __version__
from memtend.agents.homes import hermes_home, openclaw_config, openclaw_home
from memtend.agents.protocols import WITH_A_HOME
from memtend.edit.writing import apply_plan
from memtend.git.workspace import Workspace
from memtend.model.errors import RefusedError
from memtend.parse.strict_yaml import YamlError, load_yaml
from memtend.parse.text import decode
from memtend.setup.hook_commands import git_arguments_to_start
from memtend.setup.hook_managers import ignore_in_this_clone
from memtend.setup.planned_files import PlannedFiles, Settings, appended, with_member
from memtend.setup.steps import Step
from memtend.setup.yaml_editing import edited

HERMES_FOLDER = "plugins/memtend"

_SETTINGS = "memtend.json"
_DESCRIPTION = "Briefs, recalls, checks and saves a memory that memtend guards"
_BY_HAND = {
    "hermes": "`hermes plugins enable memtend`",
    "openclaw": "`openclaw plugins enable memtend` and "
    "`openclaw config set plugins.entries.memtend.hooks.allowConversationAccess true`",
}
_HERMES_LEAVINGS = ["MEMORY.md.lock", "USER.md.lock", "*.md.bak.*", f"/{HERMES_FOLDER}/__pycache__/"]


def opencode_plugin(*, linked: bool) -> bytes:
    settings = {
        "run": git_arguments_to_start(equips=False),
        "equip": git_arguments_to_start(equips=not linked),
        "options": ["--linked"] if linked else [],
    }
    parts = (_adapter("calling.js"), f"const SETTINGS = {json.dumps(settings)};\n", _adapter("opencode.js"))
    return "\n".join(parts).encode()


class HomePlugin:
    """OpenClaw's or Hermes's plugin, as it is to serve one memory."""

    def __init__(self, agent: str, memory: Path) -> None:
        self.agent, self._memory = agent, memory.resolve()
        if agent == "hermes":
            self.home = hermes_home(self._memory).resolve()
            self._folder, self._config = HERMES_FOLDER, self.home / "config.yaml"
        else:
            self.home = openclaw_home().resolve()
            self._folder, self._config = "extensions/memtend", openclaw_config()
        self.folder = self.home / self._folder

    @property
    def is_installed(self) -> bool:
        """Hermes has one memory, the last that was named."""
        return self._name in self._memories()[-1 if self.agent == "hermes" else 0 :]

    @property
    def is_current(self) -> bool:
        return not self._with_files(self._memories()).plan

    @property
    def is_enabled(self) -> bool:
        """Tell whether its agent's config lets it run. Of a config that cannot be read, nothing is known."""
        with suppress(RefusedError):
            return not self._with_config(enables=True).plan
        return True

    def install(self, workspace: Workspace) -> Iterator[Step]:
        others = [name for name in self._memories() if name != self._name and self.agent == "openclaw"]
        files, was_elsewhere = (
            self._with_files([*others, self._name]),
            self._memories() and not self.is_installed,
        )
        if files.plan:
            yield Step(
                f"{self.agent}: its plugin is in {self.folder}. Restart it if it is running.",
                partial(_write, files),
            )
        if was_elsewhere and self.agent == "hermes":
            yield Step(f"hermes: it now has this memory in place of {self._memories()[-1]}.")
        try:
            config = self._with_config(enables=True)
        except RefusedError as refusal:
            yield Step(f"{self.agent}: {refusal} Run {_BY_HAND[self.agent]}.")
        else:
            enabled = Step(f"{self.agent}: enabled in {self._config}", partial(_write, config))
            yield from (
                [enabled] if config.plan else [] if files.plan else [Step(f"{self.agent}: already installed")]
            )
        if self.agent == "hermes" and self.home.is_relative_to(self._memory):
            title = "Hermes's locks and copies."
            yield Step(
                "hermes: git ignores its locks",
                partial(ignore_in_this_clone, workspace, title, _HERMES_LEAVINGS),
            )

    def uninstall(self) -> Iterator[Step]:
        others = [name for name in self._memories() if name != self._name]
        if others == self._memories():
            yield Step(f"{self.agent}: nothing to remove")
            return
        # The config comes first, since OpenClaw refuses one that names a plugin which is gone.
        try:
            if not others:
                yield Step(
                    f"{self.agent}: disabled in {self._config}",
                    partial(_write, self._with_config(enables=False)),
                )
        except RefusedError as refusal:
            yield Step(f"{self.agent}: {refusal} Take `memtend` out of its `plugins`.")
        remove = partial(_write, self._with_files(others)) if others else partial(shutil.rmtree, self.folder)
        yield Step(f"{self.agent}: removed from {self.folder}", remove)

    @property
    def _name(self) -> str:
        """The memory as the plugin names it. One that lies in the memory may be committed, so by no path."""
        is_within = self.folder.is_relative_to(self._memory)
        return Path(os.path.relpath(self._memory, self.folder) if is_within else self._memory).as_posix()

    def _memories(self) -> list[str]:
        with suppress(OSError, ValueError, KeyError, TypeError):
            return list(map(str, json.loads((self.folder / _SETTINGS).read_bytes())["memories"]))
        return []

    def _with_files(self, memories: list[str]) -> PlannedFiles:
        texts: dict[str, object] = {
            _SETTINGS: {"memories": memories, "run": git_arguments_to_start(equips=False)}
        }
        if self.agent == "hermes":
            texts["plugin.yaml"] = f"name: memtend\nversion: {__version__}\ndescription: {_DESCRIPTION}\n"
            texts["__init__.py"] = _adapter("hermes.py")
        else:
            texts["index.js"] = "\n".join(map(_adapter, ("calling.js", "openclaw.js")))
            texts["package.json"] = {
                "name": "memtend",
                "version": __version__,
                "type": "module",
                "openclaw": {"extensions": ["./index.js"]},
            }
            texts["openclaw.plugin.json"] = {
                "id": "memtend",
                "description": _DESCRIPTION,
                "activation": {"onStartup": True},
                "configSchema": {"type": "object"},
                "contracts": {"agentToolResultMiddleware": ["openclaw", "codex"]},
            }
        files = PlannedFiles(self.home)
        for name, text in texts.items():
            written = text if isinstance(text, str) else f"{json.dumps(text, indent=2)}\n"
            files.write(f"{self._folder}/{name}", written.encode())
        return files

    def _with_config(self, *, enables: bool) -> PlannedFiles:
        # People keep these in a repo of dotfiles, and link to them.
        config = self._config.resolve()
        files = PlannedFiles(config.parent)
        if self.agent == "openclaw":
            files.edit_json(config.name, partial(_in_openclaws_config, enables))
        else:
            files.write(config.name, _in_hermess_config(files.read(config.name), enables))
        return files


def home_plugins(agents: Iterable[str], memory: Path) -> list[HomePlugin]:
    return [HomePlugin(agent, memory) for agent in dict.fromkeys(agents) if agent in WITH_A_HOME]


def _in_openclaws_config(enables: bool, config: Settings) -> Settings:
    """Add or remove the plugin's entry, and its name in any list of those that are allowed."""
    plugins = config.get("plugins", {})
    if (
        not (isinstance(plugins, dict) and isinstance(plugins.get("entries", {}), dict))
        or "$include" in plugins
    ):
        raise RefusedError("its config does not hold `plugins` itself, so it was left alone.")
    entry = plugins.get("entries", {}).get("memtend") or {}
    wanted = entry | {"enabled": True, "hooks": entry.get("hooks", {}) | {"allowConversationAccess": True}}
    plugins = with_member(plugins, "entries", "memtend", wanted if enables else None)
    if (allowed := plugins.get("allow")) and ("memtend" in allowed) != enables:
        others = [name for name in allowed if name != "memtend"]
        plugins = plugins | {"allow": [*others, "memtend"] if enables else others}
    return (
        config | {"plugins": plugins} if plugins else {key: config[key] for key in config if key != "plugins"}
    )


def _in_hermess_config(content: bytes | None, enables: bool) -> bytes | None:
    def edit(config: Any) -> None:
        plugins = config["plugins"] = config.get("plugins") or {}
        # The lists are changed in place, so that their comments stay.
        plugins["enabled"] = plugins.get("enabled") or []
        for names in (plugins["enabled"], plugins.get("disabled") or []):
            if "memtend" in names:
                names.remove("memtend")
        if enables:
            plugins["enabled"].append("memtend")
        if plugins == {"enabled": []}:
            del config["plugins"]

    with suppress(YamlError, UnicodeDecodeError, AttributeError, TypeError):
        config = load_yaml(decode(content or b"")).value
        if config is None:
            return appended(content or b"", ["plugins:", "  enabled: [memtend]"]) if enables else content
        plugins = config.get("plugins") or {}
        if (
            "memtend" in (plugins.get("enabled") or ()) and "memtend" not in (plugins.get("disabled") or ())
        ) == enables:
            return content
    if (changed := edited(content or b"", edit)) is None:
        raise RefusedError("its `config.yaml` cannot be added to, so it was left alone.")
    return changed


def _write(files: PlannedFiles) -> None:
    apply_plan(files.root, files.plan)


def _adapter(name: str) -> str:
    return (package_files("memtend.hooks.plugins") / name).read_text(encoding="utf-8")
