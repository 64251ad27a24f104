"""How each agent calls a hook, and how it wants the answer. Checked in December 2026.

Sources: code.claude.com/docs/en/hooks (2.1.358), developers.openai.com/codex/hooks (0.177.3),
Gemini CLI 0.72.0's docs, cursor.com/docs/hooks, and hooks-reference.md at 05da5bc in github/docs.

This runs before each of an agent's shell commands, so it imports next to nothing.
"""

import json

Payload = dict[str, object]

COMMON_EVENTS = ("session-start", "after-write", "before-shell", "stop")
"""Every agent has these."""
ALL_EVENTS = (*COMMON_EVENTS, "prompt", "before-compact", "after-read")

SETTINGS_FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
    "copilot": ".github/hooks/memtend.json",
}

TRIGGERS = {
    # Claude and Codex tell of a compaction at the next start.
    "claude": {
        "session-start": ("SessionStart", ""),
        "after-write": ("PostToolUse", "Write|Edit"),
        "before-shell": ("PreToolUse", "Bash|PowerShell"),
        "stop": ("Stop", ""),
        "prompt": ("UserPromptSubmit", ""),
        "after-read": ("PostToolUse", "WebFetch|WebSearch"),
    },
    # Codex searches the web on its provider's servers, where no hook sees it.
    "codex": {
        "session-start": ("SessionStart", ""),
        "after-write": ("PostToolUse", "Write|Edit"),
        "before-shell": ("PreToolUse", "Bash"),
        "stop": ("Stop", ""),
        "prompt": ("UserPromptSubmit", ""),
    },
    "gemini": {
        "session-start": ("SessionStart", ""),
        "after-write": ("AfterTool", "write_file|replace"),
        "before-shell": ("BeforeTool", "run_shell_command"),
        "stop": ("AfterAgent", ""),
        "prompt": ("BeforeAgent", ""),
        "before-compact": ("PreCompress", ""),
        "after-read": ("AfterTool", "web_fetch|google_web_search"),
    },
    # Cursor's hook at a prompt cannot add to it.
    "cursor": {
        "session-start": ("sessionStart", ""),
        "after-write": ("postToolUse", "Write"),
        "before-shell": ("beforeShellExecution", ""),
        "stop": ("stop", ""),
        "before-compact": ("preCompact", ""),
    },
    "copilot": {
        "session-start": ("sessionStart", ""),
        "after-write": ("postToolUse", "create|edit|apply_patch|str_replace_editor"),
        "before-shell": ("preToolUse", "bash|powershell"),
        "stop": ("agentStop", ""),
        "prompt": ("userPromptTransformed", ""),
        "after-read": ("postToolUse", "web_fetch|web_search"),
        "before-compact": ("preCompact", ""),
    },
}
"""Each event's name in the agent's settings, and its matcher."""

WITH_A_HOME = ("openclaw", "hermes")
"""These load plugins only from a folder of their own, and have one memory wherever they work."""
IN_THE_REPO = {**SETTINGS_FILES, "opencode": ".opencode/plugins/memtend.js"}
"""For each of the others, the file that has its hooks."""
PLUGINS = (*WITH_A_HOME, "opencode")
"""These call memtend through a plugin, which sends what Claude would and takes the answer as plain text."""
HOOKED_AGENTS = (*SETTINGS_FILES, *PLUGINS)

HAVE_FLAT_SETTINGS = ("cursor", "copilot")
"""Their settings list the hooks themselves, and not groups of them. They want JSON even for no answer."""

_TELLTALE_FIELDS = {
    "cursor": ("cursor_version", "conversation_id", "workspace_roots", "loop_count"),
    "copilot": ("timestamp", "sessionId", "toolName", "toolArgs"),
}


def events_of(agent: str) -> tuple[str, ...]:
    return ALL_EVENTS if agent in PLUGINS else tuple(TRIGGERS[agent])


def caller_of(agent: str, payload: Payload) -> str:
    """Name the agent that really calls. Cursor and Copilot also run the hooks in Claude's settings."""
    if agent != "claude":
        return agent
    return next((other for other, fields in _TELLTALE_FIELDS.items() if payload.keys() & fields), agent)


def shell_command(payload: Payload) -> str:
    command = (_tool_arguments(payload) or payload).get("command")
    if isinstance(command, list):
        import shlex

        return shlex.join(map(str, command))
    return command if isinstance(command, str) else ""


