"""Changes to several files, gathered so that they can be judged together before any is written."""

import posixpath
import shlex
from collections.abc import Iterable
from typing import NamedTuple

from memtend.edit.saved_text import SavedText
from memtend.edit.writing import read_file
from memtend.git.git import Git
from memtend.model.errors import RefusedError
from memtend.model.fact import Fact
from memtend.model.finding import Edit, Splice
from memtend.model.plan import FileChange, Plan
from memtend.parse.conflicts import find_conflicts
from memtend.repo.log import Log, log_of
from memtend.repo.version import Version


class OpenFile(NamedTuple):
    """A file that may be written, both parsed and as its bytes."""

    log: Log
    content: bytes | None

    @property
    def saved(self) -> SavedText:
        return SavedText.of(self.content or b"")


class Draft:
    def __init__(self, version: Version) -> None:
        self.before = self.version = version
        """`version` is the memory as it would be afterwards."""
        self._changes: dict[str, FileChange] = {}
        self._on_the_disk: dict[str, bytes | None] = {}

    @property
    def plan(self) -> Plan:
        """The files in the order in which they were first changed."""
        return tuple(change for change in self._changes.values() if change.content != change.expected)

    @property
    def paths(self) -> list[str]:
        """The files that were given a content, also if it is the one that they had."""
        return list(self._changes)

    def content(self, path: str) -> bytes | None:
        return self._change(path).content

    def open(self, path: str) -> OpenFile:
        """Return a file as the draft has it, or refuse one that may not be written."""
        version, content = self.version, self.content(path)
        if content is None or not version.snapshot.is_file(path) or version.snapshot.read(path) != content:
            version = version.with_files({path: content or b""})
        log = log_of(version, path)
        if version.config.is_read_only(path):
            raise RefusedError(f"`{path}` is in a read-only collection.")
        if version.scan(path).misencoded_line or b"\0" in (content or b""):
            raise RefusedError(f"`{path}` is not UTF-8 text. `memtend check` says how to convert it.")
        if path in version.unreadable:
            raise RefusedError(f"`{path}` cannot be read: {version.unreadable[path]}.")
        if conflicts := find_conflicts(log.text, log.outline.note.blocks.code):
            raise RefusedError(f"{path}:{conflicts[0].line}: {conflicts[0].message}. {conflicts[0].remedy}")
        return OpenFile(log, content)

    def put(self, path: str, content: bytes | None) -> None:
        """Replace a file's content. None deletes the file."""
        self._changes[path] = self._change(path)._replace(content=content)
        self.version = self.version.with_files({path: content})

    def edit(self, path: str, edits: Iterable[Edit | Splice]) -> None:
        self.put(path, SavedText.of(self.content(path) or b"").edited(edits).encoded())

    def append(self, path: str, line: str) -> None:
        self.edit(path, [Splice(len(self.open(path).saved.lines) + 1, 0, (line,))])

    def text_of(self, fact: Fact) -> str:
        """Return a fact's lines as they are written."""
        return "\n".join(self.open(fact.path).saved.bare_lines()[fact.line - 1 : fact.last_line])

    def rewrite(self, fact: Fact, text: str) -> None:
        """Replace a fact's lines. An empty text removes them."""
        lines = tuple(text.split("\n")) if text else ()
        self.edit(fact.path, [Splice(fact.line, fact.last_line - fact.line + 1, lines)])

    def create(self, path: str, text: str) -> None:
        """Add a file, unless it is there already."""
        if self.content(path) is None:
            self.edit(path, [Splice(1, 0, tuple(text.splitlines()))])

    def _change(self, path: str) -> FileChange:
        if path not in self._on_the_disk:
            self._on_the_disk[path] = _read_for_writing(self.before, path)
        content = self._on_the_disk[path]
        return self._changes.get(path) or FileChange(path, content, content)


def _read_for_writing(version: Version, path: str) -> bytes | None:
    """Return what is on the disk. Refuse a file in which git would not see a change."""
    content, git = read_file(version.workspace.root, path), version.workspace.git
    if git is None:
        return content
    is_known = version.snapshot.is_file(path)
    # `S` and `s` stand for skip-worktree, and `h` for assume-unchanged.
    tag = git.output("ls-files", "-v", "--", f":(literal){path}")[:1] if is_known else ""
    if content is None and (tag in ("S", "s") if is_known else _is_outside_the_cone(git, path)):
        folder = shlex.quote(posixpath.dirname(path) or path)
        raise RefusedError(
            f"`{path}` is outside the sparse checkout. Run `git sparse-checkout add {folder}`."
        )
    if tag in ("S", "s", "h"):
        option = "--no-assume-unchanged" if tag == "h" else "--no-skip-worktree"
        raise RefusedError(
            f"git is told to overlook changes to `{path}`. Run `git update-index {option} "
            f"{shlex.quote(path)}`."
        )
    return content


def _is_outside_the_cone(git: Git, path: str) -> bool:
    if "/" not in path or git.answer("config", "--bool", "core.sparseCheckoutCone") != "true":
        return False
    cone = git.answer("-c", "core.quotePath=false", "sparse-checkout", "list")
    folder = f"{posixpath.dirname(path)}/"
    return cone is not None and not any(
        folder.startswith(f"{kept}/") or f"{kept}/".startswith(folder) for kept in cone.split("\n")
    )
