"""Claude Code's settings that name a path, and so stay on this machine: the memory, and its own notes."""

import json
import shlex
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from memtend.agents.homes import claudes_home, claudes_name_for
from memtend.edit.topic_files import slug
from memtend.edit.writing import apply_plan
from memtend.git.link import MEMORY_SETTING
from memtend.git.workspace import Workspace
from memtend.model.errors import MemtendError, RefusedError
from memtend.model.regex import regex
from memtend.repo.version import Version
from memtend.setup.planned_files import PlannedFiles, Settings, with_member
from memtend.setup.record import read_record
from memtend.setup.steps import Step, ignore_in_this_clone, take_steps

_LOCAL_SETTINGS = ".claude/settings.local.json"
_TRACKED = f"git tracks `{_LOCAL_SETTINGS}`, so no path of this machine is written there."
_AUTO_MEMORY = "autoMemoryDirectory"
_REDIRECTED = regex(rf'"{_AUTO_MEMORY}": *("[^"]*/projects/general/memory")')


def open_the_memory(files: PlannedFiles, here: Workspace, memory: str) -> Iterator[Step]:
    """Name a linked repo's memory, so that Claude need not ask before it reads or writes there."""

    def add(settings: Settings) -> Settings:
        folders = list(dict.fromkeys([*_additional_folders(settings), memory]))
        return with_member(settings, "permissions", "additionalDirectories", folders)

    if _is_tracked(here):
        yield Step(f"claude: {_TRACKED}")
        return
    if (earlier := here.required_git().local_setting(MEMORY_SETTING)) and earlier != memory:
        close_the_memory(files, earlier)
    files.edit_json(_LOCAL_SETTINGS, add)
    yield from _keep_out_of_git(here)


def close_the_memory(files: PlannedFiles, memory: str) -> None:
    def remove(settings: Settings) -> Settings:
        others = [folder for folder in _additional_folders(settings) if folder != memory]
        kept = dict(with_member(settings, "permissions", "additionalDirectories", others or None))
        if str(kept.get(_AUTO_MEMORY)).startswith(f"{memory}/"):
            del kept[_AUTO_MEMORY]
        return kept

    files.edit_json(_LOCAL_SETTINGS, remove)


def redirect_auto_memory(files: PlannedFiles, here: Workspace, memory: Workspace) -> Iterator[Step]:
    """Have Claude keep its own notes on a repo in the memory."""
    if _is_tracked(here):
        raise RefusedError(f"{_TRACKED} Run `git rm --cached {_LOCAL_SETTINGS}` first.")
    record = read_record(memory.root)
    # The memory's own folder may have another name in each clone.
    project = "general" if here.root == memory.root else slug(here.main_worktree.name)
    folder = memory.root / f"{record.choices.home if record else ''}projects/{project}/memory"
    files.edit_json(_LOCAL_SETTINGS, lambda settings: settings | {_AUTO_MEMORY: folder.as_posix()})
    yield from _keep_out_of_git(here)
    old = f" `{command}` brings in what it has noted so far." if (command := _import_command(here)) else ""
    yield Step(f"claude: its auto-memory goes to {folder}.{old}")


def keep_claudes_notes(version: Version, *, dry_run: bool = False) -> list[str]:
    """Redirect Claude's notes unasked, unless that would hide any, or the owner has chosen their place."""
    if not _suits_claudes_notes(version):
        return []
    workspace, root = version.workspace, version.workspace.root
    settings = (claudes_home() / "settings.json", root / ".claude/settings.json", root / _LOCAL_SETTINGS)
    texts = [file.read_text("utf-8", "replace") if file.is_file() else "" for file in settings]
    if ours := _REDIRECTED.search(texts[-1]):
        # The setting is written again only to follow a repo that was moved.
        if Path(json.loads(ours[1])).is_relative_to(root):
            return []
    elif any("autoMemory" in text for text in texts):
        return []
    elif command := _import_command(workspace):
        then = "`memtend install-hooks --auto-memory`"
        return [f"claude: it keeps notes that no other machine sees. Run `{command}`, and then {then}."]
    files = PlannedFiles(root)
    with suppress(MemtendError):
        account = take_steps(redirect_auto_memory(files, workspace, workspace), dry_run=dry_run)
        if not dry_run:
            apply_plan(root, files.plan)
        return account
    return []


def _suits_claudes_notes(version: Version) -> bool:
    """Tell whether this is one owner's repo of memory alone, set up for Claude and apart from its home."""
    root, home = version.workspace.root, claudes_home().resolve()
    record = read_record(root)
    if record is None or "claude" not in record.choices.agents or record.choices.layout == "team":
        return False
    return version.config.sync.auto and not (home.is_relative_to(root) or root.is_relative_to(home))


def _import_command(here: Workspace) -> str:
    """Return the command that imports Claude's notes on a repo, or nothing if it has none."""
    folder = claudes_home() / "projects" / claudes_name_for(here.main_worktree) / "memory"
    return f"memtend import {shlex.quote(str(folder))}" if any(folder.glob("*.md")) else ""


def _is_tracked(here: Workspace) -> bool:
    return bool(here.required_git().output("ls-files", "--", _LOCAL_SETTINGS))


def _keep_out_of_git(here: Workspace) -> Iterator[Step]:
    if not here.is_ignored(_LOCAL_SETTINGS):
        ignore = partial(ignore_in_this_clone, here, "It names a path.", [f"/{_LOCAL_SETTINGS}"])
        yield Step(f"{_LOCAL_SETTINGS}: ignored in this clone, since it names a path", ignore)


def _additional_folders(settings: Settings) -> list[str]:
    permissions = settings.get("permissions")
    folders = permissions.get("additionalDirectories") if isinstance(permissions, dict) else None
    return folders if isinstance(folders, list) else []
