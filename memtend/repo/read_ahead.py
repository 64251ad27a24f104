"""Reads each file once for all rules, on several cores where much is not in the cache."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from memtend.cache.reader import CachedReader
from memtend.model.errors import UnreadableError
from memtend.parse.file_kinds import format_of
from memtend.repo.version import Version

_TASKS_WORTH_A_PROCESS = 100
_FEW_LOGS = 5

_Task = Callable[[Version], None]


def read_files(version: Version, paths: Sequence[str]) -> None:
    """Whatever a helper fails to bring is read afterwards, so helpers only ever change the time."""
    snapshot, reader = version.snapshot, version.reader
    unread = [path for path in paths if not reader.has_scanned(snapshot, path)]
    logs = [path for path in unread if format_of(path) == "jsonl"]
    by_blob = {snapshot.nodes[path].object_id: path for path in unread if format_of(path) != "jsonl"}
    _share(version, [partial(_read_file, path) for path in by_blob.values()], "files")
    # Only the outermost progress is shown, and of a few logs it is the pieces that take the time.
    for path in version.workspace.progress(logs, "logs") if len(logs) > _FEW_LOGS else logs:
        with suppress(UnreadableError):
            pieces = reader.unread_pieces(snapshot, path) if version.has_file(path) else []
            _share(version, [partial(_read_piece, path, *each) for each in pieces], "pieces of a log")
        _read_file(path, version)
    for path in version.workspace.progress(paths, "files"):
        _read_file(path, version)


def _share(version: Version, tasks: Sequence[_Task], unit: str) -> None:
    if len(tasks) < 2 * _TASKS_WORTH_A_PROCESS:
        return

    from memtend.git.forks import forked, usable_cores

    processes = min(usable_cores(), len(tasks) // _TASKS_WORTH_A_PROCESS)
    own, *shares = (tasks[start::processes] for start in range(processes))
    # Two processes cannot share one conversation with git. Each starts its own when it needs one.
    version.workspace.close()
    with forked([partial(_read_apart, version, share) for share in shares]) as results:
        for task in version.workspace.progress(own, unit):
            task(version)
        for known in results:
            version.reader.adopt(known)


def _read_apart(version: Version, tasks: Sequence[_Task]) -> dict[str, Any]:
    uncached = Version(version.workspace, version.snapshot, version.config, CachedReader(None))
    for task in tasks:
        task(uncached)
    return uncached.reader.known


def _read_file(path: str, version: Version) -> None:
    version.scan(path)
    if version.role(path) != "vendored" and version.has_file(path):
        version.content(path)


def _read_piece(path: str, key: str, piece: bytes, version: Version) -> None:
    version.reader.content_of_piece(key, piece, version.reading(path))
