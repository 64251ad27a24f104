import pytest
from support.samples import as_windows_saves

CONFIG = "map: {index: map.md, bundles: contexts/, notes: domains/}\n"
HEAD = "# Map\n\n| Topic | Read | Write to |\n|---|---|---|\n"
ROW = "| Health | bundle `health` | `domains/health.md` |\n"
BUNDLE = (
    "# Health\n\nRequired:\n- `domains/health.md`\n\nOptional:\n"
    "- `domains/money.md`\n\nDo not read:\n- `diary.md`\n"
)
SOUND = {".memtend.yaml": CONFIG, "map.md": HEAD + ROW, "contexts/health.md": BUNDLE}
NOTES = dict.fromkeys(["domains/health.md", "domains/money.md", "diary.md"], "Text\n")


def drift(repo, files):
    report = repo.write({**SOUND, **NOTES, **files}).check("--select", "map-drift")
    return [f"{each.path}:{each.line} {each.message}" for each in report.findings]


def test_each_kind_of_drift(repo):
    rows = [
        "| Travel | bundle `travel` | |",
        "| Money | `contexts/money.md` | `domains/money.md`, diary.md |",
        "| health | | [diary](diary.md) |",
        "| Work | | `domains/work.md` |",
    ]
    files = {
        "map.md": HEAD + ROW + "\n".join(rows),
        "contexts/health.md": f"{BUNDLE}- [health](../domains/health.md)\n- `domains/secret.md`\n",
        "contexts/old.md": "Nothing\n",
        "domains/travel.md": "Text\n",
        "domains/secret.md": "Text\n",
    }
    assert drift(repo, files) == [
        "contexts/health.md:11 the bundle `health` both requires and forbids `domains/health.md`",
        "contexts/old.md:1 no topic uses the bundle `old`",
        "domains/secret.md:1 this note is on no map",
        "domains/travel.md:1 this note is on no map",
        "map.md:6 the topic `Travel` has no place to write",
        "map.md:6 the topic `Travel` reads the bundle `travel`, which does not exist",
        "map.md:7 the topic `Money` has more than one place to write: `domains/money.md` and `diary.md`",
        "map.md:7 the topic `Money` reads the bundle `contexts/money.md`, which does not exist",
        "map.md:8 the topic `health` has more than one place to write: `domains/health.md` and `diary.md`",
        "map.md:9 the topic `Work` has no place to write: `domains/work.md` does not exist",
    ]


def test_look_alikes_pass(repo):
    rows = [
        "| **Private** | | |",
        "| Diary | `diary.md` | [`diary.md`](diary.md#today), under `Today` |",
        "| Days | health | `domains/days/YYYY-MM-DD.md` |",
        "| Laws | `domains/laws/` | read-only |",
        "| ~~Travel~~ | bundle `travel` | (dropped) |",
        "| Moved | | ~~`diary.md`~~ [[money]] |",
    ]
    files = {
        "map.md": as_windows_saves(
            HEAD + ROW + "\n".join(rows) + "\n\n| Sign | Means |\n|---|---|\n| a | b |\n"
        ),
        "contexts/health.md": (
            f"{BUNDLE}- Everything else in `domains/`\n- `diary.md`, unlike `domains/health.md`\n"
        ),
        "domains/health.md": "See [drugs](health/drugs.md).\n",
        **dict.fromkeys(["contexts/README.md", "domains/README.md", "domains/archive/old.md"], "Text\n"),
        **dict.fromkeys(
            ["domains/days/2026-05-02.md", "domains/laws/tax.md", "domains/health/drugs.md"], "Text\n"
        ),
    }
    assert drift(repo, files) == []


@pytest.mark.parametrize(
    ("head", "required", "forbidden"),
    [
        ("| 주제 | 읽을 것 | 기록할 곳 |", "**필수**:", "읽지 않음:"),
        ("| 話題 | 書き込み先 | 読むもの |", "### 必須", "### 通常は読まない"),
    ],
)
def test_bundles_as_sections_in_the_owners_language(repo, head, required, forbidden):
    cells = ["`건강`", "`domains/health.md`"][:: 1 if "주제" in head else -1]
    lists = f"{required}\n- `domains/health.md`\n- `domains/money.md`\n\n{forbidden}\n- `domains/*.md`\n"
    text = (
        f"# 지도\n\n{head}\n|---|---|---|\n| 건강 | {' | '.join(cells)} |\n"
        f"\n## 건강\n{lists}\n## 돈\n{required}\n- `diary.md`\n"
    )
    repo.write({**SOUND, **NOTES, "map.md": text}).write({"contexts/health.md": None})
    assert [each.message[:34] for each in repo.check("--select", "map-drift").findings] == [
        *["the bundle `건강` both requires and "] * 2,
        "no topic uses the bundle `돈`",
    ]


def test_old_drift_is_tolerated_and_a_lost_map_is_not(repo):
    repo.commit({**SOUND, **NOTES, "domains/old.md": "Text\n"})
    assert repo.gate({"domains/new.md": "New\n"}).new == ["domains/new.md:1 error map-drift"]
    assert repo.gate({"map.md": None}).new == [".memtend.yaml:1 error map-drift"]
