"""Entries that neither a push's base nor its tip has: a commit between them had one, or a rebase dropped it.

Git runs no hook for a rebase, a reset or a revert. Each may have been meant, so at a gate these are warnings.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from memtend.config.settings import CONFIG_PATH
from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.engine.unread import ALL_RULES
from memtend.git.commits import FILES, walk
from memtend.git.git import Git
from memtend.git.outgoing import commits_lacking
from memtend.git.reflog import Abandoned, abandoned_commits
from memtend.model.finding import Finding, Result, Severity, Skipped, milder
from memtend.parse.file_kinds import format_of
from memtend.parse.paths import is_note
from memtend.reading.scan import text_at
from memtend.repo.version import Version

_MAX_VERSIONS = 200
_EACH_COMMIT = ("--no-walk=unsorted", "-m", "--no-renames")


def dropped_entries(checker: Checker, tip: Check, severity: Severity = "warning") -> Iterator[Result]:
    """Judge a tip against each version that may have had more, under the rules that compare versions."""
    narrow, workspace = checker.with_rules(lambda rule: rule.judges == "history"), checker.workspace
    if narrow is None or not tip.bases:
        return
    git = workspace.required_git()
    left_behind = _left_behind(git, tip)
    between = _before_removals(git, _commits_between(git, tip.version.snapshot.tips[0], tip), tip.version)
    earlier = dict.fromkeys([*left_behind, *(Abandoned(commit, False) for commit in between)])
    bases = {base.tips[0] for base in tip.bases}
    versions = [version for version in earlier if version.commit not in bases]
    for version in versions[:_MAX_VERSIONS]:
        sides = [workspace.commit(version.commit)]
        if version in left_behind:
            # It is judged as one side of a merge. The other is what took its place.
            onto = version.onto and git.commit_id(version.onto)
            sides.append(workspace.commit(onto) if onto else tip.version.snapshot)
        found = narrow.judge(tip._replace(bases=tuple(sides), may_reword=version.is_amended)).findings
        lost = filter(_is_a_loss, found)
        yield Result(tuple(loss._replace(severity=milder(loss.severity, severity)) for loss in lost))
    if rest := versions[_MAX_VERSIONS:]:
        reason = f"{len(rest):,} older commits were not searched for lost entries"
        yield Result(skipped=(Skipped(ALL_RULES, reason),))


def _is_a_loss(finding: Finding) -> bool:
    is_grave = finding.severity == "error" or (finding.severity == "warning" and is_note(finding.path))
    return finding.new and is_grave


def _commits_between(git: Git, commit: str, tip: Check, *more: str) -> list[str]:
    return commits_lacking(git, [commit], [*more, *(base.tips[0] for base in tip.bases)])


def _left_behind(git: Git, tip: Check) -> list[Abandoned]:
    commit = tip.version.snapshot.tips[0]
    abandoned = abandoned_commits(git, commit)
    # A commit that was left behind may have lost an entry itself, past a skipped hook.
    return abandoned + [
        end._replace(commit=parent)
        for end in abandoned
        if not end.is_amended
        for parent in _before_removals(git, _commits_between(git, end.commit, tip, commit), tip.version)
    ]


def _before_removals(git: Git, commits: Sequence[str], tip: Version) -> Iterator[str]:
    """Yield the parents of the commits that took out a line which the tip lacks too, the newest first."""
    edits = walk(git, commits, *_EACH_COMMIT, "--diff-filter=MD", *FILES)
    changed = {file.path for commit in edits for file in commit.changed_files()}
    collected = changed if CONFIG_PATH in changed else filter(tip.config.collections_of, changed)
    logs = [path for path in collected if format_of(path) != "other"]
    if notes := [path for path in changed if is_note(path) and path not in logs]:
        yield from _before_signed_lines_went(git, commits[::-1], notes, tip)
    if logs:
        yield from _before_lines_went(git, commits[::-1], logs, tip)


def _before_lines_went(git: Git, commits: Sequence[str], logs: list[str], tip: Version) -> Iterator[str]:
    held = (path for path in tip.files if tip.config.live_path(path) in logs or path in logs)
    kept = {line.strip() for path in held for line in text_at(tip.snapshot, path).split("\n")}
    for commit in walk(git, commits, *_EACH_COMMIT, "--diff-filter=MD", "-U0", paths=logs):
        taken_out = re.findall(r"(?m)^-(?!-- \"?(?:a/|\S+\.\w+$))(.*\w.*)", commit.diff)
        if any(line.strip() not in kept for line in taken_out):
            yield from commit.parents


def _before_signed_lines_went(
    git: Git, commits: Sequence[str], notes: list[str], tip: Version
) -> Iterator[str]:
    """Yield the parents of the commits that took out a signed line. Other prose comes and goes too freely."""
    kept = cache(lambda: "".join(text_at(tip.snapshot, path) for path in notes))
    for commit in walk(git, commits, *_EACH_COMMIT, "-U0", "-G[(]agent: ", paths=notes):
        if any(words not in kept() for words in re.findall(r"(?m)^-[-+* ]*(.*?)\(agent: ", commit.diff)):
            yield from commit.parents
