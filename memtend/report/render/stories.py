"""Facts with their histories, as text or JSON."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from memtend.leaks.credentials import without_credentials
from memtend.model.finding import Skipped
from memtend.model.stories import Event, Story
from memtend.model.wording import excerpt
from memtend.report.render.as_json import versioned
from memtend.report.render.terminal import inert_lines
from memtend.report.render.text import skipped_lines

_SHOWN_CHARACTERS = 160


def stories_text(stories: Sequence[Story], left_out: int, skipped: Sequence[Skipped]) -> str:
    lines = [line for story in stories for line in _lines(story)] or ["No entry matches."]
    more = [f"… and {left_out:,} older. `--last N` shows more."] if left_out else []
    return inert_lines([*lines, *more, *skipped_lines(skipped)])


def stories_json(stories: Sequence[Story], left_out: int, skipped: Sequence[Skipped]) -> str:
    entries = [
        {
            "path": entry.path,
            "line": entry.line,
            "date": entry.date and str(entry.date),
            "agent": entry.agent or "",
            "kind": entry.kind,
            "text": entry.text,
            "id": entry.id,
            "place": entry.place if entry.line else None,
            "status": entry.status,
            "reason": entry.reason,
            "events": list(map(_fields, events)),
            "successors": [
                {"place": new.place, "text": new.words, "status": new.status, "reason": new.reason}
                for new in successors
            ],
        }
        for entry, events, successors in stories
    ]
    return versioned(entries=entries, left_out=left_out, skipped=[gap._asdict() for gap in skipped])


def _lines(story: Story) -> Iterator[str]:
    fact = story.entry
    labels = [str(fact.date or ""), fact.agent, fact.kind]
    # What was forgotten has no line.
    if fact.line and fact.status != "live":
        labels.append(fact.status)
    place = fact.place if fact.line else fact.path
    yield f"{place}: {' '.join(filter(None, labels))}: {excerpt(fact.text, _SHOWN_CHARACTERS)}"
    for event in story.events:
        deed = "superseded" if (event.deed, fact.status) == ("retracted", "superseded") else event.deed
        yield f"  {event.day} {_told(event, deed)}" if event.day else f"  {_told(event, deed)}"
    for old, new in pairwise([fact, *story.successors]):
        why = f" ({excerpt(old.reason)})" if old.reason else ""
        yield f"  then{why}: {new.place}, {new.status}: {excerpt(new.words, _SHOWN_CHARACTERS)}"


def _told(event: Event, deed: str) -> str:
    if event.deed == "forgotten":
        return f"forgotten: {excerpt(event.detail)}"
    deed = f"{deed} to {event.path}" if deed in ("archived", "moved") else deed
    if not event.commit:
        return f"{deed} (not committed yet)"
    return f"{deed} in {event.commit[:7]} by {event.author}: {excerpt(without_credentials(event.subject))}"


def _fields(event: Event) -> dict[str, object]:
    return {
        "event": event.deed,
        "commit": event.commit or None,
        "date": event.day and str(event.day),
        "author": event.author,
        "subject": without_credentials(event.subject),
        "path": event.path,
        "detail": event.detail,
    }
