"""`install-hooks`: git's hooks, the agents' own, and a working repo's link to a memory elsewhere."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from memtend.agents.protocols import SETTINGS_FILES
from memtend.config.settings import CONFIG_PATH
from memtend.edit.topic_files import slug
from memtend.edit.writing import apply_plan
from memtend.git.link import MEMORY_SETTING, is_linked
from memtend.git.workspace import Workspace
from memtend.model.errors import RefusedError, UsageError
from memtend.model.plan import Outcome
from memtend.model.wording import listed
from memtend.repo.loadings import agents_of
from memtend.repo.version import Version
from memtend.setup import git_hooks
from memtend.setup.agent_hooks import APPROVALS, add_hooks, remove_hooks
from memtend.setup.git_hook_script import COMMAND_SETTING
from memtend.setup.hook_commands import are_switched_off, installed_events
from memtend.setup.hook_managers import ignore_in_this_clone
from memtend.setup.mcp_server import MCP_FILES, register_server, unregister_server
from memtend.setup.planned_files import PlannedFiles, Settings, with_member
from memtend.setup.record import read_record
from memtend.setup.steps import Step, plan_setting, take_steps

_LOCAL_SETTINGS = ".claude/settings.local.json"
_AUTO_MEMORY = "autoMemoryDirectory"


def install(workspace: Workspace, agents: Sequence[str], *, dry_run: bool) -> Outcome:
    files = _with_hooks(workspace, agents, linked=False)
    steps = git_hooks.plan_install(workspace)
    return _carry_out(files, steps, _about_installing(workspace, files, agents), dry_run=dry_run)


def uninstall(workspace: Workspace, agents: Sequence[str], *, dry_run: bool) -> Outcome:
    """Take out some agents' hooks, or with none named, git's."""
    files, steps = _without_hooks(workspace, agents), []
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
    used = [agent for agent in (*agents_of(memory), *agents_of(working)) if agent in SETTINGS_FILES]
    agents = agents or used or ["claude"]
    files = _with_hooks(here, agents, linked=True)
    _refuse_a_wrong_pair(here, there)
    steps = [
        *plan_setting(here.required_git(), MEMORY_SETTING, there.root.as_posix()),
        *plan_setting(here.required_git(), COMMAND_SETTING, git_hooks.own_command()),
    ]
    if "claude" in agents or auto_memory:
        folder = _auto_memory_folder(here, there) if auto_memory else None
        steps += _open_to_claude(files, here, there.root.as_posix(), folder)
    if there.git:
        arming = git_hooks.plan_install(there)
        steps += (Step(f"In the memory, {account}", act) for account, act in arming if act)
    steps.append(Step(f"Here, `recall`, `remember`, `retract` and `report` now work on {there.root}."))
    return _carry_out(files, steps, _about_installing(here, files, agents), dry_run=dry_run)


def unlink(workspace: Workspace, agents: Sequence[str], *, dry_run: bool) -> Outcome:
    """Take some agents' hooks out of a working repo, or with none named, all of them and the link."""
    hooked = agents or [agent for agent in SETTINGS_FILES if installed_events(workspace.root, agent)]
    files, git = _without_hooks(workspace, hooked), workspace.required_git()
    if "claude" in hooked and (memory := git.answer("config", "--local", MEMORY_SETTING)):
        files.edit_json(_LOCAL_SETTINGS, partial(_without_memory, memory))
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
    account = take_steps(steps, dry_run=dry_run)
    if not dry_run:
        apply_plan(files.root, files.plan)
        account += remarks
    return Outcome(files.plan, account)


def _with_hooks(workspace: Workspace, agents: Sequence[str], *, linked: bool) -> PlannedFiles:
    files = _files_for(workspace, agents)
    for agent in agents:
        # A working repo's commits are not memtend's to guard.
        add_hooks(files, agent, linked=linked, only_renew=["before-shell"] if linked else [])
        register_server(files, agent, linked=linked)
    return files


def _without_hooks(workspace: Workspace, agents: Sequence[str]) -> PlannedFiles:
    files = _files_for(workspace, agents)
    for agent in agents:
        remove_hooks(files, agent)
        unregister_server(files, agent, list(agents))
    return files


def _files_for(workspace: Workspace, agents: Sequence[str]) -> PlannedFiles:
    if workspace.git is None:
        raise UsageError(f"{workspace.root} is not in a git repo, so it has no hooks. Run `git init` first.")
    if unknown := [agent for agent in agents if agent not in SETTINGS_FILES]:
        raise UsageError(f"{listed(unknown)} has no hooks. There are {listed(list(SETTINGS_FILES))}.")
    return PlannedFiles(workspace.root)


