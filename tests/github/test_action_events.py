"""What the Action runs, in checkouts like those that `actions/checkout` makes, for each kind of event."""

import json
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest
from support.fakes import TOKEN
from support.repo import Repo, Report, Run, report_of
from support.runner import Shown, workflow_commands
from support.samples import episode, upkeep

ZEROS = "0" * 40
OLD = {".memtend.yaml": "version: 1\n", "old.md": "[a](gone.md)\n", "episodes.jsonl": episode("First")}


class Step(NamedTuple):
    run: Run
    outputs: dict
    summary: str

    @property
    def report(self) -> Report:
        return report_of(self.run._replace(out=Path(self.outputs["json-file"]).read_text()))

    @property
    def errors(self):
        """Return what is annotated, after making sure that the other results agree with it."""
        commands = [each for each in workflow_commands(self.run.out) if each.name == "error"]
        assert self.run.code == bool(commands), self.run.text
        assert (self.outputs["errors"], self.outputs["result"]) == (
            str(len(commands)),
            "failed" if commands else "passed",
        )
        assert f"## memtend: {self.outputs['result']}" in self.summary
        return [f"{each.properties['file']} {each.properties['title'].split()[1]}" for each in commands]


@pytest.fixture
def action(repo, github, tmp_path):
    """Run the step in a new one-commit checkout of `repo`, which stands for GitHub's copy."""
    numbers = count()
    repo.git("config", "uploadpack.allowAnySHA1InWant", "true")

    def step(
        *arguments, ref="refs/heads/main", origin=None, prepare=None, variables=(), own_process=False, **event
    ):
        job = tmp_path / f"job-{next(numbers)}"
        checkout = Repo.init(job / "checkout")
        checkout.git(
            "fetch", "--depth=1", repo.root.as_uri(), f"+{ref}:refs/remotes/origin/{ref.split('/', 2)[2]}"
        )
        checkout.git("checkout", "--detach", "FETCH_HEAD")
        checkout.git("remote", "add", "origin", origin or repo.root.as_uri())
        if prepare:
            prepare(checkout)
        files = {
            "GITHUB_EVENT_PATH": job / "event",
            "GITHUB_OUTPUT": job / "output",
            "GITHUB_STEP_SUMMARY": job / "summary",
        }
        files["GITHUB_EVENT_PATH"].write_text(json.dumps({"repository": {"default_branch": "main"}, **event}))
        places = {name: str(path) for name, path in {**files, "RUNNER_TEMP": job}.items()}
        environment = {**github.environment, **places, "GITHUB_REF": ref, "GITHUB_SERVER_URL": github.url}
        run = checkout.memtend(
            "action", *(arguments or ["check"]), env=environment | dict(variables), own_process=own_process
        )
        outputs = dict(line.split("=", 1) for line in (job / "output").read_text().splitlines())
        return Step(run, outputs, (job / "summary").read_text(encoding="utf-8"))

    return step


def test_a_push_of_several_commits_blocks_what_any_of_them_brought(repo, action):
    before = repo.commit(OLD)
    repo.append("old.md", "More\n").commit({"a.md": "A\n"})
    step = action(before=before)
    assert step.errors == []
    assert "Older errors, which do not block: 1" in step.summary

    repo.commit({"a.md": f"{TOKEN}\n", "episodes.jsonl": "", "b.md": "[a](none.md)\n"})
    tip = repo.commit({"a.md": "A\n"})
    step = action(before=before, own_process=True)
    assert step.errors == ["b.md broken-reference", "episodes.jsonl append-only", "a.md credential"]
    assert "revoke" in step.report.findings[-1].remedy
    assert any(link.endswith(f"/blob/{tip}/b.md?plain=1#L1") for link in Shown(step.summary).links)
    assert TOKEN not in step.run.text + step.summary
    repo.commit()
    assert action(before=tip).errors == []


def test_a_first_push_tolerates_what_came_before_memtend_but_no_leak(repo, action):
    repo.commit({"old.md": "[a](gone.md)\n"})
    assert action(before=ZEROS).errors == []
    repo.commit({".env": "A=1\n"})
    repo.commit({**OLD, ".env": None})
    repo.commit({"new.md": "[a](none.md)\n"})
    assert action(before=ZEROS).errors == ["new.md broken-reference", ".env private-file"]


def test_an_old_leak_is_named_and_fails_only_the_push_that_brought_it(repo, action):
    before = repo.commit({"keys.md": f"- Mirror: {TOKEN}\n", ".env": "A=1\n"})
    assert sorted(action(before=ZEROS).errors) == [".env private-file", "keys.md credential"]
    repo.append("keys.md", "- The vet opens at nine\n").commit()
    step = action(before=before)
    assert step.errors == []
    assert "Still leaking (credential): `keys.md:1`" in step.run.out
    assert "Still leaking (private-file): `.env:1`" in step.summary


def test_a_branch_is_not_blamed_for_the_default_branch(repo, action):
    repo.commit(OLD)
    repo.commit({"main.md": "[a](none.md)\n"})
    repo.git("switch", "--create", "topic")
    before = repo.commit({"topic.md": "[a](none.md#topic)\n"})
    assert action(ref="refs/heads/topic", before=ZEROS).errors == ["topic.md broken-reference"]
    repo.git("switch", "main")
    repo.commit({"later.md": "[b](later/none.md)\n"})
    repo.git("switch", "topic")
    repo.git("merge", "main")
    assert action(ref="refs/heads/topic", before=before).errors == []


