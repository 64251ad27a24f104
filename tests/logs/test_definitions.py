"""Footnotes and link definitions belong to whatever uses them, not to the entry above them."""

import pytest
from support.logs import SECTIONS
from support.repo import passes

OLD = "# Log\n\n## 2026-01-05\n\nTapes last.[^old] See [the plan][Plan].\n\n"
NEW = "## 2026-05-02\n\nDisks fail.[^new]\n\n"
FOR_OLD = ["[plan]: plan.md\n", "[^old]: Ten years,\n    says [the maker].\n", "[the maker]: plan.md#maker\n"]
FOR_NEW = "[^new]: Mostly in summer.\n"


@pytest.fixture
def memory(repo):
    log = OLD + NEW + "\n".join([*FOR_OLD, FOR_NEW])
    repo.commit({**SECTIONS.config(), "log.md": log, "plan.md": "# Maker\n"})
    return repo


def test_forget_takes_only_the_entrys_own(memory):
    passes(memory.memtend("forget", "log.md:7", "--reason", "The owner asked"))
    left = memory.read("log.md")
    assert [each in left for each in (*FOR_OLD, FOR_NEW, "Disks")] == [True, True, True, False, False]
    assert memory.gate().brief == []


def test_rotate_takes_along_what_a_footnote_itself_uses(memory):
    passes(memory.memtend("rotate", "log", "--before", "2026-02-01"))
    archive = memory.read(SECTIONS.archive("2026-Q1"))
    assert all(
        each in archive for each in ("[plan]: ../plan.md", FOR_OLD[1], "[the maker]: ../plan.md#maker")
    )
    assert FOR_NEW not in archive
    assert memory.gate().brief == []
