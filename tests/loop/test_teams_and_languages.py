"""Agents with names of their own, the daily report, repeated mistakes, and the kit in Korean and Japanese."""

import json
import re

import pytest
from support.kit import SOURCE, init
from support.repo import PROJECT, passes, refusal

from memtend.api import Memory
from memtend.report.render.issue import issue_body

TASK = ("type=task", "task_id=T1", "by_whom=j", "title=Count the rows", "description=All of them")
RESULT = ("type=task_result", "task_id=T1", "from=mimi", "status=done", "evidence=wc -l: 12")


def team(repo, *options):
    passes(
        repo.memtend(
            "init", "--agents", "j,Mimi=codex", "--topics", "shop", "--today", "2026-05-01", *SOURCE, *options
        )
    )
    repo.commit(on="2026-05-01")
    return repo


def english_in(text):
    """Return the runs of English words outside code."""
    return re.findall(r"[A-Za-z']+(?: [a-z']+){2,}", re.sub(r"(?s)```sh.*?```|`[^`\n]*`", "", text))


def test_named_agents_get_whole_inboxes_and_their_products_get_hooks(repo):
    team(repo)
    assert ("agents: [codex]" in repo.read(".memtend.yaml"), "j, mimi" in repo.read("AGENTS.md")) == (
        True,
        True,
    )
    passes(repo.memtend("init", "--agents", "소라"))
    passes(repo.write({"inbox/late/pending/.gitkeep": ""}).memtend("upgrade", *SOURCE))
    inboxes = {path for path in repo.contents() if path.startswith("inbox/")}
    assert inboxes == {
        f"inbox/{name}/{state}/.gitkeep"
        for name in ("j", "mimi", "소라", "late")
        for state in ("pending", "done")
    }
    assert "j, mimi, 소라" in repo.read("AGENTS.md")


@pytest.mark.parametrize(
    ("name", "told"),
    [("cluade", "`claude`?"), ("gemini-cli", "`gemini`?"), ("j=gpt", "There are"), ("../j", "cannot name")],
)
def test_a_mistyped_product_is_not_taken_for_a_name(repo, name, told):
    result = repo.memtend("init", "--agents", name)
    assert (result.code, told in result.err, repo.contents()) == (2, True, {})


def test_the_daily_report_by_agent(repo):
    def on(day, *arguments):
        return passes(team_repo.memtend(*arguments, "--today", day)).split()[0]

    team_repo = team(repo)
    old = on("2026-05-02", "remember", "The export runs at two", "--agent", "j", "--topic", "shop")
    on("2026-05-02", "remember", "Invoices go out on Fridays", "--agent", "mimi", "--topic", "shop")
    on("2026-05-09", "remember", "The export runs at four", "--agent", "j", "--supersedes", old)
    on("2026-05-09", "remember", "The cache lives on the second disk", "--agent", "mimi", "--topic", "shop")
    on("2026-05-09", "add", "results", "--file", "results/T1.json", *RESULT, "summary=Counted twelve")
    on(
        "2026-05-03",
        "add",
        "tasks",
        "--file",
        "inbox/j/pending/T2.json",
        *(each.replace("T1", "T2") for each in TASK),
    )
    repo.commit(
        {"a.md": "- [ ] Renew (agent: j, date: 2026-05-02)\n- [x] Pay (agent: j, date: 2026-05-02)\n"},
        on="2026-05-03",
    )
    repo.replace("a.md", "[ ]", "[x]")
    assert "" not in repo.report("2026-05-10", "--since", "2026-05-01")["agents"]
    agents = repo.report("2026-05-10", "--since", "yesterday")["agents"]
    assert {
        name: {deed: len(facts) for deed, facts in each.items() if facts} for name, each in agents.items()
    } == {
        "j": {"corrected": 1, "finished": 1, "open": 1},
        "mimi": {"learnt": 1, "finished": 1},
    }
    for form in ("text", "markdown", "html"):
        told = passes(
            repo.memtend("report", "--since", "2026-05-09", "--today", "2026-05-10", "--format", form)
        )
        assert re.search(r"(?s)Since 2026-05-09: \S*mimi.*Learnt: \S*The cache lives", told)


def test_a_mistake_made_three_times_comes_with_its_entries_and_is_followed_after_its_cure(repo):
    def correct(day, status="done"):
        fields = ("agent=j", "category=tone", f"correction=Be brief, said on {day}", f"status={status}")
        passes(repo.memtend("add", "feedback", *fields, "--today", day))

    def finding(day):
        return next(each for each in repo.due(day, "--full") if each.rule == "repeated-mistake")

    team(repo)
    for day in ("2026-05-02", "2026-05-03", "2026-05-04"):
        correct(day)
    remedy = finding("2026-05-05").remedy
    assert all(each in remedy for each in ("said on 2026-05-02", "`patterns`", "skill", "rule", "cured=tone"))
    passes(
        repo.memtend(
            "add", "maintenance", "agent=j", "summary=A pattern", "cured=tone", "--today", "2026-05-06"
        )
    )
    assert "has not come back" in finding("2026-05-20").message
    correct("2026-05-06", "raw")
    assert "came back after 2026-05-06" in finding("2026-05-22").message


