"""Completes what `actions/checkout` left: by default one commit, and never one that a force push replaced."""

import base64
import re
from collections.abc import Iterable

from memtend.git.workspace import Workspace
from memtend.github.job import Job


def complete_checkout(workspace: Workspace, job: Job, commits: Iterable[str], default_branch: str) -> None:
    """Fetch the history, the default branch and some commits, as far as that can be done."""
    git = workspace.required_git()
    settings = list(_login(job))
    if workspace.shallow:
        git.fetch("--unshallow", "origin", git.commit_id("HEAD") or "HEAD", settings=settings)
    tracking = f"refs/remotes/origin/{default_branch}"
    if default_branch and git.commit_id(tracking) is None:
        git.fetch("origin", f"+refs/heads/{default_branch}:{tracking}", settings=settings)
    for commit in commits:
        if git.commit_id(commit) is None:
            git.fetch("origin", commit, settings=settings)
    workspace.shallow = git.answer("rev-parse", "--is-shallow-repository") == "true"


def _login(job: Job) -> Iterable[tuple[str, str]]:
    """Return the git settings that send the token to the job's own server, and to no other."""
    if not (job.token and re.fullmatch(r"https?://\S+", job.server_url)):
        return []
    login = base64.b64encode(f"x-access-token:{job.token}".encode()).decode()
    # The empty value drops a header that checkout stored.
    return [(f"http.{job.server_url}/.extraheader", value) for value in ("", f"Authorization: Basic {login}")]
