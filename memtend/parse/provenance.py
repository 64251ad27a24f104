"""Tells the entries that came from outside, and whether anyone has reviewed them."""

import re
from typing import NamedTuple

from memtend.model.regex import regex
from memtend.parse.entries import Entry
from memtend.parse.fields import Aliases, as_list, spellings
from memtend.parse.status import is_called_open, is_candidate, is_retracted, text_of

_OUTSIDE = regex(
    r"(?i)[\W_]*(?:(?:external|untrusted|web(?:[ _-]?(?:page|site|search|fetch))?|internet"
    r"|tool(?:[ _-]?\w+)?|mcp|e?-?mail|www)(?![a-z])"
    r"|외부|웹(?!툰|소설)|인터넷|도구|메일|外部|ウェブ|ツール|メール|网页)|.*https?://"
)
_WITHIN = regex(
    r"(?i)(?:the )?(?:owner|user|human|me|self|agent|conversation|chat|code|repo)"
    r"|사용자|주인|본인|대화|ユーザー|本人|会話|オーナー"
)
_NOBODY = regex(
    r"(?i)[\W_]*(?:none|nobody|no|not (?:yet|reviewed)[\w ]*|un(?:reviewed"
    r"|checked|verified|known)|n/?a|tbd|todo|pending|false|true|null"
    r"|없음|미(?:정|검토|확인)|なし|未.{0,4})?[\W_]*"
)


class Unreviewed(NamedTuple):
    entry: Entry
    line: int
    source: str
    """Empty for a candidate that did not come from outside."""
    is_held_back: bool
    """Its status says that it is only a candidate."""


def is_from_within(source: str, agent: str) -> bool:
    """Tell whether a named source is the owner or the agent's own work. Any other is taken as outside."""
    return bool(_WITHIN.fullmatch(source)) or source.casefold() == agent.casefold()


def unreviewed(entry: Entry, aliases: Aliases) -> Unreviewed | None:
    """Describe an entry that is a candidate, or is from outside and has no reviewer. Else return None."""
    stated = (origin for _, value in entry.fields(spellings("source", aliases)) for origin in as_list(value))
    source = next((str(origin) for origin in stated if _OUTSIDE.match(str(origin))), "")
    is_from_outside = bool(source and _NOBODY.fullmatch(text_of(entry, "reviewed_by", aliases)))
    if not (is_from_outside or is_candidate(entry, aliases)) or is_retracted(entry, aliases):
        return None
    is_held_back = (
        is_called_open(entry, aliases)
        or is_candidate(entry, aliases)
        or bool(re.match("(?i)reject|기각|却下", text_of(entry, "status", aliases)))
    )
    return Unreviewed(entry, entry.line, source if is_from_outside else "", is_held_back)
