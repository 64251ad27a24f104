"""What a fact is, and who wrote it when, in every shape that people write."""

import json
from datetime import date

import pytest
from support.fakes import TOKEN
from support.repo import passes
from support.samples import as_windows_saves, episode

from memtend.api import Memory

MAY_2 = date(2026, 5, 2)


def facts(place, *paths):
    return Memory(place.root, today=date(2026, 7, 1)).facts(paths)


def read(folder, text, name="note.md"):
    return facts(folder.write({name: text}))


def signed(found):
    return [(each.text, each.agent, each.date and str(each.date)) for each in found]


NOTE = """\
---
agent: claude
date: 2026-04-01
---
# Work

A paragraph that
is wrapped.

<!-- A comment -->

```sh
- not a fact
```

## 2026-05-02: Export fails without the VPN
- **Agent:** codex
- Retry rule: connect first
  - Wait ten seconds

## Habits

- Prefers the conclusion first (agent: gemini, date: 2026-05-03)
  - In mail too

| 날짜 | 작성자 | 카테고리 | 내용 | 상태 |
|---|---|---|---|---|
| 2026.5.4 | 미미 | `순서` `말투` | 요점을 맨 앞에 써 줘 | `raw` |

<rules>

RESTORE-TEST:
  rule: a backup counts once it has been restored

</rules>
"""


@pytest.mark.parametrize("saved", [str, as_windows_saves], ids=["plain", "windows"])
def test_a_note_in_every_shape(folder, saved):
    found = read(folder, saved(NOTE))
    assert signed(found) == [
        ("A paragraph that is wrapped.", "claude", "2026-04-01"),
        ("Retry rule: connect first", "codex", "2026-05-02"),
        ("Wait ten seconds", "codex", "2026-05-02"),
        ("Prefers the conclusion first (agent: gemini, date: 2026-05-03)", "gemini", "2026-05-03"),
        ("In mail too", "gemini", "2026-05-03"),
        ("요점을 맨 앞에 써 줘", "미미", "2026-05-04"),
        ("RESTORE-TEST: rule: a backup counts once it has been restored", "claude", "2026-04-01"),
    ]
    assert (found[0].path, found[0].line, found[0].last_line) == ("note.md", 7, 8)
    assert found[1].headings == ("Work", "2026-05-02: Export fails without the VPN")
    assert found[5].categories == ("순서", "말투")
    assert {each.status for each in found} == {"live"}


def test_records_and_hermes_entries(folder):
    folder.write(
        {
            ".memtend.yaml": "collections: {tasks: {files: inbox/, schema: task}}\n",
            "episodes.jsonl": episode(f"Use {TOKEN}")
            + "{broken\n"
            + '{"ts": 1777723200, "note": {"a": "한"}}\n',
            "inbox/t.json": json.dumps({"title": "Ship", "by_whom": "j", "ts": "2026-05-02T09:00:00Z"}),
            "memories/MEMORY.md": "Likes tea\n- green\n§\n# not a heading\n\nUses vim\n§\n猫が好き\n",
            "memories/plain.txt": f"One\n\nTwo {TOKEN}\n",
            "stats.json": '{"runs": 3}',
            "skills/a/SKILL.md": "- Step one\n",
        }
    )
    assert signed(facts(folder)) == [
        ("nightly export · Use [redacted]", "codex", "2026-05-02"),
        ("한", None, "2026-05-02"),
        ("Ship", "j", "2026-05-02"),
        ("Likes tea green", None, None),
        ("not a heading Uses vim", None, None),
        ("猫が好き", None, None),
        ("One", None, None),
        ("Two [redacted]", None, None),
    ]


