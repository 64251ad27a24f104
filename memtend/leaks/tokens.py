"""Finds providers' tokens, private keys, and keys that only their label gives away."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from memtend.leaks.hits import Hit, ascii_lower, looks_random, occurrences, vocabulary
from memtend.leaks.token_formats import TOKEN_FORMATS
from memtend.model.regex import regex

LABELLED_TOKEN = "an API key or token"

_SAMPLE = regex(
    r"([A-Za-z*])\1{7}|(\d)\2{11}|EXAMPLE|[Ee]xample|REDACTED|[Rr]edacted|[Pp]laceholder|your[-_]\w{3}|YOUR[-_]\w{3}"
    r"|123456789|abcdefgh|ABCDEFGH|[Aa][Bb]c[Dd][Ee]f[Gg][Hh]|abc123\w?def|[a-z]{4,}(?:[-_][a-z]{3,}){3}"
)
_PUBLIC_CLAIMS = rb'"role": ?"anon"|"sub": ?"1234567890"|"iss": ?"supabase-demo"'
_PRIVATE_KEY = regex(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[\s>\"',+]|[A-Z][\w-]+: [^\n]{0,80}\n){0,200}"
    r"(?P<body>[A-Za-z0-9+/]{40,}(?:[\s>\"',]+[A-Za-z0-9+/=]{16,}|=)*(?:[\s>\"',]+[A-Za-z0-9+/=]{1,15}(?=\s*-----))?)"
)
_LABELS = ("key", "secret", "token", "bearer", "키", "토큰", "キー", "トークン", "密钥", "令牌")
_LABELLED = regex(
    r"(?:(?:(?<=api)|(?<=api[_ -])|(?<=secret[_ -])|(?<=access[_ -])|(?<=secret))(?:key|키|キー)|secret"
    r"|密钥|令牌"
    r"|(?:(?<=access)|(?<=auth)|(?<=bot)|(?<=(?:ess|uth|bot|api|esh)[_ -]))token|토큰|トークン)"
    r"""[*`"']{0,3}[ \t]?(?:[:=]|is |[는은は是为])[*\s`"'「]{0,5}|bearer """
)
_LABELLED_VALUE = regex(r"[A-Za-z0-9][\w+/-]{19,}={0,2}(?![\w+/(<{$*…-]|\.[\w.])", re.ASCII)
_PUBLIC_VALUE = regex(r"pk[_-]|[sr]k_test_|sb_publishable_|phc_|0x[0-9a-fA-F]{40}$|[A-Z0-9]+(?:_[A-Z0-9]+)+$")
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
    words = vocabulary(text)
    long_words = " ".join([each for each in words.split(" ") if len(each) >= _SHORTEST_TOKEN])
    named = [format_ for keyword, lowered, format_ in _KEYWORDS if lowered in long_words and keyword in text]
    for name, pattern in dict.fromkeys(named + _UNNAMED * bool(_HAS_DOTTED_PARTS.search(long_words))):
        position = 0
        while match := _compiled(pattern).search(text, position):
            position = match.end() if _starts_word(text, match.start()) else match.start() + 1
            if position == match.end() and _is_real(match[0]):
                yield Hit(*match.span(), "token", name)

    if "-----begin" in words:
        for match in _PRIVATE_KEY.finditer(text):
            if len(match["body"]) >= 60 and len(set(match["body"])) > 16 and text[match.end() :][:3] != "...":
                yield Hit(*match.span("body"), "token", "a private key")

    for position in occurrences(text, _LABELS):
        if (label := _LABELLED.match(ascii_lower(text), position)) and (
            value := _LABELLED_VALUE.match(text, label.end())
        ):
            key = value[0]
            if looks_random(key) and re.search(r"\d", key) and _is_real(key) and not _PUBLIC_VALUE.match(key):
                yield Hit(*value.span(), "token", LABELLED_TOKEN)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return regex(pattern.replace("~", "[A-Za-z0-9]"), re.ASCII)


def _starts_word(text: str, position: int) -> bool:
    before = text[max(position - 20, 0) : position]
    follows_word = before[-1:].isascii() and before[-1:].isalnum()
    return not follows_word or bool(_ENDS_IN_A_CODE.search(before))


def _is_real(token: str) -> bool:
    if token.startswith("eyJ") and token.count(".") == 2:
        with suppress(ValueError):
            return not re.search(_PUBLIC_CLAIMS, base64.urlsafe_b64decode(token.split(".")[1] + "=="))
    if token[0] in "MNO" and token.count(".") == 2:
        # A Discord token has no prefix, but it starts with the bot's numeric id in base64.
        with suppress(ValueError):
            return base64.urlsafe_b64decode(token.split(".")[0] + "==").isdigit()
        return False
    return len(set(token[-32:])) >= 6 and not _SAMPLE.search(token)
