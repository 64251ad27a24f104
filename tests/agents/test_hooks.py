"""`memtend hook EVENT --agent NAME`, as each agent calls it."""

import json

import pytest
from support.agents import AGENTS, EVENTS, call, heard
from support.fakes import TOKEN
from support.repo import Repo, passes
from support.samples import FEEDBACK_CONFIG, episode, feedback_table, needs_git

from memtend.parse.sizes import measure


@pytest.fixture
def synced(repo, tmp_path):
    """A repo with an old error, and all of it on its remote."""
    repo.commit({"old.md": "[a](gone.md)\n", "episodes.jsonl": episode()})
    repo.git("remote", "add", "origin", Repo.init(tmp_path / "remote", "--bare").root)
    passes(repo.push())
    return repo


@pytest.mark.parametrize("agent", AGENTS)
def test_a_turn_in_each_agents_own_protocol(synced, agent):
    assert "Everything is saved and pushed." in call(synced, agent, "session-start")
    assert [call(synced, agent, event) for event in EVENTS[1:]] == ["", "", ""]

    told = call(synced.write({"a.md": f"[a](none.md) {TOKEN}\n", "episodes.jsonl": ""}), agent, "after-write")
    assert [each in told for each in ("a.md:1:1: error broken-reference", "credential", "append-only")] == [
        True
    ] * 3
    assert [each in told for each in ("old.md", TOKEN)] == [False, False]
    assert "`--no-verify` skips the checks" in call(
        synced, agent, "before-shell", command="git commit --no-verify"
    )
    assert "Unsaved: " in call(synced, agent, "stop")
    assert call(synced, agent, "stop", held=True) == ""


def test_the_start_names_missing_git_hooks_and_stays_within_500_tokens(repo):
    rows = [("2026-05-02", "", f"{number}번 존댓말로 답해 줘 " * 30, "raw") for number in range(3)]
    repo.commit({**FEEDBACK_CONFIG, "feedback.md": feedback_table(*rows)}, on="2025-01-01")
    text = call(
        repo.write({f"{'긴' * 70}{number}.md": "A\n" for number in range(5)}), "claude", "session-start"
    )
    assert 300 < measure(text).tokens <= 500
    assert "git hooks are missing (`pre-commit`, `pre-merge-commit` and `pre-push`)" in text
    passes(repo.memtend("install-hooks"))
    assert "missing" not in call(repo, "claude", "session-start")
    (repo.root / ".git/hooks/pre-push").unlink()
    assert "missing (`pre-push`)" in call(repo, "claude", "session-start")


def test_a_flood_of_errors_fits_every_agents_cap(synced):
    synced.write(
        {f"{'긴' * 70}{number}.md": f"[a]({'없' * 70}{number}.md) {TOKEN}\n" for number in range(100)}
    )
    assert len(call(synced, "codex", "after-write").encode()) < 10_000


def test_stop_holds_for_unpushed_and_for_failing_work_and_lets_saved_work_go(synced):
    synced.commit({"a.md": "[a](none.md)\n"})
    told = call(synced, "claude", "stop")
    assert ("Unpushed: 1 commit" in told, "a.md:1:1: error" in told, "old.md" in told) == (True, True, False)
    synced.commit({"a.md": "A\n"})
    passes(synced.push())
    assert call(synced, "claude", "stop") == ""


def test_stop_does_not_nag_about_what_the_agent_was_let_go_with(repo):
    repo.commit({".memtend.yaml": "include: memory/\n"})
    assert call(repo.write({"main.py": "pass\n"}), "claude", "stop") == ""
    repo.write({"memory/a.md": "A\n"})
    assert [bool(call(repo, "claude", "stop", held=held)) for held in (False, True, False)] == [
        True,
        False,
        False,
    ]
    assert call(repo, "claude", "stop", session="two")
    assert call(repo.write({"memory/a.md": "More\n"}), "claude", "stop")


@needs_git
def test_stop_cannot_loop_where_the_agent_does_not_say_that_it_was_held(repo):
    repo.write({"a.md": "A\n"})
    answers = [repo.memtend("hook", "stop", "--agent", "codex", stdin="{}").out for _ in range(3)]
    assert ['"block"' in answer for answer in answers] == [True, False, False]
    aborted = json.dumps({"status": "aborted", "loop_count": 0})
    assert repo.memtend("hook", "stop", "--agent", "cursor", stdin=aborted).out == "{}\n"


