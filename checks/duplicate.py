"""A fact that is there already, in the same file or in one that an agent loads with it.

A retried write appends the same thing again. When one copy is corrected, the other stays wrong.

Only the same words count, with their case, symbols and links, and within a file only under the same headings.
A log's new entry is also reported if exactly one earlier entry has its words. Saved chats pass.
A conflict copy of Dropbox, Syncthing or the like is reported where its original lies beside it.

Remedy: `memtend check --fix` removes exact copies within a file. Choose yourself between files, and between
JSONL rows that hold a number, which may be two real sales.

Bad:

    - The nightly export needs the VPN
    - Deploys run daily from main
    - The nightly export needs the VPN

Good:

    - The nightly export needs the VPN
    - Deploys run daily from main
"""

import json
import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple
from unicodedata import normalize

from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.model.fact import Fact
from memtend.model.message import Message
from memtend.model.regex import regex
from memtend.model.wording import excerpt, quoted
from memtend.parse.chats import is_saved_chat
from memtend.parse.entries import Entry
from memtend.parse.entry_words import said_fields, undated_words
from memtend.parse.file_kinds import format_of, is_log
from memtend.parse.text import nfc
from memtend.repo.budgets import startup_usage
from memtend.repo.collections import paths_held_by
from memtend.repo.copies import copies_in, gist_of, says_something
from memtend.repo.edits import changed_files, new_lines
from memtend.repo.facts import is_withdrawn_from
from memtend.repo.loadings import agents_of
from memtend.repo.log import REDACTED, Log, log_of
from memtend.repo.logs.removal import without_lines
from memtend.repo.version import Version

_FOR_ONE_AGENT_EACH = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "copilot-instructions.md", ".cursorrules")
_SCHEMAS_OF_EVENTS = ("maintenance", "task", "result", "ledger")
_MOST_ROWS_SOUGHT_BY_TEXT = 20
_CONFLICT_COPY = regex(
    r"(?i) ?\([^/()]*(?:conflicted copy|SFConflict"
    r"|충돌(?:하는|된)? ?(?:사본|복사본)|競合コピー|冲突副本)[^/()]*\)"
    r"|\.sync-conflict-\d{8}-\d{6}(?:-\w{7})?|_conflict-\d{8}-\d{6}| ?\[conflict(?: \d+)?\]"
)


def _in_file(file: File) -> Iterator[Problem]:
    if format_of(file.path) not in ("markdown", "jsonl"):
        return
    # A log of its own, so that the facts of thousands of notes are not held.
    log = Log(file.version, file.path)
    copies = copies_in(log)
    if not copies or is_saved_chat(file.path, log.text.content):
        return
    # A log tells of things that happen again, so there only the very same entry is a copy.
    is_a_log = is_log(file.path) or file.config.is_append_only(file.path)
    for line, last_line, original, facts, removable in copies:
        if (is_a_log and not removable) or _has_a_credential(log, line, last_line):
            continue
        edits = (without_lines(log, *removable),) if removable and _may_go(log, *removable) else ()
        key, words = "duplicate.line" if facts == 1 else "duplicate.lines", log.text.lines[original - 1]
        message = Message(key, count=facts, line=str(original), words=excerpt(words))
        remedy = (
            Message("duplicate.fix", command="`memtend check --fix`")
            if edits
            else Message("duplicate.choose")
        )
        subject = log.text.subject(original)
        problem = Problem(file.path, line, 1, message, remedy, "", subject, cause=file.path, edits=edits)
        yield _for_the_check_up(problem) if file.check.today else problem


def _between_files(check: Check) -> Iterator[Problem]:
    copies = [*_conflict_copies(check), *_loaded_twice(check.version)]
    if check.today:
        yield from map(_for_the_check_up, copies)
        return
    yield from copies
    for path in () if check.is_base else changed_files(check.version, check.previous):
        if check.covers(path) and _is_a_log_of_facts(check, path):
            yield from _said_before(check, log_of(check.version, path))


def _conflict_copies(check: Check) -> Iterator[Problem]:
    for path in check.included:
        original = _CONFLICT_COPY.sub("", nfc(path))
        if original != nfc(path) and any(map(check.version.has_file, (original, normalize("NFD", original)))):
            message = Message("duplicate.conflict-copy", original=quoted(original))
            yield Problem(path, 0, 1, message, Message("duplicate.conflict-copy-remedy"), "conflict copy")


