"""A commit's files as stored text, and the versions of entries in them."""

from functools import cache
from typing import NamedTuple

from memtend.engine.context import Context
from memtend.engine.logs.log import log_of
from memtend.engine.memories import memories_in
from memtend.engine.scan import readable
from memtend.model.errors import UnreadableError
from memtend.notes.entries import Entry
from memtend.repo.snapshot import Snapshot


class Version(NamedTuple):
    path: str
    stored: str
    """Its lines as the file has them. They can hold a credential, so they are only compared."""
    entry: Entry


class Files:
    def __init__(self, context: Context, snapshot: Snapshot) -> None:
        self._context = context.but(snapshot=snapshot)
        self.snapshot = snapshot
        self.text = cache(self._read)
        self.lines = cache(lambda path: self.text(path)[1:-1].split("\n"))
        self.versions = cache(self._cut)

    def version(self, path: str, entry: Entry) -> Version:
        return Version(
            path, "\n".join(self.lines(path)[entry.line - 1 : entry.last_line]).rstrip("\n"), entry
        )

    def holds(self, path: str, version: Version) -> bool:
        return f"\n{version.stored}\n" in self.text(path)

    def is_whole(self, path: str, entry: Entry) -> bool:
        spans_it = entry.line == 1 and entry.last_line >= len(self.lines(path)) - 1
        return spans_it and log_of(self._context, path).shape == "file"

    def _read(self, path: str) -> str:
        """A line break on each side lets the first and the last line be found like any other."""
        try:
            return f"\n{readable(self.snapshot.read(path))}\n" if self.snapshot.is_file(path) else ""
        except UnreadableError:
            return ""

    def _cut(self, path: str, like: str, *, whole: bool) -> list[Version]:
        """A file is cut as its successor is, which the config may know under another name."""
        if not self.text(path):
            return []
        renamed = self._context.with_files({like: self.snapshot.read(path)})
        entries = memories_in(renamed, like) if whole else log_of(renamed, like).entries
        return [self.version(path, each.entry) for each in entries]
