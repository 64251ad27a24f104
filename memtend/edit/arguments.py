"""Checks what the commands that write are given. A refusal repeats no text, as it may be a credential."""

import json
import re
from collections.abc import Iterable, Mapping
from datetime import date

from memtend.leaks.credentials import find_credentials
from memtend.model.errors import RefusedError, UsageError
from memtend.model.wording import quoted
from memtend.parse.entries import Entry
from memtend.parse.signatures import agent_in
from memtend.parse.text import LINE_END

FIELD_NAME = r"\w[\w .-]{0,63}"


def one_line(text: str, name: str) -> str:
    """Return a text with its white space collapsed. Refuse one that is empty or not UTF-8."""
    if not re.search(r"[^\s\x00-\x1f]", text):
        raise UsageError(f"{name} is empty.")
    if re.search("[\ud800-\udfff]", text):
        raise UsageError(f"{name} is not UTF-8. Set the terminal's encoding to UTF-8.")
    return " ".join(text.split())


def refuse_leaks(texts: Iterable[str | None]) -> None:
    """Refuse texts that hold a credential. Call it first, since a later message may repeat them."""
    for text in filter(None, texts):
        if found := find_credentials(text):
            raise RefusedError(
                f"the text holds {found[0].name}, so nothing was written. Name the place that keeps it."
            )


def agent_named(name: str) -> str:
    """Return a name that will read as a signature."""
    name = one_line(name, "`--agent`")
    if re.search(r"[^\w .-]", name) or not agent_in(Entry(1, 1, "", {"agent": name}), {}):
        raise UsageError(f"{quoted(name)} is not an agent's name. Give your own, such as `claude`.")
    return name


def cleaned_fields(fields: Mapping[str, object]) -> dict[str, object]:
    """Return the fields as JSON holds them, with texts trimmed and dates spelled out."""
    plain: dict[str, object] = {}
    for number, (key, value) in enumerate(fields.items(), 1):
        if not re.fullmatch(FIELD_NAME, key):
            raise UsageError(f"field {number} has no plain name.")
        try:
            written = json.dumps(value, ensure_ascii=False, allow_nan=False, default=_as_iso_date)
        except (TypeError, ValueError):
            raise UsageError(f"field {number} has a value that JSON cannot hold.") from None
        if re.search("[\ud800-\udfff]", written):
            raise UsageError(f"field {number} is not UTF-8. Set the terminal's encoding to UTF-8.")
        plain[key] = LINE_END.sub("\n", value).strip() if isinstance(value, str) else json.loads(written)
    return plain


def _as_iso_date(value: object) -> str:
    if not isinstance(value, date):
        raise TypeError
    return value.isoformat()
