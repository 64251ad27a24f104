"""Sections that a log holds whole, though it is cut into entries at another level of headings.

That level follows from what a file holds. An archive with one day can be cut otherwise than its live file.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property

from memtend.parse.markdown import Markdown
from memtend.parse.markdown_entries import MarkdownEntries
from memtend.parse.text import Text
from memtend.repo.log import Log, LogEntry


class Regrouped:
    def __init__(self, logs: Iterable[Log]) -> None:
        self._logs = [log for log in logs if log.format == "markdown" and log.shape == "section"]
        self._section = cache(_section_at)

    def like(self, entry: LogEntry) -> list[LogEntry]:
        """Return the sections, other than entries, that have an entry's heading under the same day's."""
        places = self._by_heading.get(_heading(entry.log, entry.line), ()) if self._logs else ()
        return [self._section(log, line) for log, line in places]

    @cached_property
    def _by_heading(self) -> dict[tuple[str, str | None], list[tuple[Log, int]]]:
        found = defaultdict(list)
        for log in self._logs:
            entries = {(entry.line, entry.last_line) for entry in log.entries}
            for line, _, _ in log.note.blocks.headings:
                if (line, _last_line(log, line)) not in entries:
                    found[_heading(log, line)].append((log, line))
        return found


def _heading(log: Log, line: int) -> tuple[str, str | None]:
    return log.text.lines[line - 1].strip(), log.outline.date_above(line)


def _last_line(log: Log, line: int) -> int:
    return log.outline.text_end(log.outline.section_end(line))


def _section_at(log: Log, line: int) -> LogEntry:
    last, start = _last_line(log, line), log.text.offset(line)
    text = log.text.span(line, last)
    cutter = MarkdownEntries(Markdown(Text(text)), log.version.config.aliases, log.outline.date_above(line))
    (alone,) = cutter.of_shape("file")
    field_lines = {name: number + line - 1 for name, number in (alone.field_lines or {}).items()}
    entry = alone._replace(line=line, last_line=last, field_lines=field_lines)
    return LogEntry(log, line, start, start + len(text), entry)
