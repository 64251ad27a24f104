"""`forget`: removes one entry, and writes the record that lets that through the gates."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from memtend.checks.lost_memory import lost_from
from memtend.config.settings import FORGOTTEN_PATH
from memtend.edit.arguments import line_at, one_line
from memtend.edit.draft import core_memory_sync, told_of_sync
from memtend.edit.lock import writing_lock
from memtend.edit.new_record import as_line
from memtend.edit.open_log import open_log
from memtend.edit.writing import apply_plan
from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.leaks.credentials import find_credentials
from memtend.memory.log import Log, LogEntry, excerpt, log_of
from memtend.memory.logs.forgotten import Forgotten, Record
from memtend.memory.logs.pairing import pair
from memtend.memory.logs.removal import removal, without_lines
from memtend.memory.references.resolve import families
from memtend.memory.version import Version
from memtend.model.errors import RefusedError, UsageError
from memtend.model.fact import Fact
from memtend.model.finding import Edit, Splice
from memtend.model.plan import FileChange, Outcome, Plan
from memtend.model.wording import counted, quoted
from memtend.parse.definitions import definitions_in
from memtend.parse.paths import split_place
from memtend.parse.text import decode
from memtend.search.index import remove_indexes

_COMMIT = f"Commit that together with `{FORGOTTEN_PATH}`."
_HISTORY = (
    "Git's history still holds it, if it was ever committed, and so does every clone. "
    "Only rewriting history, as `git filter-repo` does, takes it out of there."
)


class Forgetting(NamedTuple):
    plan: Plan
    excerpt: str


def forget(checker: Checker, place: str, reason: str, today: date | None, *, dry_run: bool) -> Outcome:
    workspace, reason = checker.workspace, one_line(reason, "`--reason`")
    with writing_lock(workspace):
        version = checker.worktree()
        path, line = line_at(version, place)
        plan, removed = plan_forgetting(version, path, line, reason, version.config.now(today).date())
        synced = core_memory_sync(version, plan)
        if dry_run:
            return Outcome((*plan, *synced), [])
        apply_plan(workspace.root, plan)
        apply_plan(workspace.root, synced)
        remove_indexes(workspace.cache_folder)
    left = [
        f"Its footnote is still at `{path}:{each}`. Forget that too, if it must go."
        for each in _orphans(plan[-1])
    ]
    in_git = [_COMMIT, _HISTORY] if workspace.git else []
    return Outcome(
        (*plan, *synced), [f"Removed from `{path}`: {removed}", *left, *told_of_sync(synced), *in_git]
    )


def forget_lost(
    checker: Checker, typed: str, base: str | None, reason: str, today: date | None, *, dry_run: bool
) -> Outcome:
    """Record that the facts which have left a file were meant to."""
    workspace, reason = checker.workspace, one_line(reason, "`--reason`")
    workspace.required_git()
    with writing_lock(workspace):
        version = checker.worktree()
        path = version.path_of(split_place(typed)[0])
        facts = lost_from(Check(version, (workspace.commit(base),) if base else ()), path)
        if not facts:
            raise UsageError(f"no fact has left {quoted(path)} since {quoted(base or 'HEAD')}.")
        plan = plan_losing(version, path, facts, reason, version.config.now(today).date())
        if dry_run:
            return Outcome(plan, [])
        apply_plan(workspace.root, plan)
        remove_indexes(workspace.cache_folder)
    return Outcome(
        plan, [f"Recorded that {counted(len(facts), 'fact')} left `{path}` on purpose.", _COMMIT, _HISTORY]
    )


def plan_losing(version: Version, path: str, facts: Sequence[Fact], reason: str, today: date) -> Plan:
    main, *others = dict.fromkeys(each.id for each in sorted(facts, key=lambda each: -len(each.text)))
    return _recorded(
        version,
        Record(today.isoformat(), version.config.live_path(path), main, reason, parts=tuple(sorted(others))),
    )


def plan_forgetting(version: Version, path: str, line: int, reason: str, today: date) -> Forgetting:
    if path == FORGOTTEN_PATH:
        raise RefusedError(f"`{path}` is the record of what was forgotten. Edit it by hand.")
    file = open_log(version, path)
    log = file.log
    entries, edit = _at(log, line)
    # Of the passages that go together, the longest is the least likely to be written again by chance.
    main = max(entries, key=lambda each: len(each.text))
    earlier = list(_earlier_versions(log, entries))
    record = Record(
        today.isoformat(),
        version.config.live_path(path),
        main.hash,
        reason,
        earlier=tuple(sorted({old.hash for old, new in earlier if new is main} - {main.hash})),
        parts=tuple(
            sorted(
                {old.hash for old, new in (*earlier, *zip(entries, entries, strict=True)) if new is not main}
            )
        ),
    )
    hashes = {record.hash, *record.earlier}
    record = record._replace(left=sum(each.hash in hashes for each in log.entries if each not in entries))

    remaining = file.saved.edited([edit])
    change = file.changed_to(remaining)
    if log.shape == "file" and not "".join(remaining.lines).strip():
        change = change._replace(content=None)
    # The record goes first: until the entry is gone too, `check --fix` can finish the job.
    return Forgetting((*_recorded(version, record), change), excerpt(entries[0]))


def _orphans(change: FileChange) -> list[int]:
    """Return the lines of the footnotes whose last use a change takes out."""
    before, after = (decode(each or b"", "replace").lower() for each in (change.expected, change.content))
    footnotes = (each for each in definitions_in(after.split("\n")) if each.label.startswith("[^"))
    return [
        each.lines[0] + 1 for each in footnotes if before.count(each.label) > after.count(each.label) == 1
    ]


def _at(log: Log, line: int) -> tuple[list[LogEntry], Edit | Splice]:
    """In a note that is one entry, a heading stands for its section, and the front matter for it all."""
    entry = next((each for each in log.entries if line in each.lines), None)
    if entry is None:
        raise UsageError(f"no entry of `{log.path}` is on line {line}.")
    is_heading = any(each.line == entry.line for each in log.outline.note.blocks.headings)
    if log.shape != "file" or not (is_heading or entry.is_front_matter):
        return [entry], removal(entry)
    first = entry.line if is_heading else 1
    last = log.outline.text_end(log.outline.section_end(first) if is_heading else len(log.text.lines))
    return [each for each in log.entries if first <= each.line <= last], without_lines(log, first, last)


def _earlier_versions(log: Log, entries: list[LogEntry]) -> Iterator[tuple[LogEntry, LogEntry]]:
    """The commit gate compares with HEAD and the push gate with the remote, where an entry may be older."""
    version, workspace = log.version, log.version.workspace
    seen = set()
    for commit in (*workspace.parents, *workspace.remote_tips()):
        earlier = version.at_commit(commit)
        paths = earlier.shared(families).get(version.config.live_path(log.path), [])
        paths = [path for path in paths if path == log.path or version.config.live_path(path) == path]
        state = tuple(earlier.snapshot.nodes[path] for path in paths)
        if state not in seen:
            seen.add(state)
            live = log_of(version, version.config.live_path(log.path))
            heirs, losses = pair(version, [log_of(earlier, path) for path in paths], list({log, live}))
            yield from ((old, new) for old, new in heirs.items() if new in entries)
            yield from ((old, new) for old, _, new in losses if new is not None and new in entries)


def _recorded(version: Version, record: Record) -> Plan:
    if found := find_credentials(record.reason):
        raise RefusedError(f"the reason holds {found[0].name}. Say why without it.")
    if version.is_left_out_by_git(FORGOTTEN_PATH):
        raise RefusedError(f"git ignores `{FORGOTTEN_PATH}`. Take it out of `.gitignore`.")
    file = open_log(version, FORGOTTEN_PATH)
    if record in file.log.version.shared(Forgotten).records:
        return ()
    splice = Splice(len(file.saved.lines) + 1, 0, (as_line(record.as_json()),))
    return (file.changed_to(file.saved.edited([splice])),)
