"""Makes trees and commits that no ref points at, without touching the index or the working tree."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from memtend.git.git import Git

_ANYONE = {"NAME": "memtend", "EMAIL": "agent@memtend.invalid"}
PATHS_ON_STDIN = ("--pathspec-from-file=-", "--pathspec-file-nul")


class StoredFile(NamedTuple):
    path: str
    mode: str
    blob: str


class Change(NamedTuple):
    old: StoredFile | None
    new: StoredFile | None


class Origin(NamedTuple):
    """Tells a file of the base from a new one that has taken its path."""

    path: str
    is_new: bool


def changed_files(git: Git, base: str, commit: str) -> dict[Origin, Change]:
    """Return the files that a commit added, changed, renamed or deleted since a base."""
    options = ("-r", "-z", "--raw", "--no-abbrev", "--find-renames", "--ignore-submodules=none")
    records, changes = iter(git.records("diff-tree", *options, base, commit)), {}
    for details in records:
        old_mode, new_mode, old_blob, new_blob, status = details[1:].split()
        old_path = next(records)
        new_path = next(records) if status.startswith("R") else old_path
        changes[Origin(old_path, status == "A")] = Change(
            None if status == "A" else StoredFile(old_path, old_mode, old_blob),
            None if status == "D" else StoredFile(new_path, new_mode, new_blob),
        )
    return changes


def stored(git: Git, path: str, content: bytes, like: str | None = None) -> StoredFile:
    """Store a file through git's filters for its path. It has the mode that it has in the commit `like`."""
    text = content.decode(errors="surrogateescape")
    blob = git.output("hash-object", "-w", "--stdin", f"--path={path}", stdin=text).strip()
    listing = git.output("ls-tree", like, "--", f":(literal){path}") if like else ""
    return StoredFile(path, listing.partition(" ")[0] or "100644", blob)


def tree_with(git: Git, commit: str, files: Mapping[str, StoredFile | None]) -> str:
    """Return a commit's tree with some files replaced, or with None deleted."""
    nothing = StoredFile("", "0", "0" * len(commit))
    ordered = sorted(files.items(), key=lambda item: item[1] is not None)
    entries = (f"{(file or nothing).mode} {(file or nothing).blob}\t{path}\0" for path, file in ordered)
    with _own_index(git, commit) as drafting:
        drafting.output("update-index", "-z", "--index-info", stdin="".join(entries))
        return drafting.output("write-tree").strip()


def tree_from_disk(git: Git, commit: str | None, paths: Iterable[str]) -> str:
    """Return a commit's tree with some files as the working tree has them."""
    with _own_index(git, commit) as drafting:
        drafting.output("add", "--all", "--force", *PATHS_ON_STDIN, stdin=as_pathspecs(paths))
        return drafting.output("write-tree").strip()


def commit_of(git: Git, tree: str, parents: Sequence[str], subject: str, *, may_sign: bool = True) -> str:
    options = [word for parent in parents for word in ("-p", parent)]
    if may_sign and git.answer("config", "--bool", "commit.gpgSign") == "true":
        options.append("--gpg-sign")
    return with_an_identity(git).required("commit-tree", tree, *options, "-m", subject).split()[-1]


def with_an_identity(git: Git) -> Git:
    """Return a git that can commit, although a new machine may not know its user's name."""
    if git.answer("var", "GIT_COMMITTER_IDENT") and git.answer("var", "GIT_AUTHOR_IDENT"):
        return git
    roles = ("AUTHOR", "COMMITTER")
    return git.with_variables(
        {f"GIT_{role}_{key}": value for role in roles for key, value in _ANYONE.items()}
    )


def as_pathspecs(paths: Iterable[str]) -> str:
    return "".join(f":(literal){path}\0" for path in paths)


@contextmanager
def _own_index(git: Git, commit: str | None) -> Iterator[Git]:
    with TemporaryDirectory(prefix="memtend-") as folder:
        drafting = git.with_variables({"GIT_INDEX_FILE": str(Path(folder, "index"))})
        drafting.output("-c", "core.splitIndex=false", "read-tree", commit or "--empty")
        yield drafting
