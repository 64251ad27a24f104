"""`memtend install-hooks --agent NAME`."""

import json
import os
import random
import re
import shutil
import sys

import pytest
from support.agents import AGENTS, EVENTS, NAMES, SETTINGS, heard, installed_command, payload
from support.repo import passes, refusal, run
from support.samples import as_windows_saves, posix_only

from memtend.parse.strict_json import without_comments
from memtend.setup.json_editing import rewritten

OWN_SETTINGS = """\
{
\t// 내 설정, with a comma
\t"model": "큰 것", "hooks": {
\t\t"BeforeTool": [
\t\t\t{"matcher": "write_file", "hooks": [{"type": "command", "command": "./mine.sh"}]} // first
\t\t]
\t},
\t"ui": {"theme": 1.50}
}
"""


@posix_only
@pytest.mark.parametrize("agent", AGENTS)
def test_the_installed_commands_find_memtend_and_block_nothing_where_it_is_missing(repo, agent, tmp_path):
    passes(repo.write({"a.md": "[a](none.md)\n"}).memtend("install-hooks", "--agent", agent))
    assert not any(each in repo.read(SETTINGS[agent]) for each in (sys.prefix, str(tmp_path)))
    (tmp_path / "bin").mkdir()
    for program in ("git", "dirname"):
        os.symlink(shutil.which(program), tmp_path / "bin" / program)

    def called(event):
        sent = payload(agent, event, repo.root, command="git commit -n")
        command = installed_command(repo, agent, event)
        return run("sh", "-c", command, cwd=repo.root, stdin=sent, env={"PATH": str(tmp_path / "bin")})

    def told(event):
        return heard(agent, event, called(event))

    start = told("session-start")
    assert (start == "") == (agent == "gemini")
    assert all("memtend: " in text for text in (start or told("prompt"), *map(told, EVENTS[1:])))
    repo.git("config", "--unset", "memtend.command")
    repo.write({"memtend": "#!/bin/sh\nexit 2\n"})
    (repo.root / "memtend").chmod(0o755)
    assert "missing or broken" in told("session-start")
    assert [(told(event), called(event).err) for event in EVENTS[1:]] == [("", "")] * 3


@posix_only
def test_a_fresh_clone_equips_itself_and_prints_only_what_memtend_does(repo, tmp_path):
    passes(repo.memtend("install-hooks", "--agent", "claude"))
    repo.git("config", "--unset", "memtend.command")
    (tmp_path / "bin").mkdir()
    for program in ("git", "sh"):
        os.symlink(shutil.which(program), tmp_path / "bin" / program)
    repo.write({"installed": '#!/bin/sh\necho "$@"; echo Its own >&2\n'})
    (repo.root / "installed").chmod(0o755)
    repo.write({".memtend/equip.sh": "git config memtend.command ./installed\n"})
    command = installed_command(repo, "claude", "session-start")
    result = run("sh", "-c", command, cwd=repo.root, env={"PATH": str(tmp_path / "bin")})
    assert (result.code, result.out, result.err) == (0, "hook session-start --agent claude\n", "Its own\n")


def test_settings_that_block_by_exit_code_are_renewed_and_can_be_removed(repo):
    options = [f"--agent={agent}" for agent in AGENTS]
    passes(repo.memtend("install-hooks", *options))
    now, released = repo.contents(), {}
    for path, content in now.items():
        text = re.sub(
            r"((?:stop|shell) --agent (?:claude|codex|gemini) \|\|) true",
            r"\1 [ $? != 2 ] || exit 2",
            content.decode().replace(" || echo false", ""),
        )
        text = re.sub(
            r"((?:stop|shell) --agent (?:claude|codex|gemini)) }",
            r"\1; if ($LASTEXITCODE -eq 2) { exit 2 } }",
            text,
        )
        released[path] = text.replace("|str_replace_editor", "")
    released[".mcp.json"] = json.dumps({"mcpServers": {"memtend": {"command": "memtend", "args": ["mcp"]}}})
    released[".codex/config.toml"] = '[mcp_servers.memtend]\ncommand = "memtend"\nargs = ["mcp"]\n'
    assert released[SETTINGS["codex"]].count("exit 2") == 4
    passes(repo.write(released).memtend("install-hooks", *options))
    assert json.loads(repo.read(".mcp.json")) == json.loads(now[".mcp.json"])
    assert {
        path: sorted(content.splitlines()) for path, content in repo.contents().items() if path != ".mcp.json"
    } == {path: sorted(content.splitlines()) for path, content in now.items() if path != ".mcp.json"}
    passes(repo.write(released).memtend("install-hooks", "--uninstall", *options))
    assert repo.contents() == {}


