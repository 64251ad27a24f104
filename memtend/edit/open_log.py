"""A log as it lies on the disk, for a command that is about to write to it."""

from typing import NamedTuple

from memtend.edit.saved_text import SavedText
from memtend.edit.writing import read_file
from memtend.memory.log import Log, log_of
from memtend.memory.version import Version
from memtend.model.errors import RefusedError
from memtend.model.plan import FileChange
from memtend.notes.conflicts import find_conflicts


class OpenLog(NamedTuple):
    log: Log
    content: bytes | None
    saved: SavedText

    def changed_to(self, text: SavedText) -> FileChange:
        return FileChange(self.log.path, self.content, text.encoded())


def open_log(version: Version, path: str) -> OpenLog:
    return opened(version, path, read_file(version.workspace.root, path))


def opened(version: Version, path: str, content: bytes | None) -> OpenLog:
    log = log_of(version.with_files({path: content or b""}), path)
    if version.config.is_read_only(path):
        raise RefusedError(f"`{path}` is in a read-only collection.")
    if log.version.scan(path).misencoded_line or b"\0" in (content or b""):
        raise RefusedError(f"`{path}` is not UTF-8 text. `memtend check` says how to convert it.")
    if path in log.version.unreadable:
        raise RefusedError(f"`{path}` cannot be read: {log.version.unreadable[path]}.")
    if conflicts := find_conflicts(log.text, log.outline.note.blocks.code):
        raise RefusedError(f"{path}:{conflicts[0].line}: {conflicts[0].message}. {conflicts[0].remedy}")
    return OpenLog(log, content, SavedText.of(content or b""))
