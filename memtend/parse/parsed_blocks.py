"""Any note's blocks, as markdown-it finds them."""

import re
from functools import cache
from typing import TYPE_CHECKING

from memtend.model.regex import regex
from memtend.parse.blocks import Blocks, Heading, Lines, Table, cells
from memtend.parse.text import Flaw

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

MAX_NESTING = 100
TOO_DEEP = "lists or quotes are nested too deeply, so the text from here on was not checked"

_VERBATIM_HTML = regex(r"<(?:!--|(?i:pre|script|style|textarea)(?=[\s>]|$))")
_TAG_LINE = regex(r"(?:</?[^\W\d][\w:.-]*(?:\s[^<>]*)?/?>\s*)+")


def parse_blocks(lines: list[str]) -> Blocks:
    parser = _parser()
    tokens: list[Token] = []
    parser.block.parse("\n".join(lines), parser, {}, tokens)

    blocks = Blocks([], [], [], [], [], [])
    list_depth = 0
    table_is_open = False
    for index, token in enumerate(tokens):
        list_depth += token.nesting if token.tag == "li" else 0
        if token.map is None:
            continue
        span = Lines(token.map[0] + 1, token.map[1])
        if token.nesting == 1 and token.level >= MAX_NESTING - 1 and not blocks.flaws:
            blocks.flaws.append(Flaw(span.first, 1, TOO_DEEP, "Flatten them."))
        match token.type:
            case "table_open":
                blocks.tables.append(Table(span.first, []))
                table_is_open = True
            case "tr_open":
                blocks.prose.append(span)
                if span.first != blocks.tables[-1].header:
                    blocks.tables[-1].rows.append(span.first)
            case "paragraph_open" if table_is_open and lines[span.first - 1].lstrip().startswith("|"):
                # A blank line ends a table for a renderer, but whoever appended these meant them as rows.
                rows = range(span.first, span.last + 1)
                blocks.prose.extend(Lines(row, row) for row in rows)
                blocks.tables[-1].rows.extend(rows)
            case "paragraph_open" | "tag_line":
                blocks.prose.append(span)
                if blocks.tables:
                    blocks.tables[-1].rows.extend(_stray_rows(lines, span, blocks.tables[-1]))
                table_is_open = False
            case "heading_open":
                blocks.prose.append(span)
                blocks.headings.append(Heading(span.first, int(token.tag[1]), tokens[index + 1].content))
                table_is_open = False
            case "list_item_open" if list_depth == 1:
                blocks.items.append(span)
            case "html_block":
                (blocks.prose if token.content.lstrip().startswith("<!--") else blocks.code).append(span)
            case "code_block":
                blocks.code.append(span)
            case "fence":
                blocks.code.append(span)
                blocks.flaws.extend(_unclosed_fence(token, span, lines))
    return blocks


def _stray_rows(lines: list[str], paragraph: Lines, table: Table) -> list[int]:
    """`>>` puts a row at the end of the file, whatever stands between there and its table."""
    piped = [line for line in range(paragraph.first, paragraph.last + 1) if lines[line - 1].startswith("|")]
    return [line for line in piped if len(cells(lines[line - 1])) == len(cells(lines[table.header - 1]))]


def _unclosed_fence(token: "Token", span: Lines, lines: list[str]) -> list[Flaw]:
    closed = span.last > span.first and lines[span.last - 1].strip().startswith(token.markup)
    if closed or token.level > 0 or not token.content.strip():
        return []
    message = "this code fence is never closed, so the rest of the file is read as code"
    return [Flaw(span.first, 1, message, f"Add a line of {token.markup} where the code ends.", "warning")]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import code, html_block

    def verbatim_html(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
        start = state.bMarks[line] + state.tShift[line]
        return bool(_VERBATIM_HTML.match(state.src, start)) and html_block(state, line, end, silent)

    def indented_code(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
        return not state.env.get("open_tags") and code(state, line, end, silent)

    # CommonMark would take all that follows `<rules>` as raw HTML. Agents read it, so here it stays prose.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable("table").disable("reference")
    interrupts = ["paragraph", "blockquote"]
    parser.block.ruler.at("html_block", verbatim_html, {"alt": interrupts})
    parser.block.ruler.at("code", indented_code)
    parser.block.ruler.after("html_block", "tag_line", _tag_line, {"alt": interrupts})
    return parser


def _tag_line(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
    start, stop = state.bMarks[line] + state.tShift[line], state.eMarks[line]
    if not state.src.startswith("<", start) or not _TAG_LINE.fullmatch(state.src, start, stop):
        return False
    if not silent:
        # What people indent inside a pair of tags is layout, not code.
        open_tags = state.env.setdefault("open_tags", set())
        for slash, name in re.findall(r"<(/?)([\w:.-]+)", state.src[start:stop]):
            if slash:
                open_tags.discard(name)
            elif f"</{name}>" in _closing_tags(state):
                open_tags.add(name)
        state.push("tag_line", "", 0).map = [line, line + 1]
        state.line = line + 1
    return True


def _closing_tags(state: "StateBlock") -> set[str]:
    if "closing_tags" not in state.env:
        state.env["closing_tags"] = set(re.findall(r"</[\w:.-]+>", state.src))
    tags: set[str] = state.env["closing_tags"]
    return tags
