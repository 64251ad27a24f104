"""Looks at a repo that has content already, to fit a config to it."""

import math
import posixpath
import re
from collections.abc import Iterator

from memtend.config.settings import BUILT_IN_COLLECTIONS, Config
from memtend.parse.entries import Shape
from memtend.parse.fields import spellings
from memtend.parse.file_kinds import INDEX_NAMES, format_of, is_archived, is_entry_file, is_plain_note
from memtend.parse.markdown_entries import MarkdownEntries
from memtend.parse.paths import is_note
from memtend.repo.budgets import startup_usage
from memtend.repo.collections import breaches_in
from memtend.repo.loadings import agents_of
from memtend.repo.roles import MEMORY
from memtend.repo.version import Version

OWN_MAINTENANCE_LOG = ".memtend/maintenance.jsonl"

_BUILT_IN = {collection.name: collection for collection in BUILT_IN_COLLECTIONS}
_MANIFEST = re.compile(
    r"package\.json|pyproject\.toml|setup\.py|Cargo\.toml|go\.mod|pom\.xml|build\.gradle(?:\.kts)?|Gemfile"
    r"|composer\.json|CMakeLists\.txt|[^/]+\.(?:sln|csproj)"
)
_CODE = re.compile(r"\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|rb|php|cs|c|cc|cpp|h|swift|scala|vue)$")
_MEMORY_FOLDER = re.compile(r"(?i)(?:.*?/)??\.?(?:(?:shared|agent|ai)[-_])?memor(?:y|ies)(?:[-_]bank)?/")
_BOILERPLATE = re.compile(r"(?i)(?:readme|licen[cs]e|changelog|contributing)[^/]*|\..*")
_FEEDBACK = re.compile(r"(?i)feedback|corrections?|피드백|フィードバック|指摘|反馈")
_RULE_FOLDERS = (".claude/rules", ".cursor/rules", ".clinerules")
_LEAST_STATUSES: dict[Shape, int] = {"row": 1, "section": 2, "item": 2}
_LEAST_TOKENS = {"start-up": 8000, "entry file": 4000, "note": 10000, "log": 16000}
_MOST_BUDGETS = 20
_HEADROOM = 1.25


