"""Which files are the memory's. A sync commits those, and a branch that changes only memory may land."""

import posixpath
from collections.abc import Iterator, Sequence

from memtend.agents.protocols import SETTINGS_FILES
from memtend.config.settings import CONFIG_PATH, KIT_RECORD_PATH, RECORD_PATHS
from memtend.git.drafts import changed_files
from memtend.parse.core_block import core_block_lines
from memtend.parse.file_kinds import format_of, is_entry_file
from memtend.repo.log import log_of
from memtend.repo.of_the_kit import files_written_by_the_kit
from memtend.repo.references.resolve import Resolver
from memtend.repo.roles import MEMORY
from memtend.repo.served import SCOPE_FILE
from memtend.repo.version import Version
from memtend.setup.mcp_server import MCP_FILES
from memtend.setup.pre_commit import PRE_COMMIT_PATH

_CHANGED_BY_A_SET_UP = (
    *SETTINGS_FILES.values(),
    *MCP_FILES.values(),
    PRE_COMMIT_PATH,
    ".gitattributes",
    ".gitignore",
)
_PLAIN_FILE = "100644"


def own_files(version: Version, earlier: Version, changed: Sequence[str]) -> list[str]:
    """Return those of some changed paths that are memory, its set-up, or pictures that its notes show."""
    config, set_up = version.config, {CONFIG_PATH, *files_written_by_the_kit(version)}
    set_up.update(collection.schema.name for collection in config.collections if collection.schema)
    if KIT_RECORD_PATH in changed:
        set_up.update(_CHANGED_BY_A_SET_UP)
    own = {
        path
        for path in changed
        if path in set_up
        or path.startswith(".memtend/")
        or _is_memory(version if path in version.snapshot.nodes else earlier, path)
    }
    if len(own) < len(changed):
        own.update([picture for path in own for picture in _embedded_in(version, path)])
    return [path for path in changed if path in own]


def beyond_memory(before: Version, commit: str) -> list[str]:
    """Return the paths that a commit changes since a version, and that are more than memory."""
    git, after = before.workspace.required_git(), before.at_commit(commit)
    instructions, found = set(files_written_by_the_kit(before)), []
    for old, new in changed_files(git, before.snapshot.tips[0], commit).values():
        for version, file in ((before, old), (after, new)):
            if file is None:
                continue
            if is_entry_file(file.path) or file.path in instructions:
                is_plain = _outside_core_memory(before, file.path) == _outside_core_memory(after, file.path)
            else:
                is_plain = _is_memory(version, file.path)
            if not is_plain or file.mode != _PLAIN_FILE:
                found.append(file.path)
    return list(dict.fromkeys(found))


def _is_memory(version: Version, path: str) -> bool:
    config = version.config
    is_a_record = format_of(path) != "other" and bool(config.collections_of(path))
    is_kept_for_it = posixpath.basename(path) in (".gitkeep", SCOPE_FILE)
    return path in RECORD_PATHS or (
        config.includes(path) and (version.role(path) in MEMORY or is_a_record or is_kept_for_it)
    )


def _embedded_in(version: Version, path: str) -> Iterator[str]:
    for reference in version.references(path) if version.has_file(path) else ():
        if reference.syntax in ("image", "wikilink"):
            yield from filter(None, [version.shared(Resolver).target(path, reference)])


def _outside_core_memory(version: Version, path: str) -> list[str]:
    text = log_of(version, path).text
    block = core_block_lines(text)
    return [line for number, line in enumerate(text.lines, 1) if line.strip() and number not in block]
