"""Gives each file its role, which decides the rules that judge it."""

import posixpath
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Literal, NamedTuple

from memtend.config.settings import Config
from memtend.git.snapshot import Snapshot, ancestors, join
from memtend.leaks.private_files import private_kind
from memtend.model.regex import regex
from memtend.parse.file_kinds import INDEX_NAMES, format_of, is_entry_file
from memtend.reading.scan import text_at
from memtend.repo.vendored import MARKERS, READ_FILES, Vendored

Role = Literal["memory", "state", "instructions", "vendored", "data"]

MEMORY: tuple[Role, ...] = ("memory", "state")
PROSE: tuple[Role, ...] = (*MEMORY, "instructions")
OWN_FILES: tuple[Role, ...] = (*PROSE, "data")
EVERY_ROLE: tuple[Role, ...] = (*OWN_FILES, "vendored")

_OTHER_PROSE = regex(
    r"(?i)\.(?:txt|text|rst|org|adoc)$|(?:^|/)\.(?:(?:cursor|windsurf|cline|roo)rules|goosehints)$"
    r"|(?:^|/)memor(?:y|ies)\.json$|(?:^|/)\.(?:gemini|qwen|codex)/(?:commands|agents)/.+\.toml$"
)
_MACHINE_FOLDER = regex(
    r"(?:^|/)(?:\.memtend|_*(?:fixtures|snapshots)_+|testdata|tests?/(?:.+/)?fixtures|cron/output)/"
)
_SAVED = regex(
    r"(?i)(?:^|/)(?:(?:\d+[-_ ])?(?:web[-_ ]?)?(?:clippings|clips|스크랩|クリップ|剪藏)"
    r"|third[-_]?party|downloads|raw/(?:external|articles?|web|papers?|repos?|github))/"
)
_RAW = regex(r"((?:.*/)?)(?:raw|sources)/")
_TEMPLATE = regex(
    r"(?i)(?:^|/)[_.]?(?:\d+[-_ ])?(?:templates?|템플릿|テンプレート|模板)/"
    r"|(?:^|[/_. -])(?:template|템플릿|テンプレート|模板)\.\w+$|(?:^|/)(?:_template|(?-i:TEMPLATE))[^/]*$"
)
_PROMPT = regex(
    r"(?i)(?:^|/)(?:_?prompts?/|(?:system[-_])?prompt\.\w+$|\.github/(?:instructions|agents|chatmodes|issue_template)/"
    r"|\.(?:claude|codex|gemini|cursor|agents?|opencode|windsurf|clinerules|kiro)/"
    r"(?:commands?|agents?|skills|workflows|output-styles)/)|\.(?:prompt|instructions)\.md$"
)
_PLUGIN_MANIFEST = ".claude-plugin/plugin.json"
_IN_CLAUDES_HOME = ("settings.json", "CLAUDE.md")
_ROLE_MARKERS = (_PLUGIN_MANIFEST, *_IN_CLAUDES_HOME, "SKILL.md")
"""The files whose presence changes the roles of others."""
_IN_MEMORY = regex(r"(?<!skills)(?:^|/)(?:memory|memories|memory-bank)/(?!SKILL\.md)[^/]+$")
_TEMPLATE_ITSELF = regex(r"(?i)/_?template[^/]*$|\.template\.\w+$|(?:^|/)[_.]?templates?/")
_IMPORTERS = ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md", "GEMINI.md")
_IMPORT = regex(r"(?<!\S)@(\S+\.md)(?!\S)")
_KEPT_BY_A_SKILL = regex(r"(?:^|/)(?:memory|memories)/")
_STATE = regex(
    r"(?i)(?:\d\d?[-_])?(?:active[-_]?context|progress|hand[-_]?(?:off|over)|now|status|todos?|scratchpad"
    r"|(?:(?:session|project)[-_])state|state|current(?:[-_](?:state|status|tasks?|focus|work|context))?"
    r"|working[-_](?:buffer|memory)|next[-_](?:session|steps)"
    r"|현재[-_ ]?(?:상태|상황)|진행[-_ ]?상황|인수인계|現状|進捗|引き?継ぎ?|当前状态|进度|交接)"
)


class FileRole(NamedTuple):
    path: str
    role: Role
    reason: str


