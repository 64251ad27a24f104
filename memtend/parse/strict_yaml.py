"""YAML without its surprises: dates stay text, only true and false are booleans, nothing is repeated."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from memtend.model.regex import regex

KeyPath = tuple[str | int, ...]

_MAX_DEPTH = 64
_CONSTANTS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = regex(r"[-+]?(?:0|[1-9][0-9]{0,30})")
_DECIMAL = regex(r"[-+]?[0-9]+\.[0-9]+")


class YamlError(Exception):
    def __init__(self, problem: str, line: int, column: int) -> None:
        super().__init__(problem)
        self.problem, self.line, self.column = problem, line, column


class Yaml(NamedTuple):
    value: Any
    lines: dict[KeyPath, int]
    """The line of each key and list item."""


def line_of(lines: Mapping[KeyPath, int], key: KeyPath) -> int:
    """Return the line of a key, or of the nearest one above it that is there."""
    steps = (key[:length] for length in range(len(key), 0, -1))
    return next((lines[step] for step in steps if step in lines), 1)


def load_yaml(text: str) -> Yaml:
    import yaml

    try:
        return _Builder(text).build()
    except yaml.MarkedYAMLError as error:
        # An unclosed quote or bracket is noticed far below the place where it was opened.
        opened = re.search("quoted scalar|flow|simple key", error.context or "")
        mark = error.context_mark if opened else error.problem_mark
        line, column = (mark.line + 1, mark.column + 1) if mark else (1, 1)
        raise YamlError(str(error.problem), min(line, text.rstrip("\n").count("\n") + 1), column) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise YamlError("it holds a control character", line, 1) from None


class _Builder:
    """Builds a value from the YAML parser's events, and notes the line of each key."""

    def __init__(self, text: str) -> None:
        import yaml

        self._events: Iterator[Any] = yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        self._lines: dict[KeyPath, int] = {}

    def build(self) -> Yaml:
        value = None
        starts = (event for event in self._events if _kind(event) == "DocumentStart")
        for number, start in enumerate(starts):
            if number:
                raise _error("a second document starts here", start)
            value = self._value(next(self._events), ())
        return Yaml(value, self._lines)

    def _value(self, event: Any, path: KeyPath) -> Any:
        kind = _kind(event)
        if kind == "Alias":
            raise _error(f"`*{event.anchor}` is a YAML alias, and those are not read", event)
        if len(path) > _MAX_DEPTH:
            raise _error(f"it is nested more than {_MAX_DEPTH} deep", event)
        if kind == "Scalar":
            return _scalar(event.value) if event.implicit[0] else event.value
        if kind == "SequenceStart":
            items: list[Any] = []
            while _kind(item := next(self._events)) != "SequenceEnd":
                inner = (*path, len(items))
                self._lines[inner] = item.start_mark.line + 1
                items.append(self._value(item, inner))
            return items
        mapping: dict[str, Any] = {}
        while _kind(key := next(self._events)) != "MappingEnd":
            # A template's `{{date}}` is, to YAML, a mapping whose key is a mapping.
            name = key.value if _kind(key) == "Scalar" else str(self._value(key, (*path, "")))
            if name in mapping:
                raise _error(f"the key `{name}` is there twice", key)
            inner = (*path, name)
            self._lines[inner] = key.start_mark.line + 1
            mapping[name] = self._value(next(self._events), inner)
        return mapping


def _scalar(text: str) -> Any:
    if text.lower() in _CONSTANTS:
        return _CONSTANTS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _DECIMAL.fullmatch(text) else text


def _kind(event: Any) -> str:
    return type(event).__name__.removesuffix("Event")


def _error(problem: str, event: Any) -> YamlError:
    return YamlError(problem, event.start_mark.line + 1, event.start_mark.column + 1)
