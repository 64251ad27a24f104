"""What a search by words finds, in which order, and what it says of that."""

import json
from datetime import date

import pytest
from support.fakes import TOKEN
from support.garden import FACTS, items, note
from support.repo import passes
from support.samples import episode

from memtend.api import Memory, UsageError
from memtend.search.periods import periods_in

TODAY = date(2026, 6, 10)
"""A Wednesday."""

ISLAND = """\
---
description: Ferry times
tags: [vacation]
metadata: {aliases: [Jeju]}
---
# Island

- Book the [early boat](https://seatickets.example/x)

When the printer hangs, run this:

```sh
cupsenable office-laser
```

| Name | Colour |
|---|---|
| Kite | red |

## Ask about the lighthouse

## Filled

- Text
"""


def recall(repo, *wordings, **options):
    return Memory(repo.root, today=TODAY).recall(wordings, **options)


def said(repo, *wordings, **options):
    return [each.words for each in recall(repo, *wordings, **options)]


def test_all_that_a_note_has_is_found_and_only_its_facts_can_be_changed(folder):
    folder.write({"trip.md": ISLAND, "bad.md": "---\nname: a: Quokka\n---\nText\n"})
    lines = {
        "ferry": 1,
        "Jeju": 1,
        "seatickets": 8,
        "cupsenable": 12,
        "colour": 18,
        "lighthouse": 20,
        "quokka": 1,
    }
    assert {query: recall(folder, query)[0].line for query in lines} == lines
    assert {each.path for each in recall(folder, "vacation")} == {"trip.md"}
    assert [each.line for each in recall(folder, "filled")] == [24]
    code = recall(folder, "cupsenable")[0]
    assert (code.kind, code.context) == ("code-block", ("When the printer hangs, run this:",))
    for name in (code.place, code.id, "cupsenable"):
        with pytest.raises(UsageError, match="no fact"):
            Memory(folder.root).retract(name, reason="Gone")


def test_what_is_no_fact_is_masked_and_retired_like_one(repo):
    retired = "---\nstatus: superseded\ndescription: Walrus\n---\n```\nwalrus --now\n```\n"
    struck = "~~Run this:~~ (retracted 2026-05-01: it broke)\n\n```\nwalrus --again\n```\n"
    repo.write({"a.md": retired, "b.md": struck})
    repo.write({"c.md": f"---\nlogin: {TOKEN}\n---\nText\n\n```\nlogin {TOKEN}\n```\n\n## Login {TOKEN}\n"})
    assert (said(repo, "walrus"), len(said(repo, "walrus", all=True))) == ([], 3)
    output = passes(repo.memtend("recall", "login", "--format", "json"))
    stored = b"".join(each.read_bytes() for each in (repo.root / ".git/memtend").iterdir()).lower()
    assert len(json.loads(output)["results"]) == 3
    assert TOKEN[4:] not in output
    assert TOKEN[4:].lower().encode() not in stored


@pytest.mark.parametrize(
    ("query", "answer", "other"),
    [
        ("Hauptstraße", "Büro in der Hauptstraße", "Haupt und Straße"),
        ("HAUPTSTRASSE", "Büro in der Hauptstraße", "Haupt und Straße"),
        ("ΟΔΟΣ", "η οδός οδος", "η πόλη"),
        ("İzmir", "We flew to İzmir", "We flew home"),
        ("gateway 3.10.2", "Gateway v3.10.2 drops idle websockets", "Gateway 3.2.10 leaks"),
        ("10.0.1.2", "The printer is at http://10.0.1.2:631/admin", "Router 10.0.2.1"),
        ("OPS-12", "We closed OPS-12 after the long review", "12 ops"),
        ("ann@bo.example", "Write to ann@bo.example about it", "bo@ann.example"),
        ("widget cache", "refreshWidgetCache runs first", "The cache is warm"),
        ("http server", "parseHTTPServer is slow", "The server is slow"),
        ("refreshWidgetCache", "Refresh the widget cache first", "The cache is warm"),
        ("GitHub", "GitHub has the code of the shop", "The git hub"),
    ],
)
def test_a_word_finds_its_fact_before_a_look_alike(folder, query, answer, other):
    assert said(folder.write({"a.md": f"{other}\n\n{answer}\n\n{other}.\n"}), query)[0] == answer


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("grafna", "grafana"),
        ("garfana", "grafana"),
        ("kuber", "kubernetes"),
        ("configurati", "configuration"),
        ("configuraton", "configuration"),
        ("line", ""),
        ("dinner", ""),
        ("queues", ""),
    ],
)
def test_an_unknown_word_is_tried_as_a_prefix_and_as_a_typo_and_that_is_said(folder, typed, meant):
    folder.write({"a.md": items(["Grafana shows the inner queue", "Kubernetes has a fine configuration"])})
    found = recall(folder, typed)
    assert (f"No fact has `{typed}`, so this tried `{meant}`." in found.hint) == bool(meant)
    assert all(meant in each.words.lower() for each in found)
    assert bool(found) == bool(meant or typed == "queues")


