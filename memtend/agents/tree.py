"""A snapshot as an agent reads it: through symlinks, and with every byte counted."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from memtend.git.snapshot import Snapshot, join
from memtend.model.errors import UnreadableError
from memtend.model.regex import regex

FRONT_MATTER = regex(r"\A---[^\S\n]*\n(?:.*\n)*?---[^\S\n]*(?:\n|\Z)")

_MAY_BE_LOADED = regex(
    r"(?:^|/)(?:(?!SKILL\.)[A-Z][A-Z]+(?:\.\w+)?\.md$|\.(?:claude(?!/(?:skills|agents|commands)/)|codex|gemini"
    r"|cursor|cline|github|hermes|windsurf|devin|agents/rules|serena|opencode|zed|kiro))|^system/"
)


class Tree:
    def __init__(self, snapshot: Snapshot, includes: Callable[[str], bool]) -> None:
        self.snapshot = snapshot
        self._includes = includes
        self._contents: dict[str, bytes] = {}

    @cached_property
    def _candidates(self) -> list[str]:
        """Every pattern is tried on each of these, so they are few even where the files are very many."""
        snapshot = self.snapshot
        likely = (
            path
            for path in snapshot.nodes
            if "/" not in path or ".md" in path or "/." in path or path[0] == "."
        )
        paths = [path for path in likely if "/" not in path or _MAY_BE_LOADED.search(path)]
        for link in [
            path for path in paths if snapshot.nodes[path].kind == "symlink" and _MAY_BE_LOADED.search(path)
        ]:
            if (folder := snapshot.locate(link)) and folder in snapshot.folders:
                paths += [link + path[len(folder) :] for path in snapshot.starting_with(f"{folder}/")]
        return sorted(paths)

    def matching(self, pattern: str, folder: str = "") -> list[str]:
        """Return the nearest first."""
        if "/" in pattern and re.escape(literal := pattern.replace("\\", "")) == pattern:
            return list(filter(self.snapshot.file_at, [join(folder, literal)]))
        prefix, paths, matches = folder and f"{folder}/", self._candidates, re.compile(pattern).fullmatch
        within = paths[bisect_left(paths, prefix) : bisect_left(paths, f"{prefix}\U0010ffff")]
        named = [path for path in within if matches(path, len(prefix))] if prefix else filter(matches, within)
        found = filter(self.snapshot.file_at, named)
        return sorted(found, key=lambda path: (".local." in path, path.count("/"), path))

    def folders_with(self, name: str) -> list[str]:
        """Return the folders below the root that hold an included file of a name."""
        paths = self._by_name.get(name, [])
        return [
            path.rpartition("/")[0] for path in paths if self._includes(path) and self.snapshot.file_at(path)
        ]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._candidates:
            folder, _, name = path.rpartition("/")
            if folder:
                found[name].append(path)
        return found

    def real(self, path: str) -> str:
        return self.snapshot.file_at(path) or path

    def content(self, path: str) -> bytes:
        """A file that cannot be read is listed under `skipped` by the check that scans it."""
        file = self.snapshot.file_at(path)
        if file is not None and file not in self._contents:
            try:
                self._contents[file] = self.snapshot.read(file)
            except UnreadableError:
                self._contents[file] = b""
        return self._contents[file] if file else b""

    def text(self, path: str) -> str:
        return self.content(path).decode("utf-8-sig", "replace")

    def front_matter(self, path: str) -> str:
        match = FRONT_MATTER.match(self.text(path))
        return match[0] if match else ""
