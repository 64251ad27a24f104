"""Why a reference leads nowhere, as far as the tree, the disk and git's history can tell."""

import posixpath
from collections.abc import Sequence
from functools import cache, cached_property
from heapq import nlargest
from posixpath import commonprefix
from typing import Literal, NamedTuple

from memtend.engine.check import Check
from memtend.git.ignore_rules import IgnoreRules
from memtend.git.snapshot import leaves_tree
from memtend.parse.paths import has_extension, is_note
from memtend.parse.references import Reference
from memtend.parse.text import nfc
from memtend.repo.references.resolve import LINKS, Resolver, candidates, grouped, tail, wiki_key, wiki_names

Kind = Literal[
    "outside",
    "dangling",
    "form",
    "case",
    "unstaged",
    "ignored",
    "gone",
    "moved",
    "misplaced",
    "namesake",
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
    def __init__(self, check: Check) -> None:
        self._check = check
        self._resolver = check.version.shared(Resolver)
        self._former_places = cache(self._find_former_places)
        is_commit = check.version.snapshot.source == "commit"
        self._is_ignored = (
            IgnoreRules(check.version.snapshot).ignore if is_commit else check.version.workspace.is_ignored
        )

    def find(self, source: str, reference: Reference) -> Cause:
        """Give the cause, short of asking git about ignore rules and renames, which `confirm` does."""
        check = self._check
        paths = candidates(source, reference)
        if leaves_tree(paths[0]):
            return Cause("outside", paths[0])
        others = self._resolver.other_readings(source, reference)
        paths = (*paths, *(each for each in others if check.version.snapshot.locate(each) is None))
        for path in paths:
            if path in check.version.snapshot.nodes:
                return Cause("dangling", path)
            if (twin := self._resolver.twin(path)) and reference.syntax != "wikilink":
                return Cause("form" if nfc(twin) == nfc(path) else "case", path, twin)
        claims_much = reference.syntax != "code" or is_note(reference.path)
        if check.version.snapshot.source == "index" and claims_much:
            for path in filter(check.version.workspace.lies_on_disk, paths):
                return Cause("unstaged", path)
        for path in [*paths, *self._deleted_namesakes(source, reference)]:
            if (commit := check.version.history.removed_in(path)) is not None:
                return Cause("gone", path, commit=commit)
        if reference.syntax == "wikilink" and (note := self._formerly_named.get(wiki_key(reference.path))):
            commit = check.version.history.removed_in(note)
            return (
                Cause("misplaced", paths[0], note) if commit is None else Cause("gone", note, commit=commit)
            )
        if reference.syntax == "code":
            return Cause("unknown", self._in_known_folder(paths))
        return self._moved_source(source, reference) or self._misplaced(paths, reference)

    def confirm(self, cause: Cause, source: str, reference: Reference) -> Cause:
        if cause.kind == "gone" and (rename := self._check.version.history.rename_of(cause.meant)):
            return cause._replace(actual=rename.path, commit=rename.commit)
        if cause.kind in ("gone", "unstaged", "unknown") and reference.syntax != "wikilink":
            slash = "/" if reference.path.endswith("/") else ""
            for path in dict.fromkeys(
                [
                    cause.meant,
                    *candidates(source, reference)[-1:],
                    *self._resolver.other_readings(source, reference),
                ]
            ):
                if self._is_ignored(path + slash):
                    return Cause("ignored", path)
        elif cause.kind == "unstaged" and self._is_ignored(cause.meant):
            return Cause("ignored", cause.meant)
        return cause

    def _in_known_folder(self, paths: Sequence[str]) -> str:
        folders = self._check.version.snapshot.folders
        return next((path for path in paths if posixpath.dirname(path) in folders), paths[-1])

    def _deleted_namesakes(self, source: str, reference: Reference) -> list[str]:
        if reference.syntax != "wikilink":
            return []
        named = self._deleted_by_name.get(wiki_key(posixpath.basename(tail(reference.path))), [])
        return [path for path in named if wiki_names(source, reference, path)]

    def _moved_source(self, source: str, reference: Reference) -> Cause | None:
        """Find a link that held until its own note was moved."""
        history = self._check.version.history
        for former in self._former_places(source):
            for path in candidates(former, reference):
                exists = self._check.version.snapshot.locate(path) is not None
                if (exists or path in history.deleted) and (move := history.rename_of(former)):
                    rename = None if exists else history.rename_of(path)
                    if move.path == source and (exists or rename):
                        return Cause("moved", path, rename.path if rename else path, move.commit)
        return None

    def _find_former_places(self, source: str) -> list[str]:
        """Of thousands of deleted `SKILL.md`, take those whose path ends most like this one's."""
        namesakes = self._deleted_by_name.get(wiki_key(posixpath.basename(source)), [])
        backwards = source[::-1]
        return nlargest(
            _MAX_FORMER_PLACES, namesakes, lambda path: len(commonprefix([backwards, path[::-1]]))
        )

    def _misplaced(self, paths: Sequence[str], reference: Reference) -> Cause:
        meant, path = paths[0], tail(reference.path).replace("\\", "/")
        kind: Kind = "misplaced"
        if reference.syntax == "wikilink":
            named = [
                each for each in self._resolver.namesakes(path) if each in self._check.version.snapshot.nodes
            ]
            near = [each for each in named if any(_is_one_slip(one, each, "/" in path) for one in paths)]
            kind, elsewhere = ("misplaced", near) if near else ("namesake", named)
        elif reference.syntax in LINKS and not has_extension(path):
            elsewhere = self._resolver.ending_with(f"{path}.md") or self._resolver.ending_with(path)
        else:
            name = posixpath.basename(path)
            elsewhere = self._resolver.ending_with(path)
            elsewhere = elsewhere or ([] if name in _IN_EVERY_FOLDER else self._resolver.ending_with(name))
        if not elsewhere:
            return Cause("unknown", meant)
        return Cause(kind, meant, elsewhere[0] if len(elsewhere) == 1 else "")

    @cached_property
    def _formerly_named(self) -> dict[str, str]:
        """The notes that this change edits or deletes, by the names that their front matter gave them."""
        return {
            wiki_key(name): path
            for earlier in self._check.previous
            for path in self._check.version.snapshot.differences(earlier.snapshot)
            if is_note(path) and earlier.snapshot.is_file(path)
            for name in earlier.document(path).names
        }

    @cached_property
    def _deleted_by_name(self) -> dict[str, list[str]]:
        return grouped(
            (wiki_key(posixpath.basename(path)), path) for path in self._check.version.history.deleted
        )


def _is_one_slip(meant: str, actual: str, names_folder: bool) -> bool:
    """Tell whether a path has one folder too many or too few, or names the wrong one as the file's own."""
    shorter, longer = sorted((wiki_key(each).split("/")[:-1] for each in (meant, actual)), key=len)
    if len(shorter) == len(longer):
        return names_folder and shorter[:-1] == longer[:-1]
    return any(longer[:index] + longer[index + 1 :] == shorter for index in range(len(longer)))
