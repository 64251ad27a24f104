"""Reads a Markdown note that was kept elsewhere: its facts, its fields and its code."""

import json
import posixpath
import re
from collections.abc import Container, Iterator
from itertools import groupby
from textwrap import dedent

from memtend.edit.importing.foreign import Foreign
from memtend.leaks.credentials import find_credentials
from memtend.model.fact import RETIRED, Fact
from memtend.model.regex import regex
from memtend.parse.blocks import Lines, cells
from memtend.parse.dates import find_date, real_date
from memtend.parse.entries import Entry
from memtend.parse.escapes import unescaped
from memtend.parse.fields import field_name
from memtend.parse.inline import without_strike_marks
from memtend.parse.labels import LabelReader, Labels
from memtend.parse.markdown import Markdown
from memtend.parse.markdown_entries import MarkdownEntries
from memtend.parse.note_facts import CODE, HEADING, facts_in_note
from memtend.parse.outline import Outline
from memtend.parse.record_facts import Source
from memtend.parse.setting import LIST_MARK, indent_of
from memtend.parse.text import Text

_TITLE_FIELDS = ("name", "title")
_SAYS_NOTHING = {*_TITLE_FIELDS, "permalink", "node_type", "originsessionid"}
_BARE_DESCRIPTION = regex(r"""\A(---\n(?:(?!---\n).*\n)*?description: +)([^\s"'|>].*)(?=\n\S)""")
_ENDS_A_LABEL = regex(r"[:：](?!//)")
_TAG = regex(r"</?[^\W\d][^<>]*>")
_EMPTY_CELL = "–"
_FENCE = regex(r"([\s>]*(?:[-+*] +|\d+[.)] +)?)(`{3,}|~{3,}) *([\w+#.-]*)")


