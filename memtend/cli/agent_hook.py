"""`memtend hook EVENT --agent NAME`. Whatever goes wrong here, the agent may carry on.

It reads its own arguments: argparse is slow to load, and to agents its exit code 2 means "block".
"""

import json
import sys

from memtend.agents.protocols import ALL_EVENTS, HOOKED_AGENTS, Payload, reply
from memtend.hooks.agent.events import answer
from memtend.hooks.agent.hook import Hook

_OPTIONS = ("--agent", "--today", "-C")
_FLAGS = ("--linked", "--plugin", "--away")
_SILENT_EVENTS = ("before-shell", "stop", "prompt", "before-compact")
_LONGEST_COMPLAINT = 300


def agent_call(argv: list[str]) -> tuple[str, dict[str, str]] | None:
    """Return the event and the options, if these arguments are such a call."""
    options, words = {}, []
    rest = iter(argv)
    for word in rest:
        name, has_value, value = word.partition("=")
        if name in _OPTIONS:
            options[name] = value if has_value else next(rest, "")
        elif word in _FLAGS:
            options[word] = ""
        else:
            words.append(word)
    if words[:1] != ["hook"] or {"-h", "--help"} & set(words):
        return None
    event = "".join(words[1:2])
    return (event, options) if event in ALL_EVENTS or "--agent" in options else None


def run(event: str, options: dict[str, str]) -> int:
    agent = options.get("--agent", "")
    if agent not in HOOKED_AGENTS or event not in ALL_EVENTS:
        sys.stderr.write(f"memtend: write `hook {'|'.join(ALL_EVENTS)} --agent {'|'.join(HOOKED_AGENTS)}`.\n")
        return 0 if agent in HOOKED_AGENTS else 1
    hook = Hook(event, options, {})
    try:
        hook = Hook(event, options, _payload())
        text = answer(hook)
    except Exception as error:
        complaint = f"memtend checked nothing: {_reason(error)}"
        text = "" if event in _SILENT_EVENTS else complaint
        if event != "prompt":
            sys.stderr.write(f"{complaint}\n")
    sys.stdout.write(reply(hook.agent, event, text, hook.payload))
    return 0


def _reason(error: Exception) -> str:
    from memtend.model.errors import MemtendError
    from memtend.report.render.terminal import inert

    if isinstance(error, MemtendError):
        return inert(" ".join(str(error).split())[:_LONGEST_COMPLAINT])
    return f"the hook's input is not understood, or memtend has a fault ({type(error).__name__})."


def _payload() -> Payload:
    sent = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read()
    payload = json.loads(sent.decode(errors="replace").removeprefix("\ufeff").strip() or "{}")
    if not isinstance(payload, dict):
        raise TypeError
    return payload
