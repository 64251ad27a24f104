"""Finds the entries that say when they stop holding."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from memtend.memory.log import Log
from memtend.memory.replacing import replaced_rows
from memtend.parse.code_spans import CODE_SPAN
from memtend.parse.dates import DateFault, read_date, read_month
from memtend.parse.entries import Entry
from memtend.parse.fields import may_hold, spellings
from memtend.parse.inline import struck_spans
from memtend.parse.status import is_retracted

_EXPIRY_NAMES = (
    "expires_at", "expires_on", "expire_at", "expiresat", "expiry", "expiry_date", "expiration",
    "expiration_date", "valid_until", "valid_through", "valid_to", "validuntil", "stale_after",
    "만료", "만료일", "유효기간", "유효_기간", "유효기한", "有効期限", "失効日",
    "有效期", "有效期至", "过期时间", "过期日期", "到期日",
)  # fmt: skip


class Expiry(NamedTuple):
    entry: Entry
    line: int
    written: str


def expiry_dates(log: Log) -> Iterator[Expiry]:
    yield from dates_named(log, (*spellings("expires", log.version.config.aliases), *_EXPIRY_NAMES))


def dates_named(log: Log, names: tuple[str, ...]) -> Iterator[Expiry]:
    """Yield the live entries that have a field of one of the names, on a line of its own or in prose."""
    aliases = log.version.config.aliases
    any_name = "|".join(map(re.escape, names)).replace("_", ".")
    if not may_hold(log.text.content, names):
        return
    in_prose = re.compile(rf"(?<![A-Za-z])(?:{any_name})[*_]*\s?[:：][*_\s]*(.{{1,30}})", re.IGNORECASE)
    for passage in log.statements if log.format == "jsonl" else (each.entry for each in log.entries):
        stated = [(passage.line_of(key), str(value)) for key, value in passage.fields(names)]
        for line in range(passage.line, passage.last_line + 1) if log.format == "markdown" else ():
            live = CODE_SPAN.sub("", log.outline.note.live_lines.get(line, ""))
            stated += [(line, written) for written in in_prose.findall(live)]
        for line, written in stated[:1]:
            entry = log.described_by(passage, names)
            is_struck = any(written in each.content for each in struck_spans(log.text.lines[line - 1]))
            if not (is_struck or is_retracted(entry, aliases) or entry.line in replaced_rows(log)):
                yield Expiry(entry, line, written)


def last_day(written: str) -> date | DateFault:
    """Read an expiry date. A month lasts to its end."""
    day, month = read_date(written), read_month(written)
    return (
        (date(*month, 1) + timedelta(31)).replace(day=1) - timedelta(1)
        if day == "unreadable" and month
        else day
    )
