"""Pushes work that cannot be saved to a branch of its own, so that it outlives a sandbox."""

import secrets

from memtend.git.branches import PARKED
from memtend.git.drafts import commit_of
from memtend.git.git import Git
from memtend.repo.branch_facts import unsaved_facts
from memtend.repo.version import Version
from memtend.sync.remote import Remote

PARKING_SETTING = "memtend.parking"


def park(git: Git, remote: Remote, commit: str, *, dry_run: bool) -> str:
    """Push a commit to this clone's own branch for that, and return its name. A leak is refused."""
    branch = git.answer("config", "--local", PARKING_SETTING) or PARKED + secrets.token_hex(4)
    parked, tree = remote.tip_of(branch), git.output("rev-parse", f"{commit}^{{tree}}").strip()
    if parked and git.answer("rev-parse", f"{parked}^{{tree}}") == tree:
        return f"{remote.name}/{branch}"
    if parked and not git.is_ancestor(parked, commit):
        commit = commit_of(git, tree, [commit, parked], "Park what could not be saved")
    remote.judge(commit, branch)
    if not dry_run:
        git.output("config", "--local", PARKING_SETTING, branch)
        remote.push(commit, branch)
    return f"{remote.name}/{branch}"


def clear_parking(version: Version, remote: Remote) -> None:
    """Delete this clone's parked branch, once the default branch has had every fact of it."""
    git = version.workspace.required_git()
    branch = git.answer("config", "--local", PARKING_SETTING)
    if branch is None or remote.tip is None:
        return
    parked = remote.tip_of(branch)
    if parked and branch.startswith(PARKED) and not unsaved_facts(version, parked, remote.tip):
        remote.delete(branch)
    # What is left there stays as it is, and is named in every report.
    git.output("config", "--local", "--unset", PARKING_SETTING)
