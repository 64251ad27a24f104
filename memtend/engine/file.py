"""One file, as a rule sees it.

A `File` notes whatever else a rule looks at through it. So the engine knows what each verdict depends on, and
a rule never has to say.
"""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from memtend.engine.impact import IMPORTS, LAYOUT, alias_key, content_key, name_key
from memtend.engine.rule import Rule
from memtend.parse.mentions import is_import_shaped
from memtend.parse.references import Reference
from memtend.parse.text import Text
from memtend.reading.content import Content
from memtend.reading.scan import Scan
from memtend.repo.references.resolve import LINKS, Resolver, candidates, wiki_names
from memtend.repo.roles import Role
from memtend.repo.version import Version

if TYPE_CHECKING:
    from memtend.engine.check import Check
    from memtend.repo.log import Log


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


def files_for(version: Version, rules: Iterable[Rule], among: Iterable[str] | None) -> list[str]:
    """Return the files that some rules read, whatever their roles. None is for all that the version has."""
    snapshot = version.snapshot
    if any(rule.finds_leaks for rule in rules):
        return list(filter(snapshot.is_file, snapshot.nodes if among is None else sorted(among)))
    return version.files if among is None else list(filter(version.has_file, sorted(among)))


class File:
    keys: frozenset[str] = frozenset()
    """What else its verdict depends on. `impact.py` says what they stand for."""
    folders: tuple[str, ...] = ()
    """Those in which it found a record that it needs."""
    needs_everything = False

    def __init__(self, check: "Check", path: str) -> None:
        self._check, self._version = check, check.version
        self.path, self.config = path, check.version.config

    @property
    def is_in_git(self) -> bool:
        return self._version.workspace.git is not None

    @property
    def role(self) -> Role:
        return self._version.role(self.path)

    @property
    def is_left_out(self) -> bool:
        """The config's `include` or `exclude` leaves it out. Only a rule that finds leaks is given it."""
        return not self.config.includes(self.path)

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
        from memtend.repo.log import log_of

        return log_of(self._version, self.path)

    @property
    def check(self) -> "Check":
        """The whole check, for a verdict that needs more than this file and its links."""
        self.needs_everything = True
        return self._check

    def links(self) -> Iterator[Link]:
        references = self.content.references
        if not references:
            return
        resolver, snapshot, keys = self._version.shared(Resolver), self._version.snapshot, set[str]()
        # Whether `@path` is an import depends on which other files import this one.
        if any(each.syntax == "import" and is_import_shaped(each.path) for each in references):
            keys.add(IMPORTS)
        for reference in resolver.references(self.path):
            target = resolver.target(self.path, reference)
            is_sound = target is not None and resolver.has_anchor(target, reference)
            link = Link(reference, target, is_sound, target is not None and snapshot.is_file(target))
            keys.update(_keys_of(self.path, link))
            resolver.asked = []
            yield link
            # A remedy tries other spellings.
            keys.update(map(name_key, resolver.asked))
        self.keys = self.keys.union(keys)

    def find_elsewhere(self, search: Callable[[], str | None]) -> str | None:
        """Look for a file that holds a record which this one needs. `search` returns its path."""
        holder = search()
        if holder is None:
            self.needs_everything = True
        else:
            self.folders += (posixpath.dirname(holder),)
        return holder


def _keys_of(source: str, link: Link) -> Iterator[str]:
    reference, target = link.reference, link.target
    if target is not None and reference.fragment:
        yield content_key(target)
    spelled = candidates(source, reference)
    is_exact = reference.syntax in LINKS and (target in spelled or not reference.path)
    if is_exact and target is not None and link.is_sound:
        yield from {target, *spelled}
        return
    # A new file of the same name can be a nearer match.
    yield from map(name_key, {target or "", reference.path.replace("\\", "/"), *spelled[:2]} - {""})
    is_by_name = link.leads_to_file and wiki_names(source, reference, target or "")
    if reference.syntax == "wikilink" and not is_by_name:
        yield from (LAYOUT, alias_key(reference.path), content_key(target or source))
    elif reference.syntax in LINKS or not link.is_sound:
        yield LAYOUT
