"""The files as they would be without one commit, and with all that came after it."""

from collections.abc import Callable, Mapping

from memtend.edit.merging.files import Contents, merged_file
from memtend.edit.merging.joining import CannotMergeError
from memtend.edit.merging.mending import without_forgotten
from memtend.git.snapshot import NO_FILES
from memtend.model.errors import RefusedError
from memtend.repo.facts import holds_facts
from memtend.repo.log import log_of
from memtend.repo.version import Version


def sides_of(version: Version, commit: str) -> tuple[Version, Version]:
    """Return the versions before and after a commit. A merge is set against its first parent."""
    parent = version.workspace.required_git().commit_id(f"{commit}^")
    return version.at_commit(parent) if parent else version.at(NO_FILES), version.at_commit(commit)


def without_commit(
    version: Version, commit: str, is_wanted: Callable[[str], bool]
) -> dict[str, bytes | None]:
    """Return the new contents of the wanted files that a commit changed. None deletes one."""
    before, after = sides_of(version, commit)
    files: dict[str, bytes | None] = {}
    for path in filter(is_wanted, after.snapshot.differences(before.snapshot)):
        was, became, now = (
            side.snapshot.read(path) if side.snapshot.is_file(path) else None
            for side in (before, after, version)
        )
        if now == became:
            files[path] = was
        elif now is not None:
            files[path] = _merged(version, path, Contents(became or b"", now, was or b""))
            if was is None and not log_of(version.with_files(files), path).facts:
                files[path] = None
    return kept_from_the_forgotten(version, files)


def kept_from_the_forgotten(version: Version, files: Mapping[str, bytes | None]) -> dict[str, bytes | None]:
    """Return some earlier contents of files without what has been forgotten since."""
    paths = [path for path, content in files.items() if content is not None and holds_facts(version, path)]
    snapshot = without_forgotten(version.with_files(files), paths).snapshot
    return {**files, **{path: snapshot.read(path) for path in paths}}


def _merged(version: Version, path: str, contents: Contents) -> bytes:
    try:
        if holds_facts(version, path):
            return merged_file(version, path, contents)
        if (merged := version.workspace.required_git().merged(*contents)) is not None:
            return merged
    except CannotMergeError:
        pass
    raise RefusedError(
        f"`{path}` has been rewritten since, so nothing was undone. Undo the later change first."
    )
