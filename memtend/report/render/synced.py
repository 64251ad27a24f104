"""What a sync has done, as text or JSON."""

from collections.abc import Iterator

from memtend.model.synced import Synced
from memtend.model.wording import counted, listed, quoted
from memtend.report.render.as_json import finding_fields, versioned
from memtend.report.render.terminal import inert_lines
from memtend.report.render.text import collapsed

_MOST_NAMED = 5


def synced_json(synced: Synced) -> str:
    findings, waiting = map(finding_fields, synced.findings), (each._asdict() for each in synced.waiting)
    return versioned(**synced._asdict() | {"findings": list(findings), "waiting": list(waiting)})


def synced_text(synced: Synced) -> str:
    return inert_lines((*_deeds(synced), *outcome_lines(synced)))


def outcome_lines(synced: Synced) -> Iterator[str]:
    """Say whether the memory is saved, and if not, why."""
    yield from collapsed(synced.findings, _MOST_NAMED, "`memtend check`")
    yield from synced.problems
    if synced.parked:
        yield f"{'It would be' if synced.dry_run else 'The work is'} parked on {quoted(synced.parked)}."
    if not synced.saved:
        yield "It would not be saved." if synced.dry_run else "Not saved."
    elif synced.target:
        yield f"{'It would be saved' if synced.dry_run else 'Saved'} on {quoted(synced.target)}."
    else:
        yield "There is no remote, so the memory is committed on this machine only."


def _deeds(synced: Synced) -> Iterator[str]:
    would = synced.dry_run
    if synced.committed:
        yield f"{'Would commit' if would else 'Committed'} {listed(synced.committed, limit=_MOST_NAMED)}."
    if synced.left_alone:
        yield f"Left uncommitted, as no part of the memory: {listed(synced.left_alone, limit=_MOST_NAMED)}."
    if synced.received:
        yield f"{'Would take' if would else 'Took'} in {counted(synced.received, 'commit')}."
    if synced.landed:
        yield f"{'Would land' if would else 'Landed'} {listed(synced.landed)}."
    for branch, reason in synced.waiting[:_MOST_NAMED]:
        yield f"{quoted(branch)} has not landed: {reason}."
    if len(synced.waiting) > _MOST_NAMED:
        yield f"`memtend report --full` names {len(synced.waiting) - _MOST_NAMED:,} more such branches."
