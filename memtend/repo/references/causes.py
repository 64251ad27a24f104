"""Why a reference leads nowhere, as far as the tree, the disk and git's history can tell."""

import posixpath
from collections.abc import Sequence
from functools import cache, cached_property
from heapq import nlargest
from typing import Literal, NamedTuple

from memtend.git.ignore_rules import IgnoreRules
from memtend.git.snapshot import leaves_tree
from memtend.parse.links import LINKS
from memtend.parse.paths import has_extension, is_note
from memtend.parse.references import Reference
from memtend.parse.text import nfc, shared_start
from memtend.repo.references.resolve import Resolver, candidates, grouped, tail, wiki_key, wiki_names
from memtend.repo.version import Version

Kind = Literal[
    "outside",  # The path leaves the repo.
    "dangling",  # It is a symlink to nothing.
    "form",  # A file has that name in another Unicode form.
    "case",  # A file has that name in another letter case.
    "unstaged",
    "ignored",
    "gone",  # Git had it, and it was deleted or renamed.
    "retitled",  # Until this change, a note's front matter had that name.
    "moved",  # The referring note was moved.
    "misplaced",  # Git never had it, but files of that name are elsewhere.
    "unknown",
]

_MAX_FORMER_PLACES = 5
_IN_EVERY_FOLDER = ("README.md", "SKILL.md", "index.md")


class Cause(NamedTuple):
    kind: Kind
    meant: str
    """The path that the reference spells."""
    actual: str = ""
    """Where the target is, if that is known."""
    commit: str = ""


class Causes:
    def __init__(self, version: Version, previous: Sequence[Version]) -> None:
        self._version, self._previous = version, previous
        self._snapshot, self._history = version.snapshot, version.history
        self._resolver = version.shared(Resolver)
        self._former_places = cache(self._find_former_places)
        self._content_before = cache(self._history.content_before)
        is_commit = self._snapshot.source == "commit"
        self._is_ignored = IgnoreRules(self._snapshot).ignore if is_commit else version.workspace.is_ignored

    def find(self, source: str, reference: Reference) -> Cause:
        """Return the cause, short of asking git about ignore rules and renames, which `confirm` does."""
        snapshot, history = self._snapshot, self._history
        paths = candidates(source, reference)
        if leaves_tree(paths[0]):
            return Cause("outside", paths[0])
        from_roots = self._resolver.other_readings(source, reference)
        paths = (*paths, *(path for path in from_roots if snapshot.locate(path) is None))
        for path in paths:
            if path in snapshot.nodes:
                return Cause("dangling", path)
            if (twin := self._resolver.twin(path)) and reference.syntax != "wikilink":
                return Cause("form" if nfc(twin) == nfc(path) else "case", path, twin)
        if snapshot.source == "index" and (reference.syntax != "code" or is_note(reference.path)):
            for path in filter(self._version.workspace.is_on_disk, paths):
                return Cause("unstaged", path)
        for path in [*paths, *self._deleted_namesakes(source, reference)]:
            if (commit := history.removed_in(path)) is not None:
                return Cause("gone", path, commit=commit)
        if reference.syntax == "wikilink" and (note := self._formerly_named.get(wiki_key(reference.path))):
            commit = history.removed_in(note)
            return Cause("retitled", paths[0], note) if commit is None else Cause("gone", note, commit=commit)
        if reference.syntax == "code":
            in_known_folder = (path for path in paths if posixpath.dirname(path) in snapshot.folders)
            return Cause("unknown", next(in_known_folder, paths[-1]))
        return self._moved_source(source, reference) or self._misplaced(paths[0], reference)

    def confirm(self, cause: Cause, source: str, reference: Reference) -> Cause:
        """Add where git's renames took the target, or say that git ignores it."""
        if cause.kind == "gone" and (rename := self._history.rename_of(cause.meant)):
            return cause._replace(actual=rename.path, commit=rename.commit)
        if cause.kind in ("gone", "unstaged", "unknown") and reference.syntax != "wikilink":
            slash = "/" if reference.path.endswith("/") else ""
            from_roots = self._resolver.other_readings(source, reference)
            for path in dict.fromkeys([cause.meant, candidates(source, reference)[-1], *from_roots]):
                if self._is_ignored(path + slash):
                    return Cause("ignored", path)
        elif cause.kind == "unstaged" and self._is_ignored(cause.meant):
            return Cause("ignored", cause.meant)
        return cause

    def was_written_before(self, gone: Cause, source: str, reference: Reference) -> bool:
        """Tell whether a reference's line was there while its target was, if perhaps in another folder."""
        line = self._version.text(source).lines[reference.line - 1].strip()
        places = [source, *self._former_places(source)]
        # In a merge, one side can have written the line while the other deleted the target.
        having = (earlier for earlier in self._previous if earlier.snapshot.locate(gone.meant) is not None)
        texts = (
            earlier.text(path) for earlier in having for path in places if earlier.snapshot.is_file(path)
        )
        return any(line in text.content for text in texts) or any(
            line.encode() in (self._content_before(gone.commit, path) or b"") for path in places
        )

    def _deleted_namesakes(self, source: str, reference: Reference) -> list[str]:
        if reference.syntax != "wikilink":
            return []
        named = self._deleted_by_name.get(wiki_key(posixpath.basename(tail(reference.path))), [])
        return [path for path in named if wiki_names(source, reference, path)]

    def _moved_source(self, source: str, reference: Reference) -> Cause | None:
        """Find a link that held until its own note was moved."""
        history = self._history
        for former in self._former_places(source):
            for path in candidates(former, reference):
                exists = self._snapshot.locate(path) is not None
                if (exists or path in history.deleted) and (move := history.rename_of(former)):
                    rename = None if exists else history.rename_of(path)
                    if move.path == source and (exists or rename):
                        return Cause("moved", path, rename.path if rename else path, move.commit)
        return None

    def _find_former_places(self, source: str) -> list[str]:
        """Return the few deleted files of the same name whose paths end most like this one."""
        namesakes = self._deleted_by_name.get(wiki_key(posixpath.basename(source)), [])
        backwards = source[::-1]
        return nlargest(_MAX_FORMER_PLACES, namesakes, lambda path: shared_start(backwards, path[::-1]))

    def _misplaced(self, meant: str, reference: Reference) -> Cause:
        resolver, path = self._resolver, tail(reference.path).replace("\\", "/")
        name = posixpath.basename(path)
        if reference.syntax == "wikilink":
            elsewhere = [
                namesake for namesake in resolver.namesakes(name) if namesake in self._snapshot.nodes
            ]
        elif reference.syntax in LINKS and not has_extension(path):
            elsewhere = resolver.ending_with(f"{path}.md") or resolver.ending_with(path)
        else:
            elsewhere = resolver.ending_with(path)
            if not elsewhere and name not in _IN_EVERY_FOLDER:
                elsewhere = resolver.ending_with(name)
        if not elsewhere:
            return Cause("unknown", meant)
        return Cause("misplaced", meant, elsewhere[0] if len(elsewhere) == 1 else "")

    @cached_property
    def _formerly_named(self) -> dict[str, str]:
        """The notes that this change edits or deletes, by the names that their front matter gave them."""
        return {
            wiki_key(name): path
            for earlier in self._previous
            for path in self._snapshot.differences(earlier.snapshot)
            if is_note(path) and earlier.snapshot.is_file(path)
            for name in earlier.document(path).names
        }

    @cached_property
    def _deleted_by_name(self) -> dict[str, list[str]]:
        return grouped((wiki_key(posixpath.basename(path)), path) for path in self._history.deleted)
