"""Registers the merge driver in a clone. A committed attribute would make clones that lack it conflict."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from memtend.edit.writing import read_file
from memtend.git.workspace import Workspace
from memtend.parse.text import decode
from memtend.setup.git_hook_script import COMMAND_SETTING
from memtend.setup.steps import Step

CONFLICT, NOT_MEMORY = 4, 5
"""The driver's exit codes. After any but 0, git's own merge by lines follows."""

_CALL = (
    f'm=$(git config {COMMAND_SETTING}); [ -x "$m" ] || m=memtend; '
    '"$m" merge-file -- %O %A %B %P && exit; code=$?; '
    "git merge-file --marker-size=%L -L ours -L base -L theirs"
)
_DRIVERS = {
    "merge.memtend.driver": f"{_CALL} %A %O %B && [ $code != {CONFLICT} ] || exit 1",
    "merge.memtend-union.driver": f"{_CALL} --union %A %O %B || exit 1",
}
_ATTRIBUTES = "info/attributes"
_BEGIN, _END = "# memtend: begin\n", "# memtend: end\n"
_BLOCK = rf"(?ms)^{_BEGIN}.*?^{_END}"
_PATTERNS = ("*.md", "*.markdown", "*.mdc", "*.jsonl", "*.ndjson")
_CHOOSES_A_MERGE = re.compile(r'(?m)^\s*("[^"]*"|[^\s#]\S*)\s(?:.*\s)?(merge=\S+|-merge|binary)(?!\S)')


def plan_install(workspace: Workspace) -> Iterator[Step]:
    if is_registered(workspace):
        yield Step("merge driver: already registered")
    else:
        yield Step("merge driver: registered in this clone", partial(_register, workspace))


def plan_uninstall(workspace: Workspace) -> Iterator[Step]:
    if _BEGIN in _attributes(workspace):
        yield Step("merge driver: removed", partial(_unregister, workspace))


def is_registered(workspace: Workspace) -> bool:
    git = workspace.required_git()
    has_drivers = all(git.local_setting(name) == driver for name, driver in _DRIVERS.items())
    return has_drivers and _block(workspace) in _attributes(workspace)


def _register(workspace: Workspace) -> None:
    for name, driver in _DRIVERS.items():
        workspace.required_git().output("config", "--local", name, driver)
    # A later line wins, so the owner's own lines come after these.
    _write(workspace, _block(workspace) + re.sub(_BLOCK, "", _attributes(workspace)))


def _unregister(workspace: Workspace) -> None:
    _write(workspace, re.sub(_BLOCK, "", _attributes(workspace)))
    for name in _DRIVERS:
        workspace.required_git().answer("config", "--local", "--unset", name)


def _block(workspace: Workspace) -> str:
    """Return the attributes. They override the committed ones, so what those choose is repeated."""
    lines = [f"{pattern} merge=memtend" for pattern in _PATTERNS]
    files = workspace.required_git().records("ls-files", "-z", "--", ":(glob)**/.gitattributes")
    for path in sorted({".gitattributes", *files}, key=len):
        folder, file = posixpath.dirname(path), workspace.root / path
        text = decode(file.read_bytes(), "surrogateescape") if file.is_file() else ""
        for pattern, choice in _CHOOSES_A_MERGE.findall(text):
            merge = {"merge=union": "merge=memtend-union", "binary": "-merge"}.get(choice, choice)
            lines.append(f"{_from_the_root(folder, pattern)} {merge}")
    return "".join([_BEGIN, *(f"{line}\n" for line in lines), _END])


def _from_the_root(folder: str, pattern: str) -> str:
    if not folder:
        return pattern
    bare = pattern.strip('"')
    return f"/{folder}/{bare.lstrip('/') if '/' in bare else f'**/{bare}'}".replace(" ", "[[:space:]]")


def _attributes(workspace: Workspace) -> str:
    file = workspace.git_path(_ATTRIBUTES)
    return (read_file(file.parent, file.name) or b"").decode(errors="surrogateescape")


def _write(workspace: Workspace, text: str) -> None:
    file = workspace.git_path(_ATTRIBUTES)
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(text.encode(errors="surrogateescape"))
