"""Repos that earlier releases filled open whole. `stored/` has their files, as those releases wrote them."""

import json
from datetime import date
from pathlib import Path

import pytest
from support.garden import live_words, write
from support.repo import passes

from memtend.api import Memory

STATUSES = {
    "records_v1": [
        ("live", "export · Retry twice"),
        ("live", "Primed the pump."),
        ("live", "export · 수출에는 VPN이 필요하다"),
        ("live", "Oiled the north gate."),
        ("retracted", "Water at noon"),
        ("live", "Net the cherries"),
    ],
    "marks_v1": [
        ("superseded", "general · The timeout is 30 s (see README)"),
        ("superseded", "general · The timeout is 60 s"),
        ("live", "general · The timeout is 90 s"),
        ("retracted", "general · Use the VPN!"),
        ("retracted", "general · Use the VPN!"),
        ("superseded", "월세는 90만 원"),
        ("live", "월세는 105만 원"),
        ("expired", "Is in Tokyo"),
        ("superseded", "The site is on [Vercel](https://a.invalid/v)"),
        ("live", "The site is on Netlify"),
        ("live", "__init__.py stays empty"),
        ("retracted", "Deploys run on Fridays"),
        ("live", "A thing about lentils"),
    ],
}


def stored(name):
    return json.loads((Path(__file__).with_name("stored") / f"{name}.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", STATUSES)
def test_every_fact_has_the_status_that_it_had(repo, name):
    repo.commit(stored(name)["files"])
    memory = Memory(repo.root, today=date(2026, 6, 1))
    assert [(each.status, each.words) for each in memory.facts()] == STATUSES[name]
    everything = " ".join(words for _, words in STATUSES[name])
    assert {each.words for each in memory.recall(everything, limit=50)} == set(live_words(repo))
    assert repo.check("--strict").findings == []


@pytest.mark.parametrize("name", STATUSES)
def test_what_was_forgotten_stays_so(repo, name):
    files, earlier = stored(name).values()
    repo.commit(files)
    for path, text in earlier.items():
        assert [each for each in repo.gate({path: text}).findings if "forgotten" in each.message], path
        assert not [each for each in live_words(repo) if "quokka" in each or "쿼카" in each]
        repo.git("reset", "--hard")


def test_new_writes_go_beside_the_old_ones(repo):
    repo.commit(stored("marks_v1")["files"])
    assert write(repo, "Another about lentils", "--topic", "दाल").out.startswith("memory/द-ल.md:")
    passes(write(repo, "The timeout is 120 s", "--kind", "gotcha", "--supersedes", "timeout is 90"))
    passes(write(repo, "월세는 110만 원", "--supersedes", "105만"))
    assert [each for each in live_words(repo) if "timeout" in each] == ["general · The timeout is 120 s"]
    assert [each in repo.read("AGENTS.md") for each in ("110만", "105만", "__init__.py")] == [
        True,
        False,
        True,
    ]
    assert repo.gate().findings == []


def test_the_log_follows_the_pointers_of_version_1(repo):
    repo.commit(stored("marks_v1")["files"])
    stories = Memory(repo.root).log().stories
    successors = {story.entry.words: [new.words for new in story.successors] for story in stories}
    assert successors["월세는 90만 원"] == ["월세는 105만 원"]
    assert successors["general · Use the VPN!"] == []


def test_a_row_that_version_1_retracted_has_that_day_and_that_agent(repo):
    repo.commit(stored("marks_v1")["files"])
    memory = Memory(repo.root)
    assert [each.agent for each in memory.recall("VPN", as_of=date(2026, 5, 2))] == ["claude"]
    assert memory.recall("VPN", as_of=date(2026, 5, 3)) == []
    assert "claude" in [story.entry.agent for story in memory.log(agent="codex").stories]
    passes(repo.memtend("undo", "--agent", "codex", "--since", "2026-05-03"))
    assert "general · Use the VPN!" in live_words(repo)


def test_a_filter_lets_a_pointer_of_version_1_lead_to_the_successor(repo):
    note = stored("marks_v1")["files"]["memory/site.md"]
    repo.commit({"memory/site.md": note.replace("Netlify (agent: claude", "Netlify (agent: codex")})
    found = Memory(repo.root).recall("Vercel", agent="codex")
    assert [each.words for each in found] == ["The site is on Netlify"]


def test_the_recent_changes_know_what_a_pointer_of_version_1_replaced(repo):
    note = stored("marks_v1")["files"]["memory/site.md"]
    title, _, old, new, *_ = note.splitlines()
    repo.commit({"memory/site.md": f"{title}\n\n- {old.split('~~')[1]}\n"})
    repo.commit({"memory/site.md": f"{title}\n\n{old}\n{new}\n"})
    changes = Memory(repo.root).page().partition('id="changes"')[2].partition("</section>")[0].lower()
    assert ("superseded" in changes, "retracted" in changes) == (True, False)


def test_the_page_follows_a_pointer_of_version_1_under_the_owners_names_for_fields(repo):
    files = stored("marks_v1")["files"]
    log = files["archive/episodes-2026-Q2.jsonl"].replace("is 60 s", "is 60 s (담당: ops)")
    config = files[".memtend.yaml"] + "aliases: {agent: [담당]}\n"
    repo.commit({".memtend.yaml": config, "episodes.jsonl": log})
    data = Memory(repo.root).page().partition('type="application/json">')[2].partition("</script>")[0]
    marks = json.loads(data)["marks"]
    assert {number: each.get("latest") for number, each in marks.items()} == {"0": 2, "1": 2}
