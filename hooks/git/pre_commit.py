"""The commit gate, and `pre-commit run` by hand or in CI."""

from collections.abc import Mapping

from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.git.commits import walk
from memtend.git.snapshot import Snapshot
from memtend.git.workspace import Workspace
from memtend.model.finding import Result, combined, milder

_STAGE_THE_EDITS = "This file has unstaged edits. If they mend it, `git add` it."


def check_commit(checker: Checker, environment: Mapping[str, str]) -> Result:
    """Judge the index at a commit, and otherwise the working tree, against pre-commit's refs if any."""
    workspace = checker.workspace
    # Git sets this for its commit hooks, and for nothing else that runs pre-commit.
    if "GIT_INDEX_FILE" in environment:
        index, parents = workspace.next_commit()
        result = _rejudged_if_amending(checker, index, checker.check(index, parents))
        return _with_unstaged_edits(result, workspace)

    from_ref = environment.get("PRE_COMMIT_FROM_REF")
    if not from_ref:
        return checker.check(workspace.worktree())
    fork = workspace.fork_point(from_ref, environment.get("PRE_COMMIT_TO_REF") or "HEAD")
    return checker.check(workspace.worktree(), [workspace.commit(fork or from_ref)])


def _rejudged_if_amending(checker: Checker, index: Snapshot, result: Result) -> Result:
    """If an unpushed commit is being amended, judge losses against its parents instead.

    What only that commit has may be corrected, and dropping it is a warning.
    """
    workspace, history_checker = checker.workspace, checker.with_rules(lambda rule: rule.judges == "history")
    history_findings = [
        finding for finding in result.findings if history_checker and finding.rule in history_checker.select
    ]
    if history_checker is None or not history_findings or len(workspace.parents) != 1:
        return result

    from memtend.git.processes import is_within_an_amend

    git, head = workspace.required_git(), workspace.parents[0]
    if not (is_within_an_amend() and not git.output("for-each-ref", "--contains", head, "refs/remotes/")):
        return result
    version, earlier = checker.version(index), next(walk(git, [head], "-1")).parents
    dropped = history_checker.judge(Check(version, (workspace.commit(head),), may_reword=True)).findings
    results = [result.without({finding.fingerprint for finding in history_findings})]
    if earlier:
        results.append(history_checker.judge(Check(version, tuple(map(workspace.commit, earlier)))))
    warnings = tuple(finding._replace(severity=milder(finding.severity, "warning")) for finding in dropped)
    return combined([*results, Result(warnings)])


def _with_unstaged_edits(result: Result, workspace: Workspace) -> Result:
    """Add a reminder to stage a file that has an error in the index and has been edited since."""
    paths = {
        finding.path for finding in result.findings if finding.severity == "error" and not finding.tolerated
    }
    edited = workspace.edited_since_staging(paths)
    return result.with_advice(_STAGE_THE_EDITS, lambda finding: finding.path in edited)
