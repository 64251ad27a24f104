"""Corrects scores for what no single fact shows: a note that fills the list, and a fact that is dated."""

from collections import Counter, defaultdict
from functools import lru_cache
from itertools import combinations

from memtend.model.fact import STANDING
from memtend.search.question import Term
from memtend.search.ranking import Scored
from memtend.search.words import STOP_WORDS, words_in

_AGAIN, _AT_WORST = 0.8, 0.4
_COMPARED = 20
_NEARLY_AS_GOOD = 0.7
_SHARED_WORDS = 0.6


def spread(scored: list[Scored]) -> list[Scored]:
    """Lower a fact for each better one of its note, beyond the first, that has all of its terms."""
    seen: dict[str, Counter[frozenset[Term]]] = defaultdict(Counter)
    lowered = []
    for match in _best_first(scored):
        fact, of_note = match.row.fact, seen[match.row.fact.path]
        # Rows of a log, and facts that were signed one by one, do not match for being in one note.
        if match.terms and fact.status in STANDING and not (fact.path.endswith(".jsonl") or fact.is_signed):
            better = sum(count for terms, count in of_note.items() if terms >= match.terms)
            of_note[match.terms] += 1
            match = match._replace(score=match.score * max(_AGAIN ** max(better - 1, 0), _AT_WORST))
        lowered.append(match)
    return lowered


def newer_first(scored: list[Scored]) -> list[Scored]:
    """Of two facts that say something of one thing, give the newer one the better score."""
    ranked = _best_first(scored)
    standing = [at for at, match in enumerate(ranked[:_COMPARED]) if match.row.fact.status in STANDING]
    for above, below in combinations(standing, 2):
        old, new = ranked[above], ranked[below]
        if old.terms == new.terms and new.score >= old.score * _NEARLY_AS_GOOD and _is_newer(new, old):
            mine, others = _telling_words(old.row.fact.words), _telling_words(new.row.fact.words)
            if len(mine & others) >= max(_SHARED_WORDS * min(len(mine), len(others)), 1):
                ranked[above], ranked[below] = new._replace(score=old.score), old._replace(score=new.score)
    return ranked


def _best_first(scored: list[Scored]) -> list[Scored]:
    return sorted(scored, key=lambda match: (-match.score, match.row.fact.path, match.row.fact.line))


def _is_newer(one: Scored, other: Scored) -> bool:
    new, old = one.row.fact, other.row.fact
    return bool(new.date and old.date and new.date > old.date and one.boost >= other.boost)


@lru_cache(maxsize=_COMPARED)
def _telling_words(words: str) -> set[str]:
    """Return a fact's words without the numbers, which are what changes most."""
    return {word.removesuffix("s") for word in words_in(words) if word.isalpha()} - STOP_WORDS
