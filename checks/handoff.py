"""A finished task with no result, or a result with no evidence.

The next agent builds on "done". If nothing shows that it is, the fault is found much later, by someone else.

It applies to the collections whose schema is `task` or `result`. A task is finished when it lies in a folder
named `done`, or its status says so. Its result is the record with `type: task_result` and the same `task_id`.
`evidence` is a command with its output, a commit or a file. A task that has been pending for over a week goes
to the report.

Bad:

    {"from":"codex","type":"task_result","task_id":"T7","status":"done","summary":"Fixed"}

Good:

    {"from":"codex","type":"task_result","task_id":"T7","status":"done","summary":"Fixed","evidence":"4f2a9c1"}
"""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property

from memtend.engine.rule import Problem, Rule
from memtend.memory.version import Context
from memtend.model.finding import Skipped, Unset
from memtend.model.regex import regex
from memtend.model.wording import excerpt
from memtend.notes.handoffs import Handoff

_IN_DONE = regex(r"(?i)(?:^|/)(?:done|completed?|finished|완료|完了)/")
_LONGEST_WAIT_DAYS = 7

_MAX_SEARCHES_BY_NAME = 20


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


def find(context: Context) -> Iterator[Problem | Skipped]:
    if not any(each.holds_handoffs for each in context.config.collections):
        yield Unset(RULE.id, "no collection has the schema `task` or `result`")
        return
    book = HandoffBook(context)
    if not context.is_brief:
        yield from _faults(context, book)
    if context.today is not None:
        yield from _overdue(context, book, context.today)


def _faults(context: Context, book: HandoffBook) -> Iterator[Problem]:
    # Without a base, nothing tells which results have gone since a task was last looked at.
    is_whole_check = not context.bases and context.only is None
    records: Iterable[Placed] = book.recent
    if is_whole_check or (not context.is_base and book.has_lost_a_result()):
        records = records_in(context, filter(context.config.includes, book.paths))
    for path, record in records:
        name = excerpt(record.task_id)
        if record.is_result and record.lacks_evidence:
            message = f"the result of {name} has no evidence"
            remedy = "Add `evidence`: a command with its output, a commit or a file."
            yield Problem(path, record.line, 1, message, remedy, f"evidence {name}")
        elif not record.is_result and _is_finished(path, record) and not book.has_result(record.task_id):
            message = f"the task {name} is finished, but has no result"
            remedy = "Write its `task_result`, with evidence. Or make it pending again."
            yield Problem(path, record.line, 1, message, remedy, f"result {name}")


def _overdue(context: Context, book: HandoffBook, today: date) -> Iterator[Problem]:
    def holds_tasks(path: str) -> bool:
        return any(each.schema and each.schema.name == "task" for each in context.config.collections_of(path))

    waiting = (path for path in book.paths if not _IN_DONE.search(path) and holds_tasks(path))
    for path, task in records_in(context, waiting):
        is_pending = not (task.is_result or task.is_finished or task.is_called_off)
        if is_pending and task.day and (today - date.fromisoformat(task.day)).days > _LONGEST_WAIT_DAYS:
            message = f"the task {excerpt(task.task_id)} has been pending since {task.day}"
            remedy = "Finish it, hand it to another agent, or set its status to `cancelled`."
            problem = Problem(
                path, task.line, 1, message, remedy, message, severity="warning", cause="pending"
            )
            yield problem._replace(new=True, is_due=True)


def _is_finished(path: str, task: Handoff) -> bool:
    return not task.is_called_off and (task.is_finished or bool(_IN_DONE.search(path)))


"""Each goes through every path, so with more it is cheaper to open every file once."""


def records_in(context: Context, paths: Iterable[str]) -> Iterator[Placed]:
    for path in filter(context.snapshot.is_file, paths):
        if any(each.holds_handoffs for each in context.config.collections_of(path)):
            yield from ((path, each) for each in context.content(path).handoffs)


def _answered(records: Iterable[Placed]) -> set[str]:
    return {each.task_id for _, each in records if each.is_result}


RULE = Rule("handoff", "error", __doc__, find)
