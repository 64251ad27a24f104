"""What other programs are doing to a repo, where git cannot say. A sandbox may hide them."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

_MANAGERS_CONFIGS = (".pre-commit-config.y*ml", "prek.toml", "*lefthook*", ".lintstagedrc*", "package.json")
_MANAGER = re.compile(r"(?:-m)?(?:pre[-_]commit|prek|lefthook|lint-staged)(?:\.exe|\.js)?")
_INTERPRETER = re.compile(r"(?i)(?:python|pypy|node)[\d.]*(?:\.exe)?")
_TAKES_A_VALUE = re.compile(r"-[a-zA-Z]*[mFCct]|--(?:message|file|author|date|trailer|template)")


def stashing_managers(root: Path) -> list[Any]:
    """Return the other hook managers that are running in a repo."""
    # Each puts unstaged edits aside, and may undo newer ones when it brings them back.
    if not any(next(root.glob(glob), None) for glob in _MANAGERS_CONFIGS):
        return []

    import psutil

    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if _is_a_manager(process.cmdline()) and Path(process.cwd()).resolve() == root:
                found.append(process)
    return [process for process in found if process not in _ancestors()] if found else []


def gits_started_between(first: float, last: float, git_folder: Path) -> list[Any]:
    """Return the gits that others started in a span of time, and that run in or around a repo."""
    import psutil

    found, around = [], git_folder.resolve().parent
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            is_a_git = Path(process.name()).stem == "git" and process.ppid() != os.getpid()
            if is_a_git and first <= process.create_time() <= last:
                folder = Path(process.cwd()).resolve()
                if folder.is_relative_to(around) or (folder / ".git").is_file():
                    found.append(process)
    return found


def have_ended(processes: list[Any], seconds: float) -> bool:
    """Wait for some processes to end, and tell whether they did in time. A zombie has ended."""
    import psutil

    deadline = time.monotonic() + seconds
    for process in processes:
        with suppress(psutil.Error):
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.02)
    return True


def is_within_an_amend() -> bool:
    """Tell whether this process is a hook of `git commit --amend`."""
    # Git tells its hooks nothing of `--amend`, so the calling git's command line is read.
    import psutil

    for process in _ancestors():
        with suppress(psutil.Error):
            words = process.cmdline()
            if "commit" in words and Path(words[0]).stem == "git":
                return any(len(option) > 3 and "--amend".startswith(option) for option in _options(words))
    return False


def _is_a_manager(words: list[str]) -> bool:
    names = [os.path.basename(word) for word in words[:4]]
    return any(map(_MANAGER.fullmatch, names if names and _INTERPRETER.fullmatch(names[0]) else names[:1]))


def _options(words: list[str]) -> Iterator[str]:
    """Yield the options of `git commit`, without their values."""
    rest = iter(words[words.index("commit") + 1 :])
    for word in rest:
        if word == "--":
            return
        if _TAKES_A_VALUE.fullmatch(word):
            next(rest, None)
        yield word


def _ancestors() -> list[Any]:
    import psutil

    with suppress(psutil.Error):
        return psutil.Process().parents()
    return []
