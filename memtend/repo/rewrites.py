"""The commits that a rebase, an amend or a reset has left behind since this clone last pushed."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from memtend.repo.commits import Commit, reachable, walk
from memtend.repo.git import Git

_BRANCHES = 20
_STEPS = 500
_PUSHES = 20


class Abandoned(NamedTuple):
    commit: str
    is_amended: bool
    """It was taken back on purpose, and what it said may have been corrected."""


def abandoned_commits(git: Git, tip: str) -> list[Abandoned]:
    """Look at each branch that a tip holds, the newest step first."""
    tracking = git.output("for-each-ref", "--format=%(refname)", "refs/remotes/").split()
    pushed = [
        each.id for each in walk(git, tracking, "--walk-reflogs", "--grep-reflog=by push", f"-{_PUSHES}")
    ]
    options = ("--format=%(refname)", "--sort=-committerdate", f"--count={_BRANCHES}", "--merged", tip)
    branches = git.output("for-each-ref", *options, "refs/heads/").split()
    steps = [each for branch in branches for each in _since_a_push(git, branch, pushed)]
    gone = set(reachable(git, (older.id for _, older in steps), [tip])) if steps else set()
    found = (
        Abandoned(older.id, newer.reflog.startswith(("commit (amend)", "reset")))
        for newer, older in steps
        if older.id in gone and older.id not in newer.parents
    )
    return list(dict.fromkeys(found))


def _since_a_push(git: Git, branch: str, pushed: list[str]) -> Iterator[tuple[Commit, Commit]]:
    """A branch that went back to a pushed commit has that twice in its log."""
    log = list(walk(git, [branch], "--walk-reflogs", f"-{_STEPS}"))
    ids = [each.id for each in log]
    unpushed = set(reachable(git, ids, pushed)) if pushed and ids else set(ids)
    for place, (newer, older) in enumerate(pairwise(log)):
        if newer.id not in unpushed and not (newer.id == pushed[0] and newer.id in ids[place + 1 :]):
            return
        yield newer, older
