"""Lands side branches: those that are named, and those that may land by themselves."""

import shlex
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from memtend.edit.merging.commits import merge_commits
from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.engine.history_leaks import leaks_in_history
from memtend.git.branches import Branch
from memtend.model.errors import MemtendError, RefusedError
from memtend.model.finding import Finding, combined
from memtend.model.synced import Waiting
from memtend.model.wording import counted, listed
from memtend.repo.branch_facts import unsaved_facts
from memtend.repo.version import Version
from memtend.sync.own_files import beyond_memory

_MOST_BRANCHES_NAMED = 20


class Landing(NamedTuple):
    tip: str
    landed: list[str]
    waiting: list[Waiting]
    findings: list[Finding]
    """The errors of the branches that were named."""


def land(checker: Checker, tip: str, branches: Sequence[Branch], named: Sequence[str]) -> Landing:
    """Merge onto a tip each branch that may land. The tip's own config says which those are."""
    landing, git = Landing(tip, [], [], []), checker.workspace.required_git()
    for number, branch in enumerate(branches):
        before = checker.version(checker.workspace.commit(landing.tip))
        is_named, is_invited = is_among(branch, named), may_land_by_itself(before, branch.name)
        if git.is_ancestor(branch.commit, landing.tip):
            continue
        if is_named or is_invited or number < _MOST_BRANCHES_NAMED:
            facts = unsaved_facts(before, branch.commit, landing.tip)
        else:
            continue
        if is_named or (is_invited and facts):
            try:
                landing = landing._replace(tip=_landed(checker, before, branch, is_named=is_named))
                landing.landed.append(branch.shown)
            except MemtendError as error:
                remedy = f"To settle that, run `git merge {shlex.quote(branch.shown)}`"
                landing.waiting.append(Waiting(branch.shown, f"{str(error).rstrip('.')}. {remedy}"))
                landing.findings.extend(
                    error.findings if is_named and isinstance(error, RefusedError) else ()
                )
        elif branch.is_parked:
            landing.waiting.append(Waiting(branch.shown, "it is parked. `memtend report` says what to do"))
        elif facts:
            command = f"`memtend sync --land {shlex.quote(branch.name)}`"
            landing.waiting.append(
                Waiting(branch.shown, f"it holds {counted(len(facts), 'fact')}. Run {command}")
            )
    return landing


def is_among(branch: Branch, names: Sequence[str]) -> bool:
    return branch.name in names or branch.shown in names


def may_land_by_itself(default: Version, name: str) -> bool:
    is_parked = Branch(name, "").is_parked
    return not is_parked and any(fnmatchcase(name, pattern) for pattern in default.config.sync.land)


def _landed(checker: Checker, before: Version, branch: Branch, *, is_named: bool) -> str:
    """Return the commit that has a branch. Raise, and say why, if it may not land."""
    tip = before.snapshot.tips[0]
    commit = merge_commits(checker, tip, branch.commit, f"Land {branch.name}")
    if not is_named and (paths := beyond_memory(before, commit)):
        raise RefusedError(f"it changes {listed(paths, limit=3)}, which is more than memory")
    # The branch is no base here, or the errors that it brings would count as old.
    check = Check(checker.version(checker.workspace.commit(commit)), (before.snapshot,))
    result = combined([checker.gate(check), leaks_in_history(checker, check, [branch.commit], [tip])])
    if errors := [finding for finding in result.findings if finding.new and finding.severity == "error"]:
        first = errors[0]
        count = counted(len(errors), "error")
        raise RefusedError(f"it has {count}, such as {first.rule} at `{first.path}:{first.line}`", errors)
    return commit
