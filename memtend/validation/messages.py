"""Puts a schema's errors into words: the field, what is wrong, and what is allowed."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from memtend.model.wording import counted, did_you_mean, listed, quoted
from memtend.parse.dates import read_date
from memtend.parse.fields import as_list, field_name, spellings
from memtend.parse.strict_yaml import KeyPath

_TYPES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a set of named fields",
    "null": "null",
}
_FORMATS = {
    "date": "YYYY-MM-DD",
    "date-time": "YYYY-MM-DDThh:mm:ss with `Z` or an offset such as `+09:00`",
    "time": "hh:mm:ss",
}
_BOUNDS = {
    "minimum": ("at least", ""),
    "maximum": ("at most", ""),
    "exclusiveMinimum": ("more than", ""),
    "exclusiveMaximum": ("less than", ""),
    "multipleOf": ("a multiple of", ""),
    "minLength": ("at least", "character"),
    "maxLength": ("at most", "character"),
    "minItems": ("at least", "item"),
    "maxItems": ("at most", "item"),
    "minProperties": ("at least", "field"),
    "maxProperties": ("at most", "field"),
}


class Violation(NamedTuple):
    path: KeyPath
    keyword: str
    message: str
    remedy: str


def violations_in(error: Any, holder_of: Callable[[Any], dict[str, Any]], name: str = "") -> list[Violation]:
    """Put one of the library's errors into words. `holder_of` gives the subschema with its keyword."""
    path: KeyPath = tuple(error.instance_path)
    keyword, detail, value, schema = error.kind.name, error.kind.value, error.instance, holder_of(error)
    if keyword == "required":
        return [_missing((*path, detail), value, schema)]
    if keyword in ("additionalProperties", "unevaluatedProperties"):
        return [_unknown((*path, key), schema) for key in detail]
    if keyword == "propertyNames":
        return [
            found._replace(path=path)
            for found in violations_in(detail, holder_of, f"a key of {_named(path)}")
        ]
    if keyword == "pattern" and not isinstance(value, str):
        # Under `propertyNames`, the owner's `pattern` is given the object, and has the key as its detail.
        name, value = f"a key of {_named(path)}", detail
    if keyword in ("anyOf", "oneOf") and all(detail):
        reasons = (
            found.message
            for errors in detail
            for inner in errors
            for found in violations_in(inner, holder_of)
        )
        message = (
            f"{_named(path)} fits none of its allowed forms: {'; '.join(list(dict.fromkeys(reasons))[:4])}"
        )
        return [Violation(path, "anyOf", message, "Make it fit one of them.")]
    # `allow` lists hold fingerprints that were made with this name for a schema of `false`.
    keyword = "None" if keyword == "falseSchema" else keyword
    wanted = schema.get(keyword, detail)
    return [
        Violation(path, keyword, *_wrong_value(name or _named(path), keyword, wanted, value, error.message))
    ]


def _wrong_value(name: str, keyword: str, wanted: Any, value: Any, fallback: str) -> tuple[str, str]:
    """Return the message and the remedy for a value that fails a keyword."""
    if keyword in ("pattern", "minLength", "format") and not value.strip():
        return f"{name} is blank", "Fill it in."
    if keyword in ("enum", "const"):
        allowed = [_plain(choice) for choice in (wanted if keyword == "enum" else [wanted])]
        if isinstance(value, str) and value in allowed:
            return f"{name} is the text {_shown(value)}", "Take the quotes off."
        message = f"{name} is {_shown(value)}, but must be {listed(allowed, 'or', limit=30)}"
        return message, did_you_mean(_plain(value), allowed).strip() or "Use an allowed value."
    if keyword == "type":
        types = as_list(wanted)
        expected = " or ".join(_TYPES.get(kind, str(kind)) for kind in types)
        quotable = "string" in types and isinstance(value, int | float)
        remedy = "Put it in quotes." if quotable else f"Write it as {expected}."
        return f"{name} is {_shown(value)}, but must be {expected}", remedy
    if keyword == "format":
        return _wrong_format(name, wanted, value)
    if keyword == "pattern":
        return f"{name} is {_shown(value)}, which does not match {quoted(wanted)}", "Write it in that form."
    if keyword in _BOUNDS:
        bound, unit = _BOUNDS[keyword]
        if unit:
            message = f"{name} has {counted(len(value), unit)}, but must have {bound} {wanted:,}"
            return message, "Shorten it." if bound == "at most" else "Add what is missing."
        return (
            f"{name} is {value}, but must be {bound} {wanted}",
            "Use such a value." if keyword == "multipleOf" else "Use a value in that range.",
        )
    if keyword == "uniqueItems":
        return f"{name} has the same item twice", "Remove the repeat."
    if keyword in ("not", "None"):
        return f"{name} is {_shown(value)}, which is not allowed", "Change or remove it."
    return f"{name} fails `{keyword}`: {fallback[-160:]}", "Change it to fit the schema."


def _wrong_format(name: str, wanted: str, value: str) -> tuple[str, str]:
    day = read_date(value) if wanted in ("date", "date-time") else "unreadable"
    form = _FORMATS.get(wanted, f"a valid {wanted}")
    if day == "impossible":
        return f"{name} is {_shown(value)}, an impossible date", f"Write the real day as {form}."
    if day == "ambiguous":
        return f"{name} is {_shown(value)}, which is ambiguous: day or month first?", f"Write it as {form}."
    example = f"`{day}`" if wanted == "date" and day != "unreadable" else form
    return f"{name} is {_shown(value)}, but must be {form}", f"Write it as {example}."


def _missing(path: KeyPath, record: dict[str, Any], schema: dict[str, Any]) -> Violation:
    name = str(path[-1])
    declared = schema.get("properties", {})
    own = declared.get(name) if isinstance(declared.get(name), dict) else {}
    undeclared = [key for key in record if key not in declared]
    stand_in = next((key for key in undeclared if field_name(key) in spellings(name, {})), None)
    stand_in = stand_in or next((key for key in undeclared if did_you_mean(key, [name])), None)
    if stand_in:
        remedy = f"Rename {quoted(stand_in)} to `{name}`: a schema takes only its own names."
    elif "enum" in own:
        remedy = f"Add it: {listed([_plain(choice) for choice in own['enum']], 'or', limit=30)}."
    else:
        remedy = f"Add it. {own.get('description', '')}".strip()
    return Violation(path, "required", f"{_named(path)} is missing", remedy)


def _unknown(path: KeyPath, schema: dict[str, Any]) -> Violation:
    known = list(schema.get("properties", ()))
    remedy = did_you_mean(str(path[-1]), known).strip()
    remedy = remedy or (f"Remove it. Known: {listed(known, limit=30)}." if known else "Remove it.")
    return Violation(path, "additionalProperties", f"{_named(path)} is not a known key", remedy)


def _named(path: KeyPath) -> str:
    steps = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return quoted(steps.removeprefix(".")) if path else "the top level"


def _plain(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _shown(value: Any) -> str:
    if value is None or value == "":
        return "empty"
    if isinstance(value, list | dict):
        return _TYPES["array" if isinstance(value, list) else "object"]
    return quoted(_plain(value), 60)
