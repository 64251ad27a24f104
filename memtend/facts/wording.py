"""How a fact is shown: always with its place and its setting."""

from collections.abc import Iterator, Sequence

from memtend.model.fact import Fact
from memtend.model.regex import regex

FACTS_HEADING = regex(r"(?i)facts|사실|事実|事实")
"""The heading under which `remember` writes, in each language. It says nothing of a fact."""

_LONGEST_TITLE = 40
_LONGEST_CONTEXT = 160
_LONGEST_WORDS = 200
_MOST_LISTED = 10


def setting_of(fact: Fact) -> str:
    """Return what a fact stands under, such as `People > Alice > Never serve:`."""
    headings = (
        shortened(title, _LONGEST_TITLE) for title in fact.headings if not FACTS_HEADING.fullmatch(title)
    )
    return " > ".join([*headings, *map(_with_both_ends, fact.context)])


def under(fact: Fact) -> str:
    """Return ` about REPO under SETTING`, as far as a fact has those."""
    about = f" about {fact.repo}" if fact.linked_repo else ""
    return f"{about} under {setting}" if (setting := setting_of(fact)) else about


def described(fact: Fact) -> str:
    """Return a fact's place, setting and words on one line."""
    return f"{fact.place}{under(fact).rstrip(':：')}: {shortened(fact.words, _LONGEST_WORDS)}"


def with_last_day(fact: Fact) -> str:
    return f"{fact.words} (expires: {fact.expires})" if fact.expires else fact.words


def listing(facts: Sequence[Fact]) -> Iterator[str]:
    """Yield an indented line for each of the first few facts."""
    for fact in facts[:_MOST_LISTED]:
        yield f"  {described(fact)}" + ("" if fact.status == "live" else f" ({fact.status})")
    if len(facts) > _MOST_LISTED:
        yield f"  … and {len(facts) - _MOST_LISTED:,} more."


def listing_after(opening: str, facts: Sequence[Fact]) -> list[str]:
    """Return an opening line and a listing, or no line at all if there are no facts."""
    return [opening, *listing(facts)] if facts else []


def with_listing(message: str, facts: Sequence[Fact]) -> str:
    """Return an error's message with a listing below it."""
    return "\n".join([message, *listing(facts)])


def ask_if_still_true(facts: Sequence[Fact]) -> list[str]:
    return listing_after("Does this one still hold?" if len(facts) == 1 else "Do these still hold?", facts)


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}…"


def _with_both_ends(text: str) -> str:
    """Shorten a text in its middle."""
    # A long paragraph says at its end what the list below it is.
    half = _LONGEST_CONTEXT // 2
    return text if len(text) <= _LONGEST_CONTEXT else f"{text[:half]}…{text[-half:]}"
