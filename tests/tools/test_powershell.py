"""The commands in agents' settings, run by PowerShell as agents on Windows run them."""

import os
import shutil

import pytest
from support.agents import AGENTS, heard, installed_command, installed_entry, payload
from support.repo import passes, run


def through_powershell(repo, agent, event, **details):
    entry = installed_entry(repo, agent, event)
    command = entry.get("powershell") or installed_command(repo, agent, event)
    sent = payload(agent, event, repo.root, **details)
    words = ("pwsh", "-NoProfile", "-NonInteractive", "-Command", command)
    return heard(agent, event, run(*words, cwd=repo.root, stdin=sent))


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    monkeypatch.setenv("POWERSHELL_UPDATECHECK", "Off")


@pytest.mark.parametrize("agent", AGENTS)
def test_the_hooks_answer_and_a_missing_memtend_refuses_nothing(repo, agent, monkeypatch):
    repo.commit({"a.md": "A\n"})
    passes(repo.memtend("install-hooks", "--agent", agent))
    assert through_powershell(repo, agent, "before-shell") == ""
    assert "--no-verify" in through_powershell(repo, agent, "before-shell", command="git commit --no-verify")

    folders = [each for each in os.get_exec_path() if not shutil.which("memtend", path=each)]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    repo.write({"a.md": "[건강](없음.md)\n"})
    assert "없음.md" in through_powershell(repo, agent, "after-write")

    repo.git("config", "--unset", "memtend.command")
    assert through_powershell(repo, agent, "before-shell", command="git commit --no-verify") == ""
    assert "missing" in through_powershell(repo, agent, "session-start")
