"""What a gate has to judge: the changed files, and those that point at what has changed."""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from zlib import crc32

from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.git.snapshot import ancestors
from memtend.model.errors import UnreadableError
from memtend.parse.document import NO_DOCUMENT, Document
from memtend.parse.file_kinds import format_of
from memtend.parse.paths import without_position
from memtend.repo.references.link_roots import LinkRoots
from memtend.repo.references.resolve import Resolver, wiki_key
from memtend.repo.version import Version

_LEAKS, _SILENCES = "leaks", "silences"


def narrowed_to_the_change(check: Check, rules: Sequence[Rule]) -> Check:
    """Return a check that finds the same new problems, and the old leaks. `rules` are all that there are."""
    version, changed, affected = check.version, set[str](), set[str]()
    for base in check.base_versions:
        paths = version.snapshot.differences(base.snapshot)
        if any(not side.snapshot.links_and_submodules.isdisjoint(paths) for side in (version, base)):
            # A symlink can change where any path leads.
            return check
        changed.update(paths)
        affected.update(_affected_by(paths, version, base))
    watched = _watched_files(check, [rule for rule in rules if rule.finds_leaks])
    # A comment that silences a rule is out of date once anything, anywhere, has mended the problem.
    silencing = {path for path, why in watched.items() if _SILENCES in why}
    return check._replace(
        only=frozenset(changed | affected | silencing),
        is_at_a_gate=True,
        leaking=frozenset(path for path, why in watched.items() if _LEAKS in why),
        old_lines={path: lines for path in changed - affected if (lines := _lines_kept(check, path))},
    )


def _affected_by(changed: Sequence[str], version: Version, base: Version) -> Iterator[str]:
    """Yield the files that may have a new problem because other files have changed."""
    snapshot = version.snapshot
    yield from version.roles.files_unlike(base.roles, changed)
    if folders := LinkRoots(snapshot).folders_unlike(LinkRoots(base.snapshot), changed):
        yield from (path for path in snapshot.nodes if posixpath.dirname(path) in folders)
    notes = [path for path in changed if format_of(path) == "markdown" and snapshot.is_file(path)]
    if any(reference.syntax == "import" for path in notes for reference in version.references(path)):
        yield from version.shared(Resolver).importers - base.shared(Resolver).importers
    if names := {_name_of(name) for path in changed for name in _names_altered(path, version, base)}:
        names.update(map(_name_of, snapshot.links_and_submodules))
        for path, mentioned in _names_mentioned(version).items():
            if not names.isdisjoint(mentioned.split("\0")):
                yield path


def _names_altered(path: str, version: Version, base: Version) -> Iterator[str]:
    """Yield the names which, after a change to one path, may lead elsewhere or lack a heading."""
    now, then = _note_at(version, path), _note_at(base, path)
    if (path in version.snapshot.nodes) != (path in base.snapshot.nodes):
        yield from (path, *now.names, *then.names)
        for folder in ancestors(path):
            if (folder in version.snapshot.folders) != (folder in base.snapshot.folders):
                yield folder
    elif (
        now.names != then.names
        or now.format != then.format
        or set(then.anchors or ()) - set(now.anchors or ())
    ):
        yield from (path, *now.names, *then.names)


def _note_at(version: Version, path: str) -> Document:
    is_a_note = format_of(path) == "markdown" and version.snapshot.is_file(path)
    return version.document(path) if is_a_note else NO_DOCUMENT


def _names_mentioned(version: Version) -> dict[str, str]:
    """Return, by file, the checksums of the names that it refers to."""

    def names_in(path: str) -> str:
        targets = [reference.path for reference in version.references(path) if reference.path]
        # How a loose link is read depends on whether a note of the same name has left the root.
        own = [path] if targets else []
        return "\0".join({*map(_name_of, (*targets, *map(without_position, targets), *own))})

    config = version.config
    paths = (
        path
        for path in version.files
        if format_of(path) in ("markdown", "jsonl") or (config.collections and config.collections_of(path))
    )
    return version.reader.by_file(
        f"mentions {version.workspace.last_fetch}",
        version.snapshot,
        paths,
        lambda changed: {path: names_in(path) for path in version.workspace.progress(changed, "files")},
    )


def _name_of(path: str) -> str:
    """Return a checksum of a path's last part, in the form in which a wikilink would match it."""
    # It is cached, and a name can hold a leak. Two names with one checksum only widen the scope.
    name = wiki_key(posixpath.basename(posixpath.normpath(path.replace("\\", "/"))))
    return format(crc32(name.encode(errors="surrogatepass")) >> 8, "x")


def _watched_files(check: Check, for_leaks: Sequence[Rule]) -> dict[str, str]:
    """Return the files that leak or have a comment that silences a rule, each with which of the two."""
    # What cannot be read here is not the change's doing, and a copy of the version keeps it off `skipped`.
    version = check.version.at(check.version.snapshot)

    def why_watched(path: str) -> str:
        file = File(check._replace(version=version), path)
        found = (
            outcome
            for rule in for_leaks
            if rule.in_file and file.role in rule.roles
            for outcome in rule.in_file(file)
        )
        reasons = [_LEAKS] if any(isinstance(outcome, Problem) for outcome in found) else []
        if file.scan.addresses_memtend and file.document.directives:
            reasons.append(_SILENCES)
        return " ".join(reasons)

    return version.reader.by_file(
        f"watched {version.config.identity} {version.workspace.last_fetch}",
        version.snapshot,
        filter(version.snapshot.is_file, version.snapshot.nodes),
        lambda changed: {path: why_watched(path) for path in version.workspace.progress(changed, "files")},
    )


def _lines_kept(check: Check, path: str) -> int:
    """Return how many rows a log had in the only base, if it has only been appended to since."""
    snapshot, (base, *others) = check.version.snapshot, check.bases
    if format_of(path) == "jsonl" and not others and snapshot.is_file(path) and base.is_file(path):
        with suppress(UnreadableError):
            before = base.read(path)
            if before.endswith((b"}\n", b"}\r\n")) and snapshot.read(path).startswith(before):
                return len(before.splitlines())
    return 0
