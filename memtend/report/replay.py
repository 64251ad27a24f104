"""What the commit gate would have said to past commits."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.engine.unread import ALL_RULES
from memtend.git.commits import walk
from memtend.git.snapshot import Snapshot
from memtend.leaks.credentials import without_credentials
from memtend.model.errors import UsageError
from memtend.model.finding import Finding, Result, Skipped, combined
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
    commits = list(_replayed(checker, last, strict=strict))
    skipped = [unread for commit in commits for unread in commit.skipped]
    if workspace.shallow:
        reason = "a shallow clone lacks the older commits. Run `git fetch --unshallow`"
        skipped.insert(0, Skipped("replay", reason))
    return Replay(commits, list(dict.fromkeys(skipped)))


def _replayed(checker: Checker, last: int, *, strict: bool) -> Iterator[Replayed]:
    workspace, today = checker.workspace, checker.worktree()
    commits = list(
        walk(workspace.required_git(), ["HEAD"], f"--max-count={last}", "--topo-order", "--reverse")
    )
    for commit in workspace.progress(commits, "commits"):
        if workspace.shallow and not commit.parents:
            continue
        result = _at_the_gate(
            checker, today.at_commit(commit.id), tuple(map(workspace.commit, commit.parents))
        )
        blocking = tuple(finding for finding in result.findings if finding.blocks(strict=strict))
        unread = tuple(skipped for skipped in result.skipped if skipped.rule == ALL_RULES)
        day = today.config.day_at(commit.authored)
        yield Replayed(commit.id, day, without_credentials(commit.subject), blocking, unread)
        workspace.drop_snapshots(but=commit.id)


def _at_the_gate(checker: Checker, version: Version, parents: tuple[Snapshot, ...]) -> Result:
    """Judge a commit's files under today's config, and its change to the config under its own."""
    results = []
    if of_files := checker.with_rules(lambda rule: rule.judges not in ("config", "remote")):
        results.append(of_files.gate(Check(version, parents)))
    if of_config := checker.with_rules(lambda rule: rule.cannot_be_loosened):
        # A config that this release cannot read says nothing of what was asked then.
        with suppress(UsageError):
            results.append(of_config.judge(Check(checker.version(version.snapshot), parents, frozenset())))
    return combined(results)
