"""When things happened: a history's first commit, a line's last change, the commit that stood on a day."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memtend.git.commits import Commit, walk
from memtend.git.git import Git, GitError
from memtend.model.regex import regex

_BLAMED = regex(r"^author-time (\d+)\n(?:[^\t].*\n)*\t\ufeff?(.*)", re.MULTILINE)


class Moment(NamedTuple):
    commit: str
    timestamp: int


class Timeline:
    """It goes by authors' times where a rebase should not make things young. A new repo has no times."""

    def __init__(self, git: Git | None, tips: tuple[str, ...]) -> None:
        self._git = git if tips else None
        self._tips = tips

    def start(self) -> int | None:
        return min((each.authored for each in self._walk(self._tips, "--max-parents=0")), default=None)

    def last_changes(self, path: str) -> dict[str, int] | None:
        """Map a file's committed lines, stripped, to when their words last changed, if git can say."""
        if self._git is None:
            return {}
        options = ("--line-porcelain", "-w", "-M", "--no-textconv", "--ignore-revs-file=")
        blame = self._git.answer("blame", *options, self._tips[0], "--", path) or ""
        if not blame and self._git.answer("ls-tree", self._tips[0], "--", path):
            return None
        by_age = sorted((int(time), lines) for time, lines in _BLAMED.findall(blame))
        return {line.strip(): time for time, lines in by_age for line in lines.split("\r")}

    def since_last_change(self, path: str, folder: str) -> tuple[int, list[int]]:
        """Return when a file was last changed, and when each later commit changed a folder."""
        last = next(iter(self._walk(self._tips[:1], "--max-count=1", paths=[path])), None)
        if last is None:
            return 0, []
        later = self._walk([self._tips[0], f"^{last.id}"], "--no-merges", paths=[folder] * bool(folder))
        return last.authored, [each.authored for each in later if each.authored > last.authored]

    def commits_touching(self, paths: list[str]) -> list[str]:
        """Return them the newest first."""
        return [each.id for each in self._walk(self._tips, "--topo-order", paths=paths)]

    def lines_taken_out(self, paths: list[str], last: int = -1) -> dict[str, list[int]]:
        """Return, for each file, how many lines each of the commits that changed it removed."""
        removed: dict[str, list[int]] = {}
        options = ("--no-merges", "--no-renames", "--numstat", f"--max-count={last}")
        for commit in self._walk(self._tips, *options, paths=paths) if paths else ():
            for path, count in commit.lines_taken_out().items():
                removed.setdefault(path, []).append(count)
        return removed

    def main_line(self) -> list[Moment]:
        """Return the first-parent commits, the newest first."""
        return [Moment(each.id, each.committed) for each in self._walk(self._tips[:1], "--first-parent")]

    def _walk(self, tips: Sequence[str], *options: str, paths: Sequence[str] = ()) -> list[Commit]:
        try:
            return list(walk(self._git, tips, *options, paths=paths)) if self._git else []
        except GitError:
            return []
