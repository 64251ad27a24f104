"""The memory tool's six commands."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from typing import TypeVar

from anthropic.lib.tools import ToolError
from anthropic.tools.memory import BetaAbstractMemoryTool
from anthropic.types import beta

from memtend.memory_tool.folder import Change, Files, Folder
from memtend.memory_tool.seen_text import ROOT
from memtend.model.errors import MemtendError, RefusedError, UsageError
from memtend.model.finding import Finding
from memtend.report.render.text import refusal_text, render_findings
from memtend.sync.auto import AutoSync

_Command = TypeVar("_Command")
_MOST_CHARACTERS = 16_000
"""What the model is told that a view holds."""
_WITHOUT_A_SHELL = (
    "Keep those lines. If one no longer holds, strike it through and say why: ~~old~~ (reason)."
)


def _then_saved(write: "Callable[[MemoryTool, _Command], str]") -> "Callable[[MemoryTool, _Command], str]":
    """Wrap a command, so that a sync follows once its transaction is over."""

    @wraps(write)
    def write_and_save(self: "MemoryTool", command: _Command) -> str:
        return f"{write(self, command)}\n{self._auto.after_writing()}".strip()

    return write_and_save


class MemoryTool(BetaAbstractMemoryTool):
    def __init__(self, repo: str | os.PathLike[str], *, agent: str, project: str | None = None) -> None:
        """The model's `/memories` is `memories/PROJECT/AGENT/` in the repo, which is made if need be."""
        super().__init__()
        self._folder = Folder(repo, agent, project)
        self._auto = AutoSync(self._folder.memory.checker)

    def view(self, command: beta.BetaMemoryTool20250818ViewCommand) -> str:
        self._auto.before_reading()
        with self._files() as files:
            path = files.checked(command.path)
            if path == ROOT or (path not in files.paths and files.below(path)):
                return _listing(files, path)
            lines = files.shown(path).removesuffix("\n").split("\n")
            first, last = span if (span := command.view_range) and len(span) == 2 else (1, -1)
            if first > len(lines) or 0 <= last < first:
                raise UsageError(f"`view_range` has to lie within 1 to {len(lines)}.")
            numbered = _numbered(lines, max(first, 1), len(lines) if last < 0 else last)
            return f"{path}, with line numbers:\n{numbered}"

    @_then_saved
    def create(self, command: beta.BetaMemoryTool20250818CreateCommand) -> str:
        with self._files() as files:
            path = files.checked(command.path)
            if path in files.paths or path == ROOT:
                raise UsageError(f"{path} exists already. Change it with `str_replace` or `insert`.")
            text = files.seen().with_replaced(0, 0, files.with_front_matter(path, command.file_text))
            return _done(files, {path: _bytes(path, text)}, f"Create {path}")

    @_then_saved
    def str_replace(self, command: beta.BetaMemoryTool20250818StrReplaceCommand) -> str:
        with self._files() as files:
            path, old = files.checked(command.path), command.old_str
            file = files.seen(path)
            start = _only_place_of(old, file.text, path)
            edited = file.with_replaced(start, start + len(old), command.new_str or "")
            return _done(files, {path: _bytes(path, edited)}, f"Edit {path}")

    @_then_saved
    def insert(self, command: beta.BetaMemoryTool20250818InsertCommand) -> str:
        with self._files() as files:
            path, after = files.checked(command.path), command.insert_line
            file = files.seen(path)
            text = file.text
            lines = text.removesuffix("\n").split("\n") if text else []
            if not 0 <= after <= len(lines):
                raise UsageError(f"`insert_line` has to be from 0 to {len(lines)}.")
            offset, new = sum(len(line) + 1 for line in lines[:after]), command.insert_text.removesuffix("\n")
            # A last line that has no line break gets one first.
            offset, new = (offset, f"{new}\n") if offset <= len(text) else (len(text), f"\n{new}\n")
            return _done(
                files, {path: _bytes(path, file.with_replaced(offset, offset, new))}, f"Add to {path}"
            )

    @_then_saved
    def delete(self, command: beta.BetaMemoryTool20250818DeleteCommand) -> str:
        with self._files() as files:
            path = files.checked(command.path)
            return _done(files, dict.fromkeys(_existing(files, path)), f"Delete {path}", is_meant=True)

    @_then_saved
    def rename(self, command: beta.BetaMemoryTool20250818RenameCommand) -> str:
        with self._files() as files:
            old, new = files.checked(command.old_path), files.checked(command.new_path)
            moving = _existing(files, old)
            if new == ROOT or files.below(new) or new.startswith(f"{old}/"):
                raise UsageError(f"{new} exists already, or lies within {old}.")
            moved = {new + path.removeprefix(old): files.stored(path) for path in moving}
            return _done(files, {**moved, **dict.fromkeys(moving)}, f"Rename {old} to {new}")

    def history(self) -> list[Change]:
        """Return the commits that changed `/memories`, the newest first."""
        with self._folder.opened() as files:
            return files.history()

    def restore(self, commit: str | None) -> None:
        """Make `/memories` what it was after a commit, or with None empty. That is a new commit."""
        with self._folder.opened() as files:
            files.commit(
                files.as_at(commit), f"Restore {ROOT} to {(commit or 'nothing')[:12]}", is_meant=True
            )
        self._auto.after_writing()

    def undo(self) -> None:
        """Take the last change back. A second call takes that back again."""
        with self._folder.opened() as files:
            files.commit(files.before_last_change(), f"Undo the last change to {ROOT}", is_meant=True)
        self._auto.after_writing()

    @contextmanager
    def _files(self) -> Iterator[Files]:
        with self._folder.opened() as files:
            try:
                yield files
            except MemtendError as error:
                if isinstance(error, RefusedError):
                    error.findings = tuple(map(_for_the_model, error.findings))
                raise ToolError(files.as_seen(refusal_text(error))) from None


