"""The maintenance Issue, against an API server on loopback."""

import re
import time

import pytest
from support.fakes import PASSWORD, TOKEN
from support.github_server import API_TOKEN, BOT, LONGEST_BODY, NAME
from support.repo import passes, refusal
from support.runner import Shown
from support.samples import FEEDBACK_CONFIG, HOSTILE_TEXTS, as_windows_saves, episode, feedback_table, upkeep

from memtend.report.render.issue import MARKER

CARED_FOR = {"maintenance.jsonl": upkeep("2026-03-01") + upkeep("2026-03-01", "review")}


@pytest.fixture
def patrol(repo, github):
    """Patrol a repo whose check-up is overdue on the usual day."""
    repo.commit({"a.md": "A\n"}, on="2026-01-01")

    def make_round(*arguments, today="2026-03-01", own_process=False, **variables):
        result = repo.memtend(
            "patrol",
            "--today",
            today,
            *arguments,
            env=github.environment | variables,
            own_process=own_process,
        )
        assert API_TOKEN not in result.text
        return result

    return make_round


def failure(result):
    assert result.code == 3, result.text
    return result.err


def test_the_issues_whole_life(repo, github, patrol):
    assert "no Issue is open" in passes(patrol(today="2026-01-20"))
    assert "### Due" in passes(patrol("--dry-run"))
    assert github.writes == []

    assert f"Issue #1 is opened: {github.url}/{NAME}/issues/1" in passes(patrol(own_process=True))
    (issue,) = github.issues
    assert "- [ ] `maintenance-overdue`" in issue["body"]
    assert "```text\nDo the maintenance" in issue["body"]

    issue["body"] = issue["body"].replace("[ ]", "[x]").replace("\n", "\r\n").strip()
    repo.commit({"a.md": "A, and more\n"})
    assert "is up to date" in passes(patrol(today="2026-03-29"))
    assert len(github.writes) == 1

    repo.commit({"노트 (1).md": "Text\n\n[a](gone.md)\n"})
    assert "is edited" in passes(patrol())
    assert Shown(issue["body"]).links == [
        f"{github.url}/{NAME}/blob/main/%EB%85%B8%ED%8A%B8%20%281%29.md?plain=1#L3"
    ]

    repo.commit(CARED_FOR)
    assert "is closed" in passes(patrol())
    assert (issue["state"], [number for number, _ in github.comments]) == ("closed", [1])
    writes = len(github.writes)
    passes(patrol())
    assert len(github.writes) == writes

    assert "Issue #1 is reopened" in passes(patrol(today="2026-04-05"))
    assert (len(github.issues), issue["state"]) == (1, "open")
    assert "the last was on 2026-03-01" in issue["body"]
    assert "gone.md" not in issue["body"]


def test_only_what_the_last_check_up_did_not_see_rings(repo, github, patrol):
    repeats = [("2026-02-02", "tone", f"Correction {number}", "done") for number in range(3)]
    old = {"old.md": "[a](gone.md)\n", "feedback.md": feedback_table(*repeats), "episodes.jsonl": episode()}
    repo.commit({**FEEDBACK_CONFIG, **old, **CARED_FOR})
    repo.commit({"MEMORY.md": "[a](a.md)\n", "unindexed.md": "Only a warning\n"})
    repo.write({"uncommitted.md": "[a](none.md)\n"})
    assert "no Issue is open" in passes(patrol())

    repeats += [("2026-03-02", "tone", f"Again {number}", "done") for number in range(3)]
    repo.commit({"episodes.jsonl": "", "feedback.md": feedback_table(*repeats)})
    passes(patrol(today="2026-03-03"))
    rules = re.findall(r"\[ \] `(.*?)`", github.issues[0]["body"])
    assert rules == ["repeated-mistake", "append-only", "broken-reference"]
    passes(patrol("--select", "append-only", today="2026-03-03"))
    assert re.findall(r"\[ \] `(.*?)`", github.issues[0]["body"]) == rules[:2]


@pytest.mark.parametrize("start", [CARED_FOR, {".memtend.yaml": "maintenance: {every_days: 99}\n"}])
def test_what_came_and_went_rings_until_the_next_check_up(repo, github, patrol, start):
    repo.commit(start)
    repo.commit({"episodes.jsonl": episode(), "a.md": TOKEN})
    repo.commit({"episodes.jsonl": "", "a.md": "B\n"})
    passes(patrol())
    assert re.findall(r"\[ \] `(.*?)`", github.issues[0]["body"]) == ["credential", "append-only"]
    assert [each["rule"] for each in repo.report("2026-03-01", "--full")["errors"]] == [
        "append-only",
        "credential",
    ]
    repo.commit({"maintenance.jsonl": CARED_FOR["maintenance.jsonl"] + upkeep("2026-03-01")})
    assert "is closed" in passes(patrol())


