"""The patrol, which keeps one Issue open for as long as there is something that someone can act on."""

import re
from datetime import date
from typing import TYPE_CHECKING, Literal, NamedTuple

from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.git.branches import branch_of
from memtend.git.git import Git
from memtend.github.job import MAKE_PRIVATE, Job
from memtend.model.errors import ApiError, MemtendError, RefusedError
from memtend.model.finding import Result
from memtend.model.message import Message, translated
from memtend.model.report_parts import Checkup
from memtend.report.render.issue import MARKER, issue_body
from memtend.report.render.markdown import line_links
from memtend.report.report import errors_in, in_rule_order, judge_since_checkup, report_of

# That module needs the `github` extra.
if TYPE_CHECKING:
    from memtend.github.api import GitHubRepo, Issue

_LABEL = "memtend"

Deed = Literal["opened", "reopened", "edited", "unchanged", "closed", "none"]


class IssueOutcome(NamedTuple):
    deed: Deed
    issue: "Issue | None"


class Round(NamedTuple):
    result: Result
    body: str | None
    """None if nothing is due."""
    outcome: IssueOutcome

    @property
    def account(self) -> str:
        deed, issue = self.outcome
        if deed == "none":
            return "Nothing is due, and no Issue is open."
        state = "is up to date" if deed == "unchanged" else f"is {deed}"
        return f"Issue #{issue.number} {state}: {issue.url}" if issue else f"An Issue {state}."


def patrol(checker: Checker, job: Job, today: date | None, *, dry_run: bool) -> Round:
    """Judge the default branch, and open, edit or close the Issue to match."""
    workspace, repo = checker.workspace, job.api()
    branch, revision = _watched(workspace.required_git(), repo.default_branch)
    check = checker.check_on_day(workspace.commit(revision), today)
    if check.config.visibility != "any" and repo.is_public():
        raise RefusedError(f"{repo.name} is public, so nothing was posted. {MAKE_PRIVATE}")
    result, body = _pressing(checker, check), None
    if result.findings:
        report = report_of(checker, check, result)._replace(checkup=Checkup(errors_in(result.findings)))
        # A link to the commit would change the body at every push.
        link = line_links(repo.web_url, branch, check.version.snapshot.nodes)
        body = issue_body(report, link, checker.require)
    outcome = _keep_issue(repo, body, check.config.language, may_close=not workspace.shallow, dry_run=dry_run)
    return Round(result, body, outcome)


def _watched(git: Git, default_branch: str) -> tuple[str, str]:
    """Return the branch to judge and its revision: the default branch, even if another is checked out."""
    branch, tracking = branch_of(git), f"refs/remotes/origin/{default_branch}"
    if branch != default_branch and git.commit_id(tracking):
        return default_branch, tracking
    return branch or default_branch, "HEAD"


def _pressing(checker: Checker, check: Check) -> Result:
    """Return the errors and the upkeep that are new since the last check-up, and the leaks of any age."""
    # A selection that was made for the gates names no upkeep, and must not switch all of it off.
    upkeep = [rule.id for rule in checker.rules if rule.is_for_the_report]
    if checker.select and set(upkeep).isdisjoint(checker.select):
        checker = checker._replace(select=(*checker.select, *upkeep))
    result = judge_since_checkup(checker, check)
    pressing = (
        finding
        for finding in result.findings
        if (finding.new or finding.is_leak) and (finding.is_due or finding.severity == "error")
    )
    # The patrol has asked GitHub itself whether the repo is public.
    of_remotes = {rule.id for rule in checker.rules if rule.judges == "remote"}
    skipped = tuple(skip for skip in result.skipped if skip.rule not in of_remotes)
    return result._replace(findings=in_rule_order(checker, pressing), skipped=skipped)


def _keep_issue(
    repo: "GitHubRepo", body: str | None, language: str, *, may_close: bool, dry_run: bool
) -> IssueOutcome:
    """Make the patrol's one Issue have a body, or with no body close it."""
    still_open = repo.own_issues("open", MARKER, _LABEL)
    issue = next(iter(still_open), None)
    if issue is None and body is not None:
        issue = next(reversed(repo.own_issues("closed", MARKER, _LABEL)), None)
    deed = _deed(issue, body)
    if deed == "closed" and not may_close:
        raise MemtendError(
            "a shallow clone cannot show that nothing is due, so the Issue stays open. "
            "Run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
        )
    if dry_run:
        return IssueOutcome(deed, issue)

    if issue is None:
        title = translated(Message("issue.title"), language)
        return IssueOutcome(deed, _open_issue(repo, title, body) if body else None)
    if body is None:
        repo.close(issue, translated(Message("issue.all-done"), language))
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
    return "unchanged" if _unticked_lines(issue.body) == _unticked_lines(body) else "edited"


def _open_issue(repo: "GitHubRepo", title: str, body: str) -> "Issue":
    try:
        return repo.create_issue(title, body, _LABEL)
    except ApiError as failure:
        # A gateway can fail after GitHub has made the Issue.
        try:
            return repo.own_issues("open", MARKER, _LABEL)[0]
        except (ApiError, IndexError):
            raise failure from None


def _unticked_lines(body: str) -> list[str]:
    # Ticking a box on GitHub edits the body, and can change its line endings.
    return re.sub(r"(?m)^- \[[xX]\]", "- [ ]", body).strip().splitlines()