def working_folder(payload: Payload, started_in: str) -> str | None:
    """Return the agent's folder. Of Cursor's roots, that is the one written to, or else the hook's own."""
    listed, arguments = payload.get("workspace_roots"), payload.get("tool_input")
    roots = [root for root in listed if isinstance(root, str)] if isinstance(listed, list) else []
    places = (
        arguments.get("file_path") if isinstance(arguments, dict) else None,
        payload.get("cwd"),
        started_in,
    )
    holding = (
        root for place in places for root in roots if f"{place}/".startswith((f"{root}/", f"{root}\\"))
    )
    candidates = (*holding, *roots, payload.get("cwd"))
    return next((folder for folder in candidates if folder and isinstance(folder, str)), None)


def session_of(payload: Payload) -> str:
    return str(payload.get("session_id") or payload.get("sessionId") or payload.get("conversation_id") or "")


def was_held(payload: Payload) -> bool | None:
    """Tell whether a hook has kept this turn from ending already. None if the agent does not say.

    Cursor's count may be of the whole conversation, so only its zero tells anything.
    """
    said = payload.get("stop_hook_active", None if payload.get("loop_count") else payload.get("loop_count"))
    return None if said is None else bool(said)


def is_a_write(payload: Payload) -> bool:
    """Tell whether the tool writes. VS Code disregards matchers, and calls the hook after every tool."""
    tool = _tool_name(payload) or "write"
    if tool == "str_replace_editor":
        return shell_command(payload) != "view"
    return any(word in tool for word in ("write", "edit", "create", "replace", "patch", "insert", "memory"))


def is_a_web_tool(payload: Payload) -> bool:
    tool = _tool_name(payload) or "web"
    return "web" in tool or "fetch" in tool


def _tool_name(payload: Payload) -> str:
    return str(payload.get("tool_name") or payload.get("toolName") or "").lower()


def was_interrupted(payload: Payload) -> bool:
    return payload.get("status") in ("aborted", "error")


def can_be_held(payload: Payload) -> bool:
    """Tell whether the answer to a stop can keep the turn going. If not, it comes with the next prompt."""
    return payload.get("is_final") is not True


def written_file(payload: Payload) -> str:
    arguments = _tool_arguments(payload)
    path = arguments.get("file_path") or arguments.get("filePath") or arguments.get("path")
    return path if isinstance(path, str) else ""


def _tool_arguments(payload: Payload) -> Payload:
    """Return what a tool was called with. Copilot may send that as JSON within the JSON."""
    arguments = payload.get("tool_input") or payload.get("toolArgs")
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments)
        except ValueError:  # A patch comes as plain text.
            return {}
    return arguments if isinstance(arguments, dict) else {}


def reply(agent: str, event: str, text: str, payload: Payload | None = None) -> str:
    """Put a text into an agent's protocol. An empty one means "carry on".

    Nothing blocks by exit code 2, since the agents show that as a hook that has failed.
    """
    if agent in PLUGINS:
        return text
    payload = payload or {}
    # Cursor blocks a command that gets no verdict.
    if (agent, event, text) == ("cursor", "before-shell", ""):
        return '{"permission": "allow"}\n'
    prompt = payload.get("transformedPrompt")
    if not text or event not in TRIGGERS[agent] or (agent, event, prompt) == ("copilot", "prompt", None):
        return "{}\n" if agent in HAVE_FLAT_SETTINGS else ""
    denial = {"permissionDecision": "deny", "permissionDecisionReason": text}
    fields = denial if event == "before-shell" else {"additionalContext": text}
    answer: Payload = {"hookSpecificOutput": {"hookEventName": TRIGGERS[agent][event][0], **fields}}
    match agent, event:
        case "cursor", "before-shell":
            answer = {"permission": "deny", "agent_message": text, "user_message": text}
        case "cursor", _:
            answer = {"followup_message" if event == "stop" else "additional_context": text}
        case "gemini", "before-shell":
            answer = {"decision": "deny", "reason": text}
        case "codex" | "gemini" | "copilot", "stop":
            answer = {"decision": "block", "reason": text}
        case "copilot", "prompt":
            answer = {"modifiedTransformedPrompt": f"{prompt}\n\n{text}"}
        case "copilot", _:
            answer = dict(fields)
    # VS Code runs Copilot's hooks too, and reads the same fields one level down.
    if agent == "copilot" and (name := payload.get("hook_event_name") or payload.get("hookEventName")):
        answer["hookSpecificOutput"] = {"hookEventName": name, **answer}
    return f"{json.dumps(answer)}\n"