def test_a_force_push_is_compared_with_what_it_replaced(repo, action):
    repo.commit(OLD)
    before = repo.append("episodes.jsonl", episode("Second")).commit()
    repo.git("reset", "--hard", "HEAD^")
    repo.commit({"new.md": "[a](none.md)\n"})
    assert action(before=before).errors == ["episodes.jsonl append-only", "new.md broken-reference"]

    step = action(before="1" * 40)
    assert step.errors == ["new.md broken-reference"]
    assert "could not be fetched" in step.report.why_skipped("append-only")


def test_a_pull_request_is_blamed_only_for_its_own_changes(repo, action):
    base = repo.commit(OLD)
    repo.git("switch", "--create", "topic")
    head = repo.commit({"topic.md": "[a](none.md)\n"})
    repo.git("switch", "main")
    newest = repo.append("episodes.jsonl", episode("Second")).commit({"main.md": "[b](later.md)\n"})
    repo.git("switch", "--detach")
    repo.git("merge", "topic")
    repo.git("update-ref", "refs/pull/1/merge", "HEAD")
    for ref, stated in (("refs/pull/1/merge", base), ("refs/heads/topic", newest)):
        step = action(ref=ref, before=head, pull_request={"base": {"sha": stated}, "head": {"sha": head}})
        assert step.errors == ["topic.md broken-reference"]


def test_a_shallow_clone_that_cannot_be_deepened_does_not_pass_in_silence(repo, action, tmp_path):
    before = repo.commit({".memtend.yaml": "version: 1\n"})
    repo.commit({"new.md": "[a](none.md)\n"})
    step = action(before=before, origin=(tmp_path / "nowhere").as_uri())
    assert step.errors == ["new.md broken-reference"]
    assert "fetch-depth: 0" in step.summary


def test_the_token_deepens_a_clone_at_the_jobs_own_server_and_no_other(repo, action, host, private):
    before = repo.commit(OLD)
    repo.commit()
    repo.git("push", private.root, "main")

    def store_header(checkout):
        checkout.git("config", f"http.{host.url}/.extraheader", "Authorization: stale")

    assert action(before=before, origin=private.url).errors == ["old.md broken-reference"]
    assert not any(headers.get("Authorization") for _, headers in host.requests)
    step = action(
        before=before, origin=private.url, prepare=store_header, variables={"GITHUB_SERVER_URL": host.url}
    )
    assert step.errors == []


def test_it_fails_on_public_and_on_no_answer_whatever_is_selected(repo, github, action):
    repo.commit(OLD)
    github.repo["visibility"] = "internal"
    assert action().errors == []
    github.make_public()
    assert action("check", "--select=syntax").errors == [".memtend.yaml public-repo"]
    github.fail("GET", 404)
    assert "unknown whether" in action().report.findings[0].message
    assert action(variables={"GITHUB_TOKEN": ""}).errors == [".memtend.yaml public-repo"]
    repo.commit({".memtend.yaml": "visibility: any\n"})
    assert action().errors == []


def test_a_loosened_config_is_in_the_summary(repo, action):
    before = repo.commit(OLD)
    repo.commit({".memtend.yaml": "exclude: [old.md]\n"})
    step = action(before=before)
    assert (step.errors, "adds `old.md` under `exclude`" in step.summary) == ([], True)


def test_inputs(repo, action):
    before = repo.commit({"MEMORY.md": "[a](a.md)\n", "a.md": "A\n"})
    repo.commit({"b.md": "B\n"})
    assert action("check", "--require=agent", "--select=syntax\nrequired-fields", before=before).errors == [
        "b.md required-fields"
    ]
    step = action("check", "--strict=true", before=before)
    assert (step.run.code, step.outputs["warnings"]) == (1, "1")
    for wrong in (["chek"], ["check", "--strict=yes"], ["check", "--select=a\r::add-mask::b"]):
        step = action(*wrong)
        assert (step.run.code, step.outputs) == (2, {"result": "failed"})
        assert [each.name for each in workflow_commands(step.run.text)] == ["error"]


def test_the_patrol_sees_a_shallow_clones_whole_history(repo, github, action):
    repo.commit({"maintenance.jsonl": upkeep("2026-03-01"), **OLD}, on="2025-01-01")
    repo.commit({"new.md": "[a](none.md)\n"}, on="2026-03-02")
    step = action("patrol", "--today=2026-03-03")
    assert step.outputs == {
        "result": "passed",
        "due": "1",
        "errors": "1",
        "issue": "opened",
        "issue-number": "1",
        "issue-url": github.issues[0]["html_url"],
    }
    assert "goes back to 2025-01-01" in step.summary


@pytest.mark.parametrize(
    ("mark", "is_listed"),
    [("[skip ci]", True), ("[CI SKIP]", False), ("[no ci]", False), ("\n\nskip-checks: true", True)],
)
def test_the_next_run_checks_what_a_skipped_push_brought(repo, action, github, mark, is_listed):
    checked = repo.commit(OLD)
    repo.commit({"key.md": f"{TOKEN}\n", "episodes.jsonl": ""})
    skipped = repo.commit({"key.md": None}, message=f"Tidy {mark}")
    repo.commit({"a.md": "A\n"})
    github.pushes = [{"before": checked, "after": skipped}] if is_listed else None
    found = {(each.rule, each.path) for each in action(before=skipped).report.findings if each.new}
    assert found == {("credential", "key.md"), ("append-only", "episodes.jsonl")}


def test_a_push_that_deletes_a_branch_loses_nothing(repo, action):
    repo.commit(OLD)
    repo.git("switch", "-c", "side")
    before = repo.append("episodes.jsonl", episode("Never merged")).commit()
    assert action(before=before, after=ZEROS, deleted=True).outputs["result"] == "passed"
