"""Describes exact copies, with the edits that remove them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from memtend.engine.rule import Problem
from memtend.model.fact import Fact
from memtend.model.message import Message
from memtend.model.wording import excerpt, quoted
from memtend.parse.entry_words import unsigned_words
from memtend.parse.file_kinds import is_log
from memtend.parse.repeats import Repeat
from memtend.parse.terms import terms_of
from memtend.repo.log import Log, log_of
from memtend.repo.logs.removal import without_lines
from memtend.repo.version import Version

_FIX = Message("duplicate.fix", command="`memtend check --fix`")
_CHOOSE = Message("duplicate.choose")
_TERMS_IN_A_FACT = 3
_FOR_ONE_AGENT_EACH = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "copilot-instructions.md", ".cursorrules")


def within_a_file(log: Log, repeats: Sequence[Repeat]) -> Iterator[Problem]:
    config = log.version.config
    # A log tells of things that happen again. Two lines that differ in a credential look alike once masked.
    is_a_log = is_log(log.path) or config.is_append_only(log.path)
    is_a_diary = is_a_log and log.format == "markdown" and not config.collections_of(log.path)
    leaking = {each.line for each in log.version.scan(log.path).credentials}
    for line, original, statements, removable in repeats:
        lines = {number for first, last in removable for number in range(first, last + 1)}
        comes_again = (
            is_a_diary and statements == 1 and any(map(str.strip, log.text.lines[original : line - 1]))
        )
        if (is_a_log and not removable) or comes_again or not leaking.isdisjoint({line, *lines}):
            continue
        is_kept = config.is_read_only(log.path) or any(_has_an_amount(log, each) for each in lines)
        edits = [without_lines(log, *each) for each in removable if not is_kept]
        key = "duplicate.line" if statements == 1 else "duplicate.lines"
        words = next((each for each in log.text.lines[original - 1 : original + 3] if each.strip("` §")), "")
        message = Message(key, count=statements, line=str(original), words=excerpt(words))
        subject = log.text.subject(original)
        yield Problem(
            log.path,
            line,
            1,
            message,
            _FIX if edits else _CHOOSE,
            "",
            subject,
            cause=log.path,
            edits=tuple(edits),
        )


def _has_an_amount(log: Log, line: int) -> bool:
    """Two sales or two doses can have equal records, and each counts."""
    record = log.parsed(log.text.lines[line - 1])
    return isinstance(record, dict) and any(type(each) in (int, float) for each in record.values())


def between_files(version: Version, first: str, second: str, loads: list[list[str]]) -> Iterator[Problem]:
    """`loads` has what each agent reads at its start. No edit is made: the notes' subjects may differ."""
    is_needed = any(second in paths and first not in paths for paths in loads)
    if is_needed or all(posixpath.basename(each) in _FOR_ONE_AGENT_EACH for each in (first, second)):
        return
    known, log = dict(_standing(log_of(version, first))), log_of(version, second)
    for is_copy, group in groupby(_standing(log), lambda each: each[0] in known):
        if not is_copy:
            continue
        (words, copy), *more = group
        key = "duplicate.several-loaded-twice" if more else "duplicate.loaded-twice"
        place = quoted(f"{first}:{known[words].line}")
        message = Message(key, count=len(more) + 1, place=place, words=excerpt(known[words].text))
        yield Problem(
            second, copy.line, 1, message, _CHOOSE, first, log.text.subject(copy.line), cause=second
        )


def _standing(log: Log) -> list[tuple[str, Fact]]:
    """Return the live facts that say something, each with its exact words."""
    return [
        (unsigned_words(statement, log.version.config.aliases), fact)
        for fact, statement in log.facts
        if fact.status == "live"
        and len(terms_of(fact.text)) >= _TERMS_IN_A_FACT
        and "[redacted]" not in fact.text
        and not re.fullmatch(r"\[.*[)\]]", fact.text)
    ]
