"""Mends what no merge of single files can see: facts that come back, or that end up in two files."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import product

from memtend.config.settings import FORGOTTEN_PATH
from memtend.edit.new_record import as_line
from memtend.edit.saved_text import SavedText
from memtend.facts.diff import diff
from memtend.facts.identity import is_nested_in
from memtend.model.fact import RETIRED, Fact
from memtend.model.finding import Edit, Splice
from memtend.parse.conflicts import conflict_mark
from memtend.parse.file_kinds import format_of
from memtend.parse.setting import end_of_nested
from memtend.parse.signatures import IMPORT_MARK, import_key
from memtend.repo.core_memory import block_holders, outdated_blocks
from memtend.repo.edits import edited_file
from memtend.repo.facts import family_of, holds_facts
from memtend.repo.log import Log, log_of
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.logs.removal import removal, without_lines
from memtend.repo.logs.stale import stale_copies
from memtend.repo.reverts import reverted_lines
from memtend.repo.version import Version

_Edits = Iterable[tuple[str, Edit | Splice]]


def mended(merge: Version, sides: Sequence[Version], fork: Version | None) -> dict[str, bytes]:
    """Return the files of a merge that have to change, so that nothing in it is revived or there twice."""
    changed = sorted({path for side in sides for path in merge.changed_since(side)})
    paths = [path for path in changed if merge.has_file(path) and holds_facts(merge, path)]
    version = merge
    if fork:
        version = _edited(version, _moved_and_retired(version, sides, fork))
        version = _edited(version, _rotated_and_undone(version, sides, fork, paths))
        version = _edited(version, _imported_twice(version, fork, paths))
    version = without_forgotten(version, paths)
    version = _edited(version, _stale_copies(version, paths))
    blocks = outdated_blocks(version, holders, paths) if (holders := block_holders(version)) else ()
    if any(blocks):
        today = version.config.now().date()
        renewed = outdated_blocks(version, holders, paths, today)
        version = _edited(version, ((block.path, block.edit) for block in renewed if block.edit))
    return {path: version.snapshot.read(path) for path in version.snapshot.differences(merge.snapshot)}


def without_forgotten(version: Version, paths: Collection[str]) -> Version:
    """Take out of some files what one side has forgotten and the other still had."""
    forgotten = version.shared(Forgotten)
    logs = (log_of(version, path) for path in paths if forgotten.records and path != FORGOTTEN_PATH)
    return _edited(version, ((log.path, edit) for log in logs for edit in _forgetting(forgotten, log)))


def _forgetting(forgotten: Forgotten, log: Log) -> Iterator[Edit | Splice]:
    entries = [entry for entry, _ in forgotten.come_back(log)]
    yield from map(removal, entries)
    if entries and _is_a_note(log.version, log.path):
        yield from _orphans_raised(log, {line for entry in entries for line in entry.lines})


def _orphans_raised(log: Log, going: set[int]) -> Iterator[Splice]:
    """Put each item in the place of the one above it that goes, lest it seem to be about another."""
    outer_of: dict[tuple[str, ...], Fact] = {}
    raised_by: dict[Fact, int] = {}
    for fact, _ in log.facts:
        outer, lines = outer_of.get(fact.setting), list(log.text.lines[fact.line - 1 : fact.last_line])
        outer_of[(*fact.setting, fact.words)] = fact
        raised_by[fact] = raised_by[outer] if outer else 0
        if outer and outer.line in going:
            raised_by[fact] += _margin(lines[0]) - _margin(log.text.lines[outer.line - 1])
            lines[-1] += f" {conflict_mark(None)}"
        if fact.line not in going and (raised_by[fact] or (outer and outer.line in going)):
            raised = (line[min(raised_by[fact], _margin(line)) :] for line in lines)
            yield Splice(fact.line, len(lines), tuple(raised))


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())


def _stale_copies(version: Version, paths: Sequence[str]) -> _Edits:
    """Yield the removal of each entry that one side rotated as it was, while the other changed it."""
    config = version.config
    archives = [path for path in paths if config.live_path(path) != path and config.is_append_only(path)]
    for copy, _ in stale_copies(version, archives, after_any_merge=False) if archives else ():
        yield copy.log.path, removal(copy)


def _rotated_and_undone(
    merge: Version, sides: Sequence[Version], fork: Version, paths: Sequence[str]
) -> _Edits:
    """Yield the removal of each entry that one side rotated, while the other undid or reverted it."""
    config = merge.config
    for path, side in product((path for path in paths if config.live_path(path) != path), sides):
        live = config.live_path(path)
        if not (fork.has_file(live) and edited_file(side, fork, live).taken_out):
            continue
        kept = {entry.exact_hash for file in family_of(side, live) for entry in log_of(side, file).entries}
        gone = {entry.exact_hash for entry in log_of(fork, live).entries} - kept
        for entry in (entry for entry in log_of(merge, path).entries if entry.exact_hash in gone):
            is_undone = entry.exact_hash in side.shared(Forgotten).hashes_since(fork.shared(Forgotten))
            lines = filter(None, map(str.strip, entry.text.split("\n")))
            if is_undone or reverted_lines(side, fork).issuperset(lines):
                yield path, removal(entry)


def _moved_and_retired(merge: Version, sides: Sequence[Version], fork: Version) -> _Edits:
    """Yield the edits that strike or forget a fact in the note to which the other side has moved it."""
    changed = [set(filter(lambda path: _is_a_note(merge, path), side.changed_since(fork))) for side in sides]
    shared = set.intersection(*changed)
    for mover, other, paths in zip(sides, sides[::-1], changed, strict=True) if shared else ():
        moves = diff(_facts(fork, paths), _facts(mover, paths)).pairs
        moved = {old: new for old, new in moves if old.path != new.path}
        changes = diff(_facts(fork, shared), _facts(other, shared))
        for old, struck in changes.changed:
            if old in moved and struck.status in RETIRED:
                yield from _struck_where_it_went(merge, moved[old], other, struck)
        for old in changes.removed:
            if old in moved:
                yield from _forgotten_where_it_went(merge, old, moved[old].path)


def _struck_where_it_went(merge: Version, moved: Fact, side: Version, struck: Fact) -> _Edits:
    """Yield the edits that give a moved fact the lines with which the other side has struck it."""
    for fact in _facts(merge, [moved.path]):
        if (fact.id, fact.setting) == (moved.id, moved.setting) and fact.status not in RETIRED:
            text = log_of(side, struck.path).entry_on(struck.line, struck.last_line).text.lstrip()
            written = merge.text(fact.path).lines[fact.line - 1]
            lines = (written[: _margin(written)] + text).split("\n")
            yield fact.path, Splice(fact.line, fact.last_line - fact.line + 1, tuple(lines))
            yield from _left_behind(merge, struck)


def _forgotten_where_it_went(merge: Version, old: Fact, new_path: str) -> _Edits:
    """Yield a copy of each record that forgets a fact, for the note to which it was moved."""
    # A record holds only for its own note, and a third clone may yet bring the fact to the new one.
    records = merge.shared(Forgotten).records
    for record in records:
        followed = record._replace(path=new_path)
        if record.path == old.path and old.id in record.facts and followed not in records:
            end = len(merge.text(FORGOTTEN_PATH).lines) + 1
            yield FORGOTTEN_PATH, Splice(end, 0, (as_line(followed.as_json()),))


def _imported_twice(merge: Version, fork: Version, paths: Sequence[str]) -> _Edits:
    """Yield the removal of each fact that both sides imported, into two notes. A retired copy stays."""
    notes = [path for path in paths if _is_a_note(merge, path) and "imported:" in merge.text(path).content]
    had = {
        key for path in notes if fork.has_file(path) for key in IMPORT_MARK.findall(fork.text(path).content)
    }
    facts, copies = _facts(merge, notes), defaultdict[str, list[Fact]](list)
    for fact in facts:
        copies[import_key(fact.text) or ""].append(fact)
    going: set[tuple[str, int]] = set()
    # What is nested comes first, since a fact can go only with all that stands under it.
    for fact in reversed(facts):
        if not (key := import_key(fact.text)) or key in had:
            continue
        is_spare = any(
            other.path != fact.path and (other.text == fact.text or _is_retired_as(other, fact))
            for other in copies[key]
        )
        end = end_of_nested(merge.text(fact.path).lines, fact.line, fact.last_line) if is_spare else 0
        if is_spare and all((fact.path, line) in going for line in range(fact.last_line + 1, end + 1)):
            copies[key].remove(fact)
            going.update((fact.path, line) for line in range(fact.line, fact.last_line + 1))
            yield fact.path, Splice(fact.line, fact.last_line - fact.line + 1, ())


def _is_retired_as(retired: Fact, live: Fact) -> bool:
    return retired.words == live.words and retired.status in RETIRED and live.status not in RETIRED


def _left_behind(merge: Version, struck: Fact) -> _Edits:
    """Yield the removal of a struck fact from the note that it has left, unless something stands under it."""
    facts = _facts(merge, [struck.path])
    for fact in facts:
        is_it = (fact.id, fact.setting, fact.status) == (struck.id, struck.setting, struck.status)
        if is_it and not any(is_nested_in(other, fact) for other in facts):
            yield fact.path, without_lines(log_of(merge, fact.path), fact.line, fact.last_line)


def _is_a_note(version: Version, path: str) -> bool:
    is_markdown = format_of(path) == "markdown"
    return is_markdown and holds_facts(version, path) and not version.config.is_append_only(path)


def _facts(version: Version, paths: Iterable[str]) -> list[Fact]:
    logs = (log_of(version, path) for path in sorted(paths))
    return [fact for log in logs if log.exists for fact, _ in log.facts]


def _edited(version: Version, edits: _Edits) -> Version:
    by_path: dict[str, list[Edit | Splice]] = {}
    for path, edit in edits:
        by_path.setdefault(path, []).append(edit)
    saved = {path: SavedText.of(version.snapshot.read(path)) for path in by_path}
    contents = {path: saved[path].edited(its_edits).encoded() for path, its_edits in by_path.items()}
    return version.with_files(contents) if contents else version
