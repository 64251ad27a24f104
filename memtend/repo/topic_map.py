"""A map and its bundles as they lie in a repo, and the files that they name."""

import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from memtend.config.settings import MapSettings
from memtend.git.snapshot import ancestors, join
from memtend.model.regex import regex
from memtend.parse.file_kinds import is_archived, is_plain_note
from memtend.parse.topic_map import Bundle, bundle_names_in, bundles_in, names_in, topics_in
from memtend.repo.references.resolve import Resolver, wiki_key
from memtend.repo.version import Version

STANDS_FOR_MANY = regex(r"[*{<]|YYYY|yyyy")

_STAND_IN = regex(r"\{\w+\}|<\w+>|YYYY[\w-]*")
_EXTENSION = regex(r"\.\w+$")


class Mapped:
    def __init__(self, version: Version, settings: MapSettings, index: str) -> None:
        self._version, self._settings, self._index = version, settings, index
        self._resolver = version.shared(Resolver)
        self._note = version.document(index).note
        self.topics = list(topics_in(self._note))
        self.bundles = dict(self._read_bundles())
        """By name, each with the file that holds it."""

    @cached_property
    def listed(self) -> list[tuple[str, str]]:
        """What the bundles send a reader to, each name with the file that has it."""
        listings = ((path, listing) for path, bundle in self.bundles.values() for listing in bundle.listings)
        return [(path, listing.name) for path, listing in listings if listing.role != "forbidden"]

    def covers(self, path: str) -> bool:
        return (
            not self._places.isdisjoint([path, *ancestors(path)[:-1]])
            or path in self._own_files
            or any(fnmatchcase(path, glob) for glob in self._globs)
            or self._is_a_part(path)
        )

    def located(self, source: str, name: str) -> str | None:
        plain = name.rstrip("/")
        places = (join(folder, plain.lstrip("/")) for folder in ancestors(source))
        if found := next(filter(None, map(self._version.snapshot.locate, places)), None):
            return found
        if _EXTENSION.search(plain):
            return next(iter(self._resolver.ending_with(plain)), None)
        return next(filter(self._settings.notes.matches, self._resolver.namesakes(plain)), None)

    def _read_bundles(self) -> Iterator[tuple[str, tuple[str, Bundle]]]:
        last_row = self.topics[-1].line if self.topics else 0
        for bundle in bundles_in(self._note):
            if bundle.line > last_row:
                yield wiki_key(bundle.title), (self._index, bundle)
        named_outright = {glob.lstrip("/") for glob in self._settings.bundles.patterns}
        for path in self._settings.bundles.among(self._version.snapshot):
            stem = wiki_key(posixpath.basename(path))
            if (
                path == self._index
                or not is_plain_note(path)
                or is_archived(path)
                or stem.strip("-") == "template"
            ):
                continue
            found = bundles_in(self._version.document(path).note)
            if len(found) > 1 or path in named_outright:
                yield from ((wiki_key(bundle.title), (path, bundle)) for bundle in found)
            else:
                yield stem, (path, Bundle(stem, 0, found[0].listings if found else []))

    @cached_property
    def _own_files(self) -> set[str]:
        return {self._index, *(path for path, _ in self.bundles.values())}

    @cached_property
    def _in_rows(self) -> list[tuple[str, str]]:
        return [
            (self._index, name)
            for topic in self.topics
            for name in names_in(f"{topic.read} {topic.write}")
            if name not in bundle_names_in(topic.read)
        ]

    @cached_property
    def _places(self) -> set[str | None]:
        return {
            self.located(source, name) for source, name in (*self._in_rows, *self.listed, *self._in_prose())
        }

    @cached_property
    def _globs(self) -> list[str]:
        names = (name for _, name in (*self._in_rows, *self.listed))
        return [_STAND_IN.sub("*", name) for name in names if STANDS_FOR_MANY.search(name)]

    def _in_prose(self) -> Iterator[tuple[str, str]]:
        """Yield the files that the map names outside its table. A folder that it only speaks of is none."""
        listings = (
            listing
            for path, bundle in self.bundles.values()
            if path == self._index
            for listing in bundle.listings
        )
        forbidding = {listing.line for listing in listings if listing.role == "forbidden"}
        bundle_names = {name for topic in self.topics for name in bundle_names_in(topic.read)}
        for number, line in self._note.live_lines.items():
            for name in names_in(line):
                if not (number in forbidding or name.endswith("/") or name in bundle_names):
                    yield self._index, name

    def _is_a_part(self, path: str) -> bool:
        """Tell a part of a long note: it lies in a folder of that note's name, and is linked from there."""
        whole = f"{posixpath.dirname(path)}.md"
        references = self._resolver.references(whole) if whole in self._places else []
        return any(self._resolver.target(whole, reference) == path for reference in references)
