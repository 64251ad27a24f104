"""References in entries that may not be edited."""

import pytest
from support.samples import body, episode

SEALED = {
    "episodes": ({}, "episodes.jsonl", lambda name, target: episode(name, ref=target)),
    "append-only": (
        {".memtend.yaml": "collections: {facts: {files: facts.md, entry: item, append_only: true}}\n"},
        "facts.md",
        lambda name, target: f"- {name}: [it]({target})\n",
    ),
    "archive": ({}, "archive/facts.md", lambda name, target: f"- {name}: [it](../{target})\n"),
}


@pytest.fixture(params=SEALED)
def log(request, repo):
    config, path, entry = SEALED[request.param]
    repo.commit({**config, "a.md": body("a"), path: entry("first", "a.md")})

    def add(name, target):
        return repo.append(path, entry(name, target))

    return add


def outcome(report):
    return report.code, [(each.line, each.severity) for each in report.findings if each.rule != "lost-memory"]


def test_an_old_entry_may_cite_a_file_that_has_since_gone_and_a_new_one_may_not(repo, log):
    assert outcome(repo.gate({"a.md": None})) == (0, [])
    repo.commit()
    assert outcome(log("second", "a.md").gate()) == (1, [(2, "error")])


def test_an_entry_whose_target_never_existed_blocks_and_later_warns(repo, log):
    assert outcome(log("second", "none.md").gate()) == (1, [(2, "error")])
    repo.commit()
    assert outcome(repo.check()) == (0, [(2, "warning")])


def test_an_entry_that_the_base_lacks_passes_if_its_target_was_there_when_it_was_written(repo, log):
    base = repo.commit({"b.md": body("b")})
    log("second", "b.md").commit()
    repo.move("b.md", "c.md").commit()
    assert outcome(repo.check("--rev", "HEAD", "--base", base)) == (0, [])
    log("third", "b.md").commit()
    assert outcome(repo.check("--rev", "HEAD", "--base", base)) == (1, [(3, "error")])


def test_a_read_only_note_is_a_log_too(repo):
    config = "collections: {charter: {files: CHARTER.md, read_only: true}}\n"
    repo.commit({".memtend.yaml": config, "a.md": body("a"), "CHARTER.md": "[it](a.md)\n[it](none.md)\n"})
    repo.move("a.md", "b.md")
    assert outcome(repo.check("--fix")) == (0, [(2, "warning")])
    assert repo.read("CHARTER.md") == "[it](a.md)\n[it](none.md)\n"
