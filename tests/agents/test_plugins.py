"""The plugins for OpenClaw, Hermes and OpenCode. `make test-agents` has the real agents load them."""

import json
import re
import runpy
import threading
from types import SimpleNamespace

import pytest
import yaml
from filelock import FileLock
from support.repo import Repo, passes

HERMES_CONFIG = "# Mine\nplugins:\n  enabled:\n    - honcho # first\nmemory:\n  provider: honcho\n"
OPENCLAW_CONFIG = """\
{
  // Mine
  "plugins": {
    "allow": [
      "lancedb"
    ],
    "slots": {"memory": "lancedb"}
  }
}
"""
EVERY = ("--agent=openclaw", "--agent=hermes", "--agent=opencode")


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "home/hermes"))
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(tmp_path / "home/openclaw"))
    return Repo(tmp_path / "home").write(
        {"hermes/config.yaml": HERMES_CONFIG, "openclaw/openclaw.json": OPENCLAW_CONFIG}
    )


def test_they_go_in_beside_the_owners_memory_plugins_and_come_out_again(repo, home):
    before = home.contents()
    passes(repo.memtend("install-hooks", "--dry-run", *EVERY))
    assert (home.contents(), repo.contents()) == (before, {})
    passes(repo.memtend("install-hooks", *EVERY))
    assert passes(repo.memtend("install-hooks", *EVERY)).count("already installed") == 3 + 3
    hermes = yaml.safe_load(home.read("hermes/config.yaml"))
    assert hermes == {"plugins": {"enabled": ["honcho", "memtend"]}, "memory": {"provider": "honcho"}}
    plugins = json.loads(home.read("openclaw/openclaw.json").replace("// Mine", ""))["plugins"]
    assert (plugins["allow"], plugins["slots"]) == (["lancedb", "memtend"], {"memory": "lancedb"})
    assert plugins["entries"]["memtend"]["hooks"] == {"allowConversationAccess": True}
    assert str(repo.root) not in repo.read(".opencode/plugins/memtend.js")
    passes(repo.memtend("install-hooks", "--uninstall", *EVERY))
    assert (home.contents(), repo.contents()) == (before, {})


def test_openclaws_plugin_stays_for_as_long_as_one_workspace_has_it(repo, home, tmp_path):
    other, settings = Repo.init(tmp_path / "other"), "openclaw/extensions/memtend/memtend.json"
    for each in (repo, other):
        passes(each.memtend("install-hooks", "--agent", "openclaw"))
    passes(repo.memtend("install-hooks", "--uninstall", "--agent", "openclaw"))
    assert json.loads(home.read(settings))["memories"] == [str(other.root)]
    assert "memtend" in home.read("openclaw/openclaw.json")


def test_a_config_that_cannot_be_edited_is_left_alone_and_the_commands_are_given(repo, home):
    home.write({"openclaw/openclaw.json": "{agents: {}}", "hermes/config.yaml": "plugins: [unclosed\n"})
    said = passes(repo.memtend("install-hooks", *EVERY))
    assert all(f"`{agent} plugins enable memtend`" in said for agent in ("openclaw", "hermes"))
    assert (home.read("openclaw/openclaw.json"), home.read("hermes/config.yaml")) == (
        "{agents: {}}",
        "plugins: [unclosed\n",
    )


def test_doctor_does_not_call_a_plugin_loaded_that_it_has_not_seen_load(repo, home):
    passes(repo.memtend("init", "--agents", "hermes,opencode"))
    repo.append(".opencode/plugins/memtend.js", "// Edited\n")
    said = repo.memtend("doctor").out
    assert "not tried hermes: its plugin is in place and answers, but `hermes` is not on the PATH" in said
    assert "DOWN      opencode: its plugin is outdated" in said


def test_hermess_plugin_briefs_recalls_checks_guards_and_saves(repo, kit, home, tmp_path, monkeypatch):
    kit(repo).git("remote", "add", "origin", Repo.init(tmp_path / "remote.git", "--bare").root)
    passes(repo.memtend("install-hooks", "--agent", "hermes"))
    passes(repo.memtend("remember", "The nightly export needs the office VPN", "--agent", "hermes"))
    hooks, one = {}, {"session_id": "one"}
    runpy.run_path(home.root / "hermes/plugins/memtend/__init__.py")["register"](
        SimpleNamespace(register_hook=hooks.__setitem__)
    )
    monkeypatch.setenv("TERMINAL_CWD", str(tmp_path))

    told = hooks["pre_llm_call"](user_message="Why does the nightly export need a VPN?", **one)["context"]
    assert all(words in told for words in ("Today is", f"memtend -C {repo.root} recall", "office VPN"))
    commands = ("git commit -n", f"git -C {repo.root} commit -n")
    refusals = [hooks["pre_tool_call"]("terminal", {"command": command}, **one) for command in commands]
    assert [bool(refusal) for refusal in refusals] == [False, True]
    repo.write({"domains/a.md": "[a](none.md)\n"})
    result = hooks["transform_tool_result"](
        "write_file", {"path": "memory/domains/a.md"}, '{"bytes": 3}', **one
    )
    assert "`none.md` does not exist" in json.loads(result)["memtend"]
    hooks["on_session_end"](**one)
    assert "office VPN" in repo.git("log", "--patch", "origin/main")
    assert "not saved yet" in hooks["pre_llm_call"](user_message="Hello", **one)["context"]
    repo.root.rename(tmp_path / "gone")
    assert hooks["pre_tool_call"]("terminal", {"command": commands[1]}, **one) is None


def test_a_write_waits_for_hermess_lock_and_keeps_its_format(repo):
    file = "memories/MEMORY.md"
    repo.commit({"SOUL.md": "Be brief.\n", file: "Uses zsh\n§\nLikes tea", ".gitignore": "*.lock\n"})
    taken = threading.Event()

    def hermes_writes():
        with FileLock(repo.root / f"{file}.lock"):
            read = repo.read(file)
            taken.set()
            threading.Event().wait(0.5)
            repo.write({file: f"{read}\n§\nCycles to work"})

    (hermes := threading.Thread(target=hermes_writes)).start()
    taken.wait()
    passes(
        repo.memtend("remember", "Likes coffee", "--agent", "hermes", "--supersedes", "Likes tea", "--pin")
    )
    hermes.join()
    passes(repo.memtend("forget", "Uses zsh", "--reason", "Asked"))
    entries = repo.read(file).strip().split("\n§\n")
    assert [re.match(r"\W*(\w+ \w+)", entry)[1] for entry in entries] == [
        "Likes tea",
        "Cycles to",
        "Likes coffee",
    ]
    assert entries == [entry.strip() for entry in entries]
