"""New entries of a log whose words an earlier entry has, apart from the day and who wrote it."""

import posixpath
from collections import defaultdict
from collections.abc import Container, Iterator

from memtend.checks.duplicate.sayings import Saying, new_lines, sayings_at, sayings_like
from memtend.engine.check import Check
from memtend.engine.rule import Problem
from memtend.model.finding import Skipped
from memtend.model.wording import excerpt, quoted
from memtend.parse.repeated_passages import CAN_RECUR
from memtend.parse.terms import terms_of
from memtend.repo.collections import held_by
from memtend.repo.log import log_of
from memtend.repo.version import Version

_MOST_NEW_ENTRIES = 1000
_TERMS_IN_A_FACT = 3
_REMEDY = "Add to the entry what is new this time, if anything is."


def said_before(check: Check, rule: str, path: str, known: Container[int]) -> Iterator[Problem | Skipped]:
    """`known` has the lines that are reported as exact copies."""
    version, live = check.version, log_of(check.version, path)
    lines = set.intersection(*(new_lines(live, each) for each in check.previous or [None]))
    if len(lines) > _MOST_NEW_ENTRIES:
        yield Skipped(
            rule, f"{quoted(path)}: of over {_MOST_NEW_ENTRIES:,} new entries, only copies are found"
        )
        return
    sought = list(filter(_can_be_a_fact, sayings_at(live, lines))) if lines else []
    alike: dict[object, list[Saying]] = defaultdict(list)
    for other in _read_together(version, path) if sought else ():
        is_own = version.config.live_path(other) == path
        for each in sayings_like(log_of(version, other), [each for each in sought if is_own or each.lesson]):
            alike[each.words, each.setting].append(each)

    def is_new(saying: Saying) -> bool:
        return saying.log is live and saying.entry.line in lines

    for key in dict.fromkeys((each.words, each.setting) for each in sought):
        group = [
            each for each in alike[key] if each.lesson or version.config.live_path(each.log.path) == path
        ]
        for each, original in _repeats(check, sorted(group, key=is_new)) if len(group) > 1 else ():
            if is_new(each) and each.entry.line not in known:
                yield _problem(each, original)


def _can_be_a_fact(saying: Saying) -> bool:
    """What is not called a lesson can be an event, and purchases and appointments recur."""
    is_in_a_log = bool(saying.log.version.config.collections_of(saying.log.path))
    return bool(saying.lesson) or (
        is_in_a_log
        and len(terms_of(saying.longest_text)) >= _TERMS_IN_A_FACT
        and not CAN_RECUR.search(saying.words)
    )


def _read_together(version: Version, path: str) -> list[str]:
    """A log and its archives. Agents may also each keep their own rows, in files side by side."""
    config = version.config

    def scope(live: str) -> object:
        names = {name: value for name, value in config.placeholders_in(live).items() if name != "agent"}
        return (posixpath.dirname(live), names) if live.endswith(".jsonl") else live

    held = {each for collection in config.collections_of(path) for each in held_by(version, collection)}
    others = (each for each in held - {path} if scope(config.live_path(each)) == scope(path))
    return [each for each in (*sorted(others), path) if version.has_file(each) and version.scan(each).is_text]


def _repeats(check: Check, group: list[Saying]) -> Iterator[tuple[Saying, Saying]]:
    """What comes a third time is a routine, unless it is a lesson. `append-only` has the stale copies."""
    from memtend.repo.facts import is_withdrawn
    from memtend.repo.logs.stale import archived_twins

    standing = [each for each in group if not is_withdrawn(each.logged)]
    for each in standing[1:] if len(standing) == 2 or group[0].lesson else ():
        is_guarded = "append-only" in check.run.running and check.config.is_append_only(each.log.path)
        if not (is_guarded and archived_twins(each.log, [each.logged])):
            yield each, standing[0]


def _problem(saying: Saying, original: Saying) -> Problem:
    log, line = saying.log, saying.entry.line
    masked = Saying(log, saying.logged.entry)
    words = masked.lesson or masked.longest_text if isinstance(masked.entry.data, dict) else masked.entry.text
    place = quoted(f"{original.log.path}:{original.entry.line}")
    message = f"this was said before, at {place}: {excerpt(words)}"
    return Problem(
        log.path, line, 1, message, _REMEDY, "again", log.text.subject(line), cause=log.path, new=True
    )
