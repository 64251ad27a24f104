"""The callback by which long work reports its progress."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

_Item = TypeVar("_Item")


class Progress(Protocol):
    def __call__(self, items: Sequence[_Item], noun: str) -> Iterable[_Item]:
        """Return the items, and count them as they are taken."""


def no_progress(items: Sequence[_Item], noun: str) -> Iterable[_Item]:
    """Report no progress."""
    return items
