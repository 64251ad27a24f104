"""`memtend mcp`, through the official client."""

import asyncio
import json
import os
from contextlib import asynccontextmanager
from threading import Event, Semaphore

import pytest
from mcp import Client, StdioServerParameters
from mcp.server import MCPServer
from mcp.types import Implementation
from support.fakes import TOKEN
from support.repo import Repo, passes
from support.samples import posix_only

from memtend.api import Memory
from memtend.hooks.mcp_server import server_for
from memtend.search.recall import Recollection


def command(repo, *options):
    return StdioServerParameters(
        command="memtend", args=["mcp", *options], env=dict(os.environ), cwd=repo.root
    )


def in_process(repo, agent):
    return server_for(Memory(repo.root), agent, read_only=False)


@asynccontextmanager
async def connected(server, mode="auto"):
    async with Client(server, mode=mode) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            return ("REFUSED " if result.is_error else "") + result.content[0].text

        call.tools = {each.name: each.annotations for each in (await client.list_tools()).tools}
        yield call


@posix_only
def test_it_remembers_recalls_and_retracts_and_refuses_leaks_and_paths_outside(memory, tmp_path):
    (tmp_path / "outside.md").write_text("Not memory\n")
    (memory.root / "link.md").symlink_to(tmp_path / "outside.md")
    memory.write({".env": "A=1\n", "old.md": f"The key is {TOKEN}\n"})

    async def use():
        async with connected(in_process(memory, "claude")) as call:
            assert sorted(call.tools) == ["check", "read", "recall", "remember", "report", "retract", "sync"]
            assert all(each.destructive_hint != each.read_only_hint for each in call.tools.values())
            place = (await call("remember", text="Deploys run daily from main", topic="Work plans")).split()[
                0
            ]
            assert f"{place} (claude, " in await call("recall", query="When do deploys run?")
            assert place in await call("recall", query=["releases", "deploys"])
            assert place in await call("recall", agent="claude")
            assert "prompt that has: ship" in await call(
                "remember", text="Tag first", topic="Work plans", when="ship"
            )
            assert "REFUSED" not in await call("retract", place=place, reason="They are weekly now")
            assert (await call("recall", query="deploys")).startswith("Nothing matches.")
            assert "retracted" in await call("recall", query="deploys", all=True)
            assert "They are weekly now" in await call("read", path="domains/work-plans.md")
            assert ("credential" in await call("check"), "Unsaved" in await call("report")) == (True, True)

            before = memory.contents()
            refusals = [
                await call("remember", text=f"The token is {TOKEN}", topic="Work plans"),
                await call("remember", text="Anything goes here", file="CHARTER.md"),
                await call("retract", place="../outside.md:1", reason="None"),
                *[
                    await call("remember", text="A fact", file=each)
                    for each in ("../new.md", "link.md", ".git/a.md")
                ],
                *[
                    await call("read", path=each)
                    for each in (
                        "../outside.md",
                        str(tmp_path / "outside.md"),
                        "link.md",
                        ".env",
                        ".git/config",
                    )
                ],
            ]
            assert [each for each in refusals if not each.startswith("REFUSED")] == []
            assert memory.contents() == before
            said = "".join([*refusals, await call("read", path="old.md"), await call("recall", query="key")])
            assert (TOKEN in said, "Not memory" in said, "The key is" in said) == (False, False, True)

    asyncio.run(use())


def test_two_servers_write_at_once_and_lose_nothing(memory):
    async def write(agent):
        async with connected(in_process(memory, agent)) as call:
            facts = [f"Shelf {number} of {agent} holds box {number * 7}" for number in range(3)]
            await asyncio.gather(*(call("remember", text=each, topic="Work plans") for each in facts))
            return facts

    async def both():
        return await asyncio.gather(write("j"), write("mimi"))

    written = [fact for each in asyncio.run(both()) for fact in each]
    assert [memory.read("domains/work-plans.md").count(each) for each in written] == [1] * 6
    assert (memory.git("status", "--porcelain"), memory.check().code) == ("", 0)


def test_read_only_offers_no_tool_that_writes_also_to_an_older_client(memory):
    async def use():
        async with connected(command(memory, "--read-only"), mode="legacy") as call:
            assert "office VPN" in await call("recall", query="export")
            return call.tools

    tools = asyncio.run(use())
    assert {name: each.read_only_hint for name, each in tools.items()} == dict.fromkeys(
        ["recall", "read", "check", "report"], True
    )


