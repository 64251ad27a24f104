import json

import pytest
from support.batch import findings_by_case
from support.repo import Repo

AGENT_NAMES = [
    "agent",
    "Author",
    "by",
    "by_whom",
    "from",
    "작성자",
    "에이전트",
    "エージェント",
    "記録者",
    "作者",
]
DATE_NAMES = [
    "DATE",
    "ts",
    "timestamp",
    "created",
    "created_at",
    "updated",
    "modified",
    "날짜",
    "日付",
    "日期",
]
SIGNED = [
    *(f"---\n{name}: claude\ndate: 2026-05-02\n---" for name in AGENT_NAMES),
    *(f"---\nagent: claude\n{name}: 2026년 5월 2일\n---" for name in DATE_NAMES),
    "> A banner\n\n---\nagent: claude\ndate: 2026-05-02\n---",
    "---\nmetadata:\n  agent: claude\n  date: 2026-05-02\n---",
    "### 2026-05-02: Export fails\n- **Agent:** codex",
    "**Agent**: codex\n_Date_: May 2, 2026",
    "- Conclusion first (agent: claude, date: 2026-05-02)",
    "記録者：claude\n日付：２０２６年５月２日",
    "| 날짜 | 작성자 | 내용 |\n|---|---|---|\n| 2026.5.2 | claude | 요점 |",
]
UNSIGNED = {
    "Text.": ["the note has no `agent`", "the note has no `date`"],
    "---\nagent:\ndate: 2026-05-02\n---": ["the note has no `agent`"],
    "```\nagent: claude\n```\n\ndate: 2026-05-02": ["the note has no `agent`"],
    "<!-- agent: claude -->\n\ndate: 2026-05-02": ["the note has no `agent`"],
    "agent: claude\ndate: 2026-02-30": ["`date` is `2026-02-30`, an impossible date"],
    "agent: claude\ndate: 05/02/2026": ["`date` is `05/02/2026`, which is ambiguous: day or month first?"],
    "agent: claude\ndate: last week": ["`date` is `last week`, which is not a date"],
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    repo = Repo.init(tmp_path_factory.mktemp("fields"))
    return findings_by_case(repo, [*SIGNED, *UNSIGNED], "--require", "agent,date")


@pytest.mark.parametrize("note", SIGNED)
def test_each_way_of_signing_a_note_passes(found, note):
    assert found[note] == []


@pytest.mark.parametrize(("note", "messages"), UNSIGNED.items())
def test_what_is_missing_or_wrong_is_named(found, note, messages):
    assert [each.message for each in found[note]] == messages


def test_require_spares_entry_files_indexes_and_readmes(folder):
    spared = [
        "CLAUDE.md",
        "AGENTS.md",
        "GEMINI.md",
        "team/SOUL.md",
        "MEMORY.md",
        "a/INDEX.md",
        "context_index.md",
    ]
    folder.write(dict.fromkeys([*spared, "README.md", "a/README.ko.md", "note.md"], "Text.\n"))
    assert folder.check("--require", "agent").brief == ["note.md:1 error required-fields"]


def test_a_date_in_the_files_name_counts(folder):
    folder.write(dict.fromkeys(["2026-05-02-export.md", "export.md"], "agent: codex\n"))
    assert folder.check("--require", "agent,date").brief == ["export.md:1 error required-fields"]


def with_collection(repo, entry, files, more=""):
    config = f"collections: {{log: {{files: 'log.*', entry: {entry}, require: [agent, date]}}}}\n{more}"
    return repo.write({".memtend.yaml": config, **files})


@pytest.mark.parametrize(
    ("entry", "path", "text", "line"),
    [
        (
            "section",
            "log.md",
            "# Log\n\n### 2026-05-02: One\n- Agent: a\n\n#### Detail\n\n### 2026-05-03: Two\n",
            8,
        ),
        (
            "section",
            "log.md",
            "# Log\n## May\n### One\nby: a, date: 2026-05-02\n### Two\ndate: 2026-05-02\n",
            5,
        ),
        ("item", "log.md", "## 2026-05-02\n- One\n  - agent: a\n- Two\n  - Detail\n", 4),
        ("item", "log.md", "- ~~One (agent: a, date: 2026-05-02)~~ (wrong)\n- Two (date: 2026-05-02)\n", 2),
        ("row", "log.md", "| Date | By |\n|---|---|\n| 2026/5/2 | a |\n| 2026/5/3 | - |\n", 4),
        ("row", "log.md", "| Date | By |\n|---|---|\n| 2026/5/2 | a |\n\n| 2026/5/3 | |\n", 5),
        (
            "row",
            "log.md",
            "| Mark | Means |\n|---|---|\n| raw | new |\n\n| Date | By |\n|---|---|\n| 20260502 | |\n",
            7,
        ),
        ("row", "log.jsonl", '{"by_whom": "a", "ts": 1777700000}\n{"ts": "2026-05-02T10:00:00Z"}\n', 2),
    ],
)
def test_each_entry_of_a_collection_needs_its_own_fields(folder, entry, path, text, line):
    finding = with_collection(folder, entry, {path: text}).check().only
    assert (finding.path, finding.line) == (path, line)
    assert finding.message.endswith("has no `agent`")


def test_the_config_extends_the_aliases(folder):
    row = json.dumps({"담당": "codex", "date": "2026-05-02"}) + "\n"
    assert with_collection(folder, "row", {"log.jsonl": row}).check().code == 1
    assert with_collection(folder, "row", {}, "aliases: {agent: [담당]}\n").check().brief == []


def test_a_log_in_another_shape_than_its_collection_names_does_not_pass_in_silence(folder):
    report = with_collection(folder, "row", {"log.md": "# Log\n\n- One\n- Two\n- Three\n"}).check()
    assert "`log.md`: no entries of the shape" in report.why_skipped("required-fields")


def test_with_nothing_required_the_rule_is_listed_as_skipped(folder):
    assert (
        folder.write({"a.md": "Text.\n"}).check().why_skipped("required-fields") == "no fields are required"
    )
