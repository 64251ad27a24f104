"""Finds credentials and personal ids in a text, and masks them so that nothing can print or cache one."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memtend.leaks.cards import find_cards
from memtend.leaks.encoded import find_encoded
from memtend.leaks.hits import Hit, Kind
from memtend.leaks.passwords import find_passwords
from memtend.leaks.personal_ids import find_personal_ids
from memtend.leaks.plain_text import PlainText
from memtend.leaks.recovery import find_recovery_secrets
from memtend.leaks.tokens import find_tokens
from memtend.model.regex import regex
from memtend.parse.text import Text, digest, line_digest

_MASKED = regex(r"""(?P<between_lines>(?:["`],?)?\r?\n[ \t]*(?:[-*+>] |\d\d?[.)] )?["`]?)|\S""")
"""A value can run over the items of a list, whose quotes and markers stay."""


class Credential(NamedTuple):
    kind: Kind
    name: str
    line: int
    column: int
    start: int
    end: int
    identity: str
    """The same wherever the credential is moved to, and of no use in guessing it."""


def find_credentials(source: str) -> list[Credential]:
    plain = PlainText(source)
    finders = (
        find_tokens,
        find_cards,
        find_passwords,
        find_personal_ids,
        find_recovery_secrets,
        find_encoded,
    )
    hits = merged(hit for finder in finders for hit in finder(plain.content))
    if not hits:
        return []

    spans = [(plain.source_offset(hit.start), plain.source_offset(hit.end)) for hit in hits]
    text = Text(masked(source, spans))
    credentials = []
    for hit, (start, end) in zip(hits, spans, strict=True):
        line, column = text.place(start)
        identity = digest(plain.content[hit.start : hit.end])
        if hit.kind != "token":
            # A short value could be guessed from its digest, so its line identifies it, plus 8 bits of it.
            identity = digest(
                line_digest(text.lines[line - 1][max(column - 200, 0) : column + 200]), identity[:2]
            )
        credentials.append(Credential(hit.kind, hit.name, line, column, start, end, identity))
    return credentials


def merged(found: Iterable[Hit]) -> list[Hit]:
    """Put hits in order. Those that overlap become one, named after the first."""
    hits: list[Hit] = []
    for hit in sorted(found, key=lambda hit: hit.start):
        if hits and hit.start < hits[-1].end:
            hits[-1] = hits[-1]._replace(end=max(hit.end, hits[-1].end))
        else:
            hits.append(hit)
    return hits


def masked(text: str, spans: Sequence[tuple[int, int]]) -> str:
    """Overwrite each span so that offsets, and the JSON or YAML around it, stay as they were."""
    pieces, position = [], 0
    for start, end in spans:
        value = text[start:end]
        pieces += [text[position:start], "1" * len(value) if value.isdigit() else _MASKED.sub(_as_x, value)]
        position = end
    return "".join([*pieces, text[position:]])


def _as_x(match: re.Match[str]) -> str:
    return match["between_lines"] or "x"


def without_credentials(text: str) -> str:
    return masked(text, [(found.start, found.end) for found in find_credentials(text)])
