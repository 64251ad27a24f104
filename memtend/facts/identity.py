"""What tells one fact from another."""

from memtend.model.fact import Fact
from memtend.model.regex import regex
from memtend.parse.record_facts import ParsedFact
from memtend.parse.text import digest, nfc

_TASK_BOX = regex(r"\[[ xX]\] ")
_WAY_UP = regex(r"(?<=\]\()(<?)(?:\.\.?/)+")


def identified(parsed: ParsedFact) -> Fact:
    """Give a fact its id. That comes from its words, and the agent, date and repo that it writes itself."""
    fact, _, (agent, day), words_by_key = parsed
    words = as_in_any_folder(without_its_box(words_by_key or fact.words))
    return Fact(digest(words, agent or "", str(day or ""), *filter(None, [fact.repo])), *fact[1:])


def without_its_box(words: str) -> str:
    """Return a task's words without `[ ]` or `[x]`, since ticking it does not make it another."""
    box = _TASK_BOX.match(words)
    return words[box.end() :] if box else words


def key_of(fact: Fact) -> str:
    """Return a digest of a fact's words and setting. Within a note, equal keys mean the same fact."""
    return digest("key", *(as_in_any_folder(nfc(text)) for text in (fact.words, *fact.setting)))


def key_of_words(words: str, context: tuple[str, ...]) -> str:
    """Return a digest of what a fact says, under whatever heading and in whatever note."""
    return digest("words", *context, words)


def is_nested_in(fact: Fact, outer: Fact) -> bool:
    """Tell whether a fact stands under another one of its note, at any depth."""
    inside = (*outer.setting, outer.words)
    return fact.setting[: len(inside)] == inside


def as_in_any_folder(text: str) -> str:
    """Drop the `../` that a link gains or loses when its text moves to an archive or another folder."""
    return _WAY_UP.sub(r"\1", text) if "./" in text else text
