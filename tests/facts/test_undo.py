"""`undo`, `git revert`, `recall --as-of` and the chain in `log`."""

import json
from datetime import date

import pytest
from support.logs import JSONL, SECTIONS
from support.repo import passes, refusal
from support.samples import needs_git

from memtend.api import Memory, RefusedError

pytestmark = needs_git

MAY, JUNE, JULY = date(2026, 5, 2), date(2026, 6, 1), date(2026, 7, 1)
CONFIG = """\
collections:
  journal: {files: journal.md, entry: item, append_only: true}
  notes: {files: note.md}
"""
HOMES = pytest.mark.parametrize(
    "home", [{"file": "note.md"}, {"file": "journal.md"}, {"kind": "gotcha"}], ids=["note", "list", "jsonl"]
)


def state(repo):
    facts = Memory(repo.root).facts()
    return sorted(
        (fact.words.removeprefix("general · "), fact.agent, fact.date, fact.pinned)
        for fact in facts
        if fact.status == "live"
    )


def passes_the_gates(repo, base):
    assert repo.gate().new == repo.check("--base", base).new == []
    return repo.commit(on=JULY)


def bad_day(repo, home):
    """Return the sound state and its commit, after which gemini pins, supersedes and retracts."""
    repo.write({".memtend.yaml": CONFIG, "AGENTS.md": "# Rules\n", "journal.md": "# Journal\n"})
    memory = Memory(repo.root, today=MAY)
    memory.remember("Has a peanut allergy", agent="claude", pin=True, **home)
    memory.remember("Deletes need approval", agent="claude", **home)
    sound = state(repo), repo.commit(on=MAY)
    memory = Memory(repo.root, today=JUNE)
    memory.remember("Merge unread", agent="gemini", pin=True, **home)
    memory.remember("Deletes are free", agent="gemini", supersedes="need approval", reason="Faster")
    memory.retract("peanut", reason="Outgrown", agent="gemini")
    repo.commit(on=JUNE)
    return sound


@HOMES
@pytest.mark.parametrize("what", [("HEAD",), ("--agent", "gemini", "--since", "2026-06-01")])
def test_a_bad_day_is_undone_and_later_facts_stay_and_that_is_undone_too(repo, home, what):
    sound, _ = bad_day(repo, home)
    bad, commit = state(repo), repo.git("rev-parse", "HEAD")
    Memory(repo.root, today=JULY).remember("The printer is upstairs", agent="claude", **home)
    later, before = ("The printer is upstairs", "claude", JULY, False), repo.contents()
    assert "Would bring back" in passes(repo.memtend("undo", *what, "--dry-run"))
    assert repo.contents() == before
    repo.commit(on=JULY)
    passes(repo.memtend("undo", *(commit if word == "HEAD" else word for word in what)))
    assert state(repo) == sorted([*sound, later])
    assert ("peanut" in repo.read("AGENTS.md"), "unread" in repo.read("AGENTS.md")) == (True, False)
    passes(repo.memtend("undo", passes_the_gates(repo, commit)))
    assert state(repo) == sorted([*bad, later])
    passes_the_gates(repo, commit)


@HOMES
def test_one_facts_last_change_is_undone_and_redone(repo, home):
    bad_day(repo, home)
    bad, commit, memory = state(repo), repo.git("rev-parse", "HEAD"), Memory(repo.root)
    for words, live in (("Deletes are free", "Deletes need approval"), ("peanut", "Has a peanut allergy")):
        memory.undo(words)
        assert live in [words for words, *_ in state(repo)]
        assert "Deletes are free" not in [words for words, *_ in state(repo)] or words == "peanut"
        passes_the_gates(repo, commit)
        memory.undo(live)
        assert state(repo) == bad
        passes_the_gates(repo, commit)


def test_a_pin_a_rewording_and_a_row_are_undone_and_a_later_successor_is_not(repo):
    table = "| Host | Port |\n|---|---|\n| db | 5432 |\n"
    repo.commit({"a.md": "- The gym opens at 6 in the morning\n", "b.md": table, "AGENTS.md": "# Rules\n"})
    before, memory = repo.contents(), Memory(repo.root)
    repo.replace("a.md", "at 6", "at 7").commit()
    memory.remember("The gym opens at 7 in the morning", agent="codex", file="a.md", pin=True)
    memory.retract("db · 5432", reason="Wrong")
    for words in ("gym", "gym", "db · 5432"):
        memory.undo(words)
    assert (repo.read("a.md").encode(), repo.read("b.md")) == (before["a.md"], table)
    first = memory.remember("Rent is 100", agent="codex", file="a.md").place
    second = memory.remember("Rent is 120", agent="codex", supersedes=first).place
    memory.remember("Rent is 130", agent="codex", supersedes=second)
    with pytest.raises(RefusedError, match="Undo that first"):
        memory.undo(first)


