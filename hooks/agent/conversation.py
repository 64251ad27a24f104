"""What is noted of a conversation between its hooks. None of its words are."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from memtend.parse.text import digest

_CONVERSATIONS_KEPT = 50


class Conversation:
    """Each note is a list of words in a file of its own. Hooks run side by side, so it only grows."""

    def __init__(self, folder: Path | None, name: str) -> None:
        self._folder, self._name = folder, digest(name)

    def noted(self, note: str) -> list[str]:
        with suppress(OSError):
            if self._folder:
                return (
                    (self._folder / note / self._name).read_text(encoding="ascii", errors="replace").split()
                )
        return []

    def note(self, note: str, words: Iterable[str] = ("yes",)) -> bool:
        """Tell whether it could be written."""
        if self._folder is None:
            return False
        file = self._folder / note / self._name
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            is_new = not file.exists()
            with file.open("a", encoding="ascii") as stream:
                stream.write("".join(f"{each}\n" for each in words))
        except OSError:
            return False
        with suppress(OSError):
            by_age = sorted(file.parent.iterdir(), key=lambda each: each.stat().st_mtime) if is_new else []
            for old in by_age[:-_CONVERSATIONS_KEPT]:
                old.unlink()
        return True

    def drop(self, note: str) -> bool:
        """Tell whether it was there."""
        with suppress(OSError):
            if self._folder:
                (self._folder / note / self._name).unlink()
                return True
        return False
