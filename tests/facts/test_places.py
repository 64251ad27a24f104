"""A command changes the fact that was named, and no other."""

import json

import pytest
from support.garden import SIGNED, live_words, place_of, write
from support.repo import passes, refusal
from support.samples import episode

from memtend.api import Memory

ME = f"# Me\n\n- Has a peanut allergy{SIGNED}- Likes long lists in mail{SIGNED}- Lives in Busan{SIGNED}"
HERMES = {
    "SOUL.md": "# Soul\n",
    "memories/MEMORY.md": "Mina has diabetes\n§\nJun likes football\n§\nGran sails\n",
}
COMMANDS = {
    "retract": lambda name: ("retract", name, "--reason", "No longer"),
    "forget": lambda name: ("forget", name, "--reason", "Asked"),
    "supersede": lambda name: ("remember", "Something new", "--agent", "claude", "--supersedes", name),
}
each_command = pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)


def others(repo):
    return [each for each in live_words(repo) if each != "Something new"]


@each_command
@pytest.mark.parametrize("form", ["place", "id", "words"])
def test_a_name_holds_after_lines_have_moved(repo, command, form):
    place = place_of(repo.write({"memory/me.md": ME}), "long lists")
    name = {"place": place, "id": place.partition("@")[2], "words": "long lists"}[form]
    repo.replace("memory/me.md", "# Me\n\n", "# Me\n\n- Rides a bike\n")
    assert "Likes long lists" in passes(repo.memtend(*command(name)))
    assert others(repo) == ["Rides a bike", "Has a peanut allergy", "Lives in Busan"]


@each_command
def test_a_command_that_is_sent_again_changes_nothing_more(repo, command):
    place = place_of(repo.write({"memory/me.md": ME}), "peanut")
    passes(repo.memtend(*command(place)))
    after = repo.contents()
    repo.memtend(*command(place))
    assert repo.contents() == after


@each_command
@pytest.mark.parametrize("name", ["in", "no such words", "memory/me.md:4@0123456789ab"])
def test_a_name_with_no_match_or_several_changes_nothing(repo, command, name):
    before = repo.write({"memory/me.md": ME}).contents()
    result = repo.memtend(*command(name))
    assert (result.code, repo.contents()) == (2, before)
    assert name != "in" or all(place_of(repo, each) in result.err for each in ("lists", "Busan"))


@each_command
def test_a_place_whose_fact_was_reworded_names_no_other(repo, command):
    place = place_of(repo.write({"memory/me.md": ME}), "long lists")
    before = repo.replace("memory/me.md", "long lists", "short lists").contents()
    assert (repo.memtend(*command(place)).code, repo.contents()) == (2, before)


@each_command
def test_a_twin_in_another_note_or_under_another_heading_stays(repo, command):
    fact = f"- The database is Postgres{SIGNED}"
    repo.write(
        {"memory/a.md": f"# A\n\n## Shop\n\n{fact}\n## Blog\n\n{fact}", "memory/b.md": f"# B\n\n{fact}"}
    )
    twins = [each for each in Memory(repo.root).facts() if "Postgres" in each.text]
    passes(repo.memtend(*command(twins[1].place)))
    staying = [
        each for each in Memory(repo.root).facts() if each.status == "live" and "Postgres" in each.text
    ]
    assert [each.headings for each in staying] == [("A", "Shop"), ("B",)]


@each_command
def test_one_entry_of_hermes_goes_and_the_others_stay(repo, command):
    passes(repo.write(HERMES).memtend(*command("football")))
    assert others(repo) == ["Mina has diabetes", "Gran sails"]


def test_two_places_from_one_look_both_hold(repo):
    repo.write({"memory/me.md": ME})
    for place, text in [
        (place_of(repo, "peanut"), "Has no allergy"),
        (place_of(repo, "lists"), "Likes prose"),
    ]:
        told = passes(write(repo, text, "--supersedes", place, "--reason", "Said so today"))
        assert "Superseded: " in told
    assert sorted(live_words(repo)) == ["Has no allergy", "Likes prose", "Lives in Busan"]
    assert repo.read("memory/me.md").count("Said so today") == 2


def test_a_place_follows_its_row_to_the_archive(repo):
    rows = episode("Retry twice", date="2026-01-05") + episode("Use the VPN", date="2026-05-30")
    repo.commit({".memtend.yaml": "collections: {episodes: {files: episodes.jsonl, append_only: true}}"})
    place = place_of(repo.write({"episodes.jsonl": rows}), "Retry")
    passes(repo.memtend("rotate", "--before", "2026-04-01"))
    assert "Retry twice" in passes(repo.memtend(*COMMANDS["retract"](place)))
    assert ["VPN" in each for each in live_words(repo)] == [True]


def test_every_output_gives_the_whole_place(repo):
    repo.commit({"memory/me.md": ME})
    place = place_of(repo, "peanut")
    prompt = json.dumps({"prompt": "Is there a peanut allergy?", "cwd": str(repo.root), "session_id": "a"})
    outputs = [
        repo.memtend("recall", "peanut"),
        repo.memtend("recall", "peanut", "--format", "json"),
        repo.memtend("log", place),
        repo.memtend("log", place, "--format", "json"),
        repo.memtend("hook", "prompt", "--agent", "claude", stdin=prompt),
        write(repo, "Has a shrimp allergy", "--topic", "me"),
    ]
    assert [place in each.text for each in outputs] == [True] * len(outputs)


