"""What one clone takes back stays so, whatever another does meanwhile."""

from datetime import date

import pytest
from support.samples import needs_git

from memtend.api import Memory

pytestmark = needs_git


@pytest.mark.parametrize("how", ["undo", "revert"])
def test_rows_that_one_clone_takes_back_while_the_other_rotates_them(clones, laptop, desktop, how):
    memory = Memory(laptop.root, today=date(2026, 1, 5))
    memory.remember("Tapes last", agent="codex", kind="gotcha")
    laptop.commit()
    memory.remember("Tapes rot", agent="gemini", supersedes="Tapes last")
    commit = laptop.commit()
    clones.settle(laptop, desktop)
    if how == "undo":
        memory.undo(commit)
    else:
        laptop.git("revert", "--no-edit", commit)
    Memory(desktop.root).rotate("episodes", before=date(2026, 2, 1))
    clones.settle(laptop, desktop)
    assert [" ".join(laptop.live()).count(words) for words in ("Tapes last", "Tapes rot")] == [1, 0]


def test_a_topic_that_has_later_facts_outlives_the_commit_that_began_it(laptop):
    laptop.remember("The tent is red", topic="camping")
    commit = laptop.commit()
    laptop.remember("The stove is blue", topic="camping")
    Memory(laptop.root).undo(commit)
    assert [words for words in laptop.live() if words.startswith(("The tent", "The stove"))] == [
        "The stove is blue"
    ]
    assert laptop.gate().new == []
