"""What an entry's fields say of it: its status, its date, its last day and its categories."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from typing import cast
from unicodedata import normalize

from memtend.model.fact import Status
from memtend.model.regex import regex
from memtend.parse.blocks import ITEM_MARK, cells
from memtend.parse.dates import DateFault, read_date, read_month, real_date
from memtend.parse.entries import Entry
from memtend.parse.fields import ALIASES, Aliases, as_list, field_name, spellings
from memtend.parse.inline import STRIKE_MARK, struck_spans, without_struck

MAIN_FIELDS = ("learning", "text", "summary", "content", "description")
"""The fields in which a record says what it has to say."""
RECALL_WHEN = "recall_when"
LINKED_REPO = "linked_repo"
"""It is not called `repo`, since people's own fields of that name are part of what their facts say."""
CANDIDATE_WORDS = ("candidate", "후보", "候補")

_EXPIRY_NAMES = (
    "expires_at", "expires_on", "expire_at", "expiresat", "expiry", "expiry_date", "expiration",
    "expiration_date", "valid_until", "valid_through", "valid_to", "validuntil", "stale_after",
    "만료", "만료일", "유효기간", "유효_기간", "유효기한", "有効期限", "失効日",
    "有效期", "有效期至", "过期时间", "过期日期", "到期日",
)  # fmt: skip
_OPEN = regex(r"[\W_]*(?:(?:raw|open|pending|candidate)(?![a-z])|미처리|未処理)")
_DECLINED = (
    r"reject|declin|dismiss|won'?t|cancel|drop|skip|duplicate|invalid|no_?(?:change|action)|n/?a$"
    r"|기각|취소|却下|見送|不要|取消|拒绝"
)
_CLOSED = regex(
    rf"[\W_]*(?:{_DECLINED}|(?:done|ok|yes|x|true)(?![a-z])|closed?(?![a-z])|resolved|fixed|applied|complete"
    r"|finished|merged|processed|addressed|handled|reflected|distilled|promoted|integrated|incorporated"
    r"|implemented|adopted|approved|reviewed|verified|graduated|shipped|deployed|sent|succe|pass|fail|error"
    r"|worked_in)"
    r"|[\W_]*(?:\w{0,6}_?(?:완료|完了|済み?|完成)|(?:반영|해결|처리|적용|승격|종료|종결)(?:됨|함)?"
    r"|反映|解決|終了|クローズ|已\w{1,4})(?![^\W_]|_(?:예정|대기|안|중|필요|전|予定|待))"
    r"|[✅✓✔☑]"
)
_NOT_YET = regex(r"[\W_]*[미未]")
_UNCHECKED = regex(r"^[\s>]*(?:[-+*]|\d+[.)])\s+\[ \]", re.MULTILINE)
_RETIRED = regex(
    r"[\W_]*(?:(?P<expired>expired|만료|失効)|(?P<superseded>superseded|obsolete|deprecated|archived)"
    r"|(?P<retracted>retracted|폐기|철회|廃止|撤回))"
)
_SAYS_SUPERSEDED = regex(r"(?i)superseded|replaced by|대체|置き?換|取代")
_BEFORE_AN_ARROW = regex(r"^.*(?:→|->)(?=.*\w)")
_LEADING_MARKS = regex(rf"[\s>#*_]*{ITEM_MARK}?(?:\[[ xX]\]\s+)?[*_]*")
_LABEL_LINE = regex(r"[-+*\s]*[\w -]{1,30}[*_]*[:：]")
_OPENS_A_REASON = regex(r"[\s*_]*(?:[(（\[—–→:：]|-[-> ]|\d{4}[-./년年])")
_DATE_OR_LABEL = regex(r"(?:\[?\d{4}-\d\d-\d\d\]?|[^\n:：]{1,30}[:：])[\s*_—–:-]*")
_ONLY_A_REMARK = regex(r"[\s*_.。]*(?:[(（].*[)）][\s.。]*)?")
_OUTER_MARKS = regex(rf"(?i)^(?:{STRIKE_MARK.pattern})|(?:{STRIKE_MARK.pattern})$")
_BETWEEN_CATEGORIES = regex(r"[`,，、;；・·|]|(?:^|\s)#|\s/\s|<br\s*/?>")


