"""A sync's second step: it merges what the remote has into this clone."""

import shlex

from memtend.edit.merging.commits import merge_commits
from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.git.commits import reachable
from memtend.model.errors import RefusedError, UsageError
from memtend.model.wording import quoted
from memtend.sync.parking import park
from memtend.sync.remote import Remote
from memtend.sync.run import Run, findings_of


def take_in(run: Run, remote: Remote) -> bool:
    """Merge the remote's copy of this branch, and its default branch. Tell whether there can be a push."""
    with run.noting_refusals():
        if run.branch and run.branch != remote.default and not run.guards_code:
            _take_in(run, remote, run.branch, remote.tip_of(run.branch))
        if not run.guards_code or remote.is_the_default(run.branch):
            _take_in(run, remote, remote.default, remote.tip)
        elif run.head:
            _require_no_rewrite(remote, remote.default, run.head)
        return True
    return False


def _take_in(run: Run, remote: Remote, branch: str, tip: str | None) -> None:
    head = run.head
    if tip is None or tip == head:
        return
    run.head = _merged(run, remote, branch, head, tip) if head else tip
    if run.head != head and run.move_to(run.head):
        run.note(received=run.synced.received + len(reachable(run.git, [tip], [head] if head else [])))


def _merged(run: Run, remote: Remote, branch: str, head: str, tip: str) -> str:
    workspace, theirs = run.checker.workspace, f"{remote.name}/{branch}"
    is_related = workspace.fork_point(head, tip) is not None
    if workspace.shallow and not is_related:
        remote.fetch_all_history()
        is_related = workspace.fork_point(head, tip) is not None
    _require_no_rewrite(remote, branch, head)
    if not is_related:
        raise RefusedError(
            f"This clone and {quoted(theirs)} have no commit in common. If both are this memory, run "
            f"{_pull(remote, branch, '--allow-unrelated-histories')} and then `memtend sync`."
        )
    try:
        merge = merge_commits(run.checker, head, tip, f"Merge {theirs}")
        if merge not in (head, tip):
            _require_no_loss(run.checker, merge, head, tip)
    except (RefusedError, UsageError) as error:
        # The second is raised if two sound configs merge into a faulty one.
        if run.options.pushes:
            park(run, remote)
        raise RefusedError(
            f"This clone and {quoted(theirs)} were not merged: {str(error).rstrip('.')}. "
            f"Run {_pull(remote, branch)}, settle that, and run `memtend sync`.",
            findings_of(error),
        ) from None
    return merge


def _require_no_rewrite(remote: Remote, branch: str, head: str) -> None:
    """Refuse after a forced push. It took out a leak, which a merge would bring back, or it lost memories."""
    if remote.was_rewritten_under(head, branch):
        theirs = f"{remote.name}/{branch}"
        raise RefusedError(
            f"A forced push took commits of this clone off {quoted(theirs)}. If that was meant, run "
            f"`git rebase --fork-point {shlex.quote(theirs)}`. If not, run {_pull(remote, branch)} and "
            "`git push`."
        )


def _require_no_loss(checker: Checker, merge: str, *sides: str) -> None:
    """Have the rules that compare versions judge a merge too."""
    workspace = checker.workspace
    if narrow := checker.with_rules(lambda rule: rule.judges == "history"):
        result = narrow.gate(
            Check(narrow.version(workspace.commit(merge)), tuple(map(workspace.commit, sides)))
        )
        if result.blocks(strict=False):
            raise RefusedError("that would lose a memory", (found for found in result.findings if found.new))


def _pull(remote: Remote, branch: str, *options: str) -> str:
    return f"`{shlex.join(['git', 'pull', '--no-rebase', *options, remote.name, branch])}`"
