"""The plugins for OpenClaw, Hermes and OpenCode. `make test-agents` has the real agents load them."""

import json
import re
import runpy
import sys
from types import SimpleNamespace

import pytest
import yaml
from filelock import FileLock
from support.garden import FACTS, note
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


def hermess_hooks(home):
    hooks, plugin = {}, runpy.run_path(home.root / "hermes/plugins/memtend/__init__.py")
    plugin["register"](SimpleNamespace(register_hook=hooks.__setitem__))
    return hooks


def test_hermess_plugin_briefs_recalls_checks_guards_and_saves(repo, kit, home, tmp_path, monkeypatch):
    kit(repo).git("remote", "add", "origin", Repo.init(tmp_path / "remote.git", "--bare").root)
    passes(repo.memtend("install-hooks", "--agent", "hermes"))
    passes(repo.memtend("remember", "The nightly export needs the office VPN", "--agent", "hermes"))
    hooks, one = hermess_hooks(home), {"session_id": "one", "platform": "cli"}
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


def test_hermes_is_shown_nothing_where_others_read(repo, home, monkeypatch):
    passes(repo.memtend("install-hooks", "--agent", "hermes"))
    repo.commit({"memory/work.md": note(FACTS), "master_profile.md": "- Is allergic to nuts\n"})
    hooks, gateway = hermess_hooks(home), SimpleNamespace()
    monkeypatch.setitem(sys.modules, "gateway.session_context", gateway)

    def told(platform, key):
        gateway.get_session_env = {"HERMES_SESSION_KEY": key}.get
        return hooks["pre_llm_call"](session_id=key, user_message=FACTS[0], platform=platform)

    assert "allergic" in told("telegram", "agent:main:telegram:dm:1")["context"]
    assert [told("discord", "agent:main:discord:group:1"), told("cron", "cron_1")] == [None, None]


def test_no_file_of_a_repo_makes_it_hermess_home(repo, home):
    repo.commit({"state.db": "", "memories/MEMORY.md": "Uses zsh", "config.yaml": "model: x\n"})
    passes(repo.memtend("install-hooks", "--agent", "hermes"))
    assert (repo.git("status", "--porcelain"), "memtend" in home.read("hermes/config.yaml")) == ("", True)


@pytest.mark.parametrize(
    "configs",
    [
        {"hermes/config.yaml": "model: x\n\n# Fallback\n# fallback: y\n"},
        {"hermes/config.yaml": "# Nothing yet\r\n", "openclaw/openclaw.json": '{"agents": {"a": 1}\n}\n'},
        {"hermes/config.yaml": None, "openclaw/openclaw.json": None},
    ],
)
def test_a_config_is_as_it_was_after_an_uninstall(configs, repo, home):
    before = home.write(configs).contents()
    passes(repo.memtend("install-hooks", *EVERY))
    assert all("memtend" in home.read(path) for path in configs)
    passes(repo.memtend("install-hooks", "--uninstall", *EVERY))
    assert home.contents() == before


def test_an_uninstall_does_not_allow_every_plugin_in_openclaw(repo, home):
    home.write({"openclaw/openclaw.json": '{"plugins": {"allow": ["memtend"]}}'})
    for options in ((), ("--uninstall",)):
        passes(repo.memtend("install-hooks", "--agent", "openclaw", *options))
    assert json.loads(home.read("openclaw/openclaw.json")) == {"plugins": {"allow": ["memtend"]}}


def test_a_write_waits_for_hermess_lock_and_keeps_its_format(repo, monkeypatch):
    file = "memories/MEMORY.md"
    repo.commit({"SOUL.md": "Be brief.\n", file: "Uses zsh\n§\nLikes tea", ".gitignore": "*.lock\n"})
    correct = ("remember", "Likes coffee", "--agent", "hermes", "--supersedes", "Likes tea", "--pin")
    with monkeypatch.context() as patch, FileLock(repo.root / f"{file}.lock"):
        patch.setattr("memtend.edit.lock._WAIT_SECONDS", 0)
        assert "Hermes has been writing here" in repo.memtend(*correct).err
    passes(repo.memtend(*correct))
    passes(repo.memtend("forget", "Uses zsh", "--reason", "Asked"))
    entries = repo.read(file).strip().split("\n§\n")
    assert [re.match(r"\W*(\w+ \w+)", entry)[1] for entry in entries] == ["Likes tea", "Likes coffee"]
    assert entries == [entry.strip() for entry in entries]


def test_a_fact_that_would_fill_hermess_file_goes_to_a_note(repo):
    repo.commit({"SOUL.md": "Be brief.\n", "memories/MEMORY.md": "Uses zsh\n§\n" + "word " * 424})
    places = [
        passes(repo.memtend("remember", text, "--agent", "hermes")) for text in ("Tall", "Calm", "Tall")
    ]
    assert [place.partition(":")[0] for place in places] == [
        "memories/MEMORY.md",
        "memory/general.md",
        "memories/MEMORY.md",
    ]
