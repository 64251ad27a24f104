"""Which agents a repo's files show to be in use."""

import posixpath

from memtend.agents.facts import AGENTS, CLAUDE_INDEX, HERMES_MEMORY, OPENCLAW_SIGNS
from memtend.agents.own_settings import auto_memory_folders
from memtend.agents.tree import Tree
from memtend.git.snapshot import join
from memtend.model.regex import regex
from memtend.parse.file_kinds import is_archived

_OF_CLAUDE = regex(r"(?i)memor(?:y|ies)|기억|메모리|記憶|记忆|(?:^|/)\.?claude")
_A_POINTER = regex(r"(?m)^\s*[-*] .*\]\(([^()#]+\.md)\)")
_A_MEMORYS_TYPE = regex(r"(?m)^\s*type: *(?:user|feedback|project|reference)\b")
_BACKUP = regex(r"(?i)(?:^|/)[._]?(?:backups?|snapshots?|백업|バックアップ|备份)/")


def agents_in_use(tree: Tree) -> list[str]:
    found = {name for name, agent in AGENTS.items() if tree.matching(agent.signs)}
    if "openclaw" in found and not tree.matching(r"\.codex/.+|AGENTS\.override\.md"):
        found.discard("codex")
    if is_hermes_home(tree):
        found = found - (set() if tree.matching(r"AGENTS\.md") else {"openclaw"}) | {"hermes"}
    if any(is_hermes_home(tree, each) for each in tree.folders_with("SOUL.md")):
        found.add("hermes")
    if openclaw_workspaces(tree):
        found.add("openclaw")
    if claude_indexes(tree) and "letta" not in found:
        found.add("claude")
    return [name for name in AGENTS if name in found]


def is_hermes_home(tree: Tree, folder: str = "") -> bool:
    return bool(tree.matching(r"SOUL\.md", folder) and tree.matching(HERMES_MEMORY, folder))


def openclaw_workspaces(tree: Tree) -> list[str]:
    """Return those below the root."""
    folders = dict.fromkeys([*tree.folders_with("SOUL.md"), *tree.folders_with("HEARTBEAT.md")])
    return [each for each in folders if not (is_archived(f"{each}/") or is_hermes_home(tree, each))]


def claude_indexes(tree: Tree) -> list[str]:
    """The nearest comes first."""
    folders = [*[""] * bool(tree.snapshot.file_at(CLAUDE_INDEX)), *tree.folders_with(CLAUDE_INDEX)]
    own = (
        join(folder, CLAUDE_INDEX)
        for folder in sorted(folders, key=lambda each: (each.count("/") + bool(each), each))
        if _holds_auto_memory(tree, folder)
        and not tree.matching(OPENCLAW_SIGNS, folder)
        and not (posixpath.basename(folder) == "memories" and is_hermes_home(tree, posixpath.dirname(folder)))
    )
    return [path for path in own if not (is_archived(path) or _BACKUP.search(path))]


def _holds_auto_memory(tree: Tree, folder: str) -> bool:
    """Any folder can hold a copy. Its name, Claude's settings or the notes that it lists show that."""
    if not folder or _OF_CLAUDE.search(folder):
        return True
    listed = _A_POINTER.findall(tree.text(join(folder, CLAUDE_INDEX)))[:5]
    is_named = any(
        each.replace("\\", "/").rstrip("/").endswith(f"/{folder}") for each in auto_memory_folders(tree)
    )
    return is_named or any(_A_MEMORYS_TYPE.search(tree.front_matter(join(folder, each))) for each in listed)
