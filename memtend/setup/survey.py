"""Looks at a repo that has content already, and fits a config to it."""

import json
import math
import posixpath
import re
from collections.abc import Iterator

from memtend.config.settings import BUILT_IN_COLLECTIONS
from memtend.model.regex import regex
from memtend.parse.entries import Shape
from memtend.parse.fields import spellings
from memtend.parse.file_kinds import INDEX_NAMES, format_of, is_archived, is_entry_file, is_plain_note
from memtend.parse.markdown import Markdown
from memtend.parse.markdown_entries import MarkdownEntries
from memtend.parse.paths import is_note
from memtend.repo.budgets import startup_usage
from memtend.repo.loadings import agents_of
from memtend.repo.roles import MEMORY
from memtend.repo.version import Version

OWN_MAINTENANCE_LOG = ".memtend/maintenance.jsonl"

_MANIFEST = regex(
    r"(?:package\.json|pyproject\.toml|setup\.py|Cargo\.toml|go\.mod|pom\.xml|build\.gradle(?:\.kts)?|Gemfile"
    r"|composer\.json|CMakeLists\.txt|[^/]+\.(?:sln|csproj))"
)
_CODE = regex(r"\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|rb|php|cs|c|cc|cpp|h|swift|scala|vue)$")
_MEMORY_FOLDER = regex(r"(?i)(?:.*?/)??\.?(?:(?:shared|agent|ai)[-_])?(?:memory|memories)(?:[-_]bank)?(?=/)")
_BOILERPLATE = regex(r"(?i)(?:readme|licen[cs]e|changelog|contributing)[^/]*|\..*")
_FEEDBACK = regex(r"(?i)feedback|corrections?|피드백|フィードバック|指摘|反馈")
_CUTS: tuple[Shape, ...] = ("row", "section", "item")
_LEAST_STARTUP_TOKENS = 8000
_LEAST_ENTRY_TOKENS = 4000
_LEAST_NOTE_TOKENS = 10000
_LEAST_LOG_TOKENS = 16000
_MOST_BUDGETS = 20
_HEADROOM = 1.25


