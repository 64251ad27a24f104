import json
from datetime import date

import pytest
from support.fakes import TOKEN, Fakes
from support.garden import FACTS, JAPANESE, KOREAN, items, note
from support.kit import init
from support.repo import passes
from support.samples import HOSTILE_TEXTS, as_windows_saves, episode, needs_git

from memtend.api import Memory, UsageError

TODAY = date(2026, 7, 1)
CHINESE = ("黄瓜需要搭架子", "水泵每年春天要先灌水", "猫喜欢躲在木板下面")


def recall(repo, query, **options):
    return Memory(repo.root, today=TODAY).recall(query, **options)


def places(repo, query, **options):
    return [f"{each.path}:{each.line}" for each in recall(repo, query, **options)]


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("Where do the slugs hide?", FACTS[2]),
        ("primed pumps", FACTS[1]),
        ("ＧＡＲＬＩＣ", FACTS[6]),
        ("who kept it", FACTS[6]),
        ("퇴비를 어디서 가져오나요?", KOREAN[3]),
        ("봄", KOREAN[1]),
        ("ナメクジはどこにいる？", JAPANESE[2]),
        ("ﾎﾟﾝﾌﾟ", JAPANESE[1]),
        ("水泵什么时候灌水", CHINESE[1]),
        ("猫", CHINESE[2]),
        ("cafe", "The café opens early"),
    ],
)
def test_a_question_finds_its_fact_in_any_language_with_or_without_git(repo, folder, query, answer):
    files = {
        "a.md": as_windows_saves(note([*FACTS, *KOREAN, "The café opens early"])),
        "b.md": note([*JAPANESE, *CHINESE]),
    }
    for each in (repo, folder):
        assert recall(each.write(files), query)[0].text == answer
    assert sorted(folder.contents()) == sorted(files)


def test_a_result_is_the_fact_as_every_other_reader_has_it(repo):
    repo.commit(
        {"USER.md": note(FACTS[:2]), "archive/episodes-2026-Q2.jsonl": episode(FACTS[2])}, on="2026-03-04"
    )
    repo.write(
        {"b.md": f"## Shed\n\n- {FACTS[3]} (agent: claude, expires: 2026-08-01)\n", "run.py": "pump = 1\n"}
    )
    found = recall(repo, "tomatoes pump slugs compost")
    assert sorted(found) == sorted(Memory(repo.root, today=TODAY).facts())
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
    repo.commit(on="2026-06-07")
    assert [recall(repo, each)[0].date for each in ("pump", "compost")] == [
        date(2026, 3, 4),
        date(2026, 6, 7),
    ]


def test_only_what_matches_is_listed_but_an_answer_comes_with_its_question(repo):
    talk = ["Which hotel did we like in Kyoto? (agent: claude)", "The small one by the river (agent: owner)"]
    repo.write({"a.md": note(FACTS), "memory/2026-05-02.md": items(talk)})
    assert places(repo, "the north gate") == ["a.md:8"]
    assert "memory/2026-05-02.md:2" in places(repo, "Kyoto hotel")


def test_a_heading_an_author_and_a_month_in_the_question_count(repo):
    rows = [
        episode(f"Retry the export {n}", agent=agent, date=day)
        for n, (agent, day) in enumerate(
            [("codex", "2026-03-02"), ("claude", "2026-04-02"), ("codex", "2026-05-02")]
        )
    ]
    repo.write(
        {
            "episodes.jsonl": "".join(rows),
            "a.md": "## Boiler\n\n- Serviced yearly\n\n## Car\n\n- Serviced twice\n",
        }
    )
    asked = (
        "export",
        "What did Claude say of the export?",
        "the export in March",
        "3월 export",
        "car serviced",
    )
    assert [recall(repo, each)[0].line for each in asked] == [3, 2, 1, 1, 7]


def test_filters_apply_before_the_best_are_cut_off(repo):
    rows = [episode(f"Export export {n}") for n in range(200)]
    rare = episode(
        "The export, among many other things, is slow", agent="claude", kind="decision", date="2026-01-05"
    )
    repo.write({"episodes.jsonl": "".join(rows), "work/episodes.jsonl": rare})
    filters = ({"agent": "Claude"}, {"kind": "decision"}, {"until": date(2026, 1, 5)}, {"within": "work/"})
    assert [places(repo, "export", **each) for each in filters] == [["work/episodes.jsonl:1"]] * 4
    assert (places(repo, "export", since=date(2026, 6, 1)), len(places(repo, "export", limit=150))) == (
        [],
        150,
    )


def test_age_counts_only_when_asked(repo):
    rows = episode("The VPN, the VPN drops quiet idle calls", date="2025-01-01") + episode(
        "Mind the VPN on all the long days of summer"
    )
    repo.write({"episodes.jsonl": rows})
    assert [recall(repo, "VPN", **each)[0].line for each in ({}, {"half_life": 30})] == [1, 2]


@pytest.mark.parametrize("options", [{"file": "a.md"}, {"kind": "decision"}])
def test_retired_facts_are_left_out_and_a_superseded_one_leads_to_what_holds(repo, options):
    memory, place = Memory(repo.root, today=date(2026, 5, 1)), None
    for value in ("The office is in Gangnam", "We moved to Pangyo", "We work from home"):
        place = memory.remember(value, agent="codex", supersedes=place, **options).place
    memory.retract(memory.remember(FACTS[0], agent="codex", **options).place, reason="Wrong")
    memory.remember(FACTS[1], agent="codex", expires=date(2026, 6, 1), **options)
    (found,) = recall(repo, "Gangnam")
    assert (found.place, found.status, found.replaces is None) == (place, "live", False)
    assert places(repo, "tomatoes pump") == []
    assert {each.status for each in recall(repo, "tomatoes pump", all=True)} == {"retracted", "expired"}
    assert [each.replaced_by for each in recall(repo, "Gangnam", all=True)] == [place, None]


