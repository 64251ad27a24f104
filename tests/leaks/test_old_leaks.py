"""A leak blocks the commit and the push that bring it. After that it is named, and blocks nothing."""

import json

import pytest
from support.fakes import PASSWORD, TOKEN, Fakes
from support.repo import passes, refusal

RESIDENT = Fakes().resident_number()
NOTE = f"# Tools\n\n- The mirror takes {TOKEN}\n- The NAS password is {PASSWORD}\n- 주민번호 {RESIDENT}\n"


@pytest.fixture
def leaky(armed):
    """A repo whose remote had a leak of each kind before the hooks came."""
    armed.commit(
        {"TOOLS.md": NOTE, ".env": "A=1\n", "memory/home.md": "# Home\n\n- Bins go out on Tuesday\n"}
    )
    armed.git("push", "--no-verify", "--set-upstream", "origin", "main")
    return armed


def test_each_is_named_at_every_commit_and_push(leaky):
    for fact in ("The vet opens at nine", "The boiler is new"):
        leaky.append("memory/home.md", f"- {fact}\n")
        for text in (passes(leaky.try_commit()), passes(leaky.push())):
            assert "Still leaking (credential): `TOOLS.md:3` and `TOOLS.md:4`" in text
            assert "Still leaking (personal-data): `TOOLS.md:5`" in text
            assert "Still leaking (private-file): `.env:1`" in text


@pytest.mark.parametrize(
    "files",
    [
        {"TOOLS.md": NOTE.replace("\n\n", "\n\n- The vet opens at nine\n")},
        {"TOOLS.md": NOTE.replace("The NAS", "Since May, the attic NAS").replace("주민번호", "김 주민번호")},
        {"TOOLS.md": None, "memory/tools.md": NOTE},
        {".env": None, "app/.env": "A=1\n"},
    ],
    ids=["shifted", "reworded", "moved", "private file moved"],
)
def test_it_stays_old_while_its_value_stays(leaky, files):
    passes(leaky.try_commit(files))
    passes(leaky.push())


@pytest.mark.parametrize(
    "files",
    [
        {"TOOLS.md": NOTE.replace(TOKEN, Fakes(1).token())},
        {"TOOLS.md": NOTE.replace(PASSWORD, Fakes(1).password())},
        {"TOOLS.md": NOTE.replace(RESIDENT, Fakes(1).resident_number())},
        {"memory/more.md": f"- The portal takes {TOKEN}\n"},
        {".env": "A=1\nB=2\n"},
    ],
    ids=["token", "password", "id", "copy", "private file"],
)
def test_another_value_in_its_place_or_a_copy_blocks(leaky, files):
    refusal(leaky.try_commit(files))
    leaky.commit()
    refusal(leaky.push())


def test_one_that_got_past_the_commit_hook_blocks_no_commit_but_the_push(leaky):
    leaky.commit({"memory/portal.md": f"- The portal takes {Fakes(1).token()}\n"})
    passes(leaky.append("memory/home.md", "- The vet opens at nine\n").try_commit())
    text = refusal(leaky.push())
    assert ("memory/portal.md:1:20: error" in text, "TOOLS.md:3:20: error" in text) == (True, False)


def test_it_is_new_to_another_remote(leaky, host):
    assert "TOOLS.md:3:20: error" in refusal(leaky.push(host.create("second").url, "main"))


def test_memory_is_saved_beside_it_and_the_agent_may_stop(leaky):
    passes(leaky.memtend("remember", "The vet opens at nine", "--agent", "claude", own_process=True))
    passes(leaky.try_commit())
    passes(leaky.push())
    passes(leaky.memtend("hook", "stop", "--agent", "codex", stdin="{}", own_process=True))
    leaky.write({"memory/portal.md": f"- The portal takes {Fakes(1).token()}\n"})
    stop = leaky.memtend("hook", "stop", "--agent", "codex", stdin="{}", own_process=True)
    assert (stop.code, "portal.md" in stop.err, "TOOLS.md" in stop.err) == (2, True, False)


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
    passes(leaky.try_commit())
