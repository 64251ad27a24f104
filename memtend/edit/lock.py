"""Lets one memtend at a time write to a repo."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from memtend.model.errors import MemtendError
from memtend.notes.text import digest
from memtend.repo.workspace import Workspace

_WAIT_SECONDS = 300


def own_folder(workspace: Workspace) -> Path | None:
    """Some agents' sandboxes make the git directory read-only."""
    folder = workspace.cache_folder
    return folder if folder is not None and os.access(folder.parent, os.W_OK) else None


@contextmanager
def writing_lock(workspace: Workspace) -> Iterator[None]:
    """The system releases the lock of a process that dies."""
    if folder := own_folder(workspace):
        file = folder / "write.lock"
    else:
        file = Path(tempfile.gettempdir(), f"memtend-{digest(str(workspace.root))}.lock")
    try:
        with FileLock(file, timeout=_WAIT_SECONDS):
            yield
    except Timeout:
        raise MemtendError(f"another memtend has been writing here for {_WAIT_SECONDS} seconds.") from None