@pytest.mark.parametrize("agent", ["cursor", "copilot"])
def test_where_claudes_hooks_run_in_another_agent_each_thing_is_said_once(repo, agent):
    repo.write({"a.md": "[a](none.md)\n"})
    said = {"settings_of": "claude", "command": "git commit -n"}
    assert all(call(repo, agent, event, **said) for event in EVENTS)
    passes(repo.memtend("install-hooks", "--agent", agent))
    assert not any(call(repo, agent, event, **said, session="two") for event in EVENTS)


def test_the_hook_follows_the_agent_into_a_worktree_but_not_into_another_repo(synced, tmp_path):
    project = {"CLAUDE_PROJECT_DIR": str(synced.root)}
    synced.git("worktree", "add", tmp_path / "worktree")
    for place, is_checked in ((Repo(tmp_path / "worktree"), True), (Repo.init(tmp_path / "other"), False)):
        assert (
            bool(call(place.write({"a.md": "[a](none.md)\n"}), "claude", "after-write", env=project))
            == is_checked
        )


@pytest.mark.parametrize("agent", ["gemini", "copilot"])
def test_a_bad_config_or_a_fault_in_memtend_is_told_and_blocks_nothing(repo, agent, tmp_path):
    repo.write({".memtend.yaml": "budgetz: {}\n"})
    told = [call(repo, agent, event) for event in EVENTS]
    assert [".memtend.yaml:1" in each for each in told[:2]] == [True, True]
    assert told[2:] == ["", ""]
    (tmp_path / "yaml.py").write_text("raise RuntimeError\n")
    broken = {"env": {"PYTHONPATH": str(tmp_path)}, "own_process": True}
    assert [call(repo, agent, event, **broken) for event in EVENTS[2:]] == ["", ""]
    assert "checked nothing" in call(repo, agent, "after-write", **broken)


@pytest.mark.parametrize("event", ["before-shell", "stop"])
def test_unexpected_input_blocks_nothing(repo, event):
    repo.write({"a.md": "Unsaved\n"})
    odd = json.dumps({"tool_input": {"command": 7}, "cwd": ["\0"], "stop_hook_active": "yes"})
    deep = json.dumps({"tool_input": {"command": "git " + "$(" * 5000}, "stop_hook_active": True})
    for sent in ("not JSON", "[]", "[" * 100_000, odd, deep):
        assert (
            heard("gemini", event, repo.memtend("hook", event, "--agent", "gemini", "--later", stdin=sent))
            == ""
        )


def test_wrong_usage_is_told_without_the_code_that_blocks(repo):
    for arguments, code in (
        (["stop"], 1),
        (["stop", "--agent", "cline"], 1),
        (["later", "--agent=copilot"], 0),
    ):
        result = repo.memtend("hook", *arguments)
        assert (result.code, "--agent claude|" in result.err) == (code, True)


def test_with_no_remote_stop_holds_for_this_conversations_failing_commits_only(repo):
    repo.commit({"old.md": "[a](gone.md)\n"})
    call(repo, "claude", "session-start")
    repo.commit({"a.md": "[a](none.md)\n"})
    told = call(repo, "claude", "stop")
    assert ("a.md:1:1" in told, "old.md" in told) == (True, False)


def test_of_cursors_roots_the_one_that_was_written_to_is_checked(repo, tmp_path):
    roots = [str(Repo.init(tmp_path / "first").root), str(repo.write({"a.md": "[a](none.md)\n"}).root)]
    sent = json.dumps({"workspace_roots": roots, "tool_input": {"file_path": str(repo.root / "a.md")}})
    assert "a.md:1:1" in repo.memtend("hook", "after-write", "--agent", "cursor", stdin=sent).out


def test_vs_code_gets_its_replies_where_it_reads_them_and_no_check_after_a_read(repo):
    repo.commit({"a.md": "A\n"})
    repo.write({"a.md": "[a](gone.md)\n"})

    def reply(event, name, tool, **arguments):
        sent = {"hook_event_name": name, "cwd": str(repo.root), "tool_name": tool, "tool_input": arguments}
        answer = repo.memtend("hook", event, "--agent", "copilot", stdin=json.dumps(sent)).out
        return json.loads(answer or "{}").get("hookSpecificOutput")

    denial = reply("before-shell", "PreToolUse", "run_in_terminal", command="git commit --no-verify")
    assert (denial["hookEventName"], denial["permissionDecision"]) == ("PreToolUse", "deny")
    assert reply("after-write", "PostToolUse", "read_file", filePath="a.md") is None
    assert (
        "gone.md" in reply("after-write", "PostToolUse", "create_file", filePath="a.md")["additionalContext"]
    )
