"""`install-hooks`: git's hooks, the agents' own, and a working repo's link to a memory elsewhere."""

from collections.abc import Iterable, Iterator, Sequence

from memtend.agents.protocols import HOOKED_AGENTS, IN_THE_REPO, SETTINGS_FILES, WITH_A_HOME
from memtend.config.settings import CONFIG_PATH
from memtend.edit.writing import apply_plan
from memtend.git.link import MEMORY_SETTING, is_linked
from memtend.git.workspace import Workspace
from memtend.model.errors import UsageError
from memtend.model.plan import Outcome
from memtend.model.wording import listed
from memtend.repo.loadings import agents_of
from memtend.repo.version import Version
from memtend.setup import git_hooks
from memtend.setup.agent_hooks import APPROVALS, add_hooks, remove_hooks
from memtend.setup.claude_settings import close_the_memory, open_the_memory, redirect_auto_memory
from memtend.setup.git_hook_script import COMMAND_SETTING
from memtend.setup.hook_commands import are_switched_off, installed_events, own_command
from memtend.setup.mcp_server import MCP_FILES, register_server, unregister_server
from memtend.setup.planned_files import PlannedFiles
from memtend.setup.plugins import home_plugins, opencode_plugin
from memtend.setup.record import read_record
from memtend.setup.steps import Step, plan_setting, take_steps


def install(workspace: Workspace, agents: Sequence[str], *, auto_memory: bool, dry_run: bool) -> Outcome:
    files = _with_hooks(workspace, agents, linked=False)
    steps = list(git_hooks.plan_install(workspace))
    for plugin in home_plugins(agents, workspace.root):
        steps += plugin.install(workspace)
    if auto_memory:
        steps += redirect_auto_memory(files, workspace, workspace)
    return _carry_out(files, steps, _about_installing(workspace, files, agents), dry_run=dry_run)


def uninstall(workspace: Workspace, agents: Sequence[str], *, dry_run: bool) -> Outcome:
    """Take out some agents' hooks, or with none named, git's."""
    files = _without_hooks(workspace, agents)
    steps = [step for plugin in home_plugins(agents, workspace.root) for step in plugin.uninstall()]
    if "claude" in agents:
        close_the_memory(files, workspace.root.as_posix())
    if not agents:
        steps = list(git_hooks.plan_uninstall(workspace)) or [Step("memtend has no hooks in this clone.")]
        if not dry_run:
            git_hooks.uninstall_mark(workspace).touch()
    return _carry_out(files, steps, _about_removing(files, agents), dry_run=dry_run)


def link(
    working: Version, memory: Version, agents: Sequence[str], *, auto_memory: bool, dry_run: bool
) -> Outcome:
    """Connect the agents of a working repo to a memory."""
    here, there = working.workspace, memory.workspace
    used = [agent for agent in (*agents_of(memory), *agents_of(working)) if agent in IN_THE_REPO]
    agents = agents or used or ["claude"]
    if roaming := [agent for agent in agents if agent in WITH_A_HOME]:
        raise UsageError(
            f"{listed(roaming)} has one memory wherever it works. Run `install-hooks --agent` in that."
        )
    files = _with_hooks(here, agents, linked=True)
    _refuse_a_wrong_pair(here, there)
    steps = [
        *plan_setting(here.required_git(), MEMORY_SETTING, there.root.as_posix()),
        *plan_setting(here.required_git(), COMMAND_SETTING, own_command()),
    ]
    if "claude" in agents or auto_memory:
        steps += open_the_memory(files, here, there.root.as_posix())
    if auto_memory:
        steps += redirect_auto_memory(files, here, there)
    if there.git:
        arming = git_hooks.plan_install(there)
        steps += (Step(f"In the memory, {account}", act) for account, act in arming if act)
    steps.append(Step(f"Here, `recall`, `remember`, `retract` and `report` now work on {there.root}."))
    return _carry_out(files, steps, _about_installing(here, files, agents), dry_run=dry_run)


def unlink(workspace: Workspace, agents: Sequence[str], *, dry_run: bool) -> Outcome:
    """Take some agents' hooks out of a working repo, or with none named, all of them and the link."""
    hooked = agents or [agent for agent in IN_THE_REPO if installed_events(workspace.root, agent)]
    files, git = _without_hooks(workspace, hooked), workspace.required_git()
    if "claude" in hooked and (memory := git.local_setting(MEMORY_SETTING)):
        close_the_memory(files, memory)
    steps: list[Step] = []
    if not agents:
        steps += plan_setting(git, MEMORY_SETTING, None)
        if "pre-push" in git_hooks.missing_hooks(workspace):
            steps += plan_setting(git, COMMAND_SETTING, None)
    return _carry_out(files, steps, _about_removing(files, hooked), dry_run=dry_run)


