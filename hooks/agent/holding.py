"""Decides whether to hold an agent that means to stop: once, and not again for what it was let go with."""

from collections.abc import Callable
from pathlib import Path

from memtend.hooks.agent.conversation import Conversation

_HELD = "held"


def hold_once(
    folder: Path | None, session: str, was_held: bool | None, look: Callable[[], tuple[str, str]]
) -> str:
    """`look` gives the reason to hold it, or nothing, and the state of the work."""
    conversation = Conversation(folder, session)
    noted = "".join(conversation.noted("stops")[-1:])
    if was_held and noted != _HELD:
        return ""
    reason, state = look()
    if noted == _HELD and was_held is not False:
        conversation.note("stops", [state])
        return ""
    if not reason or noted == state:
        return ""
    # Where neither the agent nor a note would tell the next call of this one, holding could loop.
    return reason if conversation.note("stops", [_HELD]) or was_held is False else ""


def note_start(folder: Path | None, session: str, commit: str) -> None:
    Conversation(folder, session).note("starts", [commit])


def started_at(folder: Path | None, session: str) -> str | None:
    return next(filter(str.isalnum, Conversation(folder, session).noted("starts")), None)