def _for_the_check_up(problem: Problem) -> Problem:
    """Mark a problem as due, but not so pressing that it should open an Issue."""
    return problem._replace(is_due=True, new=False)


def _has_a_credential(log: Log, first: int, last: int) -> bool:
    # Two lines that differ in a credential look alike once it is masked.
    return any(first <= found.line <= last for found in log.version.scan(log.path).credentials)


def _may_go(log: Log, first: int, last: int) -> bool:
    """Tell whether `--fix` may take some lines out. Of an append-only log it takes only whole entries."""
    config = log.version.config
    if config.is_read_only(log.path):
        return False
    if log.format == "jsonl":
        # Two sales or two doses can have equal records, and each counts.
        records = map(log.parsed, log.text.lines[first - 1 : last])
        return not any(type(value) in (int, float) for record in records for value in record.values())
    entries = log.entries if config.is_append_only(log.path) else []
    touched = (entry for entry in entries if entry.line <= last and entry.last_line >= first)
    return all(first <= entry.line and entry.last_line <= last for entry in touched)


def _loaded_twice(version: Version) -> Iterator[Problem]:
    """Yield the facts of a file that another has too, where every agent that loads the one has both."""
    loads = [[part.name for part in startup_usage(version, agent).parts] for agent in agents_of(version)]
    for first, second in dict.fromkeys(pair for paths in loads for pair in _sharing_a_line(version, paths)):
        is_needed = any(second in paths and first not in paths for paths in loads)
        if is_needed or all(posixpath.basename(path) in _FOR_ONE_AGENT_EACH for path in (first, second)):
            continue
        yield from _facts_shared(log_of(version, first), log_of(version, second))


def _facts_shared(first: Log, second: Log) -> Iterator[Problem]:
    known = {fact.words: fact for fact in _statements(first)}
    for is_copy, group in groupby(_statements(second), lambda fact: fact.words in known):
        if is_copy:
            copy, *more = group
            key = "duplicate.several-loaded-twice" if more else "duplicate.loaded-twice"
            place = quoted(f"{first.path}:{known[copy.words].line}")
            message = Message(key, count=len(more) + 1, place=place, words=excerpt(copy.text))
            subject, remedy = second.text.subject(copy.line), Message("duplicate.choose")
            yield Problem(second.path, copy.line, 1, message, remedy, first.path, subject, cause=second.path)


