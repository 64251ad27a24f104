"""Where a reference leads. Each syntax has its own way of naming a file."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, cached_property, lru_cache, partial

from memtend.agents.imports import files_with_live_imports
from memtend.git.snapshot import ancestors, join, leaves_tree
from memtend.model.regex import regex
from memtend.parse.file_kinds import format_of
from memtend.parse.links import LINKS, Syntax
from memtend.parse.mentions import is_import_shaped
from memtend.parse.paths import is_note, without_position
from memtend.parse.references import Reference
from memtend.parse.text import nfc, shared_start
from memtend.repo.references.anchors import Anchors
from memtend.repo.references.link_roots import LinkRoots
from memtend.repo.version import Version

_STEPS = ("./", "../")
_UP_OR_HERE = regex(r"^(?:\.{0,2}/)+")
_VIEWER_FRAGMENT = regex(r"L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|top|readme|:~:.*|(?:user-content-)?fn.*|[/!].*")


class Resolver:
    def __init__(self, version: Version) -> None:
        self._version = version
        self._snapshot = version.snapshot
        self.ending_with = cache(self._find_endings)
        self.link_roots = LinkRoots(version.snapshot)
        self._by_name = cache(self._group_by_name)
        self._anchors = cache(lambda path: Anchors(version.document(path).anchors or ()))
        self._has_anchors = cache(
            lambda path: format_of(path) == "markdown" and version.document(path).anchors is not None
        )
        self._targets: dict[tuple[str, str, str], str | None] = {}

    def references(self, source: str) -> list[Reference]:
        """Return a file's references, without the `@words` that no agent takes for imports."""
        return [reference for reference in self._version.references(source) if self.counts(source, reference)]

    def counts(self, source: str, reference: Reference) -> bool:
        """Tell a reference from an `@word` that no agent takes for an import."""
        return reference.syntax != "import" or (is_import_shaped(reference.path) and source in self.importers)

    def targets_in(self, source: str) -> set[str]:
        """Return all that a file leads to."""
        return set(filter(None, (self.target(source, reference) for reference in self.references(source))))

    def target(self, source: str, reference: Reference) -> str | None:
        if not reference.path:
            return source
        # The notes of one folder refer to much the same things.
        key = source.rpartition("/")[0], reference.syntax, reference.path
        if key not in self._targets:
            find = self._wiki_target if reference.syntax == "wikilink" else self._path_target
            self._targets[key] = find(source, reference)
        if self._targets[key] is None and self._may_be_loose(reference):
            # This depends on the note's own past too, so its neighbours cannot share the answer.
            return self._loose_target(source, reference)
        return self._targets[key]

    def has_anchor(self, target: str, reference: Reference) -> bool:
        fragment = reference.fragment
        if not fragment or reference.syntax == "code" or not self._snapshot.is_file(target):
            return True
        if not self._has_anchors(target) or _VIEWER_FRAGMENT.fullmatch(fragment):
            return True
        return self._anchors(target).named(reference) is not None

    def _find_endings(self, suffix: str) -> list[str]:
        name = posixpath.basename(suffix)
        named = self._by_name(name[-1:]).get(name, ())
        return [path for path in named if f"/{path}".endswith(f"/{suffix}")]

    def namesakes(self, name: str) -> list[str]:
        """Return what a wikilink would find by the last part of a path."""
        return self._by_wiki_name.get(wiki_key(posixpath.basename(name)), [])

    def twin(self, path: str) -> str | None:
        """Return a path that differs from this one only in letter case or Unicode form."""
        folded = nfc(path).casefold()
        return self._by_folded.get(folded) if folded.rpartition("/")[0] in self._folded_folders else None

    def _path_target(self, source: str, reference: Reference) -> str | None:
        for path in candidates(source, reference):
            if (found := self._snapshot.locate(path)) is not None:
                return found
        if reference.syntax in ("code", "pointer", "ref"):
            return _nearest(source, self.ending_with(tail(reference.path)))
        return None

    def other_readings(self, source: str, reference: Reference) -> list[str]:
        """Return the paths that a link spells from the root of the repo, or of a project in it."""
        if not self._may_be_loose(reference) or reference.path.startswith("/"):
            return []
        roots = self.link_roots.roots(source.rpartition("/")[0])
        return [path for root in roots for path in _spelled_out(root, reference.syntax, reference.path)]

    def _loose_target(self, source: str, reference: Reference) -> str | None:
        if found := next(
            filter(None, map(self._snapshot.locate, self.other_readings(source, reference))), None
        ):
            return None if self._was_exact(source, reference) else found
        vault = self.link_roots.vault(source.rpartition("/")[0])
        if vault is None:
            return None
        wanted = f"/{nfc(tail(reference.path))}".casefold()
        within = (path for path in self.namesakes(wanted) if path.startswith(f"{vault}/".lstrip("/")))
        named = [path for path in within if f"/{nfc(path)}".casefold().endswith((wanted, f"{wanted}.md"))]
        return _nearest(source, list(filter(self._snapshot.is_file, named)))

    def _may_be_loose(self, reference: Reference) -> bool:
        is_link = reference.syntax in LINKS and not reference.path.startswith("../")
        return is_link and not self._version.config.strict_references

    def _was_exact(self, source: str, reference: Reference) -> bool:
        """Tell whether a link was exact until its target went or its note left the root."""
        folder, name = posixpath.split(source)
        former = (
            candidates(source, reference)[0],
            *(join(root, name) for root in self.link_roots.roots(folder)),
        )
        return any(
            path in self._version.history.deleted and path not in self._snapshot.nodes for path in former
        )

    def _wiki_target(self, source: str, reference: Reference) -> str | None:
        spelled = candidates(source, reference)
        found = [path for path in map(self._snapshot.locate, spelled) if path is not None]
        if not any(map(self._snapshot.is_file, found)):
            found += sorted(filter(partial(wiki_names, source, reference), self.namesakes(spelled[0])))
        if file := _nearest(source, [path for path in found if path in self._snapshot.nodes]):
            return self._snapshot.locate(file)
        if note := _nearest(source, self._by_alias.get(wiki_key(reference.path), [])):
            return note
        # People link to folders too. But a link to a note that has become a folder is a broken one.
        return next((folder for folder in found if f"{folder}.md" not in self._version.history.deleted), None)

    @cached_property
    def importers(self) -> set[str]:
        return files_with_live_imports(self._snapshot, self._imports_in)

    def _imports_in(self, path: str) -> list[str]:
        return [
            reference.path for reference in self._version.references(path) if reference.syntax == "import"
        ]

    @cached_property
    def _paths(self) -> list[str]:
        return [*self._snapshot.nodes, *sorted(self._snapshot.folders - {""})]

    def _group_by_name(self, last_letter: str) -> dict[str, list[str]]:
        """Group by name the paths that end in one letter, which spares grouping all for a few look-ups."""
        return grouped((path.rpartition("/")[2], path) for path in self._paths if path[-1] == last_letter)

    @cached_property
    def _by_wiki_name(self) -> dict[str, list[str]]:
        names = nfc("\0".join([path.rpartition("/")[2] for path in self._paths])).casefold().replace("_", "-")
        return grouped(zip(f"{names}\0".replace(".md\0", "\0").split("\0"), self._paths, strict=False))

    @cached_property
    def _by_alias(self) -> dict[str, list[str]]:
        version = self._version
        notes = (path for path in self._snapshot.nodes if is_note(path) and self._snapshot.is_file(path))
        names = version.reader.by_file(
            f"names {version.workspace.last_fetch}",
            self._snapshot,
            filter(version.config.includes, notes),
            lambda paths: {path: "\0".join(version.document(path).names) for path in paths},
        )
        return grouped(
            (wiki_key(name), path) for path, joined in names.items() for name in joined.split("\0")
        )

    @cached_property
    def _folded_folders(self) -> set[str]:
        return {nfc(folder).casefold() for folder in self._snapshot.folders}

    @cached_property
    def _by_folded(self) -> dict[str, str]:
        return dict(zip(nfc("\0".join(self._paths)).casefold().split("\0"), self._paths, strict=False))


