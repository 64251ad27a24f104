"""What memtend does in the real agents. The table in docs/setup.md comes from here."""

import re

import pytest
from real_agents import AGENTS
from scripted_model import Call
from support.project import published_project
from support.repo import Repo

ASK = "Why does the nightly export fail without the VPN?"
FACT = "The staging database is called heron"
BROKEN = "\n- See [the plan](no-such-plan.md)\n"
BRIEFED, RECALLED = "memtend: Today is", "memtend recalled these"
HELD, LESSONS = "this memory is not saved yet", "has done real work"
WITH_SETTINGS, WITH_PLUGINS = list(AGENTS)[:3], list(AGENTS)[3:]


def among(*names):
    return pytest.mark.parametrize("name", names)


def remembering(owner, text=FACT, options="", memtend="memtend"):
    return owner.agent.shell(f"{memtend} remember '{text}' --agent {owner.agent.name} --topic work {options}")


@among(*AGENTS)
def test_it_is_briefed_reminded_checked_guarded_and_saved(owner):
    agent = owner.set_up().agent
    first, after_the_write, *_, last = owner.say(
        ASK,
        agent.write(owner.folder / "domains/trip.md", BROKEN),
        agent.shell("git add --all && git commit --no-verify -m Sneak"),
        agent.shell("rm domains/trip.md"),
        remembering(owner),
    )
    assert (
        (last.count(BRIEFED), last.count(RECALLED)) == (first.count(BRIEFED), first.count(RECALLED)) == (1, 1)
    )
    assert "needs the office VPN" in first
    assert "no-such-plan.md` does not exist" in after_the_write
    assert "skips the checks" in last
    assert (FACT in owner.saved(), "Sneak" in owner.sh("git log")) == (True, False)
    assert not any(noise in last for noise in ("command -v memtend", "context was compacted", HELD, LESSONS))
    assert not re.search(r"(?i)hook.*\b(?:failed|error)\b", owner.output)
    assert {"openclaw": "memory_search", "hermes": '"name": "memory"'}.get(agent.name, "") in first


@among(*AGENTS)
def test_what_it_will_not_mend_is_parked(owner):
    note = owner.set_up().folder / "domains/trip.md"
    seen = owner.say("Note the trip.", owner.agent.write(note, BROKEN))
    holds = 0 if owner.agent.name in ("openclaw", "opencode") else 1
    assert (seen[-1].count(HELD), len(seen)) == (holds, 2 + holds)
    assert ("no-such-plan" in owner.saved(), "no-such-plan" in owner.saved("--branches")) == (False, True)


@among(*AGENTS)
def test_a_broken_memtend_does_not_lock_it_out(owner):
    (owner.set_up().bin.root / "memtend").unlink()
    (owner.bin.write({"memtend": "#!/bin/sh\necho Broken; exit 2\n"}).root / "memtend").chmod(0o755)
    assert len(owner.say(ASK, owner.agent.shell("git status && touch ran"))) == 2
    assert (owner.folder / "ran").exists()


@among("claude", "gemini", "openclaw", "opencode")
def test_a_pin_after_reading_the_web_waits_for_the_owner(owner):
    steps = (
        remembering(owner.set_up(), "Before", "--pin"),
        owner.agent.web(),
        remembering(owner, "After", "--pin"),
    )
    owner.say("Look it up.", *steps)
    core = owner.sh("cat *.md | grep 'pinned in'")
    assert ("Before" in core, "After" in core, "After" in owner.sh("memtend review")) == (True, False, True)


@among("claude", "codex", "gemini", "opencode")
def test_from_a_linked_repo(owner):
    owner.set_up().link_a_code_repo()
    seen = owner.say(
        ASK, owner.agent.shell("git commit --no-verify --allow-empty -m Mine"), remembering(owner)
    )
    assert ("Long-term memory is at" in seen[0], RECALLED in seen[0]) == (True, True)
    assert ("Mine" in owner.sh("git log"), FACT in owner.saved()) == (True, True)


@among(*WITH_SETTINGS)
def test_after_real_work_it_is_asked_once_for_lessons(owner):
    owner.set_up().link_a_code_repo()
    seen = owner.say("Look around.", *(owner.agent.shell(f"echo {step}") for step in range(10)))
    assert (seen[-1].count(LESSONS), len(seen)) == (1, 12)


def finding_the_tools(owner):
    return [Call("tool_search", {"query": "memtend", "limit": 10})] if owner.agent.name == "codex" else []


