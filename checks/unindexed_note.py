"""A note that its index does not lead to.

An agent starts from the index, and never opens such a note. A `MEMORY.md` or `INDEX.md` answers for a folder
only if it names at least half of the notes there. It may lead to a note through other notes. Entry files,
READMEs and archives need no index.

Remedy: Add a line for the note to the index.

Bad, with `deploys.md` and `vpn.md` beside the index:

    - [Deploys](deploys.md) — daily, from main

Good:

    - [Deploys](deploys.md) — daily, from main
    - [VPN](vpn.md) — connect before the export
"""

import posixpath
from collections.abc import Iterator
from functools import cache

from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped, Unset
from memtend.parse.paths import is_note
from memtend.repo.indexes import Indexes, needs_an_index
from memtend.repo.references.repoint import relative


def find(check: Check) -> Iterator[Problem | Skipped]:
    indexes = check.version.shared(Indexes)
    if not indexes.paths:
        yield Unset(RULE.id, "there is no `MEMORY.md` or `INDEX.md` index")
        return

    @cache
    def index_of(folder: str) -> str | None:
        # An index that this change empties, or outgrows, still answers for the folder.
        versions = [check.version] if check.is_base else [check.version, *check.previous]
        listing = (version.shared(Indexes).listing(folder) for version in versions)
        return next((index for index in listing if index in indexes.paths), None)

    for note in filter(is_note, _notes_to_judge(check, indexes)):
        index = index_of(note.rpartition("/")[0])
        if index and not indexes.leads_to(index, note) and needs_an_index(note) and check.judges(note):
            place = indexes.place_for_a_link(index)
            link = relative(note, posixpath.dirname(place)).replace(" ", "%20")
            remedy = f"Add a line to `{place}`, such as `- [Title]({link}) — summary`."
            if place != index:
                remedy = f"`{index}` is full, but a note that it leads to will do. {remedy}"
            yield Problem(note, 0, 0, f"`{index}` does not lead to this note", remedy, cause=index)


def _notes_to_judge(check: Check, indexes: Indexes) -> list[str]:
    """Return all files if an index has changed or a link has gone. Otherwise a gate judges only new notes."""
    if not check.is_at_a_gate or check.only is None:
        return check.included
    version = check.version
    for base in check.base_versions:
        earlier = base.shared(Indexes)
        if (
            indexes.paths != earlier.paths
            or not indexes.paths.isdisjoint(check.only)
            or any(path not in version.snapshot.nodes for path in check.only)
            or any(earlier.targets(path) - indexes.targets(path) for path in check.only)
        ):
            return version.files
    return [
        path
        for path in check.included
        if version.scan(path).addresses_memtend
        or any(
            not base.has_file(path) or base.role(path) != version.role(path) for base in check.base_versions
        )
    ]


RULE = Rule("unindexed-note", "warning", __doc__, find, judges="layout")
