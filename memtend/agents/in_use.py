"""Which agents a repo's files show to be in use, and where each keeps its memory."""

import posixpath

from memtend.agents.facts import AGENTS, CLAUDE_INDEX, HERMES_MEMORY, OPENCLAW_SIGNS
from memtend.agents.tree import Tree
from memtend.git.snapshot import join
from memtend.model.regex import regex
from memtend.parse.file_kinds import is_archived

_NAMED_FOR_MEMORY = regex(r"(?i)memor(?:y|ies)|기억|메모리|記憶|记忆|(?:^|/)\.?claude")
_CLAUDES_TYPE_FIELD = regex(r"(?m)^\s*type: *(?:user|feedback|project|reference)\b")
_BACKUP = regex(r"(?i)(?:^|/)[._]?(?:backups?|snapshots?|백업|バックアップ|备份)/")
_NOTES_SAMPLED = 5


def agents_in_use(tree: Tree) -> list[str]:
    found = {name for name, agent in AGENTS.items() if tree.matching(agent.signs)}
    # OpenClaw has an `AGENTS.md` too, and Hermes a `SOUL.md`.
    if "openclaw" in found and not tree.matching(r"\.codex/.+|AGENTS\.override\.md"):
        found.discard("codex")
    if is_hermes_home(tree, "") and not tree.matching(r"AGENTS\.md"):
        found.discard("openclaw")
    if is_hermes_home(tree, "") or hermes_homes(tree):
        found.add("hermes")
    if openclaw_workspaces(tree):
        found.add("openclaw")
    if claude_indexes(tree) and "letta" not in found:
        found.add("claude")
    return [name for name in AGENTS if name in found]


def is_hermes_home(tree: Tree, folder: str) -> bool:
    return bool(tree.matching(r"SOUL\.md", folder) and tree.matching(HERMES_MEMORY, folder))


def hermes_homes(tree: Tree) -> list[str]:
    """Return Hermes's homes below the root."""
    return [folder for folder in tree.folders_with("SOUL.md") if is_hermes_home(tree, folder)]


def openclaw_workspaces(tree: Tree) -> list[str]:
    """Return OpenClaw's workspaces below the root."""
    folders = dict.fromkeys([*tree.folders_with("SOUL.md"), *tree.folders_with("HEARTBEAT.md")])
    return [folder for folder in folders if not (is_archived(f"{folder}/") or is_hermes_home(tree, folder))]


def claude_indexes(tree: Tree) -> list[str]:
    """Return the indexes of Claude's auto-memory, the nearest first."""
    nested = (join(folder, CLAUDE_INDEX) for folder in tree.folders_with(CLAUDE_INDEX))
    paths = [path for path in (CLAUDE_INDEX, *nested) if _is_claudes_index(tree, path)]
    return sorted(paths, key=lambda path: (path.count("/"), posixpath.dirname(path)))


def _is_claudes_index(tree: Tree, path: str) -> bool:
    folder = posixpath.dirname(path)
    if not tree.snapshot.file_at(path) or is_archived(path) or _BACKUP.search(path):
        return False
    parent, name = posixpath.split(folder)
    if tree.matching(OPENCLAW_SIGNS, folder) or (name == "memories" and is_hermes_home(tree, parent)):
        return False
    if not folder or _NAMED_FOR_MEMORY.search(folder):
        return True
    configured = tree.json_strings(".claude/settings.json", "autoMemoryDirectory")
    if any(place.replace("\\", "/").rstrip("/").endswith(f"/{folder}") for place in configured):
        return True
    links = [link.path for link in tree.document(tree.real(path)).references if link.syntax == "link"]
    return any(
        _CLAUDES_TYPE_FIELD.search(tree.front_matter(join(folder, link))) for link in links[:_NOTES_SAMPLED]
    )
