"""`memtend install-hooks`."""

import shutil
import sys
import sysconfig
from argparse import Namespace
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from memtend.cli.shared import say, workspace_for
from memtend.edit.writing import apply_plan
from memtend.install.agent_hooks import APPROVALS, hindrances, plan_settings
from memtend.install.git_hooks import Step, plan_install, plan_uninstall
from memtend.model.errors import UsageError
from memtend.output.diff import render_diff


def run(arguments: Namespace) -> int:
    with closing(workspace_for(arguments)) as workspace:
        if workspace.git is None:
            raise UsageError(
                f"{workspace.root} is not in a git repo, so it has no hooks. Run `git init` first."
            )
        changes = {
            agent: plan_settings(workspace.root, agent, uninstall=arguments.uninstall)
            for agent in arguments.agent
        }
        plan = tuple(each for each in changes.values() if each.content != each.expected)
        if arguments.dry_run:
            say("Nothing is written. Without `--dry-run`:")
        if not arguments.uninstall:
            take_steps(plan_install(workspace, own_command()), dry_run=arguments.dry_run)
        elif not changes:
            steps = list(plan_uninstall(workspace)) or [Step("memtend has no hooks in this clone.")]
            take_steps(steps, dry_run=arguments.dry_run)
        if arguments.dry_run:
            sys.stdout.write(render_diff(plan))
            return 0
        apply_plan(workspace.root, plan)
    for agent, change in changes.items():
        if change not in plan:
            say(f"{agent}: {'nothing to remove' if arguments.uninstall else 'already installed'}")
        elif arguments.uninstall:
            say(f"{agent}: removed from {change.path}")
        else:
            say(f"{agent}: installed in {change.path}. {APPROVALS[agent]}")
        say(*hindrances(workspace, agent, uninstall=arguments.uninstall))
    return 0


def take_steps(steps: Iterable[Step], *, dry_run: bool) -> None:
    for account, act in list(steps):
        if act and not dry_run:
            act()
        say(account)


def own_command() -> str:
    """Return this installation's command. A git client that is not started from a shell has another PATH."""
    started_as = shutil.which(sys.argv[0]) if Path(sys.argv[0]).stem == "memtend" else None
    found = started_as or shutil.which("memtend", path=sysconfig.get_path("scripts"))
    return (
        Path(found).absolute().as_posix()
        if found
        else Path(sysconfig.get_path("scripts"), "memtend").as_posix()
    )