def _carry_out(
    files: PlannedFiles, steps: Iterable[Step], remarks: Iterator[str], *, dry_run: bool
) -> Outcome:
    """Take the steps and write the files. The remarks are worked out after that, and only then."""
    account = list(dict.fromkeys(take_steps(steps, dry_run=dry_run)))
    if not dry_run:
        apply_plan(files.root, files.plan)
        account += remarks
    return Outcome(files.plan, account)


def _with_hooks(workspace: Workspace, agents: Sequence[str], *, linked: bool) -> PlannedFiles:
    _refuse_what_has_no_hooks(workspace, agents)
    files = PlannedFiles(workspace.root)
    for agent in agents:
        if agent in SETTINGS_FILES:
            add_hooks(files, agent, linked=linked)
            register_server(files, agent, linked=linked)
    if "opencode" in agents:
        files.write(IN_THE_REPO["opencode"], opencode_plugin(linked=linked))
    return files


def _without_hooks(workspace: Workspace, agents: Sequence[str]) -> PlannedFiles:
    _refuse_what_has_no_hooks(workspace, agents)
    files = PlannedFiles(workspace.root)
    for agent in agents:
        if agent in SETTINGS_FILES:
            remove_hooks(files, agent)
            unregister_server(files, agent, leaving=agents)
    if "opencode" in agents:
        files.write(IN_THE_REPO["opencode"], None)
    return files


def _refuse_what_has_no_hooks(workspace: Workspace, agents: Sequence[str]) -> None:
    if workspace.git is None:
        raise UsageError(f"{workspace.root} is not in a git repo, so it has no hooks. Run `git init` first.")
    if unknown := [agent for agent in agents if agent not in HOOKED_AGENTS]:
        raise UsageError(f"{listed(unknown)} has no hooks. There are {listed(HOOKED_AGENTS)}.")


def _hook_files(agents: Sequence[str]) -> dict[str, str]:
    """Return, for those of some agents that have their hooks in the repo, the file that holds them."""
    return {agent: IN_THE_REPO[agent] for agent in agents if agent in IN_THE_REPO}


def _about_installing(workspace: Workspace, files: PlannedFiles, agents: Sequence[str]) -> Iterator[str]:
    for agent, path in _hook_files(agents).items():
        if files.changes(path):
            yield f"{agent}: installed in {path}. {APPROVALS[agent]}"
        else:
            yield f"{agent}: already installed"
        if MCP_FILES.get(agent, path) != path and files.changes(MCP_FILES[agent]):
            yield f"{agent}: the MCP server is registered in {MCP_FILES[agent]}"
        if are_switched_off(workspace.root, agent):
            yield f"{path} has `disableAllHooks`, so they will not run."
        if workspace.is_ignored(path):
            yield f"Git ignores {path}, so other clones will lack them."


def _about_removing(files: PlannedFiles, agents: Sequence[str]) -> Iterator[str]:
    for agent, path in _hook_files(agents).items():
        yield f"{agent}: removed from {path}" if files.changes(path) else f"{agent}: nothing to remove"
        if MCP_FILES.get(agent, path) != path and files.changes(MCP_FILES[agent]):
            yield f"{agent}: the MCP server is removed from {MCP_FILES[agent]}"
        if installed_events(files.root, agent):
            yield f"{path} still calls memtend, in a hook that you have edited."
    if files.plan:
        yield "Commit that with git, since `sync` leaves agents' settings to you."
    record = read_record(files.root)
    if kept := [agent for agent in agents if record and agent in record.choices.agents]:
        yield f"`doctor` misses the hooks until you take {listed(kept)} out of `agents` in `{CONFIG_PATH}`."


def _refuse_a_wrong_pair(here: Workspace, there: Workspace) -> None:
    if there.root == here.root:
        raise UsageError("that folder is in this repo. Run `memtend install-hooks` without `--memory`.")
    if (here.root / CONFIG_PATH).exists():
        raise UsageError(
            f"this repo has a `{CONFIG_PATH}`, so it is a memory itself, and cannot be linked to another."
        )
    if there.git and is_linked(there.git):
        raise UsageError(f"{there.root} is a working repo too. Name the memory that it is linked to.")
