"""The default branch, on which a memory counts as saved, and the branches beside it."""

from typing import NamedTuple

from memtend.git.git import Git

PARKED = "memtend/unsaved/"
"""What the names of the branches start with that hold work which could not be saved."""

USUAL_NAMES = ("main", "master")


class Branch(NamedTuple):
    name: str
    commit: str
    remote: str | None = None

    @property
    def shown(self) -> str:
        return f"{self.remote}/{self.name}" if self.remote else self.name

    @property
    def is_parked(self) -> bool:
        return self.name.startswith(PARKED)


def branch_of(git: Git) -> str | None:
    return git.output("branch", "--show-current").strip() or None


def remote_of(git: Git, branch: str | None) -> str | None:
    """Return the remote that a clone saves to: where `git push` goes, or else `origin`, or else the first."""
    remotes = git.output("remote").split()
    settings = (f"branch.{branch}.pushRemote", "remote.pushDefault", f"branch.{branch}.remote")
    chosen = [git.answer("config", setting) for setting in settings] if len(remotes) > 1 else []
    return next((name for name in (*chosen, "origin", *remotes) if name in remotes), None)


def default_branch(git: Git, remote: str | None, current: str | None) -> Branch | None:
    """Return the default branch as of the last fetch, or with no remote the clone's own."""
    prefix = _prefix(remote)
    tips = {branch.name: branch for branch in _listed(git, remote)}
    told = git.answer("symbolic-ref", "--quiet", f"{prefix}HEAD") if remote else None
    names = ((told or "").removeprefix(prefix), *USUAL_NAMES, current or "")
    return next((tips[name] for name in names if name in tips), None)


def side_branches(git: Git, remote: str | None, tip: str) -> list[Branch]:
    """Return the remote's and the clone's branches that have commits which a tip lacks, the newest first."""
    options = (f"--no-merged={tip}", "--sort=-committerdate")
    remotes = _listed(git, remote, *options) if remote else []
    pushed = {branch[:2] for branch in remotes}
    return [*(branch for branch in _listed(git, None, *options) if branch[:2] not in pushed), *remotes]


def _listed(git: Git, remote: str | None, *options: str) -> list[Branch]:
    prefix = _prefix(remote)
    lines = git.output("for-each-ref", "--format=%(objectname) %(refname)", *options, prefix).split("\n")
    refs = (line.split(" ") for line in lines if line)
    return [Branch(ref.removeprefix(prefix), tip, remote) for tip, ref in refs if ref != f"{prefix}HEAD"]


def _prefix(remote: str | None) -> str:
    return f"refs/remotes/{remote}/" if remote else "refs/heads/"
