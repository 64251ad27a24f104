"""What a topic consists of. `init` writes the first ones, and `remember` those that come later."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from memtend.model.errors import UsageError
from memtend.model.wording import quoted
from memtend.parse.text import nfc

_LONGEST_SLUG = 60
_TAKEN_NAMES = r"con|prn|aux|nul|(?:com|lpt)\d|agents|claude|gemini|memory|index|readme|archived?"


class BundleWords(NamedTuple):
    labels: tuple[str, str, str]
    bundle: str
    searched: str
    other_notes: str


BUNDLE_WORDS = {
    "en": BundleWords(
        ("Required", "Optional", "Do not read"),
        "bundle `{}`",
        "`{}`, searched for the subject",
        "The other notes in `{}`",
    ),
    "ko": BundleWords(
        ("필수", "선택", "읽지 않음"), "번들 `{}`", "`{}`에서 주제로 검색한 내용", "`{}`의 나머지 노트"
    ),
    "ja": BundleWords(
        ("必須", "任意", "読まない"), "バンドル `{}`", "`{}` を話題で検索した結果", "`{}` の他のノート"
    ),
}


def slug(topic: str) -> str:
    """Return a topic's name as a file name that is safe on every system."""
    spelled = nfc(topic).lower().replace("++", "pp").replace("#", "-sharp")
    name = re.sub("-+", "-", "".join(map(_in_a_slug, spelled)))[:_LONGEST_SLUG].strip("-")
    if not re.search(r"[^\W_]", name):
        raise UsageError(f"the topic {quoted(topic)} has no letters to make a file name of.")
    return f"{name}-topic" if re.fullmatch(_TAKEN_NAMES, name) else name


def _in_a_slug(character: str) -> str:
    """Keep a character that is part of a word, and turn any other into a hyphen."""
    # In Hindi and Thai, a vowel sign or a tone mark makes another word. An emoji's variant does not.
    is_a_mark = unicodedata.category(character) in ("Mn", "Mc") and not "\ufe00" <= character <= "\ufe0f"
    return character if character.isalnum() or is_a_mark else "-"


def as_text(topic: str) -> str:
    """Escape what Markdown, or an import with `@`, would read as more than text."""
    return re.sub(r"[\\`*_\[\]<>|~@]", r"\\\g<0>", topic)


def bundle_text(
    topic: str, note: str, optional: Sequence[str], forbidden: Sequence[str], words: BundleWords
) -> str:
    lists = dict(zip(words.labels, ([f"`{note}`"], optional, forbidden), strict=True))
    parts = (
        "\n".join([f"{label}:", *(f"- {item}" for item in items)]) for label, items in lists.items() if items
    )
    return "\n\n".join([f"# {as_text(topic)}", *parts]) + "\n"
