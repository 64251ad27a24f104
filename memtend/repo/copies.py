"""The facts that a file has twice: the same words in the same setting."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memtend.facts.identity import key_of
from memtend.model.fact import STANDING, Fact
from memtend.model.regex import regex
from memtend.parse.blocks import Lines
from memtend.parse.setting import LIST_MARK, indent_of
from memtend.repo.log import Log

_WORD = regex(r"[\u3040-\u30ff\u3400-\u9fff]{2}|[^\W\d_\u3040-\u30ff\u3400-\u9fff]+")
_NOT_WORDS = regex(r"\]\([^()]*\)|<[^<>]*>|\[[^\[\]]*\](?!\()|\{[^{}]*\}")
"""A link's target, and a blank to be filled in."""
_PRICE = regex(r"[¥￥₩$€£] ?\d|\d ?[원円元]")
_NUMBERED = regex(r"[\s>]*\d+[.)]\s")
_FEWEST_WORDS = 3
_SHORTEST_LINE = 6
_FACTS_IN_A_PASSAGE = 3
_MOST_PROOFS = 20
"""Each takes parsing the note again."""


class Copy(NamedTuple):
    """Facts in a row that repeat earlier ones."""

    line: int
    last_line: int
    original_line: int
    facts: int
    removable: Lines | None
    """The lines that can go with no loss. None where that takes judgement."""


def copies_in(log: Log) -> list[Copy]:
    if log.document.format == "jsonl":
        return list(_copied_rows(log))
    if log.document.format != "markdown":
        return []
    gists = [gist for gist in map(gist_of, log.text.lines) if gist]
    return list(_copied_facts(log)) if len(set(gists)) < len(gists) else []


def gist_of(line: str) -> str:
    """Return a line without its marks and its signature, or nothing if it is too short to be a fact.

    It is a quick sieve: facts with equal words on one line each have equal gists.
    """
    said = line.strip(" \t-+*>|:=`").partition(" (")[0]
    return said if len(said) >= _SHORTEST_LINE and not line.startswith("#") else ""


def says_something(words: str) -> bool:
    """Tell a statement from a label, a blank to be filled in, and a purchase, which can be made twice."""
    return not _PRICE.search(words) and len(_WORD.findall(_NOT_WORDS.sub(" ", words))) >= _FEWEST_WORDS


def _copied_rows(log: Log) -> Iterator[Copy]:
    """Yield the runs of rows that equal earlier ones letter for letter. No other row is parsed."""
    rows = log.text.lines
    if len(set(rows)) == len(rows):
        return
    first_seen: dict[str, int] = {}
    run: Copy | None = None
    for number, row in enumerate([*rows, ""], 1):
        original = first_seen.setdefault(row, number)
        if original != number and _has_a_statement(log.parsed(row)):
            first, original = (run.line, run.original_line) if run else (number, original)
            run = Copy(first, number, original, number - first + 1, Lines(first, number))
        elif run:
            yield run
            run = None


def _has_a_statement(record: object) -> bool:
    """Tell whether a record has a sentence. A row of counts and codes can be an event that came twice."""
    if not isinstance(record, dict):
        return False
    texts = (value for value in record.values() if isinstance(value, str))
    return "learning" in record or any(
        says_something(re.sub(r"[!-~]{24,}|[-_./:]", "", text)) for text in texts
    )


def _copied_facts(log: Log) -> Iterator[Copy]:
    facts, proofs = [fact for fact, _ in log.facts if fact.status in STANDING], 0
    keys = _keys_of(log, facts)
    counts = Counter(keys)
    for original, start, length in _runs(keys):
        originals, copies = facts[original : original + length], facts[start : start + length]
        if not any(says_something(fact.words) for fact in copies):
            continue
        # A form has the same line or two in each of its sections, and a procedure the same step twice.
        is_a_retry = original + length >= start and counts[keys[start]] == 2
        if not (
            length >= _FACTS_IN_A_PASSAGE or is_a_retry or _are_in_one_list(log, originals[0], copies[0])
        ):
            continue
        span, removable = Lines(copies[0].line, copies[-1].last_line), None
        if proofs < _MOST_PROOFS and _is_verbatim(log, originals, copies):
            proofs += 1
            framed = _with_copied_headings(log, span, originals[0].line, facts[start - 1].last_line)
            removable = next((going for going in (framed, span) if _keeps_every_fact(log, going)), None)
        yield Copy(*span, originals[0].line, length, removable)


