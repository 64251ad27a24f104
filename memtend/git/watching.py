"""The files and folders of which one changes whenever git's view of a working tree does.

Some of them need not exist: it counts as a change if they appear.
"""

import os
from collections.abc import Iterator
from contextlib import suppress

from memtend.git.snapshot import Snapshot
from memtend.git.workspace import Workspace


def settings_to_watch(workspace: Workspace) -> list[str]:
    """Return the files of git's config and of its ignore rules outside the tree."""
    git, own, shared = workspace.required_git(), workspace.git_folder, workspace.shared_git_folder
    home = git.variable("HOME") or os.path.expanduser("~")
    users_folder = os.path.join(git.variable("XDG_CONFIG_HOME") or os.path.join(home, ".config"), "git")
    origins = git.records("config", "--list", "--show-origin", "--name-only", "-z")[::2]
    paths = [
        *(origin.removeprefix("file:") for origin in origins if origin.startswith("file:")),
        git.variable("GIT_CONFIG_SYSTEM") or "/etc/gitconfig",
        git.variable("GIT_CONFIG_GLOBAL") or os.path.join(home, ".gitconfig"),
        os.path.join(users_folder, "config"),
        os.path.join(own, "config.worktree"),
        git.answer("config", "--type=path", "core.excludesFile") or os.path.join(users_folder, "ignore"),
        os.path.join(shared, "info", "exclude"),
    ]
    # The times of `/dev/null`, which stands for no config, can change at any moment.
    return [os.path.join(workspace.root, path) for path in dict.fromkeys(paths) if path != os.devnull]


def state_to_watch(workspace: Workspace) -> list[str]:
    """Return the files that hold the index and the checked-out commit."""
    git, own, shared = workspace.required_git(), workspace.git_folder, workspace.shared_git_folder
    branch = git.answer("symbolic-ref", "--quiet", "HEAD") or "HEAD"
    return [
        *(os.path.join(own, name) for name in (git.variable("GIT_INDEX_FILE") or "index", "HEAD")),
        *(os.path.join(shared, name) for name in (branch, "packed-refs", "shallow")),
        *(os.path.join(folder, "reftable", "tables.list") for folder in (own, shared)),
    ]


def folders_to_watch(workspace: Workspace, snapshot: Snapshot, folder: str = "") -> Iterator[str]:
    """Yield every folder in which git would see a new file, empty ones too, and their `.gitignore` files."""
    yield folder
    with suppress(OSError):
        for child in list(os.scandir(os.path.join(workspace.root, folder))):
            path = f"{folder}/{child.name}" if folder else child.name
            if child.name == ".gitignore":
                yield path
            elif child.name == ".git" or path in snapshot.nodes or not child.is_dir(follow_symlinks=False):
                continue
            elif path in snapshot.folders or not workspace.is_ignored(path):
                yield from folders_to_watch(workspace, snapshot, path)
