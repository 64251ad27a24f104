"""Keeps a rotation's plan until it is carried out, so that a rerun can finish the same one.

Planning anew loses no entry either. But it cannot tell which links to line numbers have been shifted already.
"""

import hashlib
import json
from pathlib import Path

from memtend.edit.writing import apply_plan, read_file
from memtend.model.plan import FileChange, Plan

_NAME = "rotation.json"


def carry_out(root: Path, plan: Plan, folder: Path | None) -> None:
    """`folder` is where the journal goes, if there is a place for it."""
    if folder is None or not plan:
        apply_plan(root, plan)
        return
    steps = [
        (path, _hash(expected), (content or b"").decode(errors="surrogateescape"))
        for path, expected, content in plan
    ]
    apply_plan(folder, (FileChange(_NAME, None, json.dumps(steps).encode()),))
    apply_plan(root, plan)
    (folder / _NAME).unlink()


def finish_interrupted(root: Path, folder: Path | None) -> bool:
    """Do nothing if the plan was not begun, or if one of its files has changed since."""
    journal = read_file(folder, _NAME) if folder else None
    if folder is None or journal is None:
        return False
    steps = json.loads(journal)
    planned = (
        FileChange(path, read_file(root, path), text.encode(errors="surrogateescape"))
        for path, _, text in steps
    )
    left = tuple(change for change in planned if change.expected != change.content)
    hashes = {path: expected for path, expected, _ in steps}
    can_finish = 0 < len(left) < len(steps) and all(
        _hash(each.expected) == hashes[each.path] for each in left
    )
    if can_finish:
        apply_plan(root, left)
    (folder / _NAME).unlink()
    return can_finish


def _hash(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()
