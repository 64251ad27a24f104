"""The agents that memtend knows only from their documentation, and which `MEMORY.md` is Claude's."""

import json

import pytest
from support.repo import passes

LONG = "- A line\n" * 250
LOADS = {
    "antigravity": (
        {
            ".agents/rules/a.md": "@[more](../../more.md)\n",
            ".agents/rules/b.md": "---\ntrigger: glob\n---\nB\n",
        },
        {"AGENTS.md", "GEMINI.md", ".agents/rules/a.md", "more.md"},
    ),
    "kiro": (
        {
            ".kiro/steering/a.md": "#[[file:more.md]]\n",
            ".kiro/steering/b.md": "---\ninclusion: manual\n---\nB\n",
        },
        {"AGENTS.md", ".kiro/steering/a.md", "more.md"},
    ),
    "opencode": ({"opencode.json": '{"instructions": ["m*.md"]}'}, {"AGENTS.md", "more.md"}),
    "zed": ({".rules": "R\n"}, {".rules"}),
    "letta": ({".memfs.config.json": "{}", "deep/a.md": "A\n"}, {"AGENTS.md", "GEMINI.md", "more.md"}),
    "serena": ({".serena/memories/a.md": "A\n"}, set()),
    "windsurf": (
        {".devin/rules/a.md": "---\ntrigger: always_on\n---\nA\n", ".windsurfrules": "W\n"},
        {"AGENTS.md", ".windsurfrules", ".devin/rules/a.md"},
    ),
    "copilot": (
        {".github/copilot-instructions.md": "C\n", ".claude/rules/a.md": "A\n"},
        {"AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md", ".claude/rules/a.md"},
    ),
}


@pytest.mark.parametrize("agent", LOADS)
def test_it_is_known_by_its_files_and_loads_these(repo, agent):
    files, expected = LOADS[agent]
    repo.write({path: f"In {path}\n" for path in ("AGENTS.md", "GEMINI.md", "more.md")} | files)
    startups = json.loads(passes(repo.memtend("budget", "--format", "json")))["startup"]
    assert [{file["path"] for file in each["files"]} for each in startups if each["agent"] == agent] == [
        expected
    ]


@pytest.mark.parametrize(
    ("path", "size", "others"),
    [
        (".agents/rules/a.md", 24_000, {}),
        (".devin/rules/a.md", 12_000, {}),
        (".serena/memories/a.md", 150_000, {}),
        ("persona.md", 20_000, {".memfs.config.json": "{}"}),
    ],
)
def test_one_past_its_limit_is_reported(repo, path, size, others):
    head = "---\ntrigger: always_on\n---\n"
    for extra, expected in ((0, []), (1, [path])):
        repo.write({path: head + "a" * (size + extra - len(head)), **others})
        found = repo.check("--select", "load-limit").findings
        assert [each.path for each in found if "is near" not in each.message] == expected


def test_serenas_memories_name_each_other(repo):
    repo.write({".serena/memories/a.md": "See `mem:a`, `mem:global/b`,\nand `mem:topic/gone`.\n"})
    assert [(each.rule, each.line) for each in repo.check().findings] == [("broken-reference", 2)]


@pytest.mark.parametrize(
    ("files", "is_an_index"),
    [
        ({"docs/MEMORY.md": LONG}, False),
        ({".claude/agent-memory/tester/MEMORY.md": LONG}, True),
        ({"docs/MEMORY.md": LONG, ".claude/settings.json": '{"autoMemoryDirectory": "~/me/docs"}'}, True),
        ({"docs/MEMORY.md": f"- [A](a.md)\n{LONG}", "docs/a.md": "---\ntype: user\n---\nA\n"}, True),
    ],
)
def test_only_claudes_own_index_is_held_to_its_limit(repo, files, is_an_index):
    assert repo.write(files).check("--select", "load-limit").code == is_an_index
