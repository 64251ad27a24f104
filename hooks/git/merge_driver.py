"""The merge driver, which git calls for each note or log that both sides changed."""

from contextlib import suppress
from pathlib import Path

from memtend.config.settings import FORGOTTEN_PATH
from memtend.edit.merging.commits import merge_commits
from memtend.edit.merging.files import Contents, merged_file
from memtend.edit.merging.joining import CannotMergeError
from memtend.edit.merging.mending import without_forgotten
from memtend.edit.saved_text import SavedText
from memtend.engine.checker import Checker
from memtend.model.errors import RefusedError
from memtend.model.finding import Splice
from memtend.parse.core_block import core_block_lines
from memtend.reading.scan import text_at
from memtend.repo.facts import holds_facts
from memtend.repo.version import Version
from memtend.setup.merge_driver import CONFLICT, NOT_MEMORY


def merge_in_place(checker: Checker, path: str, base: Path, ours: Path, theirs: Path) -> int:
    """Write the merge over our version, and return the exit code. On a failure, nothing is written."""
    sides = list(map(checker.workspace.commit, checker.workspace.parents))
    version = checker.version(sides[0])
    if not holds_facts(version, path):
        return NOT_MEMORY
    try:
        content = merged_file(version, path, Contents(*(file.read_bytes() for file in (base, ours, theirs))))
    except CannotMergeError:
        return CONFLICT
    forgotten = "\n".join(text_at(side, FORGOTTEN_PATH) for side in sides)
    merge = without_forgotten(version.with_files({FORGOTTEN_PATH: forgotten.encode(), path: content}), [path])
    ours.write_bytes(_with_core_memory_made_anew(checker, merge, path))
    return 0


def _with_core_memory_made_anew(checker: Checker, merge: Version, path: str) -> bytes:
    """Return a file with the block that the whole merge has. In a rebase, git names no other side."""
    content, block = merge.snapshot.read(path), core_block_lines(merge.text(path))
    if block and len(sides := checker.workspace.parents) == 2:
        with suppress(RefusedError):
            whole = merge.at_commit(merge_commits(checker, sides[0], sides[1], "Merge")).text(path)
            lines = tuple(whole.lines[line - 1] for line in core_block_lines(whole))
            return SavedText.of(content).edited([Splice(block[0], len(block), lines)]).encoded()
    return content
