"""Finds providers' tokens and private keys, by their formats alone."""

import re
from collections.abc import Iterator
from functools import cache

from memtend.leaks.finders.key_values import is_real
from memtend.leaks.finders.token_formats import TOKEN_FORMATS, TokenFormat
from memtend.leaks.hits import Hit
from memtend.leaks.prefilter import vocabulary
from memtend.model.regex import regex

_PRIVATE_KEY = regex(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[\s>\"',+]|[A-Z][\w-]+: [^\n]{0,80}\n){0,200}"
    r"(?P<body>[A-Za-z0-9+/]{40,}(?:[\s>\"',]+[A-Za-z0-9+/=]{16,}|=)*(?:[\s>\"',]+[A-Za-z0-9+/=]{1,15}(?=\s*-----))?)"
)
_KEYWORDS = [
    (keyword, keyword.lower(), token_format)
    for token_format in TOKEN_FORMATS
    for keyword in token_format.keywords.split()
]
_WITHOUT_KEYWORD = [token_format for token_format in TOKEN_FORMATS if not token_format.keywords]
_SHORTEST_TOKEN = 20
_ENDS_IN_A_CODE = regex(r"(?:%[0-9A-Fa-f]{2}|\[[0-9;]{0,16}[mK])\Z")
"""A URL's escape, or the colour code of pasted terminal output."""
_HAS_DOTTED_PARTS = regex(r"\.[\w-]{6,7}\.", re.ASCII)
"""The one format without a keyword is Discord's, which has these."""


def find_provider_tokens(text: str) -> Iterator[Hit]:
    for name, _, pattern, _ in _possible_formats(text):
        position = 0
        while match := _compiled(pattern).search(text, position):
            if not _starts_word(text, match.start()):
                position = match.start() + 1
                continue
            position = match.end()
            if is_real(match[0]) and not _is_in_presigned_url(text, match.start()):
                yield Hit(*match.span(), "token", name)

    if "-----begin" in vocabulary(text).ascii:
        for match in _PRIVATE_KEY.finditer(text):
            body, is_cut_off = match["body"], text.startswith("...", match.end())
            if len(body) >= 60 and len(set(body)) > 16 and not is_cut_off:
                yield Hit(*match.span("body"), "token", "a private key")


def _possible_formats(text: str) -> list[TokenFormat]:
    """Return the formats whose keyword stands in a word that is long enough to be a token."""
    long_words = " ".join(
        [word for word in vocabulary(text).ascii.split(" ") if len(word) >= _SHORTEST_TOKEN]
    )
    formats = [
        token_format
        for keyword, lowered, token_format in _KEYWORDS
        if lowered in long_words and keyword in text
    ]
    if _HAS_DOTTED_PARTS.search(long_words):
        formats += _WITHOUT_KEYWORD
    return list(dict.fromkeys(formats))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return regex(pattern.replace("~", "[A-Za-z0-9]"), re.ASCII)


def _starts_word(text: str, position: int) -> bool:
    before = text[max(position - 20, 0) : position]
    follows_word = before[-1:].isascii() and before[-1:].isalnum()
    return not follows_word or bool(_ENDS_IN_A_CODE.search(before))


def _is_in_presigned_url(text: str, position: int) -> bool:
    # Such a link names the key that signed it, and holds nothing with which to sign another.
    return text.endswith("X-Amz-Credential=", 0, position)
