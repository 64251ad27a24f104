"""Where a clone stands: its branch, and the work that has not reached a commit or a remote."""

from memtend.git.branches import branch_of, default_branch, remote_of
from memtend.git.commits import reachable
from memtend.git.git import Git
from memtend.model.report_parts import SyncState

_SECONDS_TO_ASK = 3


def sync_state_of(git: Git) -> SyncState:
    changes = git.records("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    upstream = git.commit_id("@{upstream}") if git.commit_id("HEAD") else None
    remote_tips = git.output("for-each-ref", "--format=%(objectname)", "refs/remotes/").split()
    branch = branch_of(git)
    remote = remote_of(git, branch)
    default = default_branch(git, remote, branch) if remote else None
    is_aside = default is not None and bool(reachable(git, ["HEAD"], [default.commit], "-1"))
    return SyncState(
        branch=branch,
        unsaved=tuple(dict.fromkeys(record[3:] for record in changes)),
        unpushed=len(reachable(git, ["HEAD"], remote_tips)),
        behind=len(reachable(git, [upstream], ["HEAD"])) if upstream else 0,
        has_remote=remote is not None,
        stashes=len(git.output("stash", "list").splitlines()),
        not_on=default.name if default and is_aside else None,
    )


def remote_has_new_commits(git: Git) -> bool:
    """Ask the remote, briefly, whether the branch has commits there that this clone has not fetched."""
    branch = branch_of(git)
    remote, ref = (git.answer("config", f"branch.{branch}.{name}") for name in ("remote", "merge"))
    tip = (git.remote_refs(remote, _SECONDS_TO_ASK, ref) or {}).get(ref) if remote and ref else None
    return tip is not None and not git.is_ancestor(tip, "HEAD")
