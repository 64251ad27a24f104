"""Reads the texts that the commands which write are given."""

import re
from collections.abc import Iterable

from memtend.leaks.credentials import find_credentials
from memtend.model.errors import RefusedError, UsageError


def one_line(text: str, name: str) -> str:
    """A text that is refused is not repeated, since it may be a credential."""
    if not re.search(r"[^\s\x00-\x1f]", text):
        raise UsageError(f"{name} is empty.")
    if re.search("[\ud800-\udfff]", text):
        raise UsageError(f"{name} is not UTF-8. Set the terminal's encoding to UTF-8.")
    return " ".join(text.split())


def refuse_leaks(texts: Iterable[str | None]) -> None:
    """This comes first, since any later message may repeat a text."""
    for text in filter(None, texts):
        if found := find_credentials(text):
            raise RefusedError(
                f"the text holds {found[0].name}, so nothing was written. Name the place that keeps it."
            )
