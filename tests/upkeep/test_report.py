"""`memtend report`, in its short form and in full."""

from support.fakes import PASSWORD, TOKEN
from support.repo import Repo, passes
from support.runner import Shown, workflow_commands
from support.samples import FEEDBACK_CONFIG, HOSTILE_TEXTS, episode, feedback_table, needs_git, upkeep

from memtend.parse.sizes import measure


def short(repo):
    return passes(repo.memtend("report", "--today", "2026-05-04"))


@needs_git
def test_the_short_form_follows_work_until_it_reaches_the_remote(repo, tmp_path):
    assert short(repo).startswith("Today is 2026-05-04, a Monday. Branch `main`.\nThere is no remote")
    repo.git("remote", "add", "origin", Repo.init(tmp_path / "remote", "--bare").root)
    assert "Unsaved: `노트.md`." in short(repo.write({"노트.md": "A\n"}))
    repo.commit(on="2026-05-01")
    assert "Unpushed: 1 commit." in short(repo)
    repo.commit(on="2026-05-02")
    passes(repo.push("--set-upstream", "origin", "main"))
    assert "Everything is saved and pushed.\nNo care is due.\n" in short(repo)
    repo.git("reset", "--hard", "HEAD^")
    assert "Behind the remote by 1 commit." in short(repo)
    repo.git("checkout", "--detach")
    report = repo.write({"노트.md": None}).report("2026-05-04")
    assert (report["branch"], report["unsaved"], report["unpushed"]) == (None, ["노트.md"], 0)


def test_the_short_form_stays_short(repo):
    rows = [("2026-05-02", "말투", "존댓말로 답해 줘 " * 50, "raw")] * 200
    repo.commit({**FEEDBACK_CONFIG, "feedback.md": feedback_table(*rows)}, on="2025-01-01")
    text = short(repo.write({f"{number}.md": "A\n" for number in range(200)}))
    assert "199 more like it" in text
    assert "and 197 more" in text
    assert measure(text).tokens < 500


def test_the_full_form(repo):
    config = (
        "collections: {feedback: {files: feedback.md, entry: row}}\n"
        "budgets: {grows.md: {lines: 100}, edge.md: {lines: 10}}\nstartup: {lines: 5}\n"
        "allow: [{fingerprint: 3fa1c09b2d4e, reason: A sample}]\n"
    )
    files = {
        ".memtend.yaml": config,
        "CLAUDE.md": "Rule\n" * 5,
        "edge.md": "Fact\n" * 8,
        "old.md": "[a](gone.md)\n\n<!-- memtend: disable-next-line broken-reference -- cron -->\n[b](b.md)",
        "episodes.jsonl": episode("A")
        + episode("B", agent="Codex", kind="decision")
        + episode("C", agent="claude"),
        "feedback.md": feedback_table(
            ("2026-03-02", "`tone` `order`", "A", "done"), ("2026-05-02", "tone", "B", "done")
        ),
    }
    repo.commit({**files, "grows.md": "Fact\n" * 10}, on="2026-03-01")
    repo.commit({"grows.md": "Fact\n" * 60}, on="2026-04-01")
    repo.commit({"grows.md": "Fact\n" * 90, "maintenance.jsonl": upkeep("2026-05-01")}, on="2026-05-01")
    repo.write({"new.md": "[c](none.md)\n"})

    report = repo.report("2026-05-04", "--full")
    assert [(each["path"], each["new"]) for each in report["errors"]] == [("new.md", True), ("old.md", False)]
    assert [tuple(each.values()) for each in report["suppressions"]] == [
        ("old.md", 3, "broken-reference", "cron"),
        (".memtend.yaml", 4, "", "A sample"),
    ]
    assert [tuple(each.values()) for each in report["budgets"]] == [
        ("claude at start-up", "lines", 5, 5, 0, None),
        ("grows.md", "lines", 90, 100, 30, 10),
    ]
    assert report["feedback"] == {
        "2026-03": {"total": 1, "by_category": {"tone": 1, "order": 1}},
        "2026-05": {"total": 1, "by_category": {"tone": 1}},
    }
    assert report["entries"]["codex"] == {"gotcha": 1, "decision": 1}
    for form in ("text", "markdown"):
        text = passes(repo.memtend("report", "--full", "--today", "2026-05-04", "--format", form))
        assert "2 in all, 1 of them from before the last check-up." in text
        assert "`grows.md`: 90 of 100 lines, 90%. At +30 a month, it is full in about 10 days." in text
        assert "`.memtend.yaml:4` matches nothing in today's files: `A sample`" in text


def test_no_form_holds_a_credential_or_lets_memory_be_more_than_text(repo):
    secrets = (f"Use {TOKEN}", f"The NAS password is {PASSWORD}")
    rows = [("2026-05-02", text, text, "raw") for text in (*HOSTILE_TEXTS, *secrets)]
    episodes = "".join(episode(text, agent=text, expires="2026-01-01") for text in (*HOSTILE_TEXTS, *secrets))
    links = "".join(f"[a](<{text.replace('<', '').replace('>', '')}.md>)\n" for text in HOSTILE_TEXTS)
    repo.write(
        {
            **FEEDBACK_CONFIG,
            "feedback.md": feedback_table(*rows),
            "episodes.jsonl": episodes,
            "[a]_b_`.md": links,
        }
    )
    forms = {
        form: passes(repo.memtend("report", "--full", "--format", form))
        for form in ("text", "markdown", "json", "html")
    }
    for text in forms.values():
        assert TOKEN.lower() not in text.lower()
        assert PASSWORD.lower() not in text.lower()
        assert workflow_commands(text) == []
    shown = Shown(forms["markdown"])
    assert shown.tags <= {"h1", "h2", "p", "ul", "li", "code", "details", "summary"}
    assert HOSTILE_TEXTS[0] in shown.text
    assert "[a]_b_`.md:" in shown.text
