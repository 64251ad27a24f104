"""Answers a prompt without git, the config or a parser, for as long as no file has changed.

A hook that has opened the memory leaves a record in the git directory: the index, what it knows of the agent,
and the size and times of every file and folder that those follow from. If anything differs, or the record
cannot be read, there is no answer here, and the prompt's hook opens the memory itself.
"""

import json
import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from memtend.hooks.agent.conversation import Conversation, checksum, git_folder_above, keep_newest
from memtend.hooks.agent.hook import Hook
from memtend.hooks.agent.recalling import Reader, facts_for
from memtend.search.index import DAMAGE, Index

_RECORDS_KEPT = 10
_VARIABLES = ("GIT_", "MEMTEND_", "HOME", "USERPROFILE", "XDG_CONFIG_HOME", "TZ")
_NEED_THE_MEMORY = ("to-brief", "to-restore", "read-outside")
_SECOND = 10**9
# A file's time comes from a clock that ticks seldom, and some file systems round it to seconds.
_TICK, _COARSE_TICK = _SECOND // 50, 2 * _SECOND

_Stamp = tuple[int, ...]


class Record(NamedTuple):
    reader: Reader
    index_file: str
    """It is empty if the config wants no facts with a prompt."""
    tree: str
    """The digest of the files that the index has to be up to date with."""
    today: str
    lasts: tuple[float, float]
    """From when to when, in seconds, it is that day."""
    watched: list[str]
    stamp: int = 0


def answer_if_prepared(hook: Hook) -> str | None:
    with suppress(*DAMAGE):
        record = current_record(hook)
        if record is None:
            return None
        if any(map(Conversation.of(hook, record.reader.notes_folder).noted, _NEED_THE_MEMORY)):
            return None
        if not record.index_file:
            return ""
        with Index(record.index_file, date.fromisoformat(record.today)) as index:
            if index.is_at(record.tree):
                return facts_for(hook, record.reader, index)
    return None


def current_record(hook: Hook) -> Record | None:
    """Return the record for calls like this one, if all that it follows from is as it was."""
    with suppress(*DAMAGE), open(_file_for(hook), "rb") as file:
        # Git, too, trusts no repo of another user's.
        if sys.platform != "win32" and os.fstat(file.fileno()).st_uid != os.geteuid():
            return None
        reader, *rest = json.load(file)
        record = Record(Reader(*reader), *rest)
        is_usable = record.lasts[0] <= time.time() < record.lasts[1] and (
            not record.index_file or os.path.exists(record.index_file)
        )
        if is_usable and hash(_stamps(record.watched)) == record.stamp:
            return record
    return None


def save(hook: Hook, record: Record, git_folder: str, read_since: int) -> None:
    """Leave a record, unless a file may have changed since it was read. `read_since` is in nanoseconds."""
    stamps = _stamps(record.watched)
    if not all(_is_older(stamp, read_since) for stamp in stamps):
        return
    with suppress(*DAMAGE):
        path = _file_for(hook)
        if os.path.realpath(path).startswith(os.path.realpath(git_folder) + os.sep):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(draft := f"{path}-{os.getpid()}", "w", encoding="ascii") as file:
                file.write(json.dumps(record._replace(stamp=hash(stamps))))
            os.replace(draft, path)
            keep_newest(os.path.dirname(path), _RECORDS_KEPT)


def _file_for(hook: Hook) -> str:
    """Name a record after all that it depends on and that is in no file."""
    folders = [os.path.realpath(folder) for folder in hook.folders()]
    variables = sorted(f"{name}={os.environ[name]}" for name in os.environ if name.startswith(_VARIABLES))
    options = str(sorted(hook.options.items()))
    name = checksum(os.path.realpath(__file__), sys.version, hook.agent, options, *folders, *variables)
    return os.path.join(git_folder_above(folders[0]), "memtend", "prepared", name)


def _stamps(paths: Iterable[str]) -> tuple[_Stamp, ...]:
    """Return what changes whenever a file is written, or a folder gains or loses a name."""
    stamps: list[_Stamp] = []
    for path in paths:
        try:
            status = os.stat(path)
        except OSError:
            stamps.append(())
        else:
            stamps.append((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
    return tuple(stamps)


def _is_older(stamp: _Stamp, moment: int) -> bool:
    if not stamp:
        return True
    # On Windows, the second time is that of the file's creation.
    changed = max(stamp[:2]) if sys.platform == "win32" else stamp[1]
    return changed < moment - (_TICK if changed % _SECOND else _COARSE_TICK)
