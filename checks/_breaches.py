"""The entries that break their collection's contract, for the two rules that report them."""

from collections.abc import Iterator

from memtend.engine.file import File
from memtend.engine.rule import NotJudged, Problem
from memtend.parse.file_kinds import format_of
from memtend.repo.collections import lacks_entries
from memtend.validation.contract import Breach


def as_problem(path: str, breach: Breach) -> Problem:
    is_whole_file = not breach.subject and breach.line == 1
    key = f"{breach.field} {breach.fault}"
    line = 0 if is_whole_file else breach.line
    return Problem(path, line, 1, breach.message, breach.remedy, key, breach.subject, cause=breach.message)


def without_entries(file: File, rule: str) -> Iterator[NotJudged]:
    """Say why a collection's file has no entries, or not all of them, to hold to its contract."""
    if file.path.endswith(".gitkeep"):
        return
    if format_of(file.path) == "other":
        yield NotJudged(rule, "only Markdown, JSON and JSONL have entries")
    elif lacks_entries(file.config, file.path, file.document):
        yield NotJudged(rule, "no entries of the shape that `entry` names")
    elif any(flaw.severity == "error" for flaw in file.document.flaws) and not file.check.run.reports_flaws:
        yield NotJudged(rule, "part of it does not parse. The `syntax` rule says where")
