"""Completes what `actions/checkout` left: by default one commit, and never one that a force push replaced."""

import base64
import re
from collections.abc import Iterable

from memtend.git.git import Git
from memtend.git.workspace import Workspace
from memtend.github.job import Job


def complete_checkout(workspace: Workspace, job: Job, commits: Iterable[str], default_branch: str) -> None:
    """Fetch the history, the default branch and some commits, as far as that can be done."""
    git = logged_in(workspace.required_git(), job)
    if workspace.shallow:
        git.fetch("--unshallow", "origin", git.commit_id("HEAD") or "HEAD")
    tracking = f"refs/remotes/origin/{default_branch}"
    if default_branch and git.commit_id(tracking) is None:
        git.fetch("origin", f"+refs/heads/{default_branch}:{tracking}")
    for commit in commits:
        if git.commit_id(commit) is None:
            git.fetch("origin", commit)
    workspace.shallow = git.answer("rev-parse", "--is-shallow-repository") == "true"


def logged_in(git: Git, job: Job) -> Git:
    """Return a git that sends the token to the job's own server, and to no other."""
    if not (job.token and re.fullmatch(r"https?://\S+", job.server_url)):
        return git
    login = base64.b64encode(f"x-access-token:{job.token}".encode()).decode()
    # The empty value drops a header that checkout stored.
    headers = ("", f"Authorization: Basic {login}")
    return git.with_settings([(f"http.{job.server_url}/.extraheader", header) for header in headers])
