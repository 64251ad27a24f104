"""Settles the conflicts that git has left in a memory's files."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from memtend.edit.merging.files import Contents, merged_file
from memtend.edit.merging.joining import CannotMergeError
from memtend.edit.writing import read_file
from memtend.model.errors import UnreadableError
from memtend.model.plan import FileChange
from memtend.parse.conflicts import find_conflicts, is_conflict_marker
from memtend.parse.text import Text, decode
from memtend.repo.facts import holds_facts
from memtend.repo.version import Version


def settled_conflicts(version: Version) -> Iterator[FileChange]:
    """Yield the merge of each unmerged file of the working tree, unless someone has begun to settle it."""
    git, root = version.workspace.required_git(), version.workspace.root
    stages: dict[str, dict[str, str]] = defaultdict(dict)
    for record in git.records("ls-files", "-z", "--unmerged"):
        details, _, path = record.partition("\t")
        _, blob, stage = details.split()
        stages[path][stage] = blob
    for path, blobs in stages.items():
        if version.has_file(path) and holds_facts(version, path):
            with suppress(CannotMergeError, UnreadableError):
                contents = Contents(*(git.blob(blobs[stage]) if stage in blobs else b"" for stage in "123"))
                if _is_as_git_left_it(on_disk := read_file(root, path) or b"", contents):
                    yield FileChange(path, on_disk, merged_file(version, path, contents))


def _is_as_git_left_it(content: bytes, contents: Contents) -> bool:
    text = Text(decode(content, "surrogateescape"))
    _, ours, theirs = sides = [decode(side, "surrogateescape") for side in contents]
    if not (ours and theirs) and text.content == ours + theirs:
        return True
    known = {line for side in sides for line in side.split("\n")}
    return bool(find_conflicts(text)) and all(
        line in known or not line or is_conflict_marker(line) for line in text.lines
    )
