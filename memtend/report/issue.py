"""Keeps exactly one Issue true."""

import re
from typing import TYPE_CHECKING, Literal, NamedTuple

from memtend.model.errors import ApiError, MemtendError
from memtend.report.render.language import Say, english

if TYPE_CHECKING:
    from memtend.github.api import GitHubRepo, Issue

MARKER = "<!-- memtend: patrol -->"
"""It opens the body, and is how every release finds the Issue again."""

_TITLE = "Memory maintenance is due"
_LABEL = "memtend"
_ALL_DONE = "Nothing is due any more. The patrol reopens this Issue when something is."

Deed = Literal["opened", "reopened", "edited", "unchanged", "closed", "none"]


class IssueOutcome(NamedTuple):
    deed: Deed
    issue: "Issue | None"


def keep_issue(
    repo: "GitHubRepo", body: str | None, *, may_close: bool, dry_run: bool, say: Say = english
) -> IssueOutcome:
    """With no body, nothing is due."""
    still_open = _own(repo, "open")
    issue = next(iter(still_open), None)
    if issue is None and body is not None:
        issue = next(reversed(_own(repo, "closed")), None)
    deed = _deed(issue, body)
    if deed == "closed" and not may_close:
        raise MemtendError(
            "a shallow clone cannot show that nothing is due, so the Issue stays open. "
            "Run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
        )
    if dry_run:
        return IssueOutcome(deed, issue)

    if issue is None:
        return IssueOutcome(deed, _opened(repo, say(_TITLE), body) if body else None)
    if body is None:
        repo.close(issue, say(_ALL_DONE))
    elif deed != "unchanged":
        repo.reword(issue, body)
    for twin in still_open[1:]:
        repo.close(twin, f"The patrol keeps one Issue, and that is #{issue.number}.")
    return IssueOutcome(deed, issue)


def _deed(issue: "Issue | None", body: str | None) -> Deed:
    if issue is None:
        return "none" if body is None else "opened"
    if body is None:
        return "closed"
    if not issue.is_open:
        return "reopened"
    return "unchanged" if _as_written(issue.body) == _as_written(body) else "edited"


def _opened(repo: "GitHubRepo", title: str, body: str) -> "Issue":
    try:
        return repo.create_issue(title, body, _LABEL)
    except ApiError as failure:
        # A gateway can fail after GitHub has made the Issue.
        try:
            return _own(repo, "open")[0]
        except (ApiError, IndexError):
            raise failure from None


def _own(repo: "GitHubRepo", state: Literal["open", "closed"]) -> "list[Issue]":
    return repo.own_issues(state, MARKER, _LABEL)


def _as_written(body: str) -> list[str]:
    """Ticking a box on GitHub edits the body, and can change its line endings."""
    return re.sub(r"(?m)^- \[[xX]\]", "- [ ]", body).strip().splitlines()
