"""Turns plain words into Markdown that shows just them, and back."""

import re

from memtend.model.regex import regex
from memtend.parse.inline import CODE_SPAN

_MARKUP = r"[#>|§+*_`~\[\]<%@:：・•-]"
"""A backslash before any other character, as in a path or a regular expression, is a backslash."""
_BEFORE_MARKUP = rf"(?={_MARKUP}|$| \(agent: )"
_OPENS_A_BLOCK = regex(r"[#>|§・•]|[-+*_](?= |[ *_-]*$)|```|~~~|\[[ xX]\]|\[[^\]]*\]:")
_NUMBERED = regex(r"\d{1,9}(?=[.)](?: |$))")
_HIDES_TEXT = r"<(?=[!/?]|[A-Za-z][\w-]*(?:[\s/>]|$))|~(?=~)|%(?=%)"
_IMPORTS = r"(?<!\S)@"
_ENDS_A_LABEL = r"[:：](?!//)(?<!\d:)"
_ESCAPE = regex(
    rf"{CODE_SPAN.pattern}|(?<!\\)(?:(?P<pairs>(?:\\\\)*)\\(?P<mark>{_MARKUP})"
    rf"|(?P<doubled>(?:\\\\)+){_BEFORE_MARKUP})|^(?P<number>\d+)\\(?=[.)])"
)


def escaped(words: str, *, imports: bool = False, labels: bool = False) -> str:
    """Escape what would open a block, hide the words or strike them. Links and code stay as they are.

    `imports` also escapes what an agent would read as an import, and `labels` what would read as a field.
    """
    marks = [_HIDES_TEXT]
    if imports:
        marks.append(_IMPORTS)
    if labels:
        marks.append(_ENDS_A_LABEL)
    pattern = rf"{CODE_SPAN.pattern}|(?P<backslashes>\\+){_BEFORE_MARKUP}|(?P<mark>{'|'.join(marks)})"
    opening = ""
    if _OPENS_A_BLOCK.match(words):
        opening, words = f"\\{words[0]}", words[1:]
    elif number := _NUMBERED.match(words):
        opening, words = f"{number[0]}\\", words[number.end() :]
    return opening + re.sub(pattern, _with_backslash, words)


def unescaped(text: str) -> str:
    return _ESCAPE.sub(_without_backslash, text) if "\\" in text else text


def _with_backslash(match: re.Match[str]) -> str:
    if match["backslashes"]:
        return match[0] * 2
    return f"\\{match[0]}" if match["mark"] else match[0]


def _without_backslash(match: re.Match[str]) -> str:
    if match["mark"]:
        return match["pairs"][::2] + match["mark"]
    if match["doubled"]:
        return match["doubled"][::2]
    return match["number"] or match[0]
