"""The syncs that `sync.auto` asks of the hooks, the MCP server and the memory tool."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager

from memtend.engine.checker import Checker
from memtend.model.errors import MemtendError
from memtend.model.synced import Synced
from memtend.repo.version import Version
from memtend.report.render.synced import outcome_lines
from memtend.report.render.terminal import inert
from memtend.sync.run import Options
from memtend.sync.sync import sync

_SECONDS_FOR_THE_REMOTE = 15
_SECONDS_FRESH = 300


def auto_sync(checker: Checker, *, pushes: bool, parks: bool = False) -> Synced:
    """Sync unasked. Whatever goes wrong is told in the outcome, since the agent's work has to go on."""
    try:
        return sync(
            checker, Options(is_asked=False, pushes=pushes, parks=parks, seconds=_SECONDS_FOR_THE_REMOTE)
        )
    except (MemtendError, OSError) as error:
        return Synced(False, "", tuple(str(error).split("\n")))


def is_auto(version: Version) -> bool:
    return version.config.sync.auto and version.workspace.git is not None


class AutoSync:
    """Keeps a long-running server's memory in step, where the config has `sync.auto`."""

    def __init__(self, open_checker: Callable[[], AbstractContextManager[Checker]]) -> None:
        self._open_checker = open_checker
        self._fresh_until = 0.0

    def before_reading(self) -> None:
        if time.monotonic() > self._fresh_until:
            self._sync(pushes=False)

    def after_writing(self) -> str:
        """Save, and return the lines that say how it went. Without `sync.auto` there are none."""
        synced = self._sync(pushes=True)
        return "\n".join(map(inert, outcome_lines(synced))) if synced else ""

    def _sync(self, *, pushes: bool) -> Synced | None:
        self._fresh_until = time.monotonic() + _SECONDS_FRESH
        with self._open_checker() as checker:
            # Its model has no shell with which to mend a refusal.
            return auto_sync(checker, pushes=pushes, parks=pushes) if is_auto(checker.worktree()) else None
