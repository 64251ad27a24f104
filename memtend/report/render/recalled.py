"""What a search has found, as text or JSON."""

from collections.abc import Iterator
from typing import Any

from memtend.model.fact import RETIRED, Recalled
from memtend.report.render.as_json import versioned
from memtend.report.render.terminal import inert_lines
from memtend.report.render.text import skipped_lines
from memtend.search.citing import cited, snippet
from memtend.search.recall import Recollection

_LONGEST_REASON = 360
_FIELDS = (
    *("id", "place", "path", "line", "text", "words", "headings", "context", "agent", "kind"),
    *("status", "reason", "when", "copies", "replaces", "replaced_by", "repo", "outdated"),
)


def recalled_text(found: Recollection) -> str:
    lines = [line for fact in found for line in _lines(fact, found.words)]
    every = [*lines, *found.hint.splitlines(), *skipped_lines(found.skipped)]
    return inert_lines(filter(None, every))


def recalled_json(found: Recollection) -> str:
    skipped = [part._asdict() for part in found.skipped]
    return versioned(results=list(map(_fields, found)), weak=found.is_weak, hint=found.hint, skipped=skipped)


def _fields(found: Recalled) -> dict[str, Any]:
    return {
        **{name: getattr(found, name) for name in _FIELDS},
        "date": found.date and str(found.date),
        "expires": found.expires and str(found.expires),
        "score": float(f"{found.score:.4g}"),
    }


def _lines(found: Recalled, query: str) -> Iterator[str]:
    yield cited(found)
    yield f"  {snippet(found, query)}"
    if found.reason and found.status in RETIRED:
        yield f"  Why it was {found.status}: {found.reason[:_LONGEST_REASON]}"
    if found.outdated:
        yield f"  Outdated: {found.outdated}"
    if found.replaces:
        yield f"  It replaces {found.replaces}."
    if found.replaced_by:
        yield f"  What holds now is at {found.replaced_by}."
    if found.copies:
        more = f", and {len(found.copies) - 1:,} more" if len(found.copies) > 1 else ""
        yield f"  Also at {found.copies[0]}{more}."
