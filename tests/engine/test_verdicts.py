"""What the cache remembers of whole files never changes a result."""

import json
import os
import random
from functools import partial

import pytest
from support.samples import episode, posix_only

from memtend.api import Memory
from memtend.engine.rule import Rule
from memtend.repo.version import Version

CONFIG = """\
collections: {scoped: {files: "{project}/*.md"}, scratch: {files: t/, temporary: true}}
budgets: {"*.md": {lines: 5}}
patterns: [{id: calm, forbid: "!"}]
"""
NOTES = [f"{folder}{name}.md" for folder in ("", "p/", "q/", "t/") for name in "abc"]
LINES = [
    *("# One", "# Two", "Text", "Text", "Loud!", "[x](a.md#one)", "[x](../p/b.md#two)", "[[c]]", "[[a#One]]"),
    *("`q/b.md`", "[x](/t)", "[x](/link/a.md)", "<!-- memtend: disable-next-line calm -- why -->"),
]


@posix_only
@pytest.mark.parametrize("seed", range(3))
def test_random_edits_give_what_a_run_without_the_cache_gives(repo, seed):
    chance = random.Random(seed)
    repo.commit(
        {
            ".memtend.yaml": CONFIG,
            **dict.fromkeys(NOTES, "# One\n\n# Two\n"),
            "episodes.jsonl": episode(ref="p/a.md"),
        }
    )
    repo.commit({path: f"# One\n\n# Two\n{chance.choice(LINES[5:])}\n" for path in NOTES})
    (link := repo.root / "link").symlink_to("p")
    for _ in range(8):
        arguments = chance.choice([(), ("--staged",), ("--base", "HEAD"), ("--rev", "HEAD")])
        assert repo.check(*arguments) == repo.check(*arguments, "--no-cache")
        for path in chance.sample(NOTES, 2):
            is_deleted = (repo.root / path).exists() and chance.random() < 0.4
            repo.write({path: None if is_deleted else "\n\n".join(chance.sample(LINES, 2))})
        if chance.random() < 0.2:
            link.unlink()
            link.symlink_to(chance.choice("pqx"))
        chance.choice([repo.commit, repo.stage, dict])()


def task(name):
    fields = {"type": "task", "task_id": name, "title": "A", "description": "B", "by_whom": "j"}
    return json.dumps(fields | {"ts": "2026-05-02T09:00:00Z"}) + "\n"


def result(name):
    fields = {"from": "j", "type": "task_result", "task_id": name, "status": "done", "summary": "A"}
    return json.dumps(fields | {"evidence": "4f2a9c1"}) + "\n"


TEAM = """\
collections:
  scoped: {files: "{project}/*.md"}
  tasks: {files: "done/*.json", schema: task}
  results: {files: [results/, results.jsonl], schema: result}
"""
VERSIONS = {
    ".memtend.yaml": [TEAM, TEAM, TEAM + "roles: {vendored: q/}\n"],
    ".gitattributes": [None, "p/* linguist-vendored\n"],
    "CLAUDE.md": [None, "Text\n", "@p/imported.md\n"],
    "p/imported.md": ["@none.md\n", "A (source: external)\n"],
    "p/a.md": ["[[alias#one]]\n", "`b.md`\n", "[[b#one]]\n", "[x](../q/none.md)\n", "[[q]]\n"],
    "p/deep/b.md": [None, "# One\n", "# Two\n"],
    "p/deep/c.md": [None, "---\nname: alias\n---\n# Two\n", "# Two\n"],
    "p/SKILL.md": [None, "A skill\n"],
    "q/b.md": [None, "# One\n", "---\nname: alias\n---\n# One\n"],
    "q.md": [None, "Text\n"],
    ".gitignore": [None, "none.md\n", "*.png\n"],
    "MEMORY.md": [None, "[[a]] [[alias]]\n", "[x](q/b.md) [[dead]]\n"],
    "q/dead.md": [
        "[x](b.md#two) [[alias]]\n",
        "`q/c.md`, ![x](a.png) [x](p/deep/b.md)\n",
        "[[q/B]] [x](C.md) {\n",
    ],
    "q/c.md": [None, "# One\n", "[[a]]\n"],
    "q/none.md": [None, "# Two\n"],
    "q/log.jsonl": [None, '{"ref": "q/c.md"}\n', '{"ref": "q/c.md"}\n{"ref": "q/none.md"}\n'],
    "done/1.json": [None, task("T1")],
    "done/2.json": [task("T2"), task("T1")],
    "results/1.json": [None, result("T1"), result("T2")],
    "results.jsonl": [
        None,
        result("T2"),
        result("T2") + result("T1"),
        result("T3"),
        result("T2").encode() + b"\xff\n",
    ],
}
CALLS = [
    {},
    {},
    {"staged": True, "base": "HEAD"},
    {"base": "HEAD"},
    {"staged": True, "base": "HEAD"},
    {"rev": "HEAD"},
    {"rev": "HEAD", "base": "first"},
    {"select": ["handoff", "scope"]},
]


