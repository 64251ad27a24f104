"""The plugins in JavaScript, driven by stand-ins for their hosts."""

import json

from support.garden import FACTS, note
from support.repo import Repo, passes, succeed

ASK = "Why does the nightly export fail without the VPN?"
FACT = "- The nightly export needs the office VPN\n"


def run_in_node(script, repo):
    return json.loads(
        succeed("node", "--input-type=module", "--eval", f"const ASK = {ASK!r}; {script}", cwd=repo.root)
    )


def test_openclaws_recalls_at_each_turn_and_only_what_the_session_may_see(repo, monkeypatch):
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(repo.root))
    notes = {f"{name}/memory/garden.md": note(FACTS) for name in ("workspace", "family")}
    repo.commit({**notes, "workspace/memory/work.md": FACT, "family/users/guest/USER.md": FACT})
    passes(repo.memtend("install-hooks", "--agent", "openclaw"))
    script = """
        import plugin from "./extensions/memtend/index.js";
        const hooks = {};
        const on = (name, hook) => (hooks[name] = hook);
        plugin.register({ on, registerAgentToolResultMiddleware() {} });
        const told = [];
        for (const [folder, sessionKey] of [
          ["workspace", "agent:main:main"], ["workspace", "agent:main:main"],
          ["workspace", "agent:main:discord:group:1"],
          ["family", "agent:family:main"], ["..", "agent:other:main"],
        ]) {
          const workspaceDir = `${process.cwd()}/${folder}`;
          const context = { sessionKey, agentId: sessionKey.split(":")[1], workspaceDir };
          told.push((await hooks.before_prompt_build({ prompt: ASK }, context)) ?? {});
        }
        const exec = { toolName: "exec", params: { command: "git commit -n" } };
        told.push(await hooks.before_tool_call(exec, { sessionKey: "agent:main:main" }));
        console.log(JSON.stringify(told));
    """
    *turns, refusal = run_in_node(script, repo)
    assert ["office VPN" in turn.get("prependContext", "") for turn in turns] == [
        True,
        True,
        False,
        False,
        False,
    ]
    assert ["appendSystemContext" in turn for turn in turns] == [True, True, False, True, False]
    assert "skips the checks" in refusal["blockReason"]


def test_opencodes_briefs_guards_and_saves_before_it_is_disposed_of(repo, kit, tmp_path):
    kit(repo).git("remote", "add", "origin", Repo.init(tmp_path / "remote.git", "--bare").root)
    passes(repo.append("domains/work-plans.md", FACT).memtend("install-hooks", "--agent", "opencode"))
    repo.write({"../plugin.mjs": repo.read(".opencode/plugins/memtend.js")})
    script = """
        import { Memtend } from "../plugin.mjs";
        const hooks = await Memtend({ directory: process.cwd() });
        const input = { sessionID: "one", tool: "bash" };
        const told = { message: { id: "1" }, parts: [{ type: "text", text: ASK }], system: [] };
        await hooks["chat.message"](input, told);
        await hooks["experimental.chat.system.transform"](input, told);
        await hooks["tool.execute.before"](input, { args: { command: "git commit -n" } }).catch((error) => {
          told.refusal = error.message;
        });
        await hooks.dispose();
        console.log(JSON.stringify(told));
    """
    told = run_in_node(script, repo)
    assert ("Today is" in told["system"][0], "office VPN" in told["parts"][1]["text"]) == (True, True)
    assert "skips the checks" in told["refusal"]
    assert "office VPN" in repo.git("log", "--patch", "origin/main")
