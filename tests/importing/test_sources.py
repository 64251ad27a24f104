"""What each program's memory says, once it has been imported."""

import json
import unicodedata
from datetime import date

import pytest
from support.repo import Repo, passes
from support.samples import as_windows_saves

from memtend.api import Memory

GRAPH = [
    {
        "type": "entity",
        "name": "Choir",
        "entityType": "club",
        "observations": ["Meets on\nMondays", "會費 3万"],
    },
    {"type": "entity", "name": "Town_Hall", "entityType": "place", "observations": []},
    {"type": "relation", "from": "Choir", "to": "Town_Hall", "relationType": "meets_at"},
]
GRAPH_FILE = "\n".join(map(json.dumps, GRAPH))
MEM0 = [
    {"memory": "창가 자리를 좋아한다", "created_at": "2024-03-05T23:00:00-08:00", "user_id": "owner"},
    {
        "memory": "Status: deprecated",
        "agent_id": "travel-bot",
        "created_at": None,
        "expiration_date": "2099-01-01",
    },
    {
        "memory": "Lives in Busan",
        "created_at": "2024-01-01",
        "updated_at": "2025-06-01",
        "metadata": {"a": 1},
    },
    {"memory": "Is on a diet", "created_at": "2024-01-01", "expiration_date": "2024-02-01"},
]
CODEX = """\
# Task Group: shop releases

scope: cutting a release

## Task 1: Tag, success

### rollout_summary_files

- rollout_summaries/a.md (cwd=/shop, updated_at=2026-02-01T10:00:00+00:00, thread_id=1)

### keywords

- tag, release

## Task 2: Promote, success

### rollout_summary_files

- rollout_summaries/b.md (cwd=/shop, updated_at=2026-02-09T10:00:00+00:00, thread_id=2)

### learnings

- The canary is slow

## Reusable knowledge

- Tags are signed [Task 1]
- Promote after the canary [Task 1][Task 2]
  - Wait an hour
"""
OBSERVED = "<!-- observed: 2026-0{0}-10 | status: {1} -->\n\n- {2}\n\n"
DREAM = "<!-- openclaw:dreaming:light:start -->\n- Candidate: beans\n<!-- openclaw:dreaming:light:end -->\n"

