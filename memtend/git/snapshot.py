"""A read-only tree of files, wherever it comes from."""

import hashlib
import posixpath
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import repeat
from operator import itemgetter
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from memtend.model.errors import UnreadableError

Source = Literal["worktree", "index", "commit", "folder"]

_MAX_SYMLINK_HOPS = 40


class Node(NamedTuple):
    kind: Literal["file", "symlink", "submodule"]
    object_id: str


def blob_id(content: bytes, object_format: str = "sha1") -> str:
    hashed = hashlib.new(object_format, b"blob %d\0" % len(content))
    hashed.update(content)
    return hashed.hexdigest()


def leaves_tree(path: str) -> bool:
    return path == ".." or path.startswith(("../", "/")) or path[1:3] in (":/", ":\\")


def join(folder: str, relative: str) -> str:
    """Join and normalise. The root is the empty string."""
    path = posixpath.normpath(f"{folder}/{relative}" if folder and relative[:1] != "/" else relative)
    return "" if path == "." else path


def ancestors(path: str) -> list[str]:
    """Return the folders above a path, from its own to the root."""
    folders = []
    while path:
        path = path.rpartition("/")[0]
        folders.append(path)
    return folders


class Snapshot:
    """The working tree, the index, a commit or a plain folder. Paths are relative to the root, with `/`."""

    def __init__(
        self,
        source: Source,
        nodes: Mapping[str, Node],
        reader: Callable[[str, Node], bytes],
        tips: tuple[str, ...] = (),
    ) -> None:
        self.source = source
        self.nodes = nodes
        self.tips = tips
        """Where its history starts: the commit itself, or the commits that it would have as parents."""
        self._reader = reader
        self._differences: WeakKeyDictionary[Snapshot, list[str]] = WeakKeyDictionary()

    def read(self, path: str) -> bytes:
        """Return a file's content, or the target of a symlink."""
        return self._reader(path, self.nodes[path])

    def with_files(self, contents: Mapping[str, bytes | None]) -> "Snapshot":
        """Return this tree as it would be after some files were written, or with None deleted."""
        written = {path: content for path, content in contents.items() if content is not None}
        nodes = {**self.nodes, **{path: Node("file", blob_id(content)) for path, content in written.items()}}
        for path in contents.keys() - written.keys():
            nodes.pop(path, None)

        def read(path: str, node: Node) -> bytes:
            return written[path] if path in written else self._reader(path, node)

        return Snapshot(self.source, nodes, read, self.tips)

    def is_file(self, path: str) -> bool:
        return path in self.nodes and path not in self.links_and_submodules

    @cached_property
    def folders(self) -> frozenset[str]:
        parents = set(map(itemgetter(0), map(str.rpartition, self.nodes, repeat("/"))))
        return frozenset({"", *parents, *(folder for parent in parents for folder in ancestors(parent))})

    @cached_property
    def links_and_submodules(self) -> frozenset[str]:
        return frozenset(path for path, node in self.nodes.items() if node.kind != "file")

    def paths_containing(self, text: str) -> list[str]:
        """Return the paths that contain a text. It is a quick first filter where the files are very many."""
        return [path for path in self.nodes if text in path]

    def starting_with(self, prefix: str) -> list[str]:
        paths = self._sorted
        return paths[bisect_left(paths, prefix) : bisect_left(paths, f"{prefix}\U0010ffff")]

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.nodes)

    def differences(self, other: "Snapshot") -> list[str]:
        """Return the paths that only one of the two has, or that differ."""
        if other not in self._differences:
            self.note_differences(other, () if other is self else self._may_differ(other))
        return self._differences[other]

    def note_differences(self, other: "Snapshot", paths: Iterable[str]) -> None:
        """Record the differences from another snapshot, given all the paths that can differ."""
        self._differences[other] = sorted(
            path for path in paths if self.nodes.get(path) != other.nodes.get(path)
        )

    def _may_differ(self, other: "Snapshot") -> Iterable[str]:
        return {*self.nodes, *other.nodes}

    def file_id(self, path: str) -> str | None:
        """Return the object id of the file that a path names, through any symlinks."""
        file = self.file_at(path)
        return self.nodes[file].object_id if file else None

    def locate(self, path: str) -> str | None:
        """Return the file or folder that a path names, or None if there is none.

        Symlinks are followed only within the tree. A path that runs into a submodule, or into a symlink
        that leaves the tree, stops there.
        """
        for _ in range(_MAX_SYMLINK_HOPS):
            if self.is_file(path) or path in self.folders:
                return path
            if not self.links_and_submodules or leaves_tree(path):
                return None
            link = next(
                (step for step in (path, *ancestors(path)) if step in self.links_and_submodules), None
            )
            if link is None:
                return None
            target = self.symlink_target(link)
            if target is None:
                return link
            path = join(target, path[len(link) + 1 :])
        return None

    def file_at(self, path: str) -> str | None:
        """Return the regular file that a path names, through any symlinks."""
        found = self.locate(path)
        return found if found is not None and self.is_file(found) else None

    def symlink_target(self, path: str) -> str | None:
        """Return the path that a symlink names, if that is within the tree."""
        if self.nodes[path].kind != "symlink":
            return None
        try:
            target = join(posixpath.dirname(path), self.read(path).decode(errors="surrogateescape"))
        except UnreadableError:
            return None
        return None if leaves_tree(target) else target


NO_FILES = Snapshot("commit", {}, lambda _path, _node: b"")
