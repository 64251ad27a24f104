"""What a file is for, as far as its path tells."""

import posixpath
import re
from datetime import date
from functools import lru_cache
from typing import Literal

from memtend.model.regex import regex
from memtend.parse.dates import find_date
from memtend.parse.paths import is_note

Format = Literal["markdown", "jsonl", "json", "jsonc", "other"]

INDEX_NAMES = ("MEMORY.md", "INDEX.md")

_ENTRY_FILE = regex(
    r"(?:^|/)(?:(?:CLAUDE|CLAUDE\.local|AGENTS|AGENTS\.override|GEMINI|HERMES|\.hermes|SOUL|IDENTITY|USER|BOOTSTRAP"
    r"|TOOLS|HEARTBEAT|copilot-instructions)\.md$|\.claude/rules/|\.cursor/rules/|\.clinerules/|\.cline/rules/)"
)
_TOOLING = regex(
    r"(?:^|/)(?:\.github|\.obsidian|\.cursor|\.windsurf|\.devin|\.(?:claude|agents|codex|gemini)/(?:commands|agents|skills))/"
    r"|(?:^|/)(?:SKILL|LICEN[CS]E)\.md$"
)
_JSON_WITH_COMMENTS = regex(
    r"(?:^|/)(?:[tj]sconfig[^/]*|\.eslintrc|\.?devcontainer|biome|deno|turbo|\.oxlintrc|\.markdownlint|tslint"
    r"|opencode|pyrightconfig|typedoc|\.?cspell|api-extractor|\.babelrc)\.json$"
    r"|(?:^|/)(?:\.(?:vscode|zed|devcontainer|gemini)|tsconfigs?|[\w-]+-tsconfig)/.*\.json$"
)
_ARCHIVE = regex(
    r"(?:^|/)[_.]?(?:\d+[-_ ])?(?:archived?|archives|아카이브|アーカイブ|归档|歸檔)/", re.IGNORECASE
)
_ROTATED = regex(r"(.*/|)archive/([^/]+)-\d{4}(?:-Q[1-4]|-[01]\d)?(\.\w+)")
_LOG = regex(
    r"(?<![a-z])(?:logs?|(?:change|work|dev)-?logs?|changes|journals?|diary|daily|history|sessions?|archived?"
    r"|retros?(?:pectives?)?|post-?mortems?|incidents?|hand-?offs?|progress|episodes)(?![a-z])"
    r"|일지|일기|(?<![블나알])로그(?![인아])|이력|회고|日記|日誌|日報|履歴|(?<![ブタア])ログ(?![イアラ])|日志|日记",
    re.IGNORECASE,
)
_PERIOD = regex(r"(?<!\d)20\d\d-(?:[01]\d|W\d\d|Q[1-4])(?!\d)", re.IGNORECASE)
_PLAN = regex(
    r"(?<![a-z])(?:plans?|planning|roadmaps?|proposals?|specs?|todos?|backlog|drafts?|rfcs?|templates?)(?![a-z])"
    r"|계획|기획|템플릿|計画|テンプレート|计划|計劃|规划|方案|模板",
    re.IGNORECASE,
)
_NO_MEMORY = regex(
    r"(?i)(?:^|/)(?:readme|changelog|contributing|code_of_conduct|licen[cs]e|heartbeat|bootstrap)[^/]*$"
    r"|(?<![a-z])(?:tasks?|status|dashboard|latest|outputs?|reports?|backups?|te?mp|cache|queue|inbox|samples?"
    r"|schedules?|briefs?"
    r"|wip|active|tracking|hand-?offs?|previews?|skill|_assets|transcripts?)(?![a-z])"
)
_DOCUMENTATION = regex(r"(?i)(?:^|/)(?:docs?|guides?|site|pages|src|tests?)/")
_NO_MEMORY_ANYWHERE = regex(r"(?:^|/)(?:README|index|tasks|plan)\.md$")
_AMONG_MEMORIES = regex(r"(?i)(?:^|/)(?:memor(?:y|ies)(?:[-_]bank)?/|(?:memory|user)\.md$)")


@lru_cache(maxsize=64)
def format_of(path: str) -> Format:
    # macOS keeps a file's attributes beside it, under its name with `._` in front.
    if "/._" in f"/{path}":
        return "other"
    if is_note(path):
        return "markdown"
    suffix = posixpath.splitext(path)[1].lower()
    if suffix in (".jsonl", ".ndjson"):
        return "jsonl"
    if suffix == ".jsonc" or (suffix == ".json" and _JSON_WITH_COMMENTS.search(path)):
        return "jsonc"
    return "json" if suffix == ".json" else "other"


def is_entry_file(path: str) -> bool:
    """Tell whether an agent loads a file by its name or place alone."""
    return bool(_ENTRY_FILE.search(path))


def is_a_tools_file(path: str) -> bool:
    return bool(_TOOLING.search(path))


@lru_cache(maxsize=2**15)
def is_plain_note(path: str) -> bool:
    """Tell a note that holds memories from an entry file, index, README, archive or tool's file."""
    name = posixpath.basename(path).lower()
    is_index = name == "memory.md" or bool(re.search(r"(?:^|[-_. ])index\.md$", name))
    if is_index or name.startswith("readme") or is_entry_file(path) or rotated_from(path):
        return False
    return is_note(path) and not is_a_tools_file(path)


def is_archived(path: str) -> bool:
    return bool(_ARCHIVE.search(path))


def rotated_from(path: str) -> str | None:
    """Return `logs/feedback.md` for `logs/archive/feedback-2026-Q1.md`, or for a month's or a year's."""
    match = _ROTATED.fullmatch(path)
    return "".join(match.groups()) if match else None


def archive_for(path: str, day: date) -> str:
    folder, name = posixpath.split(path)
    stem, suffix = posixpath.splitext(name)
    return posixpath.join(folder, "archive", f"{stem}-{day.year}-Q{(day.month + 2) // 3}{suffix}")


def is_log(path: str, *, among_topics: bool = False) -> bool:
    """Tell by its path whether a file is a record of the past.

    Among notes on topics, `history.md` is a log, and `medical-history.md` is one more topic.
    """
    folder, name = posixpath.split(path)
    says_log = _LOG.fullmatch(posixpath.splitext(name)[0]) if among_topics else _LOG.search(name)
    is_dated = find_date(path) or _PERIOD.search(path)
    return (
        bool(says_log or is_dated or _LOG.search(folder)) or format_of(path) == "jsonl" or is_archived(path)
    )


def is_plan(path: str, *, among_topics: bool = False) -> bool:
    return bool(_PLAN.search(posixpath.dirname(path) if among_topics else path))


def is_among_memories(path: str) -> bool:
    return bool(_AMONG_MEMORIES.search(path))


def is_working_document(path: str) -> bool:
    """Tell by its path whether a file is a plan, a report or a manual, which is rewritten freely."""
    if path.endswith(".mdc") or _NO_MEMORY_ANYWHERE.search(path):
        return True
    if is_among_memories(path):
        return bool(_NO_MEMORY.search(posixpath.dirname(path)))
    return bool(
        _NO_MEMORY.search(path) or is_plan(path) or (_DOCUMENTATION.search(path) and not is_entry_file(path))
    )
