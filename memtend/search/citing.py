"""How a fact that was found is shown: where it stands, and the part of it that matches."""

from memtend.facts.wording import under, with_last_day
from memtend.model.fact import Fact
from memtend.search.words import STOP_WORDS, words_in

_SHOWN_BYTES = 360
_SEARCHED_CHARACTERS = 50_000
_STEM_LETTERS = 5
_STATUS_LABELS = {"live": "", "candidate": "unreviewed"}


def cited(fact: Fact) -> str:
    """Say where a fact stands and under what, who wrote it and when, and whether it holds."""
    status = _STATUS_LABELS.get(fact.status, fact.status)
    labels = (fact.agent or "unsigned", str(fact.date or "undated"), status)
    return f"{fact.place} ({', '.join(filter(None, labels))}){under(fact)}"


def snippet(fact: Fact, query: str) -> str:
    """Return a fact's words. Of a long one, that is the stretch that has most of the query's."""
    text = with_last_day(fact)
    if len(text.encode()) <= _SHOWN_BYTES:
        return text
    width, stems = _SHOWN_BYTES * len(text) // len(text.encode()), _stems(query)
    starts = range(0, min(len(text) - width // 2, _SEARCHED_CHARACTERS), width // 4)
    start = max(starts, key=lambda offset: len(stems & _stems(text[offset : offset + width * 3 // 4])))
    opening, ending = "…" if start else "", "…" if start + width < len(text) else ""
    return f"{opening}{text[start : start + width].strip()}{ending}"


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM_LETTERS] for word in words_in(text) if word not in STOP_WORDS}