def test_each_agents_shape_and_a_clean_removal(repo):
    options = [f"--agent={agent}" for agent in AGENTS]
    assert "+++ b/.codex/hooks.json" in passes(repo.memtend("install-hooks", "--dry-run", *options))
    assert repo.contents() == {}
    passes(repo.memtend("install-hooks", *options))
    settings = {agent: json.loads(repo.read(SETTINGS[agent])) for agent in AGENTS}
    assert all(list(settings[agent]["hooks"]) == list(NAMES[agent].values()) for agent in AGENTS)
    assert [settings[agent].get("version") for agent in AGENTS] == [None, None, None, 1, 1]
    writes = [settings[agent]["hooks"][NAMES[agent]["after-write"]][0] for agent in AGENTS]
    assert [each["matcher"] for each in writes] == [
        "Write|Edit",
        "Write|Edit",
        "write_file|replace",
        "Write",
        "create|edit|apply_patch|str_replace_editor",
    ]
    assert [each["hooks"][0]["timeout"] for each in writes[:3]] == [60, 60, 60_000]
    assert repo.check().findings == []
    passes(repo.memtend("install-hooks", "--uninstall", *options))
    assert repo.contents() == {}
    assert (repo.root / ".git/hooks/pre-push").exists()


@pytest.mark.parametrize("saved", [OWN_SETTINGS, as_windows_saves(OWN_SETTINGS)], ids=["plain", "windows"])
def test_what_was_there_is_kept_to_the_byte(repo, saved):
    path = SETTINGS["gemini"]
    passes(repo.write({path: saved}).memtend("install-hooks", "--agent", "gemini"))
    merged = repo.read(path)
    hooks = json.loads(without_comments(merged.lstrip("\ufeff")))["hooks"]
    assert [each["matcher"] for each in hooks["BeforeTool"]] == ["write_file", "run_shell_command"]
    assert merged.count("\r") == merged.count("\n") * ("\r" in saved)
    assert "gemini: already installed" in passes(repo.memtend("install-hooks", "--agent", "gemini"))
    assert repo.read(path) == merged
    passes(repo.memtend("install-hooks", "--agent", "gemini", "--uninstall"))
    assert repo.read(path) == saved


def test_an_edited_hook_is_the_owners_and_what_hinders_hooks_is_told(repo):
    edited = {"hooks": [{"type": "command", "command": "./mine.sh && memtend -C . hook stop --agent claude"}]}
    saved = json.dumps({"disableAllHooks": True, "hooks": {"Stop": [edited, "odd"]}})
    repo.write({SETTINGS["claude"]: saved, ".gitignore": ".claude/\n"})
    told = passes(repo.memtend("install-hooks", "--agent", "claude"))
    assert ("will not run" in told, "other clones will lack" in told) == (True, True)
    assert repo.read(SETTINGS["claude"]).count("hook stop") == 1
    assert "still calls memtend" in passes(repo.memtend("install-hooks", "--agent", "claude", "--uninstall"))
    assert json.loads(repo.read(SETTINGS["claude"])) == json.loads(saved)


def test_settings_that_cannot_be_understood_are_left_alone(repo):
    for content in (b'{"hooks": ', b'{"hooks": []}', b"[]", "{}".encode("utf-16")):
        repo.write({SETTINGS["claude"]: content})
        assert "left alone" in refusal(repo.memtend("install-hooks", "--agent", "claude"))
        assert repo.contents() == {SETTINGS["claude"]: content}


def test_any_change_to_any_json_gives_that_value_and_keeps_the_top_comments():
    chance = random.Random(0)

    def value(depth):
        kind = chance.choice(["leaf", "list", "dict"]) if depth else "leaf"
        if kind == "leaf":
            return chance.choice([1, "a, // b", None, "}"])
        return [value(depth - 1) for _ in range(chance.randrange(3))] if kind == "list" else table(depth - 1)

    def table(depth):
        return {key: value(depth) for key in chance.sample("abcd", chance.randrange(4))}

    def changed(old):
        if isinstance(old, list):
            return [each for each in old if chance.random() < 0.7] + [value(1)] * chance.randrange(2)
        kept = (
            {key: changed(each) for key, each in old.items() if chance.random() < 0.7}
            if isinstance(old, dict)
            else None
        )
        return old if kept is None else kept | {"e": value(1)}

    for _ in range(500):
        old = table(3)
        source = json.dumps(old, indent=chance.choice([None, 2])).replace(
            "\n", chance.choice(["\n", " // x, y\n"])
        )
        wanted = changed(old)
        edited = rewritten(f"/* top */ {source} // end", wanted)
        assert json.loads(without_comments(edited)) == wanted, source
        assert (edited.startswith("/* top */ {"), edited.endswith("} // end")) == (True, True)
