r"""Mojibake, lost letters, NULs, written-out escapes, a second front matter, or the residue of a tool.

No search finds such words, and the next agent copies the residue as if it were the format. Residue means a
tool call's tags, a viewer's line numbers, colour codes, citation marks, a heading twice in a row, and a
runtime's signal such as `NO_REPLY` on a line of its own. In front matter it means a description that YAML
cuts at ` #`, a list that was stored in quoted pieces, and Claude's stub with an empty name. Code and saved
chats pass.

Remedy: Take the words from an earlier version, or delete the residue.

Bad:

    # Today\n\n## Done\n- Watered the beans\n- Ordered mulch

Good:

    - Join the lines with `\n\n- ` before you write them
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.model.regex import regex
from memtend.parse.chats import is_saved_chat
from memtend.parse.file_kinds import is_entry_file
from memtend.parse.inline import CODE_SPAN
from memtend.parse.markdown import Markdown
from memtend.parse.mojibake import garbled_lines


class _Damage(NamedTuple):
    line: int
    message: str
    remedy: str


class _Sign(NamedTuple):
    marks: tuple[str, ...]
    """A text has one of these if it has the sign. Looking for them is quicker than compiling the pattern."""
    pattern: re.Pattern[str]
    message: str
    remedy: str


_RETYPE = "Take the words from an earlier version, or type them again. Have the tool write UTF-8."
_TOOL_TAG = (
    r"(?:\w+:)?(?:content|invoke|parameter|function_(?:calls|results)|tool_(?:call|use|result|response)s?"
    r"|file_text|(?:new|old)_str(?:ing)?|write_to_file|replace_in_file|system-reminder|think)"
)
_LOST_LETTERS = (
    _Sign(
        ("\ufffd",), regex("\ufffd+"), "letters were lost, and replacement characters stand for them", _RETYPE
    ),
    _Sign(("锟斤拷", "占쏙옙"), regex("锟斤拷|占쏙옙"), "letters were lost between two encodings", _RETYPE),
    _Sign(
        ("?? ", "????"),
        regex(r"(?<![?\w])\?{2,}(?:[ ,.\d]+\?+){3,}|(?<![?\w])\?{12,}"),
        "letters were lost, and question marks stand for them",
        _RETYPE,
    ),
)
_IN_NOTES = (
    *_LOST_LETTERS,
    _Sign(
        ("\\n",),
        regex(
            r"""(?m)^(?:[^"'\n]|\b'\b)*?(?<!\\)\\n(?:\\n)*(?:[-*] |#{1,6} |\d\. )"""
            r"""[^\n]*?(?:\\n|[^"'\n]{12}$)|^[^"'\n]*\w[.。]\\n\\n\w[^"'\n]*$"""
        ),
        "line breaks are written out as `\\n`",
        "Put real line breaks in their place. In a shell, use `printf` or a here-document, not `echo`.",
    ),
    _Sign(
        ("\\u",),
        regex(r"(?:\\u[0-9a-f]{4} ?){3}"),
        "letters are written out as `\\u` escapes",
        "Put the letters in their place. In Python, give `json.dumps` `ensure_ascii=False`.",
    ),
    _Sign(("\x1b[",), regex(r"\x1b\[[\d;]*m"), "a terminal's colour codes were pasted in", "Delete them."),
    _Sign(
        ("</",),
        regex(rf"(?m)</(?P<tag>{_TOOL_TAG})>[ \t]*$"),
        "the closing tag of a tool call was written into the note",
        "Delete it.",
    ),
    _Sign(
        ("<|", " name=", "<function_", "<tool_", "*** "),
        regex(
            r"(?m)^[ \t]*(?:<\|\w+\|>|<(?:\w+:)?(?:invoke|parameter) name=.*"
            r"|<(?:function_calls|tool_call)>|\*\*\* (?:Begin|End) Patch)$"
        ),
        "a tool's own markup was written into the note",
        "Delete it.",
    ),
    _Sign(
        ("oaicite", "turn0", "†source"),
        regex(r"contentReference\[oaicite:\d+\]|cite\W?turn\d+[a-z]+\d|【\d+(?::\d+)?†source】"),
        "a chat's citation mark was pasted in, and leads nowhere",
        "Delete it, or put the source's address in its place.",
    ),
)
_SIGNAL = _Sign(
    ("HEARTBEAT_OK", "NO_REPLY", "_SKIP", "[SILENT]"),
    regex(r"(?m)^(?:HEARTBEAT_OK|NO_REPLY|(?:ANNOUNCE|REPLY)_SKIP|\[SILENT\])[ \t]*$"),
    "a signal to the agent's runtime was written into the note",
    "Delete it.",
)
_IN_FRONT_MATTER = (
    _Sign(
        (" #",),
        regex(r"""(?m)^description: +[^\s"'|>#](?:.*\S)? #[^\s#]"""),
        "YAML takes ` #` for the start of a comment, and drops the rest of the description",
        "Put the whole value in double quotes.",
    ),
    _Sign(
        ("'[", '"['),
        regex(r"""(?m)^(?: *- |\w+: \[)(?:'\["|"\[(?:'|\\")|'\['')"""),
        "a list was stored as the quoted pieces of its own text",
        "Write each item by itself, without the brackets and the inner quotes.",
    ),
    _Sign(
        ("node_type",),
        regex(
            r"""(?m)^name: *(?:""|'')\nmetadata: *(?:\n +(?:node_type|originSessionId|modified):.*)+\n---"""
        ),
        "the front matter was wiped, and a stub with no name stands for it",
        "Take its `name`, `description` and `type` from an earlier version.",
    ),
)
_NUMBERED = regex(r"(?m)^ *(\d{1,9})[|→\t].*\n *(\d+)[|→\t].*\n *(\d+)[|→\t]")
_FIELDS = r"---[ \t]*\n(?:[a-z_][\w-]*:.*\n(?:[ \t-].*\n(?<!---\n))*)+---[ \t]*(?:\n|$)"
_TWO_FRONT_MATTERS = regex(rf"\s*{_FIELDS}\s*({_FIELDS})")


