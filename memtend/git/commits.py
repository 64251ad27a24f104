"""The one reader of git's history. Whatever asks about past commits goes through it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memtend.git.git import Git, as_lines
from memtend.git.snapshot import Node
from memtend.git.trees import node_of

FILES = ("--raw", "--no-abbrev", "--root")
"""The options that fill `Commit.changed_files`."""

_START = "\0/\x1f"
_FORMAT = "%x00/%x1f%H %at %ct %P%x1f%an%x1f%(trailers:key=Co-authored-by,valueonly,separator=%x1e)%x1f%s"
_PLAIN = ("-z", "--encoding=UTF-8", "--no-color", "--no-textconv", "--no-ext-diff", f"--format={_FORMAT}")


class ChangedFile(NamedTuple):
    path: str
    former_path: str
    """It differs from `path` after a rename."""
    nodes: list[Node | None]
    """What each parent had there, and last what the commit has."""


class Commit(NamedTuple):
    id: str
    parents: list[str]
    authored: int
    committed: int
    author: str
    coauthors: list[str]
    subject: str
    diff: str
    """What the walk's options made git print of the commit's changes."""

    def changed_files(self) -> Iterator[ChangedFile]:
        records = iter(self.diff.split("\0"))
        for record in filter(None, records):
            sides, fields = len(record) - len(record.lstrip(":")) + 1, record.lstrip(":").split()
            former = path = next(records)
            if sides == 2 and fields[-1].startswith("R"):
                path = next(records)
            pairs = zip(fields[:sides], fields[sides:], strict=False)
            yield ChangedFile(
                path, former, [node_of(mode, blob) if int(mode) else None for mode, blob in pairs]
            )


def walk(git: Git, revisions: Iterable[str], *options: str, paths: Iterable[str] = ()) -> Iterator[Commit]:
    """Yield commits as `git log` lists them. A path is taken literally, unless it has a pathspec's magic."""
    named = [path if path.startswith(":(") else f":(literal){path}" for path in paths if "\n" not in path]
    request = as_lines(revisions)
    log = request and git.output(
        "log", *_PLAIN, *options, "--stdin", stdin=request + as_lines(["--", *named])
    )
    for text in log.split(_START)[1:]:
        header, _, diff = text.partition("\0")
        numbers, author, coauthors, subject = header.split("\x1f", 3)
        commit, authored, committed, *parents = numbers.split()
        helpers = coauthors.split("\x1e") if coauthors else []
        yield Commit(
            commit,
            parents,
            int(authored),
            int(committed),
            author,
            helpers,
            subject,
            diff.lstrip("\n"),
        )


def reachable(git: Git, tips: Iterable[str], had: Iterable[str], *options: str) -> list[str]:
    """Return the ids of the commits that only the tips lead to. This clone may lack some of the others."""
    revisions = [*tips, *(f"^{commit}" for commit in had)]
    return git.output("rev-list", *options, "--ignore-missing", "--stdin", stdin=as_lines(revisions)).split()
