"""What fields say of the facts that they cover: a fact's own, and those of its item, section and note."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from itertools import compress
from typing import Any, NamedTuple

from memtend.model.fact import Status
from memtend.model.regex import regex
from memtend.parse.blocks import without_line_marks
from memtend.parse.entries import Entry
from memtend.parse.fields import Aliases, field_name, labels
from memtend.parse.inline import struck_spans, without_strike_marks, without_struck
from memtend.parse.provenance import unreviewed
from memtend.parse.signatures import agent_in, date_in, stamp_of
from memtend.parse.status import bookkeeping_names, categories_of, expiry_in, expiry_names, status_of, text_of

_KIND = regex(r"[\w -]{1,40}")
_INHERITED = ("agent", "day", "status", "kind", "categories", "expires")
_LONGEST_VALUE = 40


class Labels(NamedTuple):
    """What one statement, heading or front matter says of the facts that it covers."""

    agent: str | None = None
    day: date | None = None
    status: Status | None = None
    kind: str | None = None
    categories: tuple[str, ...] | None = None
    expires: date | None = None
    line: int = 0
    signs_from: int = 0
    """For a label below a fact, with no blank line between them, where that run of lines starts."""


class Scope:
    """The note, a section or a list item, with the labels that stand in it."""

    def __init__(self, found: Iterable[Labels] = (), level: int = 0, title: str = "") -> None:
        self.level, self.title = level, title
        self.labels: dict[str, list[Labels]] = {}
        self.add(found)

    def add(self, found: Iterable[Labels]) -> None:
        for label in found:
            for name in compress(_INHERITED, label):
                self.labels.setdefault(name, []).append(label)

    def says(self, name: str, line: int, run: int) -> Any:
        """Return the value that this scope gives a fact on a line.

        A label that signs the fact's own run of lines counts first, then the nearest above, then below.
        """
        found = self.labels[name]
        if len(found) == 1 and name != "status":
            return getattr(found[0], name)
        index = bisect(found, line, key=lambda label: label.line)
        above, below = found[max(index - 1, 0) : index], found[index : index + 1]
        signing = [label for label in below if label.signs_from == run]
        # A status that closes one run of lines says nothing of another.
        others = [label for label in (*above, *below) if name != "status" or label.signs_from in (0, run)]
        return next((getattr(label, name) for label in (*signing, *others)), None)


def inherited(own: Labels, scopes: Sequence[Scope], line: int, run: int) -> Labels:
    """Fill in what a fact does not say itself, from the innermost scope outwards."""
    said: dict[str, Any] = dict(zip(_INHERITED, own, strict=False))
    for scope in reversed(scopes):
        for name in scope.labels:
            said[name] = said[name] or scope.says(name, line, run)
    return Labels(*said.values())


class LabelReader:
    def __init__(self, aliases: Aliases, *, reviews_sources: bool) -> None:
        """Without `reviews_sources`, `Source: URL` is a citation like any other."""
        self._aliases, self._reviews_sources = aliases, reviews_sources
        self._names = bookkeeping_names(aliases) | set(expiry_names(aliases))
        self._known: dict[tuple[bool, str], Labels] = {}

    def in_fields(self, entry: Entry) -> Labels:
        """Return the labels in an entry's fields. Fields that were seen before are not read again."""
        data, opening = entry.data, entry.text.lstrip()[:3]
        is_plain = not ("~~" in entry.text or "<" in entry.text or opening.startswith("|"))
        if not (is_plain and isinstance(data, dict)) or "metadata" in data:
            return self._read(entry)
        values = [(name, data[name]) for name in _keys_among(tuple(data), self._names)]
        key = (opening.startswith(("{", "---")), repr(values))
        if key not in self._known:
            self._known[key] = self._read(entry)
        return self._known[key]

    def in_statement(self, entry: Entry, text: str) -> Labels:
        """Read its fields, and failing those a date that opens or closes its text."""
        stated = self.in_fields(entry)
        if stated.agent and stated.day:
            return stated
        agent, day = stamp_of(without_strike_marks(text))
        return stated._replace(agent=stated.agent or agent, day=stated.day or day)

    def on_own_lines(self, entry: Entry) -> tuple[list[Labels], bool]:
        """Return the labels on lines of their own, such as `- Agent: codex`, and whether that is all."""
        found, is_all_labels = [], True
        for number, line in enumerate(entry.text.split("\n"), entry.line):
            pairs = dict(labels(line)) if entry.data else {}
            first = next(iter(pairs), "")
            opening = re.sub(r"^[\W_]+", "", without_line_marks(line)) if first in self._names else ""
            if not (opening and field_name(opening).startswith(first)):
                is_all_labels = False
                continue
            own = Entry(number, number, line, pairs)
            stated = self.in_fields(own)._replace(line=number)
            if any(len(value) > _LONGEST_VALUE for value in pairs.values()):
                is_all_labels = False
                continue
            found.append(stated)
            # `Status: done` is a label, though it retires nothing. `State: Oregon` is a fact.
            is_plain_status = (
                stated.status is None
                and "state" not in pairs
                and len(text_of(own, "status", self._aliases).split()) == 1
            )
            understood = sum(getattr(stated, name) is not None for name in _INHERITED)
            if is_plain_status:
                understood += 1
            if understood < len(pairs):
                is_all_labels = False
        return found, is_all_labels

    def _read(self, entry: Entry) -> Labels:
        aliases = self._aliases
        status = status_of(entry, aliases)
        if not entry.data:
            return Labels(status=None if status == "live" else status)
        if status == "live" and self._reviews_sources and unreviewed(entry, aliases):
            status = "candidate"
        kinds = (text_of(entry, name, aliases).casefold() for name in ("kind", "type"))
        return Labels(
            agent_in(entry, aliases),
            date_in(entry, aliases),
            None if status == "live" else status,
            next(filter(_KIND.fullmatch, kinds), None),
            tuple(categories_of(entry, aliases)) or None,
            None if status == "live" and _is_expiry_struck(entry, aliases) else expiry_in(entry, aliases),
        )


def _is_expiry_struck(entry: Entry, aliases: Aliases) -> bool:
    """Tell whether an entry's expiry date stands only within struck text."""
    written = [str(value) for _, value in entry.fields(expiry_names(aliases))[:1]]
    return any(
        day in span.content and day not in without_struck(entry.text)
        for day in written
        for span in struck_spans(entry.text)
    )


@lru_cache(maxsize=1024)
def _keys_among(keys: tuple[str, ...], names: frozenset[str]) -> list[str]:
    return [key for key in keys if field_name(key) in names]
