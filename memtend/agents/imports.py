"""Follows `@path` imports as one agent does, and tells why those that it passes over do not load."""

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from memtend.agents.facts import ImportSyntax
from memtend.agents.loading import Loaded, Omitted
from memtend.agents.tree import Tree
from memtend.git.snapshot import join
from memtend.model.finding import Severity
from memtend.model.regex import regex
from memtend.model.wording import quoted
from memtend.parse.code_spans import CODE_SPAN
from memtend.parse.markdown import Markdown
from memtend.parse.text import Text, decode

_WRITTEN = regex(r"(?<![A-Za-z0-9\\])@((?:\\ |\S){1,1024})")
_PATH = regex(r"[^#\]]*?(?=[.,;:!?)\]\"'*_]*(?:#|\]|$))")
_PATH_BEFORE_PROSE = regex(r".*?\.[a-z]+(?=[^\x00-\x7f])")
_OUTSIDE = regex(r"~?/\S*\.\w+")
_LONE_TAG = regex(r" {0,3}</?[A-Za-z][\w-]*(?:\s[^<>]*)?/?>\s*$")
_BLOCK_TAG = regex(
    r"(?i) {0,3}</?(?:article|aside|blockquote|center|details|div|dl|figure|footer|h[1-6]|header|hr|li"
    r"|main|nav|[ou]l|p|section|summary|table)(?:[\s/>]|$)"
)
_COMMENT = regex(r"<!--.*?-->", re.DOTALL)


class _Import(NamedTuple):
    source: str
    line: int
    target: str
    hindrance: Omitted | None = None

    @property
    def place(self) -> str:
        return quoted(f"{self.source}:{self.line}")


