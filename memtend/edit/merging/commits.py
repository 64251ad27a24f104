"""Merges two commits without touching the index or the working tree, so that a failure leaves no trace."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from memtend.edit.merging.files import Contents, merged_file
from memtend.edit.merging.joining import CannotMergeError, changed_one
from memtend.edit.merging.mending import mended
from memtend.engine.checker import Checker
from memtend.git.drafts import StoredFile, changed_files, commit_of, stored, tree_with
from memtend.git.snapshot import ancestors
from memtend.model.errors import RefusedError, UnreadableError
from memtend.model.wording import listed
from memtend.repo.facts import holds_facts
from memtend.repo.log import log_of
from memtend.repo.version import Version

_BY_LINES = ("unspecified", "set", "text", "memtend")
_BY_UNION = ("union", "memtend-union")


class _Merge(NamedTuple):
    tree: str
    conflicts: list[str]


def merge_commits(checker: Checker, ours: str, theirs: str, subject: str) -> str:
    """Return a commit that has all of two others, which may be one of them. Raise if they conflict."""
    git = checker.workspace.required_git()
    bases = (git.answer("merge-base", "--all", ours, theirs) or "").split()
    if not bases:
        raise RefusedError("the two have no commit in common")
    if bases in ([ours], [theirs]):
        return theirs if bases == [ours] else ours
    version, base = checker.version(checker.workspace.commit(ours)), _one_base(checker, bases)
    tree, conflicts = _merged_trees(version, base, ours, theirs)
    if conflicts:
        raise RefusedError(f"both changed {listed(conflicts, limit=3)} in ways that cannot be merged")
    commit = commit_of(git, tree, [ours, theirs], subject)
    merge = checker.version(checker.workspace.commit(commit))
    if files := mended(merge, list(map(merge.at_commit, (ours, theirs))), merge.at_commit(base)):
        renewed = {path: stored(git, path, content, like=commit) for path, content in files.items()}
        commit = commit_of(git, tree_with(git, commit, renewed), [ours, theirs], subject)
    return commit


def _one_base(checker: Checker, bases: list[str]) -> str:
    """Return a merge of several common ancestors, as git makes one. Where they conflict, the first holds."""
    git, (base, *others) = checker.workspace.required_git(), bases
    for other in others:
        if earlier := (git.answer("merge-base", "--all", base, other) or "").split():
            version = checker.version(checker.workspace.commit(base))
            merge = _merged_trees(version, _one_base(checker, earlier), base, other)
            base = commit_of(git, merge.tree, [base, other], "Merge the common ancestors")
    return base


def _merged_trees(version: Version, base: str, ours: str, theirs: str) -> _Merge:
    git = version.workspace.required_git()
    our_changes, conflicts = changed_files(git, base, ours), []
    removed: dict[str, StoredFile | None] = {}
    written: list[StoredFile] = []
    for key, (old, their_file) in changed_files(git, base, theirs).items():
        our_file = our_changes[key].new if key in our_changes else old
        if our_file == their_file:
            continue
        try:
            file = their_file if our_file == old else _merged(version, old, our_file, their_file)
        except (CannotMergeError, UnreadableError):
            conflicts.append(key.path)
            continue
        removed |= {our_file.path: None} if our_file else {}
        written += [file] if file else []
    conflicts += _in_the_way(version, removed, written)
    files = {file.path: file for file in written if file.path not in conflicts}
    return _Merge(tree_with(git, ours, removed | files), conflicts)


def _in_the_way(ours: Version, removed: Mapping[str, object], written: list[StoredFile]) -> list[str]:
    """Return the paths that two files, or a file and a folder, would have."""
    staying = {path for path in ours.snapshot.nodes if path not in removed}
    folders = {folder for path in staying for folder in ancestors(path)} if written else set()
    return [
        path
        for path, count in Counter(file.path for file in written).items()
        if count > 1 or path in folders or not staying.isdisjoint([path, *ancestors(path)])
    ]


def _merged(
    version: Version, base: StoredFile | None, ours: StoredFile | None, theirs: StoredFile | None
) -> StoredFile | None:
    """Merge a file that both sides changed. Return None if nothing is left of it."""
    git, present = version.workspace.required_git(), [file for file in (ours, theirs) if file]
    if len({file.path for file in present} - {base and base.path}) > 1:
        raise CannotMergeError
    if base and ours and theirs:
        file = StoredFile(*map(changed_one, base, ours, theirs))
        if base.blob in (ours.blob, theirs.blob) or ours.blob == theirs.blob:
            return file
    else:
        file = present[0]
    if not all(side.mode.startswith("100") for side in (*present, base or file)):
        raise CannotMergeError
    contents = Contents(*(git.blob(side.blob) if side else b"" for side in (base, ours, theirs)))
    content = _merged_content(version, file.path, contents, is_deleted=len(present) == 1)
    if len(present) == 1 and not log_of(version.with_files({file.path: content}), file.path).facts:
        return None
    return stored(git, file.path, content)._replace(mode=file.mode)


def _merged_content(version: Version, path: str, contents: Contents, *, is_deleted: bool) -> bytes:
    """Merge a file as a pull would, but leave one that has a driver of its owner's to a pull."""
    git = version.workspace.required_git()
    driver = git.records("check-attr", "-z", "merge", "--", path)[2]
    is_foreign = driver not in (*_BY_LINES, *_BY_UNION) and git.answer("config", f"merge.{driver}.driver")
    if is_foreign or driver in ("unset", "binary"):
        raise CannotMergeError
    if holds_facts(version, path):
        return merged_file(version, path, contents)
    content = None if is_deleted else git.merged(*contents, by_union=driver in _BY_UNION)
    if content is None:
        raise CannotMergeError
    return content
