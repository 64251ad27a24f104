"""Reads each file once for all rules, on several cores where many are not in the cache."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from memtend.engine.context import Context
from memtend.engine.facts import Facts
from memtend.notes.roles import format_of

_FILES_WORTH_A_PROCESS = 100


def read_ahead(context: Context) -> None:
    """Whatever a helper fails to bring is read in the last step, so helpers only ever change the time."""
    if len(context.unsettled) >= 2 * _FILES_WORTH_A_PROCESS:
        _read_side_by_side(context)
    _read(context, context.workspace.progress(context.unsettled, "files"))


def _read_side_by_side(context: Context) -> None:
    from memtend.repo.forks import forked, usable_cores

    snapshot = context.snapshot
    # A log is left out, since the cache may have most of its pieces.
    by_blob = {
        snapshot.nodes[path].object_id: path for path in context.unsettled if format_of(path) != "jsonl"
    }
    unread = [path for path in by_blob.values() if not context.facts.has_scanned(snapshot, path)]
    processes = min(usable_cores(), len(unread) // _FILES_WORTH_A_PROCESS)
    if processes < 2:
        return
    own, *shares = (unread[start::processes] for start in range(processes))
    # Two processes cannot share one conversation with git. Each starts its own when it needs one.
    context.workspace.close()
    with forked([partial(_facts_of, context, share) for share in shares]) as results:
        _read(context, context.workspace.progress(own, "files"))
        for known in results:
            context.facts.adopt(known)


def _facts_of(context: Context, paths: list[str]) -> dict[str, Any]:
    facts = Facts(None)
    _read(context.but(facts=facts), paths)
    return facts.known


def _read(context: Context, paths: Iterable[str]) -> None:
    for path in paths:
        context.scan(path)
        context.content(path)
