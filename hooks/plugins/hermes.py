"""memtend's hooks for Hermes. Written by `memtend install-hooks`. With `--uninstall`, that takes it out.

Hermes logs a hook's exception and goes on, so nothing here can lock it out.
"""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

_WRITES = ("write_file", "patch")
_READS_OUTSIDE = ("web_", "browser_")


class _Hooks:
    def __init__(self, memory: Path, start: list[str]) -> None:
        self._memory, self._start = memory, start
        self._untold: dict[str, str] = {}
        """For each session that has been briefed, what it has yet to be told."""

    def pre_llm_call(
        self, session_id: str = "", user_message: object = "", **_: Any
    ) -> dict[str, str] | None:
        untold = self._untold.get(session_id)
        opening = self._call("session-start", session_id) if untold is None else untold
        self._untold[session_id] = ""
        told = _joined(opening, self._call("prompt", session_id, prompt=user_message))
        return {"context": told} if told else None

    def pre_tool_call(
        self, tool_name: str, args: dict[str, Any], session_id: str = "", **_: Any
    ) -> dict[str, str] | None:
        if tool_name != "terminal":
            return None
        refusal = self._call("before-shell", session_id, 10, args.get("workdir") or "", tool_input=args)
        return {"action": "block", "message": refusal} if refusal else None

    def post_tool_call(self, tool_name: str, session_id: str = "", **_: Any) -> None:
        if tool_name.startswith(_READS_OUTSIDE):
            self._call("after-read", session_id)
        elif tool_name == "memory":
            # Hermes lets no plugin add to this tool's result.
            self._untold[session_id] = self._call("after-write", session_id)

    def transform_tool_result(
        self, tool_name: str, args: dict[str, Any], result: str, session_id: str = "", **_: Any
    ) -> str | None:
        if tool_name not in _WRITES:
            return None
        written = {"path": str(_folder(args["path"]))} if args.get("path") else {}
        told = self._call("after-write", session_id, tool_input=written)
        # With text after its JSON, Hermes would no longer see that a file was edited.
        return json.dumps({**json.loads(result), "memtend": told}, ensure_ascii=False) if told else None

    def pre_verify(self, session_id: str = "", attempt: int = 0, **_: Any) -> dict[str, str] | None:
        reason = self._call("stop", session_id, 120, stop_hook_active=attempt > 0)
        return {"action": "continue", "message": reason} if reason else None

    def on_session_end(self, session_id: str = "", **_: Any) -> None:
        """Save. This comes after every turn, where `pre_verify` comes only after one that edited a file."""
        reason = self._call("stop", session_id, 120, is_final=True)
        self._untold[session_id] = _joined(self._untold.get(session_id, ""), reason)

    def _call(self, event: str, session: str, seconds: int = 60, folder: str = "", **payload: object) -> str:
        """Return what memtend has to say. If it is missing, slow or broken, that is nothing."""
        memory = str(self._memory)
        away = [] if _folder(folder).is_relative_to(self._memory) else ["--away"]
        command = ["git", "-C", memory, *self._start, "hook", event, "--agent", "hermes", "-C", memory, *away]
        sent = json.dumps({"session_id": session, **payload}, default=str).encode()
        try:
            done = subprocess.run(command, input=sent, capture_output=True, timeout=seconds, check=True)
        except (OSError, subprocess.SubprocessError):
            return ""
        return done.stdout.decode(errors="replace").strip()


def register(context: Any) -> None:
    here = Path(__file__).parent
    settings = json.loads((here / "memtend.json").read_bytes())
    hooks = _Hooks((here / settings["memories"][-1]).resolve(), settings["run"])
    for name in (name for name in vars(_Hooks) if not name.startswith("_")):
        context.register_hook(name, getattr(hooks, name))
    # `memtend doctor` starts Hermes with this variable.
    if proof := os.environ.get("MEMTEND_PROOF"):
        Path(proof).write_text("loaded")


def _folder(path: str) -> Path:
    """Return a path as Hermes's tools take it."""
    return (Path(os.environ.get("TERMINAL_CWD") or ".").expanduser() / Path(path).expanduser()).resolve()


def _joined(*texts: str) -> str:
    return "\n".join(filter(None, texts))
