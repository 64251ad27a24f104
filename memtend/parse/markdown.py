"""A Markdown note, read once and shared by everything that looks at it."""

import re
from functools import cached_property

from memtend.model.regex import regex
from memtend.parse.block_parser import parse_blocks
from memtend.parse.blocks import Blocks, Lines
from memtend.parse.conflicts import with_blank_markers
from memtend.parse.front_matter import FrontMatter, read_front_matter
from memtend.parse.inline import BLANK, STRIKE_MARK, Inline, read_inline
from memtend.parse.text import Text

# Obsidian's comment, when it spans paragraphs.
_PERCENT_COMMENT = regex(r"^%%[^\S\n]*\n(?s:.*?)^%%[^\S\n]*$", re.MULTILINE)


class Markdown:
    def __init__(self, text: Text) -> None:
        self.text = text

    @cached_property
    def front_matter(self) -> FrontMatter:
        return read_front_matter(self.text)

    @cached_property
    def blocks(self) -> Blocks:
        content = self.text.content
        if "%%" in content:
            content = _PERCENT_COMMENT.sub(lambda match: "\n" * match[0].count("\n"), content)
        body = content.split("\n")
        if "<<<<<<<" in content:
            body = with_blank_markers(body)
        first, last = self.front_matter.first, self.front_matter.last
        if last:
            body[first - 1 : last] = [""] * (last - first + 1)
        return parse_blocks(body)

    @cached_property
    def inlines(self) -> list[Inline]:
        return [
            read_inline(self.text.span(first, last), self.text.offset(first))
            for first, last in self._with_whole_comments(self.blocks.prose)
        ]

    @cached_property
    def live_lines(self) -> dict[int, str]:
        """The lines of prose by number, with their code spans but no comments or struck-through text."""
        lines: dict[int, str] = {}
        for inline in self.inlines:
            live = inline.source
            if inline.comments or "</" in live or STRIKE_MARK.search(live):
                characters = list(inline.prose)
                for start, end, _ in inline.codes:
                    characters[start:end] = inline.source[start:end]
                live = "".join(characters).replace(BLANK, "")
            lines.update(enumerate(live.split("\n"), self.text.place(inline.start)[0]))
        return lines

    def _with_whole_comments(self, runs: list[Lines]) -> list[Lines]:
        """Join the runs that a comment spans when it opens in the middle of a line."""
        joined: list[Lines] = []
        last_closer = self.text.content.rfind("-->")
        for first, last in runs:
            if joined and first <= joined[-1].last:
                joined[-1] = Lines(joined[-1].first, max(last, joined[-1].last))
                continue
            source = self.text.span(first, last) if last_closer >= 0 else ""
            if "<!--" in source and (opener := read_inline(source, 0).prose.find("<!--")) >= 0:
                start = self.text.offset(first) + opener
                if start < last_closer:
                    closer = self.text.content.index("-->", start)
                    if self.text.content.rfind("<!--", start, closer) == start:
                        last = self.text.place(closer)[0]
            joined.append(Lines(first, last))
        return joined
