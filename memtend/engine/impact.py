"""Which verdicts on files a change can alter.

A verdict depends on its own file, and on some keys. A key is a path, or a name that is defined here.
"""

import posixpath
from collections.abc import Mapping, Set
from functools import cache, cached_property, lru_cache

from memtend.git.snapshot import Snapshot, ancestors
from memtend.model.regex import regex
from memtend.parse.paths import is_note
from memtend.repo.references.resolve import Resolver, wiki_key
from memtend.repo.roles import can_change_roles
from memtend.repo.version import Version

LAYOUT = "/layout/"
"""The folders, the files that tools know by name, and all that was deleted. They explain a dead link."""
IMPORTS = "/imports/"
"""The files in which `@path` is an import."""
_ALIAS = "/alias/"

_KNOWN_BY_NAME = regex(r"(?:^|/)(?:\.|[A-Z]{3}|copilot-|memory-bank)[^/]*$|\.claude/rules/")


@lru_cache(maxsize=2**14)
def name_key(name: str) -> str:
    """Stand for every file or folder that a name could mean."""
    return f"/{wiki_key(posixpath.basename(name.rstrip('/')))}"


def alias_key(name: str) -> str:
    """Stand for the notes that have a name in their front matter."""
    return _ALIAS + wiki_key(name)


def content_key(path: str) -> str:
    return f"{path}/"


class Impact:
    def __init__(
        self, version: Version, were: Mapping[str, str | None], earlier: Version | None = None
    ) -> None:
        """`were` has the object id that each changed path had, or None if it was not there."""
        self._version, self.were, self._earlier = version, were, earlier
        self._has_sibling = cache(self._find_sibling)

    @classmethod
    def since(cls, version: Version, earlier: Version) -> "Impact":
        changed = version.snapshot.differences(earlier.snapshot)
        return cls(version, {path: object_id(earlier.snapshot, path) for path in changed}, earlier)

    def touches(self, path: str, keys: Set[str]) -> bool:
        if path in self.were or self.is_total or not self._keys.isdisjoint(keys):
            return True
        has_aliases = bool(self.were) and any(each.startswith(_ALIAS) for each in keys)
        return (IMPORTS in keys and self._alters_imports) or (
            has_aliases and not self._aliases.isdisjoint(keys)
        )

    def keys_among(self, keys: Mapping[str, object]) -> set[str]:
        others = [
            *[IMPORTS] * (IMPORTS in keys and self._alters_imports),
            *(self._aliases if LAYOUT in keys else ()),
        ]
        return {each for each in (*self._keys, *others) if each in keys}

    @cached_property
    def is_total(self) -> bool:
        """A file's role can change what is found in it, and a symlink where any path leads."""
        version, earlier, now = self._version, self._earlier, self._version.snapshot.nodes
        if any(can_change_roles(path, is_edit=bool(was) and path in now) for path, was in self.were.items()):
            return True
        links = (each.snapshot.links_and_submodules for each in (version, earlier) if each)
        if not all(each.isdisjoint(self.were) for each in links):
            return True
        may_differ = LAYOUT in self._keys or any(map(_KNOWN_BY_NAME.search, self.were))
        return bool(earlier and may_differ and earlier.roles.premises != version.roles.premises)

    @cached_property
    def _keys(self) -> set[str]:
        keys, version = set[str](), self._version
        for path, was in self.were.items():
            keys |= {content_key(path), content_key(version.config.live_path(path))}
            if was is not None and path in version.snapshot.nodes:
                keys |= {LAYOUT} if path.endswith(".gitignore") else set()
                continue
            is_routine = was is None and not _KNOWN_BY_NAME.search(path)
            is_routine = is_routine and self._has_sibling(
                posixpath.dirname(path), posixpath.splitext(path)[1]
            )
            places = [path] if is_routine else [path, *ancestors(path)]
            keys |= {*places, *map(name_key, places), *[LAYOUT] * (not is_routine)}
        return keys

    def _find_sibling(self, folder: str, extension: str) -> bool:
        """One more file of a kind that its folder had already says nothing new of the layout."""
        start = len(folder) + bool(folder)
        return any(
            each.endswith(extension) and "/" not in each[start:] and self.were.get(each, "") is not None
            for each in self._version.snapshot.starting_with(folder and f"{folder}/")
        )

    @cached_property
    def _alters_imports(self) -> bool:
        importers = self._version.shared(Resolver).importers if self.were else set()
        return LAYOUT in self._keys or not importers.isdisjoint(self.were)

    @cached_property
    def _aliases(self) -> set[str]:
        versions, notes = filter(None, [self._version, self._earlier]), list(filter(is_note, self.were))
        contents = (each.content(path) for each in versions for path in notes if each.has_file(path))
        return {alias_key(name) for each in contents for name in each.names}


def object_id(snapshot: Snapshot, path: str) -> str | None:
    return snapshot.nodes[path].object_id if path in snapshot.nodes else None
