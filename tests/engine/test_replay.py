"""`memtend replay`."""

import json

from support.fakes import TOKEN
from support.repo import Repo, passes
from support.samples import episode


def replayed(repo, *arguments):
    output = json.loads(passes(repo.memtend("replay", "--format", "json", *arguments)))
    refused = {
        each["commit"]: [finding["rule"] for finding in each["findings"]] for each in output["refused"]
    }
    return output["replayed"], refused


def test_each_fault_counts_against_the_commit_that_brought_it(repo):
    repo.commit({"a.md": "[b](b.md)\n", "b.md": "B\n", "episodes.jsonl": episode()})
    broke = repo.commit({"b.md": None})
    repo.git("switch", "--create", "side")
    leaked = repo.commit({"keys.md": f"{TOKEN}\n"}, message=f"Keep {TOKEN}")
    repo.git("switch", "main")
    lost = repo.commit({"episodes.jsonl": ""})
    repo.git("merge", "side")
    grew = repo.commit({"c.md": "One\nTwo\n"})
    before = repo.contents()

    assert replayed(repo) == (6, {broke: ["broken-reference"], leaked: ["credential"], lost: ["append-only"]})
    told = passes(repo.memtend("replay"))
    assert told.endswith(
        "Replayed 6 commits: 3 would have been refused (1 for "
        "append-only, 1 for broken-reference, 1 for credential).\n"
    )
    assert (TOKEN in told, repo.contents()) == (False, before)
    assert replayed(repo.write({".memtend.yaml": "budgets: {c.md: {lines: 1}}\n"}), "--last", "2") == (
        2,
        {grew: ["size-budget"]},
    )


def test_a_shallow_clone_does_not_blame_its_oldest_commit(repo):
    repo.commit({"a.md": "[b](b.md)\n"})
    repo.commit()
    repo.commit()
    told = passes(repo.clone("shallow", "--depth=2").memtend("replay"))
    assert ("shallow clone" in told, "Replayed 1 commit: none" in told) == (True, True)


def test_a_plain_folder_is_told_that_it_is_not_in_git(tmp_path):
    done = Repo(tmp_path).memtend("replay")
    assert (done.code, "not in a git repo" in done.text) == (2, True)


def test_it_counts_the_commits_that_the_hook_refuses_and_no_others(armed):
    rules = "rules: {loosened-config: error}\n"
    changes = [
        {".memtend.yaml": f"{rules}budgets: {{a.md: {{lines: 5}}}}\n", "a.md": "[b](b.md)\n", "b.md": "B\n"},
        {"keys.md": f"{TOKEN}\n"},
        {"keys.md": f"# Keys\n\n{TOKEN}\n", "c.md": "![](none.png)\n"},
        {"b.md": None},
        {".memtend.yaml": rules},
    ]
    by_the_hook = []
    for change in changes:
        if armed.try_commit(change).code:
            by_the_hook.append(armed.commit())
    assert (list(replayed(armed)[1]), len(by_the_hook)) == (by_the_hook, 3)
