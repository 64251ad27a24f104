"""Which files each agent loads, and through which imports."""

import json

import pytest
from support.repo import passes


def loaded(repo):
    startups = json.loads(passes(repo.memtend("budget", "--format", "json")))["startup"]
    return {each["agent"]: " ".join(file["path"] for file in each["files"]) for each in startups}


def findings(repo):
    return repo.check("--select", "load-limit").findings


def test_each_agents_files_in_order(repo):
    plain = [
        *(
            "CLAUDE.md",
            "CLAUDE.local.md",
            ".claude/CLAUDE.md",
            "AGENTS.md",
            "GEMINI.md",
            "SOUL.md",
            "USER.md",
        ),
        *("MEMORY.md", "TOOLS.md", "HERMES.md", ".cursor/rules/plain.md", ".github/copilot-instructions.md"),
        *(
            ".github/instructions/a.instructions.md",
            ".clinerules/a.txt",
            ".clinerules/hooks/a.md",
            ".cursorrules",
        ),
        "sub/CLAUDE.md",
    ]
    files = {path: f"In {path}\n" for path in plain} | {
        ".memtend.yaml": (
            "agents: [claude, codex, gemini, openclaw, hermes, cursor, copilot, cline, windsurf]\n"
        ),
        ".windsurf/rules/on.md": "---\ntrigger: always_on\n---\nW\n",
        ".windsurf/rules/lazy.md": "---\ntrigger: glob\n---\nW\n",
        ".gemini/settings.json": '// Shared\n{"context": {"fileName": ["AGENTS.md"]}}',
        ".claude/rules/always.md": "---\nglobs: '*.md'\n---\nA\n",
        ".claude/rules/lazy.md": "---\r\npaths:\r\n  - src/**\r\n---\r\nB\r\n",
        ".clinerules/lazy.md": "---\npaths: [a]\n---\nC\n",
        ".cursor/rules/always.mdc": "---\nglobs: *.ts\nalwaysApply: true\n---\nD\n",
        ".cursor/rules/lazy.mdc": "---\nalwaysApply: false\n---\nalwaysApply: true\n",
    }
    assert loaded(repo.write(files)) == {
        "claude": "CLAUDE.md .claude/CLAUDE.md .claude/rules/always.md CLAUDE.local.md",
        "codex": "AGENTS.md",
        "gemini": "GEMINI.md AGENTS.md",
        "openclaw": "AGENTS.md SOUL.md USER.md MEMORY.md",
        "hermes": "HERMES.md",
        "cursor": ".cursor/rules/always.mdc AGENTS.md CLAUDE.md",
        "copilot": "AGENTS.md CLAUDE.md GEMINI.md .claude/CLAUDE.md .github/copilot-instructions.md"
        " .claude/rules/always.md",
        "windsurf": "AGENTS.md .windsurf/rules/on.md",
        "cline": "AGENTS.md .clinerules/a.txt .cursorrules",
    }
    assert [each.path for each in findings(repo) if "`.mdc`" in each.message] == [".cursor/rules/plain.md"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"AGENTS.md": "A\n", "CLAUDE.md": "\n"}, {"claude": "AGENTS.md", "codex": "AGENTS.md"}),
        (
            {"AGENTS.md": "A\n", "SOUL.md": "S\n", "MEMORY.md": "M\n"},
            {"openclaw": "AGENTS.md SOUL.md MEMORY.md"},
        ),
        ({"SOUL.md": "S\n", "memories/MEMORY.md": "M\n"}, {"hermes": "SOUL.md memories/MEMORY.md"}),
        ({"memory/MEMORY.md": "@a.md\n", "memory/a.md": "A\n"}, {"claude": "memory/MEMORY.md"}),
        (
            {".codex/config.toml": "project_doc_fallback_filenames = ['TEAM.md']\n", "TEAM.md": "T\n"},
            {"codex": "TEAM.md"},
        ),
        (
            {"AGENTS.md": "A\n", "HEARTBEAT.md": "H\n", "MEMORY.md": "M\n"},
            {"openclaw": "AGENTS.md MEMORY.md"},
        ),
        (
            {".gemini/settings.json": '{"context": {"fileName": "docs/a.md"}}', "docs/a.md": "A\n"},
            {"gemini": "docs/a.md"},
        ),
        ({"README.md": "R\n"}, {}),
    ],
)
def test_without_a_config_the_files_tell_the_agents(repo, files, expected):
    assert loaded(repo.write(files)) == expected