def _in_file(file: File) -> Iterator[Problem]:
    if file.scan.nul_line and not file.scan.is_utf16:
        message = "the text has NUL bytes, so git and most tools take the file for a binary one"
        remedy = (
            "Take them out: `tr -d '\\000'`. Windows PowerShell's `>>` appends UTF-16, so use "
            "`Add-Content -Encoding utf8` there."
        )
        yield Problem(file.path, file.scan.nul_line, 1, message, remedy, "nul", cause="nul")
    document, text = file.document, file.document.text
    if document.format == "markdown":
        # An entry file tells the agent which signals to give.
        found = list(
            _in_note(document.note, _IN_NOTES if is_entry_file(file.path) else (*_IN_NOTES, _SIGNAL))
        )
    else:
        found = list(_in_prose(text.content, _LOST_LETTERS)) if document.format == "jsonl" else []
    if found and not is_saved_chat(file.path, file.text.content):
        for line, message, remedy in found:
            yield Problem(file.path, line, 1, message, remedy, message, text.subject(line), cause=message)


def _in_note(note: Markdown, signs: tuple[_Sign, ...]) -> Iterator[_Damage]:
    # Most notes have no sign at all, and setting their code apart would be in vain.
    if any(_by_signs(note.text.content, signs)) or any(garbled_lines(note.text.content)):
        yield from _in_prose(_without_code(note), signs)
    yield from _by_signs(note.text.span(1, note.front_matter.last), _IN_FRONT_MATTER)
    yield from _doubled_headings(note)
    yield from _line_numbers(note)
    yield from _second_front_matter(note)


def _by_signs(prose: str, signs: tuple[_Sign, ...]) -> Iterator[_Damage]:
    """Yield each kind of damage once for each line that has it."""
    for marks, pattern, message, remedy in signs:
        # One character is found many times faster than two.
        if not any(mark[0] in prose and mark in prose for mark in marks):
            continue
        line, position, reported = 1, 0, 0
        for match in pattern.finditer(prose):
            line, position = line + prose.count("\n", position, match.start()), match.start()
            # Owners wrap passages in tags of their own.
            is_opened = (tag := match.groupdict().get("tag")) and re.search(f"<{tag}[ >]", prose)
            if line != reported and not is_opened:
                reported = line
                yield _Damage(line, message, remedy)


def _in_prose(prose: str, signs: tuple[_Sign, ...]) -> Iterator[_Damage]:
    yield from _by_signs(prose, signs)
    for line, encoding in dict(garbled_lines(prose)).items():
        yield _Damage(line, f"this is UTF-8 that was read as {encoding}, and saved so", _RETYPE)


def _without_code(note: Markdown) -> str:
    lines = [CODE_SPAN.sub("", line) for line in note.text.lines]
    for first, last in note.blocks.code:
        lines[first - 1 : last] = [""] * len(lines[first - 1 : last])
    return "\n".join(lines)


def _line_numbers(note: Markdown) -> Iterator[_Damage]:
    """Find the first three lines in a row that are numbered as a tool's view numbers them."""
    text = note.text
    if not any(mark in text.content for mark in ("2|", "2→", "2\t", "0|", "0→", "0\t")):
        return
    for match in _NUMBERED.finditer(text.content):
        line, first = text.place(match.start())[0], int(match[1])
        if [match[2], match[3]] == [str(first + 1), str(first + 2)] and not _is_fenced(note, line):
            if not any(line in table.rows for table in note.blocks.tables):
                message = "the line numbers of a tool's view were written back into the note"
                yield _Damage(line, message, "Take them off the start of each line.")
            return


def _is_fenced(note: Markdown, line: int) -> bool:
    # Numbered lines are indented, so Markdown takes them for code even outside a fence.
    openers = (note.text.lines[first - 1] for first, last in note.blocks.code if first <= line <= last)
    return any(re.match(r"[\s>*+-]*(?:```|~~~)", opener) for opener in openers)


def _doubled_headings(note: Markdown) -> Iterator[_Damage]:
    for first, second in pairwise(note.blocks.headings):
        if first[1:] == second[1:] and not note.text.span(first.line + 1, second.line - 1).strip():
            yield _Damage(second.line, "this heading stands twice in a row", "Delete one.")


def _second_front_matter(note: Markdown) -> Iterator[_Damage]:
    """Find a block of fields that follows the front matter at once."""
    text = note.text
    if match := _TWO_FRONT_MATTERS.match(text.content):
        message = "a second front matter, which no reader takes for one"
        yield _Damage(
            text.place(match.start(1))[0], message, "Move its fields into the first, and delete it."
        )


RULE = Rule("damaged-text", "warning", __doc__, in_file=_in_file, warns_after_a_write=True)
