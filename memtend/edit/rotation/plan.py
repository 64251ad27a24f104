"""Plans the rotation of one live file, and proves the plan before anything is written."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from memtend.edit.draft import Draft, OpenFile
from memtend.edit.rotation.layout import Layout, Place, lay_out
from memtend.edit.rotation.relinking import Link, Relinker, immovable_lines, links_around
from memtend.edit.saved_text import SavedText
from memtend.model import wording
from memtend.model.errors import RefusedError
from memtend.model.plan import FileChange, Plan
from memtend.parse.definitions import used_in
from memtend.parse.file_kinds import archive_for
from memtend.parse.sizes import Size, measure
from memtend.parse.status import is_open, unknown_status
from memtend.repo.facts import is_withdrawn
from memtend.repo.log import Log, LogEntry, excerpt, log_of
from memtend.repo.logs.pairing import keeps_every_row, pair
from memtend.repo.logs.stale import archived_twins
from memtend.repo.references.resolve import Resolver
from memtend.repo.version import Version

_Expected = tuple[Link, list[Place], str | None]
"""A link, where it will stand, and the file to which it has to lead."""


class Tally(NamedTuple):
    path: str
    entries: tuple[int, int]
    sizes: tuple[Size, Size]
    """Each is before and after."""


class Rotation(NamedTuple):
    plan: Plan
    tallies: list[Tally]
    """The live file first."""
    moved: int
    already_archived: int
    held: Counter[str]
    is_small_enough: bool


def plan_rotation(draft: Draft, path: str, before: date | None) -> Rotation:
    """Plan the move of old entries to their archives. The draft is only read."""
    live = draft.open(path)
    log, version = live.log, live.log.version
    for one, other in pairwise(log.entries):
        if one.last_line == other.line:
            raise RefusedError(
                f"{path}:{other.line}: two entries share this line. Put a line break between them."
            )
    links = list(links_around(version, path))
    days, held = _choose(log, before, immovable_lines(version, path, links))
    homes = {entry: archive_for(path, day) for entry, day in days.items()}
    archives = {home: _open_archive(draft, home) for home in sorted(set(homes.values()))}
    if clashing := [entry for entry, home in homes.items() if _would_cite_another(entry, archives[home].log)]:
        held["with a label that the archive defines otherwise"] = len(clashing)
        homes = {entry: home for entry, home in homes.items() if entry not in clashing}
    # Whether moving alters a fact shows only in the plan. Such entries stay, and it is made again.
    while True:
        twins = archived_twins(log, list(homes))
        archives = {home: archive for home, archive in archives.items() if home in homes.values()}
        changes, expected = (
            _changes(draft, live, archives, lay_out(live, archives, homes, twins), links)
            if homes
            else ([], [])
        )
        after = version.with_files({change.path: change.content or b"" for change in changes})
        if not (altered := _altered_by_moving(log, after, homes)):
            break
        held["whose status or last day comes from what they stand under"] += len(altered)
        homes = {entry: home for entry, home in homes.items() if entry not in altered}
    _prove_entries(version, after, [change.path for change in changes], twins)
    _prove_links(version, after, expected)
    return Rotation(
        tuple(change for change in changes if change.content != change.expected),
        [_tally(version, after, name) for name in (path, *archives)],
        len(homes),
        len(twins),
        held,
        before is not None or _is_at_half_budget(log, log_of(after, path).text.content),
    )


def _choose(
    log: Log, before: date | None, immovable: Collection[int]
) -> tuple[dict[LogEntry, date], Counter[str]]:
    """Return the entries that move with their days, and how many stay for each reason.

    With no date, the oldest move until the file is at half its budget.
    """
    aliases = log.version.config.aliases
    held: Counter[str] = Counter()
    days = {}
    for entry, following in zip(log.entries, [*log.entries[1:], None], strict=False):
        day = entry.day
        if day is None:
            held["undated"] += 1
        elif before is not None and day >= before:
            continue
        elif is_open(entry.entry, aliases) and not is_withdrawn(entry):
            unknown = unknown_status(entry.entry, aliases)
            held[f"open, as the status {wording.excerpt(unknown, 20)} is unknown" if unknown else "open"] += 1
        elif log.shape == "section" and len(entry.lines) == 1 and following and following.day is None:
            held["that only date the sections below them"] += 1
        elif any(line in immovable for line in entry.lines):
            held["with a link that cannot be repointed"] += 1
        else:
            days[entry] = day
    if before is not None:
        return days, held

    oldest_first = sorted(days, key=days.__getitem__)
    enough = bisect_left(range(len(days)), True, key=lambda count: _fits_without(log, oldest_first[:count]))
    # An entry that stayed behind would look like a stale copy of an identical one that went.
    moving = {entry.hash for entry in oldest_first[:enough]}
    return {entry: day for entry, day in days.items() if entry.hash in moving}, held


def _is_at_half_budget(log: Log, text: str) -> bool:
    size = measure(text)
    return all(
        getattr(size, unit) * 2 <= limit for unit, limit in log.version.config.limits_of(log.path).items()
    )


def _fits_without(log: Log, entries: Sequence[LogEntry]) -> bool:
    content, pieces, position = log.text.content, [], 0
    for entry in sorted(entries, key=lambda leaving: leaving.start):
        pieces.append(content[position : entry.start])
        position = entry.end + 1
        position += log.shape == "section" and content.startswith("\n", position)
    return _is_at_half_budget(log, "".join([*pieces, content[position:]]))


def _changes(
    draft: Draft, live: OpenFile, archives: Mapping[str, OpenFile], layout: Layout, links: list[Link]
) -> tuple[list[FileChange], list[_Expected]]:
    """Return the changes to the files with their links repointed, and where each link has to lead."""
    version, path = live.log.version, live.log.path
    files, like_live = {**archives, path: live}, live.saved._replace(bom="")
    contents = {
        name: (file.saved if file.content else like_live)
        .with_lines(line.text for line in layout.files[name])
        .encoded()
        for name, file in files.items()
    }
    relinker = Relinker(version.with_files(contents), layout)
    edits = relinker.edits(links)
    # The live file goes last, so that a kill leaves an entry in two places and never in none.
    changes = []
    for name in (*archives, *sorted(edits.keys() - files.keys()), path):
        before = draft.content(name)
        after = contents.get(name, before or b"")
        after = SavedText.of(after).edited(edits[name]).encoded() if name in edits else after
        changes.append(FileChange(name, before, after))
    return changes, [(link, relinker.places_of(link), relinker.target_of(link)) for link in links]


def _altered_by_moving(log: Log, after: Version, homes: Mapping[LogEntry, str]) -> set[LogEntry]:
    """Return the entries with a fact that would have another status or last day in its archive."""
    if log.format != "markdown":
        return set()
    archived = {
        (fact.id, fact.status, fact.expires)
        for home in set(homes.values())
        for fact, _ in log_of(after, home).facts
    }
    ids = {fact_id for fact_id, _, _ in archived}
    lines = {
        fact.line
        for fact, _ in log.facts
        if fact.id in ids and (fact.id, fact.status, fact.expires) not in archived
    }
    return {entry for entry in homes if not lines.isdisjoint(entry.lines)}


def _would_cite_another(entry: LogEntry, archive: Log) -> bool:
    """Tell whether an archive defines a footnote or link label of the entry in another way."""
    if archive.format != "markdown" or "[" not in entry.text or "]:" not in archive.text.content:
        return False
    own, theirs = (
        {
            label: "".join(log.text.lines[index] for index in definition.lines).replace("../", "")
            for label, definition in used_in(entry.text, log.text.lines).items()
        }
        for log in (entry.log, archive)
    )
    return any(theirs.get(label, text) != text for label, text in own.items())


def _open_archive(draft: Draft, path: str) -> OpenFile:
    version = draft.before
    if version.is_left_out_by_git(path):
        raise RefusedError(
            f"git ignores `{path}`, so entries moved there would be lost. Take it out of `.gitignore`."
        )
    if not version.config.includes(path):
        raise RefusedError(
            f"the config excludes `{path}`, so entries moved there would count as lost. Include it."
        )
    return draft.open(path)


def _prove_entries(
    before: Version, after: Version, paths: Sequence[str], twins: Mapping[LogEntry, LogEntry]
) -> None:
    """Refuse a plan unless each entry is an entry still, when the planned files are read afresh."""
    logs = [path for path in paths if before.config.collections_of(path)]
    old, new = ([log_of(version, path) for path in logs] for version in (before, after))
    if keeps_every_row(old, new):
        return
    successors = pair(after, old, new).successors
    unpaired = [entry for log in old for entry in log.entries if entry not in successors]
    missing = Counter(entry.hash for entry in unpaired) - Counter(entry.hash for entry in twins)
    if entry := next((lost for lost in unpaired if lost.hash in missing), None):
        raise RefusedError(
            f"{entry.log.path}:{entry.line}: rotating would harm this entry, so nothing was moved: "
            f"{excerpt(entry)}. Look for a code fence or a comment that is left open, in the archive too."
        )


def _prove_links(before: Version, after: Version, expected: Sequence[_Expected]) -> None:
    """Refuse a plan unless each link that worked leads to the same text afterwards."""
    was, now = before.shared(Resolver), after.shared(Resolver)
    leading: dict[str, set[tuple[int, str | None]]] = {}
    for link, places, target in expected:
        if link.target is None or not was.has_anchor(link.target, link.reference):
            continue
        for path, line in places:
            if path not in leading:
                targets = ((reference, now.target(path, reference)) for reference in after.references(path))
                leading[path] = {
                    (reference.line, to)
                    for reference, to in targets
                    if to is not None and now.has_anchor(to, reference)
                }
            if (line, target) not in leading[path]:
                where = f"{link.source}:{link.reference.line}"
                raise RefusedError(f"{where}: rotating would break this reference, so nothing was moved.")


def _tally(before: Version, after: Version, path: str) -> Tally:
    old, new = log_of(before, path), log_of(after, path)
    size = before.scan(path).size if old.exists else Size()
    return Tally(path, (len(old.entries), len(new.entries)), (size, after.scan(path).size))
