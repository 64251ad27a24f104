"""Whether a newer entry is an older one in a form that an append-only log allows."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from memtend.model.regex import regex
from memtend.parse.dates import find_date
from memtend.parse.fields import field_name
from memtend.parse.phrasing import GAP, Change, Phrase
from memtend.repo.log import REDACTED, LogEntry, words_of
from memtend.repo.logs.views import Views
from memtend.repo.version import Version

Harm = Literal["lost", "reworded", "unexplained", "unstruck", "undated", "no status"]

_KEY = regex(r"""["'“‘]?\w+["'”’]\s*:|(?<=[{,])\s*\w+\s*:""")
_WORDS_IN_A_SENTENCE = 3
_SHARE_KEPT_BY_A_REPAIR = 0.6
_REFRESHED_KEYS = ("updated", "updated_at", "modified")

_MAY_BE_SECRET = regex(r"[!#-&*+\--9=?-Z^_a-z~]*[0-9A-Za-z][!#-&*+\-/-9=?-Z^_a-z~]")
_IS_PLAIN_WORD = regex(r"[*_~]*[A-Za-z][a-z-]*[*_~!?]*|.{0,3}")
_LOGIN = regex(r"log[ -]?in with|login|secret|token|로그인|계정|토큰|ログイン|合言葉|トークン|账号")
_ANY_PASSWORD = r'[^"|\n]{1,64}?'
_MAX_PASSWORDS = 4


class Verdict(NamedTuple):
    harm: Harm
    detail: str = ""

    @property
    def takes_text(self) -> bool:
        return self.harm in ("lost", "reworded")


class Survival:
    def __init__(self, version: Version) -> None:
        self._views = version.shared(Views)

    def harm(self, old: LogEntry, new: LogEntry) -> Verdict | None:
        """Return how an entry was harmed in becoming another, or None if the change is allowed."""
        if old.log.format.startswith("json") and not isinstance(old.entry.data, dict | list):
            return None if _is_repair(old, new) else Verdict("reworded")
        changes = self._changes(old, new)
        change = next(changes)
        if change.lost:
            change = next((other for other in changes if not other.lost), change)
        if change.lost:
            return Verdict("reworded", change.lost)
        was, now = self._views.status(old), self._views.status(new)
        if was and not now:
            return Verdict("no status", was)
        if old.borrowed_day and old.borrowed_day != new.heading_day and str(old.borrowed_day) not in new.text:
            return Verdict("undated", str(old.borrowed_day))
        if change.unstrikes:
            return Verdict("unstruck")
        has_reason = change.adds or (now != was and len(now.split()) > 1) or _ticks(new) > _ticks(old)
        return Verdict("unexplained") if change.strikes and not has_reason else None

    def _changes(self, old: LogEntry, new: LogEntry) -> Iterator[Change]:
        """Compare in each of the ways that can excuse a difference, the cheapest first."""
        views = self._views
        ways = [False, True] if views.references(old) else [False]
        for by_target in ways:
            before, after = (views.text(entry, by_target=by_target) for entry in (old, new))
            yield self._compared(old, new, before, after)
            if after.count(REDACTED) > before.count(REDACTED):
                yield self._compared(old, new, _with_secrets_redacted(before, after), after)
        if views.faults(new) < views.faults(old):
            before, after = views.text(old, by_target=True, mending=True), views.text(new, by_target=True)
            yield self._compared(old, new, before, after, views.breached_fields(old))

    def _compared(
        self, old: LogEntry, new: LogEntry, before: str, after: str, mended: Iterable[str] = ()
    ) -> Change:
        was, now = old.record_in(before), new.record_in(after)
        if was is None or now is None:
            was, now = (
                Phrase(text.replace(REDACTED, GAP), is_markdown=entry.log.format == "markdown")
                for entry, text in ((old, before), (new, after))
            )
            change: Change = was.change_to(now)
            return change
        if isinstance(was, dict) and isinstance(now, dict) and mended:
            was = _under_new_keys({key: was[key] for key in was if key not in mended}, now)
        return self._of_values(was, now)

    def _of_values(self, was: Any, now: Any) -> Change:
        if isinstance(was, dict) and isinstance(now, dict):
            return self._of_objects(was, now)
        if isinstance(was, list) and isinstance(now, list):
            return self._of_lists(was, now)
        if was in (None, "", [], {}, REDACTED, GAP) or (was == now and (was is now or type(was) is not bool)):
            return Change(adds=was != now and isinstance(now, str))
        if not (isinstance(was, str) and isinstance(now, str)):
            return Change(_shown(was))
        before, after = (Phrase(text.replace(REDACTED, GAP), is_markdown=False) for text in (was, now))
        return before.change_to(after)

    def _of_objects(self, was: dict[str, Any], now: dict[str, Any]) -> Change:
        free = (*self._views.status_names, *_REFRESHED_KEYS)
        changes = [Change(adds=any(key not in was and field_name(key) not in free for key in now))]
        for key, value in was.items():
            is_free = field_name(key) in free and not isinstance(value, dict | list)
            if not (is_free and key in now):
                change = self._of_values(value, now.get(key))
                changes.append(change._replace(lost=change.lost and f"{key}: {change.lost}"))
        return _summed(changes)

    def _of_lists(self, was: list[Any], now: list[Any]) -> Change:
        spare = list(now)
        changes = [Change(adds=len(now) > len(was))]
        changed = []
        for item in was:
            if item in spare:
                spare.remove(item)
            else:
                changed.append(item)
        for item in changed:
            tried = ((index, self._of_values(item, other)) for index, other in enumerate(spare))
            index, change = next((found for found in tried if not found[1].lost), (0, Change(_shown(item))))
            if change.lost:
                return change
            del spare[index]
            changes.append(change)
        return _summed(changes)


def is_debris(entry: LogEntry) -> bool:
    """Tell a line that was never a record, such as a code fence, from a record that is damaged."""
    is_broken = entry.log.format == "jsonl" and entry.entry.data is None
    return is_broken and not (_KEY.search(entry.text) and words_of(_KEY.sub(" ", entry.text)))


def _with_secrets_redacted(before: str, after: str) -> str:
    """Redact in an old text what a new one has redacted, if it can be a secret that no finder knows."""
    from memtend.leaks.finders.password_phrases import KEYWORD

    # A sentence is not a password. But where an entry speaks of one, any few words may be.
    kept, lowered = after.split(REDACTED), after.lower()
    may_be_anything = len(kept) <= _MAX_PASSWORDS + 1 and (KEYWORD.search(lowered) or _LOGIN.search(lowered))
    if may_be_anything and re.fullmatch(_ANY_PASSWORD.join(map(re.escape, kept)), before):
        return after
    spare = after.count(REDACTED) - before.count(REDACTED)

    def redact(run: re.Match[str]) -> str:
        nonlocal spare
        if not spare or run[0] in after or _IS_PLAIN_WORD.fullmatch(run[0]) or find_date(run[0]) == run[0]:
            return run[0]
        spare -= 1
        return REDACTED

    return _MAY_BE_SECRET.sub(redact, before)


def _is_repair(old: LogEntry, new: LogEntry) -> bool:
    """Tell whether a row has the sentences of one that did not parse, and most of its other values."""
    values = [words_of(value) for value in _KEY.split(old.plain)]
    words, now = frozenset().union(*values), f"{new.plain} {new.text}".lower()
    in_sentences = (word for value in values if len(value) >= _WORDS_IN_A_SENTENCE for word in value)
    is_whole = all(word.lower() in now for word in in_sentences if not word.isdigit())
    return is_whole and len(words & new.words) >= len(words) * _SHARE_KEPT_BY_A_REPAIR


def _ticks(entry: LogEntry) -> int:
    return entry.text.lower().count("[x]")


def _under_new_keys(was: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    """Rename the fields whose values now stand under new names."""
    fresh = {_shown(value): key for key, value in now.items() if key not in was}
    return {key if key in now else fresh.get(_shown(value), key): value for key, value in was.items()}


def _summed(changes: list[Change]) -> Change:
    lost, strikes, unstrikes, adds = zip(*changes, strict=True)
    return Change(next(filter(None, lost), ""), any(strikes), any(unstrikes), any(adds))


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
