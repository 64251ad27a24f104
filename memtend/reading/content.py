"""What memtend learns by parsing a Markdown, JSON or JSONL file."""

from collections.abc import Iterator, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from memtend.parse.anchors import read_anchors
from memtend.parse.conflicts import find_conflicts
from memtend.parse.damage import damage_in_note, damage_in_records
from memtend.parse.directives import Directive, read_directives
from memtend.parse.entries import Entry
from memtend.parse.fields import Aliases, field_name, may_have_field, may_hold, spellings
from memtend.parse.file_kinds import Format
from memtend.parse.handoffs import Handoff, handoff_in
from memtend.parse.markdown import Markdown
from memtend.parse.markdown_entries import MarkdownEntries
from memtend.parse.records import flat_rows, read_json, read_jsonl
from memtend.parse.references import Reference, markdown_references, record_references
from memtend.parse.repeats import Repeat, repeats_in_note
from memtend.parse.status import CANDIDATE_WORDS
from memtend.parse.text import Flaw, Text, digest
from memtend.parse.untracked import lines_that_say_untracked
from memtend.parse.weekdays import wrong_weekdays
from memtend.validation.contract import Breach, Contract


class Reading(NamedTuple):
    """All that the result depends on besides the file's bytes."""

    format: Format
    contracts: tuple[Contract, ...] = ()
    aliases: Aliases = MappingProxyType({})
    file_date: str | None = None

    @property
    def identity(self) -> str:
        if not (self.contracts or self.aliases):
            return self.format
        contracts = [contract.identity for contract in self.contracts]
        return digest(repr((self.format, contracts, self.aliases, self.file_date)))


class Content(NamedTuple):
    flaws: list[Flaw]
    references: list[Reference]
    breaches: list[Breach]
    directives: list[Directive]
    anchors: list[str] | None = None
    """None where the file was not read as Markdown."""
    names: tuple[str, ...] = ()
    """What a wikilink may call the note, apart from its file name."""
    lacks_entries: bool = False
    """The note has text below its title, but none of it in the shape that its collection names."""
    handoffs: tuple[Handoff, ...] = ()
    may_name_sources: bool = False
    untracked_lines: tuple[int, ...] = ()
    """The lines that call what they link to untracked."""
    damage: Sequence[Flaw] = ()
    wrong_weekdays: Sequence[Flaw] = ()
    repeats: Sequence[Repeat] = ()
    may_have_pins: bool = False

    @classmethod
    def restore(cls, stored: list[Any]) -> "Content":
        flaws, references, breaches, directives, anchors, names, lacks_entries, handoffs = stored[:8]
        may_name_sources, untracked_lines, damage, weekdays, repeats, may_have_pins = stored[8:]
        return cls(
            [Flaw(*each) for each in flaws],
            [Reference(*each) for each in references],
            [Breach(*each) for each in breaches],
            [Directive(*each) for each in directives],
            anchors,
            tuple(names),
            lacks_entries,
            tuple(Handoff(*each) for each in handoffs),
            may_name_sources,
            tuple(untracked_lines),
            tuple(Flaw(*each) for each in damage),
            tuple(Flaw(*each) for each in weekdays),
            tuple(Repeat(*each) for each in repeats),
            may_have_pins,
        )


UNREAD = Content([], [], [], [])


def read_content(text: Text, reading: Reading) -> Content:
    """The repeated rows of a log are left out, since this may be one piece of it."""
    content = _read(text, reading)._replace(may_have_pins="pinned" in text.content)
    return content._replace(damage=tuple(damage_in_records(text))) if reading.format == "jsonl" else content


def _read(text: Text, reading: Reading) -> Content:
    keys = _keys_of_sound_log(text, reading)
    if keys is None:
        content = _read_note(text, reading) if reading.format == "markdown" else _read_records(text, reading)
        return content._replace(may_name_sources=_may_name_sources(text, reading))
    names = {*spellings("source", reading.aliases), *spellings("status", reading.aliases)}
    has_field = not names.isdisjoint(map(field_name, keys))
    return Content([], [], [], [], may_name_sources=has_field and _may_name_sources(text, reading))


