"""How each agent calls a hook, and how it wants the answer. Checked in December 2026.

Sources: code.claude.com/docs/en/hooks (2.1.358), developers.openai.com/codex/hooks (0.177.3),
Gemini CLI 0.72.0's docs, cursor.com/docs/hooks, and hooks-reference.md at 05da5bc in github/docs.

This runs before each of an agent's shell commands, so it imports next to nothing.
"""

import json

Payload = dict[str, object]
Reply = tuple[int, str, str]
"""The exit code, the output and the error output."""

EVENTS = ("session-start", "after-write", "before-shell", "stop")
"""Every agent has these."""
ALL_EVENTS = (*EVENTS, "prompt", "before-compact")
BLOCKING_EVENTS = ("before-shell", "stop")

SETTINGS_FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
    "copilot": ".github/hooks/memtend.json",
}

_CLAUDE = (
    ("SessionStart", ""),
    ("PostToolUse", "Write|Edit"),
    ("PreToolUse", "Bash"),
    ("Stop", ""),
)
TRIGGERS = {
    agent: dict(zip(EVENTS, triggers, strict=True))
    for agent, triggers in {
        "claude": _CLAUDE,
        "codex": _CLAUDE,
        "gemini": (
            *(("SessionStart", ""), ("AfterTool", "write_file|replace")),
            *(("BeforeTool", "run_shell_command"), ("AfterAgent", "")),
        ),
        "cursor": (
            ("sessionStart", ""),
            ("postToolUse", "Write"),
            ("beforeShellExecution", ""),
            ("stop", ""),
        ),
        "copilot": (
            *(("sessionStart", ""), ("postToolUse", "create|edit|apply_patch")),
            *(("preToolUse", "bash|powershell"), ("agentStop", "")),
        ),
    }.items()
}
"""Each event's name in the agent's settings, and its matcher."""
# Cursor's hook at a prompt cannot add to it. Claude and Codex tell of a compaction at the next start.
TRIGGERS["claude"]["prompt"] = TRIGGERS["codex"]["prompt"] = ("UserPromptSubmit", "")
TRIGGERS["claude"]["before-shell"] = ("PreToolUse", "Bash|PowerShell")
TRIGGERS["gemini"] |= {"prompt": ("BeforeAgent", ""), "before-compact": ("PreCompress", "")}
TRIGGERS["cursor"] |= {"before-compact": ("preCompact", "")}
TRIGGERS["copilot"] |= {"prompt": ("userPromptTransformed", ""), "before-compact": ("preCompact", "")}

ANSWERS_IN_JSON = ("cursor", "copilot")
"""The others are blocked by exit code 2. Copilot takes any code but 0 for a refusal."""

BLOCK = 2


def caller_of(agent: str, payload: Payload) -> str:
    """Cursor and Copilot also run the hooks in Claude's settings, and their fields give them away."""
    if agent == "claude" and payload.keys() & {
        "cursor_version",
        "conversation_id",
        "workspace_roots",
        "loop_count",
    }:
        return "cursor"
    if agent == "claude" and payload.keys() & {"timestamp", "sessionId", "toolName", "toolArgs"}:
        return "copilot"
    return agent


def shell_command(payload: Payload) -> str:
    arguments = payload.get("tool_input") or payload.get("toolArgs") or payload
    if isinstance(arguments, str):
        arguments = json.loads(arguments)
    command = arguments.get("command") if isinstance(arguments, dict) else None
    if isinstance(command, list):
        import shlex

        return shlex.join(map(str, command))
    return command if isinstance(command, str) else ""


def working_folder(payload: Payload, started_in: str) -> str | None:
    """Of Cursor's several roots, it is the one that was written to, else the one whose hook this is."""
    listed, arguments = payload.get("workspace_roots"), payload.get("tool_input")
    roots = [each for each in listed if isinstance(each, str)] if isinstance(listed, list) else []
    places = (
        arguments.get("file_path") if isinstance(arguments, dict) else None,
        payload.get("cwd"),
        started_in,
    )
    holding = (
        root for place in places for root in roots if f"{place}/".startswith((f"{root}/", f"{root}\\"))
    )
    return next(
        (each for each in (*holding, *roots, payload.get("cwd")) if each and isinstance(each, str)), None
    )


def session_of(payload: Payload) -> str:
    return str(payload.get("session_id") or payload.get("sessionId") or payload.get("conversation_id") or "")


def was_held(payload: Payload) -> bool | None:
    """Tell whether a hook has kept this turn from ending already. None if the agent does not say.

    Cursor's count may be of the whole conversation, so only its zero tells anything.
    """
    said = payload.get("stop_hook_active", None if payload.get("loop_count") else payload.get("loop_count"))
    return None if said is None else bool(said)


def is_a_write(payload: Payload) -> bool:
    """VS Code disregards matchers, and calls the hook after every tool."""
    tool = str(payload.get("tool_name") or payload.get("toolName") or "write").lower()
    return any(word in tool for word in ("write", "edit", "create", "replace", "patch", "insert", "memory"))


def was_interrupted(payload: Payload) -> bool:
    return payload.get("status") in ("aborted", "error")


class Request(str):
    """What a stop asks for, where nothing is wrong."""

    __slots__ = ()


def written_file(payload: Payload) -> str:
    arguments = payload.get("tool_input") or payload.get("toolArgs")
    path = (
        (arguments.get("file_path") or arguments.get("filePath") or arguments.get("path"))
        if isinstance(arguments, dict)
        else None
    )
    return path if isinstance(path, str) else ""


def reply(agent: str, event: str, text: str, payload: Payload | None = None) -> Reply:
    """An empty text means "carry on". Only Cursor gets an "allow", as it blocks without a verdict."""
    if (agent, event, text) == ("cursor", "before-shell", ""):
        return 0, '{"permission": "allow"}\n', ""
    prompt = (payload or {}).get("transformedPrompt")
    if (
        not text
        or event not in TRIGGERS[agent]
        or ((agent, event) == ("copilot", "prompt") and prompt is None)
    ):
        return 0, "{}\n" if agent in ANSWERS_IN_JSON else "", ""
    # Claude shows a block as an error.
    blocks = event in BLOCKING_EVENTS and not (agent == "claude" and isinstance(text, Request))
    if agent not in ANSWERS_IN_JSON and blocks:
        return BLOCK, "", f"{text}\n"
    answer: Payload = {
        "hookSpecificOutput": {"hookEventName": TRIGGERS[agent][event][0], "additionalContext": text}
    }
    match agent, event:
        case "cursor", "before-shell":
            answer = {"permission": "deny", "agent_message": text, "user_message": text}
        case "cursor", _:
            answer = {"followup_message" if blocks else "additional_context": text}
        case "copilot", "before-shell":
            answer = {"permissionDecision": "deny", "permissionDecisionReason": text}
        case "copilot", "prompt":
            answer = {"modifiedTransformedPrompt": f"{prompt}\n\n{text}"}
        case "copilot", _:
            answer = {"decision": "block", "reason": text} if blocks else {"additionalContext": text}
    # VS Code runs Copilot's hooks too, and reads the same fields one level down.
    if agent == "copilot" and (
        name := (payload or {}).get("hook_event_name") or (payload or {}).get("hookEventName")
    ):
        answer["hookSpecificOutput"] = {"hookEventName": name, **answer}
    return 0, f"{json.dumps(answer)}\n", ""