def test_copies_fold_into_one_and_a_candidate_is_marked(repo):
    days = {
        f"memory/2026-{month:02}-{day:02}.md": items(FACTS[:1]) for month in (3, 4, 5) for day in range(1, 29)
    }
    repo.write({**days, "a.md": "- Tomatoes love salt, says a long and doubtful page (status: candidate)\n"})
    first, second = recall(repo, "tomatoes")
    assert (first.path, len(first.copies)) == ("memory/2026-05-28.md", 83)
    assert f"a.md:1@{second.id} (unsigned, undated, unreviewed)" in passes(repo.memtend("recall", "tomatoes"))


@pytest.mark.parametrize(
    "query",
    [
        '"',
        "pump OR",
        "NEAR(a b)",
        "own: *",
        "'; DROP TABLE facts; --",
        "\\",
        "",
        "🙂",
        "x\udcff",
        "월 " * 5000,
    ],
)
def test_any_query_is_plain_text(repo, query):
    repo.write({"a.md": note(FACTS)})
    assert places(repo, query) == ["a.md:4"] * ("pump" in query)


@needs_git
def test_the_output_is_short_inert_and_without_leaks(repo):
    number = Fakes().resident_number()
    texts = [f"Login \x1b[2J {each}" for each in (*HOSTILE_TEXTS, TOKEN, f"주민등록번호: {number}")]
    repo.write(
        {
            "a.md": items(texts) + f"\n{'Paint dries. ' * 300} The login is on the fridge.\n",
            "b.md": b"\xff login\n",
        }
    )
    text = passes(repo.memtend("recall", "login"))
    assert [each in text for each in ("\x1b", "##[", "fridge", "`b.md`: it is not UTF-8")] == [
        False,
        False,
        True,
        True,
    ]
    assert max(map(len, text.splitlines())) < 400
    stored = b"".join(each.read_bytes() for each in (repo.root / ".git/memtend").iterdir()).lower()
    assert [each for each in (TOKEN[4:], number[7:]) if each in text or each.lower().encode() in stored] == []


def test_json_and_finding_nothing(repo):
    output = json.loads(
        passes(repo.write({"episodes.jsonl": episode()}).memtend("recall", "VPN", "--format", "json"))
    )
    assert output["results"][0].keys() >= {"id", "path", "line", "text", "agent", "date", "status", "score"}
    assert (output["version"], output["skipped"], output["results"][0]["date"]) == (1, [], "2026-05-02")
    assert passes(repo.memtend("recall", "zebra")).startswith("Nothing matches. Try other words")
    with pytest.raises(UsageError):
        recall(repo, "VPN", half_life=0)


def test_a_filter_keeps_the_way_from_an_old_fact_to_its_successor(repo):
    old = (
        Memory(repo.root, today=date(2026, 6, 1))
        .remember("Rent at the Maple flat is 900", agent="codex")
        .place
    )
    memory = Memory(repo.root, today=date(2026, 12, 1))
    memory.remember("Now 950 a month", agent="claude", supersedes=old)
    within = str(repo.root / old.partition(":")[0])
    for wanted in ({"agent": "claude"}, {"since": "yesterday"}, {"within": within}, {"limit": 10**30}):
        assert [each.text[:7] for each in memory.recall("Maple rent", **wanted)] == ["Now 950"]


def test_a_korean_nouns_first_syllable_is_no_match_but_a_verbs_is(repo):
    repo.write({"a.md": "- 갑각류 알레르기가 있다\n- 원인은 알 수 없다\n- 새우는 먹지 않는다\n"})
    assert [[each.line for each in Memory(repo.root).recall(query)] for query in ("알레르기", "먹어도")] == [
        [1],
        [3],
    ]


@pytest.mark.parametrize("options", [("--layout", "shared"), ("--layout", "team"), ("--language", "ko"), ()])
def test_the_kits_text_is_no_memory_but_what_the_owner_adds_to_it_is(repo, options):
    init(repo, *options)
    memory = Memory(repo.root)
    assert (memory.facts(), memory.recall(within="*"), memory.recall("memory facts work 규칙")) == (
        [],
        [],
        [],
    )
    repo.append("AGENTS.md", "\nAnswer in Finnish.\n").append("CHARTER.md", "\nKeep every Finnish recipe.\n")
    assert sorted(each.path for each in memory.recall("Finnish memory")) == ["AGENTS.md", "CHARTER.md"]
    assert sorted(memory.report(full=True).checkup.entries) == sorted(memory.facts())


def test_it_says_when_the_best_match_was_retracted(repo):
    repo.write(
        {"a.md": "- ~~We go to Osaka in October~~ (retracted 2026-09-12: no time)\n- We go by train\n"}
    )
    assert "The best match is retracted" in repo.memtend("recall", "Osaka").text
    assert (
        "best match"
        not in repo.memtend("recall", "train").text + repo.memtend("recall", "Osaka", "--all").text
    )


def test_a_past_day_is_filter_enough_for_a_list(repo):
    repo.commit({"a.md": "- Tea is at four\n"}, on="2026-05-01")
    repo.append("a.md", "- Lunch is at noon\n").commit(on="2026-05-09")
    assert [fact.words for fact in Memory(repo.root).recall(as_of=date(2026, 5, 5))] == ["Tea is at four"]


def test_a_word_of_a_links_target_is_found_though_a_longer_word_of_the_fact_holds_it(repo):
    repo.commit({"memory/home.md": "- The party has [a note](art.md)\n- Dogs bark\n"})
    assert places(repo, "art") == ["memory/home.md:1"]
