"""What a task's or a result's record says about the handoff."""

from typing import Any, NamedTuple

from memtend.model.regex import regex
from memtend.parse.entries import Entry
from memtend.parse.fields import Aliases
from memtend.parse.status import day_of, text_of

_FINISHED = regex(
    r"(?i)(?:done|completed?|finished|closed|resolved|완료|完了|完成)(?!.*(?:예정|안|않|予定|ない|前))"
)
_CALLED_OFF = regex(r"(?i)(?:cancel|dropped|withdrawn|rejected|취소|中止|取消)")
_NO_EVIDENCE = regex(
    r"(?i)[\W_]*(?:none|n/?a|null|tbd|todo|done|ok|yes|true|false|verified|checked|tested|(?:it )?works"
    r"|trust me|see above|completed?|success(?:ful)?|passed"
    r"|(?:없|완료|확인|성공|なし|完了|確認|成功)\w{0,5})?[\W_]*"
)


class Handoff(NamedTuple):
    line: int
    task_id: str
    is_result: bool
    is_finished: bool
    is_called_off: bool
    lacks_evidence: bool
    day: str
    """As YYYY-MM-DD, or empty."""


def handoff_in(entry: Entry, aliases: Aliases, *, is_result: bool) -> Handoff | None:
    """`is_result` says that its collection holds nothing else."""
    if not (task_id := text_of(entry, "task_id", aliases)):
        return None
    status = text_of(entry, "status", aliases)
    return Handoff(
        entry.line,
        task_id,
        is_result or text_of(entry, "type", aliases) == "task_result",
        bool(_FINISHED.match(status)),
        bool(_CALLED_OFF.match(status)),
        not any(_is_evidence(value) for _, value in entry.fields(["evidence"])),
        str(day_of(entry, aliases) or ""),
    )


def _is_evidence(value: Any) -> bool:
    """A command counts only with what it printed. Whether any of it is true is not known."""
    if isinstance(value, list):
        return any(map(_is_evidence, value))
    if not isinstance(value, dict):
        return not _NO_EVIDENCE.fullmatch(str(value))
    rest = [each for key, each in value.items() if key not in ("command", "cmd", "type", "kind")]
    if value.get("command") or value.get("cmd"):
        return any(each not in (None, "", [], {}) for each in rest)
    return any(map(_is_evidence, rest))
