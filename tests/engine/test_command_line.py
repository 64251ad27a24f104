import inspect

import pytest
from support.samples import body, needs_git, posix_only

from memtend.api import Memory
from memtend.checks import RULES
from memtend.cli.arguments import parse_arguments


def test_a_finding_has_its_place_its_cause_and_its_remedy(repo):
    repo.commit({"work.md": "# Work\n\nSee [it](plans.md).\n", "plans.md": body("plans")})
    commit = repo.move("plans.md", "goals.md").commit()
    assert repo.memtend("check", "--select", "broken-reference") == (
        1,
        "work.md:3:5: error broken-reference: `plans.md` does not exist\n"
        f"  It was renamed to `goals.md` in {commit[:7]}. Run `memtend check --fix`.\n"
        "Checked 2 files: 1 error.\n",
        "",
    )


@needs_git
def test_findings_with_one_cause_collapse_in_text_alone(repo):
    repo.write({f"{number:02}.md": "[it](none.md)\n" for number in range(40)})
    lines = repo.memtend("check", "--select", "broken-reference").out.splitlines()
    assert lines[2:] == [
        "  39 more like it: 01.md:1, 02.md:1, 03.md:1, 04.md:1, 05.md:1 and 34 more.",
        "Checked 40 files: 40 errors.",
    ]
    assert repo.memtend("check", "--verbose").out.count("does not exist") == len(repo.check().findings) == 40


def test_a_flood_from_one_rule_does_not_hide_another(repo):
    repo.write({"a.md": "".join(f"[it](none{number}.md)\n" for number in range(300)), "z.jsonl": "{\n"})
    out = repo.memtend("check").out
    assert len(out.splitlines()) < 60
    assert "280 more broken-reference errors" in out
    assert "z.jsonl:1" in out


@posix_only
def test_a_file_name_cannot_drive_the_terminal_or_the_runner(repo):
    repo.write({"::error::a\n\x1b[2J##[group].md": "[it](none.md)\n"})
    out = repo.memtend("check").out
    assert out.startswith("./::error::a\\n\\x1b[2J## [group].md:1:1: error")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["check", "--select", "broken-references"], "Did you mean `broken-reference`?"),
        (["check", "--select", ","], "at least one"),
        (["check", "--rev", "nowhere"], "`nowhere` is not a commit"),
        (["check", "--base", ""], "is not a commit"),
        (["check", "--rev", "HEAD", "--staged"], "not allowed with"),
        (["check", "--rev", "HEAD", "--fix"], "cannot be used with `--rev`"),
        (["check", "--dry-run"], "goes with `--fix`"),
        (["check", "notes.md"], "Did you mean `note.md`?"),
        (["check", ".."], "is outside"),
        (["check", "--today", "5/2"], "YYYY-MM-DD"),
        (["-C", "nowhere", "check"], "is not a folder"),
        (["explain", "sintax"], "Did you mean `syntax`?"),
        ([], "COMMAND"),
    ],
)
def test_wrong_usage_exits_2_and_says_why(repo, arguments, words):
    repo.commit({"note.md": "Text.\n"})
    result = repo.memtend(*arguments)
    assert (result.code, result.out) == (2, "")
    assert words in result.err


@pytest.mark.parametrize(
    "line",
    [
        *(
            "check",
            "budget",
            "report",
            "patrol",
            "rotate",
            "log",
            "replay",
            "init",
            "upgrade",
            "install-hooks",
        ),
        *("recall a", "remember a --agent=b", "retract a --reason=b", "add a b=c", "forget a --reason=b"),
    ],
)
def test_a_command_has_an_option_for_each_parameter_of_its_method(line):
    arguments = parse_arguments(line.split())
    parameters = inspect.signature(getattr(Memory(), arguments.command.replace("-", "_"))).parameters
    renamed = {"recall": {"query"}, "install-hooks": {"agents"}}.get(arguments.command, set())
    assert parameters.keys() - vars(arguments).keys() == renamed


def test_a_plain_folder_has_no_index(folder):
    result = folder.memtend("check", "--staged")
    assert result.code == 2
    assert "not in a git repo" in result.err


def test_a_broken_repo_exits_3(repo):
    repo.commit({"a.md": "Text.\n"})
    result = repo.write({".git/index": "junk" * 99}).memtend("check")
    assert (result.code, result.out) == (3, "")
    assert "index" in result.err


def test_explain_lists_the_rules_and_shows_one(folder):
    assert [line.split()[0] for line in folder.memtend("explain").out.splitlines()] == [
        each.id for each in RULES
    ]
    out = folder.memtend("explain", "unindexed-note").out
    assert out.startswith("unindexed-note (warning)\n\nA note that its index does not lead to.\n")
