"""The comments by which an owner silences one finding."""

import re
from typing import NamedTuple

from memtend.model.regex import regex
from memtend.parse.inline import BLANK
from memtend.parse.markdown import Markdown

FORM = "<!-- memtend: disable-next-line RULE -- reason -->"

_ADDRESSED = regex(r"\s*memtend\s*:")
_WELL_FORMED = regex(r"\s*memtend\s*:\s*disable-next-line\s+([\w-]+)(?:\s+(?:--|—|–)(.*))?\s*", re.DOTALL)


class Directive(NamedTuple):
    line: int
    column: int
    rule: str
    """Empty if the comment is addressed to memtend but is not in the form."""
    reason: str
    target_line: int


def read_directives(note: Markdown) -> list[Directive]:
    """Return the comments that are addressed to memtend, each with the line that it is about."""
    text = note.text
    comments = []
    own_lines: set[int] = set()
    for inline in note.inlines:
        for comment in inline.comments:
            if _ADDRESSED.match(comment.content):
                line, column = text.place(inline.start + comment.start)
                last_line = text.place(inline.start + comment.end)[0]
                comments.append((line, column, last_line, comment.content))
                if not inline.prose.strip(f"{BLANK} \t\n>"):
                    own_lines.update(range(line, last_line + 1))

    directives = []
    for line, column, last_line, content in comments:
        target = last_line + 1
        while target <= len(text.lines) and (target in own_lines or not text.lines[target - 1].strip()):
            target += 1
        match = _WELL_FORMED.fullmatch(content)
        rule, reason = (match[1], (match[2] or "").strip()) if match else ("", "")
        directives.append(Directive(line, column, rule, reason, target))
    return directives
