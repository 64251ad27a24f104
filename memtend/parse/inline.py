"""Separates a block's live prose from its code spans, comments and struck-through text.

A Markdown parser knows no wikilinks or imports, so this works on the source.
"""

import re
from bisect import bisect_left
from typing import NamedTuple

from memtend.model.regex import regex

BLANK = "\0"
"""Stands in for each character that is not live prose, so that offsets hold."""
CODE_SPAN = regex(r"(`+)(?!`).*?(?<!`)\1(?!`)")
"""Backticked text within one line."""

_OPENER = regex(r"\\[!-/:-@\[-`{-~]|`+|<!--|%%(?=\s)|<code>")
_MAY_SET_APART = regex(r"[\\`<%~]")
_BACKTICKS = regex("`+")
_CLOSERS = {"<!--": "-->", "%%": "%%", "<code>": "</code>"}
STRIKE_MARK = regex(r"~~|</?(?:del|s|strike)>", re.IGNORECASE)
# Korean draws a word out with tildes: `좋아요~~ 다음은`.
_TONE_MARK = regex(r"(?<=[^\s|>])~~+[!?.^]*(?:\s|$)")


class Span(NamedTuple):
    start: int
    end: int
    content: str


class Inline(NamedTuple):
    start: int
    """The block's offset in the file. All other offsets are within the block."""
    source: str
    prose: str
    codes: list[Span]
    comments: list[Span]


def read_inline(source: str, start: int) -> Inline:
    if not _MAY_SET_APART.search(source):
        return Inline(start, source, source, [], [])
    codes, comments, escapes = _verbatim_spans(source)
    prose = blanked(source, sorted([*codes, *comments, *escapes]))
    if ("~" in prose or "<" in prose) and (struck := _between_strike_marks(prose)):
        live = blanked(source, struck)
        codes = [code for code in codes if live[code.start] != BLANK]
        prose = blanked(prose, struck)
    return Inline(start, source, prose, codes, comments)


def retracted_spans(source: str) -> list[Span]:
    """Return what is struck through or commented out."""
    return [*(_verbatim_spans(source)[1] if "<" in source or "~~" in source else ()), *struck_spans(source)]


def struck_spans(source: str) -> list[Span]:
    """Return what is struck through, with `~~` or with a tag such as `<del>`."""
    if "~~" not in source and "<" not in source:
        return []
    codes, comments, escapes = _verbatim_spans(source)
    spans = _between_strike_marks(blanked(source, sorted([*codes, *comments, *escapes])))
    return [span._replace(content=without_strike_marks(source[span.start : span.end])) for span in spans]


def opens_struck(source: str) -> bool:
    return any(span.start == 0 for span in struck_spans(source))


def without_struck(source: str) -> str:
    return blanked(source, struck_spans(source)).replace(BLANK, "")


def without_strike_marks(source: str) -> str:
    return STRIKE_MARK.sub("", source) if "~~" in source or "<" in source else source


def blanked(text: str, spans: list[Span]) -> str:
    """Overwrite some sorted spans with `BLANK`, and keep their line breaks."""
    pieces, position = [], 0
    for start, end, _ in spans:
        lines = text[start:end].split("\n")
        pieces += [text[position:start], "\n".join([BLANK * len(line) for line in lines])]
        position = end
    return "".join([*pieces, text[position:]])


def _verbatim_spans(source: str) -> tuple[list[Span], list[Span], list[Span]]:
    """Return the code spans, the comments and the backslash escapes."""
    codes: list[Span] = []
    comments: list[Span] = []
    escapes: list[Span] = []
    backtick_runs: dict[int, list[int]] = {}
    for run in _BACKTICKS.finditer(source):
        backtick_runs.setdefault(len(run[0]), []).append(run.start())
    never_closed = set()

    position = 0
    while match := _OPENER.search(source, position):
        opener, position = match[0], match.end()
        if opener[0] == "\\":
            escapes.append(Span(match.start(), position, opener))
        elif opener[0] == "`":
            runs = backtick_runs.get(len(opener), [])
            if (index := bisect_left(runs, position)) < len(runs):
                codes.append(Span(match.start(), runs[index] + len(opener), source[position : runs[index]]))
                position = codes[-1].end
        elif opener not in never_closed:
            end = source.find(_CLOSERS[opener], position)
            if end < 0:
                never_closed.add(opener)
                continue
            span = Span(match.start(), end + len(_CLOSERS[opener]), source[position:end])
            (codes if opener == "<code>" else comments).append(span)
            position = span.end
    return codes, comments, escapes


def _between_strike_marks(prose: str) -> list[Span]:
    spans = []
    opened = None
    for mark in STRIKE_MARK.finditer(prose):
        if opened is None:
            opened = None if mark[0].startswith("</") or _TONE_MARK.match(prose, mark.start()) else mark
        elif mark[0].lower() == opened[0].lower().replace("<", "</"):
            spans.append(Span(opened.start(), mark.end(), ""))
            opened = None
    return spans
