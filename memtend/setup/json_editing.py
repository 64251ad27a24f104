"""Changes the value of a JSON file, and keeps the layout and the comments of all that did not change."""

import json
import re
from typing import Any, NamedTuple

from memtend.parse.strict_json import without_comments

_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | None
    value: Any
    start: int
    value_start: int
    end: int

    def stays_as(self, member: tuple[str | None, Any]) -> bool:
        return self.key == member[0] and (self.key is not None or self.value == member[1])


def rewritten(source: str, wanted: Any) -> str:
    """Edit a JSON text until it has the wanted value. What is added comes last."""
    editor = _Editor(source)
    start = editor.after_space(0)
    value, end = _DECODER.raw_decode(editor.bare, start)
    return source[:start] + editor.changed(_Member(None, value, start, start, end), wanted) + source[end:]


class _Editor:
    def __init__(self, source: str) -> None:
        self._source = source
        self.bare = without_comments(source)
        indented = re.search(r'\n([ \t]+)"', self.bare)
        self._step = indented[1] if indented else "  "
        self._newline = "\r\n" if "\r\n" in source else "\n"

    def after_space(self, position: int, also: str = "") -> int:
        while self.bare[position] in f" \t\r\n{also}":
            position += 1
        return position

    def changed(self, old: _Member, wanted: Any) -> str:
        start, end = old.value_start, old.end
        if old.value == wanted:
            return self._source[start:end]
        if not (isinstance(wanted, dict | list) and type(old.value) is type(wanted) and wanted):
            return self._dumped(wanted, self._indent_at(start))
        if isinstance(wanted, list) and _reorders_words(list(old.value), wanted):
            return self._dumped(wanted, self._indent_at(start))
        spare: list[tuple[Any, Any]] = (
            [*wanted.items()] if isinstance(wanted, dict) else [(None, item) for item in wanted]
        )
        parts, position, comments = [], start + 1, ""
        for member in self._members(old):
            lead, position = _without_comma(self._source[position : member.start]), member.end
            if match := next(filter(member.stays_as, spare), None):
                spare.remove(match)
                key = self._source[member.start : member.value_start]
                parts.append(comments + self._after(comments, lead) + key + self.changed(member, match[1]))
                comments = ""
            else:
                comments += self._after(comments, lead).rstrip()
        tail = comments + self._after(comments, self._source[position : end - 1])
        indent = self._indent_at(start)
        for key, value in spare:
            inner = indent + self._step
            parts.append(
                f"{_without_comma(tail).rstrip()}{self._newline}{inner}{self._entry(key, value, inner)}"
            )
            tail = self._newline + indent
        return self._source[start] + ",".join(parts) + tail + self._source[end - 1]

    def _after(self, comments: str, gap: str) -> str:
        """Start a gap on a new line where a `//` comment would swallow it."""
        return gap if not comments or gap.startswith(("\n", "\r")) else self._newline + gap

    def _members(self, container: _Member) -> list[_Member]:
        members = []
        position = self.after_space(container.value_start + 1)
        while position < container.end - 1:
            key, value_start = None, position
            if isinstance(container.value, dict):
                key, key_end = _DECODER.raw_decode(self.bare, position)
                value_start = self.after_space(key_end, ":")
            value, end = _DECODER.raw_decode(self.bare, value_start)
            members.append(_Member(key, value, position, value_start, end))
            position = self.after_space(end, ",")
        return members

    def _entry(self, key: str | None, value: Any, indent: str) -> str:
        return ("" if key is None else f"{json.dumps(key)}: ") + self._dumped(value, indent)

    def _dumped(self, value: Any, indent: str) -> str:
        return json.dumps(value, indent=self._step, ensure_ascii=False).replace("\n", self._newline + indent)

    def _indent_at(self, position: int) -> str:
        line = self._source[self._source.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]


def _reorders_words(old: list[Any], wanted: list[Any]) -> bool:
    """Tell whether adding at the end would not give a list of texts, such as arguments, its order."""
    kept = [item for item in old if item in wanted]
    return all(isinstance(item, str) for item in wanted) and kept != wanted[: len(kept)]


def _without_comma(gap: str) -> str:
    """Take the separating comma out of the gap between two members, and leave those in comments."""
    comma = without_comments(gap).find(",")
    return gap if comma < 0 else gap[:comma] + gap[comma + 1 :]