@HOMES
def test_what_was_forgotten_never_comes_back(repo, home):
    bad_day(repo, home)
    commit, memory = repo.git("rev-parse", "HEAD"), Memory(repo.root)
    memory.forget("peanut", reason="Private")
    for name in (repo.commit(), commit):
        memory.undo(name)
    assert b"peanut" not in b"".join(repo.contents().values())
    assert len(memory.recall("peanut", as_of=MAY)) == 0


@HOMES
def test_what_held_on_a_day_and_the_chain_of_successors(repo, home):
    bad_day(repo, home)
    memory = Memory(repo.root, today=JULY)
    (story,) = [story for story in memory.log(agent="gemini").stories if story.successors]
    assert (story.entry.reason, "Deletes are free" in story.successors[0].words) == ("Faster", True)
    assert "then (`Faster`)" in repo.memtend("log", story.entry.place).out
    memory.undo(agent="gemini", since=JUNE)
    repo.commit(on=JULY)
    for day, words in (
        (date(2026, 5, 1), []),
        (MAY, ["need approval"]),
        (JUNE, ["are free"]),
        (JULY, ["need approval"]),
    ):
        found = json.loads(repo.memtend("recall", "deletes", "--as-of", day, "--format=json").out)["results"]
        assert [
            word for word in ("need approval", "are free") for fact in found if word in fact["text"]
        ] == words


@pytest.mark.parametrize("home", [{"file": "note.md"}, {"kind": "gotcha"}], ids=["note", "jsonl"])
def test_a_true_revert_passes_whatever_its_message(repo, home):
    sound, _ = bad_day(repo, home)
    bad = repo.git("rev-parse", "HEAD")
    repo.commit({"later.md": "- A later fact\n"})
    repo.git("revert", "--no-commit", bad)
    assert repo.gate().new == []
    repo.commit(message="Tidy up")
    assert repo.check("--base", bad).new == []
    passes(repo.memtend("check", "--fix", "--base", bad))
    assert [fact for fact in state(repo) if fact[0] != "A later fact"] == sound


@pytest.mark.parametrize("log", [JSONL, SECTIONS], ids=lambda log: log.name)
def test_a_loss_that_only_calls_itself_a_revert_does_not(repo, log):
    repo.commit({**log.config(), log.path: log.of("One")})
    base = repo.commit({log.path: log.of("One", "Two", "Three")})
    repo.commit({log.path: log.of("One", "Two")}, message=f'Revert "Remember"\n\nThis reverts commit {base}.')
    assert "Three" in refusal(repo.memtend("check", "--base", base))
    repo.git("reset", "--hard", base)
    repo.git("revert", "--no-edit", base)
    assert repo.check("--base", base).new == []


def live(repo):
    return [words for words, *_ in state(repo)]


@HOMES
def test_what_has_been_replaced_or_written_again_since_stays_retired(repo, home):
    bad_day(repo, home)
    commit, memory = repo.git("rev-parse", "HEAD"), Memory(repo.root, today=JULY)
    (allergy, *_) = [fact.place for fact in memory.facts() if "peanut" in fact.words]
    memory.remember("Deletes need two approvals", agent="codex", supersedes="are free")
    memory.remember("Has a peanut allergy", agent="codex", **home)
    repo.commit(on=JULY)
    with pytest.raises(RefusedError, match="written again"):
        memory.undo(allergy)
    for what in ({"name": commit}, {"agent": "gemini", "since": JUNE}):
        assert str(memory.undo(**what).account).count("Left retired") == 2
        assert live(repo) == ["Deletes need two approvals", "Has a peanut allergy"]
        assert "file" not in home or "~~Deletes need approval" in repo.read(home["file"])
        assert repo.gate().new == []
        repo.git("reset", "--hard")