@pytest.mark.parametrize(
    ("text", "agent"),
    [
        ("- A (agent: codex)", "codex"),
        ("- A (記録者: ミミ)", "ミミ"),
        ("- A\n  - **Author:** Claude Opus 4.5 (1M context)", "claude opus 4.5"),
        ("- A (by: claude)", "claude"),
        ("- A (from: mimi, date: 2026-05-02)", "mimi"),
        ("- A (codex, 2026-05-02)", "codex"),
        ("- A\n\n> 작성자: 제이 | 날짜: 2026-05-02", "제이"),
        ("- A (by: you)", None),
        ("- A\n- **Agent:** You", None),
        ("- A\n- 작성자: 나", None),
        ("- A\n- Agent: runs the deploys at night", None),
        ("- A\n- Agent: <name>", None),
        ("- A\n- Author: TBD", None),
        ("- A\n- From: Seoul", None),
        ("- A\n- From: kim@example.com", None),
        ("| From | To |\n|---|---|\n| Seoul | Busan |", None),
        ("| Agent | Does |\n|---|---|\n| judge | Reviews |", None),
        ("- A\n- Agent: Claude Code / Cursor", None),
        ("- A was written by claude", None),
        ("- A\n- B (agent: codex)", None),
        ("## One\n- A\n## Two\n- Agent: codex\n- B", None),
    ],
)
def test_an_agent_is_read_and_never_invented(folder, text, agent):
    assert read(folder, text)[0].agent == agent


@pytest.mark.parametrize(
    ("text", "is_dated"),
    [
        ("- 2026-05-02: A", True),
        ("- **2026/5/2** A", True),
        ("- [2026-05-02 09:30] A", True),
        ("- 2026년 5월 2일: 회의", True),
        ("- A (2026-05-02)", True),
        ("- A (日付: 2026年5月2日)", True),
        ("## May 2, 2026\n### Morning\n- A", True),
        ("## 2026-01-01\n- A (date: 20260502)", True),
        ("---\nmetadata:\n  created: 2026-05-02\n---\nA", True),
        ("Date: 2026-05-02\n\nA\n\nDate: 2026-06-01\n\nB", True),
        ("- The lease ends on 2026-05-02", False),
        ("- 2026-05-02 is the deadline", False),
        ("- 2026년 5월 2일에 이사한다", False),
        ("- A (due 2026-05-02)", False),
        ("- Updated: the rule of 2026-05-02", False),
        ("- A (date: 05/02/2026)", False),
        ("## Plans\n- A\n## 2026-05-02\n- B", False),
    ],
)
def test_a_date_is_the_facts_own(folder, text, is_dated):
    assert read(folder, text)[0].date == (MAY_2 if is_dated else None)


def test_the_path_signs_what_nothing_else_does(folder):
    config = "collections: {own: {files: 'memories/{agent}/*.md'}}\n"
    folder.write({".memtend.yaml": config, "memories/Mimi/2026-05-02.md": "- A\n- B (agent: j)\n"})
    assert [each[1:] for each in signed(facts(folder))] == [("mimi", "2026-05-02"), ("j", "2026-05-02")]


def test_what_has_only_a_heading_or_front_matter_is_a_fact_too(folder):
    folder.write({"a.md": "# Log\n## 2026-05-02: It broke\n- Agent: j\n## 2026-05-03\n## Empty\n"})
    folder.write({"b.md": "---\ndescription: Likes tea\ntype: user\n---\n"})
    assert signed(facts(folder)) == [("2026-05-02: It broke", "j", "2026-05-02"), ("Likes tea", None, None)]


@pytest.mark.parametrize(
    "marks", [("~~", "~~"), ("<del>", "</del>"), ("<S>", "</S>")], ids=lambda each: each[0]
)
@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("- {}Deploys run on Fridays{} (changed 2026-06-01: now daily)", "retracted"),
        ("- {}Deploys run\n  on Fridays{} (wrong)", "retracted"),
        ("- {}Deploys run on Fridays{} (superseded by the next)", "superseded"),
        ("| date | what |\n|---|---|\n| 2026-05-02 | {}Fridays{} (daily now) |", "retracted"),
        ("## {}Old way{}\n- Deploys run on Fridays", "retracted"),
        ("- Deploys run on {}Fridays{} Mondays", "live"),
        ("- Write `{}x{}` to strike", "live"),
        ("- Closed {}(expires: 2026-05-31){}", "live"),
        ("- A (status: {}candidate{} approved)", "live"),
    ],
)
def test_both_ways_of_striking_mean_the_same(folder, marks, text, status):
    assert read(folder, text.format(*marks))[0].status == status


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("- A (status: candidate)", "candidate"),
        ("---\nstatus: 후보\n---\nA", "candidate"),
        ("- A (상태: 철회)", "retracted"),
        ("## Way\n- Status: superseded\n- A", "superseded"),
        ("- A (expires: 2026-06-30)", "expired"),
        ("---\nexpires: 2026-05\n---\nA", "expired"),
        ("- A (expires: 2026-07-01)", "live"),
        ("- A (status: raw)", "live"),
        ("- 좋아요~~ 다음은~~ 내일", "live"),
        ("- A (source: https://example.com)", "live"),
    ],
)
def test_a_status(folder, text, status):
    assert read(folder, text)[0].status == status


