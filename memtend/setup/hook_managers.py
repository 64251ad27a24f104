"""husky and lefthook write their hooks anew whenever they like, so memtend goes into what they run."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from memtend.edit.writing import read_file
from memtend.parse.strict_yaml import YamlError, load_yaml
from memtend.parse.text import decode
from memtend.setup.extending import with_lines
from memtend.setup.git_hook_script import COMMAND_SETTING, hook_script
from memtend.setup.yaml_editing import edited

Contents = dict[Path, bytes | None]
"""What some files should hold. None is for no file."""

_BLOCK = re.compile(rb"(?ms)^# memtend: begin.*?^# memtend: end\r?\n")
_OPENING = re.compile(rb"(?:#!.*\n)?(?:\. .*husky\.sh.*\n)?")
_ENDS_EARLY = re.compile(rb"\b(?:exit|exec)\b")
_AT_COMMIT = '    "$memtend" hook pre-commit || exit\n'
_AT_PUSH = """\
    refs=$(cat)
    printf '%s\\n' "$refs" | "$memtend" hook pre-push -- "$@" || exit
    exec <<END
$refs
END
"""
_SHEBANG = b"#!/usr/bin/env sh\n"
_LEFTHOOK_CONFIG = re.compile(r"\.?lefthook\.(?:ya?ml|toml|jsonc?)")
_LOCAL_SCRIPTS = ".lefthook-local"


class Husky:
    name = "husky"

    def __init__(self, folder: Path) -> None:
        """`folder` is git's folder of hooks. From husky 9 on, the owner's scripts lie above it."""
        self._folder, self._scripts = folder, folder.parent if folder.name == "_" else folder

    def calls(self, hook: str) -> bool:
        """Tell whether git gets to the owner's script of a hook."""
        return self._folder == self._scripts or (self._folder / hook).is_file()

    def may_skip(self, _hook: str) -> bool:
        return False

    def has_memtend(self, hook: str) -> bool:
        return bool(_BLOCK.search(read_file(self._scripts, hook) or b""))

    def with_memtend(self, hook: str) -> Contents:
        """The block acts only in a clone that was armed, since the script is committed."""
        script = _BLOCK.sub(b"", read_file(self._scripts, hook) or _SHEBANG * (self._folder == self._scripts))
        call = _AT_PUSH if hook == "pre-push" else _AT_COMMIT
        armed = f"if memtend=$(git config {COMMAND_SETTING}); then\n{call}fi\n"
        block = f"# memtend: begin\n{armed}# memtend: end\n".encode()
        if hook != "pre-push" and not _ENDS_EARLY.search(script):
            # The block comes last, since the script may restage. husky stops at the first failure.
            return {self._scripts / hook: script + b"\n" * (script[-1:] not in b"\n") + block}
        start = len(_OPENING.findall(script)[0])
        return {self._scripts / hook: script[:start] + block + script[start:]}

    def without_memtend(self, hook: str) -> Contents:
        script = _BLOCK.sub(b"", read_file(self._scripts, hook) or b"")
        return {self._scripts / hook: None if script in (b"", _SHEBANG) else script}


class Lefthook:
    """It passes over a command when no file is staged or pushed, but not over a script."""

    name = "lefthook"

    def __init__(self, root: Path, folder: Path, exclude: Path) -> None:
        self._root, self._folder, self._exclude = root, folder, exclude
        self._config = next(root.glob("*lefthook-local.y*ml"), root / "lefthook-local.yml")

    def calls(self, hook: str) -> bool:
        return (self._folder / hook).is_file() and b"call_lefthook" in (self._folder / hook).read_bytes()

    def may_skip(self, hook: str) -> bool:
        """A condition on the whole hook would leave memtend out too."""
        for file in self._root.glob("*lefthook*.y*ml"):
            with suppress(YamlError, AttributeError):
                settings = load_yaml(decode(file.read_bytes(), "replace")).value.get(hook, {})
                if settings.get("skip") or settings.get("only", True) is not True:
                    return True
        return False

    def has_memtend(self, hook: str) -> bool:
        return self._script(hook).is_file() and b"memtend" in (
            read_file(self._root, self._config.name) or b""
        )

    def with_memtend(self, hook: str) -> Contents:
        def add(config: Any) -> None:
            script = {"runner": "sh", **({"use_stdin": True} if hook == "pre-push" else {})}
            config.setdefault(hook, {}).setdefault("scripts", {}).setdefault("memtend", {}).update(script)

        stored = read_file(self._root, self._config.name)
        ignored = [f"/{self._config.name}", f"/{_LOCAL_SCRIPTS}/"]
        return {
            self._script(hook): hook_script(hook, is_shared=False),
            self._config: edited(
                stored or f"{hook}:\n  scripts:\n    memtend:\n      runner: sh\n".encode(), add
            )
            or stored,
            self._exclude: with_lines(
                read_file(self._exclude.parent, self._exclude.name), "memtend: lefthook", ignored
            ),
        }

    def without_memtend(self, hook: str) -> Contents:
        def remove(config: Any) -> None:
            del config[hook]["scripts"]["memtend"]
            for holder, key in ((config[hook], "scripts"), (config, hook)):
                if not holder[key]:
                    del holder[key]

        stored = read_file(self._root, self._config.name) or b""
        config = edited(stored, remove) or stored
        return {self._script(hook): None, self._config: None if config.strip() in (b"", b"{}") else config}

    def _script(self, hook: str) -> Path:
        return self._root / _LOCAL_SCRIPTS / hook / "memtend"


Manager = Husky | Lefthook


def manager_of(root: Path, folder: Path, exclude: Path) -> Manager | None:
    if ".husky" in (folder.name, folder.parent.name):
        return Husky(folder)
    has_config = any(_LEFTHOOK_CONFIG.fullmatch(each.name) for each in root.glob("*lefthook.*"))
    return Lefthook(root, folder, exclude) if has_config else None
