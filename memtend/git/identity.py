"""What a code repo is called in the memory, the same in each of its clones, and what its agent is."""

import os
import re
from collections.abc import Iterable
from unicodedata import normalize

from memtend.git.address import parse_address
from memtend.git.workspace import Workspace
from memtend.model.code_repo import DIGITS, CodeRepo


def identity_of(workspace: Workspace) -> CodeRepo:
    """Return a repo's name, its first commit and the one that is checked out."""
    git, head = workspace.required_git(), "".join(workspace.parents[:1])
    is_whole = head and not workspace.shallow
    root = git.answer("rev-list", "--first-parent", "--max-parents=0", head, "--") if is_whole else ""
    name = normalize("NFC", _hosted_name(workspace) or workspace.main_worktree.name).lower()
    return CodeRepo(re.sub(r"[^\w./-]+", "-", name) or "-", (root or "")[:DIGITS], head[:DIGITS])


def agent_working_in(workspaces: Iterable[Workspace]) -> str | None:
    """Return the name that the owner has given the agent of some clones."""
    settings = (workspace.git.answer("config", "memtend.agent") for workspace in workspaces if workspace.git)
    named = os.environ.get("MEMTEND_AGENT") or next(filter(None, settings), "")
    return named.casefold() if re.fullmatch(r"[\w-]+", named) else None


def _hosted_name(workspace: Workspace) -> str:
    listing = workspace.required_git().answer("config", "--local", "--get-regexp", r"^remote\..*\.url$")
    urls = dict(line.partition(" ")[::2] for line in (listing or "").splitlines())
    address = parse_address(urls.get("remote.origin.url") or next(iter(urls.values()), ""))
    # Azure's addresses have `_git` before the name over HTTPS, and not over SSH.
    return address._replace(path=address.path.replace("/_git/", "/")).name.strip("/")