class Importer:
    def __init__(self, tree: Tree, syntax: ImportSyntax | None, hops: int | None) -> None:
        """With no syntax, the agent expands nothing. With no hops, it has no limit."""
        self._tree, self._syntax, self._hops = tree, syntax, hops
        self._written: dict[str, list[_Import]] = {}

    def expand(self, roots: list[Loaded]) -> tuple[list[Loaded], list[Omitted]]:
        """Each file loads once, after the first that imports it."""
        depths = dict.fromkeys((each.path for each in roots), 0)
        children: dict[str, list[Loaded]] = {}
        missed = []
        queue = list(depths)
        for source in queue:
            for each in self._imports_of(source):
                hindrance = each.hindrance or self._too_deep(each, depths[source])
                if hindrance:
                    missed.append(hindrance)
                elif each.target not in depths:
                    depths[each.target] = depths[source] + 1
                    children.setdefault(source, []).append(Loaded(each.target, f"imported at {each.place}"))
                    queue.append(each.target)
        ordered, pending = [], roots[::-1]
        while pending:
            ordered.append(pending.pop())
            pending += children.get(ordered[-1].path, [])[::-1]
        return ordered, [each for each in missed if each.path not in depths]

    def _too_deep(self, found: _Import, depth: int) -> Omitted | None:
        if self._hops is None or depth < self._hops:
            return None
        why = f"it is import number {depth + 1} in a chain, and only {self._hops} are followed"
        return Omitted(found.target, why, "error", "Import it from the entry file.", found[:2])

    def _imports_of(self, source: str) -> list[_Import]:
        if source not in self._written:
            self._written[source] = list(self._read(source))
        return self._written[source]

    def _read(self, source: str) -> Iterator[_Import]:
        text = Text(decode(self._tree.content(source), "replace"))
        named = [
            (match, target)
            for match in _WRITTEN.finditer(text.content)
            if (target := self._target(source, match[1]))
        ]
        surroundings = _Surroundings(text) if named else None
        for match, target in named:
            assert surroundings is not None
            line, column = text.place(match.start())
            setting = surroundings.of(match.start())
            syntax = self._syntax
            if setting == "code" or (setting == "aside" and not (syntax and syntax.reads_html)):
                continue
            before = text.lines[line - 1][: column - 1][-1:].strip()
            found = _Import(source, line, target)
            yield found._replace(hindrance=self._hindrance(found, match[1], before, setting))

    def _target(self, source: str, written: str) -> str | None:
        """Return the file that the author meant, or a path outside the repo as it is written."""
        meant = _PATH.match(written)
        path = (meant[0] if meant else written).replace("\\ ", " ")
        if _OUTSIDE.fullmatch(path):
            return path
        before_prose = _PATH_BEFORE_PROSE.match(written)
        spellings = (path, before_prose[0]) if before_prose else (path,)
        files = (self._tree.snapshot.file_at(join(posixpath.dirname(source), each)) for each in spellings)
        return next(filter(None, files), None)

    def _hindrance(self, found: _Import, written: str, before: str, setting: str) -> Omitted | None:
        syntax, target, place = self._syntax, found.target, found[:2]
        if syntax is None or re.fullmatch(syntax.not_in, found.source):
            return Omitted(target, f"the import at {found.place} is not expanded")
        if not self._tree.snapshot.is_file(target):
            return Omitted(target, f"the import at {found.place} leaves the repo, so it is not counted")
        if before not in syntax.before:
            why = f"the `@` at {found.place} does not follow a space"
            # In brackets or quotes, a path is as often only named.
            severity: Severity | None = None if before in "(\"'" else "warning"
            return Omitted(
                target, why, severity, "Put a space before the `@`, and one after the path.", place
            )
        if _PATH_BEFORE_PROSE.match(written) and not target.endswith(posixpath.basename(written)):
            # `broken-reference` reports it.
            return Omitted(target, f"the import at {found.place} runs on into the words after it")
        if setting == "html" and not syntax.reads_html:
            why = "an import within an HTML block is not followed"
            return Omitted(
                target, why, "warning", "Move it out of the HTML, with a blank line above it.", place
            )
        if (suffix := posixpath.splitext(target)[1].lower()) in syntax.skipped_types:
            remedy = "Import a `.md` file that holds what matters, or name the file without the `@`."
            return Omitted(target, f"imports of `{suffix}` files are skipped", "error", remedy, place)
        if not re.match(syntax.first, written):
            why = f"an import cannot begin with {quoted(written[0])}"
            spelled = posixpath.relpath(target, posixpath.dirname(found.source) or ".").replace(" ", "\\ ")
            return Omitted(
                target, why, "error", f"Write it as {quoted(f'@./{spelled}')}, with a space after.", place
            )
        if not syntax.trims and not self._tree.snapshot.file_at(
            join(posixpath.dirname(found.source), written)
        ):
            why = f"all of {quoted(written)} is taken for the path"
            return Omitted(target, why, "error", "Put a space after the file's name, and none in it.", place)
        return None


class _Surroundings:
    def __init__(self, text: Text) -> None:
        self._text = text
        self._note = Markdown(text)
        self._comments = (
            [match.span() for match in _COMMENT.finditer(text.content)] if "-->" in text.content else []
        )

    def of(self, offset: int) -> str:
        """Tell whether an offset is in `code`, `html`, `prose`, or an `aside` that not every agent reads."""
        line, column = self._text.place(offset)
        lines, matter = self._text.lines, self._note.front_matter
        for first, last in self._note.blocks.code:
            if first <= line <= last:
                opening = lines[first - 1].lstrip()
                if re.search("```|~~~", opening):
                    return "code"
                return "html" if opening.startswith("<") else "aside"
        if any(code.start() < column <= code.end() for code in CODE_SPAN.finditer(lines[line - 1])):
            return "code"
        if matter.first <= line <= matter.last or any(start <= offset < end for start, end in self._comments):
            return "aside"
        first = line
        while first > 1 and lines[first - 2].strip():
            first -= 1
        above = lines[first - 1 : line]
        if "<" not in "".join(above):
            return "prose"
        opens = (each for before, each in pairwise(["", *above]) if not before or before.startswith("#"))
        return "html" if any(map(_BLOCK_TAG.match, above)) or any(map(_LONE_TAG.match, opens)) else "prose"
