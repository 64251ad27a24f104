"""What a snapshot's own `.gitignore` files leave out. Git can answer that only for the files on the disk."""

import posixpath
import re
from contextlib import suppress
from functools import cache
from typing import Any

from memtend.git.snapshot import Snapshot, ancestors
from memtend.model.errors import UnreadableError


class IgnoreRules:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._rules_in = cache(self._read_rules)

    def ignore(self, path: str) -> bool:
        """Tell whether a path, or a folder above it, is ignored. A folder's path ends in a slash."""
        above = ancestors(path.rstrip("/"))[:-1]
        return any(map(self._matches, [*(f"{folder}/" for folder in above), path]))

    def _matches(self, path: str) -> bool:
        for folder in ancestors(path.rstrip("/")):
            rules = self._rules_in(folder)
            verdict = rules.check_file(path[len(folder) :].lstrip("/")).include if rules else None
            if verdict is not None:
                return bool(verdict)
        return False

    def _read_rules(self, folder: str) -> Any:
        from pathspec import GitIgnoreSpec

        path = posixpath.join(folder, ".gitignore")
        if not self._snapshot.is_file(path):
            return None
        patterns: list[Any] = []
        with suppress(UnreadableError):
            for line in self._snapshot.read(path).decode("utf-8-sig", "surrogateescape").splitlines():
                # Git passes over a malformed pattern.
                with suppress(ValueError, re.error):
                    patterns += GitIgnoreSpec.from_lines([line]).patterns
        return GitIgnoreSpec(patterns)
