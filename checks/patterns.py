"""Text that the owner has forbidden, or an entry without text that the owner requires.

A written rule is followed until it is forgotten, but a check is not forgotten. Each item under `patterns` in
the config is a rule of its own, with an `id`, a regular expression under `forbid` or `require`, and
optionally `files` and `entry`. Code blocks, comments and struck text are not searched.

Remedy: Do what the pattern's `message` says.

Bad, with `patterns: [{id: no-hedging, forbid: should be fine, message: Run it.}]`:

    The export should be fine now.

Good:

    The export ran at 09:14, and wrote 212 rows.
"""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from memtend.config.settings import CONFIG_PATH, Config, Pattern
from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped, Unset
from memtend.model.wording import excerpt, quoted
from memtend.parse.entries import Shape
from memtend.parse.file_kinds import format_of
from memtend.parse.markdown_entries import MarkdownEntries
from memtend.parse.status import is_retracted
from memtend.parse.text import digest, nfc
from memtend.repo.log import Log
from memtend.repo.roles import EVERY_ROLE, PROSE
from memtend.validation.time_limit import SECONDS

_MOST_MATCHES = 1000


class _Hit(NamedTuple):
    line: int
    column: int
    text: str | None
    """What `forbid` matched, or None where `require` did not."""


def find(check: Check) -> Iterator[Skipped]:
    if not check.config.patterns:
        yield Unset(RULE.id, "no `patterns` are set")


def _owners_rules(config: Config) -> list[Rule]:
    severity = config.severities.get(RULE.id, "error")
    return [
        Rule(
            pattern.id,
            "error" if severity == "off" else severity,
            pattern.message,
            in_file=partial(_unless_stopped, pattern, set()),
            roles=EVERY_ROLE if pattern.files else PROSE,
        )
        for pattern in config.patterns
    ]


def _unless_stopped(pattern: Pattern, stopped: set[str], file: File) -> Iterator[Problem]:
    """Search a file, unless the pattern has run out of time on another."""
    if stopped:
        return
    try:
        yield from _in_file(pattern, file)
    except (TimeoutError, MemoryError):
        stopped.add(file.path)
        message = (
            f"the expression of {quoted(pattern.id)} ran for over {SECONDS} seconds on {quoted(file.path)}"
        )
        remedy = "Rewrite it without a repeat inside a repeat, such as `(a+)+`."
        yield Problem(CONFIG_PATH, pattern.line, 1, message, remedy, "runaway", new=True)


def _in_file(pattern: Pattern, file: File) -> Iterator[Problem]:
    if not _applies(pattern, file):
        return

    log = file.log
    for line, column, text in [*islice(_forbidden(pattern, log), _MOST_MATCHES), *_lacking(pattern, log)]:
        whole = text is None and line == 1 and (pattern.entry or log.shape) == "file"
        message = f"{excerpt(text)} is forbidden here" if text and text.strip() else "this is forbidden here"
        if text is None:
            message = f"nothing in this {'file' if whole else 'entry'} matches {quoted(pattern.require)}"
        subject = "" if whole else log.text.subject(line)
        yield Problem(
            file.path, 0 if whole else line, column, message, pattern.message, digest(message), subject
        )


def _applies(pattern: Pattern, file: File) -> bool:
    path = file.path
    if pattern.files is None:
        is_meant = format_of(path) in ("markdown", "jsonl")
    else:
        is_meant = pattern.files.matches(file.config.live_path(path)) and not path.endswith(
            (".gitkeep", CONFIG_PATH)
        )
    return is_meant and file.scan.is_text


def _forbidden(pattern: Pattern, log: Log) -> Iterator[_Hit]:
    for line, text in _units(log, pattern.entry) if pattern.forbid else ():
        for match in _compiled(pattern.forbid).finditer(text, timeout=SECONDS):
            start = match.start()
            column = start - text.rfind("\n", 0, start) if log.format == "markdown" else 1
            below = text.count("\n", 0, start) if log.format != "jsonl" else 0
            yield _Hit(line + below, column, match[0])


def _lacking(pattern: Pattern, log: Log) -> Iterator[_Hit]:
    for line, text in _units(log, pattern.entry or log.shape) if pattern.require else ():
        if not _compiled(pattern.require).search(text, timeout=SECONDS):
            yield _Hit(line, 1, None)


def _compiled(expression: str) -> Any:
    # Unlike `re` it has a timeout, but it is slow to import.
    import regex

    return regex.compile(expression, regex.MULTILINE)


def _units(log: Log, shape: Shape | None) -> Iterator[tuple[int, str]]:
    """Yield the texts to search, each with its first line. A whole file has line 1."""
    if log.format == "jsonl":
        yield from ((row.line, _unescaped(row.text)) for row in log.entries)
    elif log.format != "markdown":
        yield 1, _unescaped(log.text.content) if log.format.startswith("json") else log.text.content
    else:
        note = log.outline.note
        lines = [note.live_lines.get(number, "") for number in range(1, len(log.text.lines) + 1)]
        first, last = note.front_matter.first, note.front_matter.last
        lines[max(first - 1, 0) : last] = log.text.lines[max(first - 1, 0) : last]
        lines = list(map(nfc, lines))
        if shape is None or shape == "file":
            yield 1, "\n".join(lines)
            return
        aliases = log.version.config.aliases
        for entry in MarkdownEntries(note, aliases, None).of_shape(shape):
            if not is_retracted(entry, aliases):
                yield entry.line, "\n".join(lines[entry.line - 1 : entry.last_line])


def _unescaped(source: str) -> str:
    """Turn JSON's escapes, in which programs write Korean and Japanese, into letters."""
    return nfc(re.sub(r"\\\\|(?:\\u[0-9a-fA-F]{4})+", lambda match: json.loads(f'"{match[0]}"'), source))


RULE = Rule("patterns", "error", __doc__, find, rules_in_config=_owners_rules, roles=EVERY_ROLE)
