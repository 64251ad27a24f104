"""Each agent's limits, at their boundaries."""

import json

import pytest
from support.repo import passes
from support.samples import as_windows_saves, posix_only

HANGUL = "가" * 12_000


def lines(count, width=9, character="a"):
    """Each line takes `width` + 1 characters."""
    return f"{character * width}\n" * count


def found(repo, *arguments):
    return repo.check("--select", "load-limit", *arguments)


def errors(repo):
    return [f"{each.path}:{each.line}" for each in found(repo).findings if each.severity == "error"]


def startup(repo, agent):
    return json.loads(passes(repo.memtend("budget", "--agent", agent, "--format", "json")))["startup"][0]


SOUL = {"SOUL.md": "Kind\n"}
BOUNDARIES = {
    "claude index, lines": ({}, "MEMORY.md", lines(200), "b\n", (201, 201)),
    "claude index, UTF-16": ({}, "MEMORY.md", lines(99, 249) + "😀" * 125, "b", (100, 100)),
    "claude index, one line": ({}, "notes/memory/MEMORY.md", "가" * 25_000, "가", (1, 1)),
    "claude file": ({}, "CLAUDE.md", lines(4, 2**20 - 1), "b", (1, 5)),
    "codex": ({}, "AGENTS.md", lines(3276) + "가나\n" + "b", "b\nc\n", (3278, 3279)),
    "openclaw file": ({}, "SOUL.md", lines(2000)[:-1] + "b", "b", (1493, 1503)),
    "openclaw AGENTS.md": (SOUL, "AGENTS.md", lines(2000)[:-1] + "b", "b", (901, 1701)),
    "openclaw USER.md": (SOUL, "USER.md", lines(400)[:-1] + "b", "b", (293, 303)),
    "hermes": ({}, ".hermes.md", lines(2000, character="😀")[:-1] + "b", "b", (1401, 1601)),
}


@pytest.mark.parametrize("case", BOUNDARIES)
def test_at_a_limit_nothing_is_lost_and_one_past_it_is_an_error_at_the_first_lost_line(repo, case):
    others, path, fitting, excess, (first, last) = BOUNDARIES[case]
    at_the_limit = found(repo.write({**others, path: fitting}))
    assert (at_the_limit.code, at_the_limit.only.severity) == (0, "warning")
    finding = found(repo.write({path: fitting + excess})).only
    assert (finding.severity, finding.path, finding.line) == ("error", path, first)
    assert (
        f"does not load {f'line {first}' if first == last else f'lines {first} to {last}'}:"
        in finding.message
    )


def test_the_warning_starts_at_90_percent(repo):
    repo.write({"a/memory/MEMORY.md": lines(179), "b/memory/MEMORY.md": lines(180)})
    assert found(repo).brief == ["b/memory/MEMORY.md:1 warning load-limit"]


def test_hangul_fits_claudes_index_and_not_codexs_bytes(repo):
    assert found(repo.write({"MEMORY.md": HANGUL, "AGENTS.md": HANGUL})).brief == [
        "AGENTS.md:1 error load-limit"
    ]


def test_claude_counts_neither_front_matter_nor_block_comments_nor_outer_space(repo):
    head = "---\nname: index\n---\n\n<!-- one\ntwo -->\n"
    index = head + lines(100) + "<!-- three -->\n\n```\n<!-- code -->\n```\nb <!-- inline -->\n" + lines(96)
    files = {
        "a/memory/MEMORY.md": index + "\n\n",
        "b/memory/MEMORY.md": index + "c\nd\n",
        "c/memory/MEMORY.md": as_windows_saves(index + "c\n"),
    }
    assert errors(repo.write(files)) == ["b/memory/MEMORY.md:209", "c/memory/MEMORY.md:209"]


