"""All that a rule may look at: one snapshot, under one config."""

import posixpath
from collections.abc import Callable, Mapping
from datetime import date
from functools import cached_property
from types import MappingProxyType
from typing import Any, TypeVar

from memtend.cache.reader import CachedReader
from memtend.config.settings import Collection, Config
from memtend.model.errors import UnreadableError
from memtend.notes.dates import find_date
from memtend.notes.file_kinds import format_of, is_plain_note, rotated_from
from memtend.notes.text import Text
from memtend.reading.content import UNREAD, Content, Reading
from memtend.reading.scan import NOTHING, Scan
from memtend.repo.history import History
from memtend.repo.snapshot import Snapshot
from memtend.repo.timeline import Timeline
from memtend.repo.workspace import Workspace
from memtend.validation.contract import Contract

_Shared = TypeVar("_Shared")


_GIVEN = (
    *("workspace", "snapshot", "config", "facts", "require", "rule_ids"),
    *("bases", "running", "only", "is_base", "remotes", "today", "is_brief", "usual_severities"),
)


class Context:
    bases: tuple[Snapshot, ...] = ()
    running: frozenset[str] = frozenset()
    """The ids of the rules in this run."""
    only: frozenset[str] | None = None
    """If set, the only files to judge. The others can still be looked at."""
    is_base: bool = False
    remotes: tuple[str, ...] | None = None
    """The URLs that are pushed to, or None if this run may not use the network."""
    today: date | None = None
    """None at a gate, whose verdict may not depend on the day."""
    is_brief: bool = False
    """Only what is due is wanted."""
    usual_severities: Mapping[str, str] = MappingProxyType({})

    def __init__(
        self,
        workspace: Workspace,
        snapshot: Snapshot,
        config: Config,
        facts: CachedReader,
        require: tuple[str, ...],
        rule_ids: tuple[str, ...],
    ) -> None:
        """`require` is what `--require` asks of every note. `rule_ids` names all rules, running or not."""
        self.workspace, self.snapshot, self.config, self.facts = workspace, snapshot, config, facts
        self.require, self.rule_ids = require, rule_ids
        self.unreadable: dict[str, str] = {}
        self.unparsed: set[str] = set()
        self.used_directives: set[tuple[str, int, int]] = set()
        self.unfinished = False
        """A rule gave up before it had looked at every file."""
        self._shared: dict[Any, Any] = {}
        self._contents: dict[str, Content] = {}

    def but(self, **changes: Any) -> "Context":
        """Return a context that differs in some of what it was given, and has worked nothing out yet."""
        assert changes.keys() <= set(_GIVEN)
        other = Context(self.workspace, self.snapshot, self.config, self.facts, self.require, self.rule_ids)
        vars(other).update({name: getattr(self, name) for name in _GIVEN}, **changes)
        return other

    @cached_property
    def files(self) -> list[str]:
        """The regular files to judge."""
        if (
            self.only is None
            and self.config.include is None
            and not (self.config.exclude.patterns or self.snapshot.gateways)
        ):
            return list(self.snapshot.nodes)
        paths = self.snapshot.nodes if self.only is None else sorted(self.only)
        return [path for path in paths if self.snapshot.is_file(path) and self.config.includes(path)]

    @cached_property
    def unsettled(self) -> list[str]:
        """Those of the files that a rule which judges each by itself has to look at."""
        return self.files

    def held_by(self, collection: Collection) -> list[str]:
        """Return a collection's files and archives, included or not."""
        if collection not in self._shared:
            found = dict.fromkeys(
                [*collection.files.among(self.snapshot), *filter(collection.holds, self._archives)]
            )
            is_built_in = collection not in self.config.collections
            held = (
                path for path in found if not is_built_in or collection in self.config.collections_of(path)
            )
            self._shared[collection] = sorted(path for path in held if path not in self.snapshot.gateways)
        paths: list[str] = self._shared[collection]
        return paths

    @cached_property
    def _archives(self) -> list[str]:
        return self.snapshot.holding("archive/")

    @cached_property
    def history(self) -> History:
        return self.workspace.history(self.snapshot, self.facts)

    @property
    def timeline(self) -> Timeline:
        return Timeline(self.workspace.git, self.snapshot.tips)

    @cached_property
    def previous(self) -> "tuple[Context, ...]":
        """What a rule that compares versions compares with: the bases, else the next commit's parents."""
        snapshots = self.bases or tuple(map(self.workspace.commit, self.snapshot.tips))
        return tuple(self.but(snapshot=each, bases=(), only=None, is_base=True) for each in snapshots)

    def with_files(self, contents: Mapping[str, bytes]) -> "Context":
        return self.but(snapshot=self.snapshot.with_files(contents))

    def fix_command(self, base: Snapshot) -> str:
        """What is wrong only against an older base, `--fix` sees only when it is given that base."""
        commit = base.tips[0]
        return "memtend check --fix" + ("" if commit in self.workspace.parents else f" --base {commit[:12]}")

    def is_left_out_by_git(self, path: str) -> bool:
        """Git's ignore rules do not apply to a file that it tracks."""
        return path not in self.snapshot.nodes and self.workspace.is_ignored(path)

    def changed_since(self, earlier: "Context") -> list[str]:
        return list(filter(self.config.includes, self.snapshot.differences(earlier.snapshot)))

    def former_paths(self, earlier: "Context") -> Mapping[str, str]:
        """Map the paths of files that were renamed since an earlier version to their paths in it."""
        if earlier not in self._shared:
            self._shared[earlier] = self.history.renames_since(earlier.snapshot)
        renames: Mapping[str, str] = self._shared[earlier]
        return renames

    def shared(self, build: "Callable[[Context], _Shared]") -> _Shared:
        """Build something once for all the rules that need it."""
        if build not in self._shared:
            self._shared[build] = build(self)
        built: _Shared = self._shared[build]
        return built

    def scan(self, path: str) -> Scan:
        try:
            return self.facts.scan(self.snapshot, path)
        except UnreadableError as error:
            self.unreadable[path] = str(error)
            return NOTHING

    def content(self, path: str) -> Content:
        if path not in self._contents:
            self._contents[path] = UNREAD if format_of(path) == "other" else self._read(path)
        return self._contents[path]

    def text(self, path: str) -> Text:
        try:
            return self.facts.text(self.snapshot, path)
        except UnreadableError as error:
            self.unreadable[path] = str(error)
            return Text("")

    def imports(self, path: str) -> list[str]:
        return [reference.path for reference in self.content(path).references if reference.syntax == "import"]

    def reading(self, path: str) -> Reading:
        contracts = [collection.contract_for(path) for collection in self.config.collections_of(path)]
        if rotated_from(path) and any(contract.shape != "file" for contract in contracts):
            # What is asked of the live note as a whole, such as front matter, stays with it.
            contracts = [contract for contract in contracts if contract.shape != "file"]
        if self.require and is_plain_note(path):
            contracts.append(Contract("file", None, self.require))
        if not contracts:
            return Reading(format_of(path), aliases=self.config.aliases)
        return Reading(
            format_of(path), tuple(contracts), self.config.aliases, find_date(posixpath.basename(path))
        )

    def _read(self, path: str) -> Content:
        try:
            content = self.facts.content(self.snapshot, path, self.reading(path))
        except UnreadableError as error:
            self.unreadable[path] = str(error)
            return UNREAD
        if content == UNREAD and self.scan(path).misencoded_line:
            self.unparsed.add(path)
        return content
