"""The files in which some agent, in use or not, takes `@path` for an import."""

import posixpath
from collections.abc import Callable, Iterable

from memtend.git.snapshot import Snapshot, join
from memtend.model.regex import regex

_EXPANDS_IMPORTS = regex(
    r"(?:^|/)(?:(?:CLAUDE|CLAUDE\.local|AGENTS|GEMINI|copilot-instructions)\.md|\.claude/rules/.+\.md)$"
)


def files_with_live_imports(snapshot: Snapshot, imports: Callable[[str], Iterable[str]]) -> set[str]:
    """`imports` gives the `@paths` that a file names."""
    found = {
        file
        for path in snapshot.holding(".md")
        if _EXPANDS_IMPORTS.search(path) and (file := snapshot.file_at(path))
    }
    latest = found
    while latest:
        named = (join(posixpath.dirname(path), target) for path in latest for target in imports(path))
        latest = set(filter(None, map(snapshot.file_at, named))) - found
        found = found | latest
    return found