def test_a_row_supersedes_by_id_also_in_an_archive_and_until_it_is_said_again(folder):
    (old,) = read(folder, episode("Fridays"), "archive/episodes-2026-Q2.jsonl")
    newer = episode("Daily", date="2026-06-01", supersedes=old.id)
    folder.write({"episodes.jsonl": newer + episode("Fridays", date="2026-06-20")})
    assert [each.status for each in facts(folder)] == ["superseded", "live", "live"]
    assert [each.status for each in facts(folder, "archive")] == ["superseded"]


def test_an_id_follows_the_exact_words_and_the_facts_own_signature(folder):
    words = "The [VPN](vpn.md) drops at 9:30, café"
    same = [
        f"- {words}",
        f"## Elsewhere\n- Agent: codex\n\n1. [x] {words}",
        "The [VPN](../vpn.md)\ndrops  at 9:30, cafe\u0301",
        f"- {words} (pinned: true)",
        f"- ~~{words}~~ (it was mended)",
        f"| what |\n|---|\n| <del>{words}</del> (mended) |",
    ]
    others = [
        *(f"{words}.", words.lower(), words.replace("vpn.md", "net.md"), words.replace("9:30", "93:0")),
        *(
            f"{words} (agent: codex)",
            f"{words} (agent: codex, date: 2026-05-02)",
            f"{words} (status: shipped)",
        ),
        *(
            "Take 1~2",
            "Take 12",
            "Is -$5",
            "Is $5",
            "Use `-d`",
            "Use `-D`",
            "薬は１２錠",
            "薬は12錠",
            "दाल",
            "दिल",
        ),
    ]
    assert len({read(folder, each)[0].id for each in same}) == 1
    assert len({read(folder, each)[0].id for each in [same[0], *others]}) == len(others) + 1


def test_rotation_keeps_every_fact_as_it_was(repo, log):
    repo.commit({**log.config(), log.path: log.of("Backups run at noon", "Deploys run daily")})
    before = {(each.id, each.agent, each.date) for each in facts(repo)}
    passes(repo.memtend("rotate", "--before", "2026-07-01"))
    after = facts(repo, log.archive("2026-Q2"))
    assert (len(before), {(each.id, each.agent, each.date) for each in after}) == (2, before)


def test_git_dates_a_fact_by_the_commit_that_first_had_it(repo):
    first, second = "- The export needs the VPN up first\n", "- Deploys run daily from the main branch\n"
    repo.commit({"a.md": first + second}, on="2026-05-02")
    trailer = "Remember\n\nCo-Authored-By: Claude Opus 4.5 <noreply@example.invalid>"
    repo.append("a.md", "- Backups run at noon\n").commit(message=trailer, on="2026-05-10")
    repo.replace("a.md", "the VPN", "the\n  VPN").commit(on="2026-05-20")
    repo.replace("a.md", second, "").commit({"b.md": second}, on="2026-05-25")
    repo.move("b.md", "c.md").commit(on="2026-05-30")
    repo.append("a.md", "- Not committed\n")
    assert [each[1:] for each in signed(facts(repo))] == [
        (None, "2026-05-02"),
        ("claude", "2026-05-10"),
        (None, None),
        (None, "2026-05-02"),
    ]
    assert {each.date for each in facts(repo.clone("shallow", "--depth=1"))} == {None}


