"""Turns the fields given to `add` into a record: dated, and typed as its schema asks."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from memtend.model.regex import regex
from memtend.parse.fields import field_name
from memtend.parse.strict_json import JsonError, load_json
from memtend.validation.schema import Schema

# JSON allows these raw, but some readers of JSONL take them for the end of the line.
_LINE_SEPARATORS = regex("[\x85\u2028\u2029]")
_UNIX_SECONDS = 10**9


def new_record(
    fields: Mapping[str, object], schema: Schema | None, date_names: Sequence[str], like: Any, now: datetime
) -> dict[str, Any]:
    """`like` is the file's last record, whose way to write the date is kept where no schema has one."""
    declared = schema.field_names if schema else ()
    known = (
        key
        for keys in (declared, fields, like if isinstance(like, dict) else ())
        for key in _dates(keys, date_names)
    )
    date_key = next(known, "date")
    record: dict[str, Any] = {date_key: now.date().isoformat(), **fields}
    if schema is None:
        return {date_key: _stamp(now, like.get(date_key) if isinstance(like, dict) else None), **fields}
    for key in list(record):
        others = _readings(fields[key]) if key in fields else (now.isoformat(), int(now.timestamp()))
        for value in others if _is_refused(schema, record, key) else ():
            if not _is_refused(schema, {**record, key: value}, key):
                record[key] = value
                break
    if date_key not in fields and date_key not in declared and _is_refused(schema, record, date_key):
        del record[date_key]
    return record


def as_line(record: Mapping[str, Any], like: str = "") -> str:
    """Space the record as another line is."""
    separators = (", ", ": ") if re.match(r'\s*\{\s*"[^"]*": ', like) else (",", ":")
    line = json.dumps(record, ensure_ascii=False, separators=separators)
    return _LINE_SEPARATORS.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def _stamp(now: datetime, like: Any) -> str | int:
    if type(like) in (int, float) and like > _UNIX_SECONDS:
        return int(now.timestamp() * (1000 if like > _UNIX_SECONDS * 1000 else 1))
    return now.isoformat() if re.search(r"\d[T ]\d\d:", str(like)) else now.date().isoformat()


def _dates(keys: Any, date_names: Sequence[str]) -> list[str]:
    return [key for name in date_names for key in keys if field_name(key) == name]


def _readings(text: object) -> Iterator[Any]:
    if not isinstance(text, str):
        return
    with suppress(JsonError):
        yield load_json(text)
    yield [part.strip() for part in text.split(",") if part.strip()]


def _is_refused(schema: Schema, record: dict[str, Any], key: str) -> bool:
    return any(violation.path[:1] == (key,) for violation in schema.violations(record))
