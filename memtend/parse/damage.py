"""Text that a tool has mangled, or has left behind in a note."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend.model.regex import regex
from memtend.parse.code_spans import CODE_SPAN
from memtend.parse.markdown import Markdown
from memtend.parse.mojibake import garbled_lines
from memtend.parse.text import Flaw, Text


class _Sign(NamedTuple):
    marks: tuple[str, ...]
    """A text has one of these if it has the sign. Looking for them is quicker than compiling the pattern."""
    pattern: re.Pattern[str]
    message: str
    remedy: str


_RETYPE = "Take the words from an earlier version, or type them again. Have the tool write UTF-8."
_DELETE = "Delete it."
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
        _DELETE,
    ),
    _Sign(
        (
            "<|",
            "<invoke",
            "<parameter",
            "<function_",
            "<tool_",
            "<system-reminder",
            "*** ",
            "\nEOF",
            "truncated",
        ),
        regex(
            r"(?m)^[ \t]*(?:<\|\w+\|>|<(?:\w+:)?(?:invoke|parameter) name=.*"
            r"|<(?:function_calls|tool_call|system-reminder)>|\*\*\* (?:Begin|End) Patch|EOF"
            r"|\[?\.\.\. ?\[?(?:\d+ lines truncated|truncated \d+ (?:chars|lines))\]?[ .\]]*)$"
        ),
        "a tool's own markup was written into the note",
        _DELETE,
    ),
    _Sign(
        ("oaicite", "turn0", "†source"),
        regex(r"contentReference\[oaicite:\d+\]|cite\W?turn\d+[a-z]+\d|【\d+(?::\d+)?†source】"),
        "a chat's citation mark was pasted in, and leads nowhere",
        "Delete it, or put the source's address in its place.",
    ),
)
_NUMBERED = regex(r"(?m)^ *(\d+)[|→\t].*\n *(\d+)[|→\t].*\n *(\d+)[|→\t]")
_OPENS_A_REPLY = regex(
    r"(?i)(?:(?:sure|certainly|of course|okay|absolutely)[!,.] *)?(?:here(?:['’]s| is)|below is) "
    r"(?:the|your|an?) (?:updated|revised|new|complete|full|cleaned[- ]up|consolidated) [^\n]{0,60}:$"
    r"|(?:sure|certainly|of course|absolutely)[!,] *(?:here|i['’](?:ll|ve))\b"
    r"|(?:네|물론입니다|알겠습니다)[,.!] [^\n]{0,60}(?:업데이트|수정|정리)[^\n]{0,30}[다요][.:]$"
    r"|(?:はい|承知(?:いた)?しました|かしこまりました)[、。！][^\n]{0,60}(?:更新|修正|以下)"
    r"|(?:好的|当然)[，！。][^\n]{0,40}(?:更新|修改|以下)"
)
_REPLY_OPENERS = (
    "sure",
    "cert",
    "of c",
    "okay",
    "abso",
    "here",
    "belo",
    "네",
    "물론",
    "알겠",
    "はい",
    "承知",
    "かし",
    "好的",
    "当然",
)
_FIELDS_BETWEEN_RULES = regex(r"(?m)^---[ \t]*\n((?:[a-z_][\w-]*:.*\n(?:[ \t-].*\n(?<!---\n))*)+)---[ \t]*$")


def damage_in_records(text: Text) -> list[Flaw]:
    """What a tool printed is as garbled as it was, and nobody can type it again."""
    found = _by_signs(text, text.content, _LOST_LETTERS)
    return [each for each in found if not re.search('"tool_?[rR]esult"', text.lines[each.line - 1])]


def damage_in_note(note: Markdown) -> list[Flaw]:
    text = note.text
    # Most notes have no sign at all, and setting their code apart would be in vain.
    is_suspect = next(_by_signs(text, text.content, _IN_NOTES), None) is not None
    found = _by_signs(text, _without_code(note), _IN_NOTES) if is_suspect else ()
    return [*found, *_line_numbers(note), *_second_front_matter(note), *_chat_reply(note)]


def _by_signs(text: Text, prose: str, signs: tuple[_Sign, ...]) -> Iterator[Flaw]:
    for marks, pattern, message, remedy in signs:
        line, position = 1, 0
        # One character is found many times faster than two.
        is_marked = any(each[0] in prose and each in prose for each in marks)
        for match in pattern.finditer(prose) if is_marked else ():
            is_again = position and "\n" not in prose[position : match.start()]
            line, position = line + prose.count("\n", position, match.start()), match.start()
            # Owners wrap passages in tags of their own.
            is_opened = (tag := match.groupdict().get("tag")) and re.search(f"<{tag}[ >]", prose)
            if not (is_again or is_opened or (match[0].strip() == "EOF" and "<<" in text.content)):
                yield _flaw(text, line, message, remedy)
    for line, encoding in dict(garbled_lines(prose)).items():
        yield _flaw(text, line, f"this is UTF-8 that was read as {encoding}, and saved so", _RETYPE)


def _without_code(note: Markdown) -> str:
    """A note about such damage quotes it as code."""
    lines = [CODE_SPAN.sub("", line) for line in note.text.lines]
    for first, last in note.blocks.code:
        lines[first - 1 : last] = [""] * len(lines[first - 1 : last])
    return "\n".join(lines)


def _line_numbers(note: Markdown) -> Iterator[Flaw]:
    """They are indented, so Markdown takes them for code."""
    text = note.text
    if not any(mark in text.content for mark in ("2|", "2→", "2\t", "0|", "0→", "0\t")):
        return
    for match in _NUMBERED.finditer(text.content):
        line, first = text.place(match.start())[0], int(match[1][:9])
        if [match[2], match[3]] == [str(first + 1), str(first + 2)] and not _is_fenced(note, line):
            if not any(line in each.rows for each in note.blocks.tables):
                message = "the line numbers of a tool's view were written back into the note"
                yield _flaw(text, line, message, "Take them off the start of each line.")
            return


def _second_front_matter(note: Markdown) -> Iterator[Flaw]:
    text = note.text
    found = _FIELDS_BETWEEN_RULES.finditer(text.content) if text.content.count("---") > 3 else ()
    blocks = [each for each in found if not _is_fenced(note, text.place(each.start())[0])]
    # A log can give each of its entries such a block.
    if len(blocks) < 2 or text.content[: blocks[0].start()].strip():
        return
    first, second = (set(re.findall(r"(?m)^([\w-]+):", each[1])) for each in blocks[:2])
    follows_at_once = not text.content[blocks[0].end() : blocks[1].start()].strip()
    if follows_at_once or (len(first & second) > 1 and len(blocks) == 2 and note.front_matter.data):
        message = "a second front matter, which no reader takes for one"
        yield _flaw(
            text, text.place(blocks[1].start())[0], message, "Move its fields into the first, and delete it."
        )


def _chat_reply(note: Markdown) -> Iterator[Flaw]:
    text = note.text
    start = text.offset(note.front_matter.last + 1)
    body = text.content[start:].strip()
    opening = body.partition("\n")[0].strip()
    if opening.lower().startswith(_REPLY_OPENERS) and _OPENS_A_REPLY.match(opening):
        message, remedy = "the note opens with the words of a chat's reply", "Delete them."
    elif opening in ("```markdown", "```md") and body.endswith("\n```") and "\n#" in body:
        message, remedy = (
            "the whole note is inside a code fence, as a chat gives it",
            "Delete the two fence lines.",
        )
    else:
        return
    yield _flaw(text, text.place(text.content.index(opening, start))[0], message, remedy)


def _is_fenced(note: Markdown, line: int) -> bool:
    fences = (each for each in note.blocks.code if each.first <= line <= each.last)
    return any(re.match(r"[\s>*+-]*(?:```|~~~)", note.text.lines[each.first - 1]) for each in fences)


def _flaw(text: Text, line: int, message: str, remedy: str) -> Flaw:
    return Flaw(line, 1, message, remedy, subject=text.subject(line))
