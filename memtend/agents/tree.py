"""A snapshot as an agent reads it: through symlinks, and with every byte counted."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, reduce
from operator import getitem

from memtend.git.snapshot import Snapshot, join
from memtend.model.errors import UnreadableError
from memtend.model.regex import regex
from memtend.parse.document import Document
from memtend.parse.fields import as_list
from memtend.parse.strict_json import JsonError, load_json, without_comments

FRONT_MATTER = regex(r"\A---[^\S\n]*\n(?:.*\n)*?---[^\S\n]*(?:\n|\Z)")
"""As agents find it: only at the very top, and whether or not it is valid YAML."""

_MAY_BE_LOADED = regex(
    r"(?:^|/)(?:(?!SKILL\.)[A-Z][A-Z]+(?:\.\w+)?\.md$|\.(?:claude(?!/(?:skills|agents|commands)/)|codex|gemini"
    r"|cursor|cline|github|hermes|windsurf|devin|agents/rules|serena|opencode|zed|kiro))|^system/"
)


class Tree:
    def __init__(
        self, snapshot: Snapshot, includes: Callable[[str], bool], document: Callable[[str], Document]
    ) -> None:
        self.snapshot, self.document = snapshot, document
        self._includes = includes
        self._contents: dict[str, bytes] = {}

    def matching(self, pattern: str, folder: str = "") -> list[str]:
        """Return the files whose path from a folder matches a pattern, the nearest first."""
        if "/" in pattern and re.escape(literal := pattern.replace("\\", "")) == pattern:
            return list(filter(self.snapshot.file_at, [join(folder, literal)]))
        prefix, paths, matches = folder and f"{folder}/", self._candidates, re.compile(pattern).fullmatch
        within = paths[bisect_left(paths, prefix) : bisect_left(paths, f"{prefix}\U0010ffff")]
        found = (path for path in within if matches(path, len(prefix)) and self.snapshot.file_at(path))
        return sorted(found, key=lambda path: (".local." in path, path.count("/"), path))

    def folders_with(self, name: str) -> list[str]:
        """Return the folders below the root that hold an included file of a name."""
        paths = self._nested_by_name.get(name, [])
        return [
            path.rpartition("/")[0] for path in paths if self._includes(path) and self.snapshot.file_at(path)
        ]

    def real(self, path: str) -> str:
        """Return the file that a path leads to through symlinks."""
        return self.snapshot.file_at(path) or path

    def content(self, path: str) -> bytes:
        """Return a file's bytes, or none if it is missing or cannot be read."""
        file = self.snapshot.file_at(path)
        if file is None:
            return b""
        if file not in self._contents:
            self._contents[file] = b""
            # The check that scans the file lists it under `skipped`.
            with suppress(UnreadableError):
                self._contents[file] = self.snapshot.read(file)
        return self._contents[file]

    def text(self, path: str) -> str:
        """Return a file's text, with its line endings as they are stored."""
        return self.content(path).decode("utf-8-sig", "replace")

    def front_matter(self, path: str) -> str:
        match = FRONT_MATTER.match(self.text(path))
        return match[0] if match else ""

    def json_strings(self, path: str, *keys: str) -> list[str]:
        """Return the string, or the strings of the list, that a JSON file has under some nested keys."""
        try:
            value = reduce(getitem, keys, load_json(without_comments(self.text(path))))
        except (JsonError, KeyError, TypeError):
            return []
        return [item for item in as_list(value) if isinstance(item, str)]

    @cached_property
    def _candidates(self) -> list[str]:
        """The sorted paths that some agent might load. They are few, even where the files are very many."""
        snapshot = self.snapshot
        paths = [
            path
            for path in snapshot.nodes
            # The substrings spare most paths the pattern.
            if "/" not in path
            or ((".md" in path or "/." in path or path[0] == ".") and _MAY_BE_LOADED.search(path))
        ]
        links = [
            path for path in paths if snapshot.nodes[path].kind == "symlink" and _MAY_BE_LOADED.search(path)
        ]
        for link in links:
            if (folder := snapshot.locate(link)) and folder in snapshot.folders:
                paths += [link + path[len(folder) :] for path in snapshot.starting_with(f"{folder}/")]
        return sorted(paths)

    @cached_property
    def _nested_by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._candidates:
            folder, _, name = path.rpartition("/")
            if folder:
                found[name].append(path)
        return found
