"""Plans an upgrade: the kit's changes are merged with the owner's, and a file where they clash is left."""

import re
from collections.abc import Container
from pathlib import Path
from typing import NamedTuple

from memtend.edit.saved_text import SavedText
from memtend.edit.writing import read_file
from memtend.git.git import Git
from memtend.model.plan import FileChange
from memtend.parse.text import decode
from memtend.setup.choices import Choices, Record
from memtend.setup.layouts import kit_files

_CLASH = re.compile(r"(?ms)^<<<<<<< yours\n.*?^>>>>>>> the kit's\n")


class Upgrade(NamedTuple):
    changes: list[FileChange]
    files: dict[str, str]
    """For the record. A file that clashes keeps its old text there, so the next run tells of it again."""
    clashes: dict[str, list[str]]
    account: list[str]


def plan_upgrade(git: Git, root: Path, record: Record, choices: Choices, keep: Container[str]) -> Upgrade:
    upgrade = Upgrade([], dict(record.files), {}, [])
    for path, new in kit_files(choices).items():
        old, file = record.files.get(path), root / path
        if old == new or file.is_symlink():
            continue
        content = read_file(root, path)
        if old is None and content is not None:
            continue
        if old is None or content is None or path in keep:
            upgrade.files[path] = new
            if old is None:
                upgrade.changes.append(FileChange(path, None, new.encode()))
            upgrade.account.append(f"{path}: {'added' if old is None else 'left as you have it'}")
            continue
        own = decode(content, "surrogateescape")
        merged = git.merged_text(own, old, new, labels=("yours", "before", "the kit's"))
        if clashes := _CLASH.findall(merged):
            upgrade.clashes[path] = clashes
            continue
        upgrade.files[path] = new
        upgrade.changes.append(
            FileChange(
                path,
                content,
                SavedText.of(content).with_lines(merged.removesuffix("\n").split("\n")).encoded(),
            )
        )
        upgrade.account.append(f"{path}: updated{'' if own == old else ', with your edits kept'}")
    return upgrade
