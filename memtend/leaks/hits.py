"""What a finder yields."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Kind = Literal["token", "password", "secret", "card", "personal"]
Span = tuple[int, int]

# The names of the hits that are weighed differently from others of their kind.
LABELLED_TOKEN = "an API key or token"
GOOGLE_KEY = "a Google API key"
PASSWORD_IN_A_URL = "a password in a URL"
BANK_ACCOUNT = "a bank account (IBAN)"


class Hit(NamedTuple):
    start: int
    end: int
    kind: Kind
    name: str
    """What a message calls it, such as "a GitHub token"."""


def merged(found: Iterable[Hit]) -> list[Hit]:
    """Put hits in order. Those that overlap become one, named after the first."""
    hits: list[Hit] = []
    for hit in sorted(found, key=lambda hit: hit.start):
        if hits and hit.start < hits[-1].end:
            hits[-1] = hits[-1]._replace(end=max(hit.end, hits[-1].end))
        else:
            hits.append(hit)
    return hits
