"""Describes exact copies, with the edits that remove them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from memtend.engine.rule import Problem
from memtend.memory.facts import facts_in
from memtend.memory.log import Log, log_of
from memtend.memory.logs.removal import without_lines
from memtend.memory.version import Version
from memtend.model.fact import Fact
from memtend.model.wording import counted, excerpt, quoted
from memtend.parse.file_kinds import is_log
from memtend.parse.repeats import Repeat
from memtend.parse.terms import terms_of

_FIX = "Run `memtend check --fix` to remove the copy."
_CHOOSE = "Keep one of the two, and delete the other."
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
        edits = [without_lines(log, *each) for each in removable if not config.is_read_only(log.path)]
        what = "this repeats" if statements == 1 else f"{counted(statements, 'fact')} from here on repeat"
        words = next((each for each in log.text.lines[original - 1 : original + 3] if each.strip("` §")), "")
        message = f"{what} line {original}{' on' * (statements > 1)}: {excerpt(words)}"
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


def between_files(version: Version, first: str, second: str, loads: list[list[str]]) -> Iterator[Problem]:
    """`loads` has what each agent reads at its start. A copy is removed only if no agent then lacks it."""
    is_needed = any(second in paths and first not in paths for paths in loads)
    if is_needed or all(posixpath.basename(each) in _FOR_ONE_AGENT_EACH for each in (first, second)):
        return
    known, log = {each.id: each for each in _standing(log_of(version, first))}, log_of(version, second)
    whole_items = set(log.note.blocks.items)
    for is_copy, group in groupby(_standing(log), lambda each: each.id in known):
        copies = list(group)
        if not is_copy:
            continue
        original = known[copies[0].id]
        is_exact = all(
            each.text == known[each.id].text and (each.line, each.last_line) in whole_items for each in copies
        )
        edits = [without_lines(log, each.line, each.last_line) for each in copies if is_exact]
        what = "this is" if len(copies) == 1 else f"{counted(len(copies), 'fact')} from here on are"
        place = quoted(f"{first}:{original.line}")
        message = f"{what} at {place} too, and an agent loads both: {excerpt(original.text)}"
        subject = log.text.subject(copies[0].line)
        yield Problem(
            second,
            copies[0].line,
            1,
            message,
            _FIX if edits else _CHOOSE,
            first,
            subject,
            cause=second,
            edits=tuple(edits),
        )


def _standing(log: Log) -> list[Fact]:
    facts = (fact for fact, _ in facts_in(log) if fact.status == "live")
    return [
        each
        for each in facts
        if len(terms_of(each.text)) >= _TERMS_IN_A_FACT
        and "[redacted]" not in each.text
        and not re.fullmatch(r"\[.*[)\]]", each.text)
    ]
