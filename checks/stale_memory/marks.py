"""Finds the memories that say they will go stale: `[FLOW]` lines, and entries with an expiry date."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend.memory.log import Log
from memtend.model.regex import regex
from memtend.notes.code_spans import CODE_SPAN
from memtend.notes.entries import Entry
from memtend.notes.fields import may_hold, spellings
from memtend.notes.inline import struck_spans, without_struck
from memtend.notes.status import is_retired, is_retracted

_SPEAKS_OF_THE_MARK = r"(?:\s*(?:marks\b|means\b|tags?\b|태그|표시|タグ|マーク|标签)|[는은를을はを])"
_FLOW = regex(rf"[\[［【]FLOW\\?[\]］】](?!\(|{_SPEAKS_OF_THE_MARK})")
_FLOW_IN_BACKTICKS = regex(rf"(?:[-+*]|\d+[.)])\s+`\[FLOW\]`(?!\s*[:=：—–-]|{_SPEAKS_OF_THE_MARK})")
_FLOW_BEFORE = regex(r"FLOW\][\s|*`]*$")
_FLOW_AFTER = regex(r"[\s|*]*\[FLOW\][\s*]*(?:$|[(（—|])")


class Expiry(NamedTuple):
    entry: Entry
    line: int
    written: str


def flow_lines(log: Log) -> list[int]:
    if "FLOW" not in log.text.content:
        return []
    if log.format == "markdown":
        lines = log.outline.note.live_lines
    else:
        lines = {number: without_struck(line) for number, line in enumerate(log.text.lines, 1)}
    aliases = log.version.config.aliases
    retired = {line for each in log.entries if is_retired(each.entry, aliases) for line in each.lines}
    return [
        number
        for number, line in lines.items()
        if (_FLOW.search(CODE_SPAN.sub("", line)) or _FLOW_IN_BACKTICKS.match(line.lstrip()))
        and number not in retired
        and not _marks_struck_text(log.text.lines[number - 1])
    ]


def _marks_struck_text(line: str) -> bool:
    return any(
        _FLOW_BEFORE.search(line, 0, start) or _FLOW_AFTER.match(line, end)
        for start, end, _ in struck_spans(line)
    )


def expiry_dates(log: Log) -> Iterator[Expiry]:
    aliases = log.version.config.aliases
    names = spellings("expires", aliases)
    any_name = "|".join(map(re.escape, names)).replace("_", ".")
    if not may_hold(log.text.content, names):
        return
    in_prose = re.compile(rf"(?<![A-Za-z])(?:{any_name})[*_]*\s?[:：][*_\s]*(.{{1,30}})", re.IGNORECASE)
    for passage in (each.entry for each in log.entries):
        stated = [(passage.line_of(key), str(value)) for key, value in passage.fields(names)]
        for line in range(passage.line, passage.last_line + 1) if log.format == "markdown" else ():
            live = CODE_SPAN.sub("", log.outline.note.live_lines.get(line, ""))
            stated += [(line, written) for written in in_prose.findall(live)]
        for line, written in stated[:1]:
            entry = log.described_by(passage, names)
            is_struck = any(written in each.content for each in struck_spans(log.text.lines[line - 1]))
            if not (is_struck or is_retracted(entry, aliases)):
                yield Expiry(entry, line, written)
