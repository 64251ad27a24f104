"""What a topic consists of. `init` writes the first ones, and `remember` those that come later."""

import re
from collections.abc import Sequence

from memtend.model.errors import UsageError
from memtend.model.wording import quoted
from memtend.notes.text import nfc

_LONGEST_SLUG = 60
_TAKEN_NAMES = r"con|prn|aux|nul|(?:com|lpt)\d|agents|claude|gemini|memory|index|readme|archived?"


def slug(topic: str) -> str:
    name = re.sub(r"[\W_]+", "-", nfc(topic).lower().replace("++", "pp").replace("#", "-sharp"))[
        :_LONGEST_SLUG
    ].strip("-")
    if not name:
        raise UsageError(f"the topic {quoted(topic)} has no letters to make a file name of.")
    return f"{name}-topic" if re.fullmatch(_TAKEN_NAMES, name) else name


def as_text(topic: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~@]", r"\\\g<0>", topic)


def bundle_text(topic: str, note: str, optional: Sequence[str], forbidden: Sequence[str]) -> str:
    lists = {"Required": [f"`{note}`"], "Optional": optional, "Do not read": forbidden}
    parts = (
        "\n".join([f"{label}:", *(f"- {each}" for each in items)]) for label, items in lists.items() if items
    )
    return "\n\n".join([f"# {as_text(topic)}", *parts]) + "\n"
