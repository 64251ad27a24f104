"""Registers `memtend mcp` with the agents, and tries it as they would."""

import json
import os
import re
import shutil
from importlib.util import find_spec
from pathlib import Path

from memtend.agents.protocols import SETTINGS_FILES
from memtend.setup.hook_commands import installed_events
from memtend.setup.planned_files import PlannedFiles, Settings, with_member

MCP_FILES = {
    "claude": ".mcp.json",
    "codex": ".codex/config.toml",
    "gemini": SETTINGS_FILES["gemini"],
    "cursor": ".cursor/mcp.json",
    "copilot": ".mcp.json",
}

_IN_TOML = r"""(?m)^\s*(?:\[\s*mcp_servers\s*\.\s*["']?memtend\b|mcp_servers\s*=|["']?memtend["']?\s*=)"""
_SECONDS_TO_ANSWER = 30


def register_server(files: PlannedFiles, agent: str, *, linked: bool = False) -> None:
    """Register the server if its extra is installed, unless the owner has registered one under its name."""

    def add(settings: Settings) -> Settings:
        if _registered(settings) is not None:
            return settings
        return with_member(settings, "mcpServers", "memtend", _server(agent, linked))

    def add_table(text: str) -> str:
        if re.search(_IN_TOML, text):
            return text
        return text + (_newline(text) if text else "") + _table(linked, _newline(text))

    if find_spec("mcp") is None:
        return
    if agent == "codex":
        files.edit_text(MCP_FILES[agent], add_table)
    else:
        files.edit_json(MCP_FILES[agent], add)


def unregister_server(files: PlannedFiles, agent: str, leaving: list[str]) -> None:
    """Take the server out, unless the owner has edited it or an agent that stays shares the file."""

    def remove(settings: Settings) -> Settings:
        is_unedited = _registered(settings) in (_server(agent, False), _server(agent, True))
        return with_member(settings, "mcpServers", "memtend", None) if is_unedited else settings

    def remove_table(text: str) -> str:
        tables = "|".join(re.escape(_table(linked, _newline(text))) for linked in (False, True))
        return re.sub(rf"(?:\r?\n)?(?:{tables})(?=\s*(?:\[|\Z))", "", text)

    staying = (
        other for other, path in MCP_FILES.items() if path == MCP_FILES[agent] and other not in leaving
    )
    if not is_registered(files.root, agent) or any(installed_events(files.root, other) for other in staying):
        return
    if agent == "codex":
        files.edit_text(MCP_FILES[agent], remove_table)
    else:
        files.edit_json(MCP_FILES[agent], remove)


def is_registered(root: Path, agent: str) -> bool:
    file = root / MCP_FILES[agent]
    text = file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""
    return bool(re.search(r'"memtend"\s*:\s*\{|mcp_servers\.memtend', text))


def what_the_server_lacks() -> str:
    """Name what this machine needs in order to start the server, or nothing."""
    if find_spec("mcp") is None:
        return "the extra `mcp`"
    return "" if shutil.which("memtend") else "`memtend` on the PATH"


def server_answers(root: Path) -> bool:
    """Start the server from the PATH, as an agent does, and ask it for its tools."""
    import asyncio

    from mcp import Client, StdioServerParameters
    from mcp.client.stdio import stdio_client

    async def tools() -> list[str]:
        server = StdioServerParameters(command="memtend", args=["-C", str(root), "mcp"], env=dict(os.environ))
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
    arguments = ["mcp", "--linked"] if linked else ["mcp"]
    if agent == "cursor":
        # It does not say in which folder it starts a server.
        arguments = ["-C", "${workspaceFolder}", *arguments]
    return {"command": "memtend", "args": arguments}


def _table(linked: bool, newline: str) -> str:
    pairs = (f"{key} = {json.dumps(value)}" for key, value in _server("codex", linked).items())
    return newline.join(["[mcp_servers.memtend]", *pairs, ""])


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
