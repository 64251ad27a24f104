"""The files of the config's collections."""

from collections.abc import Callable
from functools import cache, partial

from memtend.config.settings import Collection
from memtend.repo.version import Version


def held_by(version: Version, collection: Collection) -> list[str]:
    """Return a collection's files and archives, included or not."""
    return version.shared(_listings)(collection)


def files_of(version: Version, collection: str) -> list[str]:
    """`include` is about what to judge, and the logs that feed the report can lie outside it."""
    named = (each for each in version.config.all_collections if each.name == collection)
    return [
        path for each in named for path in held_by(version, each) if not version.config.exclude.matches(path)
    ]


def append_only_files(version: Version) -> list[str]:
    logs = (each for each in version.config.all_collections if each.append_only)
    return sorted({path for each in logs for path in held_by(version, each) if version.config.includes(path)})


def _listings(version: Version) -> Callable[[Collection], list[str]]:
    return cache(partial(_list, version, version.snapshot.holding("archive/")))


def _list(version: Version, archives: list[str], collection: Collection) -> list[str]:
    config, snapshot = version.config, version.snapshot
    found = {*collection.files.among(snapshot), *filter(collection.holds, archives)}
    if collection not in config.collections:
        found = {path for path in found if collection in config.collections_of(path)}
    return sorted(found - snapshot.links_and_submodules)
