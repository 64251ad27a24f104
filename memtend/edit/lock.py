"""Lets one memtend at a time write to a repo, and none while a hook manager has put edits aside."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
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
_HERMES_FOLDERS = ("memories", "*/memories", "profiles/*/memories")


def writable_cache_folder(workspace: Workspace) -> Path | None:
    """Return memtend's folder in the git directory, unless an agent's sandbox has made that read-only."""
    folder = workspace.cache_folder
    if folder is None:
        return None
    nearest = next(path for path in (folder / _LOCK, folder, folder.parent) if path.exists())
    return folder if os.access(nearest, os.W_OK) else None


@contextmanager
def writing_lock(workspace: Workspace) -> Iterator[None]:
    """Wait for the lock, and hold it. The system releases it if the process dies."""
    if folder := writable_cache_folder(workspace):
        file = folder / _LOCK
    else:
        file = Path(tempfile.gettempdir(), f"memtend-{digest(str(workspace.root))}.lock")
    try:
        # A manager's hook may want the lock too, so it is not held while waiting for one.
        while True:
            with FileLock(file, timeout=_WAIT_SECONDS):
                if not (workspace.git and stashing_managers(workspace.root)):
                    with _hermes_waiting(workspace.root):
                        yield
                    return
            _wait_for_managers(workspace.root)
    except Timeout as timeout:
        writer = "another memtend" if Path(timeout.lock_file) == file else "Hermes"
        raise MemtendError(f"{writer} has been writing here for {_WAIT_SECONDS} seconds.") from None


@contextmanager
def _hermes_waiting(root: Path) -> Iterator[None]:
    """Hold the locks under which Hermes reads and rewrites its two files, wherever it lives in the repo."""
    folders = [root, *(folder for pattern in _HERMES_FOLDERS for folder in sorted(root.glob(pattern)))]
    with ExitStack() as held:
        for lock in (folder / f"{name}.md.lock" for folder in folders for name in ("MEMORY", "USER")):
            # Hermes makes a lock at its first write. A clone in which it never runs gets none.
            is_live = lock.exists() or (
                lock.parent.name == "memories" and (lock.parents[1] / "state.db").exists()
            )
            if is_live and lock.resolve().parent == root.resolve() / lock.parent.relative_to(root):
                with suppress(PermissionError):
                    held.enter_context(FileLock(lock, timeout=_WAIT_SECONDS))
        yield


def retry_if_stashed(root: Path, write: Callable[[], Outcome]) -> Outcome:
    """Write, and write again if a hook manager that started meanwhile has undone it."""
    for _ in range(_TRIES):
        outcome = write()
        may_be_undone = outcome.plan and _wait_for_managers(root)
        if not may_be_undone or all(_is_on_the_disk(root, change) for change in outcome.plan):
            return outcome
    raise MemtendError(
        "commits' hooks undid this each time that it was written. Run it again when they are over."
    )


def _wait_for_managers(root: Path) -> bool:
    """Wait until the hook managers that stash edits have ended. Tell whether there were any."""
    managers = stashing_managers(root)
    if managers and not have_ended(managers, _WAIT_SECONDS):
        raise MemtendError(
            f"a commit's hooks have been running here for {_WAIT_SECONDS} seconds, and may undo a write."
        )
    return bool(managers)


def _is_on_the_disk(root: Path, change: FileChange) -> bool:
    """Tell whether a file has the lines that a change added, and none that it removed."""
    contents = (change.expected, change.content, read_file(root, change.path))
    before, planned, now = (set((content or b"").splitlines()) for content in contents)
    return planned - before <= now and now.isdisjoint(before - planned)
