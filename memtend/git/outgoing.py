"""What a push would send: the commits that the remote lacks, with their new files and their messages."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memtend.git.commits import FILES, reachable, walk
from memtend.git.git import Git
from memtend.git.snapshot import Node, Snapshot
from memtend.git.trees import node_of, stored_files

_MAX_FORKS = 50


class Message(NamedTuple):
    owner: str
    """The commit or the tag, in words."""
    commit: str | None
    text: str


def commits_lacking(git: Git, tips: Iterable[str], had: Iterable[str]) -> list[str]:
    """Return the commits that only the tips lead to, the oldest first."""
    return reachable(git, tips, had, "--reverse", "--topo-order")


def fork_points(git: Git, tip: str, had: Iterable[str]) -> list[str]:
    """Return the newest of the commits at which a tip's history leaves what the remote has."""
    edge = boundary_commits(git, tip, had)
    return git.output("merge-base", "--independent", *edge).split() if len(edge) > 1 else edge


def first_adding(git: Git, tip: str, path: str) -> list[str]:
    """Return the commit that first had a file, if one did."""
    return [commit.id for commit in walk(git, [tip], "--diff-filter=A", "--no-renames", paths=[path])][-1:]


def past_adoption(git: Git, tip: str, base: str, config: str) -> str:
    """Return the commit before the config came, if it came between a base and a tip, and else the base."""
    if git.answer("rev-parse", "--verify", "--quiet", f"{base}:{config}"):
        return base
    parent = next((git.commit_id(f"{commit}^") for commit in first_adding(git, tip, config)), None)
    return parent if parent and not commits_lacking(git, [base], [parent]) else base


def boundary_commits(git: Git, tip: str, had: Iterable[str]) -> list[str]:
    """Return every commit at which a tip's history leaves what the remote has: the tip, if it has that."""
    walked = reachable(git, [tip], had, "--boundary")
    return [line[1:] for line in walked if line.startswith("-")][:_MAX_FORKS] if walked else [tip]


def new_files(git: Git, commits: Sequence[str]) -> Iterator[Snapshot]:
    """Yield, for each commit, only the files that neither its parents nor an earlier one had."""
    seen: set[tuple[str, Node | None]] = set()
    for commit in walk(git, commits, *FILES, "--no-walk=unsorted", "-c", "--no-renames"):
        files = {file.path: file.nodes[-1] for file in commit.changed_files()}
        if unseen := {path: node for path, node in files.items() if node and (path, node) not in seen}:
            seen.update(unseen.items())
            yield stored_files(git, unseen, (commit.id,))


def messages(git: Git, commits: Sequence[str], pushed_objects: Iterable[str]) -> Iterator[Message]:
    """Yield the messages of some commits, and those of the annotated tags among some objects."""
    for commit in commits:
        yield Message(f"commit {commit[:7]}", commit, _body(git.blob(commit)))
    for object_id in pushed_objects:
        while git.output("cat-file", "-t", object_id).strip() == "tag":
            tag = git.blob(object_id)
            header = dict(line.partition(" ")[::2] for line in _text(tag).partition("\n\n")[0].split("\n"))
            yield Message(f"tag {header['tag']}", None, _body(tag))
            object_id = header["object"]


def loose_files(git: Git, object_id: str) -> Snapshot:
    """Return what a tag holds that names a tree or a blob in place of a commit."""
    peeled = git.output("rev-parse", f"{object_id}^{{}}").strip()
    if git.output("cat-file", "-t", peeled).strip() == "blob":
        nodes = {f"blob {peeled[:7]}": Node("file", peeled)}
    else:
        listing = (record.split(maxsplit=3) for record in git.records("ls-tree", "-r", "-z", peeled))
        nodes = {path: node_of(mode, blob) for mode, _, blob, path in listing}
    return stored_files(git, nodes)


def _body(stored: bytes) -> str:
    return _text(stored).partition("\n\n")[2]


def _text(stored: bytes) -> str:
    return stored.decode(errors="replace")
