"""The settings, kept in the repo, by which an agent is told to load other files or more of them."""

import fnmatch
import sys
from contextlib import suppress
from functools import reduce
from operator import getitem

from memtend.agents.tree import Tree
from memtend.parse.strict_json import JsonError, load_json, without_comments

CODEX_CONFIG = ".codex/config.toml"


def codex_limit(tree: Tree) -> int | None:
    limit = (codex_settings(tree) or {}).get("project_doc_max_bytes")
    return limit if type(limit) is int and limit >= 0 else None


def codex_fallbacks(tree: Tree) -> list[str]:
    names = (codex_settings(tree) or {}).get("project_doc_fallback_filenames")
    return [name for name in names if name and isinstance(name, str)] if isinstance(names, list) else []


def codex_settings(tree: Tree) -> dict[str, object] | None:
    """Return None if they do not parse."""
    if "project_doc_" not in (settings := tree.text(CODEX_CONFIG)):
        return {}
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    with suppress(ValueError, RecursionError):
        return tomllib.loads(settings)
    return None


def gemini_names(tree: Tree) -> list[str]:
    return _names(tree, ".gemini/settings.json", "context", "fileName")


def opencode_instructions(tree: Tree) -> list[str]:
    globs = [
        each for name in ("opencode.json", "opencode.jsonc") for each in _names(tree, name, "instructions")
    ]
    patterns = {
        form
        for each in globs
        for form in (each.removeprefix("./"), each.removeprefix("./").replace("**/", ""))
    }
    return sorted({path for each in patterns for path in fnmatch.filter(tree.snapshot.nodes, each)})


def auto_memory_folders(tree: Tree) -> list[str]:
    return _names(tree, ".claude/settings.json", "autoMemoryDirectory")


def _names(tree: Tree, path: str, *keys: str) -> list[str]:
    try:
        names = reduce(getitem, keys, load_json(without_comments(tree.text(path))))
    except (JsonError, KeyError, TypeError):
        return []
    return [name for name in (names if isinstance(names, list) else [names]) if isinstance(name, str)]
