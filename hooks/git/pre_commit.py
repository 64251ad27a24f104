"""The commit gate, and `pre-commit run` by hand or in CI."""

from collections.abc import Mapping

from memtend.engine.checker import Checker
from memtend.model.finding import Result
from memtend.repo.workspace import Workspace

_STAGE = "This file has unstaged edits. If they mend it, `git add` it."


def check_commit(checker: Checker, environment: Mapping[str, str]) -> Result:
    workspace = checker.workspace
    # Git sets this for its commit hooks, and for nothing else that runs pre-commit.
    if "GIT_INDEX_FILE" in environment:
        return _with_unstaged_edits(checker.check(*workspace.next_commit()), workspace)

    from_ref = environment.get("PRE_COMMIT_FROM_REF")
    if not from_ref:
        return checker.check(workspace.worktree())
    fork = workspace.fork_point(from_ref, environment.get("PRE_COMMIT_TO_REF") or "HEAD")
    return checker.check(workspace.worktree(), [workspace.commit(fork or from_ref)])


def _with_unstaged_edits(result: Result, workspace: Workspace) -> Result:
    """Whoever mends a file and forgets to stage it would be told again to mend it."""
    paths = {each.path for each in result.findings if each.severity == "error" and not each.tolerated}
    edited = workspace.edited_since_staging(paths)
    findings = (
        each._replace(remedy=f"{each.remedy} {_STAGE}") if each.path in edited else each
        for each in result.findings
    )
    return result._replace(findings=tuple(findings))
