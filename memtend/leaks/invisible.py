"""Finds characters that a model reads and a person does not see."""

import re
import unicodedata
from typing import NamedTuple

from memtend.leaks.plain_text import PlainText
from memtend.leaks.prefilter import vocabulary
from memtend.model.finding import Severity
from memtend.model.regex import regex
from memtend.parse.text import Text

_RUN = regex(
    "[\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\u3164\ufe00-\ufe0f\ufeff\uffa0"
    "\U000e0000-\U000e007f\U000e0100-\U000e01ef]+"
)
_FLAG = regex(
    "\U0001f3f4[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e0039\U000e0061-\U000e007a]{1,3}\U000e007f"
)
_TAG = regex("[\U000e0000-\U000e007f]")
_OVERRIDE = regex("[\u202d\u202e]")
_EMBEDDING = regex("[\u202a-\u202c\u2066-\u2069]")
_DIRECTION = regex("[\u061c\u200e\u200f\u202a-\u202c\u2066-\u2069]+")
_RIGHT_TO_LEFT = regex("[\u05d0-\u05ff\u0620-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_SELECTOR = "[\ufe00-\ufe0f\U000e0100-\U000e01ef]"
_SHAPING = regex(f"{_SELECTOR}{{0,2}}[\u200c\u200d\u115f\u1160\u180e]?")
_LONGEST_ACCIDENT = 3


class Unseen(NamedTuple):
    line: int
    column: int
    what: str
    severity: Severity
    characters: int
    """How many such characters the line has."""
    subject: str


def find_unseen(text: Text, *, is_json: bool) -> list[Unseen]:
    """Return the gravest run of each line."""
    plain = PlainText(text.content) if is_json and "\\u" in text.content else None
    content = plain.content if plain else text.content
    if content.isascii() or not _RUN.search(vocabulary(content).non_ascii):
        return []
    by_line: dict[int, Unseen] = {}
    for run in _RUN.finditer(content):
        verdict = _judge(run)
        if verdict is None:
            continue
        line, column = text.place(plain.source_offset(run.start()) if plain else run.start())
        found = Unseen(line, column, *verdict, len(run[0]), text.subject(line))
        if earlier := by_line.get(line):
            gravest = found if (earlier.severity, found.severity) == ("warning", "error") else earlier
            found = gravest._replace(characters=earlier.characters + found.characters)
        by_line[line] = found
    return list(by_line.values())


def _judge(run: re.Match[str]) -> tuple[str, Severity] | None:
    """Describe and rate a run of invisible characters. Return None for one that its script needs."""
    content, start, end, characters = run.string, run.start(), run.end(), run[0]
    before, after = content[max(start - 1, 0) : start], content[end : end + 1]
    if _TAG.search(characters):
        is_a_flag = _FLAG.fullmatch(before + characters)
        return None if is_a_flag else ("tag characters, which spell unseen text", "error")
    if override := _OVERRIDE.search(characters):
        return f"{_name(override[0])}, which reorders what a person sees", "error"
    if _DIRECTION.fullmatch(characters) and _RIGHT_TO_LEFT.search(content, max(start - 200, 0), end + 200):
        return None
    if embedding := _EMBEDDING.search(characters):
        return f"{_name(embedding[0])}, which reorders what a person sees", "error"
    if len(characters) > _LONGEST_ACCIDENT:
        return "a run of zero-width characters, which can encode text", "error"
    # Emoji, Indic and Persian letters, and variants of kanji are shaped by these.
    is_keycap_or_emoji = re.fullmatch(_SELECTOR, characters) and not before.isalpha()
    if _SHAPING.fullmatch(characters) and (is_keycap_or_emoji or not (before + after).isascii()):
        return None
    return _name(characters[0]), "warning"


def _name(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '').lower()}".strip()
