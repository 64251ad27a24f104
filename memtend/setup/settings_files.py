"""The agents' settings files, while changes to them are planned. Several changes can go into one."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from memtend.edit.writing import read_file
from memtend.model.errors import RefusedError
from memtend.model.plan import FileChange, Plan
from memtend.parse.strict_json import JsonError, load_json, without_comments
from memtend.setup.json_editing import rewritten

Settings = dict[str, Any]

_SAYS_NOTHING = re.compile(r'\s*(?:\{\s*(?:"version": 1\s*)?\}\s*)?')


class SettingsFiles:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._changes: dict[str, FileChange] = {}

    @property
    def plan(self) -> Plan:
        return tuple(each for each in self._changes.values() if each.content != each.expected)

    def has_changed(self, path: str) -> bool:
        return any(each.path == path for each in self.plan)

    def edit(self, path: str, change: Callable[[Settings], Settings]) -> None:
        def edited(text: str) -> str:
            source = text if text.strip() else "{}\n"
            try:
                settings = load_json(without_comments(source))
            except JsonError as error:
                raise RefusedError(
                    f"`{path}` is not valid JSON, so it was left alone: {error.problem}."
                ) from None
            if not isinstance(settings, dict):
                raise RefusedError(f"`{path}` does not hold an object, so it was left alone.")
            wanted = change(settings)
            return text if wanted == settings else rewritten(source, wanted)

        self.edit_text(path, edited)

    def edit_text(self, path: str, change: Callable[[str], str]) -> None:
        """A file that the change leaves with nothing to say is deleted."""
        if path not in self._changes:
            self._changes[path] = FileChange(path, stored := read_file(self.root, path), stored)
        try:
            text = (self._changes[path].content or b"").decode()
        except UnicodeDecodeError:
            raise RefusedError(f"`{path}` is not UTF-8, so it was left alone. Save it as UTF-8.") from None
        bom, text = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
        if (changed := change(text)) != text:
            content = None if _SAYS_NOTHING.fullmatch(changed) else (bom + changed).encode()
            self._changes[path] = self._changes[path]._replace(content=content)


def with_member(settings: Settings, key: str, name: str, value: object) -> Settings:
    """Set `settings[key][name]`, or with None take it out. What is not an object there is left alone."""
    members = settings.get(key, {})
    if not isinstance(members, dict) or members.get(name) == value:
        return settings
    changed = {
        each: own for each, own in {**members, name: value}.items() if each != name or value is not None
    }
    return {each: own for each, own in {**settings, key: changed}.items() if each != key or changed}
