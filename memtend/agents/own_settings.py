"""The settings, kept in the repo, by which an agent is told to load other files or more of them."""

import re

from memtend.agents.tree import Tree
from memtend.notes.strict_json import JsonError, load_json, without_comments


def codex_limit(tree: Tree) -> int | None:
    stated = re.fullmatch(r"\d[\d_]{0,20}", _codex_value(tree, "project_doc_max_bytes"))
    return int(stated[0].replace("_", "")) if stated else None


def codex_fallbacks(tree: Tree) -> list[str]:
    return re.findall(r"""["']([^"']+)["']""", _codex_value(tree, "project_doc_fallback_filenames"))


def gemini_names(tree: Tree) -> list[str]:
    try:
        names = load_json(without_comments(tree.text(".gemini/settings.json")))["context"]["fileName"]
    except (JsonError, KeyError, TypeError):
        return []
    return [name for name in (names if isinstance(names, list) else [names]) if isinstance(name, str)]


def _codex_value(tree: Tree, key: str) -> str:
    """Python 3.10 has no TOML reader, and these are plain values above the first table."""
    if key not in (settings := tree.text(".codex/config.toml")):
        return ""
    top = re.split(r"(?m)^\s*\[", settings)[0]
    match = re.search(rf"(?m)^\s*{key}\s*=\s*(\[[^\]]*\]|[^\s#]+)", top)
    return match[1] if match else ""
