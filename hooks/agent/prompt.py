"""Answers a prompt for which no answer was prepared."""

from memtend.hooks.agent.after_read import end_the_turn
from memtend.hooks.agent.before_compact import after_a_compaction
from memtend.hooks.agent.call import Call
from memtend.hooks.agent.preparing import recall_and_prepare


def answer(call: Call) -> str:
    # A turn that was interrupted had no stop.
    end_the_turn(call)
    briefing = ""
    if call.conversation.drop("to-brief"):
        # The start hook has left this to the first prompt. No later one needs its code.
        from memtend.hooks.agent.session_start import brief

        briefing = brief(call)
    return "\n".join(filter(None, [briefing, after_a_compaction(call), recall_and_prepare(call)]))
