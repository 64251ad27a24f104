"""The lines that a change took out of a file, and those that it put in. Nothing is parsed for that."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial

from memtend.model.errors import UnreadableError
from memtend.reading.scan import readable
from memtend.repo.version import Version

_FILES_KEPT = 32


class EditedFile:
    def __init__(self, version: Version, earlier: Version | None, path: str) -> None:
        self.is_readable = True
        self._before, self._after = (self._content(each, path) for each in (earlier, version))

    @cached_property
    def is_only_appended_to(self) -> bool:
        before, after = self._before, self._after
        ends_a_line = not before or before.endswith(b"\n") or after[len(before) : len(before) + 1] in b"\r\n"
        return self.is_readable and after.startswith(before) and ends_a_line

    @property
    def taken_out(self) -> set[str]:
        return set() if self.is_only_appended_to else self._lines[0] - self._lines[1]

    @property
    def put_in(self) -> set[str]:
        if self.is_only_appended_to:
            return _lines_of(self._after[len(self._before) :])
        return self._lines[1] - self._lines[0]

    @cached_property
    def _lines(self) -> tuple[set[str], set[str]]:
        return _lines_of(self._before), _lines_of(self._after)

    def _content(self, version: Version | None, path: str) -> bytes:
        try:
            return version.snapshot.read(path) if version and version.snapshot.is_file(path) else b""
        except UnreadableError:
            self.is_readable = False
            return b""


def edited_file(version: Version, earlier: Version | None, path: str) -> EditedFile:
    return version.shared(_opener)(earlier, path)


def _opener(version: Version) -> Callable[[Version | None, str], EditedFile]:
    return lru_cache(_FILES_KEPT)(partial(EditedFile, version))


def _lines_of(content: bytes) -> set[str]:
    """Without the space around them, and without the blank ones."""
    return set(map(str.strip, readable(content).split("\n"))) - {""}
