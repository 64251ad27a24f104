"""Shows long work going on: on a terminal as one line that is wiped at the end, and in a log as several."""

import sys
import time
from collections.abc import Iterator, Sequence
from typing import TextIO, TypeVar

_Item = TypeVar("_Item")

_QUIET_SECONDS = 0.7
_REDRAW_SECONDS = 0.1
_SECONDS_BETWEEN_LINES = 5
_WIPE = "\r\x1b[K"


def progress_in_lines(items: Sequence[_Item], noun: str) -> Iterator[_Item]:
    due = time.monotonic() + _QUIET_SECONDS
    for number, item in enumerate(items):
        if time.monotonic() >= due:
            sys.stderr.write(f"memtend: {number:,} of {len(items):,} {noun}\n")
            due = time.monotonic() + _SECONDS_BETWEEN_LINES
        yield item


class TerminalProgress:
    def __init__(self, terminal: TextIO) -> None:
        self._terminal = terminal
        self._next_drawing = time.monotonic() + _QUIET_SECONDS
        self._is_busy = False

    def __call__(self, items: Sequence[_Item], noun: str) -> Iterator[_Item]:
        """Yield the items, and show how far that has come. Work within other work is not shown."""
        if self._is_busy:
            yield from items
            return
        self._is_busy, has_drawn = True, False
        try:
            for number, item in enumerate(items):
                if time.monotonic() >= self._next_drawing:
                    self._draw(f"memtend: {number:,} of {len(items):,} {noun}")
                    self._next_drawing, has_drawn = time.monotonic() + _REDRAW_SECONDS, True
                yield item
        finally:
            self._is_busy = False
            if has_drawn:
                self._draw("")

    def _draw(self, text: str) -> None:
        self._terminal.write(_WIPE + text)
        self._terminal.flush()
