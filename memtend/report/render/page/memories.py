"""The part of the page in which the owner browses the facts: its controls, and the data for its script."""

import json
import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from memtend.facts.status import is_retraction_of
from memtend.facts.wording import with_last_day
from memtend.migrations import first_id
from memtend.model.catalogue import CATALOGUE
from memtend.model.fact import RETIRED, Fact
from memtend.model.message import template
from memtend.parse.dates import find_date
from memtend.parse.file_kinds import rotated_from
from memtend.parse.text import nfc
from memtend.report.render.page.text import Html, escaped
from memtend.report.render.terminal import inert

_WITHOUT_SCRIPTS = 500
_FILTERS = ("agent", "topic", "kind", "status")
_REPEATING_COLUMNS = ("path", "headings", "day", "agent", "topic", "kind", "status", "categories")
_NO_TOPICS = ("notes", "readme", "index")
_LONGEST_TOPIC = 30


class _Row(NamedTuple):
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


def memory_browser(facts: Sequence[Fact], html: Html) -> tuple[str, str]:
    """Return the browser's HTML, and its data as JSON that cannot close the element that holds it."""
    rows = list(_rows(facts))
    return _controls(rows, html) if rows else f"<p>{html.say('page.no-memories')}</p>", _data(
        rows, html.language
    )


def _rows(facts: Sequence[Fact]) -> Iterator[_Row]:
    """Yield a row for each fact. A log's entry that only retracts another is shown as that one's reason."""
    successors = _successors(facts)
    retractions = {row for fact, row in successors.items() if is_retraction_of(row, fact, {})}
    contexts, topic_of_file = Counter(map(_context, facts)), cache(_topic_of_file)
    for fact in facts:
        if fact.supersedes and fact in retractions:
            continue
        is_retired, context = fact.status in RETIRED, _context(fact)
        successor = successors.get(fact) if is_retired else None
        yield _Row(
            text=inert(nfc(with_last_day(fact))),
            reason=inert(fact.reason) if is_retired else "",
            successor=successor.place if successor and successor not in retractions else "",
            id=fact.id,
            line=fact.line,
            path=fact.path,
            headings=" › ".join(fact.setting),
            day=str(fact.date or ""),
            agent=fact.agent or "",
            topic=context if context and contexts[context] > 1 else topic_of_file(fact.path),
            kind=fact.kind,
            status=fact.status,
            categories=", ".join(fact.categories),
        )


def _successors(facts: Sequence[Fact]) -> dict[Fact, Fact]:
    """Map each retired fact to the one that replaces or retracts it."""
    by_pointer = {pointer: fact for fact in reversed(facts) for pointer in fact.supersedes}
    retired = (fact for fact in facts if fact.status in RETIRED)
    pairs = ((fact, by_pointer.get(fact.id) or by_pointer.get(first_id(fact, {}))) for fact in retired)
    return {fact: successor for fact, successor in pairs if successor and successor is not fact}


def _context(fact: Fact) -> str:
    """Return the first field of a JSONL row, if it is short enough to be a topic."""
    context, more, _ = fact.text.partition(" · ")
    return context if more and len(context) <= _LONGEST_TOPIC and fact.path.endswith(".jsonl") else ""


def _topic_of_file(path: str) -> str:
    """Return a note's name, or its folder's if the name is a date or says nothing."""
    *folders, name = (rotated_from(path) or path).split("/")
    stem = posixpath.splitext(name)[0]
    if len(folders) > 1 and folders[0] == "memories":
        return folders[1]
    return folders[-1] if folders and (find_date(stem) or stem.lower() in _NO_TOPICS) else stem


def _data(rows: Sequence[_Row], language: str) -> str:
    """Lay the rows out in columns. A column whose values repeat holds indexes into a list of names."""
    columns = {field: [getattr(row, field) for row in rows] for field in _Row._fields}
    names = {}
    for field in _REPEATING_COLUMNS:
        indexes = {value: index for index, value in enumerate(dict.fromkeys(columns[field]))}
        columns[field], names[field] = [indexes[value] for value in columns[field]], list(map(inert, indexes))
    keys = (key for key in CATALOGUE if key.startswith("script."))
    words = {key.removeprefix("script."): template(key, language) for key in keys}
    data = {"columns": columns, "names": names, "words": words}
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _controls(rows: Sequence[_Row], html: Html) -> str:
    titles = {name: html.say(f"page.filter.{name}") for name in _FILTERS}
    filters = "".join(
        f'<label>{title}<select name="{name}" aria-label="{title}"></select></label>'
        for name, title in titles.items()
    )
    is_cut = len(rows) > _WITHOUT_SCRIPTS
    remark = f"<p>{html.say('page.no-scripts', count=_WITHOUT_SCRIPTS)}</p>" if is_cut else ""
    newest = "".join(map(_without_scripts, rows[:_WITHOUT_SCRIPTS]))
    return f"""
<form id="controls" role="search" autocomplete="off" hidden>
<input id="search" name="q" type="search"
 aria-label="{html.say("page.search-label")}" placeholder="{html.say("page.search")}">
<div class="filters">{filters}
<label>{html.say("page.from")}<input name="since" type="date"></label>
<label>{html.say("page.to")}<input name="until" type="date"></label></div>
</form>
<nav id="timeline" aria-label="{html.say("page.timeline")}"></nav>
<p><span id="count" role="status"></span> <a id="clear" href="#" hidden>{html.say("page.clear")}</a></p>
<p id="remark"></p>
<ul id="entries"></ul><button id="more" hidden>{html.say("page.show-more")}</button>
<noscript>{remark}<ul class="entries">{newest}</ul></noscript>
"""


def _without_scripts(row: _Row) -> str:
    labels = (row.day, row.agent, row.kind, row.reason, f"{row.path}:{row.line}")
    text = f'<p class="text {row.status}" dir="auto">{escaped(row.text)}</p>'
    return f"<li>{text}<small>{escaped(' · '.join(filter(None, labels)))}</small></li>"
