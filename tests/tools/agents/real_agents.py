"""How each real agent is pointed at the scripted model, and what it calls its tools."""

import json
import subprocess

from scripted_model import Call

KEY = "made-up-key-for-a-mock"


class Agent:
    """An agent that is attended is allowed all that it asks for."""

    def __init__(self, owner):
        self.owner, self.name = owner, type(self).__name__.lower()

    def move_in(self, url):
        """Write the settings that its owner had before memtend came."""

    def put(self, path, settings):
        self.owner.home.write({path: json.dumps(settings, indent=2)})


class Claude(Agent):
    def shell(self, command):
        return Call("Bash", {"command": command})

    def write(self, file, text):
        return Call("Write", {"file_path": str(file), "content": text})

    def mcp(self, tool, server="memtend", **arguments):
        return Call(f"mcp__{server}__{tool}", arguments)

    def web(self):
        return Call("WebSearch", {"query": "invoices"})

    def command(self, url, prompt, attended):
        if not (self.owner.home.root / ".claude.json").exists():
            trusted = {str(self.owner.folder): {"hasTrustDialogAccepted": True}}
            keys = {"approved": [KEY[-20:]]}
            self.put(
                ".claude.json",
                {"hasCompletedOnboarding": True, "customApiKeyResponses": keys, "projects": trusted},
            )
        tools = "Bash,Write,Edit,WebSearch,mcp__memtend,mcp__plugin_memtend_memtend"
        return [
            "claude",
            "-p",
            prompt,
            "--permission-mode",
            "default",
            *["--allowedTools", tools] * attended,
        ], {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": KEY,
            "ENABLE_TOOL_SEARCH": "false",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }


class Codex(Agent):
    def shell(self, command):
        return Call("exec_command", {"cmd": command, "login": False, "yield_time_ms": 30_000})

    def write(self, file, text):
        added = "".join(f"+{line}\n" for line in text.splitlines())
        return Call("apply_patch", f"*** Begin Patch\n*** Add File: {file}\n{added}*** End Patch\n")

    def mcp(self, tool, **arguments):
        return Call(tool, arguments, "mcp__memtend")

    def command(self, url, prompt, attended):
        config = (
            'model = "gpt-5.5"\nmodel_provider = "mock"\ncheck_for_update_on_startup = false\n'
            "analytics.enabled = false\nfeatures.plugins = false\n"
            # The tests' repos lie in /tmp, where the sandbox may write. An owner's do not.
            "sandbox_workspace_write = {exclude_slash_tmp = true, exclude_tmpdir_env_var = true}\n"
            f'model_providers.mock = {{name = "mock", base_url = "{url}/v1", env_key = "KEY"}}\n'
            f'projects."{self.owner.folder}".trust_level = "trusted"\n'
        )
        self.owner.home.write({".codex/config.toml": config})
        self.owner.home.append(".codex/config.toml", "".join(self._approvals()))
        sandbox = "danger-full-access" if attended else "workspace-write"
        return ["codex", "exec", "--sandbox", sandbox, prompt], {"KEY": KEY}

    def _approvals(self):
        """Yield what the owner's approval under `/hooks` writes."""
        messages = (
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "tests", "version": "1"}}},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self.owner.folder)]}},
        )
        pipes = {
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.DEVNULL,
            "text": True,
        }
        with subprocess.Popen(
            ["codex", "app-server"], cwd=self.owner.folder, env=self.owner.env, **pipes
        ) as server:
            print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
            answer = next(message for message in map(json.loads, server.stdout) if message.get("id") == 2)
        for hook in answer["result"]["data"][0]["hooks"]:
            yield f'hooks.state.{json.dumps(hook["key"])}.trusted_hash = "{hook["currentHash"]}"\n'


class Gemini(Agent):
    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def write(self, file, text):
        return Call("write_file", {"file_path": str(file), "content": text})

    def mcp(self, tool, **arguments):
        return Call(f"mcp_memtend_{tool}", arguments)

    def web(self):
        return Call("google_web_search", {"query": "invoices"})

    def command(self, url, prompt, attended):
        security, quiet = {"auth": {"selectedType": "gemini-api-key"}}, {"usageStatisticsEnabled": False}
        self.put(
            ".gemini/settings.json",
            {"security": security, "privacy": quiet, "general": {"enableAutoUpdate": False}},
        )
        self.put(".gemini/trustedFolders.json", {str(self.owner.folder): "TRUST_FOLDER"})
        command = ["gemini", "-m", "gemini-2.5-pro", *["--yolo"] * attended, "-p", prompt]
        return command, {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": url}


class OpenClaw(Agent):
    def shell(self, command):
        return Call("exec", {"command": command})

    def write(self, file, text):
        return Call("write", {"path": str(file), "content": text})

    def web(self):
        return Call("tool_call", {"id": "web_fetch", "args": {"url": self.owner.url}})

    def move_in(self, url):
        provider = {"baseUrl": f"{url}/v1", "apiKey": KEY, "api": "openai-completions"}
        defaults = {
            "workspace": str(self.owner.folder),
            "model": {"primary": "mock/m"},
            "skipBootstrap": True,
        }
        models = {"providers": {"mock": provider | {"models": [{"id": "m", "name": "m"}]}}}
        self.put(".openclaw/openclaw.json", {"agents": {"defaults": defaults}, "models": models})

    def command(self, url, prompt, attended):
        return ["openclaw", "agent", "--local", "--agent", "main", "--message", prompt], {}


class Hermes(Agent):
    def shell(self, command):
        return Call("terminal", {"command": command})

    def write(self, file, text):
        return Call("write_file", {"path": str(file), "content": text})

    def move_in(self, url):
        model = f"provider: custom, default: m, base_url: '{url}/v1', api_key: {KEY}, context_length: 200000"
        self.owner.home.write({".hermes/config.yaml": f"# The owner's own\nmodel: {{{model}}}\n"})

    def command(self, url, prompt, attended):
        return ["hermes", "chat", "-Q", "--yolo", "-q", prompt], {}


class OpenCode(Agent):
    def shell(self, command):
        return Call("bash", {"command": command, "description": "A step"})

    def write(self, file, text):
        return Call("write", {"filePath": str(file), "content": text})

    def web(self):
        return Call("webfetch", {"url": self.owner.url, "format": "text"})

    def move_in(self, url):
        options = {"baseURL": f"{url}/v1", "apiKey": KEY}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"m": {}}}
        self.put(".config/opencode/opencode.json", {"model": "mock/m", "provider": {"mock": provider}})
        switches = ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS")
        self.owner.env |= {f"OPENCODE_DISABLE_{name}": "1" for name in switches} | {
            "npm_config_offline": "true"
        }

    def command(self, url, prompt, attended):
        return ["opencode", "run", prompt], {}


AGENTS = {agent.__name__.lower(): agent for agent in (Claude, Codex, Gemini, OpenClaw, Hermes, OpenCode)}
