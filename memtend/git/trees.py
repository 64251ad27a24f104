"""Snapshots of a git repo: a commit, the index and the working tree."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain, repeat

from memtend.git.disk import Disk
from memtend.git.git import Git
from memtend.git.snapshot import Node, Snapshot, Source

_MAX_PATHSPECS = 20
_RAW_CHANGES = (
    "--cached",
    "-z",
    "--no-renames",
    "--no-abbrev",
    "--ignore-submodules=none",
    "--ita-invisible-in-index",
)
_EMPTY_BLOBS = {
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
}


def is_empty(object_id: str) -> bool:
    return object_id in _EMPTY_BLOBS


class _Listing(Mapping[str, Node]):
    """A mapping over git's listing, which makes a `Node` only for the paths that are asked for."""

    def __init__(self, details: dict[str, str]) -> None:
        self.details = details

    def __getitem__(self, path: str) -> Node:
        # The index lists a stage after the id, and a tree a type before it.
        mode, *others = self.details[path].split()
        return node_of(mode, max(others, key=len))

    def __contains__(self, path: object) -> bool:
        return path in self.details

    def __iter__(self) -> Iterator[str]:
        return iter(self.details)

    def __len__(self) -> int:
        return len(self.details)


class _ListedSnapshot(Snapshot):
    def __init__(self, git: Git, source: Source, details: dict[str, str], tips: tuple[str, ...]) -> None:
        super().__init__(source, _Listing(details), lambda _, node: git.blob(node.object_id), tips)
        self.details = details

    @cached_property
    def links_and_submodules(self) -> frozenset[str]:
        return _not_regular(self.details.items())

    def _may_differ(self, other: Snapshot) -> Iterable[str]:
        if isinstance(other, _ListedSnapshot):
            return {path for path, _ in self.details.items() ^ other.details.items()}
        return super()._may_differ(other)


def commit_snapshot(git: Git, commit: str) -> Snapshot:
    records = chain.from_iterable(git.batches("ls-tree", "-r", "-z", "--full-tree", commit))
    return _ListedSnapshot(git, "commit", _by_path(records), (commit,))


def index_and_head(git: Git, parents: tuple[str, ...]) -> tuple[Snapshot, Snapshot]:
    """Return the snapshots of the index and of HEAD."""
    # Undoing the staged changes is quicker than listing every file again.
    staged = git.begin("diff-index", *_RAW_CHANGES, parents[0], "--")
    index = index_snapshot(git, parents)
    return index, _before_changes(git, index, staged().split("\0")[:-1], parents[0])


def _before_changes(git: Git, index: _ListedSnapshot, records: list[str], commit: str) -> Snapshot:
    """Return a commit's snapshot, given the index and its raw differences from that commit."""
    details, paths = dict(index.details), records[1::2]
    for change, path in zip(records[::2], paths, strict=True):
        mode, _, object_id, _, status = change[1:].split()
        if status == "U":
            return commit_snapshot(git, commit)
        if status == "A":
            details.pop(path, None)
        else:
            details[path] = f"{mode} {object_id}"
    before = _ListedSnapshot(git, "commit", details, (commit,))
    before.links_and_submodules = _not_regular(
        (path, details[path]) for path in {*index.links_and_submodules, *paths} if path in details
    )
    index.note_differences(before, paths)
    return before


def index_snapshot(git: Git, parents: tuple[str, ...]) -> _ListedSnapshot:
    details = _index_details(git)
    # `git add -N` leaves an empty entry that no commit will hold.
    empty = {f"{mode} {blob} 0" for mode in ("100644", "100755", "120000") for blob in _EMPTY_BLOBS}
    if paths := [f":(literal){path}" for path, listed in details.items() if listed in empty]:
        among = paths if len(paths) <= _MAX_PATHSPECS else []
        for path in git.records("diff-files", "-z", "--name-only", "--diff-filter=A", "--", *among):
            details.pop(path, None)
    return _ListedSnapshot(git, "index", details, parents)


def worktree_snapshot(git: Git, disk: Disk, parents: tuple[str, ...]) -> Snapshot:
    """Return what `git add --all` would stage. Only files that differ from the index are read from disk."""
    differing = git.begin("ls-files", "-z", "--modified", "--others", "--exclude-standard")
    nodes = {}
    unverified, sparse = set(), set()
    for path, details in _index_details(git, "-v").items():
        tag, mode, object_id, _ = details.split()
        nodes[path] = node_of(mode, object_id)
        if tag != "H":
            unverified.add(path)
        if tag in "Ss":
            sparse.add(path)

    from_disk = set()
    for path in unverified.union(differing().split("\0")[:-1]):
        staged = nodes.get(path)
        if path.endswith("/"):
            nodes[path[:-1]] = Node("submodule", "")
        elif staged is not None and staged.kind == "submodule":
            continue
        elif found := disk.node(path):
            nodes[path] = found
            from_disk.add(path)
        elif path not in sparse:
            nodes.pop(path, None)

    def read(path: str, node: Node) -> bytes:
        if path in from_disk:
            return disk.read(path, node)
        # Asking git costs a round trip for each file, and the disk has the same bytes as a rule.
        return disk.unchanged(path, node) or git.blob(node.object_id)

    return Snapshot("worktree", dict(sorted(nodes.items())), read, parents)


def _index_details(git: Git, *options: str) -> dict[str, str]:
    """Return git's listing of each path in the index. For an unmerged path, it is that of our side."""
    details: dict[str, str] = {}
    listed = 0
    for records in git.batches("ls-files", "-z", "--stage", *options):
        details |= _by_path(records)
        listed += len(records)
    if len(details) < listed:
        records = git.records("ls-files", "-z", "--unmerged", *options)
        details |= _by_path(record for record in records if record.partition("\t")[0].endswith(" 2"))
    return details


def _by_path(records: Iterable[str]) -> dict[str, str]:
    return {path: details for details, _, path in map(str.partition, records, repeat("\t"))}


def _not_regular(listing: Iterable[tuple[str, str]]) -> frozenset[str]:
    """Return the symlinks and submodules in a listing."""
    # A regular file's mode begins with `10`.
    return frozenset([path for path, details in listing if details[1] != "0"])


def node_of(mode: str, object_id: str) -> Node:
    return Node("symlink" if mode == "120000" else "submodule" if mode == "160000" else "file", object_id)


def stored_files(git: Git, nodes: Mapping[str, Node | None], tips: tuple[str, ...] = ()) -> Snapshot:
    """Return some of a commit's files as a snapshot of their own."""
    present = {path: node for path, node in nodes.items() if node}
    return Snapshot("commit", present, lambda _, node: git.blob(node.object_id), tips)