class Roles:
    def __init__(self, snapshot: Snapshot, config: Config) -> None:
        self._snapshot, self._config, self._vendored = snapshot, config, Vendored(snapshot)
        self._in_a_skill = cache(self._find_skill)
        self.of = cache(self._decide)
        """Gives a path's role, and the reason for it."""

    def _decide(self, path: str) -> tuple[Role, str]:
        """Return a path's role and the reason for it. The first test that applies decides."""
        config, is_prose = self._config, format_of(path) in ("markdown", "jsonl") or _OTHER_PROSE.search(path)
        if config.roles and (role := self._configured(path)):
            return role, "`roles` in the config says so"
        if reason := self._vendored.why_a_package(path):
            return "vendored", reason
        if format_of(path) != "other" and (collections := config.collections_of(path)):
            is_state = _is_state(path) and not config.is_append_only(path)
            return "state" if is_state else "memory", f"it is in the collection `{collections[0].name}`"
        # The `.env` in an installed skill is the owner's own.
        if (reason := self._vendored.why_copied(path)) and not private_kind(path, ""):
            return "vendored", reason
        if not is_prose:
            return "data", "it is not prose"
        if _MACHINE_FOLDER.search(path):
            return "data", "it is kept for a program"
        if self._is_saved_source(path) and not is_entry_file(path):
            return "data", "it is source material, saved from elsewhere"
        # Among memories, `pr_template.md` is a note about one.
        is_a_memory = _IN_MEMORY.search(path) and not _TEMPLATE_ITSELF.search(path)
        if _TEMPLATE.search(path) and not is_a_memory and path not in self._imported:
            return "instructions", "it is a template"
        if is_entry_file(path) and "/workflows/" not in path:
            return "memory", "an agent loads it by its name"
        if not is_a_memory and (reason := self._why_instructions(path)) and path not in self._imported:
            return "instructions", reason
        if _is_state(path):
            return "state", "its name says that it is about the present"
        return "memory", "it is a log" if format_of(path) == "jsonl" else "it is a note"

    def files_unlike(self, earlier: "Roles", changed: Sequence[str]) -> set[str]:
        """Return the files that have another role after some paths have come, gone or changed."""
        now, then = self._snapshot.nodes, earlier._snapshot.nodes
        came_or_went = [path for path in changed if (path in now) != (path in then)]
        if (
            any(path.endswith(READ_FILES) for path in changed)
            or any(path.endswith((*MARKERS, *_ROLE_MARKERS)) for path in came_or_went)
            or (any("wiki/" in path for path in came_or_went) and self._wikis != earlier._wikis)
        ):
            candidates = set(now)
        else:
            candidates = set() if set(_IMPORTERS).isdisjoint(changed) else self._imported ^ earlier._imported
        return {path for path in candidates if path in now and self.of(path)[0] != earlier.of(path)[0]}

    @property
    def _wikis(self) -> set[str]:
        return {folder for folder in self._snapshot.folders if folder.endswith("wiki")}

    @cached_property
    def _imported(self) -> set[str]:
        """The notes that the root's entry files import. Whatever their names, they are memory."""
        return {
            join(posixpath.dirname(path), target)
            for path in _IMPORTERS
            for target in _IMPORT.findall(text_at(self._snapshot, path))
        }

    def _is_saved_source(self, path: str) -> bool:
        """Tell whether a file was saved from elsewhere, such as a clipping."""
        # A wiki that an agent keeps has its sources, never to be edited, in `raw/` beside `wiki/`.
        raw = _RAW.match(path)
        return bool(_SAVED.search(path) or (raw and f"{raw[1]}wiki" in self._snapshot.folders))

    def _configured(self, path: str) -> Role | None:
        """Return the role that the config gives a path. Where two roles match, the longer glob wins."""
        roles = self._config.roles
        matching = [role for role in EVERY_ROLE if role in roles and roles[role].matches(path)]
        return max(matching, key=lambda role: roles[role].longest_match(path), default=None)

    def _why_instructions(self, path: str) -> str:
        """Return the reason why a file is a skill, a prompt or a command, or nothing."""
        folder, name = posixpath.split(path)
        if name == "SKILL.md":
            return "it is a skill"
        if name in INDEX_NAMES or format_of(path) == "jsonl":
            return ""
        if (skill := self._in_a_skill(folder)) and _KEPT_BY_A_SKILL.search(path, len(skill)):
            return ""
        if skill:
            return f"it is part of the skill `{skill}/`"
        home, kind = posixpath.split(folder)
        is_command = kind in ("commands", "agents") and self._is_claudes_folder(home)
        return "it is a prompt or a command" if is_command or _PROMPT.search(path) else ""

    def _find_skill(self, folder: str) -> str:
        """Return the skill's folder that a folder lies in, or nothing."""
        # A repo that is itself a skill can hold memory too, so the root does not count.
        above = ancestors(f"{folder}/")[:-1] if folder else []
        return next((skill for skill in above if f"{skill}/SKILL.md" in self._snapshot.nodes), "")

    def _is_claudes_folder(self, folder: str) -> bool:
        """Tell whether a folder is a plugin, or a copy of `~/.claude`."""
        nodes = self._snapshot.nodes
        is_a_plugin = join(folder, _PLUGIN_MANIFEST) in nodes
        return is_a_plugin or all(join(folder, name) in nodes for name in _IN_CLAUDES_HOME)


def _is_state(path: str) -> bool:
    stem = posixpath.splitext(posixpath.basename(path))[0]
    return format_of(path) == "markdown" and bool(_STATE.fullmatch(stem))
