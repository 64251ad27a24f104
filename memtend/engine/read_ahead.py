"""Reads each file once for all rules, on several cores where much is not in the cache."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from memtend.cache.reader import CachedReader
from memtend.memory.version import Context
from memtend.model.errors import UnreadableError
from memtend.notes.file_kinds import format_of

_TASKS_WORTH_A_PROCESS = 100
_FEW_LOGS = 5

_Task = Callable[[Context], None]


def read_ahead(context: Context) -> None:
    """Whatever a helper fails to bring is read afterwards, so helpers only ever change the time."""
    snapshot, facts = context.snapshot, context.facts
    unread = [path for path in context.unsettled if not facts.has_scanned(snapshot, path)]
    logs = [path for path in unread if format_of(path) == "jsonl"]
    by_blob = {snapshot.nodes[path].object_id: path for path in unread if format_of(path) != "jsonl"}
    _share(context, [partial(_read_file, path) for path in by_blob.values()], "files")
    # Only the outermost progress is shown, and of a few logs it is the pieces that take the time.
    for path in context.workspace.progress(logs, "logs") if len(logs) > _FEW_LOGS else logs:
        with suppress(UnreadableError):
            pieces = facts.unread_pieces(snapshot, path)
            _share(context, [partial(_read_piece, path, *each) for each in pieces], "pieces of a log")
        _read_file(path, context)
    for path in context.workspace.progress(context.unsettled, "files"):
        _read_file(path, context)


def _share(context: Context, tasks: Sequence[_Task], unit: str) -> None:
    if len(tasks) < 2 * _TASKS_WORTH_A_PROCESS:
        return

    from memtend.repo.forks import forked, usable_cores

    processes = min(usable_cores(), len(tasks) // _TASKS_WORTH_A_PROCESS)
    own, *shares = (tasks[start::processes] for start in range(processes))
    # Two processes cannot share one conversation with git. Each starts its own when it needs one.
    context.workspace.close()
    with forked([partial(_facts_of, context, share) for share in shares]) as results:
        for task in context.workspace.progress(own, unit):
            task(context)
        for known in results:
            context.facts.adopt(known)


def _facts_of(context: Context, tasks: Sequence[_Task]) -> dict[str, Any]:
    uncached = context.but(facts=CachedReader(None))
    for task in tasks:
        task(uncached)
    return uncached.facts.known


def _read_file(path: str, context: Context) -> None:
    context.scan(path)
    context.content(path)


def _read_piece(path: str, key: str, piece: bytes, context: Context) -> None:
    context.facts.content_of_piece(key, piece, context.reading(path))
