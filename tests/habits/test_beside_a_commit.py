"""Writes that meet a commit's hooks, a sparse checkout or another worktree."""

import json
import subprocess
import time

import pytest
from support.repo import PROJECT, Repo, passes, refusal, succeed
from support.samples import episode, posix_only

FIELDS = ("agent=codex", "kind=gotcha", "context=backups")
WRITES = {
    "add": ("add", "episodes", *FIELDS, "learning=Tapes last ten years"),
    "remember": ("remember", "Tapes last ten years", "--agent", "codex", "--file", "facts.md"),
}
PAUSE = "#!/bin/sh\ntouch ../paused\nwhile [ ! -e ../go-on ]; do sleep 0.05; done\n"


def wait_until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@posix_only
@pytest.mark.parametrize("write", WRITES)
def test_a_write_outlasts_the_stash_of_another_commit(repo, tmp_path, write):
    hook = {"id": "pause", "name": "pause", "entry": "sh pause.sh", "language": "system", "always_run": True}
    config = json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})
    files = {"episodes.jsonl": episode(), "facts.md": "- Disks fail\n"}
    repo.commit({".pre-commit-config.yaml": config, "pause.sh": PAUSE, **files})
    home = {"PRE_COMMIT_HOME": str(tmp_path / "home")}
    succeed("pre-commit", "install", cwd=repo.root, env=home)
    repo.stage({"other.md": "Other\n"})
    repo.append("episodes.jsonl", episode("Unstaged")).append("facts.md", "- Unstaged\n")

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(*home.popitem())
        commit = subprocess.Popen(["git", "commit", "-qm", "Other"], cwd=repo.root)
    wait_until((tmp_path / "paused").exists)
    writer = subprocess.Popen(["memtend", *WRITES[write]], cwd=repo.root)
    wait_until((repo.root / ".git/memtend").exists)
    with pytest.raises(subprocess.TimeoutExpired):
        writer.wait(1)
    (tmp_path / "go-on").touch()

    assert (commit.wait(), writer.wait()) == (0, 0)
    both = repo.read("episodes.jsonl") + repo.read("facts.md")
    assert (both.count("Unstaged"), both.count("Tapes last")) == (2, 1)


@pytest.mark.parametrize(
    ("hiding", "remedy"),
    [
        (("sparse-checkout", "set", "notes"), "git sparse-checkout add logs"),
        (("update-index", "--skip-worktree", "logs/episodes.jsonl"), "--no-skip-worktree"),
        (("update-index", "--assume-unchanged", "logs/episodes.jsonl"), "--no-assume-unchanged"),
    ],
)
@pytest.mark.parametrize(
    "command", [WRITES["add"], ("rotate", "--before", "2026-06-01")], ids=lambda each: each[0]
)
def test_nothing_is_written_where_git_would_not_see_it(repo, hiding, remedy, command):
    repo.commit({"logs/episodes.jsonl": episode(), "notes/a.md": "A\n"})
    repo.git(*hiding)
    before = repo.contents()
    assert remedy in refusal(repo.memtend(*command))
    assert repo.contents() == before


def test_a_log_outside_the_sparse_checkout_is_not_lost(repo):
    repo.commit({"logs/episodes.jsonl": episode(), "notes/a.md": "[log](../logs/episodes.jsonl)\n"})
    repo.git("sparse-checkout", "set", "notes")
    assert repo.check().brief == []


@posix_only
def test_a_killed_rotation_is_finished_in_its_own_worktree_only(repo, tmp_path):
    rows = [episode(f"Fact {n}", date=f"2026-0{n}-02") for n in range(1, 6)]
    repo.commit({"episodes.jsonl": "".join(rows), "a.md": "[four](episodes.jsonl#L4)\n"})
    repo.git("worktree", "add", tmp_path / "linked")
    linked, rotate = Repo(tmp_path / "linked"), ("rotate", "--before", "2026-03-01")
    for step in range(1, 40):
        linked.git("reset", "--hard")
        linked.git("clean", "-fd")
        fault = {"PYTHONPATH": str(PROJECT / "tests/support/faults"), "FAULT": f"kill {step}"}
        linked.memtend(*rotate, env=fault, own_process=True)
        if "#L2" in linked.read("a.md"):
            break
    assert "Fact 1" in linked.read("episodes.jsonl")

    passes(repo.memtend("rotate", "--before", "2026-01-01"))
    assert repo.git("status", "--porcelain") == ""
    passes(linked.memtend(*rotate))
    assert (linked.read("episodes.jsonl"), linked.read("a.md")) == (
        "".join(rows[2:]),
        "[four](episodes.jsonl#L2)\n",
    )


def test_no_new_file_is_made_outside_the_sparse_checkout(repo):
    repo.commit({"notes/a.md": "A\n"})
    repo.git("sparse-checkout", "set", "--cone", "notes")
    remember = ("remember", "Tapes last", "--agent", "codex", "--file")
    assert "git sparse-checkout add other" in refusal(repo.memtend(*remember, "other/b.md"))
    passes(repo.memtend(*remember, "notes/deep/b.md"))
