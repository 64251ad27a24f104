"""What a change did to a file, as far as its lines and its name tell. Nothing is parsed for that."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial

from memtend.model.errors import UnreadableError
from memtend.reading.scan import NOTHING, readable
from memtend.repo.version import Version

_FILES_KEPT = 32


class EditedFile:
    def __init__(self, version: Version, earlier: Version | None, path: str) -> None:
        self.is_readable = True
        self._before, self._after = self._content(earlier, path), self._content(version, path)

    @cached_property
    def is_only_appended_to(self) -> bool:
        before, after = self._before, self._after
        ends_a_line = not before or before.endswith(b"\n") or after[len(before) : len(before) + 1] in b"\r\n"
        return self.is_readable and after.startswith(before) and ends_a_line

    @property
    def taken_out(self) -> set[str]:
        """The lines that the file has less often than it had."""
        return set() if self.is_only_appended_to else set(self._lines[0] - self._lines[1])

    @property
    def put_in(self) -> set[str]:
        """The lines that were appended, or else those that the file did not have."""
        if self.is_only_appended_to:
            return set(_lines_of(self._after[len(self._before) :]))
        return self._lines[1].keys() - self._lines[0].keys()

    @cached_property
    def _lines(self) -> tuple[Counter[str], Counter[str]]:
        return _lines_of(self._before), _lines_of(self._after)

    def _content(self, version: Version | None, path: str) -> bytes:
        try:
            return version.snapshot.read(path) if version and version.snapshot.is_file(path) else b""
        except UnreadableError:
            self.is_readable = False
            return b""


def edited_file(version: Version, earlier: Version | None, path: str) -> EditedFile:
    return version.shared(_opener)(earlier, path)


def is_comparable(version: Version, earlier: Version, path: str) -> bool:
    """Tell whether both versions of a file can be read, and in the same encoding."""
    now, then = (side.scan(path) if side.snapshot.is_file(path) else NOTHING for side in (version, earlier))
    if path in version.unreadable or path in earlier.unreadable:
        return False
    return not (now.is_utf16 or then.is_utf16 or (now.misencoded_line and not then.misencoded_line))


def path_now(version: Version, earlier: Version, path: str) -> str:
    """Return the path that an earlier version's file has now, which is another after a rename."""
    if path in version.snapshot.nodes:
        return path
    return next((new for new, old in version.former_paths(earlier).items() if old == path), path)


def fork_of(sides: Sequence[Version]) -> Version | None:
    """Return the version at which the sides of a merge parted."""
    if len(sides) < 2:
        return None
    first, second = sides[:2]
    commit = first.workspace.fork_point(first.snapshot.tips[0], second.snapshot.tips[0])
    return first.earlier(first.workspace.commit(commit)) if commit else None


def _opener(version: Version) -> Callable[[Version | None, str], EditedFile]:
    return lru_cache(_FILES_KEPT)(partial(EditedFile, version))


def _lines_of(content: bytes) -> Counter[str]:
    """Count the lines that are not blank, without the space around them."""
    return Counter(filter(None, map(str.strip, readable(content).split("\n"))))