def is_open(entry: Entry, aliases: Aliases) -> bool:
    """Tell whether an entry is still to be dealt with."""
    # An unknown status leaves it open, so that no typo closes a correction.
    return is_called_open(entry, aliases) or bool(unknown_status(entry, aliases))


def is_called_open(entry: Entry, aliases: Aliases) -> bool:
    return any(map(_OPEN.match, _statuses(entry, aliases))) or has_unticked_box(entry)


def unknown_status(entry: Entry, aliases: Aliases) -> str:
    """Return the status if it is known as neither open nor closed. A number is a code, and no status."""
    status = next(_statuses(entry, aliases), "")
    is_an_alias_of_done = status.strip("_").startswith(spellings("done", aliases)[1:])
    is_closed = is_an_alias_of_done or (_CLOSED.match(status) and not _NOT_YET.match(status))
    is_known = is_closed or _OPEN.match(status) or _RETIRED.match(status) or status.isdigit()
    return "" if is_known or not status else text_of(entry, "status", aliases)


def is_candidate(entry: Entry, aliases: Aliases) -> bool:
    return any(status.startswith(CANDIDATE_WORDS) for status in _statuses(entry, aliases))


def has_unticked_box(entry: Entry) -> bool:
    return bool(_UNCHECKED.search(entry.text))


def is_retired(entry: Entry, aliases: Aliases) -> bool:
    return any(map(_RETIRED.match, _statuses(entry, aliases)))


def is_retracted(entry: Entry, aliases: Aliases) -> bool:
    """Tell whether its status says that it no longer holds, or what it says is struck through."""
    return is_struck(entry, aliases) or is_retired(entry, aliases)


def status_of(entry: Entry, aliases: Aliases) -> Status:
    retired = next(filter(None, map(_RETIRED.match, _statuses(entry, aliases))), None)
    if retired:
        return cast("Status", retired.lastgroup)
    if is_struck(entry, aliases):
        return "superseded" if _SAYS_SUPERSEDED.search(without_struck(entry.text)) else "retracted"
    return "candidate" if is_candidate(entry, aliases) else "live"


def is_struck(entry: Entry, aliases: Aliases) -> bool:
    """Tell whether what an entry says is struck through, and not just a word of it."""
    text, data = entry.text.lstrip(), entry.data if isinstance(entry.data, dict) else {}
    if ("~~" not in text and "<" not in text) or not STRIKE_MARK.search(text):
        return False
    if text.startswith(("|", "{")):
        values = [cell for _, cell in cells(text)] if text[0] == "|" else data.values()
        apart = bookkeeping_names(aliases)
        named = zip(data, values, strict=False)
        parts = [value for key, value in named if isinstance(value, str) and field_name(key) not in apart]
        # A row can be struck as a whole, across its cells.
        if text[0] == "|" and not struck_spans(cells(text)[0][1]):
            parts.append(text.lstrip("| "))
    else:
        first, *rest = text.split("\n")
        body = "\n".join(line for line in rest if line.strip() and not _LABEL_LINE.match(line))
        parts = [first, body] if first.startswith("#") else [text]
    return any(map(split_struck, parts))


def split_struck(text: str) -> tuple[str, str] | None:
    """Return what a struck text said, and what follows the strike. Return None for any other.

    A struck word with which a sentence goes on is only a correction.
    """
    marks, spans = _LEADING_MARKS.match(text), struck_spans(text)
    if not (marks and spans and spans[0].content):
        return None
    start, end, content = spans[0]
    lead, rest = text[marks.end() : start], text[end:].partition("\n")[0]
    if lead:
        is_whole = _DATE_OR_LABEL.fullmatch(lead) and _ONLY_A_REMARK.fullmatch(rest)
    else:
        is_whole = _OPENS_A_REASON.match(rest)
    if not (is_whole or (not lead and len(content) >= len(rest.strip()))):
        return None
    reason = rest.lstrip("*_") if text[:start].endswith(("*", "_")) else rest
    return text[:start] + _OUTER_MARKS.sub("", text[start:end]) + rest[: len(rest) - len(reason)], reason


