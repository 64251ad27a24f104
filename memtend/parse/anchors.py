"""The places in a note that a `#fragment` can name."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from memtend.model.regex import regex
from memtend.parse.inline import read_inline
from memtend.parse.markdown import Markdown
from memtend.parse.text import nfc, without_entities

_HTML_ANCHOR = regex(r"""<[a-z][^<>]*?\s(?:id|name)\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)
_HTML_HEADING = regex(r"<h[1-6](?:\s[^<>]*)?>([^\n]{1,500}?)</h[1-6]>", re.IGNORECASE)
_EXPLICIT_ID = regex(r"\{:? ?#([^\s{}]+) ?\}\s*$")
_BLOCK_ID = regex(r"(?:^|\s)(\^[A-Za-z0-9-]+)[^\S\n]*$", re.MULTILINE)
_MARKUP = [
    ("![", regex(r"!\[[^\[\]]*\]\([^()]*\)"), ""),
    ("[", regex(r"\[([^\[\]]*)\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])"), r"\1"),
    ("<", regex(r"</?[A-Za-z][\w-]*(?:\s[^<>]*)?/?>|<!--.{0,500}?-->"), ""),
    ("_", regex(r"(?<![^\W_])(?<!\\)(_{1,3})(?=[^\s_])(.{1,500}?)(?<=[^\s_\\])\1(?![^\W_])"), r"\2"),
]


def read_anchors(note: Markdown) -> dict[str, int]:
    """Return each anchor with its line."""

    def found(pattern: re.Pattern[str], text: str, start: int) -> list[tuple[str, int]]:
        return [(match[1], note.text.place(start + match.start(1))[0]) for match in pattern.finditer(text)]

    named = []
    titles = [(heading.title, heading.line) for heading in note.blocks.headings]
    for inline in note.inlines:
        if "<" in inline.prose:
            named += found(_HTML_ANCHOR, inline.prose, inline.start)
            titles += found(_HTML_HEADING, inline.source, inline.start)
        if "^" in inline.prose:
            named += found(_BLOCK_ID, inline.prose, inline.start)
    anchors = {comparable(name): line for name, line in named}
    repeats: Counter[str] = Counter()
    slugs = set()
    for title, line in titles:
        slug = numbered = github_slug(_shown_text(title))
        while numbered in slugs:
            repeats[slug] += 1
            numbered = f"{slug}-{repeats[slug]}"
        slugs.add(numbered)
        anchors.update(dict.fromkeys([numbered, *map(comparable, _EXPLICIT_ID.findall(title))], line))
    return anchors


@lru_cache(maxsize=4096)
def github_slug(text: str) -> str:
    """Keep letters, marks, digits, `_` and `-`; turn each space into `-`."""
    return comparable("".join(filter(_stays_in_a_slug, text)).replace(" ", "-"))


def comparable(fragment: str) -> str:
    # Editors disagree on whether an emoji leaves its invisible selector behind in the slug.
    return nfc(fragment).lower().replace("\ufe0f", "").removeprefix("user-content-")


@lru_cache(maxsize=4096)
def loosely(fragment: str) -> str:
    """Reduce a heading to its letters and digits, which is how a wikilink names one."""
    return "".join(filter(str.isalnum, nfc(fragment).lower()))


def _stays_in_a_slug(character: str) -> bool:
    category = unicodedata.category(character)
    return character in " -" or category[0] in "LM" or category in ("Nd", "Nl", "Pc")


@lru_cache(maxsize=4096)
def _shown_text(title: str) -> str:
    codes = read_inline(title, 0).codes
    # Private-use characters hold the places of code spans, whose content is not markup.
    for index, code in reversed(list(enumerate(codes))):
        title = title[: code.start] + chr(0xF0000 + index % 0xFFFF) + title[code.end :]
    for sign, markup, replacement in _MARKUP:
        if sign in title:
            title = markup.sub(replacement, title)
    return without_entities(title).translate(
        {0xF0000 + n: code.content.strip() for n, code in enumerate(codes)}
    )
