"""A log as it lies on the disk, for a command that is about to write to it."""

import posixpath
import shlex
from typing import NamedTuple

from memtend.edit.saved_text import SavedText
from memtend.edit.writing import read_file
from memtend.git.git import Git
from memtend.model.errors import RefusedError
from memtend.model.plan import FileChange
from memtend.parse.conflicts import find_conflicts
from memtend.repo.log import Log, log_of
from memtend.repo.version import Version


class OpenLog(NamedTuple):
    log: Log
    content: bytes | None

    @property
    def saved(self) -> SavedText:
        return SavedText.of(self.content or b"")

    def changed_to(self, text: SavedText) -> FileChange:
        return FileChange(self.log.path, self.content, text.encoded())


def open_log(version: Version, path: str) -> OpenLog:
    return opened(version, path, on_the_disk(version, path))


def on_the_disk(version: Version, path: str) -> bytes | None:
    """Return the content of a file that is to be written, if git would see the change."""
    content, git = read_file(version.workspace.root, path), version.workspace.git
    if git is None:
        return content
    is_known = version.snapshot.is_file(path)
    tag = git.output("ls-files", "-v", "--", f":(literal){path}")[:1] if is_known else ""
    if content is None and (tag in ("S", "s") if is_known else _is_outside_the_cone(git, path)):
        folder = shlex.quote(posixpath.dirname(path) or path)
        raise RefusedError(
            f"`{path}` is outside the sparse checkout. Run `git sparse-checkout add {folder}`."
        )
    if tag in ("S", "s", "h"):
        option = "--no-assume-unchanged" if tag == "h" else "--no-skip-worktree"
        raise RefusedError(
            f"git is told to overlook changes to `{path}`. Run `git update-index {option} "
            f"{shlex.quote(path)}`."
        )
    return content


def _is_outside_the_cone(git: Git, path: str) -> bool:
    if "/" not in path or git.answer("config", "--bool", "core.sparseCheckoutCone") != "true":
        return False
    cone = git.answer("-c", "core.quotePath=false", "sparse-checkout", "list")
    folder = f"{posixpath.dirname(path)}/"
    return cone is not None and not any(
        folder.startswith(f"{each}/") or f"{each}/".startswith(folder) for each in cone.split("\n")
    )


def opened(version: Version, path: str, content: bytes | None) -> OpenLog:
    is_as_seen = (
        content is not None and version.snapshot.is_file(path) and version.snapshot.read(path) == content
    )
    log = log_of(version if is_as_seen else version.with_files({path: content or b""}), path)
    if version.config.is_read_only(path):
        raise RefusedError(f"`{path}` is in a read-only collection.")
    if log.version.scan(path).misencoded_line or b"\0" in (content or b""):
        raise RefusedError(f"`{path}` is not UTF-8 text. `memtend check` says how to convert it.")
    if path in log.version.unreadable:
        raise RefusedError(f"`{path}` cannot be read: {log.version.unreadable[path]}.")
    if conflicts := find_conflicts(log.text, log.outline.note.blocks.code):
        raise RefusedError(f"{path}:{conflicts[0].line}: {conflicts[0].message}. {conflicts[0].remedy}")
    return OpenLog(log, content)
