"""Changes to the owner's files, gathered before any is written. Several edits can go into one file."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from memtend.edit.saved_text import SavedText
from memtend.edit.writing import read_file
from memtend.model.errors import RefusedError
from memtend.model.finding import Splice
from memtend.model.plan import FileChange, Plan
from memtend.parse.strict_json import JsonError, load_json, without_comments
from memtend.parse.text import decode
from memtend.setup.json_editing import rewritten

Settings = dict[str, Any]

_EMPTY_SETTINGS = r'\s*(?:\{\s*(?:"version": 1\s*)?\}\s*)?'


class PlannedFiles:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._stored: dict[str, bytes | None] = {}
        self._planned: dict[str, bytes | None] = {}

    @property
    def plan(self) -> Plan:
        """The changes, in the order in which they were first asked for."""
        changes = (FileChange(path, self._stored[path], content) for path, content in self._planned.items())
        return tuple(change for change in changes if change.content != change.expected)

    def changes(self, path: str) -> bool:
        return path in self._planned and self._planned[path] != self._stored[path]

    def is_on_disk(self, path: str) -> bool:
        return os.path.lexists(self.root / path)

    def holds_other_than(self, path: str, text: str) -> bool:
        """Tell whether something other than this text is on the disk at a path."""
        file = self.root / path
        return self.is_on_disk(path) and not (file.is_file() and file.read_bytes() == text.encode())

    def read(self, path: str) -> bytes | None:
        """Return what a file will hold, or None if there will be none."""
        if path not in self._stored:
            self._stored[path] = read_file(self.root, path)
        return self._planned.get(path, self._stored[path])

    def write(self, path: str, content: bytes | None) -> None:
        self.read(path)
        self._planned[path] = content

    def create(self, path: str, text: str) -> None:
        """Write a file, unless something is there."""
        if not self.is_on_disk(path):
            self.write(path, text.encode())

    def edit_json(self, path: str, change: Callable[[Settings], Settings]) -> None:
        """Change an agent's settings, and keep their comments and layout."""

        def edited(text: str) -> str:
            source = text if text.strip() else "{}\n"
            try:
                settings = load_json(without_comments(source))
            except JsonError as error:
                message = f"`{path}` is not valid JSON, so it was left alone: {error.problem}."
                raise RefusedError(message) from None
            if not isinstance(settings, dict):
                raise RefusedError(f"`{path}` does not hold an object, so it was left alone.")
            wanted = change(settings)
            return text if wanted == settings else rewritten(source, wanted)

        self.edit_text(path, edited)

    def edit_text(self, path: str, change: Callable[[str], str]) -> None:
        """Change a file of settings, and delete it if that leaves none."""
        try:
            text = (self.read(path) or b"").decode()
        except UnicodeDecodeError:
            raise RefusedError(f"`{path}` is not UTF-8, so it was left alone. Save it as UTF-8.") from None
        bom, text = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
        if (changed := change(text)) != text:
            self.write(path, None if re.fullmatch(_EMPTY_SETTINGS, changed) else (bom + changed).encode())


def with_member(settings: Settings, key: str, name: str, value: object) -> Settings:
    """Set `settings[key][name]`, or with None take it out. What is not an object there is left alone."""
    members = settings.get(key, {})
    if not isinstance(members, dict) or members.get(name) == value:
        return settings
    changed = settings | {key: members | {name: value}}
    if value is None:
        del changed[key][name]
        if not changed[key]:
            del changed[key]
    return changed


def with_missing_lines(content: bytes | None, title: str, lines: Iterable[str]) -> bytes:
    """Append, under a comment, those of some lines that a file lacks."""
    present = set(map(str.strip, decode(content or b"", "replace").split("\n")))
    missing = [line for line in dict.fromkeys(lines) if line not in present]
    return appended(content or b"", [f"# memtend: {title}", *missing] if missing else [])


def appended(content: bytes, lines: list[str]) -> bytes:
    """Append lines after a blank one, with the file's own line endings."""
    saved = SavedText.of(content)
    added = ("", *lines) if saved.lines and lines else tuple(lines)
    return saved.edited([Splice(len(saved.lines) + 1, 0, added)]).encoded()
