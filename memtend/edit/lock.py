"""Lets one memtend at a time write to a repo, and none while a hook manager has put edits aside."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from memtend.edit.writing import read_file
from memtend.git.processes import have_ended, stashing_managers
from memtend.git.workspace import Workspace
from memtend.model.errors import MemtendError
from memtend.model.plan import FileChange, Outcome
from memtend.parse.text import digest

_WAIT_SECONDS = 300
_TRIES = 5
_LOCK = "write.lock"


def own_folder(workspace: Workspace) -> Path | None:
    """Some agents' sandboxes make the git directory read-only."""
    folder = workspace.cache_folder
    if folder is None:
        return None
    lock = folder / _LOCK
    return (
        folder
        if os.access(next(each for each in (lock, folder, folder.parent) if each.exists()), os.W_OK)
        else None
    )


@contextmanager
def writing_lock(workspace: Workspace) -> Iterator[None]:
    """The system releases the lock of a process that dies."""
    if folder := own_folder(workspace):
        file = folder / _LOCK
    else:
        file = Path(tempfile.gettempdir(), f"memtend-{digest(str(workspace.root))}.lock")
    try:
        # A manager's hook may want the lock too, so it is not held while waiting for one.
        while True:
            with FileLock(file, timeout=_WAIT_SECONDS):
                if not (workspace.git and stashing_managers(workspace.root)):
                    yield
                    return
            _wait_for_managers(workspace.root)
    except Timeout:
        raise MemtendError(f"another memtend has been writing here for {_WAIT_SECONDS} seconds.") from None


def retry_if_stashed(root: Path, write: Callable[[], Outcome]) -> Outcome:
    """Write, and write again if a hook manager that started meanwhile has undone it."""
    for _ in range(_TRIES):
        outcome = write()
        if not (outcome.plan and _wait_for_managers(root)) or all(
            _stands(root, each) for each in outcome.plan
        ):
            return outcome
    raise MemtendError(
        "commits' hooks undid this each time that it was written. Run it again when they are over."
    )


def _wait_for_managers(root: Path) -> bool:
    """Tell whether there were any."""
    managers = stashing_managers(root)
    if managers and not have_ended(managers, _WAIT_SECONDS):
        raise MemtendError(
            f"a commit's hooks have been running here for {_WAIT_SECONDS} seconds, and may undo a write."
        )
    return bool(managers)


def _stands(root: Path, change: FileChange) -> bool:
    before, planned, now = (
        set((each or b"").splitlines()) for each in (*change[1:], read_file(root, change.path))
    )
    return planned - before <= now and now.isdisjoint(before - planned)
