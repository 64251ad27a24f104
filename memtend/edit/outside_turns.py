"""The turns, still running, in which an agent has read text from outside. The hooks note them."""

import time
from contextlib import suppress
from pathlib import Path

from memtend.git.workspace import Workspace

_LONGEST_TURN_SECONDS = 6 * 3600
"""A turn whose agent was killed never ends, and must not hold pins back for ever."""


def note_outside_text(workspace: Workspace, conversation: str) -> None:
    if folder := _folder(workspace):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / conversation).touch()


def end_turn(workspace: Workspace, conversation: str) -> None:
    if folder := _folder(workspace):
        with suppress(OSError):
            (folder / conversation).unlink()


def has_read_outside(workspace: Workspace) -> bool:
    """Tell whether any conversation is in such a turn. A command cannot know which one runs it."""
    folder, oldest = _folder(workspace), time.time() - _LONGEST_TURN_SECONDS
    for file in folder.glob("*") if folder else ():
        with suppress(OSError):
            if file.stat().st_mtime > oldest:
                return True
    return False


def _folder(workspace: Workspace) -> Path | None:
    return workspace.cache_folder / "outside" if workspace.cache_folder else None
