"""Programs as they were written against the first release."""

import os
from argparse import Namespace
from contextlib import closing
from datetime import date

import pytest
from faulty_repos import TODAY, secretary, team
from memtend.care.report.gather import full_report
from memtend.care.report.tallies import listed_entries
from memtend.care.tracing import trace
from memtend.care.versions import Files
from memtend.engine.breaches import unchecked
from memtend.engine.handoff_book import HandoffBook
from memtend.engine.logs.log import log_of
from memtend.engine.memories import memories_of
from memtend.engine.read_ahead import read_ahead
from memtend.engine.run import open_checker
from memtend.engine.upkeep import corrections, last_upkeep

from memtend.api import Memory
from memtend.checks import RULES, schema
from memtend.cli import add, shared
from memtend.cli.arguments import parse_arguments
from memtend.engine.rule import Problem, Rule
from memtend.output.report import report_text
from memtend.repo.changes import committed_steps
from memtend.repo.workspace import Workspace


@pytest.fixture
def checker(repo):
    with shared.checker_for(Namespace(directory=secretary(repo).root)) as opened:
        yield opened


def test_a_checker_and_a_context_give_the_findings_of_the_command(repo, checker):
    context = checker.context(checker.workspace.index(), [checker.workspace.commit("HEAD")])
    read_ahead(context)
    expected = Memory(repo.root).check(staged=True, base="HEAD")
    assert checker.judge(context) == checker.check(context.snapshot, context.bases) == expected
    narrow = checker.narrowed_to(each for each in checker.gate_ids if each == "schema")
    assert {each.rule for each in narrow.judge(context.but(bases=())).findings} == {"schema"}
    assert {each.path for each in schema.find(context) if isinstance(each, Problem)} == {"episodes.jsonl"}
    assert context.former_paths(context.previous[0]) == {"domains/goals.md": "domains/plans.md"}
    assert context.imports("CLAUDE.md") == ["episodes.jsonl"]


def test_a_programs_own_rule_gets_the_context_that_it_knows(repo):
    def find(context):
        for path in context.unsettled:
            if "TODO" in context.text(path).content and not context.snapshot.gateways:
                yield Problem(path, 1, 1, "a to-do", "Do it.", "todo")

    repo.commit({"old.py": "TODO\n"})
    repo.write({"new.md": "TODO\n"})
    with (
        closing(Workspace(repo.root, os.environ)) as workspace,
        open_checker(workspace, [*RULES, Rule("todo", "error", "To-dos", find)]) as checker,
    ):
        result = checker.check(workspace.worktree(), [workspace.commit("HEAD")])
    assert [(each.path, each.new) for each in result.findings] == [("new.md", True), ("old.py", False)]


def test_entries_reports_and_stories(checker):
    context = shared.dated(
        checker.context(checker.workspace.commit("HEAD")), Namespace(today=date.fromisoformat(TODAY))
    )
    memories = memories_of(context, "incidents")
    ((path, entry, day),) = memories
    assert (path, entry.line, day) == ("incidents.md", 3, date(2026, 5, 2))
    assert (len(corrections(context)), last_upkeep(context, "checkup").path) == (3, "maintenance.jsonl")
    assert (path, 3, day, "codex", "incidents", entry.text) in listed_entries(context)
    assert log_of(context, path).context.facts is checker.facts
    files = Files(context, context.snapshot)
    assert files.versions(path, path, whole=False) == [files.version(path, entry)]
    ((event,),) = trace(context, memories, committed_steps(checker.workspace.git, "HEAD"))
    assert (event.deed, event.day) == ("added", day)
    report = full_report(checker, context)
    assert (report.standing.branch, report.checkup.entries[0].day) == ("main", date(2026, 9, 2))
    assert "the check-up was due" in report_text(report)


def test_handoffs_and_what_was_not_checked(repo):
    with shared.checker_for(Namespace(directory=team(repo).write({"runs/a.csv": "a\n"}).root)) as checker:
        context = checker.context(checker.workspace.worktree(), [checker.workspace.commit("HEAD")])
        book = HandoffBook(context)
        assert (book.has_result("T1"), book.has_result("T2"), book.has_lost_a_result()) == (
            True,
            False,
            False,
        )
        (skipped,) = unchecked(context, "mine", lambda each: each.temporary)
        assert skipped == ("mine", "`runs/a.csv`: only Markdown, JSON and JSONL have entries")


def test_a_commands_run(repo, capsys):
    assert add.run(parse_arguments(["add", "maintenance", "agent=j", "summary=A", "-C", str(repo.root)])) == 0
    assert capsys.readouterr().out == "Added maintenance.jsonl:1.\n"


def test_named_tuples_take_their_released_keywords(repo):
    rule = Rule("mine", "error", "Mine.", lambda _: (), is_care=True, judges_files=False)
    assert (rule.is_care, rule.judges_files, rule._replace(is_care=False).is_care) == (True, False, False)
    with shared.checker_for(
        Namespace(directory=repo.commit({"a.md": "- Unsigned\n"}) and repo.root)
    ) as checker:
        assert checker._replace(facts=None).facts is None
        report = full_report(
            checker, checker.context(checker.workspace.worktree()).but(today=date(2026, 7, 1))
        )
    assert ([each.agent for each in report.checkup.entries], report._replace(standing=None).standing) == (
        [""],
        None,
    )
