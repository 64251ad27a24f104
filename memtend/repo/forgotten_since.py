"""Knows a forgotten fact in an earlier version, where it may have had another note or other words."""

from collections.abc import Sequence

from memtend.facts.identity import key_of
from memtend.model.fact import Fact
from memtend.parse.file_kinds import format_of
from memtend.repo.log import log_of
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.losses import replacements
from memtend.repo.version import Version


def forgotten_since(version: Version, then: Version, gone: Sequence[Fact]) -> list[Fact]:
    """Of some facts that an earlier commit had and a version lacks, return those that were forgotten."""
    if not gone:
        return []
    older = set(then.shared(Forgotten).records)
    records = [record for record in version.shared(Forgotten).records if record.facts and record not in older]
    marks = {mark for record in records for mark in record.facts}
    if records and then.snapshot.tips:
        paths = {*(record.path for record in records), *(fact.path for fact in gone)}
        _add_earlier_wordings(version, then, [path for path in paths if format_of(path) == "markdown"], marks)
    return [fact for fact in gone if fact.id in marks or key_of(fact) in marks]


def _add_earlier_wordings(version: Version, then: Version, notes: list[str], ids: set[str]) -> None:
    """Add the ids of the facts that were edited into some others, in one commit or in several."""
    since, options = then.snapshot.tips[0], ("--topo-order", "--no-merges", "--min-parents=1")
    for commit in version.history.commits_since(since, *options, paths=notes) if notes else ():
        before, after = version.at_commit(commit.parents[0]), version.at_commit(commit.id)
        for path in set(after.snapshot.differences(before.snapshot)).intersection(notes):
            edits = replacements(log_of(before, path), log_of(after, path))
            ids.update([old.id for new, olds in edits.items() if new.id in ids for old in olds])