@pytest.mark.parametrize("whole", [True, False], ids=["renamed", "moved"])
def test_a_commit_is_undone_where_its_facts_are_now(repo, whole):
    repo.commit({"a.md": "- Cats purr\n- Dogs bark\n", "b.md": "- Owls hoot\n"})
    memory = Memory(repo.root)
    memory.remember("Dogs sing", agent="gemini", supersedes="Dogs bark")
    commit, (first, rest) = repo.commit(), repo.read("a.md").split("\n", 1)
    (repo.move("a.md", "c.md") if whole else repo.write({"a.md": f"{first}\n"}).append("b.md", rest)).commit()
    memory.undo(commit)
    assert (live(repo), repo.gate().new) == (["Cats purr", "Dogs bark", "Owls hoot"], [])


def test_a_forgotten_fact_stays_out_under_its_earlier_words_and_path(repo):
    repo.commit({"a.md": "- Cats purr\n- Dogs bark\n- Takes 10 units of insulin every morning\n"}, on=MAY)
    reworded = repo.replace("a.md", "10", "12").commit(on=JUNE)
    renamed, memory = repo.move("a.md", "b.md").commit(on=JUNE), Memory(repo.root)
    memory.forget("insulin", reason="Private")
    repo.commit(on=JULY)
    found = memory.recall(["insulin", "cats"], as_of=MAY)
    assert [(fact.words, fact.copies) for fact in found] == [("Cats purr", ())]
    memory.retract("Dogs bark", reason="Wrong")
    assert "Undo that first" in refusal(repo.memtend("undo", renamed))
    repo.git("reset", "--hard")
    for commit in (reworded, renamed):
        memory.undo(commit)
        assert live(repo) == ["Cats purr", "Dogs bark"]
    assert b"insulin" not in b"".join(repo.contents().values())


def test_undoing_a_forgetting_does_not_revive_what_the_forgotten_row_replaced(repo):
    memory = Memory(repo.write({".memtend.yaml": CONFIG}).root)
    memory.remember("Lives in Seoul", agent="claude", kind="gotcha")
    memory.remember("Lives in Busan", agent="claude", supersedes="Seoul")
    repo.commit()
    memory.forget("Busan", reason="Private")
    assert ("stays out" in str(memory.undo(repo.commit()).account), live(repo)) == (True, [])


def test_an_undo_is_undone_across_notes_and_a_later_pin_goes_first(repo):
    memory = Memory(repo.write({"AGENTS.md": "# Rules\n"}).root)
    memory.remember("Rent is 100", agent="claude", file="a.md")
    memory.remember("Rent is 120", agent="gemini", file="b.md", supersedes="is 100")
    memory.undo("is 120")
    memory.remember("Rent is 100", agent="codex", file="a.md", pin=True, when="landlord")
    for words in ("Rent is 100", "Rent is 120"):
        memory.undo("is 100")
        assert [(fact[0], fact[3]) for fact in state(repo)] == [(words, False)]


def test_a_commit_whose_past_is_unknown_or_that_is_elsewhere_is_refused(repo):
    repo.commit({"a.md": "- Cats purr\n"})
    commit = repo.append("a.md", "- Dogs bark\n").commit()
    assert "--unshallow" in refusal(repo.clone("shallow", "--depth=1").memtend("undo", "HEAD"))
    repo.git("reset", "--hard", "HEAD^")
    assert "not on this branch" in refusal(repo.memtend("undo", commit))


@pytest.mark.parametrize(("deed", "forgets"), [("retract", False), ("supersede", False), ("retract", True)])
@pytest.mark.parametrize("twin", ["memory/a.md", "memory/b.md"])
def test_an_undo_leaves_the_successor_of_a_twin_alone(repo, twin, deed, forgets):
    repo.write({"memory/a.md": "# Alice\n\n- Likes jazz\n", "memory/b.md": ""})
    repo.append(twin, "\n# Bob\n\n- Likes jazz\n").commit()
    memory = Memory(repo.root)
    memory.remember("Likes folk", agent="codex", supersedes=memory.facts()[0].place)
    if forgets:
        memory.forget(memory.facts()[0].place, reason="Asked")
    before, place = state(repo), memory.facts()[-1].place
    if deed == "retract":
        memory.retract(place, reason="A mistake")
    else:
        memory.remember("Likes soul", agent="codex", supersedes=place)
    memory.undo(place)
    assert state(repo) == before
