"""Two sections that a union merge has made one, since each side gave its own the same heading."""

from collections.abc import Iterator, Sequence

from memtend.checks.append_only.losses import Comparison
from memtend.engine.check import Check
from memtend.engine.rule import Problem
from memtend.model.finding import Splice
from memtend.repo.log import LogEntry, excerpt, log_of


def fused_sections(check: Check, comparisons: Sequence[Comparison]) -> Iterator[Problem]:
    grown = {
        new
        for each in comparisons
        for old, new in each.heirs.items()
        if new.log.shape == "section" and old.text != new.text
    }
    for new in sorted(grown, key=lambda each: (each.log.path, each.line)):
        if parts := _parts_of(check, new):
            message = f"the merge has made one entry of two: {excerpt(new)}"
            remedy = f"Run `{check.fix_command(check.previous[0].snapshot)}` to part them again."
            edits = (Splice(new.line, len(new.lines), tuple("\n\n".join(parts).split("\n"))),)
            yield Problem(
                new.log.path, new.line, 1, message, remedy, f"fused {new.hash}", new=True, edits=edits
            )


def _parts_of(check: Check, merged: LogEntry) -> list[str]:
    """Each side may also have added to one entry that both had, which is fine."""
    sides, lines = check.previous[:2], merged.text.split("\n")
    fork = check.version.workspace.fork_point(*(each.snapshot.tips[0] for each in sides))
    ours, theirs, *before = (
        [
            each.text
            for each in log_of(version, merged.log.path).entries
            if each.text.partition("\n")[0] == lines[0]
        ]
        for version in (*sides, *([check.version.at_commit(fork)] if fork else ()))
    )
    kept = {each.text for each in merged.log.entries}
    gone = [[each for each in side if each not in kept] for side in (ours, theirs)]
    if any(len(each) >= min(len(ours), len(theirs)) for each in before) or list(map(len, gone)) != [1, 1]:
        return []
    first, second = (set(each[0].split("\n")) for each in gone)
    is_fused = first | second >= set(lines) and not (first <= second or second <= first)
    return [each[0] for each in gone] * is_fused
