"""Every file that a history deleted. Finding them compares trees at each commit, so the answer is kept."""

from typing import Any, NamedTuple, Protocol

from memtend.repo.git import Git

_KEY = "deletions"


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
    lineages = [
        each.split() for each in (git.answer("rev-list", "--parents", f"{start}..{tip}") or "").split("\n")
    ]
    return all(len(each) == 2 for each in lineages) and lineages[-1][1] == start


def _joined(older: Deletions, newer: Deletions) -> Deletions:
    again = older.by_commits.keys() & newer.by_commits.keys()
    kept = {path: commit for path, commit in older.by_commits.items() if path not in again}
    return Deletions(
        newer.by_commits | kept, older.by_merges, sorted({*older.repeated, *newer.repeated, *again})
    )


def _read(git: Git, *revisions: str) -> Deletions:
    options = ("--diff-filter=D", "--no-renames", "--diff-merges=first-parent", "--name-only", "-z")
    by_commits: dict[str, str] = {}
    by_merges: dict[str, str] = {}
    repeated = set()
    commit, into, follows_header = "", by_commits, False
    # A path cannot begin with a slash, so one marks each commit's header.
    for record in git.records("log", *options, "--format=/%H %P", *revisions, "--"):
        if record.startswith("/"):
            commit, *parents = record[1:].split()
            into, follows_header = by_merges if len(parents) > 1 else by_commits, True
            continue
        path, follows_header = record.removeprefix("\n") if follows_header else record, False
        if into.setdefault(path, commit) != commit and into is by_commits:
            repeated.add(path)
    return Deletions(by_commits, by_merges, sorted(repeated))
