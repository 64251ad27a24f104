"""Which files are the memory's. A sync commits those, and a branch that changes only memory may land."""

import posixpath
from collections.abc import Iterator, Sequence

from memtend.agents.protocols import IN_THE_REPO
from memtend.config.settings import CONFIG_PATH, KIT_RECORD_PATH, RECORD_PATHS
from memtend.git.commits import FILES, walk
from memtend.git.drafts import changed_files
from memtend.parse.core_block import core_block_lines
from memtend.parse.file_kinds import format_of, is_a_tools_file, is_among_memories, is_entry_file
from memtend.repo.core_memory import block_holders, outdated_blocks
from memtend.repo.log import log_of
from memtend.repo.of_the_kit import files_written_by_the_kit
from memtend.repo.references.resolve import Resolver
from memtend.repo.roles import MEMORY
from memtend.repo.served import SCOPE_FILE
from memtend.repo.version import Version
from memtend.setup.mcp_server import MCP_FILES
from memtend.setup.plugins import HERMES_FOLDER
from memtend.setup.pre_commit import PRE_COMMIT_PATH
from memtend.setup.survey import is_source_code

_CHANGED_BY_A_SET_UP = (
    *IN_THE_REPO.values(),
    *MCP_FILES.values(),
    PRE_COMMIT_PATH,
    ".gitattributes",
    ".gitignore",
)
_KEPT_FOR_THE_MEMORY = (".gitkeep", SCOPE_FILE)
_ATTACHING = ("image", "link", "tag", "wikilink")
_PLAIN_FILE = "100644"


def own_files(version: Version, earlier: Version, changed: Sequence[str]) -> list[str]:
    """Return those of some changed paths that are memory, its set-up, or attached to its notes."""
    config, set_up = version.config, {CONFIG_PATH, *files_written_by_the_kit(version)}
    set_up.update(collection.schema.name for collection in config.collections if collection.schema)
    if KIT_RECORD_PATH in changed:
        set_up.update(_CHANGED_BY_A_SET_UP)
    own = {
        path
        for path in changed
        if path in set_up
        or path.startswith((".memtend/", f"{HERMES_FOLDER}/"))
        or _is_memory(version if path in version.snapshot.nodes else earlier, path)
    }
    if len(own) < len(changed):
        own.update([file for path in own for file in _attached_to(version, path)])
    return [path for path in changed if path in own]


def code_in_commits(version: Version, commit: str, pushed: str | None) -> list[str]:
    """Return the files, other than the memory's, that the commits after a pushed one change."""
    revisions = [commit, f"^{pushed}"] if pushed else [commit]
    commits = walk(version.workspace.required_git(), revisions, *FILES, "-c", "--no-renames")
    changed = sorted({file.path for commit in commits for file in commit.changed_files()})
    own = set(own_files(version, version, changed))
    return [path for path in changed if path not in own]


def beyond_memory(before: Version, commit: str) -> list[str]:
    """Return the paths that a commit changes since a version, and that are more than memory."""
    git, after = before.workspace.required_git(), before.at_commit(commit)
    instructions, found = set(files_written_by_the_kit(before)), []
    for old, new in changed_files(git, before.snapshot.tips[0], commit).values():
        for version, file in ((before, old), (after, new)):
            if file is None:
                continue
            if is_entry_file(file.path) or file.path in instructions:
                is_plain = _differs_only_in_core_memory(before, after, file.path)
            else:
                is_plain = _is_memory(version, file.path) and not _may_steer_a_program(version, file.path)
            if not is_plain or file.mode != _PLAIN_FILE:
                found.append(file.path)
    return list(dict.fromkeys(found))


def _is_memory(version: Version, path: str) -> bool:
    config = version.config
    is_a_record = format_of(path) != "other" and bool(config.collections_of(path))
    is_kept_for_it = posixpath.basename(path) in _KEPT_FOR_THE_MEMORY
    return path in RECORD_PATHS or (
        config.includes(path) and (version.role(path) in MEMORY or is_a_record or is_kept_for_it)
    )


def _may_steer_a_program(version: Version, path: str) -> bool:
    """Tell a file like `requirements.txt` or `.cursorrules` from a note, although both are prose."""
    if version.config.collections_of(path) or posixpath.basename(path) in _KEPT_FOR_THE_MEMORY:
        return False
    return is_a_tools_file(path) or (format_of(path) == "other" and not is_among_memories(path))


def _attached_to(version: Version, path: str) -> Iterator[str]:
    for reference in version.references(path) if version.has_file(path) else ():
        target = version.shared(Resolver).target(path, reference) if reference.syntax in _ATTACHING else None
        if target and version.config.includes(target) and not is_source_code(target):
            yield target


def _differs_only_in_core_memory(before: Version, after: Version, path: str) -> bool:
    """Tell whether a file has changed only in its block, and that block is what the pinned facts make."""
    if path not in (holders := block_holders(after)):
        return False
    is_made_by_hand = any(block.path == path for block in outdated_blocks(after, holders, [path]))
    return not is_made_by_hand and _outside_core_memory(before, path) == _outside_core_memory(after, path)


def _outside_core_memory(version: Version, path: str) -> list[str]:
    text = log_of(version, path).text
    block = core_block_lines(text)
    return [line for number, line in enumerate(text.lines, 1) if line.strip() and number not in block]
