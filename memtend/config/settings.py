"""The config, as the rest of memtend sees it."""

from collections.abc import Mapping
from datetime import date, datetime, timezone, tzinfo
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from memtend.config.globs import NO_GLOBS, Globs
from memtend.model.errors import UsageError
from memtend.model.finding import Severity
from memtend.model.wording import did_you_mean, listed, quoted
from memtend.parse.entries import Shape
from memtend.parse.fields import Aliases
from memtend.parse.file_kinds import format_of, rotated_from
from memtend.parse.strict_yaml import KeyPath, line_of
from memtend.validation.contract import Contract
from memtend.validation.schema import Schema, built_in_schema

CONFIG_PATH = ".memtend.yaml"
KIT_RECORD_PATH = ".memtend/kit.json"
FORGOTTEN_PATH = ".memtend/forgotten.jsonl"
REVIEW_PATH = ".memtend/review.jsonl"
RECORD_PATHS = (FORGOTTEN_PATH, REVIEW_PATH)

AUTO_SYNC = 'sync: {auto: true, land: ["claude/*", "codex/*", "cursor/*", "copilot/*"]}'
"""What `init` writes in a repo of memory alone."""

_NONE: Mapping[Any, Any] = MappingProxyType({})

Limits = Mapping[str, int]
"""The most that is allowed, by unit: tokens, lines or bytes."""


class Collection(NamedTuple):
    name: str
    files: Globs
    entry: Shape = "file"
    schema: Schema | None = None
    require: tuple[str, ...] = ()
    append_only: bool = False
    read_only: bool = False
    temporary: bool = False

    @property
    def holds_handoffs(self) -> bool:
        return self.schema is not None and self.schema.name in ("task", "result")

    def holds(self, path: str) -> bool:
        """Tell whether a path is one of the collection's files, or an archive of one."""
        return self.files.matches(path) or (
            (live := rotated_from(path)) is not None and self.files.matches(live)
        )

    def shape_of(self, path: str) -> Shape:
        """Return what counts as one entry in a file of the collection."""
        file_format = format_of(path)
        return self.entry if file_format == "markdown" else "row" if file_format == "jsonl" else "file"

    def contract_for(self, path: str) -> Contract:
        return Contract(self.shape_of(path), self.schema, self.require)


BUILT_IN_COLLECTIONS = (
    Collection(
        "episodes",
        Globs(["episodes*.jsonl"]),
        schema=built_in_schema("episode"),
        append_only=True,
    ),
    Collection(
        "maintenance",
        Globs(["maintenance.jsonl"]),
        schema=built_in_schema("maintenance"),
    ),
)


class Catalog:
    """Finds the collections that a path is in. A configured one comes before a built-in one."""

    def __init__(self, configured: tuple[Collection, ...]) -> None:
        names = {collection.name for collection in configured}
        self.configured = configured
        self.built_in = [collection for collection in BUILT_IN_COLLECTIONS if collection.name not in names]
        self._by_path: dict[str, tuple[Collection, ...]] = {}

    def collections_of(self, path: str) -> tuple[Collection, ...]:
        if path not in self._by_path:
            found = [collection for collection in self.configured if collection.holds(path)]
            if not found and path.endswith(".jsonl"):
                found = [collection for collection in self.built_in if collection.holds(path)]
            self._by_path[path] = tuple(found)
        return self._by_path[path]


class Budget(NamedTuple):
    files: Globs
    limits: Limits


class StatedGlob(NamedTuple):
    """A glob in the config that is meant to match something."""

    key: str
    files: Globs
    line: int


class Intervals(NamedTuple):
    every_days: int = 31
    review_every_days: int = 92
    stale_days: int = 90


class HookSettings(NamedTuple):
    lessons: bool = True
    prompt_tokens: int = 400


class SyncSettings(NamedTuple):
    auto: bool = False
    land: tuple[str, ...] = ()
    """The patterns of the branches that land by themselves."""


class MapSettings(NamedTuple):
    path: str
    bundles: Globs
    notes: Globs
    line: int


class Pattern(NamedTuple):
    id: str
    files: Globs | None
    forbid: str
    require: str
    entry: Shape | None
    message: str
    line: int

    @property
    def terms(self) -> object:
        return self.files and self.files.patterns, self.forbid, self.require, self.entry


class CoreMemory(NamedTuple):
    collection: str
    where: Mapping[str, object]
    keep: int
    into: tuple[str, ...]


class Allowance(NamedTuple):
    reason: str
    line: int


