"""Reads records into facts: JSON values, table rows and front matter. Notes build on this."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from memtend.model.fact import Fact
from memtend.model.regex import regex
from memtend.parse.entries import Entry, Shape
from memtend.parse.fields import Aliases, field_name
from memtend.parse.labels import LabelReader, Labels, Scope, inherited
from memtend.parse.signatures import import_key
from memtend.parse.status import bookkeeping_names, is_pinned, is_struck, text_of
from memtend.parse.text import nfc
from memtend.parse.words import Signature, Wording, WordReader, linked_repo_of, wanted_when

_Order = Callable[[Iterable[str]], list[str]]

_ID = regex(r"\b[0-9a-f]{12}\b")


class Source(NamedTuple):
    """What the parser needs to know of a file besides its text."""

    path: str
    aliases: Aliases
    labels: Labels = Labels()
    """What its path and its collection say of its facts."""
    shape: Shape = "file"
    reviews_sources: bool = False


class ParsedFact(NamedTuple):
    fact: Fact
    """It has no id yet, and its status is as marked: other facts and the day have had no say."""
    entry: Entry
    signature: Signature
    words_by_key: str = ""
    """A JSON record's words in the order of their keys, which stays when a program sorts them."""


class Statement(NamedTuple):
    """A paragraph, an item, a row or a record that has been read, but has inherited nothing yet."""

    entry: Entry
    text: str
    wording: Wording
    own: Labels
    scopes: list[Scope]
    context: tuple[str, ...] = ()
    run: int = -1
    """The first of the lines around it that no blank line parts."""


def facts_in_records(records: Iterable[Entry], source: Source) -> list[ParsedFact]:
    reader, scopes = RecordReader(source), [Scope([source.labels])]
    return [reader.fact(reader.record(record, scopes), reader.words_by_key(record)) for record in records]


class RecordReader:
    def __init__(self, source: Source) -> None:
        self.source, self.aliases = source, source.aliases
        self.labels = LabelReader(source.aliases, reviews_sources=source.reviews_sources)
        self.words = WordReader(source.aliases)
        self._bookkeeping = bookkeeping_names(source.aliases)

    def record(self, entry: Entry, scopes: list[Scope], data: Any = None) -> Statement:
        """Read a JSON record or front matter, or a table's row if its cells are given as `data`."""
        data = entry.data if data is None else data
        words, reason = self._words_and_reason(entry, data, list)
        text = " · ".join(self._values(data)) if reason or is_struck(entry, self.aliases) else words
        stated = self.labels.in_fields(entry)
        wording = Wording(words, Signature(stated.agent, stated.day), reason)
        return Statement(entry, text, wording, self.labels.in_statement(entry, text), scopes)

    def words_by_key(self, record: Entry) -> str:
        return nfc(self._words_and_reason(record, record.data, sorted)[0])

    def _words_and_reason(self, entry: Entry, data: Any, order: _Order) -> tuple[str, str]:
        reason = text_of(entry, "reason", self.aliases) if self._superseded_ids(entry) else ""
        if reason:
            data = {key: value for key, value in data.items() if field_name(key) != "reason"}
        said = self._values(data, order)
        if is_struck(entry, self.aliases):
            words, _, reason = self.words.of_struck_values(said)
            return words, reason
        return " · ".join(said), reason

    def fact(self, statement: Statement, words_by_key: str = "") -> ParsedFact:
        """Complete a statement with what it inherits from its scopes."""
        entry, text, (words, signature, reason), own, scopes, context, run = statement
        agent, day, status, kind, categories, expires, *_ = inherited(own, scopes, entry.line, run)
        if import_key(text):
            agent, day = signature
        headings = tuple(scope.title for scope in scopes if scope.level)
        fact = Fact(
            id="",
            text=text,
            path=self.source.path,
            line=entry.line,
            last_line=entry.last_line,
            headings=headings,
            agent=agent,
            date=day,
            status=status or "live",
            kind=kind or "",
            categories=categories or (),
            supersedes=self._superseded_ids(entry),
            pinned=is_pinned(entry, self.aliases),
            context=context,
            words=nfc(words),
            expires=expires,
            reason=reason,
            when=wanted_when(entry),
            linked_repo=linked_repo_of(entry, words),
        )
        return ParsedFact(fact, entry, signature, words_by_key)

    def _superseded_ids(self, entry: Entry) -> tuple[str, ...]:
        if "supersedes" not in entry.text:
            return ()
        return tuple(_ID.findall(text_of(entry, "supersedes", self.aliases)))

    def _values(self, record: Any, order: _Order = list) -> list[str]:
        """Return a record's values, without those that say who wrote it, when, and how it stands."""
        waiting, texts = [record], []
        while waiting:
            value = waiting.pop()
            if isinstance(value, dict):
                keys = _keys_outside(tuple(value), self._bookkeeping) or list(value)
                value = [value[key] for key in order(keys)]
            if isinstance(value, list):
                waiting += value[::-1]
            elif value is not None:
                texts.append(" ".join(str(value).split()))
        return list(filter(None, texts))

    def says_something(self, record: dict[str, Any]) -> bool:
        """Tell whether a record has a field other than those of its bookkeeping."""
        return bool(_keys_outside(tuple(record), self._bookkeeping))


@lru_cache(maxsize=1024)
def _keys_outside(keys: tuple[str, ...], names: frozenset[str]) -> list[str]:
    return [key for key in keys if field_name(key) not in names]
