"""One memory, whatever its format: a JSONL row, a table row, a section, a list item or a whole file."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from memtend.parse.fields import field_name

Shape = Literal["row", "section", "item", "file"]


class Entry(NamedTuple):
    line: int
    last_line: int
    text: str
    data: Any
    """What a schema sees: the JSON value, or a Markdown entry's fields by name."""
    field_lines: Mapping[str, int] | None = None
    """The lines of those fields that are not on the first one."""

    @property
    def is_record(self) -> bool:
        """It is a JSON object, a table's row or front matter, and not prose."""
        return self.text.lstrip().startswith(("{", "|", "---"))

    def fields(self, names: Iterable[str]) -> list[tuple[str, Any]]:
        """Return the key and value of each filled-in field with one of the names, in the names' order."""
        data, wanted = self.data, tuple(names)
        if not (data and isinstance(data, dict)):
            return []
        # Claude's auto-memory keeps its fields one level down.
        nested = data.get("metadata")
        levels = (nested, data) if isinstance(nested, dict) else (data,)
        filled = {
            name: (key, level[key])
            for level in levels
            for key, name in _keys_named(tuple(level), wanted)
            if not _is_empty(level[key])
        }
        return [filled[name] for name in wanted if name in filled] if filled else []

    def line_of(self, key: str) -> int:
        return self.field_lines.get(key, self.line) if self.field_lines else self.line


@lru_cache(maxsize=4096)
def _keys_named(keys: tuple[str, ...], names: tuple[str, ...]) -> list[tuple[str, str]]:
    """Return the keys that have one of the names, each with its name."""
    # The cache helps because the rows of a log have the same keys.
    return [(key, field_name(key)) for key in keys if field_name(key) in names]


def _is_empty(value: Any) -> bool:
    return value.strip() in ("", "-", "—", "–") if isinstance(value, str) else value in (None, [], {})
