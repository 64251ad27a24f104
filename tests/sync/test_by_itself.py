"""With `sync.auto`, memory is fetched and saved although the model runs no git."""

import asyncio

import pytest
from support.agents import call
from support.clones import Clone
from support.kit import SOURCE, init
from support.repo import Repo, passes

from memtend.api import Memory
from memtend.config.settings import AUTO_SYNC

FACT = "Logs are kept for 30 days"


@pytest.mark.parametrize("agent", ["claude", "cursor"])
def test_the_stop_saves_and_the_next_start_elsewhere_has_it(clones, laptop, desktop, agent):
    laptop.remember(FACT)
    assert (call(laptop, agent, "stop"), clones.has(FACT)) == ("", True)
    assert "brought up to date" in call(desktop, agent, "session-start")
    assert FACT in desktop.live()


def test_a_refusal_goes_to_the_agent_once_and_is_then_parked(clones, laptop):
    laptop.arm().write({"a.md": f"{FACT}, see [this](gone.md)\n"})
    assert ("broken-reference" in call(laptop, "claude", "stop"), clones.branches()) == (True, ["main"])
    assert call(laptop, "claude", "stop", held=True) == call(laptop, "claude", "stop") == ""
    (parked,) = set(clones.branches()) - {"main"}
    assert (clones.has(FACT, parked), clones.has(FACT), laptop.is_clean) == (True, False, False)
    laptop.write({"a.md": f"{FACT}\n"})
    assert (call(laptop, "claude", "stop"), clones.has(FACT), clones.branches()) == ("", True, ["main"])


@pytest.mark.parametrize("is_forgotten", [True, False])
def test_a_parked_fact_is_deleted_with_its_branch_only_if_it_was_forgotten(clones, laptop, is_forgotten):
    laptop.write({"a.md": f"- {FACT}\n- See [this](gone.md)\n"})
    call(laptop, "claude", "stop", held=True)
    if is_forgotten:
        Memory(laptop.root).forget(FACT, reason="Private")
    laptop.write({"a.md": None}).save()
    assert len(clones.branches()) == (1 if is_forgotten else 2)


def test_offline_the_agent_is_told_only_if_something_is_unsaved(laptop):
    laptop.git("remote", "set-url", "origin", laptop.root / "gone")
    assert "was not reached" in call(laptop, "claude", "session-start")
    assert call(laptop, "claude", "stop") == ""
    laptop.remember(FACT)
    assert ("Not saved" in call(laptop, "claude", "stop"), laptop.is_clean) == (True, True)


def test_a_linked_repo_saves_the_memory_and_not_the_code(clones, laptop, repo):
    repo.commit({"a.py": "1\n"})
    passes(repo.memtend("install-hooks", "--memory", laptop.root))
    passes(repo.write({"a.py": "2\n"}).memtend("remember", FACT, "--agent", "claude"))
    assert (call(repo, "claude", "stop"), clones.has(FACT)) == ("", True)
    assert "a.py" in repo.git("status", "--porcelain")


def test_in_a_code_repo_it_is_off_and_never_sends_code(repo, tmp_path):
    repo.commit({"pyproject.toml": "", **{f"src/{name}.py": "1\n" for name in "abcdefghij"}})
    assert "sync.auto" not in init(repo) + passes(repo.memtend("upgrade", *SOURCE))
    remote = Repo.init(tmp_path / "remote.git", "--bare")
    repo.git("remote", "add", "origin", remote.root)
    repo.append(".memtend.yaml", f"{AUTO_SYNC}\n").commit()
    repo.git("push", "--no-verify", "origin", "main")
    Clone(repo.root).remember(FACT)
    assert call(repo, "claude", "stop") == ""
    saved = remote.git("rev-parse", "main")
    assert saved == repo.git("rev-parse", "HEAD")
    repo.commit({"src/a.py": "2\n"})
    assert "src/a.py" in call(repo, "claude", "stop")
    call(repo, "claude", "stop", held=True)
    assert remote.git("for-each-ref", "--format=%(objectname)") == saved


def test_init_says_that_it_is_on_and_an_older_repo_is_offered_the_line(repo):
    assert "`sync.auto` is on" in init(repo, "--actions")
    assert '["claude/**", "codex/**"' in repo.read(".github/workflows/memtend-land.yml")
    assert AUTO_SYNC in passes(repo.replace(".memtend.yaml", AUTO_SYNC, "").memtend("upgrade", *SOURCE))
    assert AUTO_SYNC not in passes(
        repo.append(".memtend.yaml", "sync: {auto: false}\n").memtend("upgrade", *SOURCE)
    )


def test_without_it_the_stop_hook_pushes_nothing(clones, laptop):
    laptop.replace(".memtend.yaml", AUTO_SYNC, "").remember(FACT)
    assert ("memtend sync" in call(laptop, "claude", "stop"), clones.has(FACT)) == (True, False)


def test_the_mcp_server_fetches_and_saves(clones, laptop, desktop):
    from memtend.hooks.mcp_server import server_for

    def ask(clone, tool, **arguments):
        server = server_for(Memory(clone.root), "claude", read_only=False)
        return asyncio.run(server.call_tool(tool, arguments)).content[0].text

    assert "Saved on `origin/main`" in ask(laptop, "remember", text=FACT, topic="work")
    assert FACT in ask(desktop, "recall", query="logs kept")
    desktop.remember("Cats purr")
    assert ("Saved" in ask(desktop, "sync"), clones.has("Cats purr")) == (True, True)


def test_the_memory_tool_saves(clones, laptop):
    from memtend.memory_tool import MemoryTool

    tool = MemoryTool(laptop.root, agent="support")
    assert "Saved" in tool.call({"command": "create", "path": "/memories/a.md", "file_text": f"{FACT}\n"})
    assert clones.has(FACT)
    tool.undo()
    assert not clones.has(FACT)