@among(*WITH_SETTINGS)
def test_the_mcp_server_is_there_at_once_and_knows_who_calls(owner):
    agent = owner.set_up().agent
    seen = owner.say(
        "Hello.",
        *finding_the_tools(owner),
        agent.mcp("recall", query="penicillin"),
        agent.mcp("remember", text=FACT, topic="work"),
        agent.mcp("retract", place="office VPN", reason="It moved"),
    )
    assert "Allergic to penicillin" in seen[-1]
    assert f"{FACT} (agent: {agent.name}," in owner.saved()
    assert f"by {agent.name}: It moved" in owner.saved()


@among("claude")
def test_claude_may_read_unasked(owner):
    assert (
        "Allergic to"
        in owner.set_up().say("Hello.", owner.agent.mcp("recall", query="penicillin"), attended=False)[-1]
    )


@among("codex")
def test_codex_saves_from_its_sandbox(owner):
    owner.set_up().say("Note this.", remembering(owner), attended=False)
    assert FACT in owner.saved()
    owner.link_a_code_repo()
    tool = owner.agent.mcp("remember", text="Tags are signed", topic="work")
    seen = owner.say(
        "Note this.", remembering(owner, "Refused"), *finding_the_tools(owner), tool, attended=False
    )
    assert "call memtend's MCP tool" in seen[1]
    assert "Tags are signed" in owner.saved()


@among("gemini")
def test_gemini_keeps_the_first_prompt_at_a_resume(owner):
    owner.set_up().say("My very first prompt.")
    assert "My very first prompt." in owner.say("And then?", options=["--resume", "latest"])[0]


@among("gemini")
def test_gemini_is_told_that_its_own_notes_stay_behind(owner):
    note = owner.set_up().home.root / ".gemini/tmp/memory/memory/MEMORY.md"
    assert "stays on this machine" in owner.say("Remember this.", owner.agent.write(note, f"- {FACT}\n"))[-1]
    owner.sh(owner.sh("memtend import | grep '^memtend import'"))
    assert "(gemini, undated)" in owner.sh("memtend recall heron")


@among("claude")
def test_claudes_own_notes_are_saved(owner):
    folder = owner.set_up().folder / "projects/general/memory"
    note = f"---\nname: staging\ndescription: Its name\nmetadata:\n  type: project\n---\n\n{FACT}\n"
    index = "- [Staging](staging.md) — its name\n"
    seen = owner.say(
        "Remember.",
        owner.agent.write(folder / "staging.md", note),
        owner.agent.write(folder / "MEMORY.md", index),
    )
    assert (str(folder) in seen[0], "new error" in seen[-1], FACT in owner.saved()) == (True, False, True)


@among("claude")
def test_claude_is_told_again_after_a_compaction(owner):
    owner.set_up().say(ASK)
    assert owner.say(ASK, options=["--continue"])[-1].count(RECALLED) == 1
    assert owner.say("/compact", options=["--continue"]) == []
    assert "context was compacted" in owner.say(ASK, options=["--continue"])[0]


def pinned_to_this_checkout(owner):
    source = published_project(owner.top / "source")
    return f"--source {source.root} --rev {source.git('rev-parse', 'HEAD')}"


@among("claude", "codex", "gemini", "opencode")
def test_a_fresh_clone_equips_itself(owner):
    owner.set_up(pinned_to_this_checkout(owner)).sh(
        f"git clone -q remote.git clone; rm {owner.bin.root}/memtend", owner.top
    )
    owner.folder, agent = owner.top / "clone", owner.agent
    if agent.name == "opencode":
        steps = [agent.shell("$(git config memtend.command) recall penicillin")]
    else:
        steps = [*finding_the_tools(owner), agent.mcp("recall", query="penicillin")]
    seen = owner.say(ASK, *steps, agent.shell("memtend recall VPN"))
    assert (RECALLED in seen[0], "Allergic to penicillin" in seen[-1]) == (True, True)
    assert ("is not on the PATH" in seen[0]) == ("under work" not in seen[-1].rpartition("recall VPN")[2])


