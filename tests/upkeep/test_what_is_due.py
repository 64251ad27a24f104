"""The rules that `report` runs."""

import json

from support.repo import passes
from support.samples import FEEDBACK_CONFIG, as_windows_saves, episode, feedback_table, upkeep

NEVER_OVERDUE = "maintenance: {every_days: 9999, review_every_days: 9999}\n"


def messages(findings, rule):
    return [each.message for each in findings if each.rule == rule]


def places(findings, rule):
    return [f"{each.path}:{each.line}" for each in findings if each.rule == rule]


def test_overdue_counts_from_the_first_commit_and_then_from_the_log(repo):
    repo.commit({"a.md": "A\n"}, on="2026-01-01")
    repo.commit(on="2026-01-30")
    assert repo.due("2026-02-01") == []
    assert [each.message for each in repo.due("2026-02-02")] == [
        "the check-up was due on 2026-02-01: none is recorded, and the history goes back to 2026-01-01"
    ]
    assert len(repo.due("2026-04-04")) == 2

    record = ("add", "maintenance", "agent=claude", "summary=Weeded", "--today", "2026-04-04")
    passes(repo.memtend(*record))
    assert [each.message[:31] for each in repo.due("2026-04-04")] == ["the review was due on 2026-04-0"]
    passes(repo.memtend(*record, "kind=review"))
    assert repo.due("2026-05-05") == []
    assert [each.message for each in repo.due("2026-05-06")] == [
        "the check-up was due on 2026-05-05: the last was on 2026-04-04"
    ]


def test_the_latest_entry_counts_wherever_it_stands_unless_it_is_in_the_future(repo):
    log = upkeep("2026-03-01") + upkeep("2026-01-01") + upkeep("2062-03-01") + "{broken\n"
    files = {
        "logs/maintenance.jsonl": log,
        "logs/archive/maintenance-2026-Q1.jsonl": upkeep("2026-03-05", "review"),
    }
    repo.commit({".memtend.yaml": "maintenance: {every_days: 7}\n", **files}, on="2025-01-01")
    report = repo.report("2026-03-09")
    assert [(each["path"], each["line"]) for each in report["due"]] == [("logs/maintenance.jsonl", 1)]
    assert "logs/maintenance.jsonl:3" in str(report["skipped"])


def test_a_maintenance_log_in_markdown_and_the_owners_time_zone(repo):
    config = "timezone: Pacific/Auckland\ncollections: {maintenance: {files: 점검.md, entry: row}}\n"
    log = "| 날짜 | kind |\n|---|---|\n| 2026.3.20 | checkup |\n"
    repo.commit({".memtend.yaml": config, "점검.md": log}, on="2026-01-01")
    assert repo.due("2026-04-04") == []
    (review,) = repo.due("2026-04-05")
    assert "goes back to 2026-01-02" in review.message
    assert review.remedy.endswith(
        "add a row to `점검.md` with the day's date, and `review` in a column named `kind`."
    )


def test_what_cannot_be_dated_is_listed(repo, folder):
    repo.commit({"a.md": "[FLOW] Lives in Busan\n"}, on="2026-01-01")
    repo.commit(on="2026-06-01")
    for place, reason in ((repo.clone("shallow", "--depth=1"), "shallow"), (folder, "no ")):
        report = place.write({"a.md": "[FLOW] Lives in Busan\n"}).report("2026-06-02", "--full")
        reasons = {each["rule"]: each["reason"] for each in report["skipped"]}
        assert report["due"] == []
        assert reason in reasons["maintenance-overdue"]
        assert reason in reasons["stale-memory"]


def test_only_open_feedback_is_pending(repo):
    pending = ["raw", "`raw`", "Open", "미처리", "未処理", "pending review"]
    closed = ["done", "", "raw → done", "~~raw~~ done", "~~`raw`~~ `반영`"]
    rows = [
        ("2026.5.2", "말투", f"존댓말로 답해 줘 {number}", each)
        for number, each in enumerate(pending + closed)
    ]
    table = feedback_table(*rows, ("2026-05-03", "order", "~~Put the summary last~~ (withdrawn)", "raw"))
    for text in (table, as_windows_saves(table)):
        due = repo.write({**FEEDBACK_CONFIG, "feedback.md": text}).due("2026-05-04")
        assert places(due, "feedback-pending") == [f"feedback.md:{line}" for line in range(3, 9)]
        assert due[0].message == "a correction of 2026-05-02 is still open: `존댓말로 답해 줘 0`"


