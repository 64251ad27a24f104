"""Puts memtend into what husky and lefthook run, since they write git's hooks anew whenever they like."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from memtend.edit.writing import read_file
from memtend.git.workspace import Workspace
from memtend.parse.strict_yaml import YamlError, load_yaml
from memtend.parse.text import decode
from memtend.setup.git_hook_script import COMMAND_SETTING, hook_script, write_script
from memtend.setup.steps import ignore_in_this_clone
from memtend.setup.yaml_editing import edited

_BLOCK = rb"(?ms)^# memtend: begin.*?^# memtend: end\r?\n"
_OPENING = rb"(?:#!.*\n)?(?:\. .*husky\.sh.*\n)?"
_SHEBANG = b"#!/usr/bin/env sh\n"
_AT_COMMIT = '    "$memtend" hook pre-commit || exit\n'
_AT_PUSH = """\
    refs=$(cat)
    printf '%s\\n' "$refs" | "$memtend" hook pre-push -- "$@" || exit
    exec <<END
$refs
END
"""
_LEFTHOOK_CONFIG = r"\.?lefthook\.(?:ya?ml|toml|jsonc?)"
_LOCAL_SCRIPTS = ".lefthook-local"


class Husky:
    """memtend is a marked block in each of the owner's scripts."""

    name = "husky"

    def __init__(self, folder: Path) -> None:
        """`folder` is git's folder of hooks. From husky 9 on, the owner's scripts lie above it."""
        self._folder, self._scripts = folder, folder.parent if folder.name == "_" else folder

    def is_called(self, hook: str) -> bool:
        """Tell whether git gets to the manager at a hook."""
        return self._folder == self._scripts or (self._folder / hook).is_file()

    def may_skip(self, _hook: str) -> bool:
        return False

    def has_memtend(self, hook: str) -> bool:
        return bool(re.search(_BLOCK, read_file(self._scripts, hook) or b""))

    def add_memtend(self, hook: str) -> None:
        script = read_file(self._scripts, hook) or (_SHEBANG if self._folder == self._scripts else b"")
        call = _AT_PUSH if hook == "pre-push" else _AT_COMMIT
        # The script is committed, so the block acts only in a clone that was armed.
        armed = f"if memtend=$(git config {COMMAND_SETTING}); then\n{call}fi\n"
        block = f"# memtend: begin\n{armed}# memtend: end\n".encode()
        if hook == "pre-push" or re.search(rb"\b(?:exit|exec)\b", script):
            start = len(re.findall(_OPENING, script)[0])
            script = script[:start] + block + script[start:]
        else:
            # The block comes last, since the script may restage. husky stops at the first failure.
            script += block if script.endswith(b"\n") or not script else b"\n" + block
        write_script(self._scripts / hook, script)

    def remove_memtend(self, hook: str) -> None:
        script = re.sub(_BLOCK, b"", read_file(self._scripts, hook) or b"")
        if script in (b"", _SHEBANG):
            (self._scripts / hook).unlink()
        else:
            write_script(self._scripts / hook, script)


class Lefthook:
    """memtend is a script in the local config. A command would be passed over when no file is staged."""

    name = "lefthook"

    def __init__(self, workspace: Workspace, folder: Path) -> None:
        self._workspace, self._root, self._folder = workspace, workspace.root, folder
        self._config = next(self._root.glob("*lefthook-local.y*ml"), self._root / "lefthook-local.yml")

    def is_called(self, hook: str) -> bool:
        return (self._folder / hook).is_file() and b"call_lefthook" in (self._folder / hook).read_bytes()

    def may_skip(self, hook: str) -> bool:
        """Tell whether the whole hook has a condition, which would leave memtend out too."""
        for file in self._root.glob("*lefthook*.y*ml"):
            with suppress(YamlError, AttributeError):
                settings = load_yaml(decode(file.read_bytes(), "replace")).value.get(hook, {})
                if settings.get("skip") or settings.get("only", True) is not True:
                    return True
        return False

    def has_memtend(self, hook: str) -> bool:
        return self._script(hook).is_file() and b"memtend" in self._stored_config()

    def add_memtend(self, hook: str) -> None:
        def add(config: Any) -> None:
            script = config.setdefault(hook, {}).setdefault("scripts", {}).setdefault("memtend", {})
            script["runner"] = "sh"
            if hook == "pre-push":
                script["use_stdin"] = True

        write_script(self._script(hook), hook_script(hook, is_shared=False))
        stored = self._stored_config() or f"{hook}:\n  scripts:\n    memtend:\n      runner: sh\n".encode()
        self._config.write_bytes(edited(stored, add) or stored)
        ignore_in_this_clone(self._workspace, "lefthook", [f"/{self._config.name}", f"/{_LOCAL_SCRIPTS}/"])

    def remove_memtend(self, hook: str) -> None:
        def remove(config: Any) -> None:
            del config[hook]["scripts"]["memtend"]
            for holder, key in ((config[hook], "scripts"), (config, hook)):
                if not holder[key]:
                    del holder[key]

        self._script(hook).unlink(missing_ok=True)
        config = edited(self._stored_config(), remove) or self._stored_config()
        if config.strip() in (b"", b"{}"):
            self._config.unlink(missing_ok=True)
        else:
            self._config.write_bytes(config)

    def _script(self, hook: str) -> Path:
        return self._root / _LOCAL_SCRIPTS / hook / "memtend"

    def _stored_config(self) -> bytes:
        return read_file(self._root, self._config.name) or b""


def manager_of(workspace: Workspace, folder: Path) -> Husky | Lefthook | None:
    """Return the manager that owns a folder of hooks, if one does."""
    if ".husky" in (folder.name, folder.parent.name):
        return Husky(folder)
    has_config = any(re.fullmatch(_LEFTHOOK_CONFIG, file.name) for file in workspace.root.glob("*lefthook.*"))
    return Lefthook(workspace, folder) if has_config else None
