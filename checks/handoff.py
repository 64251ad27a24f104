"""A finished task with no result, or a result with no evidence.

The next agent builds on "done". In collections with the schema `task` or `result`, a task is finished when
its status says so or it lies in a folder named `done`. A task that is pending for over a week goes to the
report.

Remedy: Write a `task_result` with the same `task_id`, and give a command's output, a commit or a file as its
`evidence`. memtend does not verify it. Putting the id in the file's name speeds up the check.

Bad:

    {"from":"codex","type":"task_result","task_id":"T7","status":"done","summary":"Fixed"}

Good:

    {"from":"codex","type":"task_result","task_id":"T7","status":"done","summary":"Fixed","evidence":"4f2a9c1"}
"""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property

from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped, Unset
from memtend.model.message import Message
from memtend.model.wording import excerpt
from memtend.repo.handoffs import IN_DONE, pending_tasks, records_in
from memtend.repo.version import Version

_LONGEST_WAIT_DAYS = 7
_MAX_SEARCHES_BY_NAME = 20
"""Each goes through every path, so with more it is cheaper to open every file once."""


def find(check: Check) -> Iterator[Problem | Skipped]:
    if any(collection.holds_handoffs for collection in check.config.collections):
        if check.is_at_a_gate and _takes_a_result_away(check):
            others = (path for path in check._replace(only=None).files if path not in (check.only or ()))
            yield from (problem for path in others for problem in _in_file(File(check, path)))
        yield from _overdue(check)
    else:
        yield Unset(RULE.id, "no collection has the schema `task` or `result`")


def _takes_a_result_away(check: Check) -> bool:
    version, paths = check.version, check.only or ()
    return any(
        _tasks_with_results(base, paths) - _tasks_with_results(version, paths) for base in check.base_versions
    )


def _in_file(file: File) -> Iterator[Problem]:
    path = file.path
    for _, record in records_in(file.version, [path]):
        name = excerpt(record.task_id)
        is_finished = not record.is_called_off and (record.is_finished or IN_DONE.search(path))
        if record.is_result and record.lacks_evidence:
            message = f"the result of {name} has no evidence"
            remedy = "Add `evidence`: a command with its output, a commit or a file."
            yield Problem(path, record.line, 1, message, remedy, f"evidence {name}")
        elif is_finished and not (record.is_result or file.check.shared(_Results).has(record.task_id)):
            message = f"the task {name} is finished, but has no result"
            remedy = "Write its `task_result`, with evidence. Or make it pending again."
            yield Problem(path, record.line, 1, message, remedy, f"result {name}")


def _overdue(check: Check) -> Iterator[Problem]:
    if check.today is None:
        return
    for path, task in pending_tasks(check.version):
        if task.day and (check.today - date.fromisoformat(task.day)).days > _LONGEST_WAIT_DAYS:
            message = Message("task.pending", task=excerpt(task.task_id), day=task.day)
            remedy = Message("task.pending-remedy")
            problem = Problem(path, task.line, 1, message, remedy, message, severity="warning")
            yield problem._replace(cause="pending", new=True, is_due=True)


class _Results:
    """Finds a task's result without opening every file: as a rule it is new, or is named like its task."""

    def __init__(self, check: Check) -> None:
        self._check, self._version, self._searches = check, check.version, 0

    def has(self, task_id: str) -> bool:
        if task_id in self._recent:
            return True
        self._searches += 1
        if self._searches <= _MAX_SEARCHES_BY_NAME:
            paths = self._version.snapshot.nodes
            likely = (path for path in paths if task_id in path or path.endswith(".jsonl"))
            if task_id in _tasks_with_results(self._version, likely):
                return True
        return task_id in self._all

    @cached_property
    def _recent(self) -> set[str]:
        changed = (path for earlier in self._check.previous for path in self._version.changed_since(earlier))
        return _tasks_with_results(self._version, changed)

    @cached_property
    def _all(self) -> set[str]:
        return _tasks_with_results(self._version, self._version.snapshot.nodes)


def _tasks_with_results(version: Version, paths: Iterable[str]) -> set[str]:
    """Return the ids of the tasks whose results are in some files."""
    return {record.task_id for _, record in records_in(version, paths) if record.is_result}


RULE = Rule("handoff", "error", __doc__, find, _in_file, find_at_start=_overdue)
