"""Lands side branches: those that are named, and those that may land by themselves."""

import shlex
from fnmatch import fnmatchcase
from typing import NamedTuple

from memtend.edit.merging.commits import merge_commits
from memtend.engine.check import Check
from memtend.engine.history_leaks import leaks_in_history
from memtend.git.branches import Branch, side_branches
from memtend.model.errors import MemtendError, RefusedError, UsageError
from memtend.model.finding import combined
from memtend.model.synced import Waiting
from memtend.model.wording import counted, listed, quoted
from memtend.repo.branch_facts import unsaved_facts
from memtend.repo.version import Version
from memtend.sync.own_files import beyond_memory
from memtend.sync.parking import parking_branch
from memtend.sync.remote import Remote
from memtend.sync.run import Run, findings_of

_MOST_BRANCHES_NAMED = 20


class Landing(NamedTuple):
    tip: str
    landed: tuple[str, ...] = ()


def land_branches(run: Run, remote: Remote | None, tip: str) -> Landing:
    """Merge onto a tip each branch that may land, and note why the others wait. The tip's config decides."""
    landing, waiting = Landing(tip), []
    for number, branch in enumerate(_candidates(run, remote, tip)):
        before = run.version_at(landing.tip)
        try:
            if _is_due(run, before, branch, may_wait=number < _MOST_BRANCHES_NAMED):
                landing = Landing(_landed(run, remote, before, branch), (*landing.landed, branch.shown))
        except MemtendError as error:
            reason = str(error).rstrip(".")
            if _is_named(run, branch):
                run.add_problem(f"{quoted(branch.shown)} cannot land: {reason}.", findings_of(error))
            else:
                waiting.append(Waiting(branch.shown, reason))
    run.note(waiting=tuple(waiting))
    return landing


def may_land_by_itself(default: Version, name: str) -> bool:
    is_parked = Branch(name, "").is_parked
    return not is_parked and any(fnmatchcase(name, pattern) for pattern in default.config.sync.land)


def _candidates(run: Run, remote: Remote | None, tip: str) -> list[Branch]:
    """Return the side branches. This clone's own work is among them only if it is named."""
    remote_name = remote.name if remote else None
    prefixes = ("refs/heads/", "refs/remotes/", f"refs/remotes/{remote_name}/")
    for name in run.options.land:
        if not any(run.git.commit_id(prefix + name) for prefix in prefixes):
            raise UsageError(f"{quoted(name)} is not a branch.")
    parking = parking_branch(run)

    def is_own(branch: Branch) -> bool:
        return branch.name == parking or (branch.name, branch.commit) == (run.branch, run.head)

    branches = side_branches(run.git, remote_name, tip)
    return [branch for branch in branches if _is_named(run, branch) or not is_own(branch)]


def _is_named(run: Run, branch: Branch) -> bool:
    return branch.name in run.options.land or branch.shown in run.options.land


def _is_due(run: Run, before: Version, branch: Branch, *, may_wait: bool) -> bool:
    """Tell whether a branch is to land now. With `may_wait`, raise if it needs the owner's word."""
    tip = before.snapshot.tips[0]
    # In a code repo, a branch that was never pushed may have code in its commits.
    is_invited = may_land_by_itself(before, branch.name) and (bool(branch.remote) or not run.guards_code)
    if not (_is_named(run, branch) or is_invited or may_wait) or run.git.is_ancestor(branch.commit, tip):
        return False
    if _is_named(run, branch):
        return True
    if branch.is_parked:
        raise RefusedError("it is parked. `memtend report` says what to do")
    facts = unsaved_facts(before, branch.commit, tip)
    if facts and not is_invited:
        command = f"`memtend sync --land {shlex.quote(branch.name)}`"
        raise RefusedError(f"it holds {counted(len(facts), 'fact')}. Run {command}")
    return bool(facts)


def _landed(run: Run, remote: Remote | None, before: Version, branch: Branch) -> str:
    """Return the commit that has a branch. Raise, and say what to do, if it may not land."""
    if remote and remote.was_rewritten_under(branch.commit, remote.default):
        raise RefusedError(
            f"it has commits that a forced push took off {quoted(remote.target)}. Delete it, or rebase it"
        )
    try:
        return _merged(run, before, branch)
    except MemtendError as error:
        raise RefusedError(
            f"{str(error).rstrip('.')}. To settle that, run `git merge {shlex.quote(branch.shown)}`",
            findings_of(error),
        ) from None


def _merged(run: Run, before: Version, branch: Branch) -> str:
    checker, tip = run.checker, before.snapshot.tips[0]
    commit = merge_commits(checker, tip, branch.commit, f"Land {branch.name}")
    if not _is_named(run, branch) and (paths := beyond_memory(before, commit)):
        raise RefusedError(f"it changes {listed(paths, limit=3)}, which is more than memory")
    # The branch is no base here, or the errors that it brings would count as old.
    check = Check(run.version_at(commit), (before.snapshot,))
    result = combined([checker.gate(check), leaks_in_history(checker, check, [branch.commit], [tip])])
    if errors := [finding for finding in result.findings if finding.new and finding.severity == "error"]:
        first = errors[0]
        count = counted(len(errors), "error")
        raise RefusedError(f"it has {count}, such as {first.rule} at `{first.path}:{first.line}`", errors)
    return commit