class Survey:
    def __init__(self, version: Version, folder: str) -> None:
        """`folder` is where the owner says that the memory is, with its slash, or nothing."""
        self._version = version
        paths = [path for path in version.snapshot.nodes if not _BOILERPLATE.fullmatch(path)]
        code, notes = sum(bool(_CODE.search(path)) for path in paths), sum(map(is_note, paths))
        is_workspace = "SOUL.md" in version.snapshot.nodes
        self.is_code = (
            not is_workspace and code > 0 and (code > notes or any(map(_MANIFEST.fullmatch, paths)))
        )
        self.folders = [folder] if folder else self._memory_folders() if self.is_code else []
        self.is_narrowed = self.is_code or bool(folder)
        self._memory = [
            path
            for path in version.files
            if (
                path.startswith(tuple(self.folders))
                if self.is_narrowed
                else not _BOILERPLATE.fullmatch(path) or _MEMORY_FOLDER.match(path)
            )
        ]

    @property
    def has_memory(self) -> bool:
        """A lone `CLAUDE.md` is what the layout replaces. In a code repo it is about the code, and stays."""
        has_entry_file = any(map(is_entry_file, self._version.snapshot.nodes))
        records = (path for path in self._memory if format_of(path) in ("markdown", "jsonl"))
        return any(
            not is_entry_file(path) or path == "SOUL.md" for path in records if "readme" not in path.lower()
        ) or (self.is_code and has_entry_file and not self.folders)

    @property
    def indexes(self) -> list[str]:
        return [path for path in self._memory if posixpath.basename(path) in INDEX_NAMES]

    def include(self, home: str) -> list[str]:
        """Return what a code repo's checks are kept to. An entry file counts before it exists."""
        if not self.is_narrowed:
            return []
        snapshot = self._version.snapshot
        present = (path for path in snapshot.nodes if is_entry_file(path) and "/" not in path)
        rules = (
            f"{each}/"
            for each in (".claude/rules", ".cursor/rules", ".clinerules")
            if each in snapshot.folders
        )
        places = [
            *self.folders,
            home,
            *rules,
            "AGENTS.md",
            "CLAUDE.md",
            "GEMINI.md",
            *present,
            ".memtend/",
            ".memtend.yaml",
        ]
        return [_glob(place) for place in dict.fromkeys(places) if place]

    def startup_tokens(self) -> int:
        used = max(
            (startup_usage(self._version, each).size.tokens for each in agents_of(self._version)), default=0
        )
        return _with_headroom(used, _LEAST_STARTUP_TOKENS)

    def budgets(self) -> dict[str, dict[str, int]]:
        """Each leaves room to grow, so that nothing is over on the first day."""
        version = self._version
        tokens = {
            path: version.scan(path).size.tokens for path in version.files if version.role(path) in MEMORY
        }
        parts = (part.name for each in agents_of(version) for part in startup_usage(version, each).parts)
        read_first = [path for path in dict.fromkeys([*parts, *self.indexes]) if path in tokens][
            :_MOST_BUDGETS
        ]
        notes = [tokens[path] for path in self._memory if is_note(path) and path in tokens]
        logs = [
            *self._of_built_in("episodes"),
            *(each for each in self._only_appended_to() if _series(each) == _glob(each)),
        ]
        limits = {
            **({"*.md": _with_headroom(max(notes) * 2, _LEAST_NOTE_TOKENS)} if notes else {}),
            **{_glob(path): _with_headroom(tokens[path], _LEAST_ENTRY_TOKENS) for path in read_first},
            **{
                _glob(path): _with_headroom(tokens[path], _LEAST_LOG_TOKENS)
                for path in logs
                if path in tokens
            },
        }
        return {glob: {"tokens": limit} for glob, limit in limits.items()}

    def maintenance_log(self) -> str | None:
        """Return a log of check-ups that memtend can go on with."""
        return next((path for path in self._of_built_in("maintenance") if self._conforms(path)), None)

    def collections(self) -> dict[str, dict[str, object]]:
        found: dict[str, dict[str, object]] = {}
        if foreign := [path for path in self._of_built_in("episodes") if not self._conforms(path)]:
            # Under the built-in schema, the next row in the owner's own shape would be refused.
            found["episodes"] = {"files": list(map(_glob, foreign)), "append_only": True}
        if self._of_built_in("maintenance") and not self.maintenance_log():
            found["maintenance"] = {"files": _glob(OWN_MAINTENANCE_LOG), "schema": "maintenance"}
        for path, shape in self._feedback_logs():
            found.setdefault("feedback", {"files": _glob(path), "entry": shape})
        for glob in dict.fromkeys(map(_series, self._only_appended_to())):
            *folders, stem = (
                re.sub(r"\W+", "-", each).strip("-") for each in posixpath.splitext(glob)[0].split("/")
            )
            names = (stem, "".join(folders[-1:]), re.sub(r"\W+", "-", glob).strip("-"))
            found[next(each for each in names if each and each not in found)] = {
                "files": glob,
                "append_only": True,
            }
        return found

    def _memory_folders(self) -> list[str]:
        notes = [path for path in self._version.snapshot.nodes if format_of(path) in ("markdown", "jsonl")]
        named = {match[0] for path in notes if (match := _MEMORY_FOLDER.match(path))}
        # A package of code that happens to be called `memory` is not one.
        code = [path for path in self._version.snapshot.nodes if _CODE.search(path)]
        named = {each for each in named if _count_in(each, notes) > _count_in(each, code)}
        marked = {
            posixpath.dirname(path) for path in notes if self._is_index(path) or self._is_episodes(path)
        }
        folders = sorted(f"{each}/" for each in named | marked if each)
        loose = [path for path in notes if "/" not in path and self._is_episodes(path)]
        return [
            each for each in folders if not any(each != other and each.startswith(other) for other in folders)
        ] + loose

    def _of_built_in(self, name: str) -> list[str]:
        (collection,) = (each for each in BUILT_IN_COLLECTIONS if each.name == name)
        return [path for path in self._version.files if collection.holds(path) and not is_archived(path)]

    def _conforms(self, path: str) -> bool:
        rows = sum(bool(line.strip()) for line in self._version.text(path).lines)
        return 2 * len({each.line for each in self._version.content(path).breaches}) <= rows

    def _feedback_logs(self) -> Iterator[tuple[str, str]]:
        status = spellings("status", {})
        for path in self._memory:
            if is_plain_note(path) and _FEEDBACK.search(posixpath.basename(path)):
                cutter = MarkdownEntries(Markdown(self._version.text(path)), {}, None)
                for shape in _CUTS:
                    if sum(bool(each.fields(status)) for each in cutter.of_shape(shape)) > (shape != "row"):
                        yield path, shape
                        break

    def _only_appended_to(self) -> list[str]:
        """A file of rows counts as a log once commits have added to it, and none has changed a row."""
        config = self._version.config
        rows = [
            path
            for path in self._memory
            if format_of(path) == "jsonl" and not (config.collections_of(path) or is_archived(path))
        ]
        edits = self._version.timeline.lines_taken_out(rows)
        edited = {_series(path) for path in rows if any(edits.get(path, ()))}
        return [path for path in rows if len(edits.get(path, ())) > 1 and _series(path) not in edited]

    @staticmethod
    def _is_index(path: str) -> bool:
        return posixpath.basename(path) in (INDEX_NAMES[0], "CHARTER.md")

    @staticmethod
    def _is_episodes(path: str) -> bool:
        return BUILT_IN_COLLECTIONS[0].holds(path)


def as_flow(value: object) -> str:
    """Write a value as YAML on one line. JSON is that, and reads better with bare keys."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {as_flow(each)}" for key, each in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def _glob(path: str) -> str:
    return "/" + re.sub(r"[*?\[\]{}\\]", "?", path)


def _series(path: str) -> str:
    """Return one glob for all the files that differ from this one only in a date."""
    return re.sub(
        r"(?<!\d)20\d\d(?:[-_./]?[WQ]?\d\d?){1,2}(?:[-_T]\d+)*",
        lambda day: "/".join("*" * len(day[0].split("/"))),
        _glob(path),
    )


def _with_headroom(tokens: int, least: int) -> int:
    return max(least, math.ceil(tokens * _HEADROOM / 500) * 500)


def _count_in(folder: str, paths: list[str]) -> int:
    return sum(path.startswith(f"{folder}/") for path in paths)