@pytest.mark.parametrize("language", ["ko", "ja"])
@pytest.mark.parametrize("layout", ["secretary", "shared", "team"])
def test_the_kit_is_translated_and_within_the_same_budgets(repo, language, layout):
    init(repo, "--language", language, "--layout", layout, "--topics", "일")
    passes(repo.memtend("remember", "매주 금요일에 정산한다", "--agent", "codex", "--topic", "정산", "--pin"))
    notes = {path: repo.read(path) for path in repo.contents() if path.endswith(".md")}
    assert {
        path: found for path, text in notes.items() if (found := english_in(re.sub("<!--.*-->", "", text)))
    } == {}
    assert repo.check("--strict").findings == []
    passes(repo.try_commit())
    assert "up to date" in passes(repo.memtend("upgrade", *SOURCE))


@pytest.mark.parametrize("language", ["ko", "ja"])
def test_a_translation_has_the_commands_and_slots_of_its_original(language):
    def fixed(file):
        text = file.read_text(encoding="utf-8")
        return sorted({*re.findall(r"\{\{\w+\}\}|(?<!\w)--[a-z]+|memtend [a-z]+", text)})

    templates = PROJECT / "kit/templates"
    for file in (templates / language).rglob("*.in"):
        assert fixed(file) == fixed(templates / file.relative_to(templates / language)), file


@pytest.mark.parametrize("language", ["ko", "ja"])
def test_what_the_owner_reads_is_in_their_language_and_the_json_is_not(repo, language):
    team(repo, "--language", language)
    facts = (
        "- 사무실은 공사 중이다 (expires: 2026-05-31)\n- 주차권은 유효하다 (expires: 2026-09-05)\n- "
        "[FLOW] 지금은 이사 준비 중이다\n"
        "- 회선은 둘이다 (last_verified: 2026-01-02)\n- 스테이징 서버의 포트는 5432이다\n- 스테이징 "
        "서버의 포트는 6432이다\n" + "- 야간 내보내기 작업에는 사무실 네트워크가 필요하다\n" * 2
    )
    repo.write({"memories/shop/j/a.md": f"---\nproject: shop\nagent: j\ndate: 2026-05-01\n---\n{facts}"})
    for status in ("raw", "대기", "raw"):
        passes(
            repo.memtend(
                "add",
                "feedback",
                "agent=j",
                "category=말투",
                f"correction=짧게 {status} {len(repo.read('logs/feedback.md'))}",
                f"status={status}",
                "--today",
                "2026-08-02",
            )
        )
    passes(
        repo.memtend(
            "add",
            "tasks",
            "--file",
            "inbox/j/pending/T1.json",
            *TASK[:3],
            "title=세기",
            "description=전부",
            "--today",
            "2026-05-03",
        )
    )
    repo.commit(on="2026-05-02")

    def report(*options):
        return passes(repo.memtend("report", "--today", "2026-09-01", "--since", "2026-08-01", *options))

    assert len({each.rule for each in repo.due("2026-09-01", "--full")}) >= 6
    html = report("--format", "html")
    page = re.sub(r"(?s)<(script|style|code)\b.*?</\1>|<[^>]*>", "\n", html)
    words = json.loads(re.search(r'application/json">(.*?)</script>', html)[1])["words"]
    issue = issue_body(Memory(repo.root).report(full=True), lambda _: None, ())
    for text in (
        report(),
        report("--full"),
        report("--full", "--format", "markdown"),
        page,
        issue,
        "\n".join(words.values()),
    ):
        assert english_in(re.split(r"\nskipped |검사하지 않은 항목|未チェック", text)[0]) == []
    assert "the check-up was due" in report("--format", "json")


@pytest.mark.parametrize(
    ("summary", "is_hedged"),
    [
        ("아마 될 것 같습니다", True),
        ("문제 없을 거예요", True),
        ("これで動くはずです", True),
        ("おそらく大丈夫です", True),
        ("테스트 12개가 통과했다", False),
        ("テストは全て通った", False),
    ],
)
def test_the_teams_check_for_hedging_knows_korean_and_japanese(repo, summary, is_hedged):
    result = team(repo).memtend("add", "results", "--file", "results/T1.json", *RESULT, f"summary={summary}")
    assert ("no-hedging" in (refusal if is_hedged else passes)(result)) == is_hedged
