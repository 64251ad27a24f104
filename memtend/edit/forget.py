"""`forget`: removes one entry, and writes the record that lets that through the gates."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memtend.config.settings import FORGOTTEN_PATH
from memtend.edit.lock import writing_lock
from memtend.edit.new_record import as_line
from memtend.edit.open_log import OpenLog, open_log
from memtend.edit.writing import apply_plan
from memtend.engine.checker import Checker
from memtend.leaks.credentials import find_credentials
from memtend.memory.log import Log, LogEntry, excerpt, log_of
from memtend.memory.logs.forgotten import Forgotten, Record
from memtend.memory.logs.pairing import pair
from memtend.memory.logs.removal import removal, without_lines
from memtend.memory.references.resolve import families
from memtend.memory.version import Version
from memtend.model.errors import RefusedError, UsageError
from memtend.model.finding import Edit, Splice
from memtend.model.plan import Outcome, Plan
from memtend.model.wording import did_you_mean, quoted
from memtend.notes.paths import split_place

_HISTORY = (
    "Git's history still holds it, if it was ever committed, and so does every clone. "
    "Only rewriting history, as `git filter-repo` does, takes it out of there."
)


class Forgetting(NamedTuple):
    plan: Plan
    excerpt: str


def forget(checker: Checker, place: str, reason: str, today: date | None, *, dry_run: bool) -> Outcome:
    workspace, (typed, line), reason = checker.workspace, split_place(place), " ".join(reason.split())
    if line is None or not typed:
        raise UsageError("name the entry as PATH:LINE, such as `episodes.jsonl:12`.")
    if not reason or re.search("[\ud800-\udfff]", reason):
        raise UsageError("`--reason` has to say why, in UTF-8.")
    with writing_lock(workspace):
        version, path = checker.worktree(), workspace.relative(typed)
        if not version.snapshot.is_file(path):
            raise UsageError(
                f"{quoted(path)} is not a file here.{did_you_mean(path, version.snapshot.nodes)}"
            )
        if version.is_left_out_by_git(FORGOTTEN_PATH):
            raise RefusedError(f"git ignores `{FORGOTTEN_PATH}`. Take it out of `.gitignore`.")
        plan, removed = plan_forgetting(version, path, line, reason, version.config.now(today).date())
        if dry_run:
            return Outcome(plan, [])
        apply_plan(workspace.root, plan)
    in_git = [f"Commit that together with `{FORGOTTEN_PATH}`.", _HISTORY] if workspace.git else []
    return Outcome(plan, [f"Removed from `{path}`: {removed}", *in_git])


def plan_forgetting(version: Version, path: str, line: int, reason: str, today: date) -> Forgetting:
    if found := find_credentials(reason):
        raise RefusedError(f"the reason holds {found[0].name}. Say why without it.")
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
    return Forgetting((*_recorded(open_log(version, FORGOTTEN_PATH), record), change), excerpt(entries[0]))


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


def _recorded(file: OpenLog, record: Record) -> Plan:
    if record in file.log.version.shared(Forgotten).records:
        return ()
    splice = Splice(len(file.saved.lines) + 1, 0, (as_line(record.as_json()),))
    return (file.changed_to(file.saved.edited([splice])),)
