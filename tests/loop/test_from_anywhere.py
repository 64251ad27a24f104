"""A working repo that is linked to a memory, a fresh clone, and the plugin."""

import json
import re
import shutil

import pytest
from support.agents import call, call_installed, heard, payload
from support.fakes import TOKEN
from support.kit import init
from support.project import lending_dependencies, published_project, without_memtend
from support.repo import PROJECT, Repo, passes, refusal, run
from support.samples import posix_only

from memtend.agents.protocols import TRIGGERS
from memtend.setup.layouts import kit_files
from memtend.setup.record import Choices

pytestmark = posix_only

EXPORT = {"prompt": "Fix the nightly export"}


@pytest.fixture
def code(tmp_path):
    repo = Repo.init(tmp_path / "shop")
    repo.commit({"main.py": "pass\n", "README.md": "[a](gone.md)\n"})
    return repo


def test_a_linked_repo_recalls_remembers_and_is_checked_and_reminded(memory, code):
    passes(code.memtend("install-hooks", "--memory", "../memory", "--agent", "claude", "--auto-memory"))
    passes(memory.memtend("remember", "Allergic to shellfish", "--agent", "codex", "--topic", "profile"))
    memory.commit()
    start = call_installed(code, "claude", "session-start")
    assert (str(memory.root) in start, "- Allergic to shellfish" in start) == (True, True)
    assert "office VPN" in call_installed(code, "claude", "prompt", **EXPORT)
    assert "office VPN" in passes(code.memtend("recall", "export"))
    assert [
        call_installed(code.write({"a.md": "[a](none.md)\n"}), "claude", each)
        for each in ("after-write", "stop")
    ] == ["", ""]

    passes(
        code.memtend("remember", "Deploys run daily from main", "--agent", "claude", "--topic", "Work plans")
    )
    assert "Deploys run daily" in memory.read("domains/work-plans.md")
    assert call_installed(code, "claude", "stop") == ""
    assert "Deploys run daily" in memory.git("show", "HEAD:domains/work-plans.md")
    written = {"file_path": str(memory.append("domains/건강.md", "[a](none.md)\n").root / "domains/건강.md")}
    assert "broken-reference" in call_installed(code, "claude", "after-write", tool_input=written)

    local = json.loads(code.read(".claude/settings.local.json"))
    assert local["autoMemoryDirectory"] == str(memory.root / "projects/shop/memory")
    passes(code.try_commit({"b.md": "[a](none.md)\n"}))
    assert code.try_git("grep", "--fixed-strings", memory.root).code == 1
    assert call_installed(code.clone("colleague"), "claude", "session-start", env=without_memtend()) == ""


def test_the_doctor_proves_the_link_and_uninstalling_leaves_nothing(repo, code):
    before, config = code.contents(), code.read(".git/config")
    passes(code.memtend("install-hooks", "--memory", repo.root, "--auto-memory"))
    # The memory's own gates and the server have their tests, and are slow to try.
    shutil.rmtree(repo.root / ".git/hooks")
    servers = code.read(".mcp.json")
    told = code.write({".mcp.json": None}).memtend("doctor").out
    assert "claude, in this repo: has its hooks, is shown what a prompt recalls" in told
    code.write({".mcp.json": servers})
    passes(code.memtend("install-hooks", "--uninstall"))
    assert (code.contents(), code.read(".git/config").replace("[memtend]\n", "")) == (before, config)


def test_a_wrong_or_vanished_memory_is_named(memory, code):
    assert "not a folder" in code.memtend("install-hooks", "--memory", "../none").err
    assert "in this repo" in code.memtend("install-hooks", "--memory", ".").err
    assert "a memory itself" in memory.memtend("install-hooks", "--memory", code.root).err
    passes(code.memtend("install-hooks", "--memory", memory.root))
    memory.root.rename(memory.root.with_name("moved"))
    assert "is gone" in code.memtend("recall", "export").err
    assert "is gone" in call_installed(code, "claude", "session-start")
    assert call_installed(code, "claude", "prompt", **EXPORT) == ""