class Survey:
    def __init__(self, version: Version, folder: str) -> None:
        """`folder` is where the owner says that the memory is, with its slash, or nothing."""
        self.version = version
        self.is_code = _is_mostly_code(version)
        self._places: list[str] | None = None
        """Where the memory lies, or None if it is the whole repo."""
        if folder or self.is_code:
            self._places = [folder] if folder else _memory_places(list(version.snapshot.nodes))
        self._memory = list(filter(self._is_memory, version.files))
        self.indexes = [path for path in self._memory if posixpath.basename(path) in INDEX_NAMES]

    @property
    def has_memory(self) -> bool:
        """Whether the repo has a layout of its own, which a lone entry file is only in a code repo."""
        records = [path for path in self._memory if _is_record(path) and "readme" not in path.lower()]
        if "SOUL.md" in records or not all(map(is_entry_file, records)):
            return True
        return self.is_code and not self._places and any(map(is_entry_file, self.version.snapshot.nodes))

    def include(self, home: str) -> list[str]:
        """Return the globs that a code repo's checks are kept to, or none for a repo of memory alone."""
        if self._places is None:
            return []
        snapshot = self.version.snapshot
        rules = (f"{folder}/" for folder in _RULE_FOLDERS if folder in snapshot.folders)
        present = (path for path in snapshot.nodes if "/" not in path and is_entry_file(path))
        entry_files = ["AGENTS.md", "CLAUDE.md", "GEMINI.md", *present]
        places = [*self._places, home, *rules, *entry_files, ".memtend/", ".memtend.yaml"]
        return [_glob(place) for place in dict.fromkeys(places) if place]

    def startup_tokens(self) -> int:
        used = (startup_usage(self.version, agent).size.tokens for agent in agents_of(self.version))
        return _with_headroom(max(used, default=0), "start-up")

    def budgets(self) -> dict[str, dict[str, int]]:
        """Return budgets that leave room to grow, so that nothing is over on the first day."""
        version = self.version
        tokens = {
            path: version.scan(path).size.tokens for path in version.files if version.role(path) in MEMORY
        }
        limits = {}
        if notes := [tokens[path] for path in self._memory if is_note(path) and path in tokens]:
            limits["*.md"] = _with_headroom(2 * max(notes), "note")
        loaded = (part.name for agent in agents_of(version) for part in startup_usage(version, agent).parts)
        read_first = [path for path in dict.fromkeys([*loaded, *self.indexes]) if path in tokens]
        for path in read_first[:_MOST_BUDGETS]:
            limits[_glob(path)] = _with_headroom(tokens[path], "entry file")
        for path in self._logs("episodes"):
            limits[_glob(path)] = _with_headroom(version.scan(path).size.tokens, "log")
        return {glob: {"tokens": limit} for glob, limit in limits.items()}

    def collections(self) -> dict[str, dict[str, object]]:
        found: dict[str, dict[str, object]] = {}
        # Under the built-in schemas, the next row in the owner's own shape would be refused.
        if foreign := [path for path in self._logs("episodes") if not self._conforms(path)]:
            found["episodes"] = {"files": list(map(_glob, foreign)), "append_only": True}
        if (checkups := self._logs("maintenance")) and not any(map(self._conforms, checkups)):
            found["maintenance"] = {"files": _glob(OWN_MAINTENANCE_LOG), "schema": "maintenance"}
        if feedback := next(self._feedback_logs(), None):
            found["feedback"] = feedback
        return found

    def unguarded_logs(self, config: Config) -> list[str]:
        """Return the memory's files of rows that no collection holds."""
        logs = (path for path in self._memory if format_of(path) == "jsonl" and not is_archived(path))
        return [path for path in logs if not config.collections_of(path)]

    def _is_memory(self, path: str) -> bool:
        if self._places is not None:
            return path.startswith(tuple(self._places))
        return not _BOILERPLATE.fullmatch(path) or bool(_MEMORY_FOLDER.match(path))

    def _logs(self, built_in: str) -> list[str]:
        return [
            path for path in self.version.files if _BUILT_IN[built_in].holds(path) and not is_archived(path)
        ]

    def _conforms(self, path: str) -> bool:
        """Tell whether half or more of a log's rows fit its built-in schema."""
        rows = sum(bool(line.strip()) for line in self.version.text(path).lines)
        breaches = breaches_in(self.version.config, path, self.version.document(path))
        return 2 * len({breach.line for breach in breaches}) <= rows

    def _feedback_logs(self) -> Iterator[dict[str, object]]:
        """Yield a collection for each note that is named for feedback, and whose entries have a status."""
        status = spellings("status", {})
        for path in self._memory:
            if is_plain_note(path) and _FEEDBACK.search(posixpath.basename(path)):
                entries = MarkdownEntries(self.version.document(path).note, {}, None)
                for shape, least in _LEAST_STATUSES.items():
                    if sum(bool(entry.fields(status)) for entry in entries.of_shape(shape)) >= least:
                        yield {"files": _glob(path), "entry": shape}


def is_a_code_repo(version: Version) -> bool:
    """Tell whether a repo holds more than memory: its config says so, or its files do."""
    return version.config.include is not None or _is_mostly_code(version)


def is_source_code(path: str) -> bool:
    return bool(_CODE.search(path) or _MANIFEST.fullmatch(posixpath.basename(path)))


def _is_mostly_code(version: Version) -> bool:
    paths = [path for path in version.snapshot.nodes if not _BOILERPLATE.fullmatch(path)]
    code, notes = len(list(filter(_CODE.search, paths))), sum(map(is_note, paths))
    return code > 0 and "SOUL.md" not in paths and (code > notes or any(map(_MANIFEST.fullmatch, paths)))


def _memory_places(paths: list[str]) -> list[str]:
    """Return the outermost folders of memory in a code repo, and any episodes at its root."""
    records, code = list(filter(_is_record, paths)), list(filter(_CODE.search, paths))
    named = {match[0] for path in records if (match := _MEMORY_FOLDER.match(path))}
    # A package of code that happens to be called `memory` is not one.
    folders = {folder for folder in named if _count_in(folder, records) > _count_in(folder, code)}
    episodes = list(filter(_BUILT_IN["episodes"].holds, records))
    indexes = [path for path in records if posixpath.basename(path) in ("MEMORY.md", "CHARTER.md")]
    folders |= {f"{posixpath.dirname(path)}/" for path in (*episodes, *indexes) if "/" in path}
    outermost = (folder for folder in folders if not folder.startswith(tuple(folders - {folder})))
    return [*sorted(outermost), *(path for path in episodes if "/" not in path)]


def _is_record(path: str) -> bool:
    return format_of(path) in ("markdown", "jsonl")


def _count_in(folder: str, paths: list[str]) -> int:
    return sum(path.startswith(folder) for path in paths)


def _glob(path: str) -> str:
    return "/" + re.sub(r"[*?\[\]{}\\]", "?", path)


def _with_headroom(tokens: int, kind: str) -> int:
    return max(_LEAST_TOKENS[kind], math.ceil(tokens * _HEADROOM / 500) * 500)
