"""What the commit gate would have said to past commits."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.engine.unread import ALL_RULES
from memtend.git.commits import walk
from memtend.leaks.credentials import without_credentials
from memtend.model.errors import UsageError
from memtend.model.finding import Finding, Skipped
from memtend.repo.version import Version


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
    """Judge under today's config, the oldest commit first."""
    workspace, git = checker.workspace, checker.workspace.required_git()
    narrow = checker.with_rules(lambda rule: rule.judges not in ("config", "remote")) or checker
    commits = list(walk(git, ["HEAD"], f"--max-count={last}", "--topo-order", "--reverse"))
    for commit in workspace.progress(commits, "commits"):
        if workspace.shallow and not commit.parents:
            continue
        result = narrow.gate(Check(today.at_commit(commit.id), tuple(map(workspace.commit, commit.parents))))
        severities = ("error", "warning") if strict else ("error",)
        blocking = tuple(each for each in result.findings if each.new and each.severity in severities)
        day, skipped = (
            today.config.day_at(commit.authored),
            tuple(each for each in result.skipped if each.rule == ALL_RULES),
        )
        yield Replayed(commit.id, day, without_credentials(commit.subject), blocking, skipped)
        workspace.drop_snapshots(but=commit.id)
