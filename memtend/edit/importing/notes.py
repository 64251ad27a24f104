"""Reads a Markdown note that was kept elsewhere: its facts, its fields and its code."""

import json
import posixpath
import re
from collections.abc import Iterator
from datetime import date
from textwrap import dedent

from memtend.edit.importing.foreign import Foreign
from memtend.leaks.credentials import find_credentials
from memtend.model.fact import Fact
from memtend.model.regex import regex
from memtend.parse.blocks import Lines, cells
from memtend.parse.dates import find_date, read_date
from memtend.parse.entries import Entry
from memtend.parse.escapes import unescaped
from memtend.parse.facts import CODE, HEADING, Source, facts_in_note
from memtend.parse.fields import field_name
from memtend.parse.labels import LabelReader, Labels
from memtend.parse.markdown import Markdown
from memtend.parse.markdown_entries import MarkdownEntries
from memtend.parse.outline import Outline
from memtend.parse.setting import LIST_MARK, indent_of
from memtend.parse.status import bookkeeping_names, expiry_names
from memtend.parse.text import Text

_TITLE_FIELDS = ("name", "title")
_SAYS_NOTHING = {*_TITLE_FIELDS, "permalink", "node_type", "originsessionid", *expiry_names({})}
_BARE_DESCRIPTION = regex(r"""\A(---\n(?:(?!---\n).*\n)*?description: +)([^\s"'|>].*)(?=\n\S)""")
_ENDS_A_LABEL = regex(r"[:：](?!//)")
_FENCE = regex(r"([\s>]*(?:[-+*] +|\d+[.)] +)?)(`{3,}|~{3,}) *([\w+#.-]*)")


class ForeignNote:
    def __init__(self, name: str, text: str) -> None:
        """`name` is its path within the source."""
        self.name = name
        # Agents write a description without quotes, and YAML would cut it at ` #` or refuse it at `: `.
        quoted = _BARE_DESCRIPTION.sub(lambda line: line[1] + json.dumps(line[2].strip()), text)
        self.note = Markdown(Text(quoted))
        self.outline, matter = Outline(self.note), self.note.front_matter
        self.fields = Entry(matter.first, matter.last, "---", matter.data)
        self._leaks = {
            line: found.name
            for found in find_credentials(quoted)
            for line in range(found.line, found.line + quoted.count("\n", found.start, found.end) + 1)
        }
        day = read_date(find_date(posixpath.basename(name)) or "")
        self._source = Source(name, {}, Labels(day=day if isinstance(day, date) else None))

    @property
    def title(self) -> str:
        """What its front matter calls it, or nothing."""
        return next((" ".join(str(value).split()) for _, value in self.fields.fields(_TITLE_FIELDS)), "")

    def read(self) -> Iterator[tuple[int, Foreign]]:
        """Yield what the note says, in its order, each with its first line."""
        yield from self._front_matter()
        seen: set[tuple[tuple[str, ...], ...]] = set()
        for fact in self._facts_and_code():
            for depth, words in enumerate(fact.context):
                # A table's header is no fact, but its rows would lose their columns without it.
                if (chain := (fact.headings, fact.context[: depth + 1])) not in seen:
                    seen.add(chain)
                    outer = fact._replace(words=words, context=fact.context[:depth], status="live", kind="")
                    yield (
                        fact.line,
                        self._foreign(outer)._replace(left_out="", expires=None, when=(), reason=""),
                    )
            seen.add((fact.headings, (*fact.context, fact.words)))
            yield fact.line, self._foreign(fact)

    def _facts_and_code(self) -> Iterator[Fact]:
        blocks, last = self.note.blocks, None
        headers = {row: table.header for table in blocks.tables for row in table.rows}
        titles = {heading.line for heading in blocks.headings if heading.level == 1}
        code = {line: block for block in blocks.code for line in range(block.first, block.last + 1)}
        written: set[Lines] = set()
        for fact in sorted(self._parsed(), key=lambda fact: fact.line):
            if fact.kind == CODE and code[fact.line] not in written:
                written.add(code[fact.line])
                yield self._as_a_block(fact, code[fact.line], last)
            elif fact.kind != CODE and not (fact.kind == HEADING and fact.line in titles):
                yield (last := self._in_its_setting(fact, headers.get(fact.line)))

    def _parsed(self) -> Iterator[Fact]:
        """Yield the facts and asides. A line of fields alone, such as `Status: done`, is a fact too."""

        def facts_in(note: Markdown) -> dict[int, Fact]:
            parsed = (fact for fact, *_ in facts_in_note(note, self._source, with_asides=True))
            return {fact.line: fact for fact in parsed if fact.line > note.front_matter.last}

        facts, lines = facts_in(self.note), list(self.note.text.lines)
        headings = {heading.line for heading in self.note.blocks.headings}
        for entry in MarkdownEntries(self.note, {}, None).statements():
            if (
                entry.data
                and entry.line not in facts
                and entry.line not in headings
                and "|" not in entry.text[:1]
            ):
                lines[entry.line - 1 : entry.last_line] = _ENDS_A_LABEL.sub(r"\\\g<0>", entry.text).split(
                    "\n"
                )
        as_prose = facts if lines == self.note.text.lines else facts_in(Markdown(Text("\n".join(lines))))
        for line, fact in as_prose.items():
            yield facts.get(line, fact)._replace(context=fact.context)

    def _in_its_setting(self, fact: Fact, header: int | None) -> Fact:
        if header:
            names = (unescaped(cell.strip()) for _, cell in cells(self.note.text.lines[header - 1]))
            columns = " · ".join(filter(None, (" ".join(name.split()) for name in names)))
            return fact._replace(context=(*fact.context, columns)) if re.search(r"\w", columns) else fact
        is_a_heading = fact.headings and len(fact.headings) > len(self.outline.above(fact.line))
        return fact._replace(headings=fact.headings[:-1]) if is_a_heading else fact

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
                if field_name(key) not in _SAYS_NOTHING | bookkeeping_names({}) and _as_words(value)
            ]
        agent, day, status, kind, tags, expires, *_ = LabelReader({}, reviews_sources=False).in_fields(
            self.fields
        )
        for words in (words for words in said if re.search(r"\w", words)):
            fact = Fact(
                "", words, self.name, matter.first, matter.first, (), agent, words=words, expires=expires
            )
            fact = fact._replace(status=status or "live", kind=kind or "", categories=tags or ())
            yield matter.first, self._foreign(fact._replace(date=day or self._source.labels.day))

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


def _as_words(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(filter(None, map(_as_words, value)))
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_as_words(member)}" for key, member in value.items())
    return "" if value is None else " ".join(str(value).split())
