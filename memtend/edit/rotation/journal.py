"""Keeps a rotation's plan until it is carried out, so that a rerun can finish it or take it back.

Planning anew loses no entry either. But it cannot tell which links to line numbers have been shifted already.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from memtend.edit.writing import apply_plan, read_file
from memtend.model.plan import FileChange, Plan

_NAME = "rotation.json"


class _Step(NamedTuple):
    path: str
    expected_hash: str | None
    planned: str
    expected: str | None = None
    """Left out for the live file, which is written last and so is never taken back."""
    leaving: Sequence[int] = ()
    """For the live file, the checksums of the lines that it loses."""


def carry_out(root: Path, plan: Plan, folder: Path | None) -> None:
    """Apply a plan that ends with the live file. The journal goes into `folder`, if there is one."""
    if folder is None or not plan:
        apply_plan(root, plan)
        return
    *others, live = plan
    leaving = sorted(_checksums(live.expected) - _checksums(live.content))
    steps = [
        *(
            _Step(path, _hash(old), _text(new), None if old is None else _text(old))
            for path, old, new in others
        ),
        _Step(live.path, _hash(live.expected), _text(live.content), leaving=leaving),
    ]
    apply_plan(folder, (FileChange(_NAME, None, json.dumps(steps).encode()),))
    apply_plan(root, plan)
    (folder / _NAME).unlink()


def finish_interrupted(root: Path, folder: Path | None) -> bool:
    """Finish the rotation that a journal describes, and tell whether it did.

    If a file has been edited since, take back what was written instead, so that planning starts afresh.
    """
    journal = read_file(folder, _NAME) if folder else None
    if folder is None or journal is None:
        return False
    steps = [_Step(*fields) for fields in json.loads(journal)]
    planned = (
        (step, FileChange(step.path, read_file(root, step.path), _bytes(step.planned))) for step in steps
    )
    left = [(step, change) for step, change in planned if change.expected != change.content]
    can_finish = 0 < len(left) < len(steps) and all(
        _hash(change.expected) == step.expected_hash for step, change in left
    )
    apply_plan(root, tuple(change for _, change in left) if can_finish else tuple(_undoing(root, steps)))
    (folder / _NAME).unlink()
    return can_finish


def _undoing(root: Path, steps: list[_Step]) -> Iterator[FileChange]:
    """Yield the changes that undo the steps which were made."""
    # An archive is taken back only while the live file has every line that was to leave it.
    *others, live = steps
    missing = set(live.leaving) - _checksums(read_file(root, live.path))
    has_moved = len(missing) * 2 >= len(live.leaving)
    for step in () if has_moved else others:
        now, planned = read_file(root, step.path), _bytes(step.planned)
        before = None if step.expected is None else _bytes(step.expected)
        if now and before and len(before.splitlines()) == len(planned.splitlines()):
            if (restored := _with_former_links(now, before, planned)) != now:
                yield FileChange(step.path, now, restored)
        elif now == planned and not missing:
            yield FileChange(step.path, now, before)


def _with_former_links(now: bytes, before: bytes, planned: bytes) -> bytes:
    """Undo the repointing of links in a note, and keep the edits that were made since."""
    pairs = zip(planned.splitlines(), before.splitlines(), strict=True)
    former = {new: old for new, old in pairs if new != old}
    # A note that still has an old link was not written.
    if not (set(former.values()) - set(former)).isdisjoint(now.splitlines()):
        return now
    lines = zip(now.splitlines(), now.splitlines(keepends=True), strict=True)
    return b"".join(former.get(line, line) + whole[len(line) :] for line, whole in lines)


def _checksums(content: bytes | None) -> set[int]:
    return set(map(crc32, (content or b"").splitlines()))


def _hash(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()


def _text(content: bytes | None) -> str:
    return (content or b"").decode(errors="surrogateescape")


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
