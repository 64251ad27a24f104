"""The recent changes that the page lists."""

from datetime import date

import pytest
from support.garden import FACTS, SIGNED, note
from support.samples import episode

from memtend.api import Memory
from memtend.report.changes import recent_changes

TODAY = date(2026, 6, 10)


@pytest.fixture
def memory(repo):
    repo.commit({"a.md": note(FACTS[:3], SIGNED), "episodes.jsonl": episode("Tapes last")}, on="2026-01-01")
    return Memory(repo.root, today=TODAY)


def changes(memory, since=None):
    with memory.checker() as checker:
        found = recent_changes(checker.worktree(), memory.facts(), TODAY, since)
    return [(change.deed, change.fact.words if change.fact else change.amount) for change in found.listed]


def test_moves_and_old_commits_are_no_changes(repo, memory):
    repo.commit({"a.md": note(FACTS[:2], SIGNED), "b.md": note(FACTS[2:3], SIGNED)}, on="2026-06-01")
    repo.move("b.md", "c.md").move("episodes.jsonl", "old/episodes.jsonl").commit(on="2026-06-02")
    assert changes(memory) == []
    assert [deed for deed, _ in changes(memory, date(2026, 1, 1))] == ["added"] * 4


def test_what_has_left_the_memory_is_counted_and_not_quoted(repo, memory):
    repo.commit({"a.md": note([FACTS[0], "Mina takes quokka pills"], SIGNED)}, on="2026-06-01")
    repo.replace("a.md", "pills", "drops").commit(on="2026-06-02")
    memory.forget("quokka", reason="Private")
    assert changes(memory) == [("forgotten", 1), ("removed", 1)]
    assert "quokka" not in memory.page()


def test_a_retraction_that_is_taken_back_shows_as_both(repo, memory):
    place = memory.retract(FACTS[0], reason="Wrong").place
    repo.commit(on="2026-06-01")
    memory.undo(place)
    assert changes(memory) == [("restored", FACTS[0]), ("retracted", FACTS[0])]


def test_a_change_too_large_to_list_is_still_told_of(repo, memory):
    repo.commit({f"notes/{number}.md": f"- Fact {number}\n" for number in range(101)}, on="2026-06-01")
    assert changes(memory) == [("many", 101)]
    assert "Too much to list, in 101 files." in memory.page()
