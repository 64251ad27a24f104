"""Finds the marked-up references of a block of prose: links, images, definitions and wikilinks."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memtend.model.regex import regex
from memtend.parse.inline import BLANK, Inline
from memtend.parse.paths import has_extension

Syntax = Literal["link", "image", "tag", "wikilink", "code", "import", "pointer", "ref"]
LINKS = ("link", "image", "tag")
"""The syntaxes whose target is a URL. A tag is HTML's."""

_BRACKET = regex(r"[\[\]]")
_BARE = r"(?:[^\s()]|\((?:[^\s()]|\([^\s()]*\))*\))"
_TITLE = r"""(?:\s+(?:"[^"]{0,999}"|'[^']{0,999}'|\([^()]{0,999}\)|=\d*x\d*))?"""
_DESTINATION = regex(rf"\(\s*(?:<(?P<angled>[^<>\n]*)>|(?P<bare>{_BARE}{{1,2000}})){_TITLE}\s*\)")
# Not a link to CommonMark, but an agent follows it.
_SPACED_DESTINATION = regex(r"\((?P<bare>(?:[^()\n]|\([^()\n]*\)){1,300}\.[a-z]{2,4}(?:#[^()\n]*)?)\)")
_DEFINITION = regex(
    rf"^[ \t>]*(?P<label>\[(?!\^)[^\[\]\n]+\]):[ \t]*\n?[ \t]*(?:<(?P<angled>[^<>\n]*)>|(?P<bare>\S+))"
    rf"{_TITLE}[ \t]*$",
    re.MULTILINE,
)
_WIKILINK = regex(r"!?\[\[(?P<target>[^\[\]|\n]{1,300})(?:\|[^\[\]\n]*)?\]\](?!\([^()\s]*[./#][^()\s]*\))")
_SHELL_TEST_OR_DATA = regex(r"""^\s.*\s$|^[\d\s,.-]*,[\d\s,.-]*$|^["':]""")
_HTML = regex(
    r"""<(?:a|img|source|video|audio)\s(?:[^<>]{0,999}?\s)?(?:href|src)\s*=\s*["'](?P<target>[^"'<>]+)["']""",
    re.IGNORECASE,
)


class Mark(NamedTuple):
    """A reference as it is written. Offsets are within the block."""

    syntax: Syntax
    start: int
    end: int
    target_start: int
    target: str

    def shifted(self, offset: int) -> "Mark":
        """Return it with offsets within the file, given that of its block."""
        return Mark(
            self.syntax, self.start + offset, self.end + offset, self.target_start + offset, self.target
        )


def marked_up(inline: Inline, whole_text: str) -> Iterator[Mark]:
    if "[" in inline.prose:
        yield from wikilinks(inline.prose, inline.source) if "[[" in inline.prose else ()
        yield from _links(inline)
        yield from _definitions(inline, whole_text) if "]:" in inline.prose else ()
    if "<" in inline.prose:
        for match in _HTML.finditer(inline.prose):
            yield Mark("tag", match.start(), match.end(), match.start("target"), match["target"])


def wikilinks(prose: str, source: str) -> Iterator[Mark]:
    for match in _WIKILINK.finditer(prose):
        # In a table, the bar before the label is escaped.
        target = source[match.start("target") : match.end("target")].partition("\\|")[0]
        if target.strip() and not _SHELL_TEST_OR_DATA.search(target) and not target.startswith("`"):
            start = match.start("target") + len(target) - len(target.lstrip())
            yield Mark("wikilink", match.start(), match.end(), start, target.strip())


def _links(inline: Inline) -> Iterator[Mark]:
    prose = inline.prose
    openers: list[int] = []
    resume = 0
    for bracket in _BRACKET.finditer(prose):
        if bracket.start() < resume:
            continue
        if bracket[0] == "[":
            openers.append(bracket.start())
        elif openers:
            start = openers.pop()
            match = _DESTINATION.match(prose, bracket.end()) or _SPACED_DESTINATION.match(
                prose, bracket.end()
            )
            if match is None:
                continue
            resume = match.end()
            target_start, target = _destination(match, inline.source)
            is_image = prose[start - 1 : start] == "!"
            is_aside = prose.startswith("[[", start) and not re.fullmatch(
                r"\S*\.[!-~]\S*|#\D\S*|[!-~]*/[!-~]*", target
            )
            if (
                "`" not in target
                and not target.startswith("[[")
                and not is_aside
                and not _is_call(prose[start - 1 : start], target)
            ):
                yield Mark("image" if is_image else "link", start - is_image, resume, target_start, target)


def _is_call(character_before: str, target: str) -> bool:
    """Tell `handlers[name](event.data)` from a link."""
    follows_name = character_before == "]" or (character_before.isascii() and character_before.isalnum())
    return follows_name and not re.search(r"[/#]|\.md$", target)


def _definitions(inline: Inline, whole_text: str) -> Iterator[Mark]:
    for match in _DEFINITION.finditer(inline.prose):
        target_start, target = _destination(match, inline.source)
        if BLANK in match["label"] or "`" in target:
            continue
        # `[TODO]: later` has the form of a definition, but nothing refers to it.
        if has_extension(target.partition("#")[0]) or whole_text.count(match["label"]) > 1:
            yield Mark("link", match.start("label"), match.end(), target_start, target)


def _destination(match: re.Match[str], source: str) -> tuple[int, str]:
    start, end = match.span("bare" if match["bare"] is not None else "angled")
    return start, source[start:end]
