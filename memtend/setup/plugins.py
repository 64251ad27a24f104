"""Installs the plugins by which OpenClaw, Hermes and OpenCode call memtend's hooks.

OpenCode's lies in the repo. The other two load plugins only from their own homes, so theirs lie there, with a
list of the memories that they serve.
"""

import json
import os
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any

from memtend import __version__
from memtend.agents.homes import hermes_home, openclaw_config, openclaw_home
from memtend.edit.writing import apply_plan
from memtend.git.workspace import Workspace
from memtend.model.errors import RefusedError
from memtend.parse.strict_json import without_comments
from memtend.parse.strict_yaml import YamlError, load_yaml
from memtend.parse.text import decode
from memtend.setup.hook_commands import git_arguments_to_start
from memtend.setup.planned_files import PlannedFiles, Settings, appended, with_member
from memtend.setup.steps import Step, ignore_in_this_clone
from memtend.setup.yaml_editing import edited

HERMES_FOLDER = "plugins/memtend"

_SETTINGS = "memtend.json"
_DESCRIPTION = "Briefs, recalls, checks and saves a memory that memtend guards"
_HERMES_LINES = ["plugins:", "  enabled: [memtend]"]
_HERMES_LINES_WRITTEN = rb"(?m)(?:^\r?\n)?^plugins:\r?\n  enabled: \[memtend\]\r?\n(?![ \t])"
_HERMES_LEAVINGS = ["MEMORY.md.lock", "USER.md.lock", "*.md.bak.*", f"/{HERMES_FOLDER}/__pycache__/"]


def opencode_plugin(*, linked: bool) -> bytes:
    settings = {
        "run": git_arguments_to_start(equips=False),
        "equip": git_arguments_to_start(equips=not linked),
        "options": ["--linked"] if linked else [],
    }
    parts = (_adapter("calling.js"), f"const SETTINGS = {json.dumps(settings)};\n", _adapter("opencode.js"))
    return "\n".join(parts).encode()


class HomePlugin(ABC):
    """A plugin that lies in its agent's home, as it is to serve one memory."""

    agent: str
    _BY_HAND: str
    """The commands that enable it."""

    def __init__(self, memory: Path, home: Path, folder: str, config: Path) -> None:
        self._memory, self.home, self._folder = memory.resolve(), home.resolve(), folder
        # People keep a config in a repo of dotfiles, and link to it.
        self._config = config.resolve()

    @property
    def is_installed(self) -> bool:
        return self._name in self._memories()

    @property
    def is_current(self) -> bool:
        return not self._planned_files(self._memories()).plan

    @property
    def is_enabled(self) -> bool:
        """Tell whether its agent's config lets it run. Of a config that cannot be read, nothing is known."""
        with suppress(RefusedError):
            return not self._planned_config(enables=True).plan
        return True

    def install(self, workspace: Workspace) -> Iterator[Step]:
        files = self._planned_files(self._memories_to_serve())
        if files.plan:
            said = f"its plugin is in {self.home / self._folder}. Restart it if it is running."
            yield self._step(said, files)
        try:
            config = self._planned_config(enables=True)
        except RefusedError as refusal:
            yield self._step(f"{refusal} Run {self._BY_HAND}.")
            return
        if config.plan:
            yield self._step(f"enabled in {self._config}", config)
        elif not files.plan:
            yield self._step("already installed")

    def uninstall(self) -> Iterator[Step]:
        folder, others = self.home / self._folder, self._other_memories()
        if not self.is_installed:
            yield self._step("nothing to remove")
        elif others:
            yield self._step("its plugin no longer serves this memory", self._planned_files(others))
        else:
            try:
                yield self._step(f"disabled in {self._config}", self._planned_config(enables=False))
            except RefusedError as refusal:
                yield self._step(f"{refusal} Take `memtend` out of its `plugins`.")
            yield Step(f"{self.agent}: removed {folder}", partial(shutil.rmtree, folder))

    @abstractmethod
    def _own_files(self) -> dict[str, object]:
        """Return the plugin's files by name, each as its text or its JSON value."""

    @abstractmethod
    def _edit_config(self, files: PlannedFiles, name: str, enables: bool) -> None:
        """Plan to enable the plugin in the agent's config, or to take it out."""

    def _memories_to_serve(self) -> list[str]:
        return [*self._other_memories(), self._name]

    @property
    def _name(self) -> str:
        """The memory as the plugin names it. One that lies in the memory may be committed, so by no path."""
        folder = self.home / self._folder
        name = os.path.relpath(self._memory, folder) if folder.is_relative_to(self._memory) else self._memory
        return Path(name).as_posix()

    def _memories(self) -> list[str]:
        with suppress(OSError, ValueError, KeyError, TypeError):
            return list(map(str, json.loads((self.home / self._folder / _SETTINGS).read_bytes())["memories"]))
        return []

    def _other_memories(self) -> list[str]:
        folder = self.home / self._folder
        return [name for name in self._memories() if name != self._name and (folder / name).is_dir()]

    def _planned_files(self, memories: list[str]) -> PlannedFiles:
        files = PlannedFiles(self.home)
        settings = {"memories": memories, "run": git_arguments_to_start(equips=False)}
        for name, text in {_SETTINGS: settings, **self._own_files()}.items():
            written = text if isinstance(text, str) else f"{json.dumps(text, indent=2)}\n"
            files.write(f"{self._folder}/{name}", written.encode())
        return files

    def _planned_config(self, *, enables: bool) -> PlannedFiles:
        files = PlannedFiles(self._config.parent)
        self._edit_config(files, self._config.name, enables)
        return files

    def _step(self, account: str, files: PlannedFiles | None = None) -> Step:
        return Step(
            f"{self.agent}: {account}", partial(apply_plan, files.root, files.plan) if files else None
        )