def test_log_and_the_report_say_what_the_facts_say(repo):
    note = "# Trip\n\n- Booked by: you\n- From: Seoul\n- by: you\n\n"
    note += "## 2026-05-02\n- Agent: codex\n- Aisle seat\n"
    repo.commit({"trip.md": note}, on="2026-06-01")
    stories = json.loads(passes(repo.memtend("log", "--format", "json")))["entries"]
    assert {(each["line"], each["agent"] or None, each["date"]) for each in stories} == {
        (each.line, each.agent, str(each.date)) for each in facts(repo)
    }
    assert repo.report("2026-06-02", "--full")["entries"] == {"": {"note": 3}, "codex": {"note": 1}}
    assert "2026-05-02 · codex · note · trip.md:9" in passes(repo.memtend("report", "--format", "html"))


@pytest.mark.parametrize("gap", ["", "\n"])
def test_fields_below_an_item_sign_that_item(folder, gap):
    text = f"- One\n- Agent: claude\n- Date: 2026-05-01\n{gap}- Two\n- Agent: codex\n- Date: 2026-05-02\n"
    assert signed(read(folder, text)) == [("One", "claude", "2026-05-01"), ("Two", "codex", "2026-05-02")]


def test_fields_above_an_item_sign_that_item(folder):
    found = read(folder, "- Agent: claude\n- One\n- Agent: codex\n- Two\n")
    assert [each.agent for each in found] == ["claude", "codex"]


def test_a_status_that_closes_a_list_retires_no_other(folder):
    found = read(folder, "- Task A\n- Status: deprecated\n\n- Task B\n")
    assert [each.status for each in found] == ["superseded", "live"]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("| Flight | From | Date |\n|---|---|---|\n| KE1 | Seoul | 2027-01-05 |\n", "KE1 · Seoul"),
        ("| Name | State |\n|---|---|\n| Cabin | Oregon |\n", "Cabin · Oregon"),
        ("- Author: Frank Herbert\n", "Author: Frank Herbert"),
        ("- Passport expires (2026-04-01)\n", "Passport expires (2026-04-01)"),
        ("## Prepare for the trip on 2026-06-01\n\n- Pack\n", "Pack"),
        ("## 2026-06-01까지 할 일\n\n- Pack\n", "Pack"),
    ],
)
def test_what_a_fact_is_about_does_not_sign_it(folder, text, kept):
    assert signed(read(folder, text)) == [(kept, None, None)]


@pytest.mark.parametrize(
    "pair", [("Tests ✅", "Tests ❌"), ("x != y", "x = y"), ("Use 1/2 cup", "Use 12 cup")]
)
def test_a_sign_can_be_all_that_tells_two_facts_apart(folder, pair):
    assert len({each.id for each in read(folder, "- {}\n- {}\n".format(*pair))}) == 2


@pytest.mark.parametrize(
    ("live", "struck"),
    [
        ("[x] Buy twine", "[x] ~~Buy twine~~ (gone)"),
        ("2026-05-02: Uses C", "2026-05-02: ~~Uses C~~ (changed 2026-06-01: now B)"),
        ("**Deploy:** on Fridays", "**Deploy:** ~~on Fridays~~ (changed 2026-06-01)"),
        ("금요일 배포", "~~금요일 배포~~ 2026-06-01 변경: 매일 배포로 바뀜"),
    ],
)
def test_a_fact_struck_after_its_label_is_retracted_and_keeps_its_id(folder, live, struck):
    before, after, corrected = read(folder, f"- {live}\n- {struck}\n- Price: ~~10~~ 12 euros\n")
    assert (after.id, after.status, corrected.status) == (before.id, "retracted", "live")


def test_a_section_sign_in_a_sentence_cuts_no_entries(folder):
    assert [each.text for each in read(folder, "# Lease\n\n§ 5 forbids pets\n")] == ["§ 5 forbids pets"]


def test_a_deeply_nested_record_is_read(folder):
    assert read(folder, '{"a":' * 400 + '"deep"' + "}" * 400 + "\n", "a.jsonl")[0].text == "deep"


def test_log_says_what_it_could_not_read(repo):
    repo.commit({"a.md": "- 배포\n".encode("cp949"), "b.jsonl": '{"cut": \n', "c.md": "# C\n\n- Fine\n"})
    memory = Memory(repo.root)
    assert "`a.md` and `b.jsonl` could not be read whole" in memory.log().skipped[0].reason
    assert len(memory.log("c.md:1").stories) == 1
