"""Runs a schema's regular expressions with a limit on their time. jsonschema's own keywords have none."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from memtend.model.errors import UsageError
from memtend.model.wording import excerpt

_SECONDS = 2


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

    def with_literal_names(name: str) -> Callable[..., Any]:
        """The library's keyword gets, in place of each pattern, the names that it matched."""

        def keyword(validator: Any, wanted: Any, value: Any, schema: Any) -> Any:
            names = list(value) if isinstance(value, dict) else []
            literal = {
                rf"(?#{number})^{re.escape(each)}\Z": part
                for number, (written, part) in enumerate(schema.get("patternProperties", {}).items())
                for each in names
                if matches(written, each)
            }
            own = literal if name == "patternProperties" else wanted
            return dialect.VALIDATORS[name](validator, own, value, {**schema, "patternProperties": literal})

        return keyword

    by_name = {name: with_literal_names(name) for name in ("patternProperties", "additionalProperties")}
    extend: Callable[..., Any] = jsonschema.validators.extend
    return extend(dialect, {"pattern": pattern, **by_name})
