"""Registers `memtend mcp` with the agents, and tries it as they would."""

import json
import os
import re
from collections.abc import Container
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from memtend import migrations
from memtend.agents.protocols import SETTINGS_FILES
from memtend.parse.toml import load_toml
from memtend.setup.hook_commands import git_arguments_to_start, installed_events
from memtend.setup.planned_files import PlannedFiles, Settings, with_member

MCP_FILES = {
    "claude": ".mcp.json",
    "codex": ".codex/config.toml",
    "gemini": SETTINGS_FILES["gemini"],
    "cursor": ".cursor/mcp.json",
    "copilot": ".mcp.json",
}

_SECONDS_TO_ANSWER = 30
_READING_TOOLS = [f"mcp__memtend__{tool}" for tool in ("recall", "read", "check", "report")]
_FOR_CODEX: Settings = {"startup_timeout_sec": 120, "default_tools_approval_mode": "approve"}
"""A fresh clone has to install the server. Codex would refuse its writes where there is nobody to ask."""
_WAITS_KEY = "mcp_optional_startup_grace_ms"
_WAITS = f"{_WAITS_KEY} = 0  # memtend: wait for the servers before the first request"


def register_server(files: PlannedFiles, agent: str, *, linked: bool = False) -> None:
    """Register the server if its extra is installed, or renew it. One that the owner has edited stays."""

    def add(settings: Settings) -> Settings:
        if _registered(settings) not in (None, *_unedited_servers(agent)):
            return settings
        return with_member(settings, "mcpServers", "memtend", _server(agent, linked))

    if find_spec("mcp") is None:
        return
    if agent == "codex":
        files.edit_text(MCP_FILES[agent], partial(_with_codexs_server, _server(agent, linked)))
    else:
        files.edit_json(MCP_FILES[agent], add)
    if agent == "claude":
        files.edit_json(SETTINGS_FILES[agent], partial(_with_reading_allowed, allows=True))


def unregister_server(files: PlannedFiles, agent: str, leaving: Container[str]) -> None:
    """Take the server out, unless the owner has edited it or an agent that stays shares the file."""

    def remove(settings: Settings) -> Settings:
        is_unedited = _registered(settings) in _unedited_servers(agent)
        return with_member(settings, "mcpServers", "memtend", None) if is_unedited else settings

    if agent == "claude":
        files.edit_json(SETTINGS_FILES[agent], partial(_with_reading_allowed, allows=False))
    staying = (
        other for other, path in MCP_FILES.items() if path == MCP_FILES[agent] and other not in leaving
    )
    if not is_registered(files.root, agent) or any(installed_events(files.root, other) for other in staying):
        return
    if agent == "codex":
        files.edit_text(MCP_FILES[agent], partial(_with_codexs_server, None))
    else:
        files.edit_json(MCP_FILES[agent], remove)


def is_registered(root: Path, agent: str) -> bool:
    file = root / MCP_FILES[agent]
    text = file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""
    return bool(re.search(r'"memtend"\s*:\s*\{|mcp_servers\.memtend', text))


def server_answers(root: Path) -> bool:
    """Start the server as an agent does, and ask it for its tools."""
    import asyncio

    from mcp import Client, StdioServerParameters
    from mcp.client.stdio import stdio_client

    arguments = ["-C", str(root), *git_arguments_to_start(equips=False), "mcp"]

    async def tools() -> list[str]:
        server = StdioServerParameters(command="git", args=arguments, env=dict(os.environ))
        with open(os.devnull, "w", encoding="utf-8") as nowhere:
            async with Client(stdio_client(server, nowhere)) as client:
                return [tool.name for tool in (await client.list_tools()).tools]

    try:
        return "recall" in asyncio.run(asyncio.wait_for(tools(), _SECONDS_TO_ANSWER))
    except Exception:
        return False


def _registered(settings: Settings) -> object:
    servers = settings.get("mcpServers")
    return servers.get("memtend") if isinstance(servers, dict) else None


def _server(agent: str, linked: bool) -> Settings:
    arguments = [*_folder_for(agent), *git_arguments_to_start(equips=not linked), *_serving(linked)]
    return {"command": "git", "args": arguments} | (_FOR_CODEX if agent == "codex" else {})


def _unedited_servers(agent: str) -> list[Settings]:
    first = ([*_folder_for(agent), *_serving(linked)] for linked in (False, True))
    earlier = ({"command": migrations.FIRST_MCP_COMMAND, "args": arguments} for arguments in first)
    return [_server(agent, False), _server(agent, True), *earlier]


def _serving(linked: bool) -> list[str]:
    return ["mcp", "--linked"] if linked else ["mcp"]


def _folder_for(agent: str) -> list[str]:
    # Cursor does not say in which folder it starts a server.
    return ["-C", "${workspaceFolder}"] if agent == "cursor" else []


def _with_reading_allowed(settings: Settings, *, allows: bool) -> Settings:
    """Let Claude call the tools that only read without asking, or take that back."""
    permissions = settings.get("permissions")
    allowed = permissions.get("allow", []) if isinstance(permissions, dict) else []
    if not isinstance(allowed, list):
        return settings
    if allows:
        wanted = [*allowed, *(tool for tool in _READING_TOOLS if tool not in allowed)]
    else:
        wanted = [tool for tool in allowed if tool not in _READING_TOOLS]
    return settings if wanted == allowed else with_member(settings, "permissions", "allow", wanted or None)


def _table(server: Settings, newline: str) -> str:
    pairs = (f"{key} = {json.dumps(value)}" for key, value in server.items())
    return newline.join(["[mcp_servers.memtend]", *pairs, ""])


def _with_codexs_server(server: Settings | None, text: str) -> str:
    """Put the server into Codex's config, or with None take it out. If in doubt, change nothing."""
    with suppress(ValueError, AttributeError):
        present, newline = _codexs_server(text), "\r\n" if "\r\n" in text else "\n"
        if present == server or present not in (None, *_unedited_servers("codex")):
            return text
        changed = text
        if present:
            changed = re.sub(rf"(?:\r?\n)?{re.escape(_table(present, newline))}", "", changed, count=1)
        if server is None:
            changed = changed.replace(_WAITS + newline, "")
        else:
            # A key that belongs to no table has to come before all tables.
            if _WAITS_KEY not in changed:
                changed = _WAITS + newline + changed
            changed += newline + _table(server, newline)
        if _codexs_server(changed) == server:
            return changed
    return text


def _codexs_server(text: str) -> Settings | None:
    server: Settings | None = load_toml(text).get("mcp_servers", {}).get("memtend")
    return server