class ForeignNote:
    def __init__(self, name: str, text: str, author: str | None, files: Container[str] = ()) -> None:
        """`name` is its path among the source's `files`. `author` wrote whatever nobody else has signed."""
        self.name, self.files = name, files
        # Agents write a description without quotes, and YAML would cut it at ` #` or refuse it at `: `.
        quoted = _BARE_DESCRIPTION.sub(lambda line: line[1] + json.dumps(line[2], ensure_ascii=False), text)
        self.note = Markdown(Text(quoted))
        self.outline, matter = Outline(self.note), self.note.front_matter
        self.fields = Entry(matter.first, matter.last, "---", matter.data)
        self._leaks = {
            line: found.name
            for found in find_credentials(quoted)
            for line in range(found.line, found.line + quoted.count("\n", found.start, found.end) + 1)
        }
        day = real_date(find_date(posixpath.basename(name)) or "")
        self._source = Source(name, {}, Labels(day=day))
        self._labels = _labels_in(self.fields)
        self.author = author and (self._labels.agent or author)

    @property
    def title(self) -> str:
        """What its front matter calls it, or nothing."""
        return next((" ".join(str(value).split()) for _, value in self.fields.fields(_TITLE_FIELDS)), "")

    def read(self) -> Iterator[tuple[int, Foreign]]:
        """Yield what the note says, in its order, each with its first line."""
        yield from self._front_matter()
        facts = list(self._facts_and_code())
        seen: set[tuple[tuple[str, ...], ...]] = set()
        for fact in facts:
            for depth, words in enumerate(fact.context):
                # A table's header is no fact, but its rows would lose their columns without it.
                if (chain := (fact.headings, fact.context[: depth + 1])) not in seen:
                    seen.add(chain)
                    outer = self._of_the_note(words, fact.line)
                    outer = outer._replace(headings=fact.headings, context=fact.context[:depth])
                    yield fact.line, self._foreign(outer)._replace(left_out="")
            seen.add((fact.headings, (*fact.context, fact.words)))
            yield fact.line, self._foreign(fact)
        for line in self._passed_over(facts):
            yield line, Foreign("", f"{self.name}:{line}", left_out="it is a comment, or other markup")

    def _passed_over(self, facts: list[Fact]) -> Iterator[int]:
        """Yield the start of each run of lines whose words are in no fact, heading or field."""
        blocks = self.note.blocks
        taken = {
            *range(self.note.front_matter.last + 1),
            *(line for fact in facts for line in range(fact.line, fact.last_line + 1)),
            *(heading.line for heading in blocks.headings),
            *(table.header for table in blocks.tables if table.rows),
            *(line for block in blocks.code for line in block),
        }
        lines = enumerate(self.note.text.lines, 1)
        for is_taken, run in groupby(lines, lambda line: line[0] in taken or not line[1].strip()):
            worded = (number for number, text in run if re.search(r"[^\W_]", _TAG.sub("", text)))
            if not is_taken and (first := next(worded, None)):
                yield first

    def _facts_and_code(self) -> Iterator[Fact]:
        blocks, last = self.note.blocks, None
        headers = {row: table.header for table in blocks.tables for row in table.rows}
        title = [heading.line for heading in blocks.headings[:1] if heading.level == 1]
        code = {line: block for block in blocks.code for line in range(block.first, block.last + 1)}
        written: set[Lines] = set()
        for fact in sorted(self._parsed(), key=lambda fact: fact.line):
            if fact.kind == CODE and code[fact.line] not in written:
                written.add(code[fact.line])
                yield self._as_a_block(fact, code[fact.line], last)
            elif fact.line in headers and fact.line == fact.last_line:
                yield (last := self._as_a_row(fact, headers[fact.line]))
            elif fact.kind != CODE and not (fact.kind == HEADING and fact.line in title):
                is_a_heading = len(fact.headings) > len(self.outline.above(fact.line))
                yield (last := fact._replace(headings=fact.headings[:-1]) if is_a_heading else fact)

    def _parsed(self) -> Iterator[Fact]:
        """Yield the facts and asides. A line of fields alone, such as `Status: done`, is a fact too."""

        def facts_in(note: Markdown) -> dict[int, Fact]:
            # In an agent's own memory, a line such as `From: codex` tells of something, and signs nothing.
            return {
                fact.line: fact._replace(agent=signature.agent or self.author or fact.agent)
                for fact, _, signature, _ in facts_in_note(note, self._source, with_asides=True)
                if fact.line > note.front_matter.last
            }

        facts, lines = facts_in(self.note), list(self.note.text.lines)
        headings = {heading.line for heading in self.note.blocks.headings}
        for entry in MarkdownEntries(self.note, {}, None).statements():
            is_read = entry.line in facts or entry.line in headings or entry.text.startswith("|")
            if entry.data and not is_read:
                without_fields = _ENDS_A_LABEL.sub(r"\\\g<0>", entry.text)
                lines[entry.line - 1 : entry.last_line] = without_fields.split("\n")
        as_prose = facts if lines == self.note.text.lines else facts_in(Markdown(Text("\n".join(lines))))
        for line, fact in as_prose.items():
            yield facts.get(line, fact)._replace(context=fact.context)

    def _as_a_row(self, fact: Fact, header: int) -> Fact:
        """Return a row under its table's header, with each cell in its column, a status and a date too."""
        columns, row = (_cells_in(self.note.text.lines[line - 1]) for line in (header, fact.line))
        return fact._replace(
            words=without_strike_marks(row) if fact.status in RETIRED else row,
            context=(*fact.context, columns) if re.search(r"\w", columns) else fact.context,
            agent=self.author or fact.agent,
            reason="",
        )

    def _as_a_block(self, start: Fact, block: Lines, before: Fact | None) -> Fact:
        """Return a whole block of code, under the fact that holds it or leads to it."""
        lines = self.note.text.lines
        code, language = lines[block.first - 1 : block.last], ""
        if fence := _FENCE.match(code[0]):
            is_closed = len(code) > 1 and code[-1].strip(" \t>").startswith(fence[2])
            margin = rf"^[ \t>]{{0,{len(fence[1])}}}" if ">" in fence[1] else "^"
            language, code = (
                fence[3],
                [re.sub(margin, "", line) for line in code[1 : -1 if is_closed else None]],
            )
        text = dedent("\n".join(line.rstrip() for line in code)).strip("\n")
        context: tuple[str, ...] = ()
        if before and before.headings == start.headings and before.last_line >= block.first - 2:
            is_within = indent_of(lines[block.first - 1]) > indent_of(lines[before.line - 1])
            if is_within or not LIST_MARK.match(lines[before.line - 1]) or before.words.endswith((":", "：")):
                context = (*before.context, before.words)
        return start._replace(
            text=f"{language}\n{text}",
            words=" ".join(text.split()),
            line=block.first,
            last_line=block.last,
            context=context,
            # A block that only follows a struck fact is not struck with it.
            status="live" if before and before.text != before.words and not context else start.status,
        )

    def _front_matter(self) -> Iterator[tuple[int, Foreign]]:
        """Yield the description, and each field that says something of the note's subject."""
        matter = self.note.front_matter
        if matter.data is None:
            said = [
                " ".join(line.split())
                for line in self.note.text.lines[matter.first : max(matter.last - 1, 0)]
            ]
        else:
            nested = matter.data.get("metadata")
            fields = matter.data | ({"metadata": None, **nested} if isinstance(nested, dict) else {})
            said = [
                _as_words(value) if key == "description" else f"{key}: {_as_words(value)}"
                for key, value in fields.items()
                if field_name(key) not in _SAYS_NOTHING
                and _as_words(value)
                and not any(_labels_in(Entry(1, 1, "---", {key: value})))
            ]
        status, kind, tags, expires = self._labels[2:6]
        for words in (words for words in said if re.search(r"\w", words)):
            fact = self._of_the_note(words, matter.first)._replace(
                status=status or "live", kind=kind or "", categories=tags or (), expires=expires
            )
            yield matter.first, self._foreign(fact)

    def _of_the_note(self, words: str, line: int) -> Fact:
        """Return a fact that has the author and the date of the whole note."""
        agent, day = self.author or self._labels.agent, self._labels.day or self._source.labels.day
        return Fact("", words, self.name, line, line, agent=agent, date=day, words=words)

    def _foreign(self, fact: Fact) -> Foreign:
        leak = next(filter(None, map(self._leaks.get, range(fact.line, fact.last_line + 1))), None)
        return Foreign(
            _as_words(fact.words),
            f"{self.name}:{fact.line}",
            tuple(map(_as_words, fact.headings)),
            tuple(map(_as_words, fact.context)),
            fact.agent,
            fact.date,
            "" if fact.kind in (CODE, HEADING, "note") else fact.kind,
            fact.categories,
            fact.expires,
            fact.when,
            fact.status,
            fact.reason,
            tuple(fact.text.split("\n")) if fact.kind == CODE else (),
            left_out=f"it holds {leak}" if leak else "",
        )


def _labels_in(fields: Entry) -> Labels:
    return LabelReader({}, reviews_sources=False).in_fields(fields)


def _cells_in(row: str) -> str:
    said = (_as_words(unescaped(cell)) or _EMPTY_CELL for _, cell in cells(row))
    return re.sub(rf"(?: · {_EMPTY_CELL})+$", "", " · ".join(said))


def _as_words(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(filter(None, map(_as_words, value)))
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_as_words(member)}" for key, member in value.items())
    return "" if value is None else " ".join(str(value).split())