def test_a_fresh_clone_installs_the_pinned_version_and_is_guarded(repo, tmp_path):
    kit = published_project(tmp_path / "the kit's")
    init(repo, "--source", kit.root, "--rev", "HEAD")
    repo.commit()
    kit.commit({"memtend/__init__.py": "raise SystemExit('Not the pinned one')\n"})
    clone = repo.clone("sandbox")
    bare = lending_dependencies(tmp_path / "bin") | {"CLAUDE_ENV_FILE": str(tmp_path / "variables")}
    assert "Today is" in call_installed(clone, "claude", "session-start", env=bare)
    clone.stage({"a.md": f"{TOKEN}\n"})
    assert "error credential" in refusal(clone.try_git("commit", "--message", "Leak", env=bare))
    assert "credential" in call_installed(clone, "claude", "after-write", env=bare)
    passes(run("sh", "-c", '. "$CLAUDE_ENV_FILE" && memtend --version', cwd=clone.root, env=bare))

    kit.root.rename(tmp_path / "gone")
    assert "could not be installed" in call_installed(
        repo.clone("offline"), "codex", "session-start", env=bare
    )


def test_a_fresh_clone_that_has_memtend_is_armed_unless_the_owner_took_the_hooks_out(memory):
    clone = memory.clone("clone")
    assert "has them now" in call_installed(clone, "codex", "session-start")
    refusal(clone.try_commit({"a.md": "[a](none.md)\n"}))
    passes(clone.memtend("install-hooks", "--uninstall"))
    assert "git hooks are missing" in call_installed(clone, "codex", "session-start")


def test_the_plugin_installs_itself_and_acts_only_where_there_is_a_memory(memory, code, tmp_path):
    plugin = published_project(tmp_path / "plugin").root
    manifest = json.loads((plugin / ".claude-plugin/plugin.json").read_text())
    hooks = json.loads((plugin / manifest["hooks"]).read_text())["hooks"]
    triggers = {(name, entry.get("matcher", "")) for name, entries in hooks.items() for entry in entries}
    assert triggers == set(TRIGGERS["claude"].values())
    variables = lending_dependencies(tmp_path / "bin") | {
        "CLAUDE_PLUGIN_ROOT": str(plugin),
        "CLAUDE_PLUGIN_DATA": str(tmp_path / "data"),
    }

    def told(repo, event, **details):
        command = hooks[TRIGGERS["claude"][event][0]][0]["hooks"][0]["command"]
        sent = payload("claude", event, repo.root, **details)
        return heard("claude", event, run("sh", "-c", command, cwd=repo.root, stdin=sent, env=variables))

    assert [told(code, "session-start"), told(code, "before-shell", command="git commit -n")] == ["", ""]
    assert not (tmp_path / "data").exists()
    assert [told(memory, "session-start"), told(memory, "prompt", **EXPORT)] == ["", ""]
    passes(memory.memtend("install-hooks", "--uninstall", "--agent", "claude"))
    assert "office VPN" in told(memory, "prompt", **EXPORT)


def test_claudes_own_notes_go_to_a_kit_unless_that_would_hide_some(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    own = Repo(tmp_path / "claude/projects" / re.sub(r"[\W_]", "-", str(repo.root)) / "memory")
    own.write({"MEMORY.md": "- Old\n"})
    assert f"`memtend import {own.root}`" in init(repo)
    assert ".claude/settings.local.json" not in repo.contents()
    passes(repo.memtend("install-hooks", "--auto-memory"))
    repo.commit()
    clone = repo.clone("first")
    call(clone, "claude", "session-start")
    call(clone := Repo(clone.root.rename(tmp_path / "moved")), "claude", "session-start")
    for each in (repo, clone):
        settings = json.loads(each.read(".claude/settings.local.json"))
        assert settings == {"autoMemoryDirectory": f"{each.root}/projects/general/memory"}
        assert each.git("status", "--porcelain") == ""


def test_the_plugins_skills_are_the_kits():
    files = kit_files(Choices("none", "", (), ("claude",), False, None))
    skills = {path.removeprefix(".claude/"): text for path, text in files.items() if "/skills/" in path}
    assert {path: (PROJECT / "plugin" / path).read_text(encoding="utf-8") for path in skills} == skills
