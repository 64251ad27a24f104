"""Every file that a history deleted. Finding them compares trees at each commit, so the answer is kept."""

from typing import Any, NamedTuple, Protocol

from memtend.git.commits import walk
from memtend.git.git import Git

_KEY = "history deletions"


class Store(Protocol):
    def kept(self, key: str) -> Any: ...

    def keep(self, key: str, value: Any) -> None: ...


class Deletions(NamedTuple):
    by_commits: dict[str, str]
    """Each path with the last commit that removed it."""
    by_merges: dict[str, str]
    repeated: list[str]
    """The paths that several commits removed."""


NO_DELETIONS = Deletions({}, {}, [])


def deletions_before(git: Git, tips: tuple[str, ...], store: Store | None) -> Deletions:
    if store is None or len(tips) > 1:
        return _read(git, *tips)
    known_tip, *known = store.kept(_KEY) or [None]
    if known_tip == tips[0]:
        return Deletions(*known)
    if known_tip and _is_straight(git, known_tip, tips[0]):
        deletions = _joined(Deletions(*known), _read(git, f"{known_tip}..{tips[0]}"))
    else:
        deletions = _read(git, *tips)
    store.keep(_KEY, [tips[0], *deletions])
    return deletions


def _is_straight(git: Git, start: str, tip: str) -> bool:
    """Past a merge, which of two deletions was the last depends on both sides."""
    parents = [each.parents for each in walk(git, [tip, f"^{start}"], "--ignore-missing")]
    return all(len(each) == 1 for each in parents) and parents[-1:] == [[start]]


def _joined(older: Deletions, newer: Deletions) -> Deletions:
    again = older.by_commits.keys() & newer.by_commits.keys()
    kept = {path: commit for path, commit in older.by_commits.items() if path not in again}
    return Deletions(
        newer.by_commits | kept, older.by_merges, sorted({*older.repeated, *newer.repeated, *again})
    )


def _read(git: Git, *revisions: str) -> Deletions:
    by_commits: dict[str, str] = {}
    by_merges: dict[str, str] = {}
    repeated = set()
    options = ("--diff-filter=D", "--no-renames", "--diff-merges=first-parent", "--name-only")
    for commit in walk(git, revisions, *options):
        into = by_merges if len(commit.parents) > 1 else by_commits
        for path in filter(None, commit.diff.split("\0")):
            if into.setdefault(path, commit.id) != commit.id and into is by_commits:
                repeated.add(path)
    return Deletions(by_commits, by_merges, sorted(repeated))
