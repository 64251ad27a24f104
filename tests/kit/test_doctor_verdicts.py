"""What `memtend doctor` says of remotes, workflows and agents."""

import json
import shutil

import pytest
from support.kit import SOURCE
from support.repo import passes
from support.samples import needs_git

from memtend.api import Memory

# Where no new note would be checked, the slow trials of commits, merges and pushes are left out.
NO_TRIALS = "include: [only.md]\n"


def verdicts(repo, config=""):
    repo.write({".memtend.yaml": NO_TRIALS + config})
    return {gate: (holds, account) for gate, holds, account in Memory(repo.root).doctor()}


def set_up(repo, *arguments):
    passes(repo.memtend("init", "--layout", "none", "--agents", "claude", *SOURCE, *arguments))
    shutil.rmtree(repo.root / ".git/hooks")
    return repo


def test_a_folder_outside_git_has_no_gates(folder):
    result = folder.memtend("doctor")
    assert (result.code, "Run `git init` first." in result.err) == (2, True)


@needs_git
def test_without_a_remote_or_a_note_to_check_nothing_is_said_to_hold(repo):
    assert verdicts(repo) == {
        "config": (False, "no new note would be checked. Widen `include` in `.memtend.yaml`."),
        "public remote": (False, "did not refuse a push to one. Run `memtend install-hooks`."),
        "your remote": (None, "there is no remote."),
    }


def test_a_private_remote_holds(repo, private):
    repo.git("remote", "add", "origin", private.url)
    assert verdicts(repo)["your remote"] == (True, "strangers cannot read it.")


def test_memory_that_is_public_on_purpose_has_no_remote_asked(repo, host, public):
    repo.git("remote", "add", "origin", public.url)
    found = verdicts(repo, "visibility: any\n")
    assert found["public remote"] == found["your remote"] == (None, "the config has `visibility: any`.")
    assert host.requests == []


@needs_git
def test_a_public_repo_rule_that_is_off_is_named_as_the_cause(repo):
    assert verdicts(repo, "rules: {public-repo: 'off'}\n")["public remote"] == (
        False,
        "did not refuse a push to one. Take `public-repo` out of `rules` in `.memtend.yaml`.",
    )


@pytest.mark.parametrize(
    ("source", "account"),
    [
        (SOURCE[1], "only GitHub can run them. Look at the repo's Actions tab."),
        (
            "https://nas.lan/memtend.git",
            "GitHub cannot reach https://nas.lan/memtend.git. "
            "Run `memtend upgrade --source URL --rev COMMIT`.",
        ),
    ],
    ids=["github", "home network"],
)
def test_workflows_are_not_tried_but_their_source_is_judged(repo, source, account):
    set_up(repo, "--actions", "--source", source).write({".claude/settings.json": None})
    assert verdicts(repo)["workflows"] == (None, account)


def test_a_deleted_workflow_and_agent_hooks_that_are_switched_off_are_named(repo):
    settings = json.loads(set_up(repo, "--actions").read(".claude/settings.json")) | {"disableAllHooks": True}
    repo.write({".claude/settings.json": json.dumps(settings), ".github/workflows/memtend-patrol.yml": None})
    found = verdicts(repo)
    assert found["workflows"] == (
        None,
        "`.github/workflows/memtend-patrol.yml` was deleted. `git log -- .github` shows when.",
    )
    assert found["claude"] == (False, "runs no hooks. Take `disableAllHooks` out of `.claude/settings.json`.")
