"""`memtend doctor`."""

import json
import re
import shutil

from support.fakes import TOKEN
from support.kit import SOURCE
from support.repo import passes, refusal
from support.samples import needs_git, posix_only

from memtend.api import Memory

pytestmark = needs_git


def down(output):
    return dict(re.findall(r"(?m)^DOWN +(.*?): (.*)", output))


def set_up(repo, *arguments):
    passes(repo.memtend("init", "--agents", "claude", *SOURCE, *arguments))
    return repo


def verdicts(repo, config=""):
    """Where no new note would be checked, the slow trials of commits, merges and pushes are left out."""
    repo.write({".memtend.yaml": f"include: [only.md]\n{config}"})
    return {gate: (holds, account) for gate, holds, account in Memory(repo.root).doctor()}


@posix_only
def test_a_fresh_clone_has_every_gate_down_until_the_remedy_is_followed(repo, tmp_path):
    set_up(repo, "--folder", "memory", "--layout", "secretary")
    repo.commit({".claude/settings.json": None, "memory/old.md": f"{TOKEN}\n"})
    clone = repo.clone("clone")
    clone.git("remote", "remove", "origin")
    for name in ("pre-push", "post-commit"):
        clone.write({f".git/hooks/{name}": f"#!/bin/sh\n# Beside memtend\ntouch {tmp_path}/ran\n"})
        (clone.root / ".git/hooks" / name).chmod(0o755)
    gates = down(refusal(clone.memtend("doctor")))
    assert list(gates) == ["commit", "merge", "push", "public remote", "claude"]
    for command in {re.search("`memtend (.*?)`", account)[1] for account in gates.values()}:
        passes(clone.memtend(*command.split()))

    before = clone.contents(), clone.git("for-each-ref")
    proved = "is refused `--no-verify`, is shown what a prompt recalls, reaches the MCP server."
    assert f"claude: has its hooks, {proved}" in passes(clone.memtend("doctor"))
    assert (clone.contents(), clone.git("for-each-ref")) == before
    assert not (tmp_path / "ran").exists()


def test_each_way_to_weaken_a_gate_is_named(repo):
    set_up(repo).append(".memtend.yaml", "exclude: [logs/]\nrules: {syntax: warning}\n")
    repo.write({".git/hooks/pre-push": "#!/bin/sh\nexit 0\n"})
    repo.write({".git/hooks/pre-merge-commit": "#!/bin/sh\nmemtend hook pre-commit; exit 1\n"})
    repo.replace(".claude/settings.json", '"Bash|PowerShell"', '"Nothing"')
    gates = down(refusal(repo.memtend("doctor")))
    assert list(gates) == ["commit", "merge", "push", "config", "public remote", "claude"]
    assert gates["commit"] == "did not refuse `syntax`. Take `syntax` out of `rules` in `.memtend.yaml`."
    assert gates["merge"].startswith("refuses even a harmless change")
    assert gates["claude"].startswith("`before-shell` is never called")


def test_a_folder_outside_git_has_no_gates(folder):
    result = folder.memtend("doctor")
    assert (result.code, "Run `git init` first." in result.err) == (2, True)


def test_without_a_remote_or_a_note_to_check_nothing_is_said_to_hold(repo):
    assert verdicts(repo) == {
        "config": (False, "no new note would be checked. Widen `include` in `.memtend.yaml`."),
        "public remote": (False, "did not refuse a push to one. Run `memtend install-hooks`."),
        "your remote": (None, "there is no remote."),
        "merge driver": (None, "a plain `git pull` can conflict. Run `memtend install-hooks`."),
    }


def test_the_owners_remote_holds_only_if_it_is_private(repo, private, public):
    repo.git("remote", "add", "origin", private.url)
    assert verdicts(repo)["your remote"] == (True, "strangers cannot read it.")
    repo.git("remote", "set-url", "origin", public.url)
    holds, account = verdicts(repo)["your remote"]
    assert (holds, "is public" in account) == (False, True)


def test_memory_that_is_public_on_purpose_has_no_remote_asked(repo, host, public):
    repo.git("remote", "add", "origin", public.url)
    found = verdicts(repo, "visibility: any\n")
    assert found["public remote"] == found["your remote"] == (None, "the config has `visibility: any`.")
    assert host.requests == []


def test_a_rule_and_agent_hooks_that_are_switched_off_are_named(repo):
    settings = json.loads(set_up(repo).read(".claude/settings.json")) | {"disableAllHooks": True}
    shutil.rmtree(repo.write({".claude/settings.json": json.dumps(settings)}).root / ".git/hooks")
    found = verdicts(repo, "rules: {public-repo: 'off'}\n")
    assert found["public remote"][1].endswith("Take `public-repo` out of `rules` in `.memtend.yaml`.")
    assert found["claude"] == (False, "runs no hooks. Take `disableAllHooks` out of `.claude/settings.json`.")
