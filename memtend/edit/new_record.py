"""Turns the fields of a new entry into a record: dated, and typed as its schema asks."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

from memtend.model.regex import regex
from memtend.parse.fields import field_name, spellings
from memtend.parse.strict_json import JsonError, load_json
from memtend.repo.log import Log
from memtend.validation.schema import Schema

# JSON allows these raw, but some readers of JSONL take them for the end of the line.
_LINE_SEPARATORS = regex("[\x85\u2028\u2029]")
_UNIX_SECONDS = 10**9


def new_record(
    log: Log, fields: Mapping[str, object], schema: Schema | None, now: datetime
) -> dict[str, Any]:
    """Return the fields with a date. With no schema, that is written as the log's last record has it."""
    last, date_names = last_record(log), spellings("date", log.version.config.aliases)
    declared = schema.field_names if schema else ()
    date_keys = (
        key
        for keys in (declared, fields, last)
        for name in date_names
        for key in keys
        if field_name(key) == name
    )
    date_key = next(date_keys, "date")
    if schema is None:
        return {date_key: _stamp(now, like=last.get(date_key)), **fields}
    record: dict[str, Any] = {date_key: now.date().isoformat(), **fields}
    for key in list(record):
        if _is_refused(schema, record, key):
            others = (
                _other_readings(fields[key]) if key in fields else (now.isoformat(), int(now.timestamp()))
            )
            accepted = (value for value in others if not _is_refused(schema, {**record, key: value}, key))
            record[key] = next(accepted, record[key])
    if date_key not in fields and date_key not in declared and _is_refused(schema, record, date_key):
        del record[date_key]
    return record


def last_line(log: Log) -> str:
    return log.text.content.rstrip().rpartition("\n")[2]


def last_record(log: Log) -> dict[str, Any]:
    record = log.parsed(last_line(log))
    return record if isinstance(record, dict) else {}


def as_line(record: Mapping[str, Any], like: str = "") -> str:
    """Return a record as a line of JSONL, spaced as the line `like` is."""
    separators = (", ", ": ") if re.match(r'\s*\{\s*"[^"]*": ', like) else (",", ":")
    line = json.dumps(record, ensure_ascii=False, separators=separators)
    return _LINE_SEPARATORS.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def _stamp(now: datetime, like: Any) -> str | int:
    """Return the time in the form of another: Unix seconds or milliseconds, a time, or a day."""
    if type(like) in (int, float) and like > _UNIX_SECONDS:
        return int(now.timestamp() * (1000 if like > _UNIX_SECONDS * 1000 else 1))
    return now.isoformat() if re.search(r"\d[T ]\d\d:", str(like)) else now.date().isoformat()


def _other_readings(text: object) -> Iterator[Any]:
    """Yield what else a text may mean: a value of JSON, or a list with commas."""
    if not isinstance(text, str):
        return
    with suppress(JsonError):
        yield load_json(text)
    yield [part.strip() for part in text.split(",") if part.strip()]


def _is_refused(schema: Schema, record: dict[str, Any], key: str) -> bool:
    return any(violation.path[:1] == (key,) for violation in schema.violations(record))
