"""A map, its bundles and the notes that disagree.

When the map is wrong, facts scatter and notes go unread. With `map` in the config, the rule finds a topic
without exactly one place to write, a missing or unused bundle, a note that is on no map, and a file that a
bundle both requires and forbids.

Remedy: Correct the row or the bundle. After a rename, run `memtend check --fix`.

Bad:

    | Topic | Read | Write to |
    |---|---|---|
    | Health | bundle `health` | `domains/health.md` or `diary.md` |

Good:

    | Topic | Read | Write to |
    |---|---|---|
    | Health | bundle `health` | `domains/health.md` |
"""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial

from memtend.config.settings import CONFIG_PATH, MapSettings
from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.git.snapshot import ancestors, join
from memtend.model.finding import Skipped, Unset
from memtend.model.regex import regex
from memtend.model.wording import listed, quoted
from memtend.parse.file_kinds import is_archived, is_plain_note
from memtend.parse.paths import is_note
from memtend.parse.topic_map import Bundle, Topic, bundle_names_in, names_in
from memtend.repo.references.resolve import wiki_key
from memtend.repo.topic_map import STANDS_FOR_MANY, Mapped
from memtend.repo.version import Version

_PATH_SHAPED = regex(r"/|\.\w+$")
_NEEDS_NO_PLACE = regex(r"(?i)read[- ]only|읽기 ?전용|読み取り専用|只读")

_Fault = tuple[str, str]
"""What is wrong with a topic, and the remedy."""


def find(check: Check) -> Iterator[Problem | Skipped]:
    settings = check.config.map
    if settings is None:
        yield Unset(RULE.id, "no `map` is set")
    elif (index := check.version.snapshot.file_at(settings.path)) is None:
        message = f"the map, {quoted(settings.path)}, does not exist"
        yield Problem(CONFIG_PATH, settings.line, 1, message, "Restore it, or correct `map`.", "no map")
    else:
        yield from _Drift(check.version, settings, index).problems()


class _Drift:
    """Holds a map, its bundles and the notes against each other."""

    def __init__(self, version: Version, settings: MapSettings, index: str) -> None:
        self._version, self._settings, self._index = version, settings, index
        self._map = Mapped(version, settings, index)
        self._located = partial(self._map.located, index)

    def problems(self) -> Iterator[Problem | Skipped]:
        if self._map.topics:
            yield from self._faulty_topics()
            yield from self._unused_bundles()
        else:
            yield Skipped(RULE.id, f"{quoted(self._index)} has no table with a column for where to write")
        for path, bundle in self._map.bundles.values():
            yield from self._contradictions(path, bundle)
        yield from self._unmapped_notes()

    def _faulty_topics(self) -> Iterator[Problem]:
        places: dict[str, dict[str, None]] = {}
        for topic in self._map.topics:
            so_far = places.setdefault(topic.name.casefold(), {})
            for fault, remedy in (*self._in_writing(topic, so_far), *self._in_reading(topic)):
                message = f"the topic {quoted(topic.name)} {fault}"
                yield Problem(self._index, topic.line, 1, message, remedy, f"{topic.name} {fault}")

    def _in_writing(self, topic: Topic, so_far: dict[str, None]) -> Iterator[_Fault]:
        """Yield the faults of a row's place to write. `so_far` gathers the places in its topic's rows."""
        named = (
            name for name in names_in(topic.write) if _PATH_SHAPED.search(name) or f"[[{name}" in topic.write
        )
        places = {name: self._located(name) for name in named}
        so_far |= dict.fromkeys(place or name for name, place in places.items())
        if places and len(so_far) > 1:
            yield f"has more than one place to write: {listed([*so_far])}", "Keep one, or split the topic."
        elif not (places or _NEEDS_NO_PLACE.search(topic.write)):
            yield "has no place to write", "Name one file in its row, or write `read-only` there."
        for name, place in places.items():
            if not (place or STANDS_FOR_MANY.search(name)):
                yield (
                    f"has no place to write: {quoted(name)} does not exist",
                    "Create it, or correct the row. After a rename, `memtend check --fix` does that.",
                )

    def _in_reading(self, topic: Topic) -> Iterator[_Fault]:
        folders, bundles = self._version.snapshot.folders, self._map.bundles
        by_name = (
            name
            for name in bundle_names_in(topic.read)
            if not (wiki_key(name) in bundles or join("", name) in folders)
        )
        files = (name for name in names_in(topic.read) if is_note(name) and not self._located(name))
        by_path = (name for name in files if self._settings.bundles.matches(join("", name)))
        for name in (*by_name, *by_path):
            yield f"reads the bundle {quoted(name)}, which does not exist", "Write it, or correct the row."

    def _unused_bundles(self) -> Iterator[Problem]:
        cells = [topic.read for topic in self._map.topics]
        in_lists = [name for _, name in self._map.listed]
        files = set(map(self._located, [*(name for cell in cells for name in names_in(cell)), *in_lists]))
        mentions = [wiki_key(text) for text in (*cells, *in_lists)]
        for key, (path, bundle) in self._map.bundles.items():
            as_word = re.compile(rf"(?<![\w/-]){re.escape(key)}(?:(?![\w.-])|(?=バンドル|번들|묶음))")
            if not ((path in files and not bundle.line) or any(map(as_word.search, mentions))):
                message = f"no topic uses the bundle {quoted(bundle.title)}"
                remedy = f"Name it in a row of {quoted(self._index)}, or delete it."
                yield Problem(path, bundle.line, 1, message, remedy, f"unused {key}")

    def _contradictions(self, path: str, bundle: Bundle) -> Iterator[Problem]:
        placed = [
            (listing, self._map.located(path, listing.name) or listing.name) for listing in bundle.listings
        ]
        required = [place for listing, place in placed if listing.role == "required"]
        for listing, forbidden in placed:
            for file in required if listing.role == "forbidden" else ():
                is_covered = fnmatchcase(file, forbidden) or forbidden in ancestors(file)[:-1]
                if file == forbidden or (is_covered and not listing.has_exceptions):
                    message = f"the bundle {quoted(bundle.title)} both requires and forbids {quoted(file)}"
                    yield Problem(
                        path, listing.line, 1, message, "Take it off one of the two lists.", message
                    )

    def _unmapped_notes(self) -> Iterator[Problem]:
        remedy = f"Give it a row in {quoted(self._index)}, or list it in a bundle."
        for path in filter(self._settings.notes.matches, self._version.files):
            if is_plain_note(path) and not (is_archived(path) or self._map.covers(path)):
                yield Problem(path, 0, 1, "this note is on no map", remedy, "unmapped", cause="unmapped")


RULE = Rule("map-drift", "error", __doc__, find, judges="layout", survives_rewording=True, adds_up=True)