def test_a_struck_correction_is_closed_and_one_with_a_struck_word_is_not(repo):
    table = feedback_table(
        ("2026.5.2", "`순서` `말투`", "~~短く~~", "raw"),
        ("2026.5.2", "~~순서~~", "~~금요일~~ 이 아니라 월요일에 배포해 줘", "raw"),
    )
    assert [
        each.line for each in repo.write({**FEEDBACK_CONFIG, "feedback.md": table}).due("2026-05-04")
    ] == [4]
    repo.replace(".memtend.yaml", "row", "item").write({"feedback.md": "- [ ] 結論を先に\n- [x] 短く\n"})
    assert [each.remedy[-13:] for each in repo.due("2026-05-04")] == ["tick its box."]


def test_feedback_that_has_no_entries_is_not_passed_in_silence(repo):
    report = repo.write({**FEEDBACK_CONFIG, "feedback.md": "# Log\n\nOne (status: raw)\n\nTwo\n"}).report(
        "2026-05-04"
    )
    assert "not all of it reads as entries" in str(report["skipped"])
    repo.write({"feedback.md": "| date |\n|---|---|\n| 2026-05-02 | raw |\n"})
    assert "not all of it reads as entries" in str(repo.report("2026-05-04")["skipped"])


def test_an_undated_tomorrow_in_an_entry_file_is_listed_once_it_is_over(repo):
    lines = [
        "The plumber comes tomorrow",
        "내일 배관공이 온다",
        'Never write "tomorrow"',
        "2026-05-02: Pack tomorrow",
    ]
    text = "".join(f"- {line}\n" for line in lines)
    repo.commit({"MEMORY.md": text, "memory/plans.md": text}, on="2026-05-02")
    listed = [
        [(each.path, each.line) for each in repo.due(day, "--full", "--select", "stale-memory")]
        for day in ("2026-05-03", "2026-05-04")
    ]
    assert listed == [[], [("MEMORY.md", 1), ("MEMORY.md", 2)]]


def test_a_flow_line_is_stale_when_git_says_that_it_has_not_changed(repo):
    quiet = [
        "Mark what will go stale with `[FLOW]`.",
        "낡을 사실에는 [FLOW] 태그를 붙인다.",
        "- `[FLOW]`: a fact that will go stale",
        "- ~~[FLOW] Lives in Seoul~~ (moved)",
        "- [FLOW] ~~Lives in Daegu~~ (moved)",
        "- ~~Lives in Ulsan~~ [FLOW] (moved)",
        "<!-- [FLOW] old -->",
        "```\n[FLOW] sample\n```",
        "See [FLOW](other.md).",
        "<!-- memtend: disable-next-line stale-memory -- a legend -->\nThe tag is [FLOW].",
    ]
    stale = "- [FLOW] Lives in Busan\n- `[FLOW]` 이직 준비 중\n- ~~Team A~~ Team B 【FLOW】[仕事]\n"
    stale += "- [FLOW] Touched\n- [FLOW] Edited\n"
    files = {"a.md": stale, "quiet.md": "\n\n".join(quiet), "archive/b.md": stale, "other.md": "O\n"}
    files["episodes.jsonl"] = episode("[FLOW] On version 3") + episode("~~[FLOW] On 2~~ (upgraded)")
    repo.commit({".memtend.yaml": NEVER_OVERDUE, **files}, on="2026-01-01")
    repo.move("a.md", "노트.md").replace("노트.md", "Touched", "Touched (checked 2026-03-01)")
    repo.commit(on="2026-03-01")
    repo.commit({"노트.md": as_windows_saves("# Now\n\n" + repo.read("노트.md"))}, on="2026-03-02")
    repo.move("episodes.jsonl", "episodes-2.jsonl").replace("노트.md", "Edited", "Edited today")
    assert repo.due("2026-04-01", "--full") == []
    due = repo.due("2026-04-02", "--full")
    assert places(due, "stale-memory") == ["episodes-2.jsonl:1", "노트.md:3", "노트.md:4", "노트.md:5"]
    assert due[1].message == "a `[FLOW]` line has not changed since 2026-01-01: `- [FLOW] Lives in Busan`"