def test_which_memory_files_are_claudes_index(repo):
    long = lines(201)
    files = dict.fromkeys(
        [
            "imported/memory/MEMORY.md",
            "bot/memory/MEMORY.md",
            "archive/memory/MEMORY.md",
            "vendor/memory/MEMORY.md",
            "a/memory/MEMORY.md",
        ],
        long,
    )
    repo.write(
        {
            **files,
            "bot/memory/SOUL.md": "Kind\n",
            "CLAUDE.md": "@imported/memory/MEMORY.md\n",
            ".memtend.yaml": "exclude: vendor/\n",
        }
    )
    assert errors(repo) == ["a/memory/MEMORY.md:201"]


def test_codexs_limit_is_spent_from_the_root_down(repo):
    repo.write(
        {
            "AGENTS.md": lines(2000),
            "a/AGENTS.md": lines(1300),
            "a/b/AGENTS.md": "B\n",
            "c/AGENTS.md": lines(500),
        }
    )
    assert errors(repo) == ["a/AGENTS.md:1277", "a/b/AGENTS.md:1"]
    assert errors(repo.write({".codex/config.toml": "project_doc_max_bytes = 65_536 # raised\n"})) == []


def test_openclaws_total_is_spent_in_load_order(repo):
    repo.write(
        dict.fromkeys(["AGENTS.md", "SOUL.md", "IDENTITY.md"], "a" * 15_000) | {"MEMORY.md": "a" * 15_000}
    )
    assert errors(repo) == []
    assert errors(repo.write({"USER.md": "b"})) == ["MEMORY.md:1"]
    repo.write({"USER.md": None, "BOOTSTRAP.md": "a" * 14_937, "MEMORY.md": "b\n"})
    assert errors(repo) == ["MEMORY.md:1"]
    assert errors(repo.write({"BOOTSTRAP.md": "a" * 14_936})) == []


def test_hermes_own_memory_is_never_cut_but_can_be_full(repo):
    report = found(repo.write({**SOUL, "memories/MEMORY.md": "a" * 2201, "memories/USER.md": "a" * 1375}))
    assert [(each.severity, each.message.partition(":")[0]) for each in report.findings] == [
        ("warning", "Hermes can add nothing to this file"),
        ("warning", "Hermes is near its limit for this file"),
    ]


def test_hermes_drops_a_file_for_a_comment_or_a_joiner(repo):
    for text, places in (
        ("<!-- lint: ignore X1 -->", ["HERMES.md:2"]),
        ("👩\u200d💻", ["HERMES.md:2"]),
        ("<!-- disable -->", []),
    ):
        assert errors(repo.write({"HERMES.md": f"\ufeffRules\n{text}\n"})) == places


def test_it_speaks_only_of_agents_in_use_and_the_config_overrides_a_limit(repo):
    repo.write({"AGENTS.md": lines(2500), "MEMORY.md": lines(201)})
    for config, places in (
        ("agents: [codex]", []),
        ("agents: [hermes, claude]", ["AGENTS.md:1401", "MEMORY.md:201"]),
        ("limits: {claude: {index_lines: 300}, codex: {total_bytes: 100}}", ["AGENTS.md:11"]),
    ):
        assert errors(repo.write({".memtend.yaml": config})) == places
    result = repo.write({".memtend.yaml": "limits: {claude: {index_line: 3}}"}).memtend("check")
    assert (result.code, "`index_lines`" in result.err) == (2, True)


def test_with_a_base_a_cut_blocks_only_if_it_grew(repo):
    repo.commit({"MEMORY.md": lines(210)})
    assert [repo.gate({"MEMORY.md": lines(count, 20)}).code for count in (209, 210, 211)] == [0, 0, 1]


def test_an_empty_override_is_an_error_and_a_real_one_is_not(repo):
    assert errors(repo.write({"AGENTS.md": "Rules\n", "AGENTS.override.md": "\n"})) == [
        "AGENTS.override.md:1"
    ]
    assert errors(repo.write({"AGENTS.override.md": "Other rules\n"})) == []
    assert startup(repo, "codex")["not_loaded"] == [
        {"path": "AGENTS.md", "why": "`AGENTS.override.md` is loaded in its place"}
    ]