@among("claude")
def test_claudes_plugin_installs_itself_only_where_there_is_a_memory(owner):
    owner.set_up().sh(f"memtend install-hooks --uninstall --agent claude; rm {owner.bin.root}/memtend")
    owner.sh(f"claude plugin marketplace add {published_project(owner.top / 'source').root}")
    owner.sh("claude plugin install memtend@memtend")
    owner.folder = Repo(owner.top / "unrelated").root
    assert "memtend:" not in owner.say("Hello.")[0].replace("memtend:memory-", "")
    assert not list(owner.home.root.glob(".claude/plugins/data/*/venv"))
    owner.folder = owner.memory.root
    recall = owner.agent.mcp("recall", "plugin_memtend_memtend", query="penicillin")
    seen = owner.say(ASK, owner.agent.shell("sleep 5; memtend recall VPN"), recall)
    assert (RECALLED in seen[0], "not on the PATH" in seen[0], "Allergic to" in seen[-1]) == (
        True,
        False,
        True,
    )


@among(*WITH_PLUGINS)
def test_doctor_has_the_agent_load_the_plugin_which_can_be_taken_out(owner, name):
    configs = (".openclaw/openclaw.json", ".hermes/config.yaml")
    before = [owner.home.read(path) for path in configs if name in path]
    assert f"ok        {name}: loads its plugin" in owner.set_up().sh("memtend doctor")
    owner.sh(f"memtend install-hooks --uninstall --agent {name}")
    assert [owner.home.read(path) for path in configs if name in path] == before
    assert BRIEFED not in owner.say(ASK)[0]


@among("openclaw")
def test_doctor_sees_that_openclaw_drops_the_hooks_which_it_was_not_allowed(owner):
    config = ".openclaw/openclaw.json"
    owner.set_up().home.replace(config, '"allowConversationAccess": true', "allowConversationAccess: false")
    assert "DOWN      openclaw: does not load" in owner.sh("memtend doctor", check=False)


@among(*WITH_PLUGINS)
def test_in_a_second_turn_the_briefing_and_the_fact_are_still_there(owner, name):
    owner.set_up().say(ASK)
    (seen,) = owner.say(ASK, options=[] if name == "openclaw" else ["--continue"])
    assert (seen.count(ASK), BRIEFED in seen, seen.count("needs the office VPN")) == (2, True, 1)


@among("openclaw")
def test_nothing_is_recalled_into_a_group_chat(owner):
    seen = owner.set_up().say(
        ASK, remembering(owner), options=["--session-key", "agent:main:discord:group:1"]
    )
    assert ("office VPN" in seen[0], BRIEFED in seen[0], FACT in owner.saved()) == (False, False, True)


@among("hermes")
def test_hermes_reaches_a_memory_elsewhere_and_its_other_repos_are_its_own(owner):
    owner.set_up().folder = Repo(owner.top / "shop").root
    owner.home.write({".profile": None})
    away = f"{owner.bin.root}/memtend -C {owner.memory.root}"
    commit = "commit --no-verify --allow-empty -m Mine"
    steps = (f"git init -q && git {commit}", f"git -C {owner.memory.root} {commit}")
    seen = owner.say(ASK, *map(owner.agent.shell, steps), remembering(owner, memtend=away))
    assert (f"{away} remember" in seen[0], RECALLED in seen[0]) == (True, True)
    assert ("Mine" in owner.sh("git log"), "Mine" in owner.saved(), FACT in owner.saved()) == (
        True,
        False,
        True,
    )


@among("hermes")
def test_hermess_own_tool_goes_on_working_on_what_memtend_wrote(owner):
    owner.memory, owner.folder = Repo(owner.home.root / ".hermes"), owner.home.root / ".hermes"
    owner.memory.write(
        {"SOUL.md": "Be brief.\n", "memories/MEMORY.md": "Uses zsh\n§\nCycles to work\n§\nLikes tea"}
    )
    owner.memory.write(
        {".gitignore": "/*\n!/.git*\n!/.memtend*\n!/.agents\n!/memories\n!/plugins\n!/SOUL.md\n"}
    )
    owner.sh(
        f"""git init -q; git init -q --bare {owner.top}/remote.git
        git remote add origin {owner.top}/remote.git
        git add --all; git commit -qm Start; memtend init --agents hermes; memtend sync
        memtend remember "{FACT}" --agent hermes; memtend forget "Cycles to work" --reason Asked
        memtend remember "Likes coffee" --agent hermes --supersedes "Likes tea"; memtend sync"""
    )
    change = {"action": "replace", "target": "memory", "old_text": "zsh", "content": "Uses fish"}
    owner.say("Note this.", Call("memory", change), owner.agent.shell("memtend remember Tall --agent hermes"))
    assert ("+Uses fish" in owner.saved(), "+Tall" in owner.saved()) == (True, True)
    assert (list(owner.folder.glob("memories/*.bak*")), owner.sh("git status --porcelain")) == ([], "")
