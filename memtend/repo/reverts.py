"""The lines that a true revert took out. It is known by its content, whatever its message says."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from memtend.git.commits import FILES, walk
from memtend.git.git import Git
from memtend.repo.version import Version

_MOST_COMMITS = "-200"
_PATCH = ("-U0", "--no-renames", "--diff-merges=first-parent")

_Patch = dict[str, tuple[Counter[str], Counter[str]]]
"""By file, the lines that a commit took out and those that it put in."""


def reverted_lines(version: Version, earlier: Version) -> set[str]:
    """Return the lines, stripped, that reverts have taken out since an earlier version."""
    return version.shared(_reverted_since, earlier)


def _reverted_since(version: Version, earlier: Version) -> set[str]:
    git, since = version.workspace.git, [f"^{tip}" for tip in earlier.snapshot.tips]
    if git is None:
        return set()
    commits = walk(
        git, [*version.snapshot.tips, *since], _MOST_COMMITS, "--no-merges", "--no-renames", *FILES
    )
    lines = {
        line
        for commit in commits
        if commit.parents and any(file.nodes[0] for file in commit.changed_files())
        for line in _if_a_revert(git, commit.id, [file.path for file in commit.changed_files()])
    }
    # Before it is committed, only git's own note tells a revert from an overwrite by an older copy.
    if version.snapshot.source != "commit" and (reverted := git.commit_id("REVERT_HEAD")):
        lines.update(line for _, added in next(_patches(git, reverted, "-1")).values() for line in added)
    return lines


def _if_a_revert(git: Git, commit: str, paths: list[str]) -> list[str]:
    """Return the lines that a commit took out, if it does just the opposite of an earlier one."""
    patch = next(_patches(git, commit, "-1"))
    opposite = {file: (added, removed) for file, (removed, added) in patch.items()}
    lines = [line for removed, _ in patch.values() for line in removed]
    earlier = _patches(git, f"{commit}^", _MOST_COMMITS, "--min-parents=1", "--full-diff", paths=paths)
    return lines if lines and opposite in earlier else []


def _patches(git: Git, start: str, *options: str, paths: Sequence[str] = ()) -> Iterator[_Patch]:
    for commit in walk(git, [start], *_PATCH, *options, paths=paths):
        patch: _Patch = {}
        for file in re.split(r"(?m)^diff --git ", commit.diff)[1:]:
            lines = file.partition("\n@@")[2].split("\n")
            removed, added = (
                Counter(filter(None, (line[1:].strip("\ufeff \t\r") for line in lines if line[:1] == sign)))
                for sign in "-+"
            )
            patch[file.partition("\n")[0]] = removed - added, added - removed
        yield patch