# For each source: its files, the path to import, and each fact's setting and words, author and date.
SOURCES = {
    "claude": (
        {
            "MEMORY.md": "- [Hotfixes](hotfixes.md) — the canary\n- The owner cycles to work\n"
            "- [Tea](gone.md) — green\n\n## Handover\n- From: codex\n- Ship it\n- Soon (agent: gemini)\n",
            "hotfixes.md": "---\nname: hotfixes\ndescription: Since fix #12: no 🐤\nmetadata:\n"
            "  node_type: memory\n  type: feedback\n  modified: 2026-03-04T10:00:00Z\n---\n\n"
            "Tag the build. See [[releases]].\n\n**Why:** the outage.\n",
        },
        "",
        [
            ("The owner cycles to work", "claude", None),
            ("[Tea](gone.md) — green", "claude", None),
            ("Handover > From: codex", "claude", None),
            ("Handover > Ship it", "claude", None),
            ("Handover > Soon", "gemini", None),
            ("hotfixes > Since fix #12: no 🐤", "claude", "2026-03-04"),
            ("hotfixes > Tag the build. See [[releases]].", "claude", "2026-03-04"),
            ("hotfixes > **Why:** the outage.", "claude", "2026-03-04"),
        ],
    ),
    "codex": (
        {"MEMORY.md": CODEX, "raw_memories.md": "- Raw\n", "rollout_summaries/a.md": "- A summary\n"},
        "",
        [
            ("Task Group: shop releases > scope: cutting a release", "codex", None),
            ("Task Group: shop releases > Task 1: Tag, success", "codex", "2026-02-01"),
            (
                "Task Group: shop releases > Task 2: Promote, success > learnings > The canary is slow",
                "codex",
                None,
            ),
            ("Task Group: shop releases > Reusable knowledge > Tags are signed", "codex", "2026-02-01"),
            (
                "Task Group: shop releases > Reusable knowledge > Promote after the canary",
                "codex",
                "2026-02-09",
            ),
            (
                "Task Group: shop releases > Reusable knowledge > Promote after the canary > Wait an hour",
                "codex",
                None,
            ),
        ],
    ),
    "gemini": (
        {"GEMINI.md": "Be brief.\n\n## Gemini Added Memories\n- 猫の名前はタマ\n"},
        "GEMINI.md",
        [("Be brief.", None, None), ("Gemini Added Memories > 猫の名前はタマ", "gemini", None)],
    ),
    "openclaw": (
        {
            "SOUL.md": "Be kind.\n",
            "DREAMS.md": "A dream.\n",
            "USER.md": OBSERVED.format(5, "superseded", "Prefer detail")
            + OBSERVED.format(7, "active", "Prefer less"),
            "memory/2026-01-02-beans.md": f"- Staked the beans <!-- importance: 3 -->\n\n{DREAM}",
            "memory/imports/codex/MEMORY.md": "- A copy\n",
        },
        "",
        [
            ("USER > Prefer less", "openclaw", "2026-07-10"),
            ("2026-01-02-beans > Staked the beans", "openclaw", "2026-01-02"),
        ],
    ),
    "hermes": (
        {
            "SOUL.md": "Be kind.\n",
            "memories/MEMORY.md": "Uses zsh\n§\nDeploys:\n- on Fridays",
            "memories/USER.md": "Tall.\n\nCalm.",
        },
        "",
        [
            ("Uses zsh", "hermes", None),
            ("Deploys: on Fridays", "hermes", None),
            ("USER > Tall. Calm.", "hermes", None),
        ],
    ),
    "knowledge-graph": (
        {"memory.json": GRAPH_FILE},
        "memory.json",
        [
            ("club > Choir: Meets on Mondays", None, None),
            ("club > Choir: 會費 3万", None, None),
            ("place > Town_Hall", None, None),
            ("Relations > Choir meets_at Town_Hall", None, None),
        ],
    ),
    "basic-memory": (
        {
            "clubs/choir.md": "---\ntitle: Choir\ntype: note\npermalink: choir\nfee: 30\n---\n# Choir\n\n"
            "- [time] @2026-07-27 Meets on Mondays #music\n- meets_at [[Town Hall]]\n"
        },
        "",
        [
            ("Choir > fee: 30", None, None),
            ("Choir > [time] @2026-07-27 Meets on Mondays #music", None, "2026-07-27"),
            ("Choir > Choir meets_at [[Town Hall]]", None, None),
        ],
    ),
    "mem0": (
        {"export.json": json.dumps({"results": MEM0}, ensure_ascii=False, indent=1)},
        "export.json",
        [
            ("User owner > 창가 자리를 좋아한다", None, "2024-03-05"),
            ("Lives in Busan", None, "2025-06-01"),
            ("Status: deprecated", "travel-bot", None),
        ],
    ),
    "markdown": (
        {
            "CLAUDE.md": "# Shop\n\n## Build\n\nNever run:\n1. `make clean`\n   - Status: final\n\n"
            "| Job | Day |\n|---|---|\n| Export | Monday |\n\n## 배포\n### 순서\n- `docs/배포.md`를 읽는다\n"
        },
        "CLAUDE.md",
        [
            ("Never run:", None, None),
            ("Never run: > `make clean`", None, None),
            ("Never run: > `make clean` > Status: final", None, None),
            ("Job · Day", None, None),
            ("Job · Day > Export · Monday", None, None),
            ("순서 > `docs/배포.md`를 읽는다", None, None),
        ],
    ),
}


def imported(repo):
    return [
        (" > ".join([*fact.setting[1:], fact.words]), fact.agent, fact.date and str(fact.date))
        for fact in Memory(repo.root).facts()
        if "imported: " in fact.text and fact.status == "live"
    ]


def as_an_editor_saves(text):
    return unicodedata.normalize("NFD", text).rstrip("\n").replace("\n", "  \n") + "\n\n"


@pytest.mark.parametrize("kind", SOURCES)
def test_each_fact_keeps_its_words_author_and_date_however_the_files_were_saved(kind, repo, kit, tmp_path):
    files, name, expected = SOURCES[kind]
    source = Repo(tmp_path / "source").write(files)
    before = source.contents()
    assert f" as `{kind}`: " in passes(kit(repo).memtend("import", source.root / name))
    assert repo.gate().new == []
    repo.commit(message="Import\n\nCo-Authored-By: Claude <noreply@example.invalid>")
    assert (set(imported(repo)), source.contents()) == (set(expected), before)
    for save in (as_windows_saves, as_an_editor_saves, lambda text: text.encode("utf-16")):
        source.write({path: save(text) for path, text in files.items()})
        assert ": 0 written, " in passes(repo.memtend("import", source.root / name))
    assert repo.git("status", "--porcelain") == ""


