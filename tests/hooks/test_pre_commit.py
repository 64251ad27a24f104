"""Through real pre-commit, installed from a git URL, with no memtend config."""

import re

import pytest
from support.fakes import TOKEN
from support.repo import passes, refusal, run
from support.samples import body, episode


@pytest.fixture
def guarded(use_pre_commit):
    repo = use_pre_commit("memtend")
    repo.commit({"domains/work.md": "See [the plans](plans.md).\n", "domains/plans.md": body("plans")})
    return repo


def test_a_backticked_note_that_does_not_exist_blocks(guarded):
    head = guarded.git("rev-parse", "HEAD")
    text = refusal(guarded.append("domains/work.md", "Read `domains/nothing.md`.\n").try_commit())
    assert "domains/work.md:2:6: error broken-reference: `domains/nothing.md` does not exist" in text
    assert guarded.git("rev-parse", "HEAD") == head


def test_an_old_broken_link_lets_a_commit_pass_but_fails_a_run_on_all_files(guarded):
    guarded.commit({"old.md": "[it](none.md)\n"})
    assert "not blocking: 1 error" in passes(guarded.append("old.md", "\nText.\n").try_commit())
    assert "old.md:1:1: error" in refusal(run("pre-commit", "run", "--all-files", cwd=guarded.root))


def test_a_fault_that_is_staged_but_mended_on_disk_is_caught(guarded):
    guarded.stage({"a.md": "[it](none.md)\n"}).write({"a.md": "Mended.\n"})
    assert "a.md:1:1: error" in refusal(guarded.try_git("commit", "--message", "Remember"))
    assert guarded.read("a.md") == "Mended.\n"


def test_the_temporary_index_of_a_partial_commit_is_judged(guarded):
    guarded.append("domains/work.md", "[it](none.md)\n")
    assert "`none.md` does not exist" in refusal(
        guarded.try_git("commit", "--message", "Remember", "domains/work.md")
    )


def test_a_clean_merge_is_blamed_only_for_what_merging_broke(guarded):
    guarded.commit({"b.md": body("b")})
    guarded.git("switch", "--create", "side")
    guarded.commit({"side.md": "[it](none.md)\n[it](b.md)\n"})
    guarded.git("switch", "main")
    guarded.commit({"b.md": None})
    assert re.findall(r"side\.md:\d", refusal(guarded.try_git("merge", "side"))) == ["side.md:2"]


def test_a_run_between_two_refs_judges_what_the_branch_brought(guarded):
    base = guarded.commit({"old.md": "[it](none.md)\n"})
    guarded.commit({"new.md": "[it](other.md)\n"})
    text = refusal(run("pre-commit", "run", "--from-ref", base, "--to-ref", "HEAD", cwd=guarded.root))
    assert re.findall(r"(\w+\.md):1:1", text) == ["new.md"]


def test_each_single_hook_runs_its_own_rules(use_pre_commit):
    rules = {
        "memtend-references": {"broken-reference"},
        "memtend-episodes": {"syntax", "schema"},
        "memtend-fields": {"required-fields"},
        "memtend-budgets": {"size-budget"},
        "memtend-secrets": {"credential", "private-file"},
    }
    faults = {
        ".memtend.yaml": "budgets: {note.md: {lines: 1}}\n",
        "note.md": f"[it](none.md)\n{TOKEN}\n",
        "episodes.jsonl": episode(kind="tip") + "{\n",
        ".env": "DEBUG=1\n",
    }
    sections = refusal(use_pre_commit(*rules).try_commit(faults)).split("- hook id: ")[1:]
    assert {each.split()[0]: set(re.findall(r": error ([\w-]+):", each)) for each in sections} == rules
