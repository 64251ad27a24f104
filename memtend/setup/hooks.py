"""`install-hooks`: arms git's hooks in this clone, and the agents' own in the repo."""

import shutil
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from memtend.agents.protocols import SETTINGS_FILES
from memtend.config.settings import KIT_RECORD_PATH
from memtend.edit.writing import apply_plan
from memtend.git.workspace import Workspace
from memtend.model.errors import UsageError
from memtend.model.plan import Outcome
from memtend.model.wording import listed
from memtend.setup.agent_hooks import APPROVALS, add_hooks, hindrances, remove_hooks
from memtend.setup.git_hooks import Step, is_new_clone, note_uninstalling, plan_install, plan_uninstall
from memtend.setup.mcp_settings import MCP_FILES, register_server, unregister_server
from memtend.setup.settings_files import SettingsFiles


def install_hooks(workspace: Workspace, agents: Sequence[str], *, uninstall: bool, dry_run: bool) -> Outcome:
    files = planned_for(workspace, agents, uninstall=uninstall)
    steps = [] if uninstall else list(plan_install(workspace, own_command()))
    if uninstall and not agents:
        steps = list(plan_uninstall(workspace)) or [Step("memtend has no hooks in this clone.")]
    account = take_steps(steps, dry_run=dry_run)
    if not dry_run:
        if uninstall and not agents:
            note_uninstalling(workspace)
        apply_plan(workspace.root, files.plan)
        account += about_the_agents(workspace, files, agents, uninstall=uninstall)
    return Outcome(files.plan, account)


def planned_for(
    workspace: Workspace, agents: Sequence[str], *, uninstall: bool, linked: bool = False
) -> SettingsFiles:
    if workspace.git is None:
        raise UsageError(f"{workspace.root} is not in a git repo, so it has no hooks. Run `git init` first.")
    if unknown := [each for each in agents if each not in SETTINGS_FILES]:
        raise UsageError(f"{listed(unknown)} has no hooks. There are {listed(list(SETTINGS_FILES))}.")
    files = SettingsFiles(workspace.root)
    for agent in agents:
        if uninstall:
            remove_hooks(files, agent)
            unregister_server(files, agent, list(agents))
        else:
            add_hooks(files, agent, linked=linked, but=["before-shell"] * linked)
            register_server(files, agent, linked=linked)
    return files


def about_the_agents(
    workspace: Workspace, files: SettingsFiles, agents: Sequence[str], *, uninstall: bool
) -> Iterator[str]:
    for agent in dict.fromkeys(agents):
        path = SETTINGS_FILES[agent]
        if not files.has_changed(path):
            yield f"{agent}: {'nothing to remove' if uninstall else 'already installed'}"
        else:
            yield (
                f"{agent}: removed from {path}"
                if uninstall
                else f"{agent}: installed in {path}. {APPROVALS[agent]}"
            )
        if files.has_changed(MCP_FILES[agent]) and MCP_FILES[agent] != path:
            yield (
                f"{agent}: the MCP server is {'removed from' if uninstall else 'registered in'} "
                f"{MCP_FILES[agent]}"
            )
        yield from hindrances(workspace, agent, uninstall=uninstall)


def arm_a_new_clone(workspace: Workspace) -> bool:
    """Git's hooks never come with a clone, and a cloud sandbox has nobody to install them. Tell if it did."""
    if not ((workspace.root / KIT_RECORD_PATH).is_file() and is_new_clone(workspace)):
        return False
    take_steps(plan_install(workspace, own_command()), dry_run=False)
    return True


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
