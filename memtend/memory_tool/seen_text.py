"""A file as the model sees it, and edits to that which leave every other byte as it is."""

import re
from bisect import bisect_right
from itertools import accumulate

ROOT = "/memories"

_NOT_WITHIN_A_PATH = r"(?<![\w./-])"


class SeenText:
    """It has no BOM, its lines end in LF, and a link to the model's own folder starts with `/memories`."""

    def __init__(self, content: bytes, home: str) -> None:
        self._home, stored = home, content.decode(errors="surrogateescape")
        self._stored = re.split(rf"(^\ufeff|\r\n?|{_NOT_WITHIN_A_PATH}/{re.escape(home)}/)", stored)
        self._seen = [
            {"\ufeff": "", "\r": "\n", "/": f"{ROOT}/"}[piece[0]] if number % 2 else piece
            for number, piece in enumerate(self._stored)
        ]
        self._newline = "\r\n" if stored.partition("\n")[0].endswith("\r") and "\n" in stored else "\n"
        self.text = "".join(self._seen)

    def with_replaced(self, start: int, end: int, new: str) -> str:
        """Return the stored text, with something new between two offsets of the seen one."""
        before, opening = self._split_at(start)
        after, closing = self._split_at(end, keeps_the_end=True)
        written = re.sub(
            rf"{_NOT_WITHIN_A_PATH}{ROOT}/", lambda _: f"/{self._home}/", opening + new + closing
        )
        return before + re.sub(r"\r?\n", self._newline, written) + after

    def _split_at(self, offset: int, *, keeps_the_end: bool = False) -> tuple[str, str]:
        """Return the stored text on one side of an offset, and the seen part of a link that it cuts."""
        starts = list(accumulate(map(len, self._seen[:-1]), initial=0))
        number = bisect_right(starts, offset) - 1
        piece, within = self._seen[number], offset - starts[number]
        before, after = "".join(self._stored[:number]), "".join(self._stored[number + 1 :])
        if number % 2 == 0:
            return (piece[within:] + after, "") if keeps_the_end else (before + piece[:within], "")
        if keeps_the_end:
            return (after, piece[within:]) if within else (self._stored[number] + after, "")
        return before, piece[:within]
