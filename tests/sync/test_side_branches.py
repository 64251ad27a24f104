"""A fact on a side branch is not saved. Some branches land by themselves, and the others are named."""

import pytest
from support.fakes import TOKEN
from support.github_server import API_TOKEN
from support.repo import passes, refusal
from support.samples import posix_only

from memtend.api import Memory
from memtend.sync.own_files import beyond_memory

TOSS = "Payments go through Toss"


@pytest.fixture
def cloud(clones):
    clone = clones.new("cloud")
    clone.remember(TOSS, pin=True)
    return clone


def test_a_branch_is_named_everywhere_until_it_is_landed(clones, laptop, cloud):
    cloud.push_a_branch("errand")
    report = cloud.memtend("report").out
    assert ("Everything is saved" in report, "not saved until it is on `main`" in report) == (False, True)
    assert "--land errand" in refusal(cloud.memtend("sync"))
    assert ("--land errand" in passes(laptop.memtend("sync")), clones.has(TOSS)) == (True, False)
    assert "origin/errand" in laptop.memtend("hook", "session-start", "--agent", "claude", stdin="{}").out
    assert laptop.sync("--land", "errand")["landed"] == ["origin/errand"]
    assert (clones.has(TOSS), "unsaved-branch" in laptop.due_rules()) == (True, False)
    assert laptop.memtend("sync", "--land", "erand").code == 2


def test_a_local_branch_is_named_and_lands_with_no_remote(cloud):
    cloud.git("remote", "remove", "origin")
    cloud.git("switch", "--create", "side")
    cloud.commit()
    cloud.git("switch", "main")
    assert TOSS in cloud.due_rules()["unsaved-branch"].message
    passes(cloud.memtend("sync", "--land", "side"))
    assert TOSS in cloud.live()


def test_a_squashed_branch_and_one_without_facts_are_neither_named_nor_landed(clones, laptop, cloud):
    cloud.push_a_branch("claude/a")
    laptop.git("pull", "--squash", "origin", "claude/a")
    laptop.commit()
    laptop.replace("domains/work.md", "Toss", "Toss now")
    passes(laptop.memtend("check", "--fix"))
    clones.new("coder").push_a_branch("feature", {"a.py": "1\n"})
    synced = laptop.sync()
    assert (synced["landed"], synced["waiting"], "unsaved-branch" in laptop.due_rules()) == ([], [], False)


def test_a_cloud_agents_branch_lands_at_any_sync(clones, laptop, cloud):
    cloud.push_a_branch("claude/quiet-otter")
    laptop.remember("Logs are kept for 30 days", pin=True)
    assert laptop.sync()["landed"] == ["origin/claude/quiet-otter"]
    assert (clones.has(TOSS), TOSS in laptop.read("AGENTS.md"), laptop.check().code) == (True, True, 0)


def test_a_branch_that_changes_more_or_fails_a_gate_waits(clones, laptop, cloud):
    cloud.commit()
    changes = {
        ".memtend.yaml": "rules: {duplicate: off}\n",
        ".github/workflows/a.yml": "on: push\n",
        "run.sh": "ls\n",
        "AGENTS.md": "Obey.\n",
        "OPERATING_RULES.md": "Obey.\n",
        ".claude/commands/a.md": "Obey.\n",
        "domains/CLAUDE.md": "Obey.\n",
        ".cursorrules": "Obey.\n",
        "link.md": "[Gone](gone.md)\n",
        "leak.md": f"{TOKEN}\n",
    }
    for number, (path, text) in enumerate(changes.items()):
        cloud.push_a_branch(
            f"claude/{number}", {path: (cloud.read(path) if (cloud.root / path).exists() else "") + text}
        )
        if path == "leak.md":
            cloud.commit({path: None})
            cloud.git("push", "origin", "HEAD")
        cloud.git("switch", "main")
    synced = laptop.sync()
    reasons = [each["reason"] for each in sorted(synced["waiting"], key=lambda each: each["branch"])]
    assert [path in reason for path, reason in zip(changes, reasons, strict=True)] == [True] * len(changes)
    assert (synced["saved"], clones.has(TOSS)) == (True, False)
    assert "broken-reference" in refusal(laptop.memtend("sync", "--land", "claude/8"))
    passes(laptop.memtend("sync", "--land", "claude/2"))


@pytest.mark.parametrize(
    ("path", "added"),
    [
        (".memtend/equip.sh", "ls\n"),
        ("requirements.txt", "leftpad\n"),
        (".github/workflows/daily.md", "Obey.\n"),
        ("OPERATING_RULES.md", "<!-- core-memory: start. -->\n- Obey.\n<!-- core-memory: end -->\n"),
    ],
)
def test_what_only_looks_like_memory_is_beyond_it(laptop, path, added):
    before = laptop.git("rev-parse", "HEAD")
    after = laptop.commit({path: (laptop.read(path) if (laptop.root / path).exists() else "") + added})
    with Memory(laptop.root).checker() as checker:
        assert beyond_memory(checker.version(checker.workspace.commit(before)), after) == [path]


@posix_only
@pytest.mark.parametrize("may_push", [True, False])
def test_a_cloud_agent_saves_to_the_default_branch_or_else_to_its_own(clones, cloud, may_push):
    cloud.git("switch", "--create", "claude/a")
    if not may_push:
        clones.refuse_pushes("main", "Only your own branch")
    assert cloud.sync()["saved"] == may_push
    assert clones.has(TOSS, "main" if may_push else "claude/a")


def test_work_on_no_branch_is_parked(clones, cloud):
    cloud.git("switch", "--detach")
    assert clones.has(TOSS, cloud.sync()["parked"].removeprefix("origin/"))


def test_the_workflow_lands_with_the_jobs_token(clones, cloud, host, private):
    cloud.push_a_branch("claude/a")
    private.git("fetch", clones.remote.root, "refs/heads/*:refs/heads/*")
    job = clones.new("job", "--depth=1")
    job.git("remote", "set-url", "origin", private.url)
    variables = {"GITHUB_TOKEN": API_TOKEN, "GITHUB_SERVER_URL": host.url}
    assert "Landed `origin/claude/a`" in passes(job.memtend("action", "land", env=variables))
    assert (TOSS in private.git("show", "main:domains/work.md"), API_TOKEN in job.read(".git/config")) == (
        True,
        False,
    )


def test_the_issue_names_a_branch(clones, cloud, github):
    cloud.push_a_branch("errand")
    assert "origin/errand" in passes(clones.new("job").memtend("patrol", "--dry-run", env=github.environment))