def test_editing_the_check_ups_entry_does_not_make_later_errors_old(repo, github, patrol):
    config = "include: [a.md]\ncollections: {maintenance: {files: log.md, entry: section}}\n"
    repo.commit({".memtend.yaml": config, "log.md": as_windows_saves("# Log\n\n## 2026-02-20\n\nWeded\n")})
    repo.commit({"a.md": "[a](none.md)\n"})
    repo.replace("log.md", "Weded", "Weeded").commit()
    passes(patrol("--require", "agent"))
    assert re.findall(r"\[ \] `(.*?)`", github.issues[0]["body"]) == ["broken-reference"]
    assert "`memtend report --full --require agent`" in github.issues[0]["body"]
    assert len(repo.report("2026-03-01", "--full", "--require", "agent")["errors"]) == 2


def test_neither_a_shallow_clone_nor_another_branch_closes_a_true_issue(repo, github, patrol):
    repo.commit(CARED_FOR)
    repo.commit({"a.md": "[a](none.md)\n"})
    passes(patrol())
    arguments = ("patrol", "--today", "2026-03-01")
    assert "stays open" in failure(
        repo.clone("shallow", "--depth=1").memtend(*arguments, env=github.environment)
    )
    other = repo.clone("other")
    other.git("switch", "--create", "clean", "HEAD^")
    assert "is up to date" in passes(other.memtend(*arguments, env=github.environment))


@pytest.mark.parametrize("takes_effect", [False, True])
def test_a_502_at_the_closing_comment_leaves_exactly_one(repo, github, patrol, takes_effect):
    passes(patrol())
    repo.commit(CARED_FOR)
    github.fail("POST .*comments", 502, times=1, takes_effect=takes_effect)
    passes(patrol())
    assert len(github.comments) == 1


def test_the_body_mentions_nobody_and_holds_no_credential(repo, github, patrol):
    texts = (*HOSTILE_TEXTS, f"Use {TOKEN}", TOKEN.replace("_", "\\_"), f"The NAS password is {PASSWORD}")
    table = feedback_table(*(("2026-02-02", "", text, "raw") for text in texts))
    files = {"feedback.md": table, f"{TOKEN}.md": "[a](none.md)\n", "@team #3.md": "[a](@octocat/a.md)\n"}
    repo.commit({**FEEDBACK_CONFIG, **files, **CARED_FOR})
    passes(patrol())
    body = github.issues[0]["body"]
    assert [each for each in ("@", TOKEN[4:], PASSWORD) if each in body] == []
    assert body.count("`credential`") == 4
    assert not re.search(r"#\d", re.sub("`[^`]*`", "", body))
    shown = Shown(body)
    assert len({link for link in shown.links if "feedback.md" in link}) == len(texts)
    assert shown.tags <= {"h3", "p", "ul", "li", "code", "pre", "a"}
    assert all(link.startswith(f"{github.url}/{NAME}/blob/main/") for link in shown.links)


def test_among_250_others_and_copies_of_the_marker_it_finds_its_own_without_a_label(repo, github, patrol):
    github.drops_labels = True
    copies = [
        github.add_issue("stranger", f"{MARKER}\nMine", ["memtend"]),
        github.add_issue("other[bot]", f"{MARKER}\nMine"),
        github.add_issue(BOT, f"Quoting {MARKER}"),
        github.add_issue(BOT, f"{MARKER}\nA pull request", pull_request={"url": ""}),
    ]
    before = [dict(each) for each in copies]
    assert "Issue #5 is opened" in passes(patrol())
    for number in range(250):
        github.add_issue("stranger", None, **({"pull_request": {"url": ""}} if number % 2 else {}))
    github.requests.clear()
    assert "Issue #5 is up to date" in passes(patrol())
    assert len(github.requests) < 12
    repo.commit(CARED_FOR)
    assert "Issue #5 is closed" in passes(patrol())
    for each in github.issues[5:]:
        each["state"] = "closed"
    github.requests.clear()
    assert "Issue #5 is reopened" in passes(patrol(today="2026-05-01"))
    assert not any("page=2" in str(each) for each in github.requests)
    assert (copies, len(github.issues)) == (before, 255)


