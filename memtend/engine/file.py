"""One file, as a rule sees it.

A `File` notes whatever else a rule looks at through it. So the engine knows what each verdict depends on, and
a rule never has to say.
"""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from memtend.memory.references.resolve import LINKS, Resolver, candidates, wiki_key
from memtend.memory.roles import Role
from memtend.notes.mentions import is_import_shaped
from memtend.notes.references import Reference
from memtend.notes.text import Text
from memtend.reading.content import Content
from memtend.reading.scan import Scan

if TYPE_CHECKING:
    from memtend.engine.check import Check
    from memtend.memory.log import Log


class NotJudged(NamedTuple):
    """The files that a rule passes over for one reason are listed together under `skipped`."""

    rule: str
    reason: str


class Link(NamedTuple):
    reference: Reference
    target: str | None
    is_sound: bool
    """The target is there, and has the heading that the reference names."""
    leads_to_file: bool


class Dependencies:
    """What the verdicts on files depend on, apart from each file itself and the config."""

    def __init__(self) -> None:
        self.on_anything: set[str] = set()
        self.on_path: dict[str, set[str]] = defaultdict(set)
        """By path or by `name_key`, the files whose verdict can change with what is there."""
        self.on_folder: dict[str, set[str]] = defaultdict(set)
        """By folder, the folders with files that found a record in it."""


@lru_cache(maxsize=2**14)
def name_key(name: str) -> str:
    """Stand for every file or folder that a name could mean. No path begins with a slash."""
    return f"/{wiki_key(posixpath.basename(name.rstrip('/')))}"


class File:
    def __init__(self, check: "Check", path: str, dependencies: Dependencies) -> None:
        self._check, self._version, self.dependencies = check, check.version, dependencies
        self.path, self.config = path, check.version.config

    @property
    def role(self) -> Role:
        return self._version.role(self.path)

    @property
    def scan(self) -> Scan:
        return self._version.scan(self.path)

    @property
    def content(self) -> Content:
        return self._version.content(self.path)

    @property
    def text(self) -> Text:
        return self._version.text(self.path)

    @property
    def log(self) -> "Log":
        from memtend.memory.log import log_of

        return log_of(self._version, self.path)

    @property
    def check(self) -> "Check":
        """The whole check, for a verdict that needs more than this file and its links."""
        self.dependencies.on_anything.add(self.path)
        return self._check

    def links(self) -> Iterator[Link]:
        references = self.content.references
        if not references:
            return
        resolver, snapshot = self._version.shared(Resolver), self._version.snapshot
        # Whether `@path` is an import depends on which other files import this one.
        if any(each.syntax == "import" and is_import_shaped(each.path) for each in references):
            references = self.check.version.shared(Resolver).references(self.path)
        else:
            references = [each for each in references if each.syntax != "import"]
        for reference in references:
            target = resolver.target(self.path, reference)
            is_sound = target is not None and resolver.has_anchor(target, reference)
            is_file = target is not None and snapshot.is_file(target)
            # Git's history decides what a dead or loose link means, and whether a wikilink may mean a folder.
            is_loose = (
                reference.syntax in LINKS
                and reference.path
                and target not in candidates(self.path, reference)
            )
            if target is None or not is_sound or is_loose or (reference.syntax == "wikilink" and not is_file):
                self.dependencies.on_anything.add(self.path)
            elif reference.syntax in LINKS:
                self.dependencies.on_path[target].add(self.path)
            else:
                # A new file of the same name can be a nearer match.
                for name in (target, reference.path):
                    self.dependencies.on_path[name_key(name)].add(self.path)
            yield Link(reference, target, is_sound, is_file)

    def find_elsewhere(self, search: Callable[[], str | None]) -> str | None:
        """Look for a file that holds a record which this one needs. `search` returns its path."""
        holder = search()
        if holder is None:
            self.dependencies.on_anything.add(self.path)
        else:
            self.dependencies.on_folder[posixpath.dirname(holder)].add(posixpath.dirname(self.path))
        return holder
