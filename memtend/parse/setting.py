"""What a statement stands under within its section: a line that leads into its list, and outer items."""

from collections.abc import Sequence
from typing import NamedTuple

from memtend.model.regex import regex
from memtend.parse.blocks import ITEM_MARK
from memtend.parse.labels import Scope

LIST_MARK = regex(rf"[ \t>]*{ITEM_MARK}")

_INDENT = regex(r"[\s>]*")
_LEAST_NESTING = 2
_ANNOUNCES = regex(
    r"(?i)[:：][*_]*$|^(\*\*|__)(?:(?!\1).)+\1$|\b(?:these|the following|as follows|below)\b"
    r"|다음[은과의을 ]|아래|以下|次の|下記|如下"
)
_ENDS_A_SENTENCE = regex(r"[.!?。！？][*_\"”’)）」]*$")
_LONGEST_CAPTION = 60


class _Item(NamedTuple):
    text: str
    words: str
    scope: Scope


class Nesting:
    """Tracks the open list items and the lead-in line, as a section's statements are read in order."""

    def __init__(self) -> None:
        self._items: list[_Item] = []
        self._lead_in = self._last_paragraph = ""
        self._paragraph_end = 0
        self._block = ""

    @property
    def context(self) -> tuple[str, ...]:
        return tuple(filter(None, (self._lead_in, *(item.words for item in self._items))))

    @property
    def scopes(self) -> list[Scope]:
        return [item.scope for item in self._items]

    def arrive_at(self, line: int, text: str, *, is_row: bool) -> None:
        """Leave the items that a statement is not nested in. A lead-in holds for one list or table."""
        while self._items and not _is_under(text, self._items[-1].text):
            self._items.pop()
        if self._items:
            return
        block = "table" if is_row else "list" if LIST_MARK.match(text) else ""
        if block != self._block:
            is_led_into = block and _leads_in(self._last_paragraph, touches=line == self._paragraph_end + 1)
            self._lead_in = self._last_paragraph if is_led_into else ""
        self._block, self._last_paragraph = block, ""

    def open_item(self, text: str, words: str, scope: Scope) -> None:
        self._items.append(_Item(text, words, scope))

    def note_paragraph(self, words: str, last_line: int) -> None:
        if not self._items:
            self._last_paragraph, self._paragraph_end = words, last_line


def indent_of(line: str) -> int:
    match = _INDENT.match(line)
    assert match is not None
    return len(match[0].replace("\u3000", "  ").expandtabs(4))


def end_of_nested(lines: Sequence[str], first: int, last: int) -> int:
    """Return the last line of a statement with all that is nested in it."""
    if not LIST_MARK.match(lines[first - 1]):
        return last
    for number, line in enumerate(lines[last:], last + 1):
        if line.strip(" \t>"):
            if not _is_under(line, lines[first - 1]):
                break
            last = number
    return last


def _is_under(line: str, item: str) -> bool:
    """Tell whether a line is nested in an item. A quote that opens at the item's own margin is beside it."""
    margin = indent_of(item)
    is_beside = line[: margin + 1].count(">") > item[:margin].count(">")
    return indent_of(line) >= margin + _LEAST_NESTING and not is_beside


def _leads_in(paragraph: str, *, touches: bool) -> bool:
    """Tell whether a paragraph introduces the list or table below it."""
    is_a_caption = len(paragraph) <= _LONGEST_CAPTION and not _ENDS_A_SENTENCE.search(paragraph)
    return bool(paragraph) and (touches or is_a_caption or bool(_ANNOUNCES.search(paragraph)))
