"""Notes that a turn has read the web. Until it ends, pins wait for the owner."""

from memtend.edit import outside_turns
from memtend.hooks.agent.call import Call


def answer(call: Call) -> str:
    outside_turns.note_outside_text(call.checker.workspace, call.conversation.name)
    call.conversation.note("read-outside")
    return ""


def end_the_turn(call: Call) -> None:
    outside_turns.end_turn(call.checker.workspace, call.conversation.name)
    call.conversation.drop("read-outside")
