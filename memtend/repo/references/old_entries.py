"""The age of references in files whose old entries may not be edited: logs, archives, read-only files."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from memtend.config.settings import Config
from memtend.parse.file_kinds import format_of, is_archived
from memtend.parse.references import Reference
from memtend.repo.references.resolve import Resolver, families, reference_key
from memtend.repo.version import Version


def keeps_old_entries(config: Config, path: str) -> bool:
    """Tell whether a file's old entries may not be edited, not even to mend a link."""
    if config.is_append_only(path) or config.is_read_only(path):
        return True
    return is_archived(path) or format_of(path) == "jsonl"


class OldEntries:
    def __init__(self, version: Version, previous: Sequence[Version]) -> None:
        self._version, self._previous, self._live_path = version, previous, version.config.live_path
        self._old_places = cache(self._find_old_places)
        self._as_of = cache(version.at_commit)

    def is_old(self, source: str, reference: Reference) -> bool:
        """Tell whether a previous version has the entry. In a plain folder, all entries are old."""
        if self._version.workspace.git is None and not self._previous:
            return True
        return (source, reference.line, reference.column) in self._old_places(self._live_path(source))

    def held_when_written(self, source: str, reference: Reference) -> bool:
        """Tell whether the reference led somewhere in the commit, after the base, that added its entry."""
        version, live = self._version, self._live_path(source)
        if version.workspace.git is None:
            return False
        line = version.text(source).lines[reference.line - 1]
        # Rotation puts `../` into links, and masking puts in a run of `x`. The rest is as it was written.
        pieces = [piece for part in line.split("../") for piece in part.split("xxxx")]
        unaltered = max(pieces, key=len).strip("x \t")[:500]
        former = (version.former_paths(earlier).get(source, source) for earlier in self._previous)
        paths = list(dict.fromkeys([live, source, *former]))
        bases = [earlier.snapshot.tips[0] for earlier in self._previous]
        for commit in version.history.commits_adding(unaltered, paths, bases)[:1]:
            resolver = self._as_of(commit).shared(Resolver)
            as_first_written = reference._replace(path=reference.path.removeprefix("../"))
            for path, written in ((source, reference), (live, as_first_written)):
                target = resolver.target(path, written)
                if target is not None and resolver.has_anchor(target, written):
                    return True
        return False

    def _find_old_places(self, live: str) -> set[tuple[str, int, int]]:
        version = self._version
        paths = version.shared(families).get(live, [])
        current = [(path, reference) for path in paths for reference in version.references(path)]
        old: set[tuple[str, int, int]] = set()
        for earlier in self._previous:
            renames = version.former_paths(earlier)
            homes = {self._live_path(renames.get(path, path)) for path in (live, *paths)}
            files = {file for home in homes for file in earlier.shared(families).get(home, [])}
            known = [reference for file in files for reference in earlier.references(file)]
            known_lines = {(reference_key(reference), reference.subject) for reference in known}
            by_target = Counter(map(reference_key, known))
            # Unchanged lines pair first, so that a new entry cannot pass for an old one with its target.
            unchanged_first = sorted(
                current, key=lambda at: (reference_key(at[1]), at[1].subject) not in known_lines
            )
            for path, reference in unchanged_first:
                if by_target[reference_key(reference)] > 0:
                    by_target[reference_key(reference)] -= 1
                    old.add((path, reference.line, reference.column))
        return old
