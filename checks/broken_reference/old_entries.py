"""References in files whose old entries may not be edited: append-only logs, archives, read-only files."""

from collections import Counter
from functools import cache

from memtend.engine.check import Check
from memtend.parse.file_kinds import format_of, is_archived
from memtend.parse.references import Reference
from memtend.repo.references.resolve import Resolver, families, reference_key


def keeps_old_entries(check: Check, path: str) -> bool:
    """Tell whether a file's old entries may not be edited, not even to mend a link."""
    if check.config.is_append_only(path) or check.config.is_read_only(path):
        return True
    return is_archived(path) or format_of(path) == "jsonl"


class OldEntries:
    def __init__(self, check: Check) -> None:
        self._check = check
        self._old_places = cache(self._find_old_places)
        self._as_of = cache(check.version.at_commit)

    def is_old(self, source: str, reference: Reference) -> bool:
        """Tell whether the base has the entry. With none, as in a plain folder, all entries are old."""
        if self._check.version.workspace.git is None and not self._check.bases:
            return True
        return (source, reference.line, reference.column) in self._old_places(
            self._check.config.live_path(source)
        )

    def held_when_written(self, source: str, reference: Reference) -> bool:
        """Tell whether the reference led somewhere in the commit, after the base, that added its entry."""
        check = self._check
        if check.version.workspace.git is None:
            return False
        line = check.version.text(source).lines[reference.line - 1]
        # Rotation puts `../` into links, and masking puts in a run of `x`. The rest is as it was written.
        pieces = [piece for part in line.split("../") for piece in part.split("xxxx")]
        live = check.config.live_path(source)
        renames = [check.version.former_paths(earlier) for earlier in check.previous]
        paths = list(dict.fromkeys([live, source, *(each[source] for each in renames if source in each)]))
        bases = [earlier.snapshot.tips[0] for earlier in check.previous]
        for commit in check.version.history.commits_adding(
            max(pieces, key=len).strip("x \t")[:500], paths, bases
        )[:1]:
            resolver = self._as_of(commit).shared(Resolver)
            as_first_written = reference._replace(path=reference.path.removeprefix("../"))
            for path, written in ((source, reference), (live, as_first_written)):
                target = resolver.target(path, written)
                if target is not None and resolver.has_anchor(target, written):
                    return True
        return False

    def _find_old_places(self, live: str) -> set[tuple[str, int, int]]:
        check = self._check
        paths = check.version.shared(families).get(live, [])
        current = [(path, each) for path in paths for each in check.version.references(path)]
        old: set[tuple[str, int, int]] = set()
        for earlier in check.previous:
            renames = check.version.former_paths(earlier)
            homes = {check.config.live_path(renames.get(path, path)) for path in (live, *paths)}
            files = {file for home in homes for file in earlier.shared(families).get(home, [])}
            known = [each for file in files for each in earlier.references(file)]
            by_line = Counter((reference_key(each), each.subject) for each in known)
            by_target = Counter(map(reference_key, known))
            # Unchanged lines pair first, so that a new entry cannot pass for an old one with its target.
            unchanged_first = sorted(
                current, key=lambda at: (reference_key(at[1]), at[1].subject) not in by_line
            )
            for path, reference in unchanged_first:
                if by_target[reference_key(reference)] > 0:
                    by_target[reference_key(reference)] -= 1
                    old.add((path, reference.line, reference.column))
        return old
