"""The settings, kept in the repo, by which an agent is told to load other files or more of them."""

import sys
from contextlib import suppress

from memtend.agents.tree import Tree
from memtend.notes.strict_json import JsonError, load_json, without_comments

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
    try:
        names = load_json(without_comments(tree.text(".gemini/settings.json")))["context"]["fileName"]
    except (JsonError, KeyError, TypeError):
        return []
    return [name for name in (names if isinstance(names, list) else [names]) if isinstance(name, str)]