def anchor_named(reference: Reference, anchors: Collection[str]) -> str | None:
    return Anchors(anchors).named(reference)


def candidates(source: str, reference: Reference) -> tuple[str, ...]:
    """Return the paths that a reference can spell out in full, the likeliest first."""
    return _spelled_out(source.rpartition("/")[0], reference.syntax, reference.path)


@lru_cache(maxsize=2**14)
def _spelled_out(home: str, syntax: Syntax, path: str) -> tuple[str, ...]:
    if path.startswith("/"):
        folders, path = [""], path.lstrip("/")
    elif syntax in (*LINKS, "import") or (syntax == "wikilink" and path.startswith(_STEPS)):
        folders = [home]
    else:
        folders = [home, *ancestors(home)]
    spellings = [path]
    if syntax in LINKS and ":" in path:
        spellings.append(without_position(path))
    elif syntax == "wikilink" and not is_note(path):
        spellings.insert(0, f"{path.rstrip('/')}.md")
    joined = [*dict.fromkeys([join(folder, spelling) for folder in folders for spelling in spellings])]
    return tuple([place for place in joined if not leaves_tree(place)] or joined[:1])


def wiki_names(source: str, reference: Reference, path: str) -> bool:
    """Tell whether a wikilink can mean a path. Letter case, and `-` against `_`, make no difference."""
    if reference.path.startswith(_STEPS):
        return wiki_key(path) == wiki_key(candidates(source, reference)[0])
    return f"/{wiki_key(path)}".endswith(f"/{wiki_key(tail(reference.path))}")


def tail(path: str) -> str:
    """Drop the steps that depend on where the referring file lies."""
    return _UP_OR_HERE.sub("", path).rstrip("/")


@lru_cache(maxsize=2**14)
def wiki_key(name: str) -> str:
    return nfc(name).casefold().removesuffix(".md").replace("_", "-")


def grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = defaultdict(list)
    for key, path in pairs:
        groups[key].append(path)
    return dict(groups)


def _nearest(source: str, paths: list[str]) -> str | None:
    if len(paths) < 2:
        return next(iter(paths), None)
    home = source[: source.rfind("/") + 1]
    return max(paths, key=lambda path: (shared_start(home, path), -len(path)))


def reference_key(reference: Reference) -> str:
    """Identify a target in a way that survives moving the reference to an archive."""
    return f"{tail(reference.path)}#{reference.fragment}"


def families(version: Version) -> dict[str, list[str]]:
    """Group each file with the archives that were rotated from it."""
    files = filter(version.snapshot.is_file, version.snapshot.nodes)
    return grouped((version.config.live_path(path), path) for path in files)
