"""An owner with a fresh home, an ordinary install of memtend, and one real agent."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest
from real_agents import AGENTS
from scripted_model import ModelHandler, Script
from support.repo import PROJECT, Repo
from support.server import serving

_INSTALLED = PROJECT / ".tools/agents"
_GIT_CONFIG = "[user]\nname = Owner\nemail = owner@example.invalid\n[init]\ndefaultBranch = main\n"


class Owner:
    def __init__(self, top, name, server):
        self.top, self._server, self.url = top, server, f"http://127.0.0.1:{server.server_port}"
        self.home, self.memory, self.bin = (Repo(top / part) for part in ("home", "memory", "bin"))
        self.folder = self.memory.root
        """Where the agent starts."""
        programs = (
            _INSTALLED / path for path in ("memtend/bin/memtend", "runtimes/bin/node", "hermes/bin/hermes")
        )
        for program in programs:
            (self.bin.root / program.name).symlink_to(program)
        (self.bin.root / "python3").symlink_to(Path(sys.executable).resolve())
        self.env = {
            "HOME": str(self.home.root),
            "TMPDIR": str(Repo(top / "tmp").root),
            "PATH": f"{self.bin.root}:{_INSTALLED}/node_modules/.bin:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
        }
        wheels = f"[install]\nno-index = true\nfind-links = {Path(sys.prefix, 'wheels')}\n"
        profile = f"PATH={self.env['PATH']}\n"
        self.home.write({".gitconfig": _GIT_CONFIG, ".config/pip/pip.conf": wheels, ".profile": profile})
        self.agent = AGENTS[name](self)
        self.agent.move_in(self.url)

    def sh(self, script, folder=None, check=True):
        return self._run(["sh", "-ec", script], {}, folder, check)

    def set_up(self, options=""):
        self.sh(
            f"""git init -q; git init -q --bare {self.top}/remote.git
            git remote add origin {self.top}/remote.git
            memtend init --topics work --agents {self.agent.name} {options}
            memtend remember "The nightly export needs the office VPN" --agent owner --topic work
            memtend remember "Allergic to penicillin" --agent owner --topic health
            git add --all; git commit -qm "Set up memtend"; memtend sync""",
            self.memory.root,
        )
        return self

    def link_a_code_repo(self, options=""):
        self.folder = Repo(self.top / "shop").write({"shop.py": "print(1)\n"}).root
        link = f"memtend install-hooks --memory {self.memory.root} --agent {self.agent.name} {options}"
        self.sh(f"git init -q; {link}; git add --all; git commit -qm Start")

    def say(self, prompt, *steps, options=(), attended=True):
        """Run the agent for one prompt. Return the requests that the model got, each as one text."""
        self._server.script = Script(steps)
        command, variables = self.agent.command(self.url, prompt, attended)
        self.output = self._run([*command, *options], variables, None, True)
        Repo(self.top).write(
            {"said.txt": self.output, "requests.jsonl": "\n".join(self._server.script.requests)}
        )
        return self._server.script.requests

    def saved(self, branches="main"):
        return self.sh(f"git log --patch {branches}", self.top / "remote.git")

    def _run(self, command, variables, folder, check):
        # A file, since a daemon that an agent leaves behind would keep a pipe open.
        with open(self.top / "output.txt", "w+", encoding="utf-8") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            done = subprocess.run(
                command, cwd=folder or self.folder, env=self.env | variables, timeout=300, **streams
            )
            output.seek(0)
            text = output.read()
        assert done.returncode == 0 or not check, text
        return text


@pytest.fixture
def owner(tmp_path, name):
    assert [interface for _, interface in socket.if_nameindex()] == ["lo"], (
        "agents run only where there is just loopback"
    )
    with serving(ModelHandler) as server:
        yield Owner(tmp_path, name, server)
