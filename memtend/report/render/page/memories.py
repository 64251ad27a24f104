"""The facts as the page's script gets them: in columns, with each name only once."""

import json
import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memtend.facts.status import is_retraction_of
from memtend.facts.wording import with_last_day
from memtend.migrations import first_id
from memtend.model.fact import RETIRED, Fact
from memtend.parse.dates import find_date
from memtend.parse.file_kinds import rotated_from
from memtend.parse.text import nfc
from memtend.report.render.terminal import inert

_NAMED = ("path", "headings", "day", "agent", "topic", "kind", "status", "categories")
_NO_TOPICS = ("notes", "readme", "index")


class Shown(NamedTuple):
    text: str
    reason: str
    """Why it no longer holds."""
    successor: str
    id: str
    line: int
    path: str
    headings: str
    day: str
    agent: str
    topic: str
    kind: str
    status: str
    categories: str


def shown(facts: Sequence[Fact]) -> Iterator[Shown]:
    """A row that only retires another is shown as that one's reason."""
    successors = {old: each for each in reversed(facts) for old in each.supersedes}
    retired = (each for each in facts if each.status in RETIRED)
    pairs = ((each, successors.get(each.id) or successors.get(first_id(each, {}))) for each in retired)
    successor_of = {fact: successor for fact, successor in pairs if successor and successor is not fact}
    retractions = {row for fact, row in successor_of.items() if is_retraction_of(row, fact, {})}
    contexts = Counter(map(_context, facts))
    for fact in facts:
        if fact.supersedes and fact in retractions:
            continue
        successor = successor_of.get(fact) if fact.status in RETIRED else None
        topic = _context(fact) if contexts[_context(fact)] > 1 and _context(fact) else _topic_of(fact.path)
        yield Shown(
            inert(nfc(with_last_day(fact))), inert(fact.reason) if fact.status in RETIRED else "",
            successor.place if successor and successor not in retractions else "", fact.id, fact.line,
            fact.path, " › ".join(fact.setting), str(fact.date or ""), fact.agent or "", topic, fact.kind,
            fact.status, ", ".join(fact.categories),
        )  # fmt: skip


def as_data(memories: Sequence[Shown], words: dict[str, str]) -> str:
    """No text can close the element that holds it."""
    columns = {name: [getattr(each, name) for each in memories] for name in Shown._fields}
    names = {name: list(dict.fromkeys(columns[name])) for name in _NAMED}
    for name, values in names.items():
        numbers = {value: number for number, value in enumerate(values)}
        columns[name] = [numbers[each] for each in columns[name]]
    data = {
        "columns": columns,
        "names": {name: list(map(inert, each)) for name, each in names.items()},
        "words": words,
    }
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _context(fact: Fact) -> str:
    context, more, _ = fact.text.partition(" · ")
    return context if more and len(context) <= 30 and fact.path.endswith(".jsonl") else ""


def _topic_of(path: str) -> str:
    """A note is named after its topic. A daily note is not, nor is a project's `notes.md`."""
    *folders, name = (rotated_from(path) or path).split("/")
    stem = posixpath.splitext(name)[0]
    if folders[:1] == ["memories"] and len(folders) > 1:
        return folders[1]
    return "".join(folders[-1:]) or stem if find_date(stem) or stem.lower() in _NO_TOPICS else stem
