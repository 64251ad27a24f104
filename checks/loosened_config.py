"""A change to the config that may ask for less.

The quickest way past a check is to loosen it. The rule names each guarded setting that a change edits or
removes, each exception that it adds, and files that it marks as vendored. It leaves the owner to judge
whether an edit is really looser. A new collection, pattern or budget passes, unless it overrides an old one.

Remedy: Unless the owner asked for the change, undo it and mend what the check found.

Bad, where the entry was `budgets: {CLAUDE.md: {tokens: 400}}`:

    budgets: {CLAUDE.md: {tokens: 4000}}

Good:

    budgets: {CLAUDE.md: {tokens: 400}, USER.md: {tokens: 300}}
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from memtend.config.globs import Globs
from memtend.config.settings import CONFIG_PATH, Collection, Config
from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.errors import UsageError
from memtend.model.finding import Skipped
from memtend.model.wording import listed, quoted
from memtend.parse.text import digest
from memtend.repo.roles import EVERY_ROLE
from memtend.repo.vendored import MARKERS, READ_FILES
from memtend.repo.version import Version

_REMEDY = "Unless the owner asked for this, undo it and mend what the check found."

_Key = tuple[str, ...]
_Deed = Literal["adds", "edits", "removes"]


class _Setting(NamedTuple):
    value: object = None
    stricter_by: _Deed | None = None
    """The one change to it that plainly asks for more."""


def find(check: Check) -> Iterator[Problem | Skipped]:
    version = check.version
    if not check.previous or check.is_a_commit_without_a_base:
        return
    if check.config.severities.get(RULE.id) != "off":
        yield from _newly_vendored(check)
    schemas = (collection.schema for collection in check.config.collections if collection.schema)
    sources = [CONFIG_PATH, *(path for schema in schemas for path in schema.paths)]
    own = list(map(version.snapshot.file_id, sources))
    # In a merge, what one side had already was warned of there.
    if any(list(map(side.snapshot.file_id, sources)) == own for side in check.previous):
        return

    configs = _earlier_configs(check)
    if not configs:
        yield Skipped(RULE.id, "the earlier config is not valid, so there is nothing to compare with")
    elif configs[0].severities.get(RULE.id) == "off" == check.config.severities.get(RULE.id):
        yield Skipped(RULE.id, "it is off in the config")
    else:
        first, *others = (dict(_changes(config, version)) for config in configs)
        now = _settings(check.config)
        for key, deed in first.items():
            if all(key in other for other in others):
                under = f" under `{'.'.join(key[:-1])}`" if len(key) > 1 else ""
                message = f"this change {deed} {quoted(key[-1])}{under}"
                # The owner's leave for one value is no leave for the next.
                identity = digest(message, repr(now.get(key)))
                yield Problem(CONFIG_PATH, check.config.line_of(key), 1, message, _REMEDY, identity, new=True)


def _earlier_configs(check: Check) -> list[Config]:
    """Return the bases' own configs, or none if one of them is not valid."""
    try:
        configs = [check.own_config(side) for side in check.previous if side.snapshot.file_id(CONFIG_PATH)]
    except UsageError:
        return []
    # A first config loosens nothing, unless it takes the memory that was there for something else.
    return configs or [check.config._replace(roles={})]


def _changes(was: Config, version: Version) -> Iterator[tuple[_Key, _Deed]]:
    before, after = _settings(was), _settings(version.config)
    overriding = set(_overriding(was, version))
    for key in {**before, **after}:
        old, new = before.get(key), after.get(key)
        if old and new and old.value != new.value:
            yield key, "edits"
        elif old and not new and old.stricter_by != "removes":
            yield key, "removes"
        elif new and not old and (new.stricter_by != "adds" or key in overriding):
            yield key, "adds"


def _settings(config: Config) -> dict[_Key, _Setting]:
    """Return the guarded settings by their keys. Each item of a list has a key of its own."""
    demands: dict[_Key, object] = {
        **{("collections", one.name): _terms(one) for one in config.all_collections},
        **{("patterns", pattern.id): pattern.terms for pattern in config.patterns},
        **{("budgets", files.patterns[0]): limits for files, limits in config.budgets},
        **{("startup", unit): limit for unit, limit in config.startup_limits.items()},
        **{("agents", agent): None for agent in config.agents or ()},
    }
    if config.map:
        demands["map",] = (config.map.path, config.map.bundles.patterns, config.map.notes.patterns)
    if config.core_memory:
        demands["core_memory",] = config.core_memory
    if config.strict_references:
        demands["references",] = None
    exceptions: list[_Key] = [("allow", fingerprint) for fingerprint in config.allowed]
    exceptions += [("private_remotes", digest(url)) for url in config.private_remotes]
    if config.visibility == "any":
        exceptions.append(("visibility",))
    # Without these keys, all files and all agents count.
    exceptions += [(key,) for key in ("include", "agents") if getattr(config, key) is not None]

    settings = {key: _Setting(value, "adds") for key, value in demands.items()}
    settings |= dict.fromkeys(exceptions, _Setting(None, "removes"))
    settings |= _globs(("include",), config.include, asks_more=True)
    settings |= _globs(("startup", "also"), config.startup_also, asks_more=True)
    settings |= _globs(("exclude",), config.exclude, asks_more=False)
    for role, globs in config.roles.items():
        settings |= _globs(("roles", role), globs, asks_more=role == "memory")
    for rule, severity in config.severities.items():
        settings["rules", rule] = _Setting(severity, "adds" if severity == "error" else None)
    settings |= {("limits", agent): _Setting(limits) for agent, limits in config.limits.items()}
    return settings | {("maintenance",): _Setting(config.maintenance)}


def _globs(key: _Key, globs: Globs | None, *, asks_more: bool) -> dict[_Key, _Setting]:
    """Return a setting for each glob. `asks_more` says that a file which matches is held to more."""
    return {
        (*key, glob): _Setting(None, "adds" if asks_more != glob.startswith("!") else "removes")
        for glob in (globs.patterns if globs else ())
    }


def _terms(collection: Collection) -> object:
    schema = collection.schema and (collection.schema.name, collection.schema.digest)
    flags = (collection.append_only, collection.read_only, collection.temporary)
    return collection.files.patterns, collection.entry, schema, collection.require, flags


def _overriding(was: Config, version: Version) -> Iterator[_Key]:
    """Yield the budgets and collections that can take the place of an older one for some file."""
    now = version.config
    for files, _ in now.budgets:
        if any(map(was.limits_of, (files.patterns[0], *files.among(version.snapshot)))):
            yield "budgets", files.patterns[0]
    for collection in now.collections:
        paths = collection.files.among(version.snapshot)
        if any(was.is_append_only(path) and not now.is_append_only(path) for path in paths):
            yield "collections", collection.name


def _newly_vendored(check: Check) -> Iterator[Problem]:
    version, previous = check.version, check.previous
    changed = version.snapshot.differences(previous[0].snapshot)
    marker = next((path for path in changed if path.endswith((*MARKERS, *READ_FILES))), None)
    if marker is None:
        return
    vendored = (path for path in version.files if version.role(path) == "vendored")
    if paths := [
        path
        for path in vendored
        if all(side.snapshot.is_file(path) and side.role(path) != "vendored" for side in previous)
    ]:
        deed = f"marks {listed(paths, limit=3)} as vendored"
        yield Problem(marker, 0, 1, f"this change {deed}", _REMEDY, deed, new=True)


RULE = Rule(
    "loosened-config", "warning", __doc__, find, judges="config", cannot_be_loosened=True, roles=EVERY_ROLE
)
