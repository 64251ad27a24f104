"""What an agent hears at its start, after a compaction and at a stop."""

import pytest
from support.agents import call
from support.kit import SOURCE
from support.repo import Repo, passes


def work(repo, agent, writes=3, **details):
    call(repo, agent, "session-start", **details)
    for _ in range(writes):
        call(repo, agent, "after-write", **details)


@pytest.mark.parametrize("agent", ["claude", "codex", "cursor"])
def test_real_work_with_nothing_remembered_is_asked_for_lessons_once(memory, agent):
    work(memory, agent)
    first, *later = (call(memory, agent, "stop", held=held) for held in (False, True, False, False))
    assert ("memtend remember" in first, "CHARTER.md" in first, later) == (True, True, ["", "", ""])


def test_nothing_is_asked_after_a_short_chat_or_a_lesson_or_against_the_config(memory):
    work(memory, "codex", writes=0, session="short")
    assert [call(memory, "codex", "stop", session="short") for _ in range(3)] == [""] * 3

    work(memory, "codex", session="remembered")
    passes(
        memory.memtend("remember", "Deploys run daily from main", "--agent", "codex", "--kind", "decision")
    )
    memory.commit()
    assert call(memory, "codex", "stop", session="remembered") == ""

    work(memory, "codex", session="")
    assert call(memory, "codex", "stop", session="") == ""

    memory.append(".memtend.yaml", "hooks: {lessons: false}\n").commit()
    work(memory, "codex", session="off")
    assert call(memory, "codex", "stop", session="off") == ""


def test_work_through_the_shell_counts(memory):
    work(memory, "claude", writes=0)
    for _ in range(9):
        call(memory, "claude", "before-shell")
    assert call(memory, "claude", "stop") == ""
    call(memory, "claude", "before-shell")
    assert "remembered nothing" in call(memory, "claude", "stop")


def test_a_write_to_an_agents_private_memory_is_told_of_once(memory, tmp_path):
    def told(path):
        return call(memory, "gemini", "after-write", tool_input={"file_path": str(tmp_path / path)})

    assert told(".gemini/tmp/shop/plans/a.md") == ""
    assert ["stays on this machine" in told(".gemini/tmp/shop/memory/a.md") for _ in range(2)] == [
        True,
        False,
    ]


def test_after_a_compaction_the_essentials_come_back_once(memory):
    passes(
        memory.memtend(
            "remember", "Never book a night flight", "--agent", "codex", "--topic", "旅行", "--pin"
        )
    )
    asked = {"prompt": "Fix the nightly export"}
    call(memory, "claude", "prompt", **asked)
    assert "Never book a night flight" in call(memory, "claude", "session-start", source="compact")
    assert "VPN" in call(memory, "claude", "prompt", **asked)
    assert call(memory, "gemini", "before-compact", trigger="auto") == ""
    assert "compacted" not in call(memory, "gemini", "prompt", prompt="Hello.")
    for agent, event in (("gemini", "prompt"), ("copilot", "prompt"), ("cursor", "after-write")):
        assert call(memory, agent, "before-compact") == ""
        assert ["night flight" in call(memory, agent, event, prompt="Go on") for _ in range(2)] == [
            True,
            False,
        ]


def test_the_start_tells_of_errors_news_the_inbox_and_what_expires(repo, tmp_path):
    passes(repo.memtend("init", "--agents", "j,mimi", *SOURCE))
    repo.commit()
    repo.git("remote", "add", "origin", Repo.init(tmp_path / "remote", "--bare").root)
    passes(repo.push("-u", "origin", "main"))
    assert call(repo, "claude", "session-start").count("\n") <= 2

    other = Repo(tmp_path / "remote").clone("other")
    other.commit()
    passes(other.push())
    task = ("type=task", "task_id=T1", "by_whom=j", "title=Count", "description=Count the rows")
    passes(repo.memtend("add", "tasks", "--file", "inbox/mimi/pending/T1.json", *task))
    soon = repo.git("log", "-1", "--format=%cs")
    passes(repo.memtend("remember", "The office is closed for repairs", "--agent", "mimi", "--expires", soon))
    repo.commit({"runs/a.md": "[a](gone.md)\n"})
    repo.git("config", "memtend.agent", "mimi")
    told = call(repo, "claude", "session-start", session="two")
    for news in ("brought up to date", "broken-reference at", "Your inbox has 1 task", f"Expires on {soon}"):
        assert news in told
    to_j = call(repo, "claude", "session-start", session="three", env={"MEMTEND_AGENT": "j"})
    assert ("inbox" in to_j, "repairs" in to_j) == (False, False)


def test_what_a_pull_brings_is_no_lesson_of_this_conversation(memory):
    clone = memory.clone("clone")
    work(clone, "codex")
    passes(
        memory.memtend("remember", "Deploys run daily from main", "--agent", "claude", "--kind", "decision")
    )
    memory.commit()
    clone.git("pull")
    assert "remembered nothing" in call(clone, "codex", "stop")
