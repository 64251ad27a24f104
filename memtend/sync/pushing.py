"""A sync's last step: it pushes this clone's work to where that belongs, with the branches that may land."""

import shlex

from memtend.edit.lock import writing_lock
from memtend.model.errors import RefusedError
from memtend.model.wording import listed, quoted
from memtend.sync.landing import land_branches, may_land_by_itself
from memtend.sync.own_files import beyond_memory, code_in_commits
from memtend.sync.parking import park
from memtend.sync.remote import Remote, RemoteError
from memtend.sync.run import Run


class RaceLostError(Exception):
    """Another clone pushed first."""


def push_the_work(run: Run, remote: Remote, *, may_retry: bool) -> None:
    head = run.head
    if head is None:
        return
    with run.noting_refusals():
        tip = remote.tip
        if not remote.has(head, remote.default):
            if run.guards_code and (code := code_in_commits(run.version, head, tip)):
                raise RefusedError(
                    f"A push would also send {listed(code, limit=3)}. To do so, run `memtend sync`."
                )
            if _may_go_to_the_default_branch(run, remote, head):
                tip = head
            else:
                _push_aside(run, remote, head)
        if tip:
            _land_and_push(run, remote, tip, may_retry=may_retry)


def _may_go_to_the_default_branch(run: Run, remote: Remote, head: str) -> bool:
    if remote.tip is None or remote.is_the_default(run.branch) or run.branch in run.options.land:
        return True
    default = run.version_at(remote.tip)
    is_invited = run.branch is not None and may_land_by_itself(default, run.branch)
    return is_invited and run.git.is_ancestor(remote.tip, head) and not beyond_memory(default, head)


def _push_aside(run: Run, remote: Remote, head: str) -> None:
    """Push work that may not land by itself to its own branch."""
    if run.branch is None:
        run.add_problem("HEAD is on no branch. Make one with `git switch -c NAME`.")
        park(run, remote)
        return
    if not remote.has(head, run.branch):
        _push(run, remote, head, run.branch)
    run.add_problem(
        f"The work is on {quoted(run.branch)}, and not yet on {quoted(remote.target)}. "
        f"To land it, run `memtend sync --land {shlex.quote(run.branch)}`."
    )


def _land_and_push(run: Run, remote: Remote, tip: str, *, may_retry: bool) -> None:
    """Land the side branches on a tip, and make the result the default branch."""
    landing, was = land_branches(run, remote, tip), remote.tip
    if landing.tip == was:
        return
    try:
        _push(run, remote, landing.tip, remote.default)
    except RemoteError:
        remote.fetch()
        if remote.tip != was and may_retry:
            raise RaceLostError from None
        if tip != was:
            _keep_elsewhere(run, remote, tip)
        raise
    remote.tip = landing.tip
    run.note(pushed=True, landed=landing.landed)
    if landing.tip != tip and tip == run.head == run.clone.head:
        with writing_lock(run.checker.workspace):
            run.move_to(landing.tip)


def _keep_elsewhere(run: Run, remote: Remote, commit: str) -> None:
    """Push what the default branch would not take to where a clone that may push will find it."""
    if run.branch is None or remote.is_the_default(run.branch):
        park(run, remote)
    elif not remote.has(commit, run.branch):
        with run.noting_refusals():
            _push(run, remote, commit, run.branch)
            run.add_problem(f"The work is on {quoted(f'{remote.name}/{run.branch}')}.")


def _push(run: Run, remote: Remote, commit: str, branch: str) -> None:
    run.add_findings(remote.judge(commit, branch))
    if not run.options.dry_run:
        remote.push(commit, branch)