def _runs(keys: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """Yield each stretch of keys that came before: where it was first, where it is again, and its length."""
    first_seen: dict[str, int] = {}
    start = 0
    while start < len(keys):
        original, length = first_seen.setdefault(keys[start], start), 1
        if original != start:
            most = min(start - original, len(keys) - start)
            while length < most and keys[original + length] == keys[start + length]:
                length += 1
            # Of many copies in a row, each repeats the one before it, so they are one stretch.
            if original + length == start:
                while start + length < len(keys) and keys[original + length] == keys[start + length]:
                    length += 1
            yield original, start, length
        start += length


def _are_in_one_list(log: Log, original: Fact, copy: Fact) -> bool:
    """Tell whether only bulleted items, a table's rows or Hermes's entries lie from one fact to another."""
    lines = log.text.lines
    if "§" in lines:
        return True
    stretch = (line for line in lines[original.line - 1 : copy.line] if line.strip())
    is_unbroken = all(LIST_MARK.match(line) or line.startswith((" ", "\t", "|")) for line in stretch)
    return is_unbroken and not _NUMBERED.match(lines[copy.line - 1])


def _is_verbatim(log: Log, originals: Sequence[Fact], copies: Sequence[Fact]) -> bool:
    """Tell whether some copies have the very lines and marks of their originals, and lead into nothing."""
    lines = log.text.lines
    first, last, distance = copies[0].line, copies[-1].last_line, copies[0].line - originals[0].line
    if lines[first - 1 : last] != lines[first - 1 - distance : last - distance]:
        return False
    following = next((number for number in range(last + 1, len(lines) + 1) if lines[number - 1].strip()), 0)
    leads_into_code = any(block.first == following for block in log.note.blocks.code)
    has_nested = following and indent_of(lines[following - 1]) > indent_of(lines[first - 1])
    return not (leads_into_code or has_nested) and [*map(_marks, originals)] == [*map(_marks, copies)]


def _with_copied_headings(log: Log, copy: Lines, original_line: int, fact_above: int) -> Lines:
    """Extend a copy upwards over the headings and the front matter that its original has too."""
    lines, top, distance = log.text.lines, copy.first, copy.first - original_line
    floor = max(fact_above, distance, *(last for _, last in log.note.blocks.code if last < top))
    while top - 1 > floor and lines[top - 2] == lines[top - 2 - distance]:
        top -= 1
    while not lines[top - 1].strip():
        top += 1
    return Lines(top, copy.last)


def _keeps_every_fact(log: Log, going: Lines) -> bool:
    """Tell whether, without some lines, all else in a note stays as it is: in its setting, and as signed."""
    lines = log.text.lines
    rest = "\n".join([*lines[: going.first - 1], *lines[going.last :]])
    after = Log(log.version.with_files({log.path: rest.encode()}), log.path)
    staying = [fact for fact, _ in log.facts if not going.first <= fact.line <= going.last]
    left = [fact for fact, _ in after.facts]
    return _keys_of(log, staying) == _keys_of(after, left) and [*map(_marks, staying)] == [*map(_marks, left)]


def _keys_of(log: Log, facts: Sequence[Fact]) -> list[str]:
    """Return each fact's key. It has the fact's code repo too, and a row's table's header."""
    headers = {row: log.text.lines[header - 1] for header, rows in log.note.blocks.tables for row in rows}
    return [key_of(fact) + headers.get(fact.line, "") + (fact.repo or "") for fact in facts]


def _marks(fact: Fact) -> tuple[object, ...]:
    return fact.agent, fact.date, fact.status, fact.expires
