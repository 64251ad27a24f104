"""The files that a change edits while its config stops guarding them as append-only or read-only."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from memtend.config.globs import Globs
from memtend.config.settings import CONFIG_PATH, Catalog, Collection, Config
from memtend.engine.check import Check
from memtend.model.errors import UsageError
from memtend.repo.version import Version


class Loosened(NamedTuple):
    paths: set[str]
    """As they were named before the change, and as they are after it."""
    version: Version
    """The changed files, under the terms that held before."""


def under_own_configs(check: Check) -> list[Version]:
    """Return the versions to compare with, each under the config that it has. An invalid one has no terms."""
    own_id, versions = check.version.snapshot.file_id(CONFIG_PATH), []
    for earlier in check.previous:
        with suppress(UsageError):
            is_same = earlier.snapshot.file_id(CONFIG_PATH) == own_id
            versions.append(earlier if is_same else earlier.with_config(check.own_config(earlier)))
    return versions


def loosened_logs(version: Version, earlier_versions: Iterable[Version]) -> Iterator[Loosened]:
    for earlier in (each for each in earlier_versions if each.config is not version.config):
        was, now, changed = earlier.config, version.config, version.snapshot.differences(earlier.snapshot)
        homes = {old: new for new, old in version.former_paths(earlier).items()}
        if paths := [each for each in changed if _terms(was, each) - _terms(now, homes.get(each, each))]:
            renamed = [homes[each] for each in paths if each in homes]
            other_logs = filter(now.is_append_only, version.changed_since(earlier))
            config = _also_holding(was, paths, [*renamed, *other_logs])
            yield Loosened({*paths, *renamed}, version.with_config(config))


def _terms(config: Config, path: str) -> set[str]:
    """A log that is cut in another way has other entries, or none."""
    collections = config.collections_of(path) if config.includes(path) else ()
    shape = next((cut for each in collections if (cut := each.shape_of(path)) != "file"), "file")
    return {
        *("read-only" for each in collections if each.read_only),
        *(f"append-only by {shape}" for each in collections if each.append_only),
    }


def _also_holding(config: Config, logs: list[str], new_homes: list[str]) -> Config:
    """An entry is not lost if it went along with a rename, or into another append-only log."""
    strangers = (path for path in new_homes if not config.is_append_only(path))
    globs = ["/" + re.sub(r"[ *?\[\]\\]", r"\\\g<0>", path) for path in strangers]

    def widened(collection: Collection) -> Collection:
        return collection._replace(files=Globs([*collection.files.patterns, *globs]))

    holders = {each for path in logs for each in config.collections_of(path) if each.append_only}
    collections = (
        widened(each) if each in holders else each
        for each in config.all_collections
        if each in holders or each in config.collections
    )
    return config.including_everything()._replace(catalog=Catalog(tuple(collections)))
