"""Messages that can be given in the owner's language. `catalogue.py` has their texts."""

import re
from collections.abc import Mapping, Sequence
from functools import reduce

from memtend.model.catalogue import CATALOGUE, LANGUAGES
from memtend.model.regex import regex
from memtend.model.wording import counted, quoted

SLOT = regex(r"\{(?P<name>\w+)(?::(?P<noun>\w+))?\}")


class Message(str):
    """A key of the catalogue with the values of its slots. As a string, it is the English text."""

    key: str
    values: Mapping[str, object]

    def __new__(cls, key: str, /, **values: object) -> "Message":
        message = super().__new__(cls, _filled(key, values, "en"))
        message.key, message.values = key, values
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, object]]:
        return (self.key,), dict(self.values)


def translated(text: str, language: str) -> str:
    """Return a message in a language. Any other string is returned as it is."""
    return _filled(text.key, text.values, language) if isinstance(text, Message) else text


def template(key: str, language: str) -> str:
    """Return a message's text with its slots unfilled."""
    return CATALOGUE[key][LANGUAGES.index(language)]


def replaced(text: str, old: str, new: str) -> str:
    """Replace part of a text. In a message that is done in the slots, so that it can still be translated."""
    if not isinstance(text, Message):
        return text.replace(old, new)
    slots = {name: replaced(value, old, new) for name, value in text.values.items() if isinstance(value, str)}
    return Message(text.key, **{**text.values, **slots})


def sentences(*parts: str) -> str:
    """Join whole sentences, leaving out the empty ones."""
    return reduce(lambda first, second: Message("sentences", first=first, second=second), filter(None, parts))


def labelled(label: str, text: str) -> Message:
    return Message("labelled", label=label, text=text)


def listing(names: Sequence[str], limit: int) -> str:
    """Quote the first few of some names, and count the rest."""
    shown = [quoted(name) for name in names[:limit]]
    if len(names) > limit:
        return Message("list.more", items=", ".join(shown), count=len(names) - limit)
    return Message("list.and", items=", ".join(shown[:-1]), last=shown[-1]) if len(shown) > 1 else shown[0]


def unit_name(unit: str) -> str:
    return Message(f"unit.{unit}") if f"unit.{unit}" in CATALOGUE else unit


def _filled(key: str, values: Mapping[str, object], language: str) -> str:
    def shown(slot: re.Match[str]) -> str:
        value = values[slot["name"]]
        if isinstance(value, int):
            return counted(value, slot["noun"]) if slot["noun"] else f"{value:,}"
        return translated(value, language) if isinstance(value, str) else str(value)

    return SLOT.sub(shown, template(key, language))
