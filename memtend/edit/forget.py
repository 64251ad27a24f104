"""Plans the removal of one entry, and the record that lets it through the gates."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memtend.config.settings import FORGOTTEN_PATH
from memtend.edit.new_record import as_line
from memtend.edit.open_log import OpenLog, open_log
from memtend.leaks.credentials import find_credentials
from memtend.memory.log import Log, Logged, excerpt, log_of
from memtend.memory.logs.forgotten import Forgotten, Record
from memtend.memory.logs.pairing import pair
from memtend.memory.logs.removal import removal, without_lines
from memtend.memory.references.resolve import families
from memtend.memory.version import Context
from memtend.model.errors import RefusedError, UsageError
from memtend.model.finding import Edit, Splice
from memtend.model.plan import Plan


class Forgetting(NamedTuple):
    plan: Plan
    excerpt: str


def plan_forgetting(context: Context, path: str, line: int, reason: str, today: date) -> Forgetting:
    if found := find_credentials(reason):
        raise RefusedError(f"the reason holds {found[0].name}. Say why without it.")
    if path == FORGOTTEN_PATH:
        raise RefusedError(f"`{path}` is the record of what was forgotten. Edit it by hand.")
    file = open_log(context, path)
    log = file.log
    entries, edit = _at(log, line)
    # Of the passages that go together, the longest is the least likely to be written again by chance.
    main = max(entries, key=lambda each: len(each.text))
    earlier = list(_earlier_versions(log, entries))
    record = Record(
        today.isoformat(),
        context.config.live_path(path),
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
    return Forgetting((*_recorded(open_log(context, FORGOTTEN_PATH), record), change), excerpt(entries[0]))


def _at(log: Log, line: int) -> tuple[list[Logged], Edit | Splice]:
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


def _earlier_versions(log: Log, entries: list[Logged]) -> Iterator[tuple[Logged, Logged]]:
    """The commit gate compares with HEAD and the push gate with the remote, where an entry may be older."""
    context, workspace = log.context, log.context.workspace
    seen = set()
    for commit in (*workspace.parents, *workspace.remote_tips()):
        earlier = context.but(snapshot=workspace.commit(commit))
        paths = earlier.shared(families).get(context.config.live_path(log.path), [])
        paths = [path for path in paths if path == log.path or context.config.live_path(path) == path]
        version = tuple(earlier.snapshot.nodes[path] for path in paths)
        if version not in seen:
            seen.add(version)
            live = log_of(context, context.config.live_path(log.path))
            heirs, losses = pair(context, [log_of(earlier, path) for path in paths], list({log, live}))
            yield from ((old, new) for old, new in heirs.items() if new in entries)
            yield from ((old, new) for old, _, new in losses if new is not None and new in entries)


def _recorded(file: OpenLog, record: Record) -> Plan:
    if record in file.log.context.shared(Forgotten).records:
        return ()
    splice = Splice(len(file.saved.lines) + 1, 0, (as_line(record.as_json()),))
    return (file.changed_to(file.saved.edited([splice])),)
