"""The edits that put lost entries back where they were, and that take an entry out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from memtend.model.finding import Splice
from memtend.parse.filing import Arrival, filed
from memtend.parse.outline import Line
from memtend.repo.log import Log, LogEntry, log_of
from memtend.repo.logs.pairing import Loss
from memtend.repo.logs.removal import has_text, is_spaced
from memtend.repo.version import Version


def home_of(version: Version, old: Log) -> str:
    """Return the path that a file of the base has now."""
    renames = version.former_paths(old.version)
    is_gone = old.path not in version.snapshot.nodes
    moved = (new for new, former in renames.items() if is_gone and former == old.path)
    return next(filter(version.config.is_append_only, moved), old.path)


def restoration(new: Log, lost: Sequence[LogEntry], heirs: Mapping[LogEntry, LogEntry]) -> tuple[Splice, ...]:
    """The entries are of one file, and in its order. Each goes beside a neighbour that is still there."""
    old = lost[0].log
    if old.format == "markdown" and not new.text.content.strip() and len(lost) == len(old.entries):
        whole = old.redacted(0, len(old.text.content)).removesuffix("\n")
        return (Splice(1, len(new.text.lines), tuple(whole.split("\n"))),)

    groups = _by_place(new, old, set(lost), heirs)
    inserted = defaultdict(list, {after: _laid_out(new, after, each) for after, each in groups.items()})
    placed = {entry for group in groups.values() for entry in group}
    homeless = (_arrival(entry) for entry in lost if entry not in placed)
    for after, arrived in filed(new.outline, old.shape, homeless).items():
        inserted[after] += [line.text for line in arrived]
    return tuple(Splice(after + 1, 0, tuple(lines)) for after, lines in inserted.items())


def is_cut_short(loss: Loss, new: Log, heirs: Mapping[LogEntry, LogEntry]) -> bool:
    """A union merge gives the lines that two new entries share to only one of them."""
    rest = loss.nearest
    is_spare = rest is not None and rest.log is new and rest not in heirs.values()
    return bool(rest and is_spare and new.format == "markdown" and _lines(rest) < _lines(loss.old))


def made_whole(loss: Loss, sides: Sequence[Version]) -> Iterator[Splice]:
    """The entry after it can have got lines of this one, and is then put back as its own side wrote it."""
    rest = loss.nearest
    assert rest is not None
    yield _replaced(rest, loss.old)
    after = next((each for each in rest.log.entries if each.line > rest.line), None)
    written = [each for side in sides for each in log_of(side, rest.log.path).entries]
    if after and all(each.text != after.text for each in written):
        mixed = (each for each in written if _lines(each) < _lines(after) <= _lines(each) | _lines(loss.old))
        yield from [_replaced(after, each) for each in mixed][:1]


def _replaced(entry: LogEntry, by: LogEntry) -> Splice:
    return Splice(entry.line, len(entry.lines), tuple(by.text.split("\n")))


def _lines(entry: LogEntry) -> set[str]:
    return set(map(str.strip, entry.text.split("\n"))) - {""}


def can_restore(entry: LogEntry, new: Log) -> bool:
    """A file has room for one JSON value, and for one front matter."""
    if entry.is_front_matter:
        return not new.outline.note.front_matter.last
    return not (entry.log.shape == "file" and entry.log.format != "markdown" and new.text.content.strip())


def _by_place(
    new: Log, old: Log, lost: set[LogEntry], heirs: Mapping[LogEntry, LogEntry]
) -> dict[int, list[LogEntry]]:
    """Group the entries by the line to put them after. Leave out those that need their headings back too."""
    is_framed = old.format == "markdown" and old.shape != "file"
    runs: dict[object, list[LogEntry]] = defaultdict(list)
    for entry in old.entries:
        runs[old.outline.frame(entry.line).identity if is_framed else None].append(entry)

    groups = defaultdict(list)
    for run in runs.values():
        kept = {each: heir for each in run if (heir := heirs.get(each)) and heir.log is new}
        first = next(iter(kept.values()), None)
        after = new.outline.note.front_matter.last if not is_framed else first.line - 1 if first else None
        for entry in run:
            if entry in kept:
                after = kept[entry].last_line
            elif entry in lost and after is not None:
                groups[after].append(entry)
    return groups


def _laid_out(new: Log, after: int, entries: Sequence[LogEntry]) -> list[str]:
    """Keep the blank lines that stood around the entries, where the file has none now."""
    lines = [line for each in entries for line in (*[""] * is_spaced(each), *each.text.split("\n"))]
    if not lines[0] and not has_text(new, after):
        del lines[0]
    old, last = entries[-1].log, entries[-1].last_line
    is_block = old.format == "markdown" and old.shape in ("section", "file")
    return lines + [""] * (is_block and has_text(new, after + 1) and not has_text(old, last + 1))


def _arrival(entry: LogEntry) -> Arrival:
    lines = [Line(text) for text in entry.text.split("\n")]
    return Arrival(lines, entry.log.outline.frame(entry.line), is_spaced(entry))
