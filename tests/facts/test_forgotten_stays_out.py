"""What was forgotten is never served, and leaves no word in a file or a cache."""

import json

import pytest
from support.garden import SIGNED, live_facts, live_words, place_of, write
from support.repo import passes, refusal
from support.samples import episode

from memtend.api import Memory

NOTE = f"# A\n\n- Apples are red{SIGNED}\n## Quokka diagnosis\n\n- See [the quokka scan](https://a.invalid/q){SIGNED}"


def forget(repo, name):
    return passes(repo.memtend("forget", name, "--reason", "Asked"))


def traces(repo):
    cache = {
        each.name: each.read_bytes() for each in (repo.root / ".git/memtend").rglob("*") if each.is_file()
    }
    return [name for name, content in (cache | repo.contents()).items() if b"quokka" in content.lower()]


def use(repo):
    for command in (
        ("check",),
        ("recall", "apples"),
        ("report", "--full"),
        ("log",),
        ("check", "--base", "HEAD~"),
    ):
        repo.memtend(*command)


def test_no_cache_keeps_a_word_here_or_in_a_clone_that_pulls(repo):
    repo.commit({"memory/a.md": NOTE})
    repo.commit()
    other = repo.clone("other")
    use(repo)
    use(other)
    forget(repo, "memory/a.md:5")
    assert repo.gate().findings == []
    repo.commit()
    other.git("pull", "--quiet")
    use(repo)
    use(other)
    assert traces(repo) == traces(other) == []


@pytest.mark.parametrize(
    "files", [{"episodes.jsonl": episode("Quokka pills")}, {"memory/a.md": "# A\n\n- Quokka pills\n"}]
)
def test_a_retractions_copy_goes_too(repo, files):
    place = place_of(repo.write(files), "Quokka")
    passes(repo.memtend("retract", place, "--reason", "Private"))
    repo.commit()
    forget(repo, place)
    assert (traces(repo), repo.gate().findings) == ([], [])


def test_a_footnote_goes_with_the_only_fact_that_used_it(repo):
    notes = "[^a]: Says the quokka clinic\n\n[^b]: Says the market\n"
    repo.commit({"memory/a.md": f"# A\n\n- Takes pills[^a][^b]\n- Apples are red[^b]\n\n{notes}"})
    forget(repo, "Takes pills")
    assert repo.read("memory/a.md") == "# A\n\n- Apples are red[^b]\n\n[^b]: Says the market\n"
    assert repo.gate().findings == []


@pytest.mark.parametrize(
    ("path", "text"),
    [("episodes.jsonl", episode("Mina takes quokka pills")), ("memory/a.md", "- Mina takes quokka pills\n")],
)
def test_what_a_merge_brings_back_is_not_served_and_fix_removes_it(repo, path, text):
    repo.commit({path: text})
    forget(repo, "quokka")
    repo.commit()
    repo.commit({path: text})
    event = json.dumps({"prompt": "Does Mina take quokka pills?", "cwd": str(repo.root), "session_id": "a"})
    served = [
        repo.memtend("recall", "Mina pills", "--all"),
        repo.memtend("hook", "prompt", "--agent", "claude", stdin=event),
        repo.memtend("report", "--format", "html"),
        write(repo, "Mina takes no pills"),
    ]
    assert ["quokka" in each.text for each in served] == [False] * len(served)
    passes(repo.memtend("check", "--fix"))
    assert traces(repo) == []


def test_it_is_refused_on_a_later_day_and_a_near_value_is_not(repo):
    passes(write(repo, "The timeout is 2.5 seconds"))
    forget(repo, "timeout")
    assert "was forgotten" in refusal(write(repo, "The timeout is 2.5 seconds", today="2026-07-01"))
    passes(write(repo, "The timeout is 25 seconds"))
    assert live_words(repo) == ["The timeout is 25 seconds"]


def test_a_description_that_repeats_it_goes_too_and_an_index_line_is_named(repo):
    note = "---\nname: health\ndescription: Mina takes insulin\n---\n\nMina takes insulin\n"
    repo.commit({"memory/health.md": note, "memory/MEMORY.md": "- [Health](health.md): Mina takes insulin\n"})
    place = next(each.place for each in live_facts(repo) if each.path == "memory/health.md")
    assert "stay at `memory/MEMORY.md:1`" in forget(repo, place)
    assert not (repo.root / "memory/health.md").exists()


def test_it_stays_out_under_a_renamed_heading(repo):
    repo.commit({"memory/a.md": "## Health\n\n- Takes insulin\n- Runs\n"})
    forget(repo, "insulin")
    repo.commit()
    assert repo.gate({"memory/a.md": "## Medical\n\n- Takes insulin\n- Runs\n"}).code == 1
    assert live_words(repo) == ["Runs"]


@pytest.mark.parametrize("is_committed", [True, False])
def test_it_stays_out_of_its_note_after_renames_and_not_of_another(repo, is_committed):
    rest, words = "- Runs by the river on most mornings\n- Keeps two hives of bees\n", "Takes insulin"
    repo.commit({"memory/a.md": f"{rest}- {words}\n"})
    forget(repo, "insulin")
    repo.commit()
    repo.git("mv", "memory/a.md", "memory/b.md")
    repo.commit()
    repo.git("mv", "memory/b.md", "memory/c.md")
    if is_committed:
        repo.commit()
    assert "was forgotten" in refusal(write(repo, words, "--file", "memory/c.md"))
    assert repo.gate({"memory/c.md": f"{rest}- {words}\n"}).code == 1
    assert "insulin" not in repo.memtend("recall", "takes", "--all").text
    repo.write({"memory/other.md": f"- {words}\n"})
    passes(repo.memtend("check", "--fix"))
    assert [fact.path for fact in live_facts(repo) if fact.words == words] == ["memory/other.md"]
    assert repo.read("memory/c.md") == rest


def test_a_program_that_uses_no_cache_erases_the_one_that_is_there(repo):
    repo.commit({"memory/a.md": "- Apples are red\n- Takes quokka pills\n"})
    repo.memtend("recall", "apples")
    Memory(repo.root, cache=False).forget("quokka", reason="Asked")
    assert traces(repo) == []


def test_no_cache_keeps_a_word_while_an_earlier_forgetting_is_not_committed(repo):
    repo.commit({"memory/a.md": "- Apples are red\n- Takes quokka pills\n- Pears are green\n"})
    forget(repo, "Pears")
    repo.memtend("recall", "apples")
    forget(repo, "quokka")
    assert traces(repo) == []


def test_fix_keeps_the_records_of_two_clones(repo):
    repo.commit({"a.md": "- One thing\n- Stays\n", "b.md": "- Another thing\n- Stays\n"})
    other = repo.clone("other")
    for clone, words in ((repo, "One thing"), (other, "Another thing")):
        forget(clone, words)
        clone.commit()
    assert other.try_git("pull", "--no-rebase").code == 1
    passes(other.memtend("check", "--fix"))
    assert [json.loads(row)["path"] for row in other.read(".memtend/forgotten.jsonl").splitlines()] == [
        "a.md",
        "b.md",
    ]
