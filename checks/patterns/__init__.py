"""Text that the owner has forbidden, or an entry without text that the owner requires.

A written rule is followed until it is forgotten. Three lines of config make it a check.

Each entry under `patterns` is a rule of its own, by its `id`. `forbid` is a regular expression that may not
match in its `files`. `require` is one that has to match in each file, or in each entry where a collection or
the pattern's `entry` cuts the file into some. Code fences, comments and struck-through text are left out. An
expression that runs for two seconds on one file is an error.

Bad, with `patterns: [{id: no-hedging, forbid: should be fine, message: Run it.}]`:

    The export should be fine now.

Good:

    The export ran at 09:14, and wrote 212 rows.
"""

from collections.abc import Iterator
from functools import partial

from memtend.config.settings import CONFIG_PATH, Config, Pattern
from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped, Unset
from memtend.model.wording import excerpt, quoted
from memtend.parse.file_kinds import format_of
from memtend.parse.text import digest
from memtend.repo.roles import EVERY_ROLE, PROSE
from memtend.validation.time_limit import SECONDS


def find(check: Check) -> Iterator[Skipped]:
    if not check.config.patterns:
        yield Unset(RULE.id, "no `patterns` are set")


def owners_rules(config: Config) -> list[Rule]:
    severity = config.severities.get(RULE.id, "error")
    return [
        Rule(
            each.id,
            "error" if severity == "off" else severity,
            each.message,
            in_file=partial(_unless_stopped, each, set()),
            roles=EVERY_ROLE if each.files else PROSE,
        )
        for each in config.patterns
    ]


def _unless_stopped(pattern: Pattern, stopped: set[str], file: File) -> Iterator[Problem]:
    """Search a file, unless the pattern has run out of time on another."""
    try:
        yield from () if stopped else _in_file(pattern, file)
    except TimeoutError as runaway:
        stopped.add(file.path)
        message = f"the expression of {quoted(pattern.id)} {runaway}"
        remedy = "Rewrite it without a repeat inside a repeat, such as `(a+)+`."
        yield Problem(CONFIG_PATH, pattern.line, 1, message, remedy, "runaway", new=True)


def _in_file(pattern: Pattern, file: File) -> Iterator[Problem]:
    if not _applies(pattern, file):
        return

    from memtend.checks.patterns.search import search

    log = file.log
    hits = search(pattern, log)
    if hits is None:
        raise TimeoutError(f"ran for over {SECONDS} seconds on {quoted(file.path)}")
    for line, column, text in hits:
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


RULE = Rule("patterns", "error", __doc__, find, spawns=owners_rules, roles=EVERY_ROLE)