@pytest.mark.parametrize(("first", "later"), [("helper", "helper"), ("owner", BOT), ("app[bot]", "app[bot]")])
def test_other_tokens_keep_the_one_issue_too(github, patrol, first, later):
    github.login = first
    passes(patrol())
    github.login = later
    assert "Issue #1 is up to date" in passes(patrol())


def test_of_two_issues_of_its_own_it_keeps_the_older(github, patrol):
    for _ in range(2):
        github.add_issue(BOT, f"{MARKER}\nOld")
    passes(patrol())
    assert [each["state"] for each in github.issues] == ["open", "closed"]


def test_a_public_repo_gets_nothing_unless_it_is_public_on_purpose(repo, github, patrol):
    github.make_public()
    assert "is public, so nothing was posted" in refusal(patrol())
    del github.repo["visibility"]
    assert "is public" in refusal(patrol())
    del github.repo["private"]
    assert "does not say" in failure(patrol())
    assert github.writes == []
    github.make_public()
    repo.commit({".memtend.yaml": "visibility: any\n"})
    assert "is opened" in passes(patrol())


@pytest.mark.parametrize(
    ("request_", "status", "message", "headers", "advice", "tries"),
    [
        ("GET", 401, "Bad credentials", {}, "does not accept `GITHUB_TOKEN`", 1),
        ("GET", 404, "Not Found", {}, "no such repo", 1),
        ("POST", 403, "Resource not accessible by integration", {}, "`issues: write`", 1),
        ("POST", 410, "Issues are disabled for this repo", {}, "Turn them on", 1),
        ("GET .*issues", 403, "API rate limit exceeded", "spent", "rate limit", 1),
        ("GET .*issues", 429, "", {"Retry-After": "3600"}, "rate limit", 1),
        ("POST", 403, "You have exceeded a secondary rate limit", {}, "rate limit", 1),
        ("POST", 502, "", {}, "HTTP 502", 1),
        ("GET .*issues", 503, f"Echoing {API_TOKEN}", {}, "HTTP 503", 3),
    ],
    ids=lambda each: str(each)[:14],
)
def test_an_api_failure_exits_3_and_says_why(
    github, patrol, request_, status, message, headers, advice, tries
):
    if headers == "spent":
        headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time()) + 3600)}
    github.fail(request_, status, message, headers)
    assert advice in failure(patrol())
    assert github.issues == []
    assert sum(bool(re.match(request_, each)) for each in github.requests) == tries


def test_disabled_issues_are_told_before_anything_is_due(github, patrol):
    github.repo["has_issues"] = False
    assert "Issues are disabled" in failure(patrol(today="2026-01-02"))


def test_a_short_rate_limit_is_waited_out_and_a_502_after_creating_makes_no_duplicate(github, patrol):
    github.fail("GET .*issues", 429, headers={"Retry-After": "1"}, times=1)
    github.fail("POST", 502, times=1, takes_effect=True)
    assert "Issue #1 is opened" in passes(patrol())
    passes(patrol())
    assert (len(github.issues), len(github.writes)) == (1, 1)


def test_a_body_over_the_limit_is_shortened_and_keeps_its_request(repo, github, patrol):
    folder = "/".join(["긴이름" * 20] * 4)
    files = {f"{folder}/{number}.md": f"[a](none{number}.md)\n" * 4 for number in range(10)}
    repo.commit(files)
    passes(patrol())
    body = github.issues[0]["body"]
    assert len(body.encode()) <= LONGEST_BODY
    assert "`broken-reference`: 30 more" in body
    assert "Do the maintenance" in body


def test_an_enterprise_base_url(github, patrol):
    github.prefix = "/api/v3"
    passes(patrol(GITHUB_API_URL=f"{github.api_url}/"))
    for _ in range(120):
        github.add_issue("stranger", "Other")
    assert "Issue #1 is up to date" in passes(patrol())
    assert all(" /api/v3/" in each for each in github.requests)


@pytest.mark.parametrize(
    "variables",
    [{"GITHUB_TOKEN": ""}, {"GITHUB_REPOSITORY": "memory"}, {"GITHUB_API_URL": "localhost"}],
    ids=str,
)
def test_a_missing_setting_is_named(patrol, variables):
    result = patrol(**variables)
    assert (result.code, next(iter(variables)) in result.err) == (2, True)
