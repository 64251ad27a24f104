"""What is noted of a conversation between its hooks. None of its words are.

| Note | Holds |
|---|---|
| `shown` | A checksum of each fact that has come with a prompt |
| `told` | The fingerprint of each warning that has come after a write |
| `starts`, `stops` | The memory's commit at each start, and `held` at a stop that held it, then its state |
| `memory` | What was unsaved at first, and both repos' commits then |
| `turns`, `writes`, `commands` | A word for each, by which its work is measured |
| `to-brief`, `to-restore` | A mark that the briefing, or what a compaction took, is still to be given |
| `read-outside` | A mark that this turn has read the web |
| `asked`, `told-of-private`, `was-compacted` | A mark that this has happened |
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from zlib import crc32

from memtend.hooks.agent.hook import Hook

_CONVERSATIONS_KEPT = 50


class Conversation:
    """Each note is a list of words in a file of its own. Hooks run side by side, so it only grows."""

    def __init__(self, hook: Hook, folder: str | None) -> None:
        """With no folder, nothing is noted."""
        self._folder, self.name = folder, checksum(hook.agent, hook.session)

    @classmethod
    def of(cls, hook: Hook, folder: str | None) -> "Conversation":
        """Return a hook's conversation. One with no id has no notes, since it would get those of all such."""
        return cls(hook, folder if hook.session else None)

    def noted(self, note: str) -> list[str]:
        if self._folder:
            with suppress(OSError), open(os.path.join(self._folder, note, self.name), "rb") as file:
                return file.read().decode(errors="replace").split()
        return []

    def note(self, note: str, words: Iterable[str] = ("yes",)) -> bool:
        """Add to a note, and tell whether it could be written."""
        if self._folder is None:
            return False
        folder = os.path.join(self._folder, note)
        try:
            os.makedirs(folder, exist_ok=True)
            with open(os.path.join(folder, self.name), "ab") as file:
                is_new = file.tell() == 0
                file.write("".join(f"{word}\n" for word in words).encode())
        except OSError:
            return False
        if is_new:
            keep_newest(folder, _CONVERSATIONS_KEPT)
        return True

    def drop(self, note: str) -> bool:
        """Delete a note, and tell whether it was there."""
        if self._folder:
            with suppress(OSError):
                os.unlink(os.path.join(self._folder, note, self.name))
                return True
        return False


def count_a_command(hook: Hook) -> None:
    """Note a shell command of a conversation that has been briefed. This runs at each, so without git."""
    with suppress(OSError):
        folder = git_folder_above(hook.folders()[0])
        # A repo's worktrees share the notes.
        if os.path.isfile(common := os.path.join(folder, "commondir")):
            with open(common, encoding="utf-8") as file:
                folder = os.path.join(folder, file.read().strip())
        conversation = Conversation.of(hook, os.path.join(folder, "memtend"))
        if conversation.noted("memory"):
            conversation.note("commands")


def git_folder_above(folder: str) -> str:
    while not os.path.exists(marker := os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            raise FileNotFoundError(marker)
        folder = os.path.dirname(folder)
    if os.path.isdir(marker):
        return marker
    # In a second worktree or a submodule, a file names the folder.
    with open(marker, encoding="utf-8") as file:
        return os.path.join(folder, file.read().removeprefix("gitdir:").strip())


def checksum(*parts: str) -> str:
    """Return a short name for some texts, to tell them from a few dozen others."""
    # Importing `hashlib` would take a tenth of the prompt hook's time.
    return format(crc32("\0".join(parts).encode(errors="surrogatepass")), "08x")


def keep_newest(folder: str, count: int) -> None:
    """Delete all but the last written files of a folder."""
    with suppress(OSError), os.scandir(folder) as files:
        for old in sorted(files, key=lambda file: file.stat().st_mtime)[:-count]:
            os.unlink(old)
