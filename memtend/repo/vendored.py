"""Tells the files that someone else wrote, and that were only installed or copied here."""

import json
import posixpath
from contextlib import suppress
from functools import cache, cached_property

from memtend.config.globs import Globs, glob_fault
from memtend.git.snapshot import Snapshot, ancestors
from memtend.model.regex import regex
from memtend.reading.scan import text_at

_PACKAGES = regex(
    r"(?:^|/)(?:node_modules|bower_components|(?:site|dist)-packages|\.venv|\.obsidian/(?:plugins|themes))/"
)
_PLUGINS = regex(
    r"(?:^|/)(?:plugins/(?:cache|marketplaces)|skills/\.(?:system|hub)|\.(?:gemini|openclaw)/extensions)/"
)
_PACKAGE_MARKERS = ("/pyvenv.cfg", "vendor/modules.txt", "vendor/autoload.php")
_SKILL_MARKERS = (".clawhub/origin.json", ".clawdhub/origin.json", "_meta.json")
_LOCKS = ("skills-lock.json", ".clawhub/lock.json", ".clawdhub/lock.json")
_MANIFESTS = ("skills/.bundled_manifest", ".hermes/skills/.bundled_manifest")
_LICENCES = ("LICENSE", "LICENSE.md", "LICENSE.txt", "LICENSE-MIT", "COPYING")
_MANUAL = regex(r"(.+?)/(?:(?:README|CHANGELOG|CONTRIBUTING)(?:[._-][\w-]+)?|docs/.+)\.md")
_ATTRIBUTE = regex(r"([-!]?)(linguist-(?:vendored|generated))(?:=(\w+))?")

MARKERS = (*_PACKAGE_MARKERS, *_SKILL_MARKERS, *_LICENCES)
"""The files whose presence counts."""
READ_FILES = (".gitattributes", *_LOCKS, *_MANIFESTS)
"""The files whose content counts."""


class Vendored:
    """Each method returns the reason why a file is vendored, or nothing."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._package, self._skill = cache(self._find_package), cache(self._find_skill)
        self._attributes = cache(self._read_attributes)

    def why_a_package(self, path: str) -> str:
        """Say why a file belongs to an installed package."""
        if path.endswith((".min.js", ".min.css")):
            return "it is a minified library"
        return self._package(path[: path.rfind("/") + 1])

    def why_copied(self, path: str) -> str:
        """Say why a file that is in no package is someone else's: an attribute, a skill or a manual."""
        folder, is_set = path[: path.rfind("/") + 1], {}
        for home, files, name, value in self._attributes(folder):
            if files.matches(path[len(home) :]):
                is_set[name] = value
        if name := next(filter(is_set.get, is_set), ""):
            return f"`.gitattributes` marks it `{name}`"
        return "" if is_set.get("linguist-vendored") is False else self._skill(folder) or self._manual(path)

    def _manual(self, path: str) -> str:
        """Say why a file is the manual of a project that was copied in."""
        # Only the manual: a project with a licence of its own can still have the owner's memory in it.
        home = match[1] if (match := _MANUAL.fullmatch(path)) else ""
        is_licensed = home and any(f"{home}/{name}" in self._snapshot.nodes for name in _LICENCES)
        return f"it is the manual of `{home}/`, which has a licence of its own" if is_licensed else ""

    def _find_package(self, folder: str) -> str:
        if match := _PACKAGES.search(folder):
            return f"it is in `{match[0].lstrip('/')}`"
        for above in ancestors(folder)[:-1]:
            present = (f"{above}/{posixpath.basename(marker)}" for marker in _PACKAGE_MARKERS)
            if any(path in self._snapshot.nodes and path.endswith(_PACKAGE_MARKERS) for path in present):
                return f"`{above}/` holds installed packages"
        return ""

    def _find_skill(self, folder: str) -> str:
        if match := _PLUGINS.search(folder):
            return f"it is in `{match[0].lstrip('/')}`"
        nodes = self._snapshot.nodes
        for above in (parent for parent in ancestors(folder)[:-1] if f"{parent}/SKILL.md" in nodes):
            if (
                any(f"{above}/{marker}" in nodes for marker in _SKILL_MARKERS)
                or posixpath.basename(above) in self._locked
            ):
                return f"`{above}/` is an installed skill"
        return ""

    @cached_property
    def _locked(self) -> set[str]:
        """The names of the skills that an installer has listed."""
        names: set[str] = set()
        for path in _LOCKS:
            with suppress(ValueError, KeyError, TypeError, RecursionError):
                names.update(json.loads(text_at(self._snapshot, path))["skills"])
        # Hermes lists the skills that came with it, as `name:hash`.
        lines = (line for path in _MANIFESTS for line in text_at(self._snapshot, path).split())
        return names | {line.partition(":")[0] for line in lines}

    def _read_attributes(self, folder: str) -> list[tuple[str, Globs, str, bool]]:
        """Return the lines that apply in a folder, the weakest first. Git would read those on the disk."""
        found = [*self._attributes(folder[: folder.rfind("/", 0, -1) + 1])] if folder else []
        for line in text_at(self._snapshot, f"{folder}.gitattributes").split("\n"):
            glob, *settings = line.split() or ["#"]
            # In this file, a glob that ends in a slash matches nothing.
            for match in filter(None, map(_ATTRIBUTE.fullmatch, settings)):
                if not (glob.startswith(("#", "!")) or glob.endswith("/") or glob_fault(glob)):
                    found.append((folder, Globs([glob]), match[2], not match[1] and match[3] != "false"))
        return found