class Config(NamedTuple):
    include: Globs | None = None
    exclude: Globs = NO_GLOBS
    agents: tuple[str, ...] | None = None
    limits: Mapping[str, Mapping[str, int]] = _NONE
    """By agent, the limits that differ from the built-in ones."""
    timezone: str | None = None
    visibility: Literal["private", "any"] = "private"
    private_remotes: tuple[str, ...] = ()
    strict_references: bool = False
    aliases: Aliases = _NONE
    budgets: tuple[Budget, ...] = ()
    startup_limits: Limits = _NONE
    startup_also: Globs = NO_GLOBS
    catalog: Catalog = Catalog(())
    severities: Mapping[str, Severity | Literal["off"]] = _NONE
    allowed: Mapping[str, Allowance] = _NONE
    """By fingerprint."""
    map: MapSettings | None = None
    maintenance: Intervals = Intervals()
    stated_globs: tuple[StatedGlob, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    core_memory: CoreMemory | None = None
    lines: Mapping[KeyPath, int] = _NONE
    identity: str = ""
    """The file's object id."""
    require: tuple[str, ...] = ()
    """The fields that `--require` asks of every note."""
    roles: Mapping[str, Globs] = _NONE
    semantic_model: str | None = None
    language: str = "en"
    hooks: HookSettings = HookSettings()
    sync: SyncSettings = SyncSettings()

    def line_of(self, key: KeyPath) -> int:
        return line_of(self.lines, key)

    @property
    def has_scopes(self) -> bool:
        return any(collection.temporary or collection.files.placeholders for collection in self.collections)

    def includes(self, path: str) -> bool:
        return (self.include is None or self.include.matches(path)) and not self.exclude.matches(path)

    def including_everything(self) -> "Config":
        return self._replace(include=None, exclude=NO_GLOBS)

    @property
    def collections(self) -> tuple[Collection, ...]:
        return self.catalog.configured

    @property
    def all_collections(self) -> tuple[Collection, ...]:
        return (*self.catalog.configured, *self.catalog.built_in)

    @property
    def zone(self) -> tzinfo | None:
        """The config's time zone, or None for the machine's."""
        if not self.timezone:
            return None

        from zoneinfo import ZoneInfo

        return ZoneInfo(self.timezone)

    def now(self, today: date | None = None) -> datetime:
        """Return the time in the config's zone, on another day if one is given."""
        moment = datetime.now().astimezone(self.zone)
        return datetime.combine(today or moment.date(), moment.timetz()).replace(microsecond=0)

    def day_at(self, timestamp: int) -> date:
        return datetime.fromtimestamp(timestamp, timezone.utc).astimezone(self.zone).date()

    def collections_of(self, path: str) -> tuple[Collection, ...]:
        return self.catalog.collections_of(path)

    def collection_named(self, name: str) -> Collection:
        by_name = {collection.name: collection for collection in self.all_collections}
        if name not in by_name:
            hint = did_you_mean(name, by_name) or f" There are {listed(list(by_name))}."
            raise UsageError(f"{quoted(name)} is not a collection.{hint}")
        return by_name[name]

    def placeholders_in(self, path: str) -> dict[str, str]:
        """Return what a path has in place of its collections' placeholders, such as `{agent}`."""
        found = (collection.files.names_in(self.live_path(path)) for collection in self.collections_of(path))
        return {name: value for names in found for name, value in names.items()}

    def is_configured(self, path: str) -> bool:
        """Tell whether a file is in a collection that the owner has named, and not just a built-in one."""
        return any(collection in self.collections for collection in self.collections_of(path))

    def is_read_only(self, path: str) -> bool:
        return any(collection.read_only for collection in self.collections_of(path))

    def is_temporary(self, path: str) -> bool:
        return any(collection.temporary for collection in self.collections_of(path))

    def is_append_only(self, path: str) -> bool:
        return any(collection.append_only for collection in self.collections_of(path))

    def live_path(self, path: str) -> str:
        """Return the file that an archive was rotated from. Any other path is its own."""
        live = rotated_from(path)
        return live if live is not None and self.collections_of(live) else path

    def limits_of(self, path: str) -> Limits:
        """Return a file's budget. For each unit, the glob that spells out most of the path wins."""
        if not self.budgets or self.live_path(path) != path:
            return {}
        matching = sorted((budget for budget in self.budgets if budget.files.matches(path)), key=_specificity)
        return {unit: limit for budget in matching for unit, limit in budget.limits.items()}


def _specificity(budget: Budget) -> tuple[bool, int]:
    pattern = budget.files.patterns[0]
    names_one_file = not (set(pattern) & set("*?[{") or pattern.endswith("/"))
    return names_one_file, len(pattern.replace("*", ""))
