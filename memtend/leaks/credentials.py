"""Finds credentials and personal ids in a text, and masks them so that nothing can print or cache one."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from memtend.leaks.hits import Hit, Kind, Span, merged
from memtend.leaks.plain_text import PlainText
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
    """Its fingerprint: the same in any file, and of no use in guessing the value."""


def find_credentials(source: str) -> list[Credential]:
    """Return what every finder finds in a text, in order. Escapes and full-width letters hide nothing."""
    plain = PlainText(source)
    hits = merged(hit for finder in _finders() for hit in finder(plain.content))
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


@cache
def _finders() -> tuple[Callable[[str], Iterator[Hit]], ...]:
    # Imported late, so that a hook with no new text to search starts without them.
    from memtend.leaks.finders import (
        cards,
        encoded,
        labelled_tokens,
        passwords,
        personal_ids,
        recovery,
        tokens,
    )

    return (
        tokens.find_provider_tokens,
        labelled_tokens.find_labelled_tokens,
        cards.find_cards,
        passwords.find_passwords,
        personal_ids.find_personal_ids,
        recovery.find_recovery_secrets,
        encoded.find_encoded,
    )


def masked(text: str, spans: Sequence[Span]) -> str:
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
    """Return the text with every credential and personal id masked."""
    return masked(text, [(found.start, found.end) for found in find_credentials(text)])
