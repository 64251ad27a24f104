"""A leak blocks the commit and the push that bring it. After that it is named, and blocks nothing."""

import json

import pytest
from support.fakes import PASSWORD, TOKEN, Fakes
from support.repo import passes, refusal

RESIDENT = Fakes().resident_number()
NOTE = f"# Tools\n\n- The mirror takes {TOKEN}\n- The NAS password is {PASSWORD}\n- 주민번호 {RESIDENT}\n"
REWORDED = NOTE.replace("The NAS", "Since May, the attic NAS").replace("주민번호", "김 주민번호")


@pytest.fixture
def leaky(armed):
    """A repo whose remote had a leak of each kind before the hooks came."""
    armed.commit(
        {"TOOLS.md": NOTE, ".env": "A=1\n", "memory/home.md": "# Home\n\n- Bins go out on Tuesday\n"}
    )
    armed.git("push", "--no-verify", "--set-upstream", "origin", "main")
    return armed


def test_memory_is_saved_beside_them_and_each_is_named_at_the_commit_and_the_push(leaky):
    passes(leaky.memtend("remember", "The vet opens at nine", "--agent", "claude"))
    for text in (passes(leaky.try_commit()), passes(leaky.push())):
        assert "Still leaking (credential): `TOOLS.md:3` and `TOOLS.md:4`" in text
        assert "Still leaking (personal-data): `TOOLS.md:5`" in text
        assert "Still leaking (private-file): `.env:1`" in text


def test_it_stays_old_while_its_value_stays(leaky):
    for files in (
        {"TOOLS.md": NOTE.replace("\n\n", "\n\n- The vet opens at nine\n")},
        {"TOOLS.md": REWORDED},
        {"TOOLS.md": None, "memory/tools.md": REWORDED},
        {".env": None, "app/.env": "A=1\n"},
    ):
        assert leaky.gate(files).code == 0, files
        leaky.commit()
    passes(leaky.push())


def test_another_value_in_its_place_or_a_copy_blocks(leaky):
    other = Fakes(1)
    note = NOTE.replace(TOKEN, other.token()).replace(PASSWORD, other.password())
    changed = {"TOOLS.md": note.replace(RESIDENT, other.resident_number()), ".env": "A=1\nB=2\n"}
    places = [".env:1", "TOOLS.md:3", "TOOLS.md:4", "TOOLS.md:5"]
    assert (
        sorted(f"{found.path}:{found.line}" for found in leaky.gate(changed).findings if found.new) == places
    )
    leaky.commit()
    errors = [line for line in refusal(leaky.push()).splitlines() if ": error " in line]
    assert sorted({line.split(": ")[0].rpartition(":")[0] for line in errors}) == places


def test_a_copy_blocks(leaky):
    assert leaky.gate({"memory/more.md": f"- The portal takes {TOKEN}\n"}).code == 1
    leaky.commit()
    refusal(leaky.push())


def test_one_that_got_past_the_commit_hook_blocks_no_commit_but_the_push(leaky):
    leaky.commit({"memory/portal.md": f"- The portal takes {Fakes(1).token()}\n"})
    assert leaky.append("memory/home.md", "- The vet opens at nine\n").gate().code == 0
    text = refusal(leaky.push())
    assert ("memory/portal.md:1:20: error" in text, "TOOLS.md:3:20: error" in text) == (True, False)


def test_it_is_new_to_another_remote(leaky, host):
    assert "TOOLS.md:3:20: error" in refusal(leaky.push(host.create("second").url, "main"))


def test_the_agent_may_stop_unless_it_brought_one(leaky):
    assert passes(leaky.memtend("hook", "stop", "--agent", "codex", stdin="{}")) == ""
    leaky.write({"memory/portal.md": f"- The portal takes {Fakes(1).token()}\n"})
    stop = leaky.memtend("hook", "stop", "--agent", "codex", stdin="{}")
    assert ('"block"' in stop.out, "portal.md" in stop.out, "TOOLS.md" in stop.out) == (True, True, False)


@pytest.mark.parametrize("options", [(), ("--full",)])
def test_the_report_opens_with_them(leaky, options):
    lines = passes(leaky.memtend("report", *options)).splitlines()
    assert lines[1].startswith(".env:1:1: error private-file")
    leaks = json.loads(passes(leaky.memtend("report", "--format", "json", *options)))["leaks"]
    assert [(each["path"], each["line"]) for each in leaks] == [
        (".env", 1),
        *(("TOOLS.md", n) for n in (3, 4, 5)),
    ]


def test_a_replay_blames_only_the_commit_that_brought_them(leaky):
    brought = leaky.git("rev-parse", "--short=7", "HEAD")
    later = leaky.append("TOOLS.md", "- The vet opens at nine\n").commit()
    text = leaky.memtend("replay").text
    assert (brought in text, later[:7] in text) == (True, False)


def test_a_fact_beside_an_old_leak_can_be_superseded(leaky):
    passes(leaky.memtend("remember", "The NAS was sold", "--supersedes", "TOOLS.md:4", "--agent", "claude"))
    assert leaky.gate().code == 0
