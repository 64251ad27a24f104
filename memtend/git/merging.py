"""The commits that the next one merges or squashes."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from memtend.git.git import Git
from memtend.model.errors import UnreadableError


def merged_commits(git: Git, git_dir: Path, environment: Mapping[str, str]) -> list[str]:
    """Return the commits that are being merged into HEAD."""
    # `git rev-parse` would give only the first of an octopus. This is a file whatever the ref format.
    if (file := git_dir / "MERGE_HEAD").is_file():
        return file.read_text(encoding="ascii").split()
    # The hook of a clean merge runs before MERGE_HEAD is written.
    named = (name[8:].lower() for name in environment if name.startswith("GITHEAD_"))
    return list(filter(git.commit_id, named))


def squashed_commit(git: Git, git_dir: Path) -> list[str]:
    """Return the commit that is being squashed, if one is."""
    file = git_dir / "SQUASH_MSG"
    text = file.read_text(encoding="ascii", errors="replace") if file.is_file() else ""
    named = re.findall(r"(?m)^commit ([0-9a-f]{40,64})$", text)[:1]
    # A squash that was given up leaves its message behind, so the index has to show that it is still on.
    return [commit for commit in named if git.commit_id(commit) and _is_being_squashed(git, commit)]


def _is_being_squashed(git: Git, commit: str) -> bool:
    staged = _changes(git, "diff-index", "--cached", "HEAD")
    theirs = _changes(git, "diff-tree", "-r", git.answer("merge-base", "HEAD", commit) or "HEAD", commit)
    # A conflict that was settled for our side leaves nothing else to show.
    settled = {record.partition("\t")[2] for record in git.records("ls-files", "-z", "--resolve-undo")}
    if settled and settled >= theirs.keys():
        from memtend.git.processes import is_within_an_amend

        return not is_within_an_amend()
    return any(_takes_in(git, staged[path], theirs[path]) for path in staged.keys() & theirs.keys())


def _takes_in(git: Git, staged: list[str], theirs: list[str]) -> bool:
    """Tell whether the staged change to a file is unmerged, is the other commit's, or has half its lines."""
    if not staged[1].strip("0") or staged[1] == theirs[1]:
        return True
    wanted = _added_lines(git, *theirs)
    return bool(wanted) and len(wanted & _added_lines(git, *staged)) * 2 >= len(wanted)


def _changes(git: Git, command: str, *arguments: str) -> dict[str, list[str]]:
    """Return each path's ids before and after. An unmerged path has none after."""
    records = git.records(command, "-z", "--raw", "--no-abbrev", "--no-renames", *arguments, "--")
    return {path: details.split()[2:4] for details, path in zip(records[::2], records[1::2], strict=True)}


def _added_lines(git: Git, before: str, after: str) -> set[bytes]:
    with suppress(UnreadableError):
        old, new = (
            set(git.blob(blob).splitlines()) if blob.strip("0") else set() for blob in (before, after)
        )
        return new - old
    return set()
