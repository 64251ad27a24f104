"""What an agent is told after it has written a file."""

from collections.abc import Callable, Sequence

from memtend.engine.checker import Checker
from memtend.hooks.agent.fitting import TOKENS_WITHIN_A_TURN, error_lines, within
from memtend.model.finding import Finding
from memtend.model.wording import counted


def after_a_write(checker: Checker, untold: Callable[[Sequence[Finding]], Sequence[Finding]] = list) -> str:
    """`untold` leaves out the warnings that this conversation has had. The agent may have meant those."""
    workspace = checker.workspace
    result = checker.check(workspace.worktree(), list(map(workspace.commit, workspace.parents)))
    new = [each for each in result.findings if each.new]
    errors, urgent = (
        [each for each in new if each.severity == "error"],
        {rule.id for rule in checker.rules if rule.tells_at_once},
    )
    lines = []
    if errors:
        since = " since the last commit" if workspace.parents else ""
        lines += [
            f"memtend: {counted(len(errors), 'new error')}{since}. A commit is refused until that is mended.",
            *error_lines(errors),
        ]
    if warnings := untold([each for each in new if each.severity == "warning" and each.rule in urgent]):
        lines += [
            "memtend: this blocks nothing, but mend it now unless you meant it.",
            *error_lines(warnings),
        ]
    return within(lines, TOKENS_WITHIN_A_TURN, "memtend check")
