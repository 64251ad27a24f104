"""The commit gate, and `pre-commit run` by hand or in CI."""

from collections.abc import Mapping

from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.git.snapshot import Snapshot
from memtend.git.workspace import Workspace
from memtend.model.finding import Result, combined, milder

_STAGE = "This file has unstaged edits. If they mend it, `git add` it."


def check_commit(checker: Checker, environment: Mapping[str, str]) -> Result:
    workspace = checker.workspace
    # Git sets this for its commit hooks, and for nothing else that runs pre-commit.
    if "GIT_INDEX_FILE" in environment:
        index, parents = workspace.next_commit()
        return _with_unstaged_edits(_if_amending(checker, index, checker.check(index, parents)), workspace)

    from_ref = environment.get("PRE_COMMIT_FROM_REF")
    if not from_ref:
        return checker.check(workspace.worktree())
    fork = workspace.fork_point(from_ref, environment.get("PRE_COMMIT_TO_REF") or "HEAD")
    return checker.check(workspace.worktree(), [workspace.commit(fork or from_ref)])


def _if_amending(checker: Checker, index: Snapshot, result: Result) -> Result:
    """What only an unpushed commit has may be corrected by amending it. To drop it there is a warning."""
    workspace, of_history = checker.workspace, checker.with_rules(lambda rule: rule.judges == "history")
    about_history = [each for each in result.findings if of_history and each.rule in of_history.select]
    if of_history is None or not about_history or len(workspace.parents) != 1:
        return result

    from memtend.git.commits import walk
    from memtend.git.processes import is_within_an_amend

    git, head = workspace.required_git(), workspace.parents[0]
    if not (is_within_an_amend() and not git.output("for-each-ref", "--contains", head, "refs/remotes/")):
        return result
    version, earlier = checker.version(index), next(walk(git, [head], "-1")).parents
    dropped = of_history.judge(Check(version, (workspace.commit(head),), may_reword=True)).findings
    return combined(
        [
            result.without({each.fingerprint for each in about_history}),
            of_history.judge(Check(version, tuple(map(workspace.commit, earlier)))) if earlier else Result(),
            Result(tuple(each._replace(severity=milder(each.severity, "warning")) for each in dropped)),
        ]
    )


def _with_unstaged_edits(result: Result, workspace: Workspace) -> Result:
    """Whoever mends a file and forgets to stage it would be told again to mend it."""
    paths = {each.path for each in result.findings if each.severity == "error" and not each.tolerated}
    edited = workspace.edited_since_staging(paths)
    return result.advising(_STAGE, lambda each: each.path in edited)
