"""Pushes work that cannot be saved to a branch of its own, so that it outlives a sandbox."""

import secrets
from contextlib import suppress
from pathlib import Path

from memtend.git.branches import PARKED
from memtend.git.drafts import commit_of
from memtend.model.errors import RefusedError
from memtend.repo.branch_facts import unsaved_facts
from memtend.sync.own_files import code_in_commits
from memtend.sync.remote import Remote, RemoteError
from memtend.sync.run import Run


def parking_branch(run: Run) -> str | None:
    """Return the branch on which this working tree has parked work."""
    file = _name_file(run)
    name = file.read_text().strip() if file.is_file() else ""
    return name if name.startswith(PARKED) else None


def park(run: Run, remote: Remote) -> None:
    """Park the work with its refused files or, if those would leak, without them."""
    for commit in (run.refused, run.head) if run.options.parks else (run.head,):
        if commit and not run.synced.parked and _may_be_parked(run, remote, commit):
            with suppress(RefusedError, RemoteError):
                run.note(parked=f"{remote.name}/{_push(run, remote, commit)}")


def clear_parking(run: Run, remote: Remote) -> None:
    """Delete this working tree's parked branch, unless that would lose a fact."""
    branch = parking_branch(run)
    if branch is None or remote.tip is None:
        return
    parked = remote.tip_of(branch)
    if parked and not _holds_a_sound_fact(run, parked, remote.tip):
        remote.delete(branch)
    # What is left there stays as it is, and is named in every report.
    _name_file(run).unlink()


def _name_file(run: Run) -> Path:
    return run.checker.workspace.git_folder / "memtend-parking"


def _may_be_parked(run: Run, remote: Remote, commit: str) -> bool:
    """Tell whether the remote lacks a commit that brings no code, and no history which is not its own."""
    if any(remote.has(commit, branch) for branch in (remote.default, run.branch) if branch):
        return False
    if remote.tip and run.checker.workspace.fork_point(commit, remote.tip) is None:
        return False
    if run.guards_code and code_in_commits(run.version, commit, remote.tip):
        return False
    return not remote.was_rewritten_under(commit, remote.default)


def _push(run: Run, remote: Remote, commit: str) -> str:
    """Push a commit to this working tree's branch, and return its name. A leak is refused."""
    git, branch = run.git, parking_branch(run) or PARKED + secrets.token_hex(4)
    parked, tree = remote.tip_of(branch), git.output("rev-parse", f"{commit}^{{tree}}").strip()
    if parked and git.answer("rev-parse", f"{parked}^{{tree}}") == tree:
        return branch
    if parked and not git.is_ancestor(parked, commit):
        commit = commit_of(git, tree, [commit, parked], "Park what could not be saved")
    remote.judge(commit, branch)
    if not run.options.dry_run:
        _name_file(run).write_text(branch)
        remote.push(commit, branch)
    return branch


def _holds_a_sound_fact(run: Run, parked: str, saved: str) -> bool:
    """Tell whether a fact is only on a parked commit. One that had an error there had to be rewritten."""
    workspace, facts = run.checker.workspace, unsaved_facts(run.version, parked, saved)
    if not facts:
        return False
    fork = workspace.commit(workspace.fork_point(parked, saved) or saved)
    findings = run.checker.check(workspace.commit(parked), [fork]).findings
    faulty = {(found.path, found.line) for found in findings if found.new and found.severity == "error"}
    return any(
        faulty.isdisjoint((fact.path, line) for line in range(fact.line, fact.last_line + 1))
        for fact in facts
    )
