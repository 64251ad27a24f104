"""A branch, local or remote, that holds facts which the default branch lacks.

A cloud agent pushes a branch of its own, and no other machine hears of what it learnt. Work that `sync` could
not save is parked under `memtend/unsaved/`, and is named too.

Remedy: `memtend sync --land BRANCH` brings it in. Delete a branch that is not wanted.

Bad, on a branch that nobody merges:

    - Payments go through Toss

Good, on the default branch:

    - Payments go through Toss
"""

import shlex
from collections.abc import Iterator

from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.git.branches import Branch, branch_of, default_branch, remote_of, side_branches
from memtend.git.drafts import changed_files
from memtend.model.finding import Skipped
from memtend.model.message import Message, listing
from memtend.model.wording import excerpt, quoted
from memtend.repo.branch_facts import unsaved_facts
from memtend.repo.roles import EVERY_ROLE

_MOST_BRANCHES = 50


def find(check: Check) -> Iterator[Problem | Skipped]:
    git = check.version.workspace.git
    if git is None or check.is_base:
        return
    current = branch_of(git)
    remote = remote_of(git, current)
    default = default_branch(git, remote, current)
    if default is None:
        return
    # The report tells elsewhere what the default branch itself has not pushed.
    branches = [
        branch
        for branch in side_branches(git, remote, default.commit)
        if branch.remote or not branch.name == current == default.name
    ]
    branches.sort(key=lambda branch: not branch.is_parked)
    for branch in branches[:_MOST_BRANCHES]:
        yield from (_parked if branch.is_parked else _unsaved)(check, branch, default)
    if rest := branches[_MOST_BRANCHES:]:
        yield Skipped(RULE.id, f"{len(rest):,} older branches were not looked at")


def _unsaved(check: Check, branch: Branch, default: Branch) -> Iterator[Problem]:
    if facts := unsaved_facts(check.version, branch.commit, default.commit):
        message = Message(
            "branch.message",
            branch=quoted(branch.shown),
            count=len(facts),
            default=quoted(default.shown),
            words=excerpt(facts[0].words),
        )
        remedy = Message("branch.remedy", command=f"`memtend sync --land {shlex.quote(branch.name)}`")
        yield Problem(facts[0].path, 0, 1, message, remedy, branch.shown, new=True)


def _parked(check: Check, branch: Branch, default: Branch) -> Iterator[Problem]:
    workspace = check.version.workspace
    fork = workspace.fork_point(branch.commit, default.commit) or default.commit
    if paths := [origin.path for origin in changed_files(workspace.required_git(), fork, branch.commit)]:
        message = Message("branch.parked", files=listing(paths, 3), branch=quoted(branch.shown))
        remedy = Message("branch.parked-remedy", command=f"`git merge {shlex.quote(branch.shown)}`")
        yield Problem(paths[0], 0, 1, message, remedy, branch.shown, new=True)


RULE = Rule(
    "unsaved-branch", "warning", __doc__, find, is_for_the_report=True, roles=EVERY_ROLE, find_at_start=find
)
