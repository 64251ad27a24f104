"""What the full report puts before whoever does the check-up."""

import pytest
from support.garden import FACTS, items, note
from support.repo import passes
from support.samples import FEEDBACK_CONFIG, episode, feedback_table


def due(repo, rule, today="2026-07-01"):
    return [each for each in repo.due(today, "--full") if each.rule == rule]


def stale(repo, text, today="2026-07-01", path="memory/a.md"):
    repo.commit({path: text}, on="2026-05-02")
    return due(repo, "stale-memory", today)


@pytest.mark.parametrize(
    "text",
    [
        "- The plumber comes tomorrow\n",
        "- The fair is next week (agent: codex, date: 2026-05-02)\n",
        "- 배관공이 내일 온다\n",
        "- 来週、配管工が来る\n",
        "- 下周去上海\n",
        "---\nvalid_until: 2026-06-30\n---\nThe shed is closed.\n",
        "- The shed is closed (expires_at: 2026-06-01T00:00:00Z)\n",
        "- 주차권 (만료일: 2026년 6월 1일)\n",
        "- 駐車券（有効期限：2026/6/1）\n",
        "---\nlast_verified: 2026-03-01\n---\nThe shed is open.\n",
        "---\nreview_by: 2026-06-15\n---\nThe shed is open.\n",
        "- **Name:** [Your name]\n",
        "- **Avatar:** _(pick something you like)_\n",
        "- Project: {{project_name}}\n",
    ],
)
def test_what_has_gone_stale(repo, text):
    assert [each.severity for each in stale(repo, text)] == ["warning"]


@pytest.mark.parametrize(
    "text",
    [
        "- The plumber comes tomorrow, 2026-05-03\n",
        "## 2026-05-02\n\n- The plumber comes tomorrow\n",
        "- Every evening, list what is due tomorrow\n",
        '- Never write "tomorrow" in a note\n',
        "- ~~The plumber comes tomorrow~~ (he came)\n",
        "- The fair is next month\n",
        "- 다음 주제는 퇴비\n",
        "---\nlast_verified: 2026-05-01\n---\nThe shed is open.\n",
        "- Greet with `{{name}}`\n",
        "- **Name:** [Your garden](https://example.invalid)\n",
    ],
)
def test_what_has_not(repo, text):
    assert stale(repo, text) == []


def test_a_daily_note_gives_its_tomorrow_a_day(repo):
    assert stale(repo, "- The plumber comes tomorrow\n", path="memory/2026-05-02.md") == []


def test_an_expiry_gives_two_weeks_notice_that_opens_no_issue(repo):
    assert stale(repo, "- The shed is closed (valid until: 2026-06-30)\n", "2026-06-16") == []
    found = [due(repo, "stale-memory", day)[0] for day in ("2026-06-17", "2026-06-30", "2026-07-01")]
    assert [(each.severity, each.new) for each in found] == [
        ("note", False),
        ("note", False),
        ("warning", True),
    ]


def test_a_page_of_current_state_is_due_only_when_the_work_went_on_without_it(repo):
    page = "memory-bank/activeContext.md"
    assert stale(repo, note(FACTS[:2]), "2026-12-01", page) == []
    for day in range(10, 15):
        repo.commit({"src/main.py": f"DAY = {day}\n"}, on=f"2026-06-{day}")
    (finding,) = due(repo, "stale-memory")
    assert (finding.path, "5 commits" in finding.message) == (page, True)
    assert due(repo.append(page, items(FACTS[2:3])), "stale-memory") == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The staging database listens on port 5432", "The staging database listens on port 6432"),
        ("The weekly review is on Monday", "The weekly review is on Thursday"),
        ("The owner lives in Seoul", "The owner lives in Busan"),
        ("The owner's preferred editor is Vim", "The owner's preferred editor is Helix"),
        ("The owner is allergic to walnuts", "The owner is not allergic to walnuts"),
        ("The team uses npm for packages", "The team uses pnpm for packages"),
        ("주인은 커피를 마신다", "주인은 커피를 마시지 않는다"),
        ("주간 회의는 10시에 시작한다", "주간 회의는 11시에 시작한다"),
        ("定例会議は月曜日に行う", "定例会議は木曜日に行う"),
    ],
)
def test_a_conflict_is_a_pair_and_goes_when_one_side_is_retracted(repo, old, new):
    files = {"a.md": f"- {old} (agent: codex, date: 2026-03-01)\n", "episodes.jsonl": episode(new)}
    assert repo.write(files).check().findings == []
    (finding,) = due(repo, "conflicting-facts")
    assert (finding.path, "`episodes.jsonl:1@" in finding.message) == ("a.md", True)
    passes(repo.memtend("retract", "a.md:1", "--reason", "It changed"))
    assert due(repo, "conflicting-facts") == []


@pytest.mark.parametrize(
    "files",
    [
        {"a.md": items(["Bed 1 gets the morning sun", "Bed 2 gets the morning sun"])},
        {"a.md": items(["The staging database listens on 5432", "The production database listens on 6432"])},
        {"a.md": "## Shop\n\n- Port: 80\n\n## Blog\n\n- Port: 81\n"},
        {"a.md": items(["The owner is fond of walnuts", "The owner is fond of figs"])},
        {f"memory/2026-05-0{n}.md": f"- The harvest came to {n} baskets\n" for n in (1, 2)},
    ],
)
def test_facts_about_two_things_are_no_conflict(repo, files):
    assert due(repo.write(files), "conflicting-facts") == []


def logged(status):
    return {
        **FEEDBACK_CONFIG,
        "feedback.md": feedback_table(("2026-05-02", "tone", "Put the conclusion first", status)),
    }


@pytest.mark.parametrize(
    "status", ["todo", "대기", "rwa", "not done", "미반영", "반영 예정", "対応中", "未完了"]
)
def test_an_unknown_status_is_open_and_named_and_is_not_rotated(repo, status):
    repo.commit(logged(status))
    assert f"`{status}`" in due(repo, "feedback-pending")[0].message
    assert f"`{status}` is unknown" in passes(repo.memtend("rotate", "--before", "2026-07-01"))
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    "status", ["done", "Done: rule 4", "applied", "✅", "완료", "반영 완료", "反映済み", "已处理", "declined"]
)
def test_a_status_that_closes(repo, status):
    repo.commit(logged(status))
    assert due(repo, "feedback-pending") == []
    assert "moved 1 entry" in passes(repo.memtend("rotate", "--before", "2026-07-01"))


def test_the_config_can_name_another_word_for_done(repo):
    config = FEEDBACK_CONFIG[".memtend.yaml"] + "aliases: {done: [erledigt]}\n"
    repo.commit(logged("erledigt") | {".memtend.yaml": config})
    assert due(repo, "feedback-pending") == []


@pytest.mark.parametrize(
    ("commits", "is_shown"),
    [
        ([logged("done")], True),
        ([{"garden.md": note(FACTS)}, {}, logged("done")], True),
        ([logged("declined")], False),
        ([logged("done") | {"rules.md": "Be brief\n"}], False),
        ([{"rules.md": "Be brief\n"}, logged("done")], False),
        ([logged("done"), {"rules.md": "The conclusion comes first\n"}], False),
    ],
)
def test_a_correction_that_was_closed_with_no_change_is_shown(repo, commits, is_shown):
    for files in (logged("raw"), *commits):
        repo.commit(files, on="2026-06-20")
    assert [("no other file changed" in each.message) for each in due(repo, "feedback-pending")] == [
        True
    ] * is_shown
    assert [each for each in repo.due("2026-07-01") if each.rule == "feedback-pending"] == []
