"""Runs a schema's regular expressions with a limit on their time. jsonschema's own keywords have none."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from memtend.model.errors import UsageError
from memtend.model.wording import excerpt

_SECONDS = 2
_ABOUT_NAMES = ("patternProperties", "additionalProperties", "unevaluatedProperties")
_OF_THE_SAME_VALUE = ("allOf", "anyOf", "oneOf", "if", "then", "else")


def matches(pattern: str, text: str) -> bool:
    import regex

    try:
        return bool(regex.search(pattern, text, timeout=_SECONDS))
    except TimeoutError:
        raise UsageError(
            f"the pattern {excerpt(pattern)} took over {_SECONDS} seconds on one value. Simplify it: "
            "a repeat within a repeat, such as `(\\w+ ?)+`, is the usual cause."
        ) from None


def is_a_pattern(value: object) -> bool:
    import regex

    try:
        return not isinstance(value, str) or bool(regex.compile(value))
    except regex.error:
        return False


def with_time_limits(dialect: Any) -> Any:
    import jsonschema

    def pattern(_validator: Any, wanted: str, value: Any, _schema: Any) -> Iterator[Any]:
        if isinstance(value, str) and not matches(wanted, value):
            yield jsonschema.ValidationError(f"does not match {wanted!r}")

    def by_literal_names(name: str) -> Callable[..., Any]:
        def keyword(validator: Any, wanted: Any, value: Any, schema: Any) -> Any:
            literal = _with_literal_names(schema, list(value) if isinstance(value, dict) else [])
            return dialect.VALIDATORS[name](validator, literal.get(name, wanted), value, literal)

        return keyword

    by_name = {name: by_literal_names(name) for name in _ABOUT_NAMES if name in dialect.VALIDATORS}
    extend: Callable[..., Any] = jsonschema.validators.extend
    return extend(dialect, {"pattern": pattern, **by_name})


def _with_literal_names(schema: Any, names: list[str]) -> Any:
    """The library's keywords get, in place of each pattern, the names that it matched."""
    if isinstance(schema, list):
        return [_with_literal_names(each, names) for each in schema]
    if not isinstance(schema, dict):
        return schema
    literal = {
        rf"(?#{number})^{re.escape(each)}\Z": part
        for number, (written, part) in enumerate(schema.get("patternProperties", {}).items())
        for each in names
        if matches(written, each)
    }
    inner = {key: _with_literal_names(schema[key], names) for key in _OF_THE_SAME_VALUE if key in schema}
    return {**schema, **inner, "patternProperties": literal}
