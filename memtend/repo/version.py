"""One version of a memory: a snapshot of its files, read under a config."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Concatenate, ParamSpec, TypeVar

from memtend.config.settings import Config
from memtend.git.history import History
from memtend.git.snapshot import Snapshot, ancestors
from memtend.git.workspace import Workspace
from memtend.model.errors import UnreadableError
from memtend.parse.document import NO_DOCUMENT, Document
from memtend.parse.file_kinds import format_of
from memtend.parse.references import Reference
from memtend.parse.text import Text, nfc
from memtend.reading.reader import Reader
from memtend.reading.scan import EMPTY_SCAN, Scan
from memtend.repo.roles import Role, Roles

_Shared = TypeVar("_Shared")
_More = ParamSpec("_More")


class Version:
    def __init__(self, workspace: Workspace, snapshot: Snapshot, config: Config, reader: Reader) -> None:
        self.workspace, self.snapshot, self.config, self.reader = workspace, snapshot, config, reader
        self.unreadable: dict[str, str] = {}
        """Each file that was asked for and could not be read, with the reason."""
        self.unparsed: set[str] = set()
        """The files that were asked for and are not UTF-8."""
        self._shared: dict[object, Any] = {}

    def at(self, snapshot: Snapshot) -> "Version":
        """Return another version of the same memory, under this one's config."""
        return Version(self.workspace, snapshot, self.config, self.reader)

    def earlier(self, snapshot: Snapshot) -> "Version":
        """Return the version of a snapshot, the same object each time, so that nothing is read twice."""
        return self.shared(Version.at, snapshot)

    def at_commit(self, revision: str) -> "Version":
        return self.at(self.workspace.commit(revision))

    def with_files(self, contents: Mapping[str, bytes | None]) -> "Version":
        return self.at(self.snapshot.with_files(contents))

    def with_config(self, config: Config) -> "Version":
        return Version(self.workspace, self.snapshot, config, self.reader)

    @cached_property
    def files(self) -> list[str]:
        """The regular files that the config includes."""
        config, snapshot = self.config, self.snapshot
        if config.include is None and not (config.exclude.patterns or snapshot.links_and_submodules):
            return list(snapshot.nodes)
        return list(filter(self.has_file, snapshot.nodes))

    def role(self, path: str) -> Role:
        return self.roles.of(path)[0]

    @cached_property
    def roles(self) -> Roles:
        return Roles(self.snapshot, self.config)

    def has_file(self, path: str) -> bool:
        return self.snapshot.is_file(path) and self.config.includes(path)

    def path_of(self, typed: str) -> str:
        """Turn a typed path into one from the root, spelled as the files and folders that are here.

        On macOS and Windows, a name in another letter case or Unicode form is the same file.
        """
        path, snapshot = self.workspace.relative(typed), self.snapshot
        if path in snapshot.nodes or path in snapshot.folders:
            return path
        known = {nfc(name).casefold(): name for name in sorted({*snapshot.nodes, *snapshot.folders})}
        start = next(step for step in (path, *ancestors(path)) if nfc(step).casefold() in known)
        return (start if start in snapshot.folders else known[nfc(start).casefold()]) + path[len(start) :]

    @cached_property
    def history(self) -> History:
        return self.workspace.history(self.snapshot, self.reader)

    @property
    def tips(self) -> "tuple[Version, ...]":
        """The commit that this version is, or the commits that it would have as parents."""
        return tuple(self.earlier(self.workspace.commit(tip)) for tip in self.snapshot.tips)

    def changed_since(self, earlier: "Version") -> list[str]:
        """Return the included paths that differ from an earlier version."""
        return list(filter(self.config.includes, self.snapshot.differences(earlier.snapshot)))

    def former_paths(self, earlier: "Version") -> Mapping[str, str]:
        """Map the paths of files that were renamed since an earlier version to their paths in it."""
        return self.shared(Version._renames_since, earlier.snapshot)

    def _renames_since(self, base: Snapshot) -> Mapping[str, str]:
        return self.history.renames_since(base)

    def is_left_out_by_git(self, path: str) -> bool:
        """Tell whether git ignores a path. It never ignores a file that it tracks."""
        return path not in self.snapshot.nodes and self.workspace.is_ignored(path)

    def shared(
        self,
        build: "Callable[Concatenate[Version, _More], _Shared]",
        *more: _More.args,
        **named: _More.kwargs,
    ) -> _Shared:
        """Call `build` once with this version and any more arguments, and give every caller its result."""
        key = (build, *more, *named.items())
        if key not in self._shared:
            self._shared[key] = build(self, *more, **named)
        built: _Shared = self._shared[key]
        return built

    def scan(self, path: str) -> Scan:
        """Return a file's scan. If the file cannot be read, note that and return an empty one."""
        try:
            return self.reader.scan(self.snapshot, path)
        except UnreadableError as error:
            self.unreadable[path] = str(error)
            return EMPTY_SCAN

    def document(self, path: str) -> Document:
        """Return a file as it is parsed, with its credentials masked."""
        try:
            document = self.reader.document(
                self.snapshot, path, is_in_a_collection=self._is_collected_json(path)
            )
        except UnreadableError as error:
            self.unreadable[path] = str(error)
            return NO_DOCUMENT
        if document.format != format_of(path):
            self.unparsed.add(path)
        return document

    def text(self, path: str) -> Text:
        return self.document(path).text

    def references(self, path: str) -> list[Reference]:
        """Return a file's references, without parsing it if an earlier run has."""
        if format_of(path) == "other":
            return []
        try:
            return self.reader.references(
                self.snapshot, path, is_in_a_collection=self._is_collected_json(path)
            )
        except UnreadableError as error:
            self.unreadable[path] = str(error)
            return []

    def _is_collected_json(self, path: str) -> bool:
        return format_of(path).startswith("json") and bool(self.config.collections_of(path))
