"""Each agent's side of its hooks: what it sends, and what it makes of the answer."""

import json

from support.repo import run

AGENTS = ("claude", "codex", "gemini", "cursor", "copilot")
EVENTS = ("session-start", "after-write", "before-shell", "stop")
SETTINGS = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
    "copilot": ".github/hooks/memtend.json",
}
_CLAUDES = "SessionStart PostToolUse PreToolUse Stop"
NAMES = {
    agent: dict(zip(EVENTS, names.split(), strict=True))
    for agent, names in {
        "claude": _CLAUDES,
        "codex": _CLAUDES,
        "gemini": "SessionStart AfterTool BeforeTool AfterAgent",
        "cursor": "sessionStart postToolUse beforeShellExecution stop",
        "copilot": "sessionStart postToolUse preToolUse agentStop",
    }.items()
}
NAMES["claude"]["prompt"] = NAMES["codex"]["prompt"] = "UserPromptSubmit"
NAMES["gemini"] |= {"prompt": "BeforeAgent", "before-compact": "PreCompress"}
NAMES["cursor"] |= {"before-compact": "preCompact"}
NAMES["copilot"] |= {"prompt": "userPromptTransformed", "before-compact": "preCompact"}


def payload(agent, event, root, command="ls", held=False, session="one", **more):
    name, file = NAMES[agent][event], str(root / "a.md")
    if agent == "cursor":
        common = {"conversation_id": session, "hook_event_name": name, "workspace_roots": [str(root)]}
        write = {"tool_name": "Write", "tool_input": {"file_path": file}}
        shell, stop = {"command": command, "cwd": ""}, {"status": "completed", "loop_count": int(held)}
    elif agent == "copilot":
        common = {"sessionId": session, "timestamp": 1_780_000_000_000, "cwd": str(root)}
        write = {"toolName": "edit", "toolArgs": json.dumps({"path": file})}
        shell, stop = (
            {"toolName": "bash", "toolArgs": json.dumps({"command": command})},
            {"stop_hook_active": held},
        )
    else:
        common = {"session_id": session, "transcript_path": "", "cwd": str(root), "hook_event_name": name}
        write = {
            "claude": {"tool_name": "Write", "tool_input": {"file_path": file}},
            "codex": {"tool_name": "apply_patch", "tool_input": {"command": "*** Begin Patch"}},
            "gemini": {"tool_name": "write_file", "tool_input": {"file_path": "a.md"}},
        }[agent]
        shell = {
            "tool_name": "run_shell_command" if agent == "gemini" else "Bash",
            "tool_input": {"command": command},
        }
        stop = {"stop_hook_active": held}
    if agent == "copilot" and "prompt" in more:
        more["transformedPrompt"] = "As typed"
    own = dict(zip(EVENTS, ({"source": "startup"}, write, shell, stop), strict=True)).get(event, {})
    return json.dumps(common | own | more)


def heard(agent, event, result):
    """Return what reaches the model. Fail if the agent would take the answer for anything else."""
    assert result.code == 0, result.text
    answer = json.loads(result.out or "{}")
    if (agent, event) == ("cursor", "before-shell"):
        assert "permission" in answer
    if answer in ({}, {"permission": "allow"}):
        return ""
    if agent == "cursor":
        key = {"before-shell": "agent_message", "stop": "followup_message"}.get(event, "additional_context")
        assert answer.get("permission") == ("deny" if event == "before-shell" else None)
        return answer[key]
    if agent == "copilot" and event == "prompt":
        assert list(answer) == ["modifiedTransformedPrompt"]
        assert answer["modifiedTransformedPrompt"].startswith("As typed\n")
        return answer["modifiedTransformedPrompt"].removeprefix("As typed").strip()
    if agent == "copilot":
        verdict = {"before-shell": {"permissionDecision": "deny"}, "stop": {"decision": "block"}}.get(
            event, {}
        )
        key = {"before-shell": "permissionDecisionReason", "stop": "reason"}.get(event, "additionalContext")
        assert answer == {**verdict, key: answer[key]}
        return answer[key]
    if (agent, event) in (("gemini", "before-shell"), ("gemini", "stop"), ("codex", "stop")):
        assert answer == {"decision": "block" if event == "stop" else "deny", "reason": answer["reason"]}
        return answer["reason"]
    verdict = {"permissionDecision": "deny"} if event == "before-shell" else {}
    key = "permissionDecisionReason" if verdict else "additionalContext"
    text = answer["hookSpecificOutput"][key]
    assert answer == {"hookSpecificOutput": {"hookEventName": NAMES[agent][event], **verdict, key: text}}
    return text


def call(repo, agent, event, *, settings_of=None, env=None, own_process=False, **details):
    """Run the hook from outside the repo, so that it has to go by the payload."""
    sent = payload(agent, event, repo.root, **details)
    command = ("hook", event, "--agent", settings_of or agent)
    result = repo.memtend(*command, inside="..", stdin=sent, env=env, own_process=own_process)
    return heard(agent, event, result)


def call_installed(repo, agent, event, env=None, **details):
    """Run the command that stands in the agent's settings, as the agent would."""
    sent = payload(agent, event, repo.root, **details)
    return heard(
        agent,
        event,
        run("sh", "-c", installed_command(repo, agent, event), cwd=repo.root, stdin=sent, env=env),
    )


def installed_entry(repo, agent, event):
    entries = json.loads(repo.read(SETTINGS[agent]))["hooks"][NAMES[agent][event]]
    (entry,) = [entry for entry in entries if f"hook {event} " in json.dumps(entry)]
    return entry


def installed_command(repo, agent, event):
    entry = installed_entry(repo, agent, event)
    return entry["hooks"][0]["command"] if "hooks" in entry else entry["command"]
