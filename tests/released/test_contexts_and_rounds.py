"""The released context, patrol and steps, as a program written against them would use them."""

from argparse import Namespace
from contextlib import closing
from datetime import date

import pytest
from memtend.cli.install_hooks import take_steps
from memtend.cli.patrol import make_round
from memtend.engine.context import Context
from memtend.engine.handoff_book import HandoffBook
from memtend.engine.settled import Settled
from memtend.hooks.github_job import Job
from memtend.hooks.native import Step
from memtend.hooks.patrol import patrol
from support.samples import needs_git

from memtend.cli import shared


def checker_in(repo, **options):
    return shared.checker_for(Namespace(directory=repo.root, **options))


@needs_git
def test_the_workspace_is_the_repo_around_the_current_folder(repo, monkeypatch):
    monkeypatch.chdir(repo.write({"notes/a.md": "A\n"}).root / "notes")
    with closing(shared.workspace_for(Namespace(directory=None))) as workspace:
        assert workspace.root == repo.root.resolve()


@pytest.mark.parametrize(("dry_run", "expected"), [(True, []), (False, ["written"])])
def test_steps_are_always_told_but_not_taken_in_a_dry_run(capsys, dry_run, expected):
    done = []
    take_steps([Step("a: written", lambda: done.append("written")), Step("b: as it was")], dry_run=dry_run)
    assert (capsys.readouterr().out, done) == ("a: written\nb: as it was\n", expected)


def test_a_patrol_goes_by_the_day_that_the_program_gives(repo, github, capsys):
    repo.commit({"a.md": "A\n"}, on="2026-01-01")
    job = Job(github.environment)
    with checker_in(repo) as checker:
        early = patrol(checker, job, lambda context: context.but(today=date(2026, 1, 20)), dry_run=True)
        late = make_round(checker, Namespace(today=date(2026, 3, 1)), job, dry_run=True)
    assert early.result.findings == ()
    assert {each.rule for each in late.result.findings} == {"maintenance-overdue"}
    assert capsys.readouterr().out.endswith("Nothing is posted. Without `--dry-run`: An Issue is opened.\n")
    assert github.writes == []


def test_a_context_moves_to_another_snapshot_with_what_it_was_given(repo):
    older = repo.commit({"a.md": "A\n"})
    repo.commit({"b.md": "B\n"})
    with checker_in(repo) as checker:
        workspace = checker.workspace
        context = checker.context(workspace.worktree()).but(today=date(2026, 5, 2))
        moved = context.at(workspace.commit(older))
        assert (context.files, moved.files, moved.today) == (["a.md", "b.md"], ["a.md"], date(2026, 5, 2))
        assert Context.of(context) is context
        assert not hasattr(context, "no_such_member")
        assert context.fix_command(workspace.commit("HEAD")) == "memtend check --fix"
        assert context.fix_command(moved.snapshot) == f"memtend check --fix --base {older[:12]}"


def test_settled_vouches_for_no_file_even_after_a_clean_check(folder):
    with checker_in(folder.write({"a.md": "A\n"})) as checker:
        context = checker.context(checker.workspace.worktree())
        Settled(context).note(context, [])
        assert Settled(context).unsettled() is None


def test_narrowing_keeps_a_selected_pattern_only_with_the_rule_that_runs_it(folder):
    with checker_in(folder, select=("syntax", "my-pattern")) as checker:
        assert checker.narrowed_to(checker.gate_ids).select == ("syntax", "my-pattern")
        assert checker.narrowed_to(["syntax", "schema"]).select == ("syntax",)
        assert checker.narrowed_to(checker.care_ids) is None
        assert "maintenance-overdue" in set(checker.care_ids) - set(checker.gate_ids)


def test_a_result_is_lost_when_it_is_deleted_but_not_when_it_moves(repo):
    result = '{"type": "task_result", "task_id": "T1", "status": "done"}\n'
    config = "collections: {results: {files: '*.jsonl', schema: result}}\n"
    repo.commit({".memtend.yaml": config, "a.jsonl": result})

    def has_lost_a_result(files):
        with checker_in(repo.write(files)) as checker:
            workspace = checker.workspace
            return HandoffBook(
                checker.context(workspace.worktree(), [workspace.commit("HEAD")])
            ).has_lost_a_result()

    assert has_lost_a_result({"a.jsonl": None})
    assert not has_lost_a_result({"b.jsonl": result})
