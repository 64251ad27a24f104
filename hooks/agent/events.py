"""Hands a hook's call to the code of its event. These run at every turn, so only that code is imported."""

import os

from memtend.agents import protocols
from memtend.hooks.agent.conversation import count_a_command
from memtend.hooks.agent.hook import Hook

_MAY_SKIP_A_GATE = ("git", "SKIP", "GIT_CONFIG")


def answer(hook: Hook) -> str:
    """Return what to tell the agent, which is most often nothing."""
    if hook.event == "before-shell":
        return _before_a_command(hook)
    if hook.event == "after-write" and not protocols.is_a_write(hook.payload):
        return ""
    if hook.event == "after-read" and not protocols.is_a_web_tool(hook.payload):
        return ""
    if hook.event == "prompt":
        if "prompt" not in protocols.events_of(hook.agent):
            return ""

        from memtend.hooks.agent.prepared import answer_if_prepared

        if (told := answer_if_prepared(hook)) is not None:
            return told

    from importlib import import_module

    from memtend.hooks.agent.call import opened

    # Each of the other events has a module of its name, with a function `answer`.
    module = import_module(f"memtend.hooks.agent.{hook.event.replace('-', '_')}")
    with opened(hook) as call:
        return module.answer(call) if call else ""


def _before_a_command(hook: Hook) -> str:
    command = protocols.shell_command(hook.payload)
    count_a_command(hook)
    if not any(word in command for word in _MAY_SKIP_A_GATE) or not _may_be_about_the_memory(hook, command):
        return ""

    from memtend.hooks.agent.bypasses import refusal_of

    refusal = refusal_of(command)
    if not (refusal and (hook.is_borrowed or "--linked" in hook.options)):
        return refusal

    from memtend.hooks.agent.call import opened

    with opened(hook) as call:
        return refusal if call and not call.is_linked else ""


def _may_be_about_the_memory(hook: Hook, command: str) -> bool:
    """From outside the memory, only a command that names its folder is memtend's business."""
    folder = hook.folders()[0] if hook.is_away else ""
    return folder.removeprefix(os.path.expanduser("~")) in command
