"""Carries a plan out. Each file is replaced whole, so a reader sees it either as it was or as planned."""

import errno
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from memtend.git.git import MAX_FILE_BYTES, TOO_LARGE
from memtend.git.snapshot import ancestors
from memtend.model.errors import MemtendError, RefusedError
from memtend.model.plan import FileChange, Plan

_TEMPORARY_SUFFIX = ".memtend-draft"


def read_file(root: Path, path: str) -> bytes | None:
    """Return what is on the disk, or None if nothing is. A symlink is not followed."""
    if any((root / step).is_symlink() for step in (path, *ancestors(path)[:-1])):
        raise MemtendError(
            f"`{path}` is reached through a symlink, and memtend does not write through those."
        )
    try:
        if (root / path).stat().st_size > MAX_FILE_BYTES:
            raise RefusedError(f"`{path}` is {TOO_LARGE}, so memtend leaves it alone. Split it first.")
        return (root / path).read_bytes()
    except FileNotFoundError:
        return None


def apply_plan(root: Path, plan: Plan, *, may_append: bool = False) -> None:
    """Change the files in order. All are written aside first, so that a full disk changes nothing.

    With `may_append`, a first change that only adds to a file's end is made in place, so that another
    program's `>>` is not lost.
    """
    appended = plan[0] if may_append and plan and _only_adds(plan[0]) else None
    temporaries = {
        change: (root / change.path).with_name(f".{Path(change.path).name}{_TEMPORARY_SUFFIX}")
        for change in plan
        if change is not appended
    }
    try:
        for change, temporary in temporaries.items():
            _require_expected(root, change.path, change.expected)
            if change.content is not None:
                _write_temporary(temporary, change.content, like=root / change.path)
        if appended:
            change = appended
            _append(root, appended)
        for change, temporary in temporaries.items():
            _require_expected(root, change.path, change.expected)
            if change.content is None:
                (root / change.path).unlink()
            else:
                os.replace(temporary, root / change.path)
            _flush_folders(root, change.path)
    except OSError as error:
        is_forbidden = error.errno in (errno.EROFS, errno.EACCES, errno.EPERM)
        way_out = " From an agent's sandbox, call memtend's MCP tool instead." if is_forbidden else ""
        raise MemtendError(
            f"`{change.path}` could not be written: {error.strerror}. Nothing is lost.{way_out}"
        ) from None
    finally:
        for temporary in filter(os.path.lexists, temporaries.values()):
            temporary.unlink()


def _only_adds(change: FileChange) -> bool:
    _, expected, content = change
    return expected is not None and content is not None and content.startswith(expected)


def _append(root: Path, change: FileChange) -> None:
    """Add to the end of a file, and take it back if only a part could be written."""
    with (root / change.path).open("ab", buffering=0) as file:
        rest, written = (change.content or b"")[len(change.expected or b"") :], 0
        try:
            while written < len(rest):
                written += file.write(rest[written:])
        except OSError:
            if written:
                file.truncate(file.tell() - written)
            raise
        os.fsync(file.fileno())


def remove_temporary_files(root: Path, paths: Iterable[str]) -> None:
    """Delete what a killed run has left. It holds nothing that is not in the files."""
    for path in paths:
        if path.endswith(_TEMPORARY_SUFFIX):
            (root / path).unlink(missing_ok=True)


def _flush_folders(root: Path, path: str) -> None:
    """Make a file's replacement durable."""
    # Without this, a power cut could keep a later file's replacement and undo an earlier one's.
    for folder in ancestors(path)[:2] if os.name == "posix" else ():
        descriptor = os.open(root / folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _require_expected(root: Path, path: str, expected: bytes | None) -> None:
    if read_file(root, path) != expected:
        raise MemtendError(f"`{path}` changed meanwhile, so it was left alone. Run the command again.")


def _write_temporary(temporary: Path, content: bytes, like: Path) -> None:
    temporary.parent.mkdir(parents=True, exist_ok=True)
    temporary.unlink(missing_ok=True)
    with temporary.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if like.exists():
        shutil.copymode(like, temporary)
