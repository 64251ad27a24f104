"""Finds changes to the files of read-only collections."""

import shlex
from collections.abc import Iterator

from memtend.engine.check import Check
from memtend.engine.rule import Problem
from memtend.model.errors import UsageError
from memtend.parse.text import digest
from memtend.repo.version import Version


def changes_to_read_only(check: Check) -> Iterator[Problem]:
    """In a merge, what one side has already was judged there."""
    first, *others = check.previous
    for path in filter(check.config.is_read_only, check.version.changed_since(first)):
        now = _text(check.version, path)
        if all(_text(each, path) != now for each in (first, *others)) and _was_read_only(check, first, path):
            before = _text(first, path)
            deed = "deleted" if now is None else "added" if before is None else "changed"
            # It covers the new text, so the owner's leave for one change is no leave for the next.
            fingerprint = digest("read-only", path, str(now))
            base = first.snapshot.tips[0][:12]
            undo = f"git restore --source={base} --staged --worktree -- {shlex.quote(path)}"
            remedy = "Delete it" if before is None else f"Run `{undo}`"
            remedy += ", and propose the change to the owner."
            message = f"this file is read-only, and was {deed} (fingerprint {fingerprint})"
            yield Problem(
                path, _first_difference(before, now), 1, message, remedy, new=True, fingerprint=fingerprint
            )


def _was_read_only(check: Check, earlier: Version, path: str) -> bool:
    """The change that makes a file read-only may still write it."""
    try:
        return check.own_config(earlier).is_read_only(path)
    except UsageError:
        return True


def _text(version: Version, path: str) -> str | None:
    snapshot = version.snapshot
    if path not in snapshot.nodes:
        return None
    is_text = snapshot.is_file(path) and version.scan(path).is_text
    return version.text(path).content.rstrip() if is_text else snapshot.nodes[path].object_id


def _first_difference(before: str | None, now: str | None) -> int:
    old, new = ((each or "").split("\n") for each in (before, now))
    return next(
        (number for number, pair in enumerate(zip(old, new, strict=False), 1) if len(set(pair)) > 1),
        min(len(old) + 1, len(new)),
    )
