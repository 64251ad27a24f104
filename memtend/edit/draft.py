"""Changes to several files, gathered so that they can be judged together before any is written."""

from collections.abc import Iterable

from memtend.checks.core_memory import block_holders
from memtend.edit.open_log import OpenLog, on_the_disk, opened
from memtend.edit.saved_text import SavedText
from memtend.edit.writing import append, apply_plan, remove_drafts
from memtend.memory.version import Version
from memtend.model.finding import Edit, Splice
from memtend.model.plan import FileChange, Plan
from memtend.model.wording import listed


class Draft:
    def __init__(self, version: Version, plan: Plan = ()) -> None:
        self.before = version
        self.version = version.with_files({each.path: each.content for each in plan}) if plan else version
        """The memory as it would be afterwards."""
        self._changes = {each.path: each for each in plan}
        self._read: dict[str, bytes | None] = {}

    @property
    def plan(self) -> Plan:
        """The files in the order in which they were first changed."""
        return tuple(each for each in self._changes.values() if each.content != each.expected)

    def open(self, path: str) -> OpenLog:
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

    def sync_core_memory(self, holders: Iterable[str] = (), also_from: Iterable[str] = ()) -> None:
        """Bring the blocks up to date, and start one in each of the `holders` that has none.

        New pins are looked for in the files that are changed, and in those of `also_from`.
        """
        paths = list(dict.fromkeys([*block_holders(self.version), *holders]))
        if not paths:
            return

        from memtend.checks.core_memory.block import outdated_blocks

        for problem in list(outdated_blocks(self.version, paths, [*self._changes, *also_from])):
            self.edit(problem.path, problem.edits)

    def write(self) -> None:
        root = self.before.workspace.root
        remove_drafts(root, self.before.snapshot.nodes)
        if (plan := self.plan) and len(plan) == 1:
            append(root, plan[0])
        else:
            apply_plan(root, plan)

    def _change(self, path: str) -> FileChange:
        if path not in self._changes and path not in self._read:
            self._read[path] = on_the_disk(self.before, path)
        return self._changes.get(path) or FileChange(path, self._read[path], self._read[path])


def core_memory_sync(version: Version, plan: Plan) -> Plan:
    """Return the changes that keep the core memories in step with a plan. They come after it."""
    draft, changed = Draft(version, plan), {each.path: each.content for each in plan}
    draft.sync_core_memory()
    synced = (each._replace(expected=changed.get(each.path, each.expected)) for each in draft.plan)
    return tuple(each for each in synced if (each.content or b"") != (each.expected or b""))


def told_of_sync(synced: Plan) -> list[str]:
    paths = [each.path for each in synced]
    return [f"The core memories in {listed(paths)} are up to date again."] if paths else []
