"""Parts a fact's words from its signature, and from the strike and the reason that retire it."""

import re
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from memtend.model.code_repo import WRITTEN
from memtend.model.regex import regex
from memtend.parse.entries import Entry
from memtend.parse.fields import Aliases, as_list, labels
from memtend.parse.inline import CODE_SPAN, without_strike_marks
from memtend.parse.signatures import IMPORTED, agent_in, date_in, import_key
from memtend.parse.status import (
    LINKED_REPO,
    RECALL_WHEN,
    bookkeeping_names,
    expiry_in,
    expiry_names,
    split_struck,
    status_of,
)

_BRACKET = r"[(（](?:[^()（）]|\([^()]*\))*[)）]"
_LAST_BRACKET = regex(rf"\s*({_BRACKET})[.。]?$")
_ANY_BRACKET = regex(rf"\s*({_BRACKET})")
_OPENS_WITH_A_LABEL = regex(r"[(（][^,，、;；|｜·]+?[:：]")
_REMARK = regex(r"\((?:retracted|superseded) \d{4}-\d\d-\d\d(?: by [^:]+)?: (.*)\)")
_TARGET = regex(r"\]\([^()]*\)")
_OPENCLAWS_COMMENT = regex(
    rf"{CODE_SPAN.pattern}|\s?(?<!\\)(?P<comment><!--\s*(?:trigger:(?P<phrases>[^<>]*?)|importance:\s*\d+\s*)-->)"
)
_BETWEEN_PHRASES = regex(r"[,;，、；]")
_LONGEST_SIGNATURE = 500


class Signature(NamedTuple):
    agent: str | None = None
    day: date | None = None


class Wording(NamedTuple):
    words: str
    signature: Signature = Signature()
    reason: str = ""


class WordReader:
    """Reads the wording of facts, and remembers each signature that it has read."""

    def __init__(self, aliases: Aliases) -> None:
        self._aliases = aliases
        self._names = bookkeeping_names(aliases) | set(expiry_names(aliases))
        self._signatures: dict[str, Signature | None] = {}

    def of_prose(self, text: str, *, is_struck: bool) -> Wording:
        """Read an item or a paragraph, which is on one line and without its list mark."""
        if "<!--" in text:
            text = _OPENCLAWS_COMMENT.sub(lambda found: "" if found["comment"] else found[0], text)
        words, rest = (split_struck(text) if is_struck else None) or (text, "")
        words, signature = self._without_signatures(words.strip())
        for bracket in _ANY_BRACKET.finditer(rest):
            if (outside := self._signature(bracket[1])) is not None:
                signature = signature if any(signature) else outside
                rest = rest.replace(bracket[0], "")
        return Wording(words, signature, _as_a_reason(rest))

    def of_struck_values(self, values: list[str]) -> Wording:
        """Read a row. Each of its values can be struck by itself, or all of them together."""
        parts = [split_struck(value) or (without_strike_marks(value), "") for value in values]
        reasons = (_as_a_reason(rest) for _, rest in parts if rest.strip())
        return Wording(" · ".join(words.strip() for words, _ in parts), reason=next(reasons, ""))

    def _without_signatures(self, words: str) -> tuple[str, Signature]:
        """Take the signatures off the end of a fact's words. A pin has brackets of its own."""
        found = Signature()
        while words.rstrip(".。").endswith((")", "）")):
            bracket = _LAST_BRACKET.search(words, max(len(words) - _LONGEST_SIGNATURE, 0))
            signature = self._signature(bracket[1]) if bracket and bracket.start() else None
            if bracket is None or signature is None:
                break
            found = Signature(found.agent or signature.agent, found.day or signature.day)
            words = words[: bracket.start()]
        return words, found

    def _signature(self, bracket: str) -> Signature | None:
        if bracket not in self._signatures:
            self._signatures[bracket] = self._read_signature(bracket)
        return self._signatures[bracket]

    def _read_signature(self, bracket: str) -> Signature | None:
        """Read a bracket that signs a fact or says how it stands. Return None for any other."""
        # `(status: shipped)` does neither, and so is part of the words.
        fields, aliases = dict(labels(bracket)), self._aliases
        is_imported = import_key(bracket) is not None and bool(fields.pop(IMPORTED, None))
        is_known = (fields or is_imported) and self._names.issuperset(fields)
        if not (is_known and _OPENS_WITH_A_LABEL.match(bracket)):
            return None
        entry = Entry(1, 1, bracket, fields)
        signature = Signature(agent_in(entry, aliases), date_in(entry, aliases))
        is_a_mark = (
            fields.get("pinned", "").casefold() in ("true", "false")
            or "supersedes" in fields
            or RECALL_WHEN in fields
            or LINKED_REPO in fields
            or expiry_in(entry, aliases)
            or status_of(entry, aliases) != "live"
        )
        return signature if any(signature) or is_a_mark or is_imported else None


def wanted_when(entry: Entry) -> tuple[str, ...]:
    """Return the phrases of an entry's `recall when`, and of OpenClaw's `trigger` comment."""
    if "ecall" not in entry.text and "trigger:" not in entry.text:
        return ()
    if entry.is_record:
        values = [value for _, value in entry.fields([RECALL_WHEN])]
    else:
        # Wrapping can part a phrase, and the label can come more than once.
        text = " ".join(entry.text.split())
        values = [value for name, value in labels(text) if name == RECALL_WHEN]
        values += (comment["phrases"] or "" for comment in _OPENCLAWS_COMMENT.finditer(text))
    return phrases_in(str(item) for value in values for item in as_list(value))


def linked_repo_of(entry: Entry, words: str) -> str:
    """Return the code repo that a record's field or a signature names. What a fact's words say is neither."""
    if "linked" not in entry.text:
        return ""
    if entry.is_record:
        values = [str(value) for _, value in entry.fields([LINKED_REPO])]
    else:
        signed, said = (
            [value for name, value in labels(" ".join(text.split())) if name == LINKED_REPO]
            for text in (entry.text, words)
        )
        values = [value for value in signed if value not in said]
    return next((value for value in reversed(values) if WRITTEN.fullmatch(value)), "")


def phrases_in(lists: Iterable[str]) -> tuple[str, ...]:
    """Part some lists of phrases at their commas and semicolons."""
    phrases = (" ".join(phrase.split()) for text in lists for phrase in _BETWEEN_PHRASES.split(text))
    return tuple(dict.fromkeys(phrase for phrase in phrases if re.search(r"[^\W_]", phrase)))


def link_targets(words: str) -> list[str]:
    return _TARGET.findall(words) if "](" in words else []


def searched_words(words: str) -> str:
    """Return words as a reader sees them, without strike marks and links' targets."""
    return _TARGET.sub("]", without_strike_marks(words))


def _as_a_reason(rest: str) -> str:
    rest = rest.strip(" *_—–:：")
    if remark := _REMARK.fullmatch(rest):
        return remark[1]
    return rest[1:-1] if re.fullmatch(_BRACKET, rest) else rest
