"""A gate judges the changed files and what points at them, and finds all that a whole check finds.

`MEMTEND_SEEDS=100` makes it a long run.
"""

import json
import os
import random

import pytest
from support.fakes import TOKEN
from support.samples import posix_only

from memtend.api import Memory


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
    "q/quiet.md": ["<!-- memtend: disable-next-line broken-reference -- why -->\n[x](none.md)\n", "Text\n"],
    "q/keys.md": [None, f"{TOKEN}\n", f"# Keys\n\n{TOKEN}\n"],
    "p/CLAUDE.md": [None, "Text\n"],
    "p/deep/loose.md": ["[x](a.md) [y](deep/c.md)\n", "[x](/p/deep)\n"],
    ".gitignore": [None, "none.md\n", "*.png\n"],
    "MEMORY.md": [None, "[[a]] [[alias]]\n", "[x](q/b.md) [[dead]]\n"],
    "q/dead.md": [
        "[x](b.md#two) [[alias]]\n",
        "`q/c.md`, ![x](a.png) [x](p/deep/b.md)\n",
        "[[q/B]] [x](C.md) {\n",
    ],
    "q/c.md": [None, "# One\n", "[[a]]\n"],
    "q/none.md": [None, "# Two\n"],
    "q/log.jsonl": [
        None,
        '{"ref": "q/c.md"}\n{"a": 1,}\n',
        '{"ref": "q/c.md"}\n{"a": 1,}\n{"b": 1,}\n',
        '{"ref": "q/c.md"}\n',
        '{"ref": "q/c.md"}\n{"ref": "q/none.md"}\n',
    ],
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


def judged(repo):
    """Return what the gate and a whole check say of the working tree: the new findings and the leaks."""
    with Memory(repo.root).checker() as checker:
        snapshot, head = checker.workspace.worktree(), checker.workspace.commit("HEAD")
        results = [checker.check(snapshot, [head], whole=whole) for whole in (False, True)]
    return [[each for each in result.findings if each.new or each.is_leak] for result in results]


@pytest.mark.parametrize("seed", range(int(os.environ.get("MEMTEND_SEEDS", 1))))
def test_any_sequence_of_edits(repo, seed):
    chance, found = random.Random(seed), []
    repo.commit({path: each for path, versions in VERSIONS.items() if (each := chance.choice(versions))})
    for _ in range(30):
        for path in chance.sample(list(VERSIONS), chance.choice([1, 1, 3])):
            content = chance.choice(VERSIONS[path])
            if content is not None or (repo.root / path).exists():
                repo.write({path: content})
        at_the_gate, in_the_whole = judged(repo)
        assert at_the_gate == in_the_whole, repo.git("status", "--short")
        found += at_the_gate
        repo.commit()
    assert found


@pytest.mark.parametrize(
    ("before", "change", "found"),
    [
        ({"done/1.json": task("T1"), "results/1.json": result("T1")}, {"results/1.json": None}, "handoff"),
        (
            {"done/1.json": task("T1"), "results.jsonl": result("T1")},
            {"results.jsonl": result("T2")},
            "handoff",
        ),
        ({"p/a.md": "[[b#one]]\n", "q/b.md": "# One\n"}, {"p/deep/b.md": "# Two\n"}, "broken-reference"),
        (
            {"a.md": "[[alias#one]]\n", "q/long.md": "---\nname: alias\n---\n# One\n"},
            {"c.md": "---\nname: alias\n---\n"},
            "broken-reference",
        ),
        ({"p/a.md": "@none.md\n"}, {"CLAUDE.md": "@p/a.md\n"}, "broken-reference"),
        ({"p/deep/a.md": "[x](none.md)\n", "p/SKILL.md": "A\n"}, {"p/SKILL.md": None}, "broken-reference"),
        (
            {"a.md": "A\n", "b.md": "[a](a.md)\n", "MEMORY.md": "[b](b.md)\n"},
            {"b.md": "B\n"},
            "unindexed-note",
        ),
    ],
    ids=["result deleted", "result replaced", "nearer name", "nearer alias", "imported", "role", "orphan"],
)
def test_a_file_is_judged_when_a_change_to_another_breaks_it(repo, before, change, found):
    repo.commit({".memtend.yaml": TEAM, **before})
    assert (next(iter(before)), found) in [(each.path, each.rule) for each in judged(repo.write(change))[0]]


@posix_only
def test_a_link_through_a_symlink_breaks_with_the_symlink_or_its_target(repo):
    repo.write({"p/a.md": "# One\n", "b.md": "[x](alias.md#one)\n"})
    (repo.root / "alias.md").symlink_to("p/a.md")
    repo.commit()
    assert [each.path for each in judged(repo.write({"p/a.md": "# Two\n"}))[0]] == ["b.md"]
    repo.git("checkout", ".")
    assert [each.path for each in judged(repo.write({"alias.md": None}))[0]] == ["b.md"]


def test_it_opens_no_file_that_the_change_leaves_alone(repo, monkeypatch):
    repo.commit({f"notes/{number}.md": f"# {number}\n\n[x](0.md) [dead](none.md)\n" for number in range(20)})
    judged(repo.write({"notes/new.md": "# New\n"}))
    repo.append("notes/7.md", "\nMore.\n")
    with Memory(repo.root).checker() as checker:
        snapshot, opened = checker.workspace.worktree(), set()
        read = snapshot.read
        monkeypatch.setattr(snapshot, "read", lambda path: opened.add(path) or read(path))
        checker.check(snapshot, [checker.workspace.commit("HEAD")])
    assert opened == {"notes/7.md", "notes/new.md"}
