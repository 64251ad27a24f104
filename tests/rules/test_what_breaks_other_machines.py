"""Names that cannot be checked out, a sync tool's conflict copies, and records that a merge doubled."""

import json
from unicodedata import normalize

import pytest
from support.samples import needs_git, posix_only


def found(repo, rule):
    return sorted(each.path for each in repo.check("--select", rule).findings)


@posix_only
def test_names_that_windows_or_macos_cannot_check_out(repo):
    bad = ["a > b.md", "10:30.md", "what?.png", "a\\b.md", "end./a.md", "space /a.md", "aux.md", "NUL/a.md"]
    twins = ["Plan.md", "plan.md", "한글.md", normalize("NFD", "한글.md"), "Box", "box/a.md"]
    good = ["a：b.md", "auxiliary.md", "com10.md", ".hidden.md", "a b.md", "Notes/a.md", "notes/b.md"]
    repo.write(dict.fromkeys([*bad, *twins, *good], "Text\n"))
    assert found(repo, "portable-name") == sorted({*bad, *twins} - {"Box"})


@posix_only
def test_a_gate_names_only_the_new_name(repo):
    repo.commit({"old?.md": "A\n", "Plan.md": "B\n"})
    assert repo.gate({"old?.md": "A\n\nC\n", "plan.md": "D\n"}).new == ["plan.md:1 warning portable-name"]


def test_conflict_copies_beside_their_original(repo):
    copies = [
        "house (conflicted copy 2026-06-01 101500).md",
        "house (Laptop's conflicted copy 2026-06-01).md",
        "house (노트북의 충돌하는 사본 2026-06-01).md",
        "house (PC の競合コピー 2026-06-01).md",
        "house.sync-conflict-20260601-101500-ABCDEFG.md",
        "house_conflict-20260601-101500.md",
    ]
    others = ["house.md", "house (copy).md", "house 2.md", "conflicted copy.md", "gone (conflicted copy).md"]
    assert found(repo.write(dict.fromkeys([*copies, *others], "Text\n")), "duplicate") == sorted(copies)


@needs_git
@pytest.mark.parametrize("is_merged", [True, False])
def test_a_record_id_that_a_merge_doubled(repo, is_merged):
    def row(status):
        return json.dumps({"id": "t-1", "title": "Fix the latch", "status": status}) + "\n"

    repo.commit({".gitattributes": "*.jsonl merge=union\n", "issues.jsonl": row("open")})
    repo.git("switch", "--create", "side")
    repo.commit({"issues.jsonl": row("closed") if is_merged else row("open") + row("closed")})
    repo.git("switch", "main")
    repo.commit({"issues.jsonl": row("begun")} if is_merged else {"a.md": "A\n"})
    repo.git("merge", "side")
    due = repo.due("2026-07-01", "--full", "--select", "conflicting-facts")
    assert [each.line for each in due] == ([2] if is_merged else [])
