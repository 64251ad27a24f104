"""What an agent is told after it has written a file."""

from memtend.engine.checker import Checker
from memtend.hooks.agent.fitting import TOKENS_WITHIN_A_TURN, error_lines, within
from memtend.model.wording import counted


def after_a_write(checker: Checker) -> str:
    workspace = checker.workspace
    result = checker.check(workspace.worktree(), list(map(workspace.commit, workspace.parents)))
    errors = [each for each in result.findings if each.severity == "error" and each.new]
    if not errors:
        return ""
    since = " since the last commit" if workspace.parents else ""
    lines = [
        f"memtend: {counted(len(errors), 'new error')}{since}. A commit is refused until that is mended."
    ]
    return within([*lines, *error_lines(errors)], TOKENS_WITHIN_A_TURN, "memtend check")
