"""Holds a change to the terms of its bases, where it edits a log and loosens the config at once."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from memtend.config.globs import Globs
from memtend.config.settings import CONFIG_PATH, Catalog, Config
from memtend.engine.check import Check
from memtend.model.errors import UsageError
from memtend.repo.version import Version


class Released(NamedTuple):
    """The changed files that a base held as append-only or read-only, and the new config does not."""

    paths: set[str]
    """As they were named before the change, and as they are after it."""
    version: Version
    """The changed version, under the terms that held before."""


def under_own_configs(check: Check) -> list[Version]:
    """Return the versions to compare with, each under its own config. Leave out those with an invalid one."""
    own_id, versions = check.version.snapshot.file_id(CONFIG_PATH), []
    for earlier in check.previous:
        with suppress(UsageError):
            is_same = earlier.snapshot.file_id(CONFIG_PATH) == own_id
            versions.append(earlier if is_same else earlier.with_config(check.own_config(earlier)))
    return versions


def released_files(check: Check) -> Iterator[Released]:
    version = check.version
    for earlier in under_own_configs(check):
        was, now = earlier.config, version.config
        if was is now:
            continue
        homes = {old: new for new, old in version.former_paths(earlier).items()}
        changed = version.snapshot.differences(earlier.snapshot)
        if paths := [path for path in changed if _terms(was, path) - _terms(now, homes.get(path, path))]:
            renamed = [homes[path] for path in paths if path in homes]
            # An entry is not lost if it went along with a rename, or into another append-only log.
            other_logs = filter(now.is_append_only, version.changed_since(earlier))
            config = _also_holding(was, paths, [*renamed, *other_logs])
            yield Released({*paths, *renamed}, version.with_config(config))


def _terms(config: Config, path: str) -> set[str]:
    collections = config.collections_of(path) if config.includes(path) else ()
    # A log that is cut in another way has other entries, or none.
    shape = next((cut for collection in collections if (cut := collection.shape_of(path)) != "file"), "file")
    terms = {"read-only" for collection in collections if collection.read_only}
    return terms | {f"append-only by {shape}" for collection in collections if collection.append_only}


def _also_holding(config: Config, logs: list[str], new_homes: list[str]) -> Config:
    """Return a config that excludes nothing, and in which the collections of some logs have more files."""
    strangers = (path for path in new_homes if not config.is_append_only(path))
    globs = ["/" + re.sub(r"[ *?\[\]\\]", r"\\\g<0>", path) for path in strangers]
    holders = {holder for path in logs for holder in config.collections_of(path) if holder.append_only}
    collections = []
    for collection in config.all_collections:
        if collection in holders:
            collections.append(collection._replace(files=Globs([*collection.files.patterns, *globs])))
        elif collection in config.collections:
            collections.append(collection)
    return config.including_everything()._replace(catalog=Catalog(tuple(collections)))
