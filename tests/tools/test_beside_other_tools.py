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


@pytest.mark.parametrize("manager", [husky, lefthook])
@pytest.mark.parametrize("comes_later", [False, True])
def test_the_gates_hold_beside_a_hook_manager_even_when_it_installs_again(pushed, manager, comes_later):
    if comes_later:
        passes(pushed.memtend("install-hooks"))
    manager(pushed)
    assert ("no longer run memtend" in passes(pushed.memtend("report"))) == comes_later
    passes(pushed.memtend("install-hooks"))
    manager(pushed)

    assert "no longer run memtend" not in passes(pushed.memtend("report"))
    assert "the-owners-hook" in passes(pushed.try_commit({"a.md": "A\n"}))
    passes(pushed.push())
    assert "append-only" in refusal(pushed.try_commit({"log.jsonl": None}))
    pushed.commit({"log.jsonl": JSONL.of("Tapes last"), "key.md": f"{TOKEN}\n"})
    assert "credential" in refusal(pushed.push())

    passes(pushed.memtend("install-hooks", "--uninstall"))
    assert "the-owners-hook" in passes(pushed.try_commit({"log.jsonl": "{\n"}))


def test_text_under_lfs_is_read_and_what_was_not_fetched_is_named(pushed):
    pushed.git("lfs", "install", "--local")
    pushed.git("lfs", "track", "*.md", "*.jsonl")
    passes(pushed.memtend("install-hooks"))
    assert "key.md:1" in refusal(pushed.try_commit({"key.md": f"{TOKEN}\n"}))
    passes(pushed.try_commit({"key.md": "In the safe\n", "log.jsonl": JSONL.of("Tapes last", "Disks fail")}))
    assert "git-lfs" in pushed.git("show", "HEAD:log.jsonl")
    assert "Disks fail" in refusal(pushed.try_commit({"log.jsonl": JSONL.of("Tapes last")}))
    assert "git lfs pull" in pushed.clone("pointers").check().why_skipped("all")


@pytest.mark.parametrize("command", ["cherry-pick", "merge"])
def test_taking_one_side_is_refused_in_a_reftable_repo(tmp_path, command):
    repo = Repo.init(tmp_path / "memory", "--ref-format=reftable")
    repo.commit({**JSONL.config(), "log.jsonl": JSONL.of("Tapes last")})
    for branch, text in (("side", "Disks fail"), ("other", "Cables fray")):
        repo.git("switch", "-c", branch, "main")
        repo.commit({"log.jsonl": JSONL.of("Tapes last", text), f"{branch}.md": "A\n"})
    passes(repo.memtend("install-hooks"))
    assert repo.without_the_merge_driver().try_git(command, "side").code == 1
    repo.git("checkout", "--ours", "log.jsonl")
    assert "Disks fail" in refusal(repo.try_commit())
    passes(repo.memtend("check", "--fix"))
    passes(repo.try_commit())


def test_a_hook_that_lefthook_may_skip_is_not_called_guarded(pushed):
    pushed.write({"lefthook.yml": "pre-commit: {skip: [merge], commands: {own: {run: 'true'}}}\n"})
    succeed("lefthook", "install", cwd=pushed.root)
    assert "pre-commit: NOT guarded" in passes(pushed.memtend("install-hooks"))
    assert "no longer run memtend: `pre-commit`" in passes(pushed.memtend("report"))
