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
from memtend.model.finding import Result, Severity, Skipped, milder
from memtend.parse.file_kinds import format_of
from memtend.parse.paths import is_note
from memtend.reading.scan import text_at
from memtend.repo.version import Version

_MAX_VERSIONS = 200
_SIGNED = "(agent: "
"""What `remember` wrote is followed in any note. Other prose comes and goes too freely."""


def dropped_entries(checker: Checker, tip: Check, severity: Severity = "warning") -> Iterator[Result]:
    narrow, workspace = checker.with_rules(lambda rule: rule.judges == "history"), checker.workspace
    if narrow is None or not tip.bases:
        return
    git, commit, bases = (
        workspace.required_git(),
        tip.version.snapshot.tips[0],
        [each.tips[0] for each in tip.bases],
    )
    left_behind = abandoned_commits(git, commit)
    # A commit that was left behind may have lost an entry itself, past a skipped hook.
    left_behind += [
        each._replace(commit=parent)
        for each in left_behind
        if not each.is_amended
        for parent in _before_removals(
            git, commits_lacking(git, [each.commit], [commit, *bases]), tip.version
        )
    ]
    between = (
        Abandoned(each, False)
        for each in _before_removals(git, commits_lacking(git, [commit], bases), tip.version)
    )
    versions = [each for each in dict.fromkeys([*left_behind, *between]) if each.commit not in bases]
    for each in versions[:_MAX_VERSIONS]:
        # What was left behind is judged as one side of a merge. The other is what took its place.
        other = (
            workspace.commit(each.onto) if each.onto and git.commit_id(each.onto) else tip.version.snapshot
        )
        sides = (workspace.commit(each.commit), *[other] * (each in left_behind))
        found = narrow.judge(tip._replace(bases=sides, may_reword=each.is_amended)).findings
        lost = (
            one
            for one in found
            if one.new and (one.severity == "error" or (one.severity == "warning" and is_note(one.path)))
        )
        yield Result(tuple(one._replace(severity=milder(one.severity, severity)) for one in lost))
    if rest := versions[_MAX_VERSIONS:]:
        yield Result(
            skipped=(Skipped(ALL_RULES, f"{len(rest):,} older commits were not searched for lost entries"),)
        )


def _before_removals(git: Git, commits: Sequence[str], tip: Version) -> Iterator[str]:
    """Yield the parents of the commits that took out a line which the tip lacks too, the newest first."""
    options, config = ("--no-walk=unsorted", "-m", "--no-renames", "--diff-filter=MD"), tip.config
    changed = {file.path for each in walk(git, commits, *options, *FILES) for file in each.changed_files()}
    logs = changed if CONFIG_PATH in changed else filter(config.collections_of, changed)
    paths = [each for each in logs if format_of(each) != "other"]
    if notes := [each for each in changed if is_note(each) and each not in paths]:
        yield from _before_unsigning(git, commits, notes, tip)
    if not paths:
        return
    held = (each for each in tip.files if config.live_path(each) in paths or each in paths)
    kept = {line.strip() for each in held for line in text_at(tip.snapshot, each).split("\n")}
    for commit in walk(git, commits[::-1], *options, "-U0", paths=paths):
        if any(
            each.strip() not in kept
            for each in re.findall(r"(?m)^-(?!-- \"?(?:a/|\S+\.\w+$))(.*\w.*)", commit.diff)
        ):
            yield from commit.parents


def _before_unsigning(git: Git, commits: Sequence[str], notes: list[str], tip: Version) -> Iterator[str]:
    options = ("--no-walk=unsorted", "-m", "--no-renames", "-U0", "-G[(]agent: ")
    kept = cache(lambda: "".join(text_at(tip.snapshot, each) for each in notes))
    for commit in walk(git, commits[::-1], *options, paths=notes):
        taken_out = re.findall(rf"(?m)^-[-+* ]*(.*?){re.escape(_SIGNED)}", commit.diff)
        if any(each not in kept() for each in taken_out):
            yield from commit.parents