@posix_only
def test_a_symlinked_entry_file_is_reported_once_at_the_real_file(repo):
    repo.write({"docs/rules.md": HANGUL})
    for name in ("AGENTS.md", "CLAUDE.md"):
        (repo.root / name).symlink_to("docs/rules.md")
    assert found(repo).brief == ["docs/rules.md:1 error load-limit"]


def test_the_budget_shows_why_each_file_loads_and_what_is_lost(repo):
    repo.write(
        {
            "CLAUDE.md": "# Rules\n@me.md\nBe brief.\n",
            "me.md": HANGUL,
            "MEMORY.md": lines(203),
            "AGENTS.md": "A\n",
        }
    )
    assert [" ".join(line.split()) for line in repo.memtend("budget", "--agent", "claude").out.splitlines()][
        1:-1
    ] == [
        "12,515 tokens claude at start-up",
        "7 tokens CLAUDE.md (entry file)",
        "12,000 tokens me.md (imported at `CLAUDE.md:2`)",
        "508 tokens MEMORY.md (auto-memory index)",
        "203 200 lines 101% index_lines (over)",
        "2,029 25,000 UTF-16 units 8% index_characters",
        "lost: lines 201 to 203",
        "not loaded: AGENTS.md (`CLAUDE.md` is loaded in its place)",
    ]
    assert [each["lost"] for each in startup(repo, "claude")["files"]] == [
        None,
        None,
        {"first": 201, "last": 203},
    ]
    report = repo.write({".memtend.yaml": "startup: {tokens: 12000}\n"}).check("--select", "size-budget")
    assert report.only.message.startswith("claude's start-up reading has 12,515 tokens")


def test_a_workspace_or_a_home_below_the_root_has_its_own_agents_limits(repo):
    files = {
        "a/SOUL.md": "Kind\n",
        "a/MEMORY.md": lines(2100),
        "b/SOUL.md": "Kind\n",
        "b/memories/MEMORY.md": lines(300),
    }
    assert [each.message.split()[0] for each in found(repo.write(files)).findings] == ["OpenClaw", "Hermes"]


@posix_only
def test_rules_in_a_symlinked_folder_are_loaded(repo):
    repo.write({"rules/a.md": "Text\n", ".claude/settings.json": "{}"})
    (repo.root / ".claude/rules").symlink_to("../rules")
    assert [each["path"] for each in startup(repo, "claude")["files"]] == ["rules/a.md"]


@pytest.mark.parametrize(
    ("settings", "is_raised"),
    [
        ('notes = """\n[not a table]\n"""\n"project_doc_max_bytes" = 0x10000\n', True),
        ("[profiles.a]\nproject_doc_max_bytes = 65536\n", False),
        ('notes = """\nproject_doc_max_bytes = 65536\n"""\n', False),
        ("project_doc_max_bytes = 65536\nbroken\n", False),
    ],
)
def test_codexs_settings_are_read_as_toml(repo, settings, is_raised):
    assert (
        errors(repo.write({"AGENTS.md": "Rule\n" * 8000, ".codex/config.toml": settings})) == []
    ) == is_raised


def test_codexs_settings_that_do_not_parse_are_reported(repo):
    repo.write({"AGENTS.md": "Rule\n", ".codex/config.toml": "project_doc_max_bytes = 1\nbroken\n"})
    assert "not valid TOML" in repo.check().only.message


def test_hermes_filling_its_memory_is_routine_at_a_gate(repo):
    repo.commit({".memtend.yaml": "agents: [hermes]\n", "SOUL.md": "Kind\n", "memories/USER.md": "a"})
    assert repo.gate({"memories/USER.md": "a" * 1370}).only.severity == "note"


def test_no_agent_loads_a_backup(repo):
    assert errors(repo.write({"memory/backups/20260502/MEMORY.md": "- A\n" * 300})) == []
    assert errors(repo.write({"memory/MEMORY.md": "- A\n" * 300})) == ["memory/MEMORY.md:201"]
