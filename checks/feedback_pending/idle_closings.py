"""Corrections that were marked as done, although no rule, note or check has changed for them."""

from collections.abc import Iterator
from itertools import takewhile

from memtend.checks._upkeep import FEEDBACK, MAINTENANCE, corrections, last_checkup_commit
from memtend.engine.check import Check
from memtend.engine.rule import Problem
from memtend.migrations import first_id_of_text
from memtend.model.wording import excerpt
from memtend.parse.fields import spellings
from memtend.parse.status import gist_of, is_declined, is_open
from memtend.parse.terms import terms_of
from memtend.repo.collections import files_of
from memtend.repo.edits import edited_file
from memtend.repo.log import LogEntry
from memtend.repo.version import Version

_MOST_COMMITS = 100
_REMEDY = (
    "Work it into the rule or note where it belongs. If it needs no change, set its status to `declined`."
)


def closed_without_a_change(check: Check) -> Iterator[Problem]:
    version, files = check.version, files_of(check.version, FEEDBACK)
    closed = _closed_in(version)
    if not (closed and version.snapshot.tips):
        return
    checkup = last_checkup_commit(check)
    since = version.history.commits_since(checkup, f"-{_MOST_COMMITS}", paths=files) if checkup else None
    commits = [each.id for each in since] if since is not None else version.timeline.commits_touching(files)
    # The check-up's own commit closes corrections too, and whoever did it has seen to them.
    for after in map(version.at_commit, commits[:_MOST_COMMITS]):
        before = _parent(after)
        if before is None or _others_changed(after, before):
            continue
        for key in sorted(closed.keys() & _closed_in(after).keys() - _closed_in(before).keys()):
            entry = closed.pop(key)
            if not _was_worked_in(version, entry, before, key):
                gist = excerpt(gist_of(entry.entry, check.config.aliases))
                message = f"a correction was closed, but no other file changed for it: {gist}"
                yield Problem(
                    entry.log.path, entry.line, 1, message, _REMEDY, f"idle {key}", cause="idle", new=False
                )


def _closed_in(version: Version) -> dict[str, LogEntry]:
    aliases = version.config.aliases
    stated = (
        each
        for each in corrections(version)
        if each.entry.fields(spellings("status", aliases)) or "[x]" in each.text
    )
    closed = (
        each for each in stated if not (is_open(each.entry, aliases) or is_declined(each.entry, aliases))
    )
    return {_identity(each): each for each in closed}


def _identity(entry: LogEntry) -> str:
    """It is the same whatever the status."""
    aliases = entry.log.version.config.aliases
    gist = gist_of(entry.entry, aliases)
    for _, status in entry.entry.fields(spellings("status", aliases)):
        gist = gist.replace(str(status), "")
    return first_id_of_text(gist.replace("[x]", "[ ]"), aliases)


def _was_worked_in(version: Version, entry: LogEntry, before_closing: Version, key: str) -> bool:
    """The change can come just before the closing, or in any commit that has the correction's words."""

    def has_it(each: Version | None) -> bool:
        return each is not None and key in map(_identity, corrections(each))

    earlier = _parent(before_closing)
    if earlier and has_it(earlier) and _others_changed(before_closing, earlier):
        return True
    logged = map(
        version.at_commit, before_closing.timeline.commits_touching(files_of(before_closing, FEEDBACK))
    )
    first = [*takewhile(has_it, logged)][-1:]
    start = _parent(first[0]) if first else before_closing
    if start is None:
        start = first[0]
    terms = terms_of(max(gist_of(entry.entry, version.config.aliases).split(" · "), key=len))
    lines = (
        each for path in _others_changed(version, start) for each in edited_file(version, start, path).put_in
    )
    return any(len(terms & terms_of(each)) * 2 >= len(terms) for each in lines)


def _others_changed(version: Version, earlier: Version) -> list[str]:
    config = version.config
    changed = version.snapshot.differences(earlier.snapshot)
    return [
        path
        for path in changed
        if not any(each.name in (FEEDBACK, MAINTENANCE) for each in config.collections_of(path))
    ]


def _parent(version: Version) -> Version | None:
    git = version.workspace.required_git()
    commit = git.commit_id(f"{version.snapshot.tips[0]}^")
    return version.at_commit(commit) if commit else None