def _about_installing(workspace: Workspace, files: PlannedFiles, agents: Sequence[str]) -> Iterator[str]:
    for agent in dict.fromkeys(agents):
        path = SETTINGS_FILES[agent]
        if files.changes(path):
            yield f"{agent}: installed in {path}. {APPROVALS[agent]}"
        else:
            yield f"{agent}: already installed"
        if files.changes(MCP_FILES[agent]) and MCP_FILES[agent] != path:
            yield f"{agent}: the MCP server is registered in {MCP_FILES[agent]}"
        if are_switched_off(workspace.root, agent):
            yield f"{path} has `disableAllHooks`, so they will not run."
        if workspace.is_ignored(path):
            yield f"Git ignores {path}, so other clones will lack them."


def _about_removing(files: PlannedFiles, agents: Sequence[str]) -> Iterator[str]:
    for agent in dict.fromkeys(agents):
        path = SETTINGS_FILES[agent]
        yield f"{agent}: removed from {path}" if files.changes(path) else f"{agent}: nothing to remove"
        if files.changes(MCP_FILES[agent]) and MCP_FILES[agent] != path:
            yield f"{agent}: the MCP server is removed from {MCP_FILES[agent]}"
        if installed_events(files.root, agent):
            yield f"{path} still calls memtend, in a hook that you have edited."


def _refuse_a_wrong_pair(here: Workspace, there: Workspace) -> None:
    if there.root == here.root:
        raise UsageError("that folder is in this repo. Run `memtend install-hooks` without `--memory`.")
    if (here.root / CONFIG_PATH).exists():
        raise UsageError(
            f"this repo has a `{CONFIG_PATH}`, so it is a memory itself, and cannot be linked to another."
        )
    if there.git and is_linked(there.git):
        raise UsageError(f"{there.root} is a working repo too. Name the memory that it is linked to.")


def _open_to_claude(
    files: PlannedFiles, here: Workspace, memory: str, auto_memory: Path | None
) -> Iterator[Step]:
    """Name the memory in Claude's local settings, so that it need not ask before it reads or writes there."""
    git = here.required_git()
    if git.output("ls-files", "--", _LOCAL_SETTINGS):
        trouble = f"git tracks `{_LOCAL_SETTINGS}`, so no path of this machine is written there."
        if auto_memory:
            raise RefusedError(f"{trouble} Run `git rm --cached {_LOCAL_SETTINGS}` first.")
        yield Step(f"claude: {trouble}")
        return

    def add(settings: Settings) -> Settings:
        folders = list(dict.fromkeys([*_additional_folders(settings), memory]))
        settings = with_member(settings, "permissions", "additionalDirectories", folders)
        return settings | {_AUTO_MEMORY: auto_memory.as_posix()} if auto_memory else settings

    if (earlier := git.answer("config", "--local", MEMORY_SETTING)) and earlier != memory:
        files.edit_json(_LOCAL_SETTINGS, partial(_without_memory, earlier))
    files.edit_json(_LOCAL_SETTINGS, add)
    if not here.is_ignored(_LOCAL_SETTINGS):
        ignore = partial(ignore_in_this_clone, here, "It names a path.", [f"/{_LOCAL_SETTINGS}"])
        yield Step(f"{_LOCAL_SETTINGS}: ignored in this clone, since it names a path", ignore)
    if auto_memory:
        yield Step(f"claude: its auto-memory goes to {auto_memory}. What it has noted so far is not moved.")


def _without_memory(memory: str, settings: Settings) -> Settings:
    others = [folder for folder in _additional_folders(settings) if folder != memory]
    kept = dict(with_member(settings, "permissions", "additionalDirectories", others or None))
    if str(kept.get(_AUTO_MEMORY)).startswith(f"{memory}/"):
        del kept[_AUTO_MEMORY]
    return kept


def _additional_folders(settings: Settings) -> list[str]:
    permissions = settings.get("permissions")
    folders = permissions.get("additionalDirectories") if isinstance(permissions, dict) else None
    return folders if isinstance(folders, list) else []


def _auto_memory_folder(here: Workspace, there: Workspace) -> Path:
    record = read_record(there.root)
    # A repo's worktrees are one project.
    assert here.cache_folder is not None
    git_folder = here.cache_folder.resolve().parent
    project = git_folder.parent if git_folder.name == ".git" else here.root
    return there.root / f"{record.choices.home if record else ''}projects/{slug(project.name)}/memory"
