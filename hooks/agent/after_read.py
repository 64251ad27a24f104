"""Notes that a turn has read the web. Until it ends, pins wait for the owner."""

from memtend.edit import outside_turns
from memtend.hooks.agent.call import Call
from memtend.hooks.agent.conversation import checksum


def answer(call: Call) -> str:
    outside_turns.note_outside_text(call.checker.workspace, checksum(call.hook.agent, call.hook.session))
    call.conversation.note("read-outside")
    return ""


def end_the_turn(call: Call) -> None:
    outside_turns.end_turn(call.checker.workspace, checksum(call.hook.agent, call.hook.session))
    call.conversation.drop("read-outside")
