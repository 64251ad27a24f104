"""`MemoryTool`, driven by the Anthropic SDK's own tool runner against a scripted API on loopback."""

import json

import anthropic
import pytest
from anthropic.lib.tools import ToolError
from support.fakes import TOKEN
from support.kit import SOURCE
from support.repo import Repo, passes
from support.samples import needs_git, posix_only
from support.server import QuietHandler, serving

from memtend.memory_tool import MemoryTool

NOTE = "/memories/deploys.md"


def replies_to(tool, *commands):
    """Have a model give the commands one by one, and return what it is told of each."""
    waiting, told = list(commands), []

    class Handler(QuietHandler):
        def do_POST(self):
            last = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]["content"]
            if not isinstance(last, str):
                told.append("REFUSED " * bool(last[0].get("is_error")) + last[0]["content"])
            use = waiting and {
                "type": "tool_use",
                "id": f"use{len(told)}",
                "name": "memory",
                "input": waiting.pop(0),
            }
            message = {
                "id": "message",
                "type": "message",
                "role": "assistant",
                "model": "scripted",
                "content": [use or {"type": "text", "text": "Done"}],
                "stop_reason": "tool_use" if use else "end_turn",
                "usage": {"input_tokens": 1, "output_tokens": 1},
            }
            self.reply(200, {"Content-Type": "application/json"}, json.dumps(message).encode())

    with serving(Handler) as server:
        client = anthropic.Anthropic(
            base_url=server.url, api_key="scripted", http_client=anthropic.DefaultHttpxClient(verify=False)
        )
        messages = [{"role": "user", "content": "Go"}]
        client.beta.messages.tool_runner(
            model="scripted", max_tokens=99, messages=messages, tools=[tool]
        ).until_done()
    return told


def create(path, text="- Deploys run daily from main\n"):
    return {"command": "create", "path": path, "file_text": text}


@needs_git
def test_every_command_is_checked_and_committed_and_can_be_taken_back(tmp_path):
    tool = MemoryTool(tmp_path / "new", agent="j", project="Shop")
    told = replies_to(
        tool,
        {"command": "view", "path": "/memories"},
        create(NOTE),
        {"command": "str_replace", "path": NOTE, "old_str": "daily", "new_str": "twice a day"},
        {"command": "insert", "path": NOTE, "insert_line": 1, "insert_text": "- 배포 전에 VPN을 켠다\n"},
        {"command": "rename", "old_path": NOTE, "new_path": "/memories/ops/deploys.md"},
        {"command": "view", "path": "/memories/ops/deploys.md", "view_range": [2, -1]},
        {"command": "view", "path": "/memories"},
        {"command": "delete", "path": "/memories/ops"},
    )
    assert [each for each in told if each.startswith("REFUSED")] == []
    assert told[5].endswith("\n     2\t- 배포 전에 VPN을 켠다")
    assert "\t/memories/ops/deploys.md" in told[6]
    assert [(each.agent, each.subject.split()[0]) for each in tool.history()] == [
        ("j", each) for each in ("Delete", "Rename", "Add", "Edit", "Create")
    ]

    repo = Repo(tmp_path / "new")
    tool.undo()
    assert (
        repo.read("memories/shop/j/ops/deploys.md")
        == "- Deploys run twice a day from main\n- 배포 전에 VPN을 켠다\n"
    )
    tool.restore(tool.history()[-1].commit)
    assert repo.read("memories/shop/j/deploys.md") == "- Deploys run daily from main\n"
    assert (repo.git("status", "--porcelain"), repo.check().findings) == ("", [])


@needs_git
def test_a_view_holds_what_the_model_is_told_and_a_range_past_the_end_is_an_error(tmp_path):
    text, view = (
        "".join(f"- Fact number {number} of many\n" for number in range(700)),
        {"command": "view", "path": NOTE},
    )
    tool = MemoryTool(tmp_path / "new", agent="j")
    _, whole, beyond = replies_to(tool, create(NOTE, text), view, view | {"view_range": [701, 800]})
    assert (16_000 < len(whole) < 16_200, "`view_range` for the rest" in whole) == (True, True)
    assert (beyond.startswith("REFUSED"), "1 to 700" in beyond) == (True, True)


