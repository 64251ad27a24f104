"""Finds the lines that `[FLOW]` marks as going stale."""

from memtend.memory.log import Log
from memtend.model.regex import regex
from memtend.notes.code_spans import CODE_SPAN
from memtend.notes.inline import struck_spans, without_struck
from memtend.notes.status import is_retired

_SPEAKS_OF_THE_MARK = r"(?:\s*(?:marks\b|means\b|tags?\b|태그|표시|タグ|マーク|标签)|[는은를을はを])"
_FLOW = regex(rf"[\[［【]FLOW\\?[\]］】](?!\(|{_SPEAKS_OF_THE_MARK})")
_FLOW_IN_BACKTICKS = regex(rf"(?:[-+*]|\d+[.)])\s+`\[FLOW\]`(?!\s*[:=：—–-]|{_SPEAKS_OF_THE_MARK})")
_FLOW_BEFORE = regex(r"FLOW\][\s|*`]*$")
_FLOW_AFTER = regex(r"[\s|*]*\[FLOW\][\s*]*(?:$|[(（—|])")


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
