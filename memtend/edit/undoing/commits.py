"""The files as they would be without one commit, and with all that came after it."""

from collections.abc import Callable, Mapping
from datetime import date

from memtend.config.settings import RECORD_PATHS
from memtend.edit.merging.files import Contents, merged_file
from memtend.edit.merging.joining import CannotMergeError
from memtend.edit.merging.mending import without_forgotten
from memtend.edit.saved_text import SavedText
from memtend.facts.diff import diff
from memtend.git.snapshot import NO_FILES
from memtend.model.errors import RefusedError
from memtend.repo.edits import path_now
from memtend.repo.facts import facts_in_families, holds_facts
from memtend.repo.forgotten_since import forgotten_since
from memtend.repo.indexes import is_index
from memtend.repo.log import log_of
from memtend.repo.logs.removal import removal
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
    if version.workspace.shallow and not before.snapshot.tips:
        raise RefusedError("this clone lacks what came before that commit. Run `git fetch --unshallow`.")
    files: dict[str, bytes | None] = {}
    keeps_a_new_note = False
    for path in filter(is_wanted, after.snapshot.differences(before.snapshot)):
        home = path_now(version, after, path) if after.snapshot.is_file(path) else path
        was, became, now = _content(before, path), _content(after, path), _content(version, home)
        if now == became:
            files[home] = was
        elif now is not None:
            files[home] = _merged(version, home, Contents(became or b"", now, was or b""))
            if was is None and not log_of(version.with_files(files), home).facts:
                files[home] = None
            elif was is None and home not in RECORD_PATHS and not _leads_to_notes(version, home):
                keeps_a_new_note = True
    if keeps_a_new_note:
        # The note has later facts, so it still needs its place on the map.
        files = {path: content for path, content in files.items() if not _leads_to_notes(version, path)}
    return kept_from_the_forgotten(version, before, files)


def kept_from_the_forgotten(
    version: Version, then: Version, files: Mapping[str, bytes | None]
) -> dict[str, bytes | None]:
    """Return contents of files from an earlier commit without what has been forgotten since."""
    changed = [path for path in files if holds_facts(version, path) and path not in RECORD_PATHS]
    paths = [path for path in changed if files[path] is not None]
    result = without_forgotten(version.with_files(files), paths)
    back = diff(*(facts_in_families(side, changed, date.min) for side in (version, result))).added
    forgotten, kept = forgotten_since(version, then, back), dict(files)
    for path in paths:
        entries = (log_of(result, path).entry_on(f.line, f.last_line) for f in forgotten if f.path == path)
        kept[path] = SavedText.of(result.snapshot.read(path)).edited(map(removal, entries)).encoded()
    return kept


def _content(version: Version, path: str) -> bytes | None:
    return version.snapshot.read(path) if version.snapshot.is_file(path) else None


def _leads_to_notes(version: Version, path: str) -> bool:
    settings = version.config.map
    is_of_the_map = settings is not None and (path == settings.path or settings.bundles.matches(path))
    return is_of_the_map or is_index(version, path)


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
