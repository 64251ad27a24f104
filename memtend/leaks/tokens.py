"""Finds providers' tokens, private keys, and keys that only their label gives away."""

import re
from collections.abc import Iterator
from functools import cache

from memtend.leaks.hits import Hit, vocabulary
from memtend.leaks.labelled_tokens import find_labelled_tokens
from memtend.leaks.samples import is_real
from memtend.leaks.token_formats import TOKEN_FORMATS
from memtend.model.regex import regex

_PRIVATE_KEY = regex(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[\s>\"',+]|[A-Z][\w-]+: [^\n]{0,80}\n){0,200}"
    r"(?P<body>[A-Za-z0-9+/]{40,}(?:[\s>\"',]+[A-Za-z0-9+/=]{16,}|=)*(?:[\s>\"',]+[A-Za-z0-9+/=]{1,15}(?=\s*-----))?)"
)
_KEYWORDS = [
    (keyword, keyword.lower(), (name, pattern))
    for name, keywords, pattern, _ in TOKEN_FORMATS
    for keyword in keywords.split()
]
_UNNAMED = [(each.name, each.pattern) for each in TOKEN_FORMATS if not each.keywords]
_SHORTEST_TOKEN = 20
_ENDS_IN_A_CODE = regex(r"(?:%[0-9A-Fa-f]{2}|\[[0-9;]{0,16}[mK])\Z")
"""A URL's escape, or the colour code of pasted terminal output."""
_HAS_DOTTED_PARTS = regex(r"\.[\w-]{6,7}\.", re.ASCII)
"""The one format without a keyword is Discord's, which has these."""


def find_tokens(text: str) -> Iterator[Hit]:
    yield from find_providers_tokens(text)
    yield from find_labelled_tokens(text)


def find_providers_tokens(text: str) -> Iterator[Hit]:
    words = vocabulary(text).plain
    long_words = " ".join([each for each in words.split(" ") if len(each) >= _SHORTEST_TOKEN])
    named = [format_ for keyword, lowered, format_ in _KEYWORDS if lowered in long_words and keyword in text]
    for name, pattern in dict.fromkeys(named + _UNNAMED * bool(_HAS_DOTTED_PARTS.search(long_words))):
        position = 0
        while match := _compiled(pattern).search(text, position):
            position = match.end() if _starts_word(text, match.start()) else match.start() + 1
            if position == match.end() and is_real(match[0]) and not _is_signed_url(text, match):
                yield Hit(*match.span(), "token", name)

    if "-----begin" in words:
        for match in _PRIVATE_KEY.finditer(text):
            if len(match["body"]) >= 60 and len(set(match["body"])) > 16 and text[match.end() :][:3] != "...":
                yield Hit(*match.span("body"), "token", "a private key")


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return regex(pattern.replace("~", "[A-Za-z0-9]"), re.ASCII)


def _starts_word(text: str, position: int) -> bool:
    before = text[max(position - 20, 0) : position]
    follows_word = before[-1:].isascii() and before[-1:].isalnum()
    return not follows_word or bool(_ENDS_IN_A_CODE.search(before))


def _is_signed_url(text: str, match: re.Match[str]) -> bool:
    """A presigned link names the key that signed it, and holds nothing with which to sign another."""
    return text.endswith("X-Amz-Credential=", 0, match.start())
