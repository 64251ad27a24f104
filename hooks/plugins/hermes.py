"""memtend's hooks for Hermes. Written by `memtend install-hooks`. With `--uninstall`, that takes it out.

Hermes logs a hook's exception and goes on, so nothing here can lock it out.
"""

import json
import os
import subprocess
import threading
from datetime import date
from importlib import import_module
from pathlib import Path
from typing import Any

_ON_THIS_MACHINE = ("cli", "tui", "desktop", "acp")
_WRITES = ("write_file", "patch")
_READS_OUTSIDE = ("web_", "browser_")


class _Session:
    def __init__(self, name: str) -> None:
        self.name, self.untold = name, ""
        self.is_shared = True
        self.briefed_on: date | None = None


class _Hooks:
    def __init__(self, memory: Path, start: list[str]) -> None:
        self._memory, self._start = memory, start
        self._sessions: dict[str, _Session] = {}

    def pre_llm_call(
        self, session_id: str = "", user_message: object = "", platform: str = "", **_: Any
    ) -> dict[str, str] | None:
        session, briefing = self._session(session_id), ""
        session.is_shared = session.name != session_id or not _is_private(platform)
        if session.briefed_on != date.today():
            session.briefed_on, briefing = date.today(), self._call("session-start", session_id)
        told = _joined(briefing, session.untold, self._call("prompt", session_id, prompt=user_message))
        session.untold = ""
        return {"context": told} if told and not session.is_shared else None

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
            self._session(session_id).untold = self._call("after-write", session_id)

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
        session = self._session(session_id)
        session.untold = _joined(session.untold, reason)

    def _session(self, session_id: str) -> _Session:
        # Hermes's review in the background borrows a session's id, and must not use up what that is told.
        name = f"{session_id} review" if threading.current_thread().name == "bg-review" else session_id
        return self._sessions.setdefault(name, _Session(name))

    def _call(
        self, event: str, session_id: str, seconds: int = 60, folder: str = "", **payload: object
    ) -> str:
        """Return what memtend has to say. If it is missing, slow or broken, that is nothing."""
        memory, session = str(self._memory), self._session(session_id)
        away = [] if _folder(folder).is_relative_to(self._memory) else ["--away"]
        command = ["git", "-C", memory, *self._start, "hook", event, "--agent", "hermes", "-C", memory, *away]
        about = {"session_id": session.name, "is_shared": session.is_shared}
        sent = json.dumps(about | payload, default=str).encode()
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


def _is_private(platform: str) -> bool:
    """Tell a terminal or a direct chat from a group, a cron job, a subagent and whatever is unknown."""
    if platform in _ON_THIS_MACHINE:
        return True
    key = import_module("gateway.session_context").get_session_env("HERMES_SESSION_KEY")
    return f":{platform}:dm:" in f"{key}:"


def _folder(path: str) -> Path:
    """Return a path as Hermes's tools take it."""
    return (Path(os.environ.get("TERMINAL_CWD") or ".").expanduser() / Path(path).expanduser()).resolve()


def _joined(*texts: str) -> str:
    return "\n".join(filter(None, texts))