def test_forget_refuses_a_fact_that_others_stand_under(repo):
    before = repo.write({"memory/cars.md": "# Cars\n\n- The Volvo\n  - Is leased\n"}).contents()
    assert "Is leased" in refusal(repo.memtend(*COMMANDS["forget"]("Volvo")))
    assert repo.contents() == before


@each_command
def test_a_place_leads_to_another_note_only_if_git_shows_that_the_fact_moved(repo, command):
    fact = f"- Allergic to peanuts{SIGNED}"
    place = place_of(repo.write({"memory/alice.md": f"# A\n\n{fact}"}), "peanuts")
    before = repo.write(
        {"memory/alice.md": "# A\n\n- Allergic to soy\n", "memory/bob.md": f"# B\n\n{fact}"}
    ).contents()
    assert (repo.memtend(*command(place)).code, repo.contents()) == (2, before)
    repo.commit({"memory/alice.md": f"# A\n\n{fact}", "memory/bob.md": None})
    passes(repo.move("memory/alice.md", "memory/ali.md").memtend(*command(place)))
    assert others(repo) == []


@each_command
def test_a_twin_that_slides_onto_the_line_is_not_taken_for_the_fact(repo, command):
    note = "## Alice\n\n- Allergic to peanuts\n\n## Bob\n\n- Allergic to peanuts\n"
    repo.commit({"memory/p.md": note})
    bobs = Memory(repo.root).facts()[1].place
    before = repo.write({"memory/p.md": f"# P\n\nAbout people.\n\n{note}"}).contents()
    assert (repo.memtend(*command(bobs)).code, repo.contents()) == (2, before)


def test_an_unfinished_merge_serves_no_marker_and_no_retracted_fact(repo):
    sides = (
        "<<<<<<< HEAD\n- ~~Rent is 900~~ (retracted 2026-05-02: Moved)\n=======\n- Rent is 900\n- Has a cat\n"
    )
    repo.write({"memory/n.md": f"# N\n\n- Likes tea\n{sides}>>>>>>> theirs\n"})
    assert live_words(repo) == ["Likes tea", "Has a cat"]


@pytest.mark.parametrize(
    "above", ["# Log\n\n## Old flat\n\nStatus: superseded\n\n", "---\nexpires: 2026-02-01\n---\n# Log\n\n"]
)
def test_rotation_revives_nothing(repo, above):
    config = "collections: {log: {files: memory/log.md, entry: item, append_only: true}}\n"
    repo.commit({".memtend.yaml": config, "memory/log.md": f"{above}- 2026-01-03 Rent is 900\n"})
    passes(repo.memtend("rotate", "--before", "2026-05-01"))
    assert (len(Memory(repo.root).facts()), live_words(repo)) == (1, [])


@pytest.mark.parametrize("escapes", [False, True])
def test_a_long_log_is_written_like_a_short_one(repo, escapes):
    text = 'Say "안녕" at 9/5'
    rows = [json.loads(episode(f"Lesson {number}", context="general")) for number in range(300)]
    rows[100]["learning"] = text
    repo.commit({"episodes.jsonl": "".join(json.dumps(row, ensure_ascii=escapes) + "\n" for row in rows)})
    assert write(repo, text, "--kind", "gotcha").out.startswith("episodes.jsonl:101@")
    passes(write(repo, "Say hello", "--kind", "gotcha", "--supersedes", "안녕"))
    passes(repo.memtend(*COMMANDS["retract"]("Lesson 7")))
    assert write(repo, text, "--kind", "gotcha").out.startswith("episodes.jsonl:303@")
    assert len(live_words(repo)) == 300


def test_a_log_whose_keys_a_program_has_sorted_keeps_its_ids_and_what_it_retired(repo):
    rows = [{"to": "Busan", "from": "Seoul"}, {"to": "Seoul", "from": "Busan"}]
    repo.write({"memory/trips.jsonl": "".join(f"{json.dumps(row)}\n" for row in rows)})
    memory = Memory(repo.root)
    memory.retract(memory.facts()[0].place, reason="Cancelled")
    before = [(fact.id, fact.status) for fact in memory.facts()]
    rows = map(json.loads, repo.read("memory/trips.jsonl").splitlines())
    repo.write({"memory/trips.jsonl": "".join(f"{json.dumps(row, sort_keys=True)}\n" for row in rows)})
    assert [(fact.id, fact.status) for fact in memory.facts()] == before
    assert ([status for _, status in before[:2]], before[0][0] != before[1][0]) == (
        ["retracted", "live"],
        True,
    )


def test_a_quote_after_a_list_is_no_part_of_its_last_item(repo):
    repo.write({"memory/a.md": "- Old\n  > Within\n\n> Beside\n\n> - Outer\n>   - Inner\n"})
    passes(repo.memtend("retract", "Old", "--reason", "No"))
    assert [(*fact.context, fact.words, fact.status) for fact in Memory(repo.root).facts()] == [
        ("Old", "retracted"),
        ("Old", "Within", "retracted"),
        ("Beside", "live"),
        ("Beside", "Outer", "live"),
        ("Beside", "Outer", "Inner", "live"),
    ]
