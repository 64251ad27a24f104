import json
import unicodedata

import pytest
from support.samples import as_windows_saves, episode, posix_only


def budgeted(repo, config, files):
    return repo.write({".memtend.yaml": f"{config}\n", **files})


@pytest.mark.parametrize(
    ("limit", "fits", "excess"),
    [
        ("tokens: 10", "a" * 40, "a"),
        ("tokens: 10", "가" * 10, "가"),
        ("tokens: 10", unicodedata.normalize("NFD", "각" * 10), "a"),
        ("lines: 2", "a\nb\n", "c"),
        ("bytes: 6", "가나", "a"),
        ("bytes: 4", as_windows_saves("a\nb\n"), "c"),
    ],
)
def test_each_unit_at_its_boundary(repo, limit, fits, excess):
    budgeted(repo, f"budgets: {{'*.md': {{{limit}}}}}", {"fits.md": fits, "over.md": fits + excess})
    finding = repo.check().only
    assert (finding.path, finding.severity) == ("over.md", "error")
    assert ", 1 over its budget" in finding.message


def test_the_most_specific_glob_wins(repo):
    config = "budgets: {logs/big.md: {lines: 5}, 'logs/*.md': {lines: 1}}"
    budgeted(repo, config, dict.fromkeys(["logs/big.md", "logs/small.md"], "a\nb\n"))
    assert repo.check().brief == ["logs/small.md:1 error size-budget"]


@pytest.mark.parametrize(("lines", "code"), [(3, 0), (4, 0), (5, 1)])
def test_with_a_base_a_size_blocks_only_if_it_grew(repo, lines, code):
    budgeted(repo, "budgets: {'*.md': {lines: 2}}", {"a.md": "old\n" * 4}).commit()
    assert repo.gate({"a.md": "new\n" * lines}).code == code


def test_renaming_a_large_file_is_not_growth(repo):
    budgeted(repo, "budgets: {'*.md': {lines: 2}}", {"a.md": "old\n" * 4}).commit()
    assert repo.move("a.md", "b.md").gate().code == 0


def test_archives_are_free_of_the_budget(repo):
    logs = {
        path: episode(f"a {path}") + episode(f"b {path}")
        for path in ("episodes.jsonl", "archive/episodes-2026-Q1.jsonl")
    }
    assert budgeted(repo, "budgets: {'*.jsonl': {lines: 1}}", logs).check().brief == [
        "episodes.jsonl:1 error size-budget"
    ]


def test_start_up_reading_counts_imports_and_also_for_each_agent(repo):
    files = {
        "CLAUDE.md": "@me.md\n",
        "me.md": "가" * 60,
        "AGENTS.md": "Read me.md, or `me.md`.\n",
        "map.md": "가" * 50,
    }
    finding = budgeted(repo, "startup: {tokens: 100, also: [map.md]}", files).check().only
    assert finding.message == "claude's start-up reading has 112 tokens, 12 over its budget of 100"
    assert finding.remedy.startswith("`me.md` is its largest part.")


@posix_only
def test_a_symlink_is_measured_by_what_is_read_through_it(repo):
    budgeted(repo, "budgets: {CLAUDE.md: {lines: 1}}", {"AGENTS.md": "a\nb\n"})
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert repo.check().brief == ["CLAUDE.md:1 error size-budget"]


def test_the_budget_command_shows_used_against_allowed(repo):
    config = "budgets: {'*.md': {tokens: 1000}}\nstartup: {tokens: 2000}"
    budgeted(repo, config, {"CLAUDE.md": "가" * 500, "log.md": "가" * 1200})
    assert [line.split() for line in repo.memtend("budget").out.splitlines()] == [
        ["used", "allowed"],
        ["1,200", "1,000", "tokens", "120%", "log.md", "(over)"],
        ["500", "1,000", "tokens", "50%", "CLAUDE.md"],
        ["500", "2,000", "tokens", "25%", "claude", "at", "start-up"],
        ["500", "tokens", "CLAUDE.md", "(entry", "file)"],
    ]
    assert json.loads(repo.memtend("budget", "--format", "json").out)["files"][1] == {
        "path": "log.md",
        "used": {"tokens": 1200, "lines": 1, "bytes": 3600},
        "allowed": {"tokens": 1000},
        "over": True,
    }


def test_without_budgets_both_commands_say_so(repo):
    repo.write({"a.md": "Text.\n"})
    assert repo.check().why_skipped("size-budget") == "no budgets are set"
    assert repo.memtend("budget").out.startswith("No budget applies")
