"""The commits that a rebase, an amend or a reset has left behind since their branch was last pushed."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from memtend.git.commits import reachable
from memtend.git.git import Git, as_lines

_BRANCHES = 20
_STEPS = 500
_PUSHES = 20


class Abandoned(NamedTuple):
    commit: str
    is_amended: bool
    """It was taken back on purpose, and what it said may have been corrected."""
    onto: str | None = None
    """The commit that a rebase put the branch on."""


class Move(NamedTuple):
    commit: str
    time: int
    reason: str

    @property
    def onto(self) -> str | None:
        return match[1] if (match := re.search(r" onto ([0-9a-f]{40,64})$", self.reason)) else None

    @property
    def makes_its_commit(self) -> bool:
        return not (re.match(r"reset|checkout|.*\(start\)", self.reason) or self.onto == self.commit)


def abandoned_commits(git: Git, tip: str) -> list[Abandoned]:
    """Return what was left behind on each branch that a tip holds, the newest first."""
    tracking = git.output("for-each-ref", "--format=%(refname)", "refs/remotes/").split()
    pushes = reflog(git, tracking, "--grep-reflog=by push", f"-{_PUSHES}")
    options = ("--format=%(refname)", "--sort=-committerdate", f"--count={_BRANCHES}", "--merged", tip)
    found = []
    for branch in git.output("for-each-ref", *options, "refs/heads/").split():
        moves = reflog(git, [branch], f"-{_STEPS}")
        gone = set(reachable(git, (move.commit for move in moves), [tip]))
        for newer, older in pairwise(_since_a_push(git, moves, pushes) if gone else ()):
            if older.commit in gone and not re.match("commit(?! .amend)|cherry-pick|revert", newer.reason):
                is_amended = newer.reason.startswith(("commit (amend)", "reset"))
                found.append(Abandoned(older.commit, is_amended, newer.onto))
    return list(dict.fromkeys([*found, *_off_any_branch(git, tip, pushes)]))


def _off_any_branch(git: Git, tip: str, pushes: list[Move]) -> Iterator[Abandoned]:
    """Yield what a rebase left behind on a detached HEAD, or on a branch that has since been deleted."""
    moves = reflog(git, ["HEAD"], f"-{_STEPS}")
    moves = _since_a_push(git, moves, pushes) if any("(start)" in move.reason for move in moves) else []
    for place, (start, older) in enumerate(pairwise(moves)):
        if "(start)" not in start.reason:
            continue
        steps = takewhile(
            lambda move: not re.match(r"checkout|.*\(start\)", move.reason), reversed(moves[:place])
        )
        later = [start, *steps]
        end = next((move for move in later if re.search(r"\((?:finish|abort)\)", move.reason)), later[-1])
        is_sent = "(abort)" not in end.reason and not reachable(git, [end.commit], [tip], "-1")
        if (
            is_sent
            and not git.output(
                "for-each-ref", "--count=1", "--contains", older.commit, "refs/heads/", "refs/remotes/"
            )
            and reachable(git, [older.commit], [tip], "-1")
        ):
            yield Abandoned(older.commit, False, start.commit)


def _since_a_push(git: Git, moves: list[Move], pushes: list[Move]) -> list[Move]:
    """Cut a branch's moves off at the last one that a push took along. Within a second, the ids decide."""
    for push in sorted(pushes, key=lambda push: -push.time):
        for place, move in enumerate(moves):
            is_pushed = move.commit == push.commit and move.time == push.time and move.makes_its_commit
            if is_pushed or (
                move.time < push.time and not reachable(git, [move.commit], [push.commit], "-1")
            ):
                return moves[: place + 1]
            if move.time < push.time:
                break
    return moves


def reflog(git: Git, refs: list[str], *options: str) -> list[Move]:
    """Return where some refs have been, the newest first."""
    command = ("log", "--walk-reflogs", "--date=unix", "--format=%H %gd %gs", *options, "--stdin")
    log = git.output(*command, stdin=as_lines(refs)) if refs else ""
    found = re.findall(r"(?m)^(\w+) \S*@\{(\d+)\} (.*)", log)
    return [Move(commit, int(time), reason) for commit, time, reason in found]
