"""An entry's text with those parts taken out that are free to change."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from memtend.model.regex import regex
from memtend.parse.blocks import cells
from memtend.parse.fields import field_name, spellings
from memtend.parse.paths import is_note, without_position
from memtend.parse.phrasing import GAP
from memtend.parse.references import Reference
from memtend.parse.text import digest
from memtend.repo.collections import breaches_in
from memtend.repo.log import Log, LogEntry, Replacement, plain_text
from memtend.repo.references.repoint import written_target
from memtend.repo.references.resolve import Resolver, tail
from memtend.repo.version import Version

_SHIFTS_IN_ROTATION = regex(r"-\d{1,3}$|^L\d+.*")


class Views:
    """Gives entries' texts for comparing. References are resolved in this version, also an older entry's."""

    def __init__(self, version: Version) -> None:
        self._config = version.config
        self._resolver = version.shared(Resolver)
        self._breaches = cache(_breaches_by_line)
        self.status_names = spellings("status", version.config.aliases)

    def status(self, logged: LogEntry) -> str:
        return " ".join(str(value) for _, value in logged.entry.fields(self.status_names))

    def text(self, logged: LogEntry, *, by_target: bool, mending: bool = False) -> str:
        """Return an entry's text with a gap for its status.

        With `by_target`, a reference stands for where it leads. With `mending`, faults are gaps too.
        """
        free = [*self.status_names, *(map(field_name, self.breached_fields(logged)) if mending else ())]
        is_prose = logged.log.format == "markdown" and not logged.is_front_matter
        replacements = list(_field_gaps(logged, free)) if is_prose else []
        for reference in self.references(logged) if by_target else ():
            is_gap = mending and self._is_dead(logged, reference)
            replacements += _spellings(
                logged.log, reference, GAP if is_gap else self._name(logged, reference)
            )
        return logged.log.redacted(logged.start, logged.end, replacements) if replacements else logged.text

    def words(self, logged: LogEntry) -> str:
        """Return its exact words, the same in a live file and in an archive."""
        text = self.text(logged, by_target=True)
        return " ".join(plain_text(text, logged.log.parsed(text)).split())

    def references(self, logged: LogEntry) -> list[Reference]:
        references = logged.log.version.references(logged.log.path)
        first, last = (
            bisect_left(references, line, key=lambda reference: reference.line)
            for line in (logged.line, logged.last_line + 1)
        )
        return [reference for reference in references[first:last] if reference.written_column]

    def breached_fields(self, logged: LogEntry) -> list[str]:
        by_line = self._breaches(logged.log)
        return [field for line in logged.lines for field in by_line.get(line, ())]

    def faults(self, logged: LogEntry) -> int:
        dead = sum(self._is_dead(logged, reference) for reference in self.references(logged))
        return dead + len(self.breached_fields(logged))

    def _is_dead(self, logged: LogEntry, reference: Reference) -> bool:
        target = self._resolver.target(logged.log.path, reference)
        if target is None:
            return reference.syntax != "code" or is_note(reference.path)
        return not self._resolver.has_anchor(target, reference)

    def _name(self, logged: LogEntry, reference: Reference) -> str:
        source = logged.log.path
        target = self._resolver.target(source, reference) or tail(without_position(reference.path))
        home = self._config.live_path(target)
        # Rotation renumbers lines and repeated headings, in logs only.
        is_log = bool(self._config.collections_of(home))
        fragment = _SHIFTS_IN_ROTATION.sub("", reference.fragment) if is_log else reference.fragment
        return digest("" if home == self._config.live_path(source) else home, fragment)


def _breaches_by_line(log: Log) -> dict[int, list[str]]:
    fields = defaultdict(list)
    for breach in breaches_in(log.version.config, log.path, log.document):
        fields[breach.line].append(breach.field.partition(".")[0])
    return fields


def _spellings(log: Log, reference: Reference, stand_in: str) -> Iterator[Replacement]:
    offset = log.text.offset(reference.line) - 1
    target = written_target(log.text.lines[reference.line - 1], reference)
    yield offset + reference.written_column, offset + reference.written_column + len(target), stand_in
    if reference.label_column:
        yield offset + reference.label_column, offset + reference.label_column + len(reference.written), GAP


def _field_gaps(logged: LogEntry, names: Iterable[str]) -> Iterator[Replacement]:
    entry, log = logged.entry, logged.log
    for key, value in entry.fields(names):
        number = entry.line_of(key)
        line, offset = log.text.lines[number - 1], log.text.offset(number)
        columns = log.outline.frame(number).columns
        if key in columns:
            start, cell = cells(line)[columns.index(key)]
            yield offset + start, offset + start + len(cell), GAP
        elif number >= logged.line:
            label = max(line.lower().find(key), 0)
            if (start := line.find(str(value), label)) >= 0:
                yield offset + start, offset + start + len(str(value)), GAP