class _ForOpenClaw(HomePlugin):
    agent = "openclaw"
    _BY_HAND = (
        "`openclaw plugins enable memtend` and "
        "`openclaw config set plugins.entries.memtend.hooks.allowConversationAccess true`"
    )

    def __init__(self, memory: Path) -> None:
        super().__init__(memory, openclaw_home(), "extensions/memtend", openclaw_config())

    def _own_files(self) -> dict[str, object]:
        package = {"name": "memtend", "version": __version__, "type": "module"}
        return {
            "index.js": "\n".join(map(_adapter, ("calling.js", "openclaw.js"))),
            "package.json": package | {"openclaw": {"extensions": ["./index.js"]}},
            "openclaw.plugin.json": {
                "id": "memtend",
                "description": _DESCRIPTION,
                "activation": {"onStartup": True},
                "configSchema": {"type": "object"},
                "contracts": {"agentToolResultMiddleware": ["openclaw", "codex"]},
            },
        }

    def _edit_config(self, files: PlannedFiles, name: str, enables: bool) -> None:
        text = decode(files.read(name) or b"", "replace")
        has_comments = without_comments(text) != text

        def edit(config: Settings) -> Settings:
            plugins = _with_openclaws_entry(config.get("plugins", {}), enables)
            if plugins:
                return config | {"plugins": plugins}
            # An object that is emptied would take the comments in it along.
            if has_comments:
                return config | {"plugins": {"entries": {}}}
            return {key: value for key, value in config.items() if key != "plugins"}

        try:
            files.edit_json(name, edit)
        except (AttributeError, TypeError):
            raise RefusedError(f"`plugins` in `{name}` has an unusual shape, so it was left alone.") from None


class _ForHermes(HomePlugin):
    agent = "hermes"
    _BY_HAND = "`hermes plugins enable memtend`"

    def __init__(self, memory: Path) -> None:
        home = hermes_home(memory.resolve())
        super().__init__(memory, home, HERMES_FOLDER, home / "config.yaml")

    def install(self, workspace: Workspace) -> Iterator[Step]:
        yield from super().install(workspace)
        for other in self._other_memories():
            yield self._step(f"it now has this memory in place of {other}.")
        if self.home.is_relative_to(self._memory):
            ignore = partial(ignore_in_this_clone, workspace, "Hermes's locks and copies.", _HERMES_LEAVINGS)
            yield Step("hermes: git ignores its locks", ignore)

    def _memories_to_serve(self) -> list[str]:
        return [self._name]

    def _own_files(self) -> dict[str, object]:
        manifest = f"name: memtend\nversion: {__version__}\ndescription: {_DESCRIPTION}\n"
        return {"plugin.yaml": manifest, "__init__.py": _adapter("hermes.py")}

    def _edit_config(self, files: PlannedFiles, name: str, enables: bool) -> None:
        content = files.read(name) or b""
        if _is_enabled_in_hermes(content) == enables:
            return
        # Whole lines leave every comment where it is. The library is for a config that has other plugins.
        own_lines = (
            appended(content, _HERMES_LINES) if enables else re.sub(_HERMES_LINES_WRITTEN, b"", content)
        )
        if _is_enabled_in_hermes(own_lines) == enables:
            files.write(name, own_lines or None)
        elif changed := edited(content, partial(_list_for_hermes, enables)):
            files.write(name, changed)
        else:
            raise RefusedError(f"its `{name}` cannot be edited, so it was left alone.")


def home_plugins(agents: Collection[str], memory: Path) -> list[HomePlugin]:
    """Return the plugins of those of some agents that load them from their homes."""
    return [plugin(memory) for plugin in (_ForOpenClaw, _ForHermes) if plugin.agent in agents]


def _with_openclaws_entry(plugins: Settings, enables: bool) -> Settings:
    if "$include" in plugins:
        raise RefusedError("its config has `plugins` in another file, so it was left alone.")
    entry = plugins.get("entries", {}).get("memtend") or {}
    wanted = entry | {"enabled": True, "hooks": entry.get("hooks", {}) | {"allowConversationAccess": True}}
    plugins = with_member(plugins, "entries", "memtend", wanted if enables else None)
    allowed = plugins.get("allow") or []
    others = [name for name in allowed if name != "memtend"]
    # An empty list allows every plugin.
    if others and ("memtend" in allowed) != enables:
        return plugins | {"allow": [*others, "memtend"] if enables else others}
    return plugins


def _is_enabled_in_hermes(config: bytes) -> bool | None:
    """Tell whether Hermes's config lets the plugin run. Return None if it cannot be read."""
    with suppress(YamlError, UnicodeDecodeError, AttributeError, TypeError):
        plugins = (load_yaml(decode(config)).value or {}).get("plugins") or {}
        enabled, disabled = plugins.get("enabled") or (), plugins.get("disabled") or ()
        return "memtend" in enabled and "memtend" not in disabled
    return None


def _list_for_hermes(enables: bool, config: Any) -> None:
    plugins = config["plugins"] = config.get("plugins") or {}
    # The lists are changed in place, so that their comments stay.
    plugins["enabled"] = plugins.get("enabled") or []
    for names in (plugins["enabled"], plugins.get("disabled") or []):
        if "memtend" in names:
            names.remove("memtend")
    if enables:
        plugins["enabled"].append("memtend")


def _adapter(name: str) -> str:
    return (package_files("memtend.hooks.plugins") / name).read_text(encoding="utf-8")
