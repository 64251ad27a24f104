"""`memtend doctor`."""

import re

import pytest
from support.fakes import TOKEN
from support.kit import init
from support.repo import passes, refusal
from support.samples import needs_git, posix_only


def down(output):
    return dict(re.findall(r"(?m)^DOWN +(.*?): (.*)", output))


@pytest.fixture
def guarded(repo):
    repo.commit({"a.md": "[a](gone.md)\n"})
    passes(repo.memtend("install-hooks"))
    return repo


@posix_only
@needs_git
def test_it_changes_nothing_and_runs_none_of_the_owners_hooks(repo, tmp_path):
    for name in ("pre-push", "post-commit"):
        repo.write({f".git/hooks/{name}": f"#!/bin/sh\ntouch {tmp_path}/ran\n"})
        (repo.root / ".git/hooks" / name).chmod(0o755)
    init(repo, "--folder", "memory")
    before = repo.contents()
    assert passes(repo.memtend("doctor")).count("\nok ") == 6
    assert (repo.contents(), repo.git("for-each-ref"), (tmp_path / "ran").exists()) == (before, "", False)


def test_a_fresh_clone_has_every_gate_down_until_the_remedy_is_followed(repo):
    init(repo, "--layout", "none")
    repo.write({".codex/hooks.json": None}).commit()
    clone = repo.clone("clone")
    gates = down(refusal(clone.memtend("doctor")))
    assert list(gates) == ["commit", "merge", "push", "public remote", "codex"]
    for command in {re.search("`memtend (.*?)`", each)[1] for each in gates.values()}:
        passes(clone.memtend(*command.split()))
    passes(clone.memtend("doctor"))


def test_an_overwritten_hook_and_a_rule_that_is_off(guarded):
    guarded.write(
        {".git/hooks/pre-push": "#!/bin/sh\nexit 0\n", ".memtend.yaml": "rules: {syntax: warning}\n"}
    )
    gates = down(refusal(guarded.memtend("doctor")))
    assert gates["commit"] == "did not refuse `syntax`. Take `syntax` out of `rules` in `.memtend.yaml`."
    assert list(gates) == ["commit", "push", "public remote"]


def test_an_old_leak_does_not_fail_the_gates_and_a_public_remote_does(guarded, public):
    guarded.git("remote", "add", "origin", public.url)
    gates = down(refusal(guarded.write({"b.md": f"{TOKEN}\n"}).memtend("doctor")))
    assert (list(gates), "is public" in gates["your remote"]) == (["your remote"], True)


def test_excluded_memory_and_a_matcher_that_matches_nothing(repo):
    init(repo)
    repo.append(".memtend.yaml", "exclude: [logs/]\n").replace(
        ".claude/settings.json", '"Bash|PowerShell"', '"Nothing"'
    )
    assert list(down(refusal(repo.memtend("doctor")))) == ["config", "claude"]
