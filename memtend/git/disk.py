"""Files on the disk, seen as git would store them."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from memtend.git.git import MAX_FILE_BYTES, TOO_LARGE
from memtend.git.snapshot import Node, Snapshot, ancestors, blob_id
from memtend.model.errors import UnreadableError


class Disk:
    def __init__(self, root: Path, object_format: str = "sha1") -> None:
        self._root = root
        self._object_format = object_format

    def node(self, path: str) -> Node | None:
        """Describe what lies at a path, or return None if git would store nothing there."""
        if any((self._root / folder).is_symlink() for folder in ancestors(path)[:-1]):
            return None
        try:
            mode = (self._root / path).lstat().st_mode
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            return Node("file", "")
        if not (stat.S_ISREG(mode) or stat.S_ISLNK(mode)):
            return None
        node = Node("symlink" if stat.S_ISLNK(mode) else "file", "")
        try:
            return node._replace(object_id=self._object_id(self._content(path, node)))
        except UnreadableError:
            return node

    def read(self, path: str, node: Node) -> bytes:
        """Return a file's content, unless it has changed since its node was made."""
        content = self._content(path, node)
        # Scans are cached under the id, so they must come from exactly that content.
        if self._object_id(content) != node.object_id:
            raise UnreadableError("it changed during the check")
        return content

    def unchanged(self, path: str, node: Node) -> bytes | None:
        """Return a file's content, if that is what its id stands for."""
        location = os.path.join(self._root, path)
        try:
            status = os.lstat(location)
            if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_FILE_BYTES:
                return None
            with open(location, "rb", buffering=0) as file:
                content = file.readall()
        except OSError:
            return None
        return content if self._object_id(content) == node.object_id else None

    def _content(self, path: str, node: Node) -> bytes:
        location = self._root / path
        try:
            if node.kind == "symlink":
                return os.fsencode(os.readlink(location).replace(os.sep, "/"))
            if location.stat().st_size > MAX_FILE_BYTES:
                raise UnreadableError(TOO_LARGE)
            return location.read_bytes()
        except OSError as error:
            raise UnreadableError(str(error.strerror).lower()) from error

    def _object_id(self, content: bytes) -> str:
        return blob_id(content, self._object_format)


def folder_snapshot(root: Path) -> Snapshot:
    disk = Disk(root)
    nodes = {path: node for path in sorted(_walk(root, "")) if (node := disk.node(path))}
    return Snapshot("folder", nodes, disk.read)


def _walk(root: Path, prefix: str) -> Iterator[str]:
    with os.scandir(root / prefix) as children:
        for child in children:
            if child.name == ".git":
                continue
            if child.is_dir(follow_symlinks=False):
                yield from _walk(root, f"{prefix}{child.name}/")
            else:
                yield prefix + child.name
