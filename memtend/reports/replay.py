"""What the commit gate would have said to past commits."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memtend.engine.run import Checker
from memtend.leaks.credentials import without_credentials
from memtend.memory.version import Context
from memtend.model.finding import Finding, Skipped

_OF_THE_CONFIG = ("loosened-config", "unmatched-glob", "public-repo")


class Replayed(NamedTuple):
    commit: str
    day: date
    subject: str
    blocking: tuple[Finding, ...]
    skipped: tuple[Skipped, ...]


def replay(checker: Checker, today: Context, last: int, *, strict: bool) -> Iterator[Replayed]:
    """Judge under today's config, the oldest commit first.

    A leak counts only against the commit that brought it: with the gate, it would not have been there later.
    """
    workspace, git = checker.workspace, checker.workspace.required_git()
    narrow = checker.narrowed_to(each for each in checker.gate_ids if each not in _OF_THE_CONFIG) or checker
    options = (f"--max-count={last}", "--topo-order", "--reverse", "-z", "--format=%H %P%x1f%at%x1f%s")
    for record in workspace.progress(git.records("log", *options, "HEAD", "--"), "commits"):
        lineage, timestamp, subject = record.split("\x1f", 2)
        commit, *parents = lineage.split()
        if workspace.shallow and not parents:
            continue
        context = today.but(snapshot=workspace.commit(commit), bases=tuple(map(workspace.commit, parents)))
        result = narrow.judge(context)
        severities = ("error", "warning") if strict else ("error",)
        blocking = tuple(each for each in result.findings if each.new and each.severity in severities)
        day = today.config.day_at(int(timestamp))
        skipped = tuple(each for each in result.skipped if each.rule == "all")
        yield Replayed(commit, day, without_credentials(subject), blocking, skipped)
        workspace.forget_commits(but=commit)
