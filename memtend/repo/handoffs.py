"""The tasks that agents hand to each other, and their results."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from memtend.model.regex import regex
from memtend.parse.entries import Entry
from memtend.parse.fields import Aliases
from memtend.parse.status import day_of, text_of
from memtend.repo.collections import contracts_of, entries_in, paths_held_by
from memtend.repo.version import Version

IN_DONE = regex(r"(?i)(?:^|/)(?:done|completed?|finished|완료|完了)/")

_FINISHED = regex(
    r"(?i)(?:done|completed?|finished|closed|resolved|완료|完了|完成)(?!.*(?:예정|안|않|予定|ない|前))"
)
_CALLED_OFF = regex(r"(?i)(?:cancel|dropped|withdrawn|rejected|취소|中止|取消)")
_NO_EVIDENCE = regex(
    r"(?i)[\W_]*(?:none|n/?a|null|tbd|todo|done|ok|yes|true|false|verified|checked|tested|(?:it )?works"
    r"|trust me|see above|completed?|success(?:ful)?|passed"
    r"|(?:없|완료|확인|성공|なし|完了|確認|成功)\w{0,5})?[\W_]*"
)


class Handoff(NamedTuple):
    line: int
    task_id: str
    is_result: bool
    is_finished: bool
    is_called_off: bool
    lacks_evidence: bool
    day: str
    """As YYYY-MM-DD, or empty."""


class Pending(NamedTuple):
    path: str
    task: Handoff

    @property
    def owner(self) -> str | None:
        """The agent in whose inbox it lies."""
        inbox = re.search(r"(?:^|/)inbox(?:es)?/(?!pending/)([^/]+)/", self.path)
        return inbox[1].casefold() if inbox else None


def pending_tasks(version: Version) -> Iterator[Pending]:
    """Yield the tasks that are neither finished nor called off."""
    collections = (
        collection
        for collection in version.config.collections
        if collection.schema and collection.schema.name == "task"
    )
    paths = dict.fromkeys(path for collection in collections for path in paths_held_by(version, collection))
    for path, task in records_in(version, (path for path in paths if not IN_DONE.search(path))):
        if not (task.is_result or task.is_finished or task.is_called_off):
            yield Pending(path, task)


def records_in(version: Version, paths: Iterable[str]) -> Iterator[tuple[str, Handoff]]:
    """Yield the tasks and results in some files, each with its path."""
    for path in filter(version.snapshot.is_file, paths):
        for shape, schema, _ in contracts_of(version.config, path):
            if schema and schema.name in ("task", "result"):
                for entry in entries_in(version.config, path, version.document(path), shape):
                    if record := _handoff_in(
                        entry, version.config.aliases, is_result=schema.name == "result"
                    ):
                        yield path, record


def _handoff_in(entry: Entry, aliases: Aliases, *, is_result: bool) -> Handoff | None:
    """Read an entry that has a `task_id`. `is_result` says that its collection holds only results."""
    if not (task_id := text_of(entry, "task_id", aliases)):
        return None
    status = text_of(entry, "status", aliases)
    return Handoff(
        entry.line,
        task_id,
        is_result or text_of(entry, "type", aliases) == "task_result",
        bool(_FINISHED.match(status)),
        bool(_CALLED_OFF.match(status)),
        not any(_is_evidence(value) for _, value in entry.fields(["evidence"])),
        str(day_of(entry, aliases) or ""),
    )


def _is_evidence(value: Any) -> bool:
    """Tell whether a value says more than "done". A command counts only with what it printed."""
    if isinstance(value, list):
        return any(map(_is_evidence, value))
    if not isinstance(value, dict):
        return not _NO_EVIDENCE.fullmatch(str(value))
    rest = [part for key, part in value.items() if key not in ("command", "cmd", "type", "kind")]
    if value.get("command") or value.get("cmd"):
        return any(part not in (None, "", [], {}) for part in rest)
    return any(map(_is_evidence, rest))
