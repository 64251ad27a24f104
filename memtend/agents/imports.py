"""Follows `@path` imports as one agent does, and tells why those that it passes over do not load."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from memtend.agents.facts import ImportSyntax
from memtend.agents.loading import Loaded, Omitted
from memtend.agents.tree import Tree
from memtend.git.snapshot import Snapshot, join
from memtend.model.finding import Severity
from memtend.model.regex import regex
from memtend.model.wording import quoted
from memtend.parse.inline import CODE_SPAN
from memtend.parse.markdown import Markdown

Surroundings = Literal["prose", "code", "html", "aside"]
"""An aside is a comment, the front matter or indented code. Only some agents find imports there."""

_EXPANDS_IMPORTS = regex(
    r"(?:^|/)(?:(?:CLAUDE|CLAUDE\.local|AGENTS|GEMINI|copilot-instructions)\.md|\.claude/rules/.+\.md)$"
)
_WRITTEN = regex(r"(?<![A-Za-z0-9\\])@((?:\\ |\S){1,1024})")
_PATH = regex(r"[^#\]]*?(?=[.,;:!?)\]\"'*_]*(?:#|\]|$))")
_PATH_BEFORE_PROSE = regex(r".*?\.[a-z]+(?=[^\x00-\x7f])")
_OUTSIDE = regex(r"~?/\S*\.\w+")
_LONE_TAG = regex(r" {0,3}</?[A-Za-z][\w-]*(?:\s[^<>]*)?/?>\s*$")
_BLOCK_TAG = regex(
    r"(?i) {0,3}</?(?:article|aside|blockquote|center|details|div|dl|figure|footer|h[1-6]|header|hr|li"
    r"|main|nav|[ou]l|p|section|summary|table)(?:[\s/>]|$)"
)


class _Import(NamedTuple):
    source: str
    line: int
    target: str
    written: str
    """All that follows the `@`, up to the next white space."""
    before: str
    """The character before the `@`, unless that is white space."""
    surroundings: Surroundings

    @property
    def place(self) -> str:
        return quoted(f"{self.source}:{self.line}")

    def missed(self, why: str, severity: Severity | None = None, remedy: str = "") -> Omitted:
        return Omitted(self.target, why, severity, remedy, (self.source, self.line))


def files_with_live_imports(snapshot: Snapshot, imports: Callable[[str], Iterable[str]]) -> set[str]:
    """Return the files in which some agent, in use or not, takes `@path` for an import.

    `imports` gives the `@paths` that a file names.
    """
    found: set[str] = set()
    named = list(filter(_EXPANDS_IMPORTS.search, snapshot.paths_containing(".md")))
    while named:
        if (file := snapshot.file_at(named.pop())) and file not in found:
            found.add(file)
            named += (join(posixpath.dirname(file), target) for target in imports(file))
    return found


class Importer:
    def __init__(self, tree: Tree, syntax: ImportSyntax | None, hops: int | None) -> None:
        """With no syntax, the agent expands nothing. With no hops, it has no limit."""
        self._tree, self._syntax, self._hops = tree, syntax, hops
        self._imports: dict[str, list[_Import]] = {}

    def expand(self, roots: list[Loaded]) -> tuple[list[Loaded], list[Omitted]]:
        """Return the files with their imports, each once and after its importer, and what is missed."""
        depths = {root.path: 0 for root in roots}
        children: dict[str, list[Loaded]] = defaultdict(list)
        missed = []
        queue = list(depths)
        for source in queue:
            if source not in self._imports:
                self._imports[source] = list(self._read(source))
            for found in self._imports[source]:
                if omitted := self._why_missed(found, depths[source]):
                    missed.append(omitted)
                elif found.target not in depths:
                    depths[found.target] = depths[source] + 1
                    children[source].append(Loaded(found.target, f"imported at {found.place}"))
                    queue.append(found.target)
        ordered, pending = [], roots[::-1]
        while pending:
            ordered.append(pending.pop())
            pending += children[ordered[-1].path][::-1]
        return ordered, [omitted for omitted in missed if omitted.path not in depths]

    def _read(self, source: str) -> Iterator[_Import]:
        if b"@" not in self._tree.content(source):
            return
        note = self._tree.document(source).note
        comments = _comments(note)
        reads_asides = self._syntax and self._syntax.reads_html
        for match in _WRITTEN.finditer(note.text.content):
            if target := self._target(source, match[1]):
                surroundings = _surroundings(note, comments, match.start())
                if surroundings != "code" and (surroundings != "aside" or reads_asides):
                    line, column = note.text.place(match.start())
                    before = note.text.lines[line - 1][: column - 1][-1:].strip()
                    yield _Import(source, line, target, match[1], before, surroundings)

    def _target(self, source: str, written: str) -> str | None:
        """Return the file that the author meant, or a path outside the repo as it is written."""
        meant = _PATH.match(written)
        path = (meant[0] if meant else written).replace("\\ ", " ")
        if _OUTSIDE.fullmatch(path):
            return path
        before_prose = _PATH_BEFORE_PROSE.match(written)
        return self._file_at(source, path) or (before_prose and self._file_at(source, before_prose[0]))

    def _file_at(self, source: str, path: str) -> str | None:
        return self._tree.snapshot.file_at(join(posixpath.dirname(source), path))

    def _why_missed(self, found: _Import, depth: int) -> Omitted | None:
        syntax, target, written = self._syntax, found.target, found.written
        if syntax is None or re.fullmatch(syntax.not_in, found.source):
            return found.missed(f"the import at {found.place} is not expanded")
        if not self._tree.snapshot.is_file(target):
            return found.missed(f"the import at {found.place} leaves the repo, so it is not counted")
        if found.before not in syntax.before:
            why = f"the `@` at {found.place} does not follow a space"
            # In brackets or quotes, a path is as often only named.
            severity: Severity | None = None if found.before in "(\"'" else "warning"
            return found.missed(why, severity, "Put a space before the `@`, and one after the path.")
        if _PATH_BEFORE_PROSE.match(written) and not target.endswith(posixpath.basename(written)):
            # `broken-reference` reports it.
            return found.missed(f"the import at {found.place} runs on into the words after it")
        if found.surroundings == "html" and not syntax.reads_html:
            why = "an import within an HTML block is not followed"
            return found.missed(why, "warning", "Move it out of the HTML, with a blank line above it.")
        if (suffix := posixpath.splitext(target)[1].lower()) in syntax.skipped_types:
            remedy = "Import a `.md` file that holds what matters, or name the file without the `@`."
            return found.missed(f"imports of `{suffix}` files are skipped", "error", remedy)
        if not re.match(syntax.first, written):
            spelled = posixpath.relpath(target, posixpath.dirname(found.source) or ".").replace(" ", "\\ ")
            remedy = f"Write it as {quoted(f'@./{spelled}')}, with a space after."
            return found.missed(f"an import cannot begin with {quoted(written[0])}", "error", remedy)
        if not syntax.trims and not self._file_at(found.source, written):
            why = f"all of {quoted(written)} is taken for the path"
            return found.missed(why, "error", "Put a space after the file's name, and none in it.")
        if self._hops is not None and depth >= self._hops:
            why = f"it is import number {depth + 1} in a chain, and only {self._hops} are followed"
            return found.missed(why, "error", "Import it from the entry file.")
        return None


def _surroundings(note: Markdown, comments: list[range], offset: int) -> Surroundings:
    (line, column), lines = note.text.place(offset), note.text.lines
    for first, last in note.blocks.code:
        if first <= line <= last:
            opening = lines[first - 1].lstrip()
            if re.search("```|~~~", opening):
                return "code"
            return "html" if opening.startswith("<") else "aside"
    if any(code.start() < column <= code.end() for code in CODE_SPAN.finditer(lines[line - 1])):
        return "code"
    if note.front_matter.first <= line <= note.front_matter.last or any(offset in span for span in comments):
        return "aside"
    return "html" if _is_in_an_html_block(lines, line) else "prose"


def _comments(note: Markdown) -> list[range]:
    """Return the offsets of each HTML comment."""
    return [
        range(inline.start + comment.start, inline.start + comment.end)
        for inline in (note.inlines if "<!--" in note.text.content else ())
        for comment in inline.comments
        if inline.source[comment.start] == "<"
    ]


def _is_in_an_html_block(lines: list[str], line: int) -> bool:
    # A note's own parse takes such a block for prose, since agents read it. Claude finds no import in it.
    first = line
    while first > 1 and lines[first - 2].strip():
        first -= 1
    above = lines[first - 1 : line]
    openings = (text for before, text in pairwise(["", *above]) if not before or before.startswith("#"))
    return any(map(_BLOCK_TAG.match, above)) or any(map(_LONE_TAG.match, openings))