def _may_name_sources(text: Text, reading: Reading) -> bool:
    sieve = may_have_field if reading.format == "markdown" else may_hold
    return sieve(text.content, spellings("source", reading.aliases)) or may_hold(
        text.content, CANDIDATE_WORDS
    )


def _read_note(text: Text, reading: Reading) -> Content:
    note = Markdown(text)
    matter = note.front_matter
    data = matter.data or {}
    flaws = [*filter(None, [matter.flaw]), *note.blocks.flaws, *find_conflicts(text, note.blocks.code)]
    breaches, lacks_entries = [], False
    handoffs: list[Handoff] = []
    for contract in reading.contracts:
        declared = data if contract.shape == "file" else {}
        if contract.shape == "file" and matter.flaw and matter.last:
            contract = contract._replace(schema=None)
        entries = MarkdownEntries(note, reading.aliases, reading.file_date).of_shape(contract.shape)
        is_waiting = contract.shape == "file" or (contract.shape == "row" and note.blocks.tables)
        lacks_entries |= not (entries or is_waiting) and len(note.blocks.prose) > 2
        for entry in entries:
            breaches += contract.breaches(entry, reading.aliases, declared)
            handoffs += _handoffs(entry, contract, reading)
    references = markdown_references(note)
    return Content(
        flaws,
        references,
        list(dict.fromkeys(breaches)),
        read_directives(note),
        list(read_anchors(note)),
        tuple(_names(note)),
        lacks_entries,
        tuple(handoffs),
        untracked_lines=lines_that_say_untracked(text, references),
        damage=tuple(damage_in_note(note)),
        wrong_weekdays=tuple(wrong_weekdays(note)),
        repeats=tuple(repeats_in_note(note, reading.aliases)),
    )


def _names(note: Markdown) -> Iterator[str]:
    matter = note.front_matter
    if matter.flaw:
        # A fault in another field is `syntax`'s to report, and should not break every link to the note.
        lines = note.text.lines[matter.first : matter.last]
        yield from (line[5:].strip(" \"'") for line in lines if line.startswith("name:"))
    for key in ("name", "aliases", "alias"):
        value = (matter.data or {}).get(key)
        yield from (str(name) for name in (value if isinstance(value, list) else [value]) if name)


def _read_records(text: Text, reading: Reading) -> Content:
    content = Content(find_conflicts(text), [], [], [])
    handoffs: list[Handoff] = []
    is_jsonl = reading.format == "jsonl"
    if content.flaws and not is_jsonl:
        return content
    for entry in read_jsonl(text) if is_jsonl else read_json(text, comments=reading.format == "jsonc"):
        if not isinstance(entry, Entry):
            # An empty file, a NaN or a header is an error only where there are terms to meet.
            is_unmet = bool(reading.contracts) and not (isinstance(entry, Flaw) and entry.insert)
            content.flaws.append(entry._replace(severity="error") if is_unmet else entry)
            continue
        # Outside logs and collections, JSON is a program's data and its `ref` is the program's business.
        if is_jsonl or reading.contracts:
            content.references.extend(record_references(entry.data, entry.line, text))
        for contract in reading.contracts:
            content.breaches.extend(contract.breaches(entry, reading.aliases, None))
            handoffs += _handoffs(entry, contract, reading)
    return content._replace(breaches=list(dict.fromkeys(content.breaches)), handoffs=tuple(handoffs))


def _handoffs(entry: Entry, contract: Contract, reading: Reading) -> list[Handoff]:
    kind = contract.schema and contract.schema.name
    found = (
        handoff_in(entry, reading.aliases, is_result=kind == "result") if kind in ("task", "result") else None
    )
    return [found] if found else []


def _keys_of_sound_log(text: Text, reading: Reading) -> set[str] | None:
    """Most of a log has nothing to report, and that can be seen for many rows at once. None is no verdict."""
    holds_handoffs = any(each.schema and each.schema.name in ("task", "result") for each in reading.contracts)
    rows = flat_rows(text) if reading.format == "jsonl" and not holds_handoffs else None
    if rows is None:
        return None
    keys: set[str] = set().union(*rows)
    is_sound = "ref" not in keys and all(
        each.surely_holds(rows, keys, reading.aliases) for each in reading.contracts
    )
    return keys if is_sound else None
