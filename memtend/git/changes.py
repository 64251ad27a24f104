"""What each commit changed, newest first, and before them what is not committed yet."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from memtend.git.commits import FILES, walk
from memtend.git.git import Git
from memtend.git.snapshot import Node, Snapshot
from memtend.git.trees import stored_files


class Step(NamedTuple):
    commit: str
    """Empty for the working tree."""
    timestamp: int
    author: str
    subject: str
    parents: tuple[Snapshot, ...]
    """Of the changed files only, as each parent had them."""
    after: Snapshot
    renames: Mapping[str, str]
    """From the new path to the old."""


def committed_steps(git: Git, tip: str, paths: Sequence[str] = ()) -> Iterator[Step]:
    """A merge counts only for the files that differ from all its parents."""
    # Telling a rename with an edit needs contents that a partial clone may lack.
    options = (*FILES, "--topo-order", "--full-history", "-c", "-M100%" if git.is_filtered() else "-M")
    for commit in walk(git, [tip], *options, paths=paths):
        files = list(commit.changed_files())
        parents = tuple(
            stored_files(git, {each.former_path: each.nodes[side] for each in files})
            for side in range(max(len(commit.parents), 1))
        )
        after = stored_files(git, {each.path: each.nodes[-1] for each in files})
        renames = {each.path: each.former_path for each in files if each.path != each.former_path}
        yield Step(
            commit.id,
            commit.authored,
            commit.author,
            commit.subject,
            parents,
            after,
            renames,
        )


def uncommitted_step(head: Snapshot, worktree: Snapshot, renames: Mapping[str, str]) -> Step:
    before, after = (
        Snapshot(
            "commit",
            {path: each.nodes[path] for path in worktree.differences(head) if path in each.nodes},
            partial(_read, each),
        )
        for each in (head, worktree)
    )
    return Step("", 0, "", "", (before,), after, renames)


def _read(snapshot: Snapshot, path: str, _: Node) -> bytes:
    return snapshot.read(path)