def _sharing_a_line(version: Version, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
    first_holder: dict[str, str] = {}
    for path in filter(version.has_file, paths if len(paths) > 1 else ()):
        for gist in filter(None, map(gist_of, version.text(path).lines)):
            if first_holder.setdefault(gist, path) != path:
                yield first_holder[gist], path


def _statements(log: Log) -> list[Fact]:
    return [
        fact
        for fact, _ in log.facts
        if fact.status == "live" and says_something(fact.words) and REDACTED not in fact.text
    ]


class _Said(NamedTuple):
    """An entry of a log, as it is compared with the earlier ones."""

    log: Log
    entry: Entry

    @property
    def parts(self) -> dict[str, object]:
        """What the entry says, without its day and who wrote it."""
        aliases = self.log.version.config.aliases
        if self.log.shape == "row":
            return said_fields(self.entry, aliases)
        return {"text": undated_words(self.entry, aliases)}

    @property
    def key(self) -> str:
        return json.dumps([self.parts, self.log.outline.topics_above(self.entry.line)], sort_keys=True)

    @property
    def longest_text(self) -> str:
        return max((part for part in self.parts.values() if isinstance(part, str)), key=len, default="")

    @property
    def stands(self) -> bool:
        return not is_withdrawn_from(self.log, self.entry)


def _is_a_log_of_facts(check: Check, path: str) -> bool:
    """Tell a collection's live log. Each check-up, task and result is an event, whatever its words."""
    collections = check.config.collections_of(path)
    if not collections or check.config.live_path(path) != path or not check.judges(path):
        return False
    has_events = any(held.schema and held.schema.name in _SCHEMAS_OF_EVENTS for held in collections)
    log = log_of(check.version, path)
    return not has_events and log.shape != "file" and log.document.format in ("markdown", "jsonl")


def _said_before(check: Check, log: Log) -> Iterator[Problem]:
    """Yield the new entries whose words one earlier entry has. What comes more often is a routine."""
    added = _entries_on(log, new_lines(check.version, check.previous, log.path))
    added = [said for said in added if says_something(said.longest_text) and said.stands]
    if not added:
        return
    new = {said.entry.line for said in added}
    standing: dict[str, list[_Said]] = defaultdict(list)
    for other in _read_together(log):
        for said in _entries_like(other, added):
            if (other is not log or said.entry.line not in new) and said.stands:
                standing[said.key].append(said)
    spans = (copy.removable for copy in copies_in(log) if copy.removable)
    copied = {line for first, last in spans for line in range(first, last + 1)}
    for said in added:
        same, line = standing[said.key], said.entry.line
        same.append(said)
        if len(same) != 2 or _is_a_plain_copy(said, same[0], copied):
            continue
        if not _has_a_credential(log, line, said.entry.last_line):
            place = quoted(f"{same[0].log.path}:{same[0].entry.line}")
            message = f"this was said before, at {place}: {excerpt(said.longest_text)}"
            remedy = "Add to the entry what is new this time, if anything is."
            subject = log.text.subject(line)
            yield Problem(log.path, line, 1, message, remedy, "again", subject, cause=log.path, new=True)


def _is_a_plain_copy(said: _Said, original: _Said, copied: set[int]) -> bool:
    """Tell whether an entry is reported as a copy anyway: here, or by `append-only` if it was archived."""
    log = said.log
    if original.log is not log:
        is_archived = log.version.config.live_path(original.log.path) == log.path
        return is_archived and said.entry.text == original.entry.text
    return not copied.isdisjoint([said.entry.last_line, original.entry.last_line])


def _read_together(log: Log) -> list[Log]:
    """Return a log with its archives, and with the JSONL logs that other agents keep beside it."""
    version, config = log.version, log.version.config

    def scope(live: str) -> object:
        names = {name: value for name, value in config.placeholders_in(live).items() if name != "agent"}
        return (posixpath.dirname(live), names) if format_of(live) == "jsonl" else live

    held = {
        path for collection in config.collections_of(log.path) for path in paths_held_by(version, collection)
    }
    others = (path for path in held - {log.path} if scope(config.live_path(path)) == scope(log.path))
    return [*(log_of(version, path) for path in sorted(filter(version.has_file, others))), log]


def _entries_on(log: Log, numbers: Sequence[int]) -> list[_Said]:
    """Return the entries that have some lines. Of a JSONL log, only those lines are parsed."""
    if log.format == "markdown":
        wanted = set(numbers)
        return [_Said(log, entry.entry) for entry in log.entries if not wanted.isdisjoint(entry.lines)]
    return [_Said(log, row) for row in map(log.row_on, numbers) if isinstance(row.data, dict)]


def _entries_like(log: Log, sought: Sequence[_Said]) -> list[_Said]:
    """Return the entries that may have the words of some others, sieved by their text."""
    if log.format == "markdown":
        words = {max(said.longest_text.split(), key=len) for said in sought}
        present = [word for word in words if word in log.text.content]
        entries = log.entries if present else []
        return [_Said(log, entry.entry) for entry in entries if any(word in entry.text for word in present)]
    rows = range(1, len(log.text.lines) + 1)
    if len(sought) > _MOST_ROWS_SOUGHT_BY_TEXT:
        return _entries_on(log, rows)
    texts = (
        max((value for value in said.entry.data.values() if isinstance(value, str)), key=len)
        for said in sought
    )
    spelled = {
        json.dumps(text, ensure_ascii=is_escaped)[1:-1] for text in texts for is_escaped in (True, False)
    }
    found = {
        number for text in spelled for number, row in zip(rows, log.text.lines, strict=True) if text in row
    }
    return _entries_on(log, sorted(found))


RULE = Rule(
    "duplicate", "warning", __doc__, _between_files, _in_file, judges="layout", warns_after_a_write=True
)
