"""Lets one sync run at a time, and clears up after one that was killed together with its git."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from memtend.edit.lock import writable_cache_folder, writing_lock
from memtend.edit.writing import read_file
from memtend.engine.checker import Checker
from memtend.git.drafts import PATHS_ON_STDIN, as_pathspecs
from memtend.git.processes import gits_started_between, have_ended
from memtend.git.snapshot import NO_FILES
from memtend.git.workspace import Workspace
from memtend.model.errors import MemtendError, RefusedError

_SECONDS_TO_WAIT = 45
_CLOCK_SLACK = 2


class Journal:
    """A file that exists while a sync runs. During a checkout it names the two commits."""

    def __init__(self, file: Path) -> None:
        self._file = file

    @contextmanager
    def checking_out(self, old: str | None, new: str) -> Iterator[None]:
        self._file.write_text(f"{new} {old or ''}")
        yield
        self._file.write_text("")


@contextmanager
def journal_of(checker: Checker) -> Iterator[Journal]:
    """Wait for any other sync of this clone, undo what a killed one left half done, and begin."""
    workspace = checker.workspace
    folder = writable_cache_folder(workspace)
    if folder is None:
        way_out = (
            "The stop hook saves the memory from outside it when this turn ends, and says so if it cannot."
            if checker.worktree().config.sync.auto
            else "The MCP tool `sync` saves from outside it, and so does the stop hook with `sync.auto`."
        )
        raise RefusedError(f"Git's folder is read-only here, as in a sandbox. {way_out}")
    file = workspace.git_folder / "memtend-syncing"
    try:
        with FileLock(folder / "sync.lock", timeout=_SECONDS_TO_WAIT):
            if file.exists():
                _remove_stale_locks(workspace, since=file.stat().st_mtime - _CLOCK_SLACK)
                with writing_lock(workspace):
                    _undo_a_checkout(workspace, *file.read_text().split())
            workspace.look_again()
            file.write_text("")
            try:
                yield Journal(file)
            finally:
                # After an interrupt within a checkout, the next sync has to know of it.
                if not file.read_text():
                    file.unlink()
    except Timeout:
        raise MemtendError(f"Another sync has been running here for {_SECONDS_TO_WAIT} seconds.") from None


def _remove_stale_locks(workspace: Workspace, since: float) -> None:
    """Wait for the gits that the killed sync may have started, and remove the locks that outlast them."""
    assert workspace.cache_folder is not None
    common = workspace.cache_folder.parent
    found = {*workspace.git_folder.glob("*.lock"), *common.glob("*.lock"), *common.glob("refs/**/*.lock")}
    for lock in found:
        made_at = lock.stat().st_mtime if lock.exists() else 0
        if made_at >= since:
            owners = gits_started_between(since, made_at + _CLOCK_SLACK, common)
            if not have_ended(owners, _SECONDS_TO_WAIT):
                raise MemtendError("Another git is running here. Run `memtend sync` when it has ended.")
            if not owners:
                lock.unlink(missing_ok=True)


def _undo_a_checkout(workspace: Workspace, new: str | None = None, old: str | None = None) -> None:
    """Put back the files that a checkout had begun to replace, unless someone has written to them since."""
    git = workspace.required_git()
    if new is None or git.commit_id("HEAD") != old:
        return
    before, after = workspace.commit(old) if old else NO_FILES, workspace.commit(new)
    begun = []
    for path in filter(lambda path: before.is_file(path) or after.is_file(path), after.differences(before)):
        on_disk = (read_file(workspace.root, path) or b"").replace(b"\r\n", b"\n")
        if (after.read(path) if after.is_file(path) else b"").replace(b"\r\n", b"\n").startswith(on_disk):
            begun.append(path)
    for path in begun:
        (workspace.root / path).unlink(missing_ok=True)
    git.output(
        "update-index", "--force-remove", "-z", "--stdin", stdin="".join(f"{path}\0" for path in begun)
    )
    if old and (had := list(filter(before.is_file, begun))):
        git.output("checkout", old, *PATHS_ON_STDIN, stdin=as_pathspecs(had))
