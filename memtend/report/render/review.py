"""What awaits review, as text or JSON."""

from collections.abc import Iterator, Sequence

from memtend.facts.wording import described
from memtend.model.message import Message
from memtend.model.report_parts import Awaiting
from memtend.report.render.as_json import versioned
from memtend.report.render.terminal import inert_lines


def review_text(items: Sequence[Awaiting]) -> str:
    lines = [line for item in items for line in _lines(item)] or ["Nothing awaits review."]
    return inert_lines(lines)


def review_json(items: Sequence[Awaiting]) -> str:
    return versioned(
        review=[
            {
                "kind": kind,
                "place": fact.place,
                "text": fact.words,
                "agent": agent,
                "date": day and str(day),
                "commands": commands,
            }
            for kind, fact, agent, day, commands in items
        ]
    )


def _lines(item: Awaiting) -> Iterator[str]:
    who_and_when = ", ".join(str(part) for part in (item.agent, item.day) if part)
    yield Message(f"review.{item.kind}") + (f" ({who_and_when})" if who_and_when else "")
    yield from (f"  {line}" for line in (described(item.fact), *item.commands))
