"""What a search has found, as text or JSON."""

from collections.abc import Iterator
from typing import Any

from memtend.facts.wording import under
from memtend.model.fact import RETIRED, Fact, Recalled, Recollection
from memtend.parse.terms import terms_of
from memtend.report.render.as_json import versioned
from memtend.report.render.terminal import inert
from memtend.report.render.text import skipped_lines

_SHOWN_BYTES = 360
_STATUSES = {"live": "", "candidate": "unreviewed"}


def recalled_text(found: Recollection, query: str) -> str:
    lines = [line for each in found for line in _lines(each, query)] or ["Nothing matches."]
    return "".join(f"{inert(line)}\n" for line in [*lines, found.hint, *skipped_lines(found.skipped)] if line)


def recalled_json(found: Recollection) -> str:
    return versioned(
        results=list(map(recalled_fields, found)), skipped=[each._asdict() for each in found.skipped]
    )


def recalled_fields(found: Recalled) -> dict[str, Any]:
    names = (
        "id",
        "place",
        "path",
        "line",
        "text",
        "words",
        "headings",
        "context",
        "agent",
        "kind",
        "status",
        "reason",
        "copies",
        "replaces",
        "replaced_by",
    )
    fields = {name: getattr(found, name) for name in names}
    days = {"date": found.date and str(found.date), "expires": found.expires and str(found.expires)}
    return fields | days | {"score": float(f"{found.score:.4g}")}


def cited(fact: Fact) -> str:
    """Say where a fact stands and under what, who wrote it and when, and whether it holds."""
    labels = (fact.agent or "unsigned", str(fact.date or "undated"), _STATUSES.get(fact.status, fact.status))
    return f"{fact.place} ({', '.join(filter(None, labels))}){under(fact)}"


def snippet(fact: Fact, query: str) -> str:
    """Return a fact's words. Of a long one, that is the stretch that has most of the query's."""
    text = with_last_day(fact)
    if len(text.encode()) <= _SHOWN_BYTES:
        return text
    width, terms = _SHOWN_BYTES * len(text) // len(text.encode()), terms_of(query)
    starts = range(0, min(len(text) - width // 2, 50_000), width // 4)
    start = max(starts, key=lambda each: len(terms & terms_of(text[each : each + width * 3 // 4])))
    return "…" * bool(start) + text[start : start + width].strip() + "…" * (start + width < len(text))


def with_last_day(fact: Fact) -> str:
    return f"{fact.words} (expires: {fact.expires})" if fact.expires else fact.words


def _lines(found: Recalled, query: str) -> Iterator[str]:
    yield cited(found)
    yield f"  {snippet(found, query)}"
    if found.reason and found.status in RETIRED:
        yield f"  Why it was {found.status}: {found.reason[:_SHOWN_BYTES]}"
    if found.replaces:
        yield f"  It replaces {found.replaces}."
    if found.replaced_by:
        yield f"  What holds now is at {found.replaced_by}."
    if found.copies:
        yield (
            f"  Also at {found.copies[0]}"
            + f", and {len(found.copies) - 1:,} more" * (len(found.copies) > 1)
            + "."
        )
