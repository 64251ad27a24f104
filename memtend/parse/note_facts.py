"""Reads a note into facts, with their spans and all that the text itself says of them."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest
from typing import Any

from memtend.model.fact import RETIRED
from memtend.model.regex import regex
from memtend.parse.blocks import Heading, cells, without_line_marks
from memtend.parse.conflicts import CONFLICT_MARK, find_conflicts
from memtend.parse.core_block import core_block_lines
from memtend.parse.dates import find_date
from memtend.parse.entries import Entry
from memtend.parse.escapes import unescaped
from memtend.parse.fields import field_name, spellings
from memtend.parse.inline import without_strike_marks
from memtend.parse.labels import Labels, Scope
from memtend.parse.markdown import Markdown
from memtend.parse.markdown_entries import MarkdownEntries, entry_marks
from memtend.parse.record_facts import ParsedFact, RecordReader, Source, Statement
from memtend.parse.setting import LIST_MARK, Nesting
from memtend.parse.signatures import agent_in, date_of_heading
from memtend.parse.status import MAIN_FIELDS, categories_of, is_struck, status_of
from memtend.parse.words import Wording

FRONT_MATTER, CODE, HEADING = ASIDES = ("front-matter", "code-block", "bare-heading")
"""The kinds of what a note has besides its facts. They can be searched, but no command changes them."""

_LINES_OF_CODE = 12
_NOT_SHOWN = regex(r"(?s)<!--.*?-->|</?[^\W\d][\w:.-]*(?:\s[^<>]*)?/?>")
_FENCE = regex(r"(?m)^[ \t>]*(?:```|~~~).*$")
_SENTENCE_ABOVE_A_RULE = regex(
    r"(?:[.!。！][*_\"”」]*|\((?:agent:|pinned:|retracted|superseded) .*\))\s*\n[ \t>]*-+[ \t]*$"
)


def facts_in_note(
    note: Markdown,
    source: Source,
    statements: Iterable[Entry] | None = None,
    shown: Callable[[Entry], str] = lambda entry: entry.text,
    *,
    with_asides: bool = False,
) -> list[ParsedFact]:
    """Return a note's facts in order.

    `statements` are the note's, if it has been cut already. `shown` gives the text to report for one.
    `with_asides` adds the `ASIDES` after the facts, in the same form.
    """
    if statements is None:
        statements = MarkdownEntries(note, source.aliases, None).statements()
    reader = _NoteReader(source, note, shown)
    # A scope's labels can follow its facts, so they are whole only at the end.
    said = list(reader.read(statements))
    parsed = sorted(map(reader.fact, said), key=lambda found: found.fact.line)
    if with_asides:
        parsed += map(reader.fact, reader.asides(said))
    return _retired_on_both_sides(parsed) if find_conflicts(note.text, note.blocks.code) else parsed


def _retired_on_both_sides(parsed: list[ParsedFact]) -> list[ParsedFact]:
    """Settle an unfinished merge, which shows a fact once as one side struck it and once as it was."""
    retired = {(fact.words, fact.setting): fact.status for fact, *_ in parsed if fact.status in RETIRED}
    return [
        ParsedFact(
            fact._replace(status=retired.get((fact.words, fact.setting), fact.status)), entry, signature
        )
        for fact, entry, signature, _ in parsed
    ]


class _NoteReader(RecordReader):
    def __init__(self, source: Source, note: Markdown, shown: Callable[[Entry], str]) -> None:
        super().__init__(source)
        self._note, self._shown, self._lines = note, shown, note.text.lines
        self._columns = {
            row: cells(self._lines[header - 1]) for header, rows in note.blocks.tables for row in rows
        }
        self._has_entry_marks = bool(entry_marks(note.text))
        self._nesting = Nesting()
        self._run = self._signs_from = 0
        matter = note.front_matter
        self._front = Entry(matter.first, matter.last, note.text.span(matter.first, matter.last), matter.data)
        of_the_note = [self.labels.in_fields(self._front)._replace(line=matter.first)] if matter.data else []
        self._scopes = [Scope([source.labels]), Scope(of_the_note)]
        self._status_of_entry = self._statuses_of_entries()
        self._sections: list[Statement] = []

    def read(self, statements: Iterable[Entry]) -> Iterator[Statement]:
        """Yield the statements that are facts, keeping track of the sections and items around them."""
        blocks, copied = self._note.blocks, core_block_lines(self._note.text)
        headings = {} if self._has_entry_marks else {heading.line: heading for heading in blocks.headings}
        headers = {table.header for table in blocks.tables}
        bare_heading: Statement | None = None
        said: list[Statement] = []
        for entry in statements:
            if entry.line in copied or (entry.line in headers and not self._has_entry_marks):
                continue
            heading = headings.get(entry.line)
            if heading and _SENTENCE_ABOVE_A_RULE.search(entry.text):
                # To Markdown it is a heading, but its writer only drew a line below it.
                heading = None
                entry = entry._replace(last_line=entry.last_line - 1, text=entry.text.rpartition("\n")[0])
            if heading:
                # A section that has only its heading and labels says what its heading does.
                if bare_heading and heading.level <= bare_heading.scopes[-1].level:
                    yield from _as_a_fact_if_signed(bare_heading)
                self._sections.append(bare_heading := self._open_section(entry, heading))
            elif statement := self._statement(entry):
                bare_heading = None
                said.append(statement)
                yield statement
        if bare_heading and (found := list(_as_a_fact_if_signed(bare_heading))):
            yield from found
        elif self._front_matter_is_a_fact(said):
            record = self.record(self._front, self._scopes[:1])
            if record.text:
                yield record

    def asides(self, facts: list[Statement]) -> Iterator[Statement]:
        """Yield the front matter, the code and the empty sections of a note that has been read."""
        lines = {fact.entry.line for fact in facts}
        if self._note.front_matter.last and self._front.line not in lines:
            yield from _aside(FRONT_MATTER, self._front, self._front_matter_text(), self._scopes[:2])
        if self._has_entry_marks:
            return
        headings = {section.entry.line for section in self._sections}
        read = sorted([*facts, *self._sections], key=lambda statement: statement.entry.line)
        for first, last in self._note.blocks.code:
            at = bisect(read, first, key=lambda statement: statement.entry.line)
            read.insert(at, code := self._code(first, last, read[at - 1] if at else None))
            for start in range(first, last + 1, _LINES_OF_CODE):
                end = min(start + _LINES_OF_CODE - 1, last)
                piece = Entry(start, end, self._note.text.span(start, end), None)
                text = _FENCE.sub("", self._shown(piece))
                yield from _aside(CODE, piece, text, code.scopes, code.context)
        for statement, following in zip_longest(read, read[1:]):
            is_filled = following and statement.scopes[-1] in following.scopes
            if statement.entry.line in headings and statement.entry.line not in lines and not is_filled:
                yield from _aside(HEADING, statement.entry, statement.text, statement.scopes)

    def _front_matter_text(self) -> str:
        data = self._front.data
        if data is None:
            return "\n".join(self._shown(self._front).split("\n")[1:-1])
        return (
            " · ".join(self._values(data))
            if self.says_something(data)
            else " · ".join(categories_of(self._front, self.aliases))
        )

    def _code(self, first: int, last: int, before: Statement | None) -> Statement:
        """Place a block of code: in its section, and under the line that leads to it."""
        scopes = before.scopes if before else self._scopes[:2]
        context: tuple[str, ...] = ()
        if before and before.text and before.entry.last_line >= first - 2:
            scopes = [*scopes, Scope([Labels(status=before.own.status)])]
            context = () if before.scopes[-1].title == before.text else (before.wording.words,)
        return Statement(Entry(first, last, "", None), "", Wording(""), Labels(), scopes, context)

    def _front_matter_is_a_fact(self, said: list[Statement]) -> bool:
        """Tell whether the front matter stands in for the note's text.

        It does in a note with no text, and with a description it does so beside signed facts too.
        """
        if not self._front.data or not self.says_something(self._front.data):
            return False
        is_described = bool(self._front.fields(MAIN_FIELDS))
        return all(is_described and all(statement.wording.signature) for statement in said)

    def _open_section(self, entry: Entry, heading: Heading) -> Statement:
        """Start a heading's scope, and return the heading as a statement."""
        own = self.labels.in_fields(entry)._replace(day=date_of_heading(heading.title), line=entry.line)
        own = own._replace(status=own.status or self._status_of_entry.get(entry.line))
        scope = Scope([own], heading.level, unescaped(without_strike_marks(heading.title)))
        self._scopes = [*(outer for outer in self._scopes if outer.level < heading.level), scope]
        self._nesting, self._run = Nesting(), 0
        return self._prose(entry, heading.title)

    def _statement(self, entry: Entry) -> Statement | None:
        """Take in a paragraph, an item or a row. Return it unless it is only labels, or shows nothing."""
        written = self._shown(entry)
        if "<!-- conflict: " in written:
            written = CONFLICT_MARK.sub("", written)
        text = " ".join(without_line_marks(written).split())
        if not re.search(r"\w", _NOT_SHOWN.sub("", text)):
            return None
        is_row = entry.line in self._columns and not self._has_entry_marks
        statement = self._row(entry, written) if is_row else self._prose(entry, text)
        label_lines, is_all_labels = ([], False) if is_row else self.labels.on_own_lines(entry)
        if self._has_entry_marks:
            return None if is_all_labels else statement

        nesting, is_item = self._nesting, bool(LIST_MARK.match(entry.text))
        nesting.arrive_at(entry.line, entry.text, is_row=is_row)
        self._add_labels_to_scope(entry, label_lines, is_item=is_item)
        scopes, context = [*self._scopes, *nesting.scopes], nesting.context
        words = "" if is_all_labels else statement.wording.words
        if is_item:
            status = statement.own.status or self._status_of_entry.get(entry.line)
            scopes.append(Scope([statement.own._replace(line=entry.line, status=status)]))
            nesting.open_item(entry.text, words, scopes[-1])
        elif not (is_row or any(statement.wording.signature)):
            nesting.note_paragraph(words, entry.last_line)
        if is_all_labels or not statement.text:
            return None
        return statement._replace(scopes=scopes, context=context, run=self._run)

    def _add_labels_to_scope(self, entry: Entry, found: list[Labels], *, is_item: bool) -> None:
        """Give the labels on lines of their own to the item that they are in, or else to the section."""
        if not (self._run and self._lines[entry.line - 2].strip()):
            self._run = entry.line
            self._signs_from = 0 if found else entry.line
        if is_item and found and found[0].line != entry.line:
            # They go on with an item's text. Only a signature there can close the whole run.
            found = [Labels(label.agent, label.day, line=label.line) for label in found]
        if outer := self._nesting.scopes:
            outer[-1].add(found)
        else:
            self._scopes[-1].add(label._replace(signs_from=self._signs_from) for label in found)

    def _prose(self, entry: Entry, text: str) -> Statement:
        wording = self.words.of_prose(text, is_struck=is_struck(entry, self.aliases))
        own = self.labels.in_statement(entry, text)
        return _without_escapes(Statement(entry, text, wording, own, self._scopes))

    def _row(self, row: Entry, written: str) -> Statement:
        """Read a table's row as a record whose keys are the columns."""
        # A `From` that names no agent, or a `State` that is no status, is part of what the row says.
        plain: set[str] = set()
        if agent_in(row, self.aliases) is None:
            plain.update(spellings("agent", self.aliases))
        if status_of(row, self.aliases) == "live":
            plain.add("state")
        values = [cell.strip() for _, cell in cells(written)]
        names = ["" if field_name(name) in plain else field_name(name) for _, name in self._columns[row.line]]
        named = {
            name or str(index): value
            for index, (value, name) in enumerate(zip_longest(values, names))
            if value
        }
        if len(named) < sum(map(bool, values)):
            named = {str(index): value for index, value in enumerate(values)}
        return _without_escapes(self.record(row, self._scopes, named))

    def _statuses_of_entries(self) -> dict[int, Any]:
        """Return, by first line, the status that a section or an item of a log has on a line of its own."""
        if self.source.shape not in ("section", "item"):
            return {}
        found = {}
        for entry in MarkdownEntries(self._note, self.aliases, None).of_shape(self.source.shape):
            for key, value in entry.fields(spellings("status", self.aliases)):
                line = self._lines[entry.line_of(key) - 1]
                status = status_of(Entry(1, 1, "", {key: value}), self.aliases)
                if status != "live" and field_name(without_line_marks(line).lstrip("*_`")).startswith(key):
                    found[entry.line] = status
        return found


def _without_escapes(statement: Statement) -> Statement:
    words, signature, reason = statement.wording
    wording = Wording(unescaped(words), signature, unescaped(reason))
    return statement._replace(text=unescaped(statement.text), wording=wording)


def _aside(
    kind: str, entry: Entry, text: str, scopes: list[Scope], context: tuple[str, ...] = ()
) -> Iterator[Statement]:
    if re.search(r"\w", words := " ".join(text.split())):
        yield Statement(entry, words, Wording(words), Labels(kind=kind), scopes, context)


def _as_a_fact_if_signed(heading: Statement) -> Iterator[Statement]:
    """Yield a heading below the title that says more than a date, and has an agent or a date."""
    title, own = heading.text, heading.scopes[-1]
    says_more = re.search(r"[^\W\d]{2}", title.replace(find_date(title) or "\0", ""))
    if says_more and own.level > 1 and ("agent" in own.labels or "day" in own.labels):
        yield heading
