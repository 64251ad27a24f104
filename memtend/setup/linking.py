"""`install-hooks --memory`: connects the agents of a working repo to a memory that lies elsewhere."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from memtend.agents.protocols import SETTINGS_FILES
from memtend.config.settings import CONFIG_PATH
from memtend.edit.topic_files import slug
from memtend.edit.writing import apply_plan, read_file
from memtend.git.link import MEMORY_SETTING, is_linked
from memtend.git.workspace import Workspace
from memtend.model.errors import RefusedError, UsageError
from memtend.model.plan import Outcome
from memtend.repo.loadings import agents_of
from memtend.repo.version import Version
from memtend.setup.agent_settings import installed_events
from memtend.setup.choices import RECORD_PATH, read_record
from memtend.setup.extending import with_lines
from memtend.setup.git_hook_script import COMMAND_SETTING
from memtend.setup.git_hooks import Step, is_armed, plan_install, plan_setting
from memtend.setup.hooks import about_the_agents, own_command, planned_for, take_steps
from memtend.setup.settings_files import Settings, SettingsFiles, with_member

_LOCAL_SETTINGS = ".claude/settings.local.json"
_AUTO_MEMORY = "autoMemoryDirectory"


def link(
    working: Version, memory: Version, agents: Sequence[str], *, auto_memory: bool, dry_run: bool
) -> Outcome:
    here, there = working.workspace, memory.workspace
    used = (each for version in (memory, working) for each in agents_of(version) if each in SETTINGS_FILES)
    agents = agents or list(dict.fromkeys(used)) or ["claude"]
    files = planned_for(here, agents, uninstall=False, linked=True)
    _refuse_a_wrong_pair(here, there)
    git = here.required_git()
    steps = [
        *plan_setting(git, MEMORY_SETTING, there.root.as_posix()),
        *plan_setting(git, COMMAND_SETTING, own_command()),
    ]
    if "claude" in agents or auto_memory:
        steps += _open_to_claude(
            files, here, there.root, _auto_memory_folder(here, there) if auto_memory else None
        )
    if there.git:
        steps += (
            each._replace(account=f"In the memory, {each.account}")
            for each in plan_install(there, own_command())
            if each.act
        )
    account = take_steps(steps, dry_run=dry_run)
    if not dry_run:
        apply_plan(here.root, files.plan)
        account += about_the_agents(here, files, agents, uninstall=False)
        account.append(f"Here, `recall`, `remember`, `retract` and `report` now work on {there.root}.")
    return Outcome(files.plan, account)


def unlink(workspace: Workspace, agents: Sequence[str], *, dry_run: bool) -> Outcome:
    """With agents named, only their hooks go, and the link stays."""
    hooked = agents or [each for each in SETTINGS_FILES if installed_events(workspace.root, each)]
    files, git = planned_for(workspace, hooked, uninstall=True), workspace.required_git()
    if "claude" in hooked:
        files.edit(_LOCAL_SETTINGS, partial(_without_paths, git.answer("config", "--local", MEMORY_SETTING)))
    names = () if agents else (MEMORY_SETTING, *[COMMAND_SETTING] * (not is_armed(workspace, "pre-push")))
    account = take_steps((step for name in names for step in plan_setting(git, name, None)), dry_run=dry_run)
    if not dry_run:
        apply_plan(workspace.root, files.plan)
        account += about_the_agents(workspace, files, hooked, uninstall=True)
    return Outcome(files.plan, account)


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
    files: SettingsFiles, here: Workspace, memory: Path, auto_memory: Path | None
) -> Iterator[Step]:
    """Claude asks before it reads or writes outside the project, unless its settings name the folder."""
    git = here.required_git()
    if git.output("ls-files", "--", _LOCAL_SETTINGS):
        trouble = f"git tracks `{_LOCAL_SETTINGS}`, so no path of this machine is written there."
        if auto_memory:
            raise RefusedError(f"{trouble} Run `git rm --cached {_LOCAL_SETTINGS}` first.")
        yield Step(f"claude: {trouble}")
        return

    def add(settings: Settings) -> Settings:
        settings = _without_paths(earlier, settings) if earlier != memory.as_posix() else settings
        folders = list(dict.fromkeys([*_folders_in(settings), memory.as_posix()]))
        own = {_AUTO_MEMORY: auto_memory.as_posix()} if auto_memory else {}
        return with_member(settings, "permissions", "additionalDirectories", folders) | own

    earlier = git.answer("config", "--local", MEMORY_SETTING)
    files.edit(_LOCAL_SETTINGS, add)
    if not here.is_ignored(_LOCAL_SETTINGS):
        exclude = here.root / git.output("rev-parse", "--git-path", "info/exclude").strip("\n")
        yield Step(
            f"{_LOCAL_SETTINGS}: ignored in this clone, since it names a path", partial(_exclude, exclude)
        )
    if auto_memory:
        yield Step(f"claude: its auto-memory goes to {auto_memory}. What it has noted so far is not moved.")


def _without_paths(memory: str | None, settings: Settings) -> Settings:
    if memory is None:
        return settings
    others = [each for each in _folders_in(settings) if each != memory]
    kept = with_member(settings, "permissions", "additionalDirectories", others or None)
    return {
        key: value
        for key, value in kept.items()
        if not (key == _AUTO_MEMORY and str(value).startswith(f"{memory}/"))
    }


def _folders_in(settings: Settings) -> list[str]:
    permissions = settings.get("permissions")
    folders = permissions.get("additionalDirectories") if isinstance(permissions, dict) else None
    return folders if isinstance(folders, list) else []


def _auto_memory_folder(here: Workspace, there: Workspace) -> Path:
    record = read_file(there.root, RECORD_PATH)
    home = read_record(record).choices.home if record else ""
    # A repo's worktrees are one project.
    assert here.cache_folder is not None
    git_folder = here.cache_folder.resolve().parent
    project = git_folder.parent if git_folder.name == ".git" else here.root
    return there.root / f"{home}projects/{slug(project.name)}/memory"


def _exclude(file: Path) -> None:
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(
        with_lines(read_file(file.parent, file.name), "memtend: It names a path.", [f"/{_LOCAL_SETTINGS}"])
    )