def test_a_fact_is_signed_with_the_clients_product_unless_the_owner_has_named_the_agent(memory):
    async def signature(client, text):
        async with Client(
            in_process(memory, None), client_info=Implementation(name=client, version="1")
        ) as session:
            result = await session.call_tool("remember", {"text": text, "topic": "Work plans"})
        return "refused" if result.is_error else Memory(memory.root).recall(text)[0].agent

    clients = {"claude-code": "Alpha", "codex-mcp-client": "Beta", "inspector": "Gamma"}
    assert [asyncio.run(signature(*each)) for each in clients.items()] == ["claude", "codex", "refused"]
    memory.git("config", "memtend.agent", "builder")
    assert asyncio.run(signature("claude-code", "Delta")) == "builder"


def test_it_is_registered_beside_the_owners_servers_and_taken_out_again(repo):
    tomllib = pytest.importorskip("tomllib")
    own = {
        ".mcp.json": '{\n  "mcpServers": {\n    "mine": {"command": "x"}\n  }\n}\n',
        ".codex/config.toml": 'model = "big"\r\n',
    }
    agents = [f"--agent={each}" for each in ("claude", "codex", "gemini", "cursor", "copilot")]
    passes(repo.write(own).memtend("install-hooks", *agents))
    codex = tomllib.loads(repo.read(".codex/config.toml"))
    assert (codex["model"], codex["mcp_optional_startup_grace_ms"]) == ("big", 0)
    assert codex["mcp_servers"]["memtend"]["startup_timeout_sec"] > 10
    assert "mcp__memtend__recall" in json.loads(repo.read(".claude/settings.json"))["permissions"]["allow"]
    assert all(
        '"memtend": {' in repo.read(each)
        for each in (".mcp.json", ".gemini/settings.json", ".cursor/mcp.json")
    )
    passes(repo.memtend("install-hooks", "--uninstall", "--agent", "claude"))
    assert '"memtend"' in repo.read(".mcp.json")
    passes(repo.memtend("install-hooks", "--uninstall", *agents))
    assert repo.contents() == {path: text.encode() for path, text in own.items()}


@pytest.mark.parametrize("more", ["\n[mcp_servers.memtend.env]\nA = '1'\n", "enabled = false\n", "oops\n"])
def test_codexs_entry_stays_whole_once_the_owner_has_added_to_it(repo, more):
    own = f'[mcp_servers.memtend]\ncommand = "memtend"\nargs = ["mcp"]\n{more}'
    repo.write({".codex/config.toml": own})
    for options in ((), ("--uninstall",)):
        passes(repo.memtend("install-hooks", "--agent", "codex", *options))
        assert repo.read(".codex/config.toml") == own


def test_in_a_clone_that_is_not_linked_the_working_repos_server_offers_nothing(memory, tmp_path, monkeypatch):
    code = Repo.init(tmp_path / "code")
    passes(code.memtend("install-hooks", "--memory", memory.root))
    code.commit()
    options = json.loads(code.read(".mcp.json"))["mcpServers"]["memtend"]["args"][-1:]

    offered = []
    monkeypatch.setattr(MCPServer, "run", lambda server: offered.append(asyncio.run(server.list_tools())))
    for repo in (code, code.clone("colleague")):
        passes(repo.memtend("mcp", *options))
    assert list(map(len, offered)) == [7, 0]


def test_recall_goes_by_meaning_as_far_as_that_is_ready_and_embeds_the_rest_meanwhile(memory, monkeypatch):
    asked, embedding, may_end = [], Semaphore(0), Event()

    def recall(_, query, *, semantic, wait, **__):
        asked.append((semantic, wait))
        found = Recollection()
        found.unembedded = 5
        return found

    def embed(_, *, download):
        asked.append(f"download={download}")
        embedding.release()
        may_end.wait(60)

    monkeypatch.setattr(Memory, "recall", recall)
    monkeypatch.setattr(Memory, "embed", embed)

    async def use():
        async with connected(in_process(memory, "claude")) as call:
            assert asked == []
            await call("recall", query="rent")
            assert embedding.acquire(timeout=60)
            await call("recall", query="rent", semantic=False)

    asyncio.run(use())
    may_end.set()
    assert asked == [(True, False), "download=False", (False, False)]