def test_expired_entries_in_every_shape(repo):
    expired = {
        "front.md": "---\nexpires: 2026-05-31\n---\nThe office is shut\n",
        "item.md": "- The office is shut (expires: 2026년 5월 31일)\n",
        "section.md": "# Notes\n\n## The office is shut\n- **Expires:** May 31, 2026\n",
        "running.md": "The office is shut。expires: 2026-05\n",
        "row.md": "| what | 만료 |\n|---|---|\n| The office is shut | 2026/5/31 |\n",
        "episodes.jsonl": episode("The office is shut", expires="2026-05-31"),
    }
    live = {
        "today.md": "- Shut (expires: 2026-06-01)\n- Always (expires: never)\n",
        "prose.md": "- The visa expires in May 2020.\n",
        "struck.md": "- ~~Shut~~ (reopened, expires: 2026-01-01)\n- Shut ~~(expires: 2026-01-01)~~\n",
        "retired.md": "---\nexpires: 2026-01-01\nstatus: expired\n---\nShut\n",
        "parts.md": "# Notes\n\n## Shut\n- expires: 2026-01-01\n- status: superseded\n",
        "code.md": "```yaml\nexpires: 2026-01-01\n```\n",
        "cookie.json": json.dumps({"expires": "2026-01-01"}),
    }
    unclear = {"unclear.md": "- Shut (expires: 05/02/2027)\n"}
    due = repo.write({".memtend.yaml": "aliases: {expires: [만료]}\n", **expired, **live, **unclear}).due(
        "2026-06-01", "--full"
    )
    assert [each.path for each in due] == [*sorted(expired), "today.md", "unclear.md"]
    assert due.pop(-2).severity == "note"
    assert all(
        "expired on 2026-05-31" in each.message and "office is shut" in each.message for each in due[:-1]
    )
    assert "is ambiguous" in due[-1].message


def test_the_remedies_get_through_the_gate_of_an_append_only_log(repo):
    rows = [episode("Shut", expires="2026-02-01"), episode("[FLOW] On version 3")]
    repo.commit({".memtend.yaml": NEVER_OVERDUE, "episodes.jsonl": "".join(rows)}, on="2026-01-01")
    assert len(repo.due("2026-06-01", "--full")) == 2
    rows = [
        episode("Shut", expires="2026-02-01", status="expired"),
        episode("[FLOW] On version 3 (checked 2026-06-01)"),
    ]
    assert repo.gate({"episodes.jsonl": "".join(rows)}).brief == []
    assert repo.due("2026-06-01", "--full") == []


def test_a_mistake_is_repeated_from_the_third_time_until_it_has_stopped(repo):
    table = feedback_table(
        ("2026-01-05", "`순서` `말투`", "One", "done"),
        ("2026-02-05", "말투, Tone", "Two", "done"),
        ("2026-03-05", "#말투 #tone", "Three", "done"),
        ("2026-03-06", "tone", "~~Withdrawn by the owner~~ (a misunderstanding)", "done"),
    )
    repo.write({**FEEDBACK_CONFIG, "feedback.md": table})
    (found,) = repo.due("2026-06-05", "--full")
    assert (found.line, found.message) == (5, "`말투` was corrected 3 times, last on 2026-03-05")
    assert "into a check" in found.remedy
    assert repo.due("2026-06-06", "--full") == []


def test_care_never_blocks_and_says_so_when_it_is_selected(repo):
    config = FEEDBACK_CONFIG[".memtend.yaml"] + "rules: {feedback-pending: error, maintenance-overdue: off}\n"
    repo.commit(
        {".memtend.yaml": config, "feedback.md": feedback_table(("2020-01-01", "a", "B", "raw"))},
        on="2020-01-01",
    )
    assert repo.check("--strict").findings == []
    assert "memtend report" in repo.check("--select", "feedback-pending").why_skipped("feedback-pending")
    assert [each.rule for each in repo.due("2026-01-01")] == ["feedback-pending"]
