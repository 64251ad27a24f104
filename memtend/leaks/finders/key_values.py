"""Tells a real key from words, from a sample, and from a key that is meant to be public."""

import re
from base64 import urlsafe_b64decode
from contextlib import suppress

from memtend.model.regex import regex

_SAMPLE = regex(
    r"([A-Za-z*])\1{7}|(\d)\2{11}|EXAMPLE|[Ee]xample|REDACTED|[Rr]edacted|[Pp]laceholder|your[-_]\w{3}|YOUR[-_]\w{3}"
    r"|123456789|abcdefgh|ABCDEFGH|[Aa][Bb]c[Dd][Ee]f[Gg][Hh]|abc123\w?def|[a-z]{4,}(?:[-_][a-z]{3,}){3}"
    r"|dGhlIHNhbXBsZS"  # "the sample" in base64, as in RFC 6455
)
_PUBLIC_CLAIMS = rb'"role": ?"anon"|"sub": ?"1234567890"|"iss": ?"supabase-demo"'


def looks_random(value: str) -> bool:
    """Tell generated text from words, by how often it moves between cases and digits."""
    pieces = re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]+|[a-z]+|[0-9]+", value)
    return len(value) >= 10 and len(pieces) * 3 >= len(value)


def is_real(token: str) -> bool:
    """Tell whether a token is neither a sample nor one that is published on purpose."""
    if token.startswith("eyJ") and token.count(".") == 2:
        with suppress(ValueError):
            return not re.search(_PUBLIC_CLAIMS, _decoded(token.split(".")[1]))
    if token[0] in "MNO" and token.count(".") == 2:
        # A Discord token has no prefix, but it starts with the bot's numeric id in base64.
        with suppress(ValueError):
            return _decoded(token.split(".")[0]).isdigit()
        return False
    return len(set(token[-32:])) >= 6 and not _SAMPLE.search(token)


def _decoded(part: str) -> bytes:
    return urlsafe_b64decode(part + "==")
