"""What an agent is told when it means to stop."""

from collections.abc import Sequence

from memtend.engine.checker import Checker
from memtend.git.outgoing import fork_points
from memtend.git.workspace import Workspace
from memtend.hooks.agent.fitting import TOKENS_WITHIN_A_TURN, error_lines, within
from memtend.repo.version import Version
from memtend.report.render.report_sentences import unfinished_work
from memtend.report.report import sync_state_here


def before_stopping(checker: Checker, version: Version, started_at: str | None) -> str:
    """`started_at` is the commit at which the conversation began, if that is known."""
    sync = sync_state_here(version)
    if sync is not None:
        # Having no remote, or being behind it, is not this turn's doing.
        sync = sync._replace(behind=0, has_remote=True, unpushed=sync.unpushed * sync.has_remote)
    workspace = checker.workspace
    result = checker.check(version.snapshot, list(map(workspace.commit, _published(workspace, started_at))))
    errors = [each for each in result.findings if each.severity == "error" and not each.tolerated]
    lines = [*(unfinished_work(sync) if sync else ()), *error_lines(errors)]
    if not lines:
        return ""
    opening = "memtend: this memory is not saved yet. Finish that, or tell the owner what is left and why."
    return within([opening, *lines], TOKENS_WITHIN_A_TURN, "memtend check")


def _published(workspace: Workspace, started_at: str | None) -> Sequence[str]:
    """A commit that got past the hook is still failing. With no remote, that goes for this conversation's."""
    if len(workspace.parents) != 1:
        return workspace.parents
    had = workspace.remote_tips() or list(filter(None, [started_at]))
    return (
        fork_points(workspace.required_git(), workspace.parents[0], had) if had else []
    ) or workspace.parents
