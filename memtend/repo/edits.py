"""What a change did to a file, as far as its lines and its name tell. Nothing is parsed for that."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial

from memtend.model.errors import UnreadableError
from memtend.reading.scan import EMPTY_SCAN, readable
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
        if self.is_only_appended_to:
            return set()
        had, has = self._lines
        return set(had - has)

    @property
    def put_in(self) -> set[str]:
        """The lines that were appended, or else those that the file did not have."""
        if self.is_only_appended_to:
            return set(_lines_of(self._after[len(self._before) :]))
        had, has = self._lines
        return has.keys() - had.keys()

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
    now, then = (
        side.scan(path) if side.snapshot.is_file(path) else EMPTY_SCAN for side in (version, earlier)
    )
    if path in version.unreadable or path in earlier.unreadable:
        return False
    return not (now.is_utf16 or then.is_utf16 or (now.misencoded_line and not then.misencoded_line))


def path_now(version: Version, earlier: Version, path: str) -> str:
    """Return the path that an earlier version's file has now, which is another after a rename."""
    if path in version.snapshot.nodes:
        return path
    return next((new for new, old in version.former_paths(earlier).items() if old == path), path)


def former_path(version: Version, earlier: Version, path: str) -> str | None:
    """Return the path that a file had in an earlier version, or None if the file is new."""
    former = path if earlier.snapshot.is_file(path) else version.former_paths(earlier).get(path)
    return former if former and earlier.snapshot.is_file(former) else None


def new_lines(version: Version, previous: Sequence[Version], path: str) -> list[int]:
    """Return the numbers of the lines that the file had in no previous version, under whatever name."""
    with suppress(UnreadableError):
        content = version.snapshot.read(path)
        formers = ((earlier, former_path(version, earlier, path)) for earlier in previous)
        olds = [earlier.snapshot.read(former) if former else b"" for earlier, former in formers]
        return sorted(set.intersection(*(_lines_beyond(old, content) for old in olds or [b""])))
    return []


def changed_files(version: Version, previous: Sequence[Version]) -> list[str]:
    """Return the files that differ from those of every previous version. With none, all are new."""
    if not previous:
        return version.files
    changed = set.intersection(*(set(version.changed_since(earlier)) for earlier in previous))
    return sorted(filter(version.has_file, changed))


def fork_of(sides: Sequence[Version]) -> Version | None:
    """Return the version at which the sides of a merge parted."""
    if len(sides) < 2:
        return None
    first, second = sides[:2]
    commit = first.workspace.fork_point(first.snapshot.tips[0], second.snapshot.tips[0])
    return first.earlier(first.workspace.commit(commit)) if commit else None


def _opener(version: Version) -> Callable[[Version | None, str], EditedFile]:
    # Each holds two versions of a file, so only the latest are kept.
    return lru_cache(_FILES_KEPT)(partial(EditedFile, version))


def _lines_of(content: bytes) -> Counter[str]:
    """Count the lines that are not blank, without the space around them."""
    return Counter(filter(None, map(str.strip, readable(content).split("\n"))))


def _lines_beyond(old: bytes, new: bytes) -> set[int]:
    if old.endswith(b"\n") and new.startswith(old):
        # A long log is only appended to, and need not be cut into lines.
        first = (len(old.splitlines()) if b"\r" in old else old.count(b"\n")) + 1
        return {number for number, line in enumerate(new[len(old) :].splitlines(), first) if line.strip()}
    spare, added = Counter(map(bytes.strip, old.splitlines())), set()
    for number, line in enumerate(map(bytes.strip, new.splitlines()), 1):
        spare[line] -= 1
        if line and spare[line] < 0:
            added.add(number)
    return added
