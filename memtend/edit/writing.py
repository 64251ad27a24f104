"""Carries a plan out. Each file is replaced whole, so a reader sees it either as it was or as planned."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from memtend.git.git import MAX_FILE_BYTES, TOO_LARGE
from memtend.git.snapshot import ancestors
from memtend.model.errors import MemtendError, RefusedError
from memtend.model.plan import FileChange, Plan

_DRAFT_SUFFIX = ".memtend-draft"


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
    """Write every draft before replacing any file, so that a full disk changes nothing. Order is kept.

    With `may_append`, a first change that only adds to a file's end is made in place, so that another
    program's `>>` is not lost.
    """
    appended = plan[0] if may_append and plan and _only_adds(plan[0]) else None
    drafts = {
        change: (root / change.path).with_name(f".{Path(change.path).name}{_DRAFT_SUFFIX}")
        for change in plan
        if change is not appended
    }
    try:
        for change, draft in drafts.items():
            _require_expected(root, change.path, change.expected)
            if change.content is not None:
                _write_draft(draft, change.content, like=root / change.path)
        if appended:
            change = appended
            _append(root, appended)
        for change, draft in drafts.items():
            _require_expected(root, change.path, change.expected)
            if change.content is None:
                (root / change.path).unlink()
            else:
                os.replace(draft, root / change.path)
            _flush_folders(root, change.path)
    except OSError as error:
        raise _failure(change.path, error) from None
    finally:
        for draft in filter(os.path.lexists, drafts.values()):
            draft.unlink()


def _only_adds(change: FileChange) -> bool:
    _, expected, content = change
    return expected is not None and content is not None and content.startswith(expected)


def _append(root: Path, change: FileChange) -> None:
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


def remove_drafts(root: Path, paths: Iterable[str]) -> None:
    """A run that was killed leaves its drafts. They hold nothing that is not in the files."""
    for path in paths:
        if path.endswith(_DRAFT_SUFFIX):
            (root / path).unlink(missing_ok=True)


def _failure(path: str, error: OSError) -> MemtendError:
    return MemtendError(f"`{path}` could not be written: {error.strerror}. Nothing is lost.")


def _flush_folders(root: Path, path: str) -> None:
    """Without this, a power cut could keep a later file's replacement and undo an earlier one's."""
    for folder in ancestors(path)[:2] if os.name == "posix" else ():
        descriptor = os.open(root / folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _require_expected(root: Path, path: str, expected: bytes | None) -> None:
    if read_file(root, path) != expected:
        raise MemtendError(f"`{path}` changed meanwhile, so it was left alone. Run the command again.")


def _write_draft(draft: Path, content: bytes, like: Path) -> None:
    draft.parent.mkdir(parents=True, exist_ok=True)
    draft.unlink(missing_ok=True)
    with draft.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if like.exists():
        shutil.copymode(like, draft)
