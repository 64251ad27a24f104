"""The gates beside real husky, lefthook and git-lfs, and under a git that has the reftable format."""

import pytest
from support.fakes import TOKEN
from support.logs import JSONL
from support.repo import PROJECT, Repo, passes, refusal, succeed

OWN_HOOK = "echo the-owners-hook"


def husky(repo):
    repo.write({".husky/pre-commit": f"{OWN_HOOK}\n"} if not (repo.root / ".husky").exists() else {})
    succeed("node", PROJECT / ".tools/husky/package/bin.js", cwd=repo.root)


def lefthook(repo):
    repo.write({"lefthook.yml": f"pre-commit:\n  commands:\n    own:\n      run: {OWN_HOOK}\n"})
    succeed("lefthook", "install", "--force", cwd=repo.root)


@pytest.fixture
def memory(repo, tmp_path):
    Repo.init(tmp_path / "remote.git", "--bare")
    repo.commit({**JSONL.config(), "log.jsonl": JSONL.of("Tapes last")})
    repo.git("remote", "add", "origin", tmp_path / "remote.git")
    repo.git("push", "-u", "origin", "main")
    return repo


@pytest.mark.parametrize("manager", [husky, lefthook])
@pytest.mark.parametrize("comes_later", [False, True])
def test_the_gates_hold_beside_a_hook_manager_even_when_it_installs_again(memory, manager, comes_later):
    if comes_later:
        passes(memory.memtend("install-hooks"))
    manager(memory)
    assert ("no longer run memtend" in passes(memory.memtend("report"))) == comes_later
    passes(memory.memtend("install-hooks"))
    manager(memory)

    assert "no longer run memtend" not in passes(memory.memtend("report"))
    assert "the-owners-hook" in passes(memory.try_commit({"a.md": "A\n"}))
    passes(memory.push())
    assert "append-only" in refusal(memory.try_commit({"log.jsonl": None}))
    memory.commit({"log.jsonl": JSONL.of("Tapes last"), "key.md": f"{TOKEN}\n"})
    assert "credential" in refusal(memory.push())

    passes(memory.memtend("install-hooks", "--uninstall"))
    assert "the-owners-hook" in passes(memory.try_commit({"log.jsonl": "{\n"}))


def test_text_under_lfs_is_read_and_what_was_not_fetched_is_named(memory):
    memory.git("lfs", "install", "--local")
    memory.git("lfs", "track", "*.md", "*.jsonl")
    passes(memory.memtend("install-hooks"))
    assert "key.md:1" in refusal(memory.try_commit({"key.md": f"{TOKEN}\n"}))
    passes(memory.try_commit({"key.md": "In the safe\n", "log.jsonl": JSONL.of("Tapes last", "Disks fail")}))
    assert "git-lfs" in memory.git("show", "HEAD:log.jsonl")
    assert "Disks fail" in refusal(memory.try_commit({"log.jsonl": JSONL.of("Tapes last")}))
    assert "git lfs pull" in memory.clone("pointers").check().why_skipped("all")


@pytest.mark.parametrize("command", ["cherry-pick", "merge"])
def test_taking_one_side_is_refused_in_a_reftable_repo(tmp_path, command):
    repo = Repo.init(tmp_path / "memory", "--ref-format=reftable")
    repo.commit({**JSONL.config(), "log.jsonl": JSONL.of("Tapes last")})
    for branch, text in (("side", "Disks fail"), ("other", "Cables fray")):
        repo.git("switch", "-c", branch, "main")
        repo.commit({"log.jsonl": JSONL.of("Tapes last", text), f"{branch}.md": "A\n"})
    passes(repo.memtend("install-hooks"))
    assert repo.try_git(command, "side").code == 1
    repo.git("checkout", "--ours", "log.jsonl")
    assert "Disks fail" in refusal(repo.try_commit())
    passes(repo.memtend("check", "--fix"))
    passes(repo.try_commit())