def bookkeeping_names(aliases: Aliases) -> frozenset[str]:
    """Return the names of the fields that say who wrote an entry, when, and how it stands."""
    return _bookkeeping_names(tuple((name, tuple(more)) for name, more in aliases.items()) if aliases else ())


@cache
def _bookkeeping_names(aliases: tuple[tuple[str, tuple[str, ...]], ...]) -> frozenset[str]:
    names = (*ALIASES, "kind", "type", "expires", "supersedes", "pinned", RECALL_WHEN, LINKED_REPO)
    return frozenset(spelling for name in names for spelling in spellings(name, dict(aliases)))


def is_pinned(entry: Entry, aliases: Aliases) -> bool:
    return "pinned" in entry.text and text_of(entry, "pinned", aliases).casefold() == "true"


def _statuses(entry: Entry, aliases: Aliases) -> Iterator[str]:
    """Yield the value of each status field. In `~~raw~~ done` and `raw → done`, the last word counts."""
    for _, value in entry.fields(spellings("status", aliases)):
        written = str(value)
        # A table's cells come without their strike marks.
        first, _, rest = written.partition(" ")
        if rest and any(span.content.strip("`") == first.strip("`") for span in struck_spans(entry.text)):
            written = rest
        elif re.search(r"\w", live := without_struck(written)):
            written = live
        yield field_name(_BEFORE_AN_ARROW.sub("", written))


def text_of(entry: Entry, name: str, aliases: Aliases) -> str:
    """Return a field's value as text, or nothing."""
    return next((str(value).strip() for _, value in entry.fields(spellings(name, aliases))), "")


def gist_of(entry: Entry, aliases: Aliases) -> str:
    """Return what an entry says: a row's values apart from its bookkeeping, or else its text."""
    if not (isinstance(entry.data, dict) and entry.is_record):
        return entry.text
    kept_apart = bookkeeping_names(aliases)
    values = [str(value) for key, value in entry.data.items() if value and field_name(key) not in kept_apart]
    body = entry.text.lstrip().partition("\n---")[2] if entry.text.lstrip().startswith("---") else ""
    return " · ".join([*values, *filter(None, [body.strip()])]) or entry.text


def categories_of(entry: Entry, aliases: Aliases) -> list[str]:
    values = (value for _, value in entry.fields(spellings("category", aliases))[:1])
    written = (str(item) for value in values for item in as_list(value))
    parts = (part for listing in written for part in _BETWEEN_CATEGORIES.split(normalize("NFKC", listing)))
    return list(
        dict.fromkeys(filter(None, (" ".join(part.strip(" *_[]").casefold().split()) for part in parts)))
    )


def day_of(entry: Entry, aliases: Aliases) -> date | None:
    days = (real_date(str(value)) for _, value in entry.fields(spellings("date", aliases)))
    return next(filter(None, days), None)


def expiry_names(aliases: Aliases) -> tuple[str, ...]:
    return (*spellings("expires", aliases), *_EXPIRY_NAMES)


def expiry_in(entry: Entry, aliases: Aliases) -> date | None:
    days = (last_day(str(value)) for _, value in entry.fields(expiry_names(aliases)))
    return next((day for day in days if isinstance(day, date)), None)


def last_day(written: str) -> date | DateFault:
    """Read an expiry date. A month lasts to its end."""
    day, month = read_date(written), read_month(written)
    if day != "unreadable" or not month:
        return day
    next_month = (date(*month, 1) + timedelta(31)).replace(day=1)
    return next_month - timedelta(1)
