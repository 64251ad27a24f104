"""Registers `memtend mcp` with the agents, and tries it as they would."""

import json
import os
import re
import shutil
from importlib.util import find_spec
from pathlib import Path

from memtend.agents.protocols import SETTINGS_FILES
from memtend.setup.agent_settings import installed_events
from memtend.setup.settings_files import Settings, SettingsFiles, with_member

MCP_FILES = {
    "claude": ".mcp.json",
    "codex": ".codex/config.toml",
    "gemini": SETTINGS_FILES["gemini"],
    "cursor": ".cursor/mcp.json",
    "copilot": ".mcp.json",
}

_SERVERS, _NAME = "mcpServers", "memtend"
_IN_TOML = re.compile(
    r"""(?m)^\s*(?:\[\s*mcp_servers\s*\.\s*["']?memtend\b|mcp_servers\s*=|["']?memtend["']?\s*=)"""
)
_SECONDS_TO_ANSWER = 30


def has_the_extra() -> bool:
    return find_spec("mcp") is not None


def register_server(files: SettingsFiles, agent: str, *, linked: bool = False) -> None:
    """One that the owner has registered under the name stays as it is."""

    def add(settings: Settings) -> Settings:
        servers = settings.get(_SERVERS)
        is_there = isinstance(servers, dict) and _NAME in servers
        return settings if is_there else with_member(settings, _SERVERS, _NAME, _server(agent, linked))

    def add_table(text: str) -> str:
        return (
            text
            if _IN_TOML.search(text)
            else text + _in_its_line_endings("\n" * bool(text) + _table(linked), text)
        )

    if has_the_extra() and agent == "codex":
        files.edit_text(MCP_FILES[agent], add_table)
    elif has_the_extra():
        files.edit(MCP_FILES[agent], add)


def unregister_server(files: SettingsFiles, agent: str, leaving: list[str]) -> None:
    """Claude and Copilot share a file, so it stays while one of them has its hooks."""

    def remove(settings: Settings) -> Settings:
        servers = settings.get(_SERVERS)
        is_ours = isinstance(servers, dict) and servers.get(_NAME) in (
            _server(agent, False),
            _server(agent, True),
        )
        return with_member(settings, _SERVERS, _NAME, None) if is_ours else settings

    def remove_table(text: str) -> str:
        ours = "|".join(re.escape(_in_its_line_endings(_table(each), text)) for each in (False, True))
        return re.sub(rf"(?:\r?\n)?(?:{ours})(?=\s*(?:\[|\Z))", "", text)

    sharing = (each for each, path in MCP_FILES.items() if path == MCP_FILES[agent] and each not in leaving)
    if not is_registered(files.root, agent) or any(installed_events(files.root, each) for each in sharing):
        return
    if agent == "codex":
        files.edit_text(MCP_FILES[agent], remove_table)
    else:
        files.edit(MCP_FILES[agent], remove)


def is_registered(root: Path, agent: str) -> bool:
    file = root / MCP_FILES[agent]
    text = file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""
    return bool(re.search(r'"memtend"\s*:\s*\{|mcp_servers\.memtend', text))


def what_the_server_lacks() -> str:
    """Another machine may have registered it."""
    if not has_the_extra():
        return "the extra `mcp`"
    return "" if shutil.which(_NAME) else "`memtend` on the PATH"


def server_answers(root: Path) -> bool:
    """Start it from the PATH, as an agent does."""
    import asyncio

    from mcp import Client, StdioServerParameters
    from mcp.client.stdio import stdio_client

    async def tools() -> list[str]:
        server = StdioServerParameters(command=_NAME, args=["-C", str(root), "mcp"], env=dict(os.environ))
        with open(os.devnull, "w", encoding="utf-8") as nowhere:
            async with Client(stdio_client(server, nowhere)) as client:
                return [each.name for each in (await client.list_tools()).tools]

    try:
        return "recall" in asyncio.run(asyncio.wait_for(tools(), _SECONDS_TO_ANSWER))
    except Exception:
        return False


def _server(agent: str, linked: bool) -> Settings:
    """Cursor does not say in which folder it starts a server."""
    folder = ["-C", "${workspaceFolder}"] * (agent == "cursor")
    return {"command": _NAME, "args": [*folder, "mcp", *["--linked"] * linked]}


def _table(linked: bool) -> str:
    return "[mcp_servers.memtend]\n" + "".join(
        f"{key} = {json.dumps(each)}\n" for key, each in _server("codex", linked).items()
    )


def _in_its_line_endings(lines: str, text: str) -> str:
    return lines.replace("\n", "\r\n") if "\r\n" in text else lines
