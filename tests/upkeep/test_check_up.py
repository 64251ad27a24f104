"""What the full report puts before whoever does the check-up."""

from datetime import date

import pytest
from support.garden import FACTS, items, note
from support.repo import passes
from support.samples import FEEDBACK_CONFIG, episode, feedback_table

from memtend.api import Memory


def due(repo, rule, today="2026-07-01"):
    return [finding for finding in repo.due(today, "--full", "--select", rule) if finding.rule == rule]


def test_a_date_that_has_passed_is_stale_and_wording_is_not_judged(folder):
    stale = [
        "---\nvalid_until: 2026-06-30\n---\nThe shed is closed.\n",
        "- The shed is closed (expires_at: 2026-06-01T00:00:00Z)\n",
        "- 주차권 (만료일: 2026년 6월 1일)\n",
        "- 駐車券（有効期限：2026/6/1）\n",
        "---\nlast_verified: 2026-04-01\n---\nThe shed is open.\n",
        "---\nreview_by: 2026-07-01\n---\nThe shed is open.\n",
        "- The shed is open (**Next Review**: 2026-06-15)\n",
    ]
    fresh = [
        "---\nlast_verified: 2026-05-01\n---\nThe shed is open.\n",
        "- The plumber comes tomorrow\n",
        "- **Name:** [Your name]\n",
    ]
    folder.write({f"memory/{number}.md": text for number, text in enumerate(stale + fresh)})
    assert [(finding.path, finding.severity) for finding in due(folder, "stale-memory")] == [
        (f"memory/{number}.md", "warning") for number in range(len(stale))
    ]


def test_a_date_gives_two_weeks_notice_that_opens_no_issue(folder):
    folder.write({"a.md": "- The shed is closed (valid until: 2026-06-30)\n- Open (review by: 2026-07-01)\n"})
    found = {
        day: [(finding.severity, finding.new) for finding in due(folder, "stale-memory", day)]
        for day in ("2026-06-16", "2026-06-17", "2026-06-30", "2026-07-01")
    }
    notices = [("note", False)] * 2
    assert list(found.values()) == [[], notices, notices, [("warning", True)] * 2]


def test_a_page_of_current_state_is_due_only_when_the_work_went_on_without_it(repo):
    page = "memory-bank/activeContext.md"
    repo.commit({page: note(FACTS[:2])}, on="2026-05-02")
    assert due(repo, "stale-memory", "2026-12-01") == []
    for day in range(10, 15):
        repo.commit({"src/main.py": f"DAY = {day}\n"}, on=f"2026-06-{day}")
    (finding,) = due(repo, "stale-memory")
    assert (finding.path, "5 commits" in finding.message) == (page, True)
    assert due(repo.append(page, items(FACTS[2:3])), "stale-memory") == []


@pytest.mark.parametrize(
    ("path", "text"), [("a.md", "- Port 5432\n"), ("episodes.jsonl", episode("Port 5432"))]
)
def test_two_corrections_of_one_fact_conflict_until_one_is_retracted(repo, path, text):
    memory, sides = Memory(repo.root, today=date(2026, 6, 1)), []
    for agent, port in (("claude", 6432), ("codex", 7432)):
        repo.write({path: text})
        memory.remember(f"Port {port}", agent=agent, supersedes=f"{path}:1")
        sides += repo.read(path).splitlines(keepends=True)
    assert due(repo, "conflicting-facts") == []

    repo.write({path: "".join(dict.fromkeys(sides))})
    (finding,) = due(repo, "conflicting-facts")
    assert (finding.new, "6432" in finding.message, "7432" in finding.message) == (True, True, True)
    memory.remember("Port 8432", agent="codex", supersedes="Port 7432")
    (finding,) = due(repo, "conflicting-facts")
    assert "8432" in finding.message
    memory.retract(f"{path}:{finding.line}", reason="It was a typo")
    assert due(repo, "conflicting-facts") == []


def test_facts_that_only_look_alike_are_no_conflict(repo):
    text = "## Shop\n\n- Port: 80\n\n## Blog\n\n- Port: 80\n\n## Mail\n\n- Port: 25\n- Port: 587\n"
    memory = Memory(repo.write({"a.md": text}).root)
    memory.remember("Port: 82", agent="codex", supersedes="a.md:7")
    memory.remember("Port: 81", agent="codex", supersedes="a.md:3")
    assert due(repo, "conflicting-facts") == []


def logged(*statuses):
    rows = [("2026-05-02", "", f"Correction {number}", status) for number, status in enumerate(statuses)]
    return {**FEEDBACK_CONFIG, "feedback.md": feedback_table(*rows)}


def test_an_unknown_status_is_open_and_named_and_is_not_rotated(repo):
    statuses = ["todo", "대기", "rwa", "not done", "미반영", "반영 예정", "対応中", "未完了"]
    repo.commit(logged(*statuses))
    for status, finding in zip(statuses, due(repo, "feedback-pending"), strict=True):
        assert f"`{status}`" in finding.message
    assert "is unknown" in passes(repo.memtend("rotate", "--before", "2026-07-01"))
    assert repo.git("status", "--porcelain") == ""


def test_the_statuses_that_close_and_one_that_the_config_names(repo):
    statuses = [
        "done",
        "Done: rule 4",
        "applied",
        "✅",
        "완료",
        "반영 완료",
        "反映済み",
        "已处理",
        "declined",
    ]
    config = FEEDBACK_CONFIG[".memtend.yaml"] + "aliases: {done: [erledigt]}\n"
    repo.commit(logged(*statuses, "erledigt") | {".memtend.yaml": config})
    assert due(repo, "feedback-pending") == []
    assert "moved 10 entries" in passes(repo.memtend("rotate", "--before", "2026-07-01"))
