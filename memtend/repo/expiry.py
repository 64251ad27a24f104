"""Finds, for the report, the entries that name a day on which they lapse: in a field, or in prose."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend.parse.code_spans import CODE_SPAN
from memtend.parse.entries import Entry
from memtend.parse.expiry import expiry_names
from memtend.parse.fields import may_hold
from memtend.parse.inline import struck_spans
from memtend.parse.status import is_retracted
from memtend.repo.facts import replaced_rows
from memtend.repo.log import Log


class Expiry(NamedTuple):
    entry: Entry
    line: int
    written: str


def expiry_dates(log: Log) -> Iterator[Expiry]:
    yield from dates_named(log, expiry_names(log.version.config.aliases))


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