def test_an_undated_fact_does_not_look_new(repo, kit, folder):
    passes(kit(repo).memtend("import", folder.write({"memory.jsonl": GRAPH_FILE}).root))
    repo.commit()
    memory = Memory(repo.root)
    assert [(fact.agent, fact.date) for fact in memory.recall("Mondays")] == [(None, None)]
    assert list(memory.recall(since=date(2000, 1, 1), within="domains/know*")) == []


def test_the_graphs_own_file_is_read_where_it_lies(repo):
    repo.commit({"memory.json": GRAPH_FILE})
    assert repo.check().findings == []
    assert [fact.line for fact in Memory(repo.root).recall("Mondays")] == [1]
    passes(repo.memtend("forget", "Mondays", "--reason", "Asked"))
    assert [json.loads(line) for line in repo.read("memory.json").splitlines()] == GRAPH[1:]
    assert (
        repo.write({"memory.json": GRAPH_FILE + "\n{oops"}).check().brief[-1] == "memory.json:4 error syntax"
    )
    assert (
        repo.write({"memory.json": '{"a": 1}\n{"a": 2}\n'}).check().brief[-1] == "memory.json:2 error syntax"
    )


def test_with_no_path_it_lists_the_usual_places_and_takes_nothing(repo, folder):
    claudes = ".claude/projects/-home-owner-my-shop/memory"
    folder.write({f"{claudes}/{name}": text for name, text in SOURCES["claude"][0].items()})
    folder.write(
        {".claude.json": '{"projects": {"/home/owner/my_shop": {}}}', "hermes/memories/USER.md": "Tall."}
    )
    folder.write({".codex/memories/MEMORY.md": "", ".claude/commands/ship.md": "Ship it.\n"})
    home = {"HOME": str(folder.root), "CLAUDE_CONFIG_DIR": "", "HERMES_HOME": str(folder.root / "hermes")}
    lines = passes(repo.memtend("import", env=home)).splitlines()[1:-1]
    assert [line.split()[4] for line in lines] == ["claude", "hermes"]
    assert "about my_shop" in lines[0]
    assert "holds more than a memory" in repo.memtend("import", "~/.claude", env=home).err
    assert repo.contents() == {}
    passes(repo.memtend(*lines[0].split()[1:5], env=home))
    assert list(repo.contents()) == ["memory/my-shop.md"]


@pytest.mark.parametrize(
    ("files", "code", "said"),
    [
        ({"a.json": '{"results": [{"memory": "Cut off'}, 2, "not valid JSON"),
        ({"a.json": '{"users": []}'}, 2, "Give `--from`"),
        ({"a.json": '[{"memory": "Whole"}, {"memory": 3}, 4]'}, 1, "2 left out, since it has no text"),
        (
            {"a.json": '{"count": 9, "next": "2", "results": [{"memory": "A"}]}'},
            1,
            "other pages have 8 records",
        ),
        ({"memory.json": GRAPH_FILE + "\n{oops"}, 1, "4 written"),
        ({"a.md": "- 회의\n".encode("cp949"), "b.md": "- Whole\n"}, 1, "it is not UTF-8"),
        ({"MEMORY.JSON": json.dumps([*GRAPH, 3])}, 1, "4 written"),
        ({"a.txt": "Words"}, 2, "it is not clear whose"),
    ],
)
def test_what_cannot_be_read_is_named(files, code, said, repo, folder):
    result = repo.memtend("import", folder.write(files).root)
    assert (result.code, said in result.text) == (code, True), result.text
    assert bool(repo.contents()) == (code == 1)


def test_an_export_that_failed_is_called_empty(repo, folder):
    assert "a.json` is empty" in repo.memtend("import", folder.write({"a.json": ""}).root / "a.json").err


def test_no_link_is_followed_out_of_the_source(repo, folder, tmp_path):
    (tmp_path / "private.md").write_text("- Not for the memory\n")
    (folder.write({"a.md": "- Whole\n"}).root / "b.md").symlink_to(tmp_path / "private.md")
    assert "leads out of the folder: `b.md`" in repo.memtend("import", folder.root).out
    assert [words for words, *_ in imported(repo)] == ["a > Whole"]
