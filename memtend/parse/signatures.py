"""Who wrote something and when, as far as it says so itself. Nothing is guessed from prose."""

import re
from datetime import date

from memtend.model.regex import regex
from memtend.parse.dates import find_date, real_date
from memtend.parse.entries import Entry
from memtend.parse.fields import Aliases, field_name, spellings
from memtend.parse.inline import without_strike_marks

IMPORTED = "imported"
IMPORT_MARK = regex(r"(?:[(,]|<!--)\s*imported:\s+[a-z][a-z\d-]*\s+([0-9a-f]{12})(?=\)|\s*-->)")
"""It closes the signature of an imported fact. Such a fact has no author or date but those that it writes."""

_NAME = regex(r"@?[^\W\d_][\w.-]*(?:[:/][\w.-]+)?(?: [^\W_a-z][\w.-]*){0,2}")
_NO_NAME = regex(
    r"(?i)you|your\w*|me|my\w*|i|we|us|they|them|he|him|she|her|it|the .*|an? .*|(?:some|any)(?:one|body)"
    r"|no(?:ne|body)|null|true|false|unknown|n/?a|tb[da]|todo|(?:agent[-_ ])?name|agent|author|any|x+"
    r"|.*\.(?:md|jsonl?|com)"
    r"|나|너|저|당신|본인|없음|미정|이름|私|あなた|自分|なし|不明|名前|我|你|您|无|未知"
)
_PRODUCT = regex(
    r"(?i)(claude|codex|gemini|cursor|copilot|cline|windsurf|openclaw|hermes)"
    r"(?:[ -](?:code|agent|cli|opus|sonnet|haiku|swe|bot|\d)[\w .-]*)?(?:\[bot\])?"
)
_REMARK = regex(r"\s*[(（<].*")
_DATE = r"(?:\d[\d ./년월일年月日-]{5,12}[\d일日]|[A-Z][a-z]{2,8}\.? \d\d?,? \d{4})(?:[T ]\d\d:[\d:.Z+]+)?"
_LEADING_DATE = regex(
    rf"[*_]*[\[(（【]?(?P<date>{_DATE})(?![\w~〜])"
    r"(?! ?(?:(?:is|was|will|to|until|through|and|or)\b|[~〜]|부터|까지))"
)
_TRAILING_DATE = regex(
    rf"[(（\[](?:(?P<agent>[\w-]+), ?)?(?P<date>{_DATE})(?:, ?(?P<after>[\w-]+))?[)）\]][*_.。 ]*$"
)
_COMMON_WORDS = ("from", "by", "author", "作者")
_LOOKS_AHEAD = regex(
    r"(?i)(?:\b(?:by|for|before|until|till|due|deadline|expir\w+|ends|renews|(?:for|about) [^\0]* on)"
    r"|만료일?|마감일?|기한|예정일?|期限|締め?切り?|予定日?|截止|到期)[\s:：(（]*\0"
    r"|\0[)）]? ?(?:까지|예정|만료|마감|まで|予定|之?前|截止|到期)"
)
"""A date, here as a NUL, on which something is to happen."""
_LONGEST_NAME = 40


def import_key(text: str) -> str | None:
    """Return the digest by which an imported fact is known to its source."""
    keys = IMPORT_MARK.findall(text) if "imported:" in text else []
    return keys[-1] if keys else None


def agent_in(entry: Entry, aliases: Aliases) -> str | None:
    """Return, in lower case, the name in an entry's agent field."""
    is_prose = not entry.text.lstrip().startswith(("{", "---"))
    for key, value in entry.fields(spellings("agent", aliases)):
        # An undated table whose rows begin with an agent is about the agents, and not by them.
        if (
            entry.text.lstrip().startswith("|")
            and key == next(iter(entry.data))
            and not date_in(entry, aliases)
        ):
            continue
        written = value[0] if isinstance(value, list) and len(value) == 1 else value
        name = _REMARK.sub("", without_strike_marks(str(written))).strip(" *`[]'\".")
        if is_prose and field_name(key) in _COMMON_WORDS and not _is_a_signature(entry, key, name, aliases):
            continue
        is_name = product_named(name) or _NAME.fullmatch(name if is_prose else name.title())
        if (
            isinstance(written, str)
            and is_name
            and len(name) <= _LONGEST_NAME
            and not _NO_NAME.fullmatch(name)
        ):
            return name.removeprefix("@").casefold()
    return None


def _is_a_signature(entry: Entry, key: str, name: str, aliases: Aliases) -> bool:
    """Tell whether a field with an everyday name, such as `From`, names the entry's writer."""
    # `From: Seoul` and `Author: Frank Herbert` do not. Agents write their names in lower case.
    is_handle, is_dated = name.isascii() and name.islower(), date_in(entry, aliases) is not None
    if product_named(name):
        return True
    if field_name(key) in ("from", "by"):
        return is_handle and is_dated
    return is_handle or is_dated


def date_in(entry: Entry, aliases: Aliases) -> date | None:
    """Return the day in an entry's date field. A sentence that has a date in it is no such field."""
    for _, value in entry.fields(spellings("date", aliases)):
        written = str(value).strip(" *`[")
        day = real_date(written)
        if day and (written[0].isdigit() or written.startswith(find_date(written) or "")):
            return day
    return None


def stamp_of(text: str) -> tuple[str | None, date | None]:
    """Read a date that opens a text, or that closes it in brackets, and an agent's name beside that one."""
    may_close = text.rstrip("*_.。 ").endswith((")", "）", "]"))
    match = _LEADING_DATE.match(text) or (_TRAILING_DATE.search(text[-80:]) if may_close else None)
    day = real_date(match["date"]) if match else None
    if not (match and day) or _LOOKS_AHEAD.search(text.replace(match["date"], "\0")):
        return None, None
    beside = match.groupdict().get("agent") or match.groupdict().get("after")
    return (product_named(beside), day) if not beside or product_named(beside) else (None, None)


def date_of_heading(title: str) -> date | None:
    """Return the day in a heading, unless it is a day on which something is to happen."""
    day = real_date(written := find_date(title) or "")
    return day if day and not _LOOKS_AHEAD.search(title.replace(written, "\0")) else None


def product_named(name: str | None) -> str | None:
    """Return `claude` for `Claude Opus 4.5`, and nothing for a person who is called Claude Something."""
    match = _PRODUCT.fullmatch(re.sub(r"\s*[(<].*", "", name or ""))
    return match[1].casefold() if match else None
