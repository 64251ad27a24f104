"""Finds tasks' results without opening every file, as a rule: a result is new, or is named like its task."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from memtend.engine.context import Context
from memtend.notes.handoffs import Handoff

_MAX_SEARCHES_BY_NAME = 20
"""Each goes through every path, so with more it is cheaper to open every file once."""

Placed = tuple[str, Handoff]


class HandoffBook:
    def __init__(self, context: Context) -> None:
        self._context, self._searches = context, 0
        self._changes = (
            {base: context.changed_since(base) for base in context.previous} if context.bases else {}
        )
        changed = (path for paths in self._changes.values() for path in paths)
        self.recent = list(records_in(context, dict.fromkeys([*context.unsettled, *changed])))
        self._answered = _answered(self.recent)

    @cached_property
    def paths(self) -> list[str]:
        collections = (each for each in self._context.config.collections if each.holds_handoffs)
        return list(dict.fromkeys(path for each in collections for path in self._context.held_by(each)))

    def has_result(self, task_id: str) -> bool:
        if task_id in self._answered:
            return True
        self._searches += 1
        if self._searches <= _MAX_SEARCHES_BY_NAME:
            likely = (path for path in self.paths if task_id in path or path.endswith(".jsonl"))
            if task_id in _answered(records_in(self._context, likely)):
                return True
        return task_id in self._all_answered

    def has_lost_a_result(self) -> bool:
        before = (_answered(records_in(base, paths)) for base, paths in self._changes.items())
        return not all(self.has_result(task_id) for each in before for task_id in each)

    @cached_property
    def _all_answered(self) -> set[str]:
        self._answered = _answered(records_in(self._context, self.paths))
        return self._answered


def records_in(context: Context, paths: Iterable[str]) -> Iterator[Placed]:
    for path in filter(context.snapshot.is_file, paths):
        if any(each.holds_handoffs for each in context.config.collections_of(path)):
            yield from ((path, each) for each in context.content(path).handoffs)


def _answered(records: Iterable[Placed]) -> set[str]:
    return {each.task_id for _, each in records if each.is_result}
