"""A file's text, parsed once. Each part is worked out when it is first asked for."""

from functools import cached_property

from memtend.parse.anchors import read_anchors
from memtend.parse.conflicts import find_conflicts
from memtend.parse.directives import Directive, read_directives
from memtend.parse.entries import Entry
from memtend.parse.fields import as_list
from memtend.parse.file_kinds import Format
from memtend.parse.markdown import Markdown
from memtend.parse.records import is_a_graph, read_json, read_jsonl
from memtend.parse.references import Reference, markdown_references, record_references
from memtend.parse.text import Flaw, Text


class Document:
    def __init__(self, text: Text, file_format: Format, *, is_in_a_collection: bool = False) -> None:
        self.text, self.format = text, file_format
        self._is_in_a_collection = is_in_a_collection

    def after_line(self, line: int) -> "Document":
        """Return the document in which the lines up to this one are blank."""
        rest = "\n".join(self.text.lines[line:])
        return Document(Text("\n" * line + rest), self.format, is_in_a_collection=self._is_in_a_collection)

    @cached_property
    def note(self) -> Markdown:
        """The text read as Markdown, which suits plain text too."""
        return Markdown(self.text)

    @cached_property
    def has_a_record_a_line(self) -> bool:
        return self.format == "jsonl" or (self.format == "json" and is_a_graph(self.text))

    @cached_property
    def records(self) -> list[Entry]:
        """The JSON values that parse."""
        return [parsed for parsed in self._json if isinstance(parsed, Entry)]

    @cached_property
    def flaws(self) -> list[Flaw]:
        """The places where the file does not parse."""
        if self.format == "markdown":
            matter, blocks = self.note.front_matter, self.note.blocks
            return [*filter(None, [matter.flaw]), *blocks.flaws, *find_conflicts(self.text, blocks.code)]
        flaws = [parsed for parsed in self._json if isinstance(parsed, Flaw)]
        if self._is_in_a_collection:
            # An empty file, a NaN or a header is an error only where there are terms to meet.
            return [flaw if flaw.insert else flaw._replace(severity="error") for flaw in flaws]
        return flaws

    @cached_property
    def references(self) -> list[Reference]:
        if self.format == "markdown":
            return markdown_references(self.note)
        # Outside logs and collections, JSON is a program's data and its `ref` is the program's business.
        if not (self.format == "jsonl" or self._is_in_a_collection) or '"ref"' not in self.text.content:
            return []
        return [
            reference
            for record in self.records
            for reference in record_references(record.data, record.line, self.text)
        ]

    @cached_property
    def anchors(self) -> dict[str, int] | None:
        """The line of each anchor, or None if the file is not Markdown."""
        return read_anchors(self.note) if self.format == "markdown" else None

    @cached_property
    def names(self) -> list[str]:
        """What a wikilink may call the note, apart from its file name."""
        if self.format != "markdown":
            return []
        matter, names = self.note.front_matter, []
        if matter.flaw:
            # A fault in another field should not break every link to the note.
            lines = self.text.lines[matter.first : matter.last]
            names += [line[5:].strip(" \"'") for line in lines if line.startswith("name:")]
        for key in ("name", "aliases", "alias"):
            value = (matter.data or {}).get(key)
            names += [str(name) for name in as_list(value) if name]
        return names

    @cached_property
    def directives(self) -> list[Directive]:
        """The comments that silence a rule."""
        return read_directives(self.note) if self.format == "markdown" else []

    @cached_property
    def _json(self) -> list[Entry | Flaw]:
        if not self.format.startswith("json"):
            return []
        conflicts = find_conflicts(self.text)
        if self.has_a_record_a_line:
            return [*conflicts, *read_jsonl(self.text)]
        return [*(conflicts or read_json(self.text, comments=self.format == "jsonc"))]


NO_DOCUMENT = Document(Text(""), "other")
