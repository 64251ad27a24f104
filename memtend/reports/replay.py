"""What the commit gate would have said to past commits."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.leaks.credentials import without_credentials
from memtend.memory.version import Version
from memtend.model.errors import UsageError
from memtend.model.finding import Finding, Skipped


class Replayed(NamedTuple):
    commit: str
    day: date
    subject: str
    blocking: tuple[Finding, ...]
    skipped: tuple[Skipped, ...]


class Replay(NamedTuple):
    commits: list[Replayed]
    """The oldest first."""
    skipped: list[Skipped]


def replay_last(checker: Checker, last: int, *, strict: bool) -> Replay:
    workspace = checker.workspace
    if not (workspace.required_git() and workspace.parents):
        raise UsageError("there is no commit to replay.")
    commits = list(replay(checker, checker.worktree(), last, strict=strict))
    shallow = Skipped("replay", "a shallow clone lacks the older commits. Run `git fetch --unshallow`")
    skipped = [*[shallow] * workspace.shallow, *(each for one in commits for each in one.skipped)]
    return Replay(commits, list(dict.fromkeys(skipped)))


def replay(checker: Checker, today: Version, last: int, *, strict: bool) -> Iterator[Replayed]:
    """Judge under today's config, the oldest commit first.

    A leak counts only against the commit that brought it: with the gate, it would not have been there later.
    """
    workspace, git = checker.workspace, checker.workspace.required_git()
    narrow = checker.keeping(lambda rule: rule.judges not in ("config", "remote")) or checker
    options = (f"--max-count={last}", "--topo-order", "--reverse", "-z", "--format=%H %P%x1f%at%x1f%s")
    for record in workspace.progress(git.records("log", *options, "HEAD", "--"), "commits"):
        lineage, timestamp, subject = record.split("\x1f", 2)
        commit, *parents = lineage.split()
        if workspace.shallow and not parents:
            continue
        result = narrow.judge(Check(today.at_commit(commit), tuple(map(workspace.commit, parents))))
        severities = ("error", "warning") if strict else ("error",)
        blocking = tuple(each for each in result.findings if each.new and each.severity in severities)
        day = today.config.day_at(int(timestamp))
        skipped = tuple(each for each in result.skipped if each.rule == "all")
        yield Replayed(commit, day, without_credentials(subject), blocking, skipped)
        workspace.forget_commits(but=commit)