def agrees(repo, **call):
    cached, fresh = (Memory(repo.root, cache=each).check(**call) for each in (True, False))
    assert cached == fresh
    return [f"{each.path} {each.rule}" for each in cached.findings]


@pytest.mark.parametrize("seed", range(int(os.environ.get("MEMTEND_SEEDS", 3))))
def test_any_sequence_of_edits_gives_the_same_findings_with_and_without_it(repo, seed):
    chance = random.Random(seed)
    repo.commit({path: each for path, versions in VERSIONS.items() if (each := chance.choice(versions))})
    repo.git("tag", "first")
    amend = partial(repo.git, "commit", "--all", "--amend", "--allow-empty", "--no-edit")
    calls = chance.sample(CALLS, 1 + seed % 3)
    for _ in range(40):
        agrees(repo, **chance.choice(calls))
        path = chance.choice(list(VERSIONS))
        content = chance.choice(VERSIONS[path])
        if content is not None or (repo.root / path).exists():
            repo.write({path: content})
        chance.choice([repo.commit, repo.stage, dict, dict, amend, partial(repo.git, "reset", "--hard")])()


@pytest.mark.parametrize(
    ("before", "change", "found"),
    [
        (
            {"done/1.json": task("T1"), "results/1.json": result("T1")},
            {"results/1.json": None},
            "done/1.json handoff",
        ),
        (
            {"done/1.json": task("T1"), "results.jsonl": result("T1")},
            {"results.jsonl": result("T2")},
            "done/1.json handoff",
        ),
        (
            {"p/a.md": "[[b#one]]\n", "q/b.md": "# One\n"},
            {"p/deep/b.md": "# Two\n"},
            "p/a.md broken-reference",
        ),
        (
            {"a.md": "[[alias#one]]\n", "q/long.md": "---\nname: alias\n---\n# One\n"},
            {"c.md": "---\nname: alias\n---\n"},
            "a.md broken-reference",
        ),
        ({"p/a.md": "@none.md\n"}, {"CLAUDE.md": "@p/a.md\n"}, "p/a.md broken-reference"),
        (
            {"p/deep/a.md": "[x](none.md)\n", "p/SKILL.md": "A\n"},
            {"p/SKILL.md": None},
            "p/deep/a.md broken-reference",
        ),
    ],
    ids=["result deleted", "result replaced", "nearer name", "nearer alias", "imported", "role"],
)
def test_a_clean_file_is_judged_again_when_another_changes_its_verdict(repo, before, change, found):
    repo.commit({".memtend.yaml": TEAM, **before})
    assert found not in agrees(repo)
    repo.commit(change)
    assert found in agrees(repo, base="HEAD")


def test_a_clean_file_is_passed_over_unless_its_rule_looked_further(repo, monkeypatch):
    judged = []

    def judge(file):
        judged.append(file.path)
        if file.path == "curious.md":
            assert file.check.version.files
        return []

    monkeypatch.setattr(
        "memtend.api.RULES", [Rule("spy", "error", "", lambda check: check.in_each_file(judge))]
    )
    repo.commit(dict.fromkeys(["curious.md", "edited.md", "quiet.md"], "A\n"))
    Memory(repo.root).check()
    Memory(repo.write({"edited.md": "B\n"}).root).check()
    assert judged == ["curious.md", "edited.md", "quiet.md", "curious.md", "edited.md"]


def test_old_findings_are_counted_without_opening_their_files(repo, monkeypatch):
    repo.commit({"notes/old.md": "[a](gone.md) and [[nobody]]\n", "notes/other.md": "A\n"})
    assert repo.gate().brief == [
        "notes/old.md:1 error broken-reference",
        "notes/old.md:1 note broken-reference",
    ]
    opened, content = [], Version.content
    monkeypatch.setattr(Version, "content", lambda self, path: opened.append(path) or content(self, path))
    repo.commit({"notes/other.md": "A\n\nB\n"})
    report = repo.gate({"notes/new.md": "C\n"})
    assert (len(report.findings), report.new, set(opened)) == (2, [], {"notes/other.md", "notes/new.md"})


@pytest.mark.parametrize(
    "files", [{"a.png": "unstaged"}, {".git/info/exclude": "*.png\n"}], ids=["disk", "exclude"]
)
def test_what_explains_a_dead_link_outside_git_is_looked_at_again(repo, files):
    repo.commit({"a.md": "![a](a.png)\n"})
    before = repo.check("--staged")
    assert before != repo.write(files).check("--staged") == repo.check("--staged", "--no-cache")
