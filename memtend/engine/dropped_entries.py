"""Entries that neither a push's base nor its tip has: a commit between them had one, or a rebase dropped it.

Git runs no hook for a rebase or a revert. Either may have been meant, so at a gate these are warnings.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.memory.collections import append_only_files
from memtend.model.finding import Result, Severity, milder
from memtend.model.regex import regex
from memtend.repo.commits import walk
from memtend.repo.git import Git
from memtend.repo.outgoing import commits_lacking

_MAX_VERSIONS = 10
_MAX_REFLOG = 100
_END_OF_REBASE = regex(r"\(finish\)|finished:")


def dropped_entries(checker: Checker, tip: Check, severity: Severity = "warning") -> Iterator[Result]:
    narrow, workspace = checker.keeping(lambda rule: rule.judges == "history"), checker.workspace
    logs = append_only_files(tip.version)
    if narrow is None or not tip.bases:
        return
    git, commit, bases = (
        workspace.required_git(),
        tip.version.snapshot.tips[0],
        [each.tips[0] for each in tip.bases],
    )
    sent = commits_lacking(git, [commit], bases)
    rebased = [each for each in _before_rebases(git, commit, {*sent, *bases}) if each not in bases]
    # For the facts in notes, a rebase is a merge of what the branch was and what it was put on.
    for version in rebased[:_MAX_VERSIONS]:
        found = narrow.judge(tip._replace(bases=(workspace.commit(version), *tip.bases[:1]))).findings
        lost = (each for each in found if each.severity == "error" and each.new and each.path not in logs)
        yield Result(tuple(each._replace(severity=severity) for each in lost))
    versions = dict.fromkeys([*rebased, *_before_removals(git, sent, logs)] if logs else ())
    for version in [each for each in versions if each not in bases][:_MAX_VERSIONS]:
        found = narrow.judge(tip._replace(bases=(workspace.commit(version),))).findings
        yield Result(
            tuple(
                each._replace(severity=milder(each.severity, severity))
                for each in found
                if each.new and each.path in logs
            )
        )


def _before_rebases(git: Git, tip: str, recent: set[str]) -> Iterator[str]:
    for branch in git.output("for-each-ref", "--format=%(refname)", "--points-at", tip, "refs/heads").split():
        for newer, older in pairwise(walk(git, [branch], "--walk-reflogs", f"-{_MAX_REFLOG}")):
            if newer.id in recent and _END_OF_REBASE.search(newer.reflog):
                yield older.id


def _before_removals(git: Git, commits: Sequence[str], logs: Sequence[str]) -> Iterator[str]:
    """Yield the parents of the commits that took lines out of a log, the newest first."""
    for commit in walk(
        git, commits[::-1], "--no-walk=unsorted", "-m", "--numstat", "--no-renames", paths=logs
    ):
        if any(commit.lines_taken_out().values()):
            yield from commit.parents
