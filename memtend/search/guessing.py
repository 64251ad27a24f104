"""Tries a word that no fact has as the start of a longer one, and as a typo."""

from string import ascii_lowercase

from memtend.search.index import Index
from memtend.search.question import Question, Term
from memtend.search.words import script_of, words_in

_SHORTEST_PREFIX, _SHORTEST_TYPO, _LONGEST = 3, 5, 30
_MOST_TRIED = 6
_MOST_GUESSES = 3
_LONGEST_ENDING = 4
_FACTS_READ = 5


def with_guesses(index: Index, question: Question) -> tuple[Question, dict[str, tuple[str, ...]]]:
    """Replace each unknown word that is like known ones. Return what was tried for it, too."""
    unknown = [term for term in question.terms if _may_be_a_slip(term) and not index.holders(term.words)]
    guessed = {term: words for term in unknown[:_MOST_TRIED] if (words := _words_like(index, term.words[0]))}
    terms = [_term_of(index, guessed[term]) if term in guessed else term for term in question.terms]
    return question._replace(terms=terms), {term.words[0]: words for term, words in guessed.items()}


def _term_of(index: Index, words: tuple[str, ...]) -> Term:
    return Term(words, index.stems_of([" ".join(words)])[0], share=1, is_a_guess=True)


def _may_be_a_slip(term: Term) -> bool:
    word = term.words[0]
    is_plain = term.share == 1 and not term.is_an_agent and not script_of(word[0])
    return is_plain and _SHORTEST_PREFIX <= len(word) <= _LONGEST and not word.isdigit()


def _words_like(index: Index, word: str) -> tuple[str, ...]:
    """Return the commonest words that start with it, or else those that are one slip away."""
    # The index has stems, and a stem can be shorter than what was typed of its word.
    shorter = [word[:-cut] for cut in range(1, _LONGEST_ENDING + 1) if len(word) - cut >= _SHORTEST_PREFIX]
    longer = (
        found for found in _words_with(index, index.known_stems(shorter, word)) if found.startswith(word)
    )
    if found := tuple(longer)[:_MOST_GUESSES]:
        return found
    slips = _slips_of(word) if len(word) >= _SHORTEST_TYPO and word.isalpha() else set()
    stems = index.known_stems(index.stems_of([" ".join(slips)])[0])
    return tuple(found for found in _words_with(index, stems) if found in slips)[:_MOST_GUESSES]


def _slips_of(word: str) -> set[str]:
    """Return the words with one letter less, more, changed or swapped. The first is seldom wrong."""
    slips = {word[1] + word[0] + word[2:]}
    for at in range(1, len(word) + 1):
        start, rest = word[:at], word[at:]
        slips |= {start + rest[1:], start + rest[1:2] + rest[:1] + rest[2:]}
        slips |= {start + letter + end for letter in ascii_lowercase for end in (rest, rest[1:])}
    return slips


def _words_with(index: Index, stems: list[str]) -> list[str]:
    """Return words as some facts spell them, for each of some stems."""
    spelled: list[str] = []
    for stem in stems[: _MOST_GUESSES * 2]:
        texts = " ".join(index.texts_with(stem, _FACTS_READ))
        words = [word for word in dict.fromkeys(words_in(texts)) if word[0] == stem[0] or not word.isascii()]
        spelled += (word for word, own in zip(words, index.stems_of(words), strict=True) if own == (stem,))
    return spelled
