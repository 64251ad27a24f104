"""One round of the patrol. What goes into the Issue is what someone can act on, and so make go away."""

from datetime import date
from typing import NamedTuple

from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.git.git import Git
from memtend.git.sync_state import branch_of
from memtend.github.job import MAKE_PRIVATE, Job
from memtend.model.errors import RefusedError
from memtend.model.finding import Result
from memtend.report.issue import MARKER, IssueOutcome, keep_issue
from memtend.report.render.issue import issue_body
from memtend.report.render.language import speaking
from memtend.report.render.markdown import line_links
from memtend.report.report import in_rule_order
from memtend.report.since_checkup import judge_since_checkup


class Round(NamedTuple):
    result: Result
    body: str | None
    outcome: IssueOutcome

    @property
    def account(self) -> str:
        deed, issue = self.outcome
        if deed == "none":
            return "Nothing is due, and no Issue is open."
        state = "is up to date" if deed == "unchanged" else f"is {deed}"
        return f"Issue #{issue.number} {state}: {issue.url}" if issue else f"An Issue {state}."


def patrol(checker: Checker, job: Job, today: date | None, *, dry_run: bool) -> Round:
    workspace, repo = checker.workspace, job.api()
    branch, revision = _watched(workspace.required_git(), repo.default_branch)
    check = checker.dated(workspace.commit(revision), today)
    if check.config.visibility != "any" and repo.is_public():
        raise RefusedError(f"{repo.name} is public, so nothing was posted. {MAKE_PRIVATE}")
    result, body, say = patrol_findings(checker, check), None, speaking(check.config.language)
    if result.findings:
        # A link to the commit would change the body at every push.
        link = line_links(repo.web_url, branch, check.version.snapshot.nodes)
        body = issue_body(MARKER, result.findings, link, checker.require, say)
    return Round(
        result, body, keep_issue(repo, body, may_close=not workspace.shallow, dry_run=dry_run, say=say)
    )


def _watched(git: Git, default_branch: str) -> tuple[str, str]:
    """The one Issue is about the default branch, also when the patrol is started by hand on another."""
    branch, tracking = branch_of(git), f"refs/remotes/origin/{default_branch}"
    if branch != default_branch and git.commit_id(tracking):
        return default_branch, tracking
    return branch or default_branch, "HEAD"


def patrol_findings(checker: Checker, check: Check) -> Result:
    """A selection that was made for the gates names no care, and must not switch all of it off."""
    care = [rule.id for rule in checker.rules if rule.is_only_due]
    if checker.select and not set(care) & set(checker.select):
        checker = checker._replace(select=(*checker.select, *care))
    result = judge_since_checkup(checker, check)
    pressing = (
        each
        for each in result.findings
        if (each.new or each.is_leak) and (each.is_due or each.severity == "error")
    )
    asked_apart = {rule.id for rule in checker.rules if rule.judges == "remote"}
    skipped = tuple(each for each in result.skipped if each.rule not in asked_apart)
    return result._replace(findings=in_rule_order(checker, pressing), skipped=skipped)
