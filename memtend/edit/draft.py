"""Changes to several files, gathered so that they can be judged together before any is written."""

from collections.abc import Iterable
from datetime import date

from memtend.edit.open_log import OpenLog, on_the_disk, opened
from memtend.edit.saved_text import SavedText
from memtend.model.finding import Edit, Splice
from memtend.model.plan import FileChange, Plan
from memtend.repo.core_memory import block_holders, outdated_blocks, wanted_lines
from memtend.repo.version import Version


class Draft:
    def __init__(self, version: Version) -> None:
        self.before = self.version = version
        """`version` is the memory as it would be afterwards."""
        self._changes: dict[str, FileChange] = {}
        self._read: dict[str, bytes | None] = {}

    @property
    def plan(self) -> Plan:
        """The files in the order in which they were first changed."""
        return tuple(each for each in self._changes.values() if each.content != each.expected)

    def open(self, path: str) -> OpenLog:
        """Return a file as the draft has it, or refuse one that may not be written."""
        return opened(self.version, path, self._change(path).content)

    def edit(self, path: str, edits: Iterable[Edit | Splice]) -> None:
        self.put(path, SavedText.of(self.content(path) or b"").edited(edits).encoded())

    def content(self, path: str) -> bytes | None:
        return self._change(path).content

    def put(self, path: str, content: bytes | None) -> None:
        """None deletes the file."""
        self._changes[path] = self._change(path)._replace(content=content)
        self.version = self.version.with_files({path: content})

    def create(self, path: str, text: str) -> None:
        """A file that is there already is left as it is."""
        if self._change(path).content is None:
            self.edit(path, [Splice(1, 0, tuple(text.splitlines()))])

    def sync_core_memory(self, today: date, holders: Iterable[str], also_from: Iterable[str]) -> list[str]:
        """Bring the blocks up to date, and start one in each of the `holders` that has none.

        New pins are looked for in the files that are changed, and in those of `also_from`.
        Return the files whose blocks have changed.
        """
        paths = list(dict.fromkeys([*block_holders(self.version), *holders]))
        outdated = list(
            outdated_blocks(self.version, paths, [*self._changes, *also_from], today) if paths else ()
        )
        for block in outdated:
            if block.edit:
                self.edit(block.path, [block.edit])
        return [block.path for block in outdated if block.edit]

    def changes_core_memory(self) -> bool:
        if not block_holders(self.version):
            return False
        return wanted_lines(self.before, self._changes) != wanted_lines(self.version, self._changes)

    def _change(self, path: str) -> FileChange:
        if path not in self._changes and path not in self._read:
            self._read[path] = on_the_disk(self.before, path)
        return self._changes.get(path) or FileChange(path, self._read[path], self._read[path])
