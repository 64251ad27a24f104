"""The block of core memories in an entry file: what it should hold, and where it stands."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from memtend.checks.core_memory import block_holders
from memtend.config.settings import CoreMemory
from memtend.engine.rule import Problem
from memtend.memory.all_facts import facts_as_written
from memtend.memory.log import LogEntry, entries_of
from memtend.memory.provenance import unreviewed
from memtend.memory.replacing import is_withdrawn
from memtend.memory.roles import MEMORY
from memtend.memory.version import Version
from memtend.model.finding import Splice
from memtend.model.regex import regex
from memtend.parse.blocks import ITEM_MARK
from memtend.parse.core_block import END, START, START_OF_PINNED, core_block_lines, marks_in
from memtend.parse.entries import Entry
from memtend.parse.fact_ids import unsigned
from memtend.parse.fields import Aliases
from memtend.parse.front_matter import read_front_matter
from memtend.parse.status import MAIN_FIELDS, categories_of, gist_of, is_pinned, text_of
from memtend.parse.text import digest

_FIX = "Run `memtend check --fix`."
_SOURCE = regex(r"pinned in `(.+)`\)\s*$")
_LONGEST_LINE = 300


def outdated_blocks(version: Version, holders: Sequence[str], changed: Iterable[str]) -> Iterator[Problem]:
    settings, texts = version.config.core_memory, {path: version.text(path) for path in holders}
    wanted = wanted_lines(version, changed)
    key = digest(*wanted)
    for path, text in texts.items():
        starts, ends = marks_in(text)
        if not (starts or ends):
            place = read_front_matter(text).last + 1
            if wanted:
                edit = Splice(place, 0, (START if settings else START_OF_PINNED, *wanted, END, ""))
                yield Problem(
                    path, place, 1, "the block of core memories is missing", _FIX, key, edits=(edit,)
                )
        elif len(starts) != 1 or len(ends) != 1 or ends < starts:
            remedy = "Delete the block and its marks, and then run `memtend check --fix`."
            yield Problem(
                path, min(starts + ends), 1, "the core memories' two marks do not pair up", remedy, "marks"
            )
        elif [line.strip() for line in text.lines[starts[0] : ends[0] - 1] if line.strip()] != wanted:
            edit = Splice(starts[0] + 1, ends[0] - starts[0] - 1, tuple(wanted))
            state = digest(key, text.span(starts[0], ends[0]))
            yield Problem(
                path, starts[0], 1, "the block of core memories is out of date", _FIX, state, edits=(edit,)
            )


def wanted_lines(version: Version, changed: Iterable[str]) -> list[str]:
    """Pins are looked for in the `changed` files, and in those that a block names."""
    settings, texts = version.config.core_memory, map(version.text, block_holders(version))
    lines = (text.lines[number - 1] for text in texts for number in core_block_lines(text))
    named = (match[1] for line in lines if (match := _SOURCE.search(line)))
    return [*_pinned_lines(version, {*named, *changed}), *(core_lines(version, settings) if settings else ())]


def core_lines(version: Version, settings: CoreMemory) -> list[str]:
    """Return the newest matching entries. A candidate is left out, since the block is read at every start."""
    aliases = version.config.aliases
    matching = [
        each
        for each in entries_of(version, settings.collection)
        if all(_has(each, name, wanted, aliases) for name, wanted in settings.where.items())
        and not (is_withdrawn(each) or unreviewed(each.entry, aliases) or is_pinned(each.entry, aliases))
    ]
    matching.sort(key=lambda each: each.day or date.min)
    lines = (_line(each.entry, aliases, each.day) for each in reversed(matching))
    return list(dict.fromkeys(lines))[: settings.keep]


def _pinned_lines(version: Version, paths: set[str]) -> list[str]:
    aliases = version.config.aliases
    sources = [
        path
        for path in sorted(paths)
        if version.has_file(path) and version.role(path) in MEMORY and version.content(path).may_have_pins
    ]
    # No day counts, since a gate's verdict may not depend on it. The report tells what has expired.
    facts = facts_as_written(version, sources, date.min) if sources else []
    lines = (
        _line(entry, aliases, fact.date, unsigned(fact.text, aliases), fact.path)
        for fact, entry in facts
        if fact.pinned and fact.status == "live" and not unreviewed(entry, aliases)
    )
    return list(dict.fromkeys(lines))


def _has(memory: LogEntry, name: str, wanted: object, aliases: Aliases) -> bool:
    values = (
        categories_of(memory.entry, aliases)
        if name == "category"
        else [text_of(memory.entry, name, aliases).casefold()]
    )
    return any(str(each).casefold() in values for each in (wanted if isinstance(wanted, list) else [wanted]))


def _line(entry: Entry, aliases: Aliases, day: date | None, words: str = "", source: str = "") -> str:
    is_a_record = not words or entry.text.lstrip().startswith("{")
    said = next(filter(None, (text_of(entry, name, aliases) for name in MAIN_FIELDS * is_a_record)), "")
    words = re.sub(r"\\(?=[!-/:-@\[-`{-~])", "", words)
    text = " ".join(re.sub(rf"^(?:{ITEM_MARK}|#+\s+)", "", said or words or gist_of(entry, aliases)).split())
    if said and (setting := " ".join(text_of(entry, "context", aliases).split())):
        text = f"{setting}: {text}"
    text = text[:_LONGEST_LINE] + "…" * (len(text) > _LONGEST_LINE)
    # In an entry file, a memory's words must not become an import, a link from the wrong folder or a comment.
    inert = re.sub(r"[\\`@\[\]<>→]|~(?=~)|^[#+*-]", r"\\\g<0>", text)
    remarks = [*[str(day)] * bool(day and str(day) not in text), *[f"pinned in `{source}`"] * bool(source)]
    return f"- {inert} ({', '.join(remarks)})" if remarks else f"- {inert}"
