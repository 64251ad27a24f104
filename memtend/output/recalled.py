"""What a search has found, as text or JSON."""

import re
from collections.abc import Iterator
from typing import Any

from memtend.model.fact import Fact, Recalled, Recollection, place_of
from memtend.model.regex import regex
from memtend.output.as_json import versioned
from memtend.output.terminal import inert
from memtend.output.text import skipped_lines
from memtend.parse.fact_ids import unsigned
from memtend.parse.terms import terms_of

_SIGNATURE = regex(r"(?<=\s)\((?:agent|date): [^()]*\)$")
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
        "path",
        "line",
        "text",
        "headings",
        "agent",
        "kind",
        "status",
        "copies",
        "replaces",
        "replaced_by",
    )
    fields = {name: getattr(found, name) for name in names}
    return fields | {"date": found.date and str(found.date), "score": float(f"{found.score:.4g}")}


def cited(fact: Fact) -> str:
    """Say where a fact stands, who wrote it and when, and whether it holds."""
    labels = (fact.agent or "unsigned", str(fact.date or "undated"), _STATUSES.get(fact.status, fact.status))
    return f"{place_of(fact)} ({', '.join(filter(None, labels))})"


def snippet(fact: Fact, query: str) -> str:
    """Return a fact's words. Of a long one, that is the stretch that has most of the query's."""
    text = without_signature(fact.text)
    if len(text.encode()) <= _SHOWN_BYTES:
        return text
    width, terms = _SHOWN_BYTES * len(text) // len(text.encode()), terms_of(query)
    starts = range(0, min(len(text) - width // 2, 50_000), width // 4)
    start = max(starts, key=lambda each: len(terms & terms_of(text[each : each + width * 3 // 4])))
    return "…" * bool(start) + text[start : start + width].strip() + "…" * (start + width < len(text))


def without_signature(text: str) -> str:
    """Who wrote a fact and when is shown beside it. When it expires is not."""
    return _SIGNATURE.sub(_unless_only_a_signature, text).strip() if text.endswith(")") else text


def _unless_only_a_signature(bracket: re.Match[str]) -> str:
    expiry = re.search(r"expires: [^,)]*", bracket[0])
    return bracket[0] if unsigned(bracket[0], {}) else f"({expiry[0]})" if expiry else ""


def _lines(found: Recalled, query: str) -> Iterator[str]:
    under = " > ".join(each[:40] for each in found.headings[-2:])
    yield cited(found) + f" under {under}" * bool(under)
    yield f"  {snippet(found, query)}"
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
