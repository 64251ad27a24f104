"""`install-hooks`: arms git's hooks in this clone, and the agents' own in the repo."""

import shutil
import sys
import sysconfig
from collections.abc import Iterable, Sequence
from pathlib import Path

from memtend.agents.protocols import SETTINGS_FILES
from memtend.edit.writing import apply_plan
from memtend.install.agent_hooks import APPROVALS, hindrances, plan_settings
from memtend.install.git_hooks import Step, plan_install, plan_uninstall
from memtend.model.errors import UsageError
from memtend.model.plan import Outcome
from memtend.model.wording import listed
from memtend.repo.workspace import Workspace


def install_hooks(workspace: Workspace, agents: Sequence[str], *, uninstall: bool, dry_run: bool) -> Outcome:
    if workspace.git is None:
        raise UsageError(f"{workspace.root} is not in a git repo, so it has no hooks. Run `git init` first.")
    if unknown := [each for each in agents if each not in SETTINGS_FILES]:
        raise UsageError(f"{listed(unknown)} has no hooks. There are {listed(list(SETTINGS_FILES))}.")
    changes = {agent: plan_settings(workspace.root, agent, uninstall=uninstall) for agent in agents}
    plan = tuple(each for each in changes.values() if each.content != each.expected)
    steps = [] if uninstall else list(plan_install(workspace, own_command()))
    if uninstall and not agents:
        steps = list(plan_uninstall(workspace)) or [Step("memtend has no hooks in this clone.")]
    account = take_steps(steps, dry_run=dry_run)
    if dry_run:
        return Outcome(plan, account)
    apply_plan(workspace.root, plan)
    for agent, change in changes.items():
        if change not in plan:
            account.append(f"{agent}: {'nothing to remove' if uninstall else 'already installed'}")
        elif uninstall:
            account.append(f"{agent}: removed from {change.path}")
        else:
            account.append(f"{agent}: installed in {change.path}. {APPROVALS[agent]}")
        account += hindrances(workspace, agent, uninstall=uninstall)
    return Outcome(plan, account)


def take_steps(steps: Iterable[Step], *, dry_run: bool) -> list[str]:
    planned = list(steps)
    for step in planned:
        if step.act and not dry_run:
            step.act()
    return [step.account for step in planned]


def own_command() -> str:
    """Return this installation's command. A git client that is not started from a shell has another PATH."""
    started_as = shutil.which(sys.argv[0]) if Path(sys.argv[0]).stem == "memtend" else None
    found = started_as or shutil.which("memtend", path=sysconfig.get_path("scripts"))
    return (
        Path(found).absolute().as_posix()
        if found
        else Path(sysconfig.get_path("scripts"), "memtend").as_posix()
    )