IMPORTS = {
    "@{}.md": "claude gemini copilot",
    "- See @./{}.md now": "claude gemini copilot",
    "~~Old: @{}.md ~~": "claude gemini copilot",
    "Read @{}.md.": "claude copilot",
    "**@{}.md**": "claude copilot",
    "@{}.md#part": "claude copilot",
    "<!-- @{}.md -->": "gemini copilot",
    "<rules>\n@{}.md\n</rules>": "gemini copilot",
    "<rules>\n\n@{}.md\n\n</rules>": "claude gemini copilot",
    "@{}.jsonl": "gemini copilot",
    "@{}.txt": "claude gemini copilot",
    "@{}": "claude gemini copilot",
    "@나{}.md": "copilot",
    "@./나{}.md": "claude gemini copilot",
    "@2{}.md": "claude copilot",
    "@{}\\ b.md": "claude copilot",
    "(@{}.md)": "",
    "詳細は@{}.md": "",
    "@{}.md。": "",
    "Text\n<details>\n@{}.md\n</details>": "gemini copilot",
    "me@{}.md": "",
    "`cat @{}.md `": "",
    "```\n@{}.md\n```": "",
}


def test_each_agents_import_syntax(repo):
    targets = {}
    for number, written in enumerate(IMPORTS):
        stem = f"{'나' if '나' in written else '2' if '@2' in written else ''}n{number}"
        suffix = next((each for each in (" b.md", ".md", ".jsonl", ".txt") if each in written), "")
        targets[written] = stem + suffix
    text = "\n\n".join(written.format(f"n{number}") for number, written in enumerate(IMPORTS))
    config = {
        ".memtend.yaml": "agents: [claude, gemini, copilot, codex]\n",
        "CLAUDE.md": "@AGENTS.md\n",
        "GEMINI.md": "@AGENTS.md\n\n",
    }
    repo.write({**config, "AGENTS.md": text, **{path: f'"{path}"\n' for path in targets.values()}})
    by_agent = {agent: f"{paths} " for agent, paths in loaded(repo).items()}
    assert {
        written: " ".join(agent for agent, paths in by_agent.items() if f" {path} " in paths)
        for written, path in targets.items()
    } == IMPORTS

    told = {(each.message.split()[0], each.message.split("`")[1], each.severity) for each in findings(repo)}
    assert {(path, severity) for agent, path, severity in told if agent == "Claude"} == {
        (targets["@{}.jsonl"], "error"),
        (targets["@나{}.md"], "error"),
        (targets["<rules>\n@{}.md\n</rules>"], "warning"),
        (targets["Text\n<details>\n@{}.md\n</details>"], "warning"),
        (targets["詳細は@{}.md"], "warning"),
    }
    assert ("Gemini", targets["Read @{}.md."], "error") in told
    assert {agent for agent, _, _ in told} == {"Claude", "Gemini", "Copilot"}


@pytest.mark.parametrize(("entry", "hops"), [("CLAUDE.md", 4), ("GEMINI.md", 5)])
def test_an_import_that_is_too_deep_is_an_error_unless_it_loads_another_way(repo, entry, hops):
    chain = {f"notes/n{number}.md": f"Text\n@n{number + 1}.md @n1.md\n" for number in range(1, hops + 1)}
    repo.write({entry: "@notes/n1.md\n", **chain})
    assert findings(repo) == []
    (finding,) = findings(repo.write({f"notes/n{hops + 1}.md": "Lost\n"}))
    assert (finding.severity, finding.path, finding.line) == ("error", f"notes/n{hops}.md", 2)
    assert findings(repo.append(entry, f"@notes/n{hops + 1}.md\n")) == []
