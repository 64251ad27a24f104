"""Where agents, editors and Obsidian take a link that leads nowhere from its note's own folder."""

import posixpath
from collections.abc import Iterable
from functools import cache, cached_property

from memtend.git.snapshot import Snapshot, ancestors, join
from memtend.reading.scan import text_at

_OF_A_PROJECT = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", ".claude", ".cursor", ".clinerules", "memory-bank")
_MARKERS = frozenset({*_OF_A_PROJECT, ".obsidian", ".gitignore"})


class LinkRoots:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.roots = cache(self._find_roots)
        self.vault = cache(self._find_vault)

    def folders_unlike(self, earlier: "LinkRoots", changed: Iterable[str]) -> set[str]:
        """Return the folders whose links are read otherwise after some paths have come, gone or changed."""
        if _MARKERS.isdisjoint(name for path in changed for name in path.split("/")):
            return set()
        return {
            folder
            for folder in self._snapshot.folders
            if (self.roots(folder), self.vault(folder)) != (earlier.roots(folder), earlier.vault(folder))
        }

    def _find_roots(self, folder: str) -> list[str]:
        """Return the folders above in which an agent may be started, the nearest first."""
        above = ancestors(folder) if folder else []
        return [
            root for root in above if not root or any(self._has(join(root, name)) for name in _OF_A_PROJECT)
        ]

    def _find_vault(self, folder: str) -> str | None:
        """Return the Obsidian vault that a folder is in. Of many, only `.gitignore` tells."""
        above = ancestors(posixpath.join(folder, "_")) or [""]
        vaults = (root for root in above if self._has(join(root, ".obsidian")))
        return next(vaults, "" if self._ignores_obsidian else None)

    @cached_property
    def _ignores_obsidian(self) -> bool:
        return ".obsidian" in text_at(self._snapshot, ".gitignore")

    def _has(self, path: str) -> bool:
        return path in self._snapshot.nodes or path in self._snapshot.folders
