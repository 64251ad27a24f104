"""Footnotes and link definitions belong to whatever uses them, not to the entry above them."""

import pytest
from support.logs import LIST, SECTIONS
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


def test_a_wrapped_label_and_a_definition_on_two_lines_stay_whole(repo):
    kept, definition = "# Log\n\n## 2026-01-05\n\nSee [the run\nbook].\n\n", "[The run  book]:\nplan.md\n"
    repo.commit(
        {
            **SECTIONS.config(),
            "log.md": f"{kept}## 2026-05-02\n\nDisks fail.\n\n{definition}",
            "plan.md": "A\n",
        }
    )
    passes(repo.memtend("forget", "log.md:8", "--reason", "The owner asked"))
    assert repo.read("log.md") == kept + definition


def test_a_footnote_that_stays_is_not_recorded_as_forgotten(repo):
    log = "# Log\n\n## 2026-01-05\n\nTapes last.[^old]\n\n"
    repo.commit({**SECTIONS.config(), "log.md": f"{log}{NEW}[^old]: Ten years.\n\n{FOR_NEW}"})
    assert "Ten years" not in passes(repo.memtend("forget", "log.md:7", "--reason", "Asked"))
    assert repo.read("log.md") == f"{log}[^old]: Ten years.\n"
    assert repo.gate().brief == []


def test_forget_names_a_footnote_that_shares_a_paragraph_and_so_stays(repo):
    repo.commit({**SECTIONS.config(), "log.md": f"{OLD}{NEW}[^old]: Ten years.\n{FOR_NEW}"})
    assert "Its footnote is still at `log.md:7`" in passes(
        repo.memtend("forget", "log.md:3", "--reason", "Asked")
    )


def test_an_entry_stays_if_the_archive_has_another_footnote_of_its_name(repo):
    log = "# Log\n\n## 2026-02-05\n\nDisks fail.[^1]\n\n## 2026-05-02\n\nCables fray.\n\n[^1]: In summer.\n"
    archive = "# Log\n\n## 2026-01-05\n\nTapes last.[^1]\n\n[^1]: Ten years.\n"
    repo.commit({**SECTIONS.config(), "log.md": log, SECTIONS.archive("2026-Q1"): archive})
    assert "1 with a label that the archive" in passes(
        repo.memtend("rotate", "log", "--before", "2026-04-01")
    )
    assert repo.git("status", "--porcelain") == ""


def test_an_item_takes_the_line_that_introduces_its_list_along(repo):
    log = "Never:\n- 2026-01-05 Drop the database\n\nAlways:\n- 2026-01-06 Take a backup\n"
    repo.commit({**LIST.config(), "log.md": log})
    passes(repo.memtend("rotate", "log", "--before", "2026-04-01"))
    assert repo.read(LIST.archive("2026-Q1")) == log
