"""Turns foreign facts into the lines of a note."""

import re
from collections.abc import Iterator, Mapping, Sequence

from memtend.edit.importing.foreign import Foreign
from memtend.model.fact import RETIRED
from memtend.model.regex import regex
from memtend.parse.entries import Entry
from memtend.parse.escapes import escaped
from memtend.parse.signatures import agent_in

_PLAIN = regex(r"[^\W_][\w /.'-]{0,39}")
_LONGEST_LIST = 160
"""A signature has two lists of phrases, and is not read as one beyond 500 characters."""
_MOST_HEADINGS = 5


class Renderer:
    def __init__(self, kind: str) -> None:
        self._kind = kind
        self.without_labels: set[str] = set()
        """The words and headings whose colons are escaped, since they were read as fields."""

    def lines(self, fact: Foreign, children: Mapping[str, Sequence[Foreign]]) -> Iterator[str]:
        """Yield a fact as a list item, with all that stands under it."""
        mark = f"imported: {self._kind} {fact.key}"
        if fact.code:
            language, *code = fact.code
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", fact.words))])
            yield from (fence + language, *code, fence, f"<!-- {mark} -->")
            return
        said = self.text(fact.words)
        if fact.status in RETIRED:
            said = f"~~{said}~~" + (fact.reason and f" ({escaped(fact.reason, labels=True)})")
        yield f"- {said} ({', '.join([*self._fields(fact), mark])})"
        for child in children.get(fact.key, ()):
            yield from (line and f"  {line}" for line in self.lines(child, children))

    def text(self, words: str) -> str:
        return escaped(words, labels=words in self.without_labels)

    def _fields(self, fact: Foreign) -> list[str]:
        fields = {
            "agent": author_of(fact),
            "date": fact.day,
            "kind": fact.kind,
            "tags": _plain(fact.tags),
            "status": fact.status != "live" and fact.status,
            "expires": fact.expires,
            "recall when": _plain(fact.when),
            "linked repo": fact.linked_repo,
        }
        return [f"{name}: {value}" for name, value in fields.items() if value]


def author_of(fact: Foreign) -> str | None:
    """Return a fact's author as a signature has to spell it, or None if none can."""
    name = fact.agent and (fact.agent.title() if " " in fact.agent else fact.agent)
    return name if name and agent_in(Entry(1, 1, "", {"agent": name}), {}) else None


def headings_of(fact: Foreign) -> tuple[str, ...]:
    """Return the headings that a fact gets below its topic's title. Markdown has only six levels."""
    titles = fact.headings[1:] if fact.headings[:1] == (fact.topic,) else fact.headings
    titles = tuple(title for title in titles if re.search(r"\w", title))
    deepest = " > ".join(titles[_MOST_HEADINGS - 1 :])
    return (*titles[: _MOST_HEADINGS - 1], deepest) if deepest else titles


def _plain(phrases: Sequence[str]) -> str:
    listing = ", ".join(filter(_PLAIN.fullmatch, phrases))
    return listing if len(listing) <= _LONGEST_LIST else listing[:_LONGEST_LIST].rpartition(",")[0]