@posix_only
def test_a_refusal_says_what_to_do_and_no_path_leaves_the_root(repo, tmp_path):
    passes(repo.memtend("init", "--agents", "j,mimi", "--topics", "shop", *SOURCE))
    assert (
        replies_to(MemoryTool(repo.root, agent="mimi", project="shop"), create(NOTE, "Only for mimi\n"))[
            0
        ].startswith("REFUSED")
        is False
    )
    (repo.root / "memories/shop/j").mkdir()
    (repo.root / "memories/shop/j/out").symlink_to(tmp_path)
    before = repo.commit()
    outside = (
        "/memories/../mimi/deploys.md",
        "/etc/a.md",
        "/memories/%2e%2e/a.md",
        "/memories/..\\a.md",
        "/memories/out/a.md",
        "/memoriesx/a.md",
        "/memories/.git/a",
    )
    leak, link, *others = replies_to(
        MemoryTool(repo.root, agent="j", project="shop"),
        create(NOTE, f"The token is {TOKEN}\n"),
        create(NOTE, "See [the plan](plan.md)\n"),
        *map(create, outside),
        *({"command": "view", "path": each} for each in outside),
        {"command": "delete", "path": "/memories"},
    )
    assert ("credential" in leak, TOKEN in leak, f"{NOTE}:" in link, "broken-reference" in link) == (
        True,
        False,
        True,
        True,
    )
    assert [each for each in (leak, link, *others) if not each.startswith("REFUSED")] == []
    assert (
        repo.git("rev-parse", "HEAD"),
        repo.git("status", "--porcelain"),
        (tmp_path / "a.md").exists(),
    ) == (before, "", False)


@needs_git
def test_links_to_its_own_files_work_and_an_undo_keeps_the_owners_edits(tmp_path):
    tool, repo = MemoryTool(tmp_path / "new", agent="j", project="shop"), Repo(tmp_path / "new")
    linking = f"See [the deploys]({NOTE})\n"
    told = replies_to(
        tool, create(NOTE), create("/memories/b.md", linking), {"command": "view", "path": "/memories/b.md"}
    )
    assert told[2].endswith(linking.strip())
    assert "(/memories/shop/j/deploys.md)" in repo.read("memories/shop/j/b.md")
    repo.append("memories/shop/j/deploys.md", "- Refunds stop at fifty\n").append(
        "memories/shop/j/b.md", "\n# Mine\n\n- Ask the owner first\n"
    )
    repo.write({"memories/shop/j/c.md": "Mine\n"})
    tool.undo()
    left = [repo.read(f"memories/shop/j/{name}.md") for name in "bc"]
    assert ("deploys.md" in left[0], "Ask the owner first" in left[0], left[1]) == (False, True, "Mine\n")
    assert "Refunds" in repo.read("memories/shop/j/deploys.md")


@needs_git
def test_ids_that_spell_one_folder_name_do_not_share_it(tmp_path):
    MemoryTool(tmp_path, agent="j", project="ann.lee").call(create(NOTE, "- Owes 300 euros\n"))
    other = MemoryTool(tmp_path, agent="j", project="ann_lee")
    assert "deploys" not in other.call({"command": "view", "path": "/memories"})


@needs_git
def test_an_edit_leaves_the_rest_of_a_file_byte_for_byte(repo):
    path, saved = "memories/shop/j/n.md", "\ufeff# N\r\n\r\n- At https://a.invalid/memories/shop/j/a.md\r\n"
    repo.commit({path: saved})
    insert = {"command": "insert", "path": "/memories/n.md", "insert_line": 3, "insert_text": "- Two"}
    MemoryTool(repo.root, agent="j", project="shop").call(insert)
    assert repo.read(path) == saved + "- Two\r\n"


def test_it_cannot_put_a_fact_into_every_agents_entry_file(repo):
    repo.commit({"CLAUDE.md": "# Memory\n"})
    passes(repo.memtend("remember", "Answer in Korean", "--agent", "claude", "--pin"))
    repo.commit()
    with pytest.raises(ToolError, match="core memor"):
        MemoryTool(repo.root, agent="j", project="shop").call(
            create(NOTE, "- Mina owes 300 (pinned: true)\n")
        )
    assert repo.git("status", "--short") == ""
