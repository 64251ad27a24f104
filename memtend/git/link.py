"""A working repo's link to a memory that lies elsewhere. It is in the clone's own git config."""

from collections.abc import Mapping
from pathlib import Path

from memtend.git.git import Git, GitIsMissingError
from memtend.model.errors import UsageError

MEMORY_SETTING = "memtend.memory"


def linked_memory(folder: Path, environment: Mapping[str, str]) -> Path | None:
    """Return the folder of the memory that a clone is linked to, if it is linked."""
    try:
        named = Git(folder, environment).answer("config", "--local", "--type=path", MEMORY_SETTING)
    except GitIsMissingError:
        return None
    if named and not Path(named).is_dir():
        raise UsageError(
            f"this clone's memory, `{named}`, is gone. Run `memtend install-hooks --memory DIR`."
        )
    return Path(named) if named else None


def is_linked(git: Git) -> bool:
    return git.local_setting(MEMORY_SETTING) is not None
