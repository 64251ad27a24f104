"""The part of the page in which the owner browses the facts: its controls, and the data for its script."""

import json
import posixpath
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from datetime import date
from functools import cache
from typing import Any, TypeVar

from memtend.facts.wording import FACTS_HEADING
from memtend.model.catalogue import CATALOGUE
from memtend.model.fact import RETIRED, Fact
from memtend.model.message import template, translated
from memtend.model.report_parts import Checkup, Listed
from memtend.parse.dates import find_date
from memtend.parse.file_kinds import rotated_from
from memtend.parse.note_facts import ASIDES
from memtend.report.render.page.text import Html, escaped, kind_name, worth_saying
from memtend.report.render.terminal import inert
from memtend.report.succession import Succession
from memtend.search.rows import searched_name
from memtend.search.tuning import for_javascript, tuning

_Value = TypeVar("_Value", bound=Hashable)

_WITHOUT_SCRIPTS = 500
_FILTERS = ("agent", "topic", "kind", "status")
_NO_TOPICS = ("notes", "readme", "index")
_LONGEST_TOPIC = 30


def memory_browser(checkup: Checkup, today: date, html: Html) -> tuple[str, str]:
    """Return the browser's HTML, and its data as JSON that cannot close the element that holds it."""
    listed = checkup.listed
    succession = Succession((item.fact for item in listed), checkup.aliases)
    # A log's row that only retracts another is shown as that one's reason.
    retractions = {row for item in listed for row in succession.retractions_of(item.fact)}
    shown = [item for item in listed if not (item.fact.supersedes and item.fact in retractions)]
    facts = [fact for fact in checkup.entries[: _WITHOUT_SCRIPTS * 2] if fact not in retractions]
    body = _controls(facts, html) if facts else f"<p>{html.say('page.no-memories')}</p>"
    return body, _as_json(_data(shown, succession, today, html.language))


def _data(listed: Sequence[Listed], succession: Succession, today: date, language: str) -> dict[str, Any]:
    """Lay the facts out in columns. A column whose values repeat holds indexes into a list of names."""
    facts = [item.fact for item in listed]
    columns: dict[str, list[Any]] = {
        "text": [inert(fact.words) for fact in facts],
        "id": [fact.id for fact in facts],
        "line": [fact.line for fact in facts],
    }
    names: dict[str, list[Any]] = {}

    def repeating(name: str, values: Iterable[_Value], shown: Callable[[_Value], object]) -> None:
        indexes: dict[_Value, int] = {}
        columns[name] = [indexes.setdefault(value, len(indexes)) for value in values]
        names[name] = list(map(shown, indexes))

    repeating("path", (fact.path for fact in facts), inert)
    repeating("day", (fact.date for fact in facts), lambda day: str(day or ""))
    repeating("agent", (fact.agent or "" for fact in facts), inert)
    repeating("topic", _topics(facts), inert)
    repeating("kind", (fact.kind for fact in facts), inert)
    repeating("status", (fact.status for fact in facts), str)
    repeating("headings", (fact.headings for fact in facts), _inert_texts)
    repeating("context", (fact.context for fact in facts), _inert_texts)
    repeating("categories", (fact.categories for fact in facts), _inert_texts)
    forms = ((item.is_item, item.weight, item.columns, item.fact.is_signed) for item in listed)
    repeating("form", forms, _form)
    keys = (key for key in CATALOGUE if key.startswith("script."))
    return {
        "columns": columns,
        "names": names,
        "marks": dict(_marks(facts, succession)),
        "files": list(map(searched_name, names["path"])),
        "kinds": [translated(kind_name(kind), language) for kind in names["kind"]],
        "asides": ASIDES,
        "plainHeading": for_javascript(FACTS_HEADING),
        "words": {key.removeprefix("script."): template(key, language) for key in keys},
        "tuning": tuning(today),
    }


def _marks(facts: Sequence[Fact], succession: Succession) -> Iterator[tuple[int, dict[str, object]]]:
    """Yield, by number, what only few facts have."""
    successors = {fact: number for number, fact in enumerate(facts) if fact.supersedes}
    for number, fact in enumerate(facts):
        if not (fact.status in RETIRED or fact.reason or fact.when or fact.expires or fact.pinned):
            continue
        who, day = succession.retirement_of(fact)
        latest = succession.latest(fact) if fact.status == "superseded" else None
        marks = {
            "reason": inert(worth_saying(fact.reason)),
            "when": inert(", ".join(fact.when)),
            "expires": str(fact.expires or ""),
            "pinned": fact.pinned,
            "by": "" if who == "unknown" else inert(who or ""),
            "on": str(day or ""),
        }
        found = {"latest": successors[latest]} if latest in successors else {}
        yield number, {**{name: value for name, value in marks.items() if value}, **found}


def _form(form: tuple[bool, float, tuple[str, ...], bool]) -> dict[str, object]:
    is_item, weight, columns, is_signed = form
    return {"isItem": is_item, "weight": weight, "columns": _inert_texts(columns), "isSigned": is_signed}


def _inert_texts(texts: Iterable[str]) -> list[str]:
    return list(map(inert, texts))


def _topics(facts: Sequence[Fact]) -> Iterator[str]:
    contexts, of_file = list(map(_context, facts)), cache(_topic_of_file)
    counts = Counter(contexts)
    for fact, context in zip(facts, contexts, strict=True):
        yield context if context and counts[context] > 1 else of_file(fact.path)


def _context(fact: Fact) -> str:
    """Return the first field of a JSONL row, if it is short enough to be a topic."""
    if not fact.path.endswith(".jsonl"):
        return ""
    context, more, _ = fact.text.partition(" · ")
    return context if more and len(context) <= _LONGEST_TOPIC else ""


def _topic_of_file(path: str) -> str:
    """Return a note's name, or its folder's if the name is a date or says nothing."""
    *folders, name = (rotated_from(path) or path).split("/")
    stem = posixpath.splitext(name)[0]
    if len(folders) > 1 and folders[0] == "memories":
        return folders[1]
    return folders[-1] if folders and (find_date(stem) or stem.lower() in _NO_TOPICS) else stem


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _controls(newest: Sequence[Fact], html: Html) -> str:
    titles = {name: html.say(f"page.filter.{name}") for name in _FILTERS}
    filters = "".join(
        f'<label>{title}<select name="{name}" aria-label="{title}"></select></label>'
        for name, title in titles.items()
    )
    is_cut = len(newest) > _WITHOUT_SCRIPTS
    remark = f"<p>{html.say('page.no-scripts', count=_WITHOUT_SCRIPTS)}</p>" if is_cut else ""
    plain = "".join(_without_scripts(fact, html) for fact in newest[:_WITHOUT_SCRIPTS])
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
<noscript>{remark}<ul class="entries">{plain}</ul></noscript>
"""


def _without_scripts(fact: Fact, html: Html) -> str:
    kind, reason = translated(kind_name(fact.kind), html.language), worth_saying(fact.reason)
    labels = (str(fact.date or ""), fact.agent, kind, reason, fact.place)
    text = f'<p class="text {fact.status}" dir="auto">{escaped(fact.words)}</p>'
    return f"<li>{text}<small>{escaped(' · '.join(filter(None, labels)))}</small></li>"