@pytest.mark.parametrize(
    ("texts", "first", "last"),
    [
        (("Yesterday's notes", "last night", "어제는 뭐 했지", "昨日の作業"), "06-09", "06-09"),
        (
            ("the day before yesterday", "two days ago", "그저께", "2일 전에", "一昨日", "2日前"),
            "06-08",
            "06-08",
        ),
        (("this morning", "오늘 한 일", "今日は"), "06-10", "06-10"),
        (("last week", "a week ago", "지난주에", "저번 주", "先週何をした"), "06-01", "06-07"),
        (("this week", "이번 주에", "今週"), "06-08", "06-10"),
        (("last weekend", "지난 주말", "先週末"), "06-06", "06-07"),
        (("last Friday", "지난 금요일", "지난주 금요일에", "先週の金曜日"), "06-05", "06-05"),
        (("last month", "지난달", "先月"), "05-01", "05-31"),
        (("in the last week", "the past 7 days", "최근 7일", "過去7日間"), "06-03", "06-10"),
        (("since last week", "지난주부터", "先週から", "this month", "今月"), "06-01", "06-10"),
        (
            (
                "the last day of May's sale",
                "the last day to cancel",
                "todays",
                "tomorrow",
                "오늘날",
                "이번 주문",
                "3일 전체",
                "300年前",
            ),
            "",
            "",
        ),
    ],
)
def test_words_that_count_from_today(texts, first, last):
    expected = [(f"2026-{first}", f"2026-{last}")] if first else []
    for text in texts:
        found = [(str(each.first), str(each.last)) for each in periods_in(text, TODAY)[0] if each.words]
        assert found == expected, text


def test_a_period_lists_its_days_or_favours_them_and_hides_no_older_answer(folder):
    days = {
        "03-06": ["Worked on the fence yesterday", "The rent is 900", "Invoice sent"],
        "06-03": ["Planned the garden"],
        "06-09": ["Mended the long invoice template", "Called the bank"],
    }
    folder.write({f"memory/2026-{day}.md": items(facts) for day, facts in days.items()})
    for query in ("What did I work on yesterday?", "어제 뭐 했지?", "昨日は何をした？"):
        assert said(folder, query) == days["06-09"][::-1]
    assert said(folder, "what happened last week") == days["06-03"]
    assert said(folder, "yesterday's invoice") == ["Mended the long invoice template", "Invoice sent"]
    found = recall(folder, "the rent this month")
    assert found[0].words == "The rent is 900"
    assert found.hint == "`this month` is taken as 2026-06-01 to 2026-06-10.\nNone of these was written then."
    assert recall(folder, "what did I do today").hint.startswith("Nothing matches.")


def test_filters_alone_list_the_newest_first(repo):
    rows = [episode(f"Lesson {day}", kind="gotcha", date=f"2026-05-0{day}") for day in (2, 3, 1)]
    repo.write({"episodes.jsonl": "".join([*rows, episode("Chosen", kind="decision")])})
    Memory(repo.root).retract("Lesson 2", reason="Wrong")
    assert [each.line for each in recall(repo, kind="gotcha")] == [2, 3]
    assert len(recall(repo, kind="gotcha", all=True)) == 4
    assert "the newest 1." in passes(repo.memtend("recall", "--kind", "gotcha", "--limit", "1"))
    assert repo.memtend("recall").code == 2


def test_neither_one_note_nor_documents_crowd_out_a_memory(folder):
    steps = "# Viking\n\n" + items([f"Step {n} of Viking copies shard {n}" for n in range(200)])
    manuals = {f"docs/{n}.md": f"Viking has option {n}\n" for n in range(80)}
    answer = "Viking was removed because it ate all of the memory of the box"
    assert (
        answer in said(folder.write({"memory/viking.md": steps, "MEMORY.md": note([answer])}), "Viking")[:5]
    )
    assert answer in said(folder.write(manuals), "Viking")[:5]


def test_of_two_facts_on_one_thing_the_newer_is_first(folder):
    days = {
        "01-05": ["The rent is 900", "Parking is free", *FACTS],
        "05-05": ["The rent is now 950 a month, with heating", "A van blocked the parking of the flats"],
    }
    folder.write({f"memory/2026-{day}.md": "\n\n".join(facts) for day, facts in days.items()})
    assert [said(folder, query)[0] for query in ("rent", "rent 900", "rent in January", "parking")] == [
        days["05-05"][0],
        "The rent is 900",
        "The rent is 900",
        "Parking is free",
    ]


def test_a_poor_match_is_called_that_and_other_wordings_can_come_along(repo):
    repo.write({"a.md": note([*FACTS, "월세는 25일에 낸다"])})
    poor = "Which plumber overhauled the pump in the cellar?"
    assert [
        recall(repo, each).is_weak for each in (poor, "zebra", "Where do slugs hide?", "월세 언제야?")
    ] == [
        True,
        True,
        False,
        False,
    ]
    assert "Nothing matches well" in passes(repo.memtend("recall", poor))
    output = json.loads(
        passes(repo.memtend("recall", poor, "--or", "월세", "--or", "slugs", "--format", "json"))
    )
    assert sorted(each["line"] for each in output["results"]) == [4, 5, 11]
    assert (output["weak"], output["hint"]) == (False, "")


def test_the_reason_that_memtend_gives_itself_is_not_searched(repo):
    memory = Memory(repo.root)
    old = memory.remember("Rent is 500", agent="codex", file="memory/home.md").place
    memory.remember("Rent is 600", agent="codex", supersedes=old)
    assert (len(memory.recall("newer")), len(memory.recall("500"))) == (0, 1)
