"""Where a clone stands: its branch, and the work that has not reached a commit or a remote."""

from memtend.git.commits import reachable
from memtend.git.git import Git
from memtend.model.report_parts import SyncState

_SECONDS_TO_ASK = 3


def sync_state_of(git: Git) -> SyncState:
    changes = git.records("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    upstream = git.commit_id("@{upstream}") if git.commit_id("HEAD") else None
    remote_tips = git.output("for-each-ref", "--format=%(objectname)", "refs/remotes/").split()
    return SyncState(
        branch=branch_of(git),
        unsaved=tuple(dict.fromkeys(record[3:] for record in changes)),
        unpushed=len(reachable(git, ["HEAD"], remote_tips)),
        behind=len(reachable(git, [upstream], ["HEAD"])) if upstream else 0,
        has_remote=bool(git.output("remote").strip()),
        has_upstream=upstream is not None,
        stashes=len(git.output("stash", "list").splitlines()),
    )


def branch_of(git: Git) -> str | None:
    return git.output("branch", "--show-current").strip() or None


def remote_has_new_commits(git: Git) -> bool:
    """Ask the remote, briefly, whether the branch has commits there that this clone has not fetched."""
    branch = branch_of(git)
    remote, ref = (git.answer("config", f"branch.{branch}.{name}") for name in ("remote", "merge"))
    tip = (git.remote_refs(remote, _SECONDS_TO_ASK, ref) or {}).get(ref) if remote and ref else None
    return tip is not None and git.answer("merge-base", "--is-ancestor", tip, "HEAD") is None