def _done(files: Files, contents: Mapping[str, bytes | None], subject: str, *, is_meant: bool = False) -> str:
    warnings = list(map(_for_the_model, files.commit(contents, subject, is_meant=is_meant)))
    return files.as_seen(f"Done and committed: {subject}\n{render_findings(warnings)}").strip()


def _for_the_model(finding: Finding) -> Finding:
    """Replace a remedy that needs a command, since the model can run none."""
    if "`memtend " not in finding.remedy:
        return finding
    is_a_loss = finding.rule in ("lost-memory", "append-only")
    return finding._replace(remedy=_WITHOUT_A_SHELL if is_a_loss else "Mend that in the text.")


def _only_place_of(old: str, text: str, path: str) -> int:
    starts = [offset for offset in range(len(text)) if old and text.startswith(old, offset)]
    if len(starts) == 1:
        return starts[0]
    lines = ", ".join(str(text.count("\n", 0, offset) + 1) for offset in starts[:20])
    where = f"is on the lines {lines}. Give more of it" if starts else "is not there"
    raise UsageError(f"Nothing was replaced: in {path}, `old_str` {where}.")


def _existing(files: Files, path: str) -> list[str]:
    """Return the files at or below a path that is to be moved or deleted."""
    if path == ROOT:
        raise UsageError(f"{ROOT} itself has to stay.")
    if not files.below(path):
        raise UsageError(f"The path {path} does not exist.")
    return files.below(path)


def _bytes(path: str, text: str) -> bytes:
    """Encode a file. A log gets its last line break, lest the next row be glued onto it."""
    is_unfinished = path.endswith(".jsonl") and text and not text.endswith("\n")
    try:
        return (f"{text}\n" if is_unfinished else text).encode()
    except UnicodeEncodeError:
        raise UsageError(f"{path} would not be UTF-8 text.") from None


def _listing(files: Files, folder: str) -> str:
    sizes = {folder: 0}
    for path in files.below(folder):
        names = path.removeprefix(f"{folder}/").split("/")
        for depth in range(min(len(names), 2) + 1):
            entry = "/".join([folder, *names[:depth]]) + ("/" if 0 < depth < len(names) else "")
            sizes[entry] = sizes.get(entry, 0) + len(files.stored(path))
    rows = (f"{size}B\t{path}" for path, size in sizes.items())
    return "\n".join([f"{folder}, two levels deep, with sizes:", *rows])


def _numbered(lines: list[str], first: int, last: int) -> str:
    text = "\n".join(f"{number:6}\t{line}" for number, line in enumerate(lines[first - 1 : last], first))
    if len(text) > _MOST_CHARACTERS:
        return f"{text[:_MOST_CHARACTERS]}\n… Give `view_range` for the rest."
    return text
