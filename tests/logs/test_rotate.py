"""`memtend rotate`: what moves, and where to."""

import json
import re

import pytest
from support.logs import JSONL, LIST, SECTIONS, TABLE
from support.repo import passes, refusal
from support.samples import as_windows_saves, needs_git

DAYS = ["2025-12-31", "2026-01-01", "2026-03-31", "2026-04-01", "2026-07-01"]
BEFORE = ("--before", "2026-07-01")


def facts(text):
    return [int(number) for number in re.findall(r"Fact (\d+) holds", text)]


def test_each_quarter_gets_a_file(repo, log):
    repo.commit({**log.config(), log.path: log.dated(DAYS)})
    passes(repo.memtend("rotate", *BEFORE))
    lines = [log.line(f"Fact {number} holds", day) for number, day in enumerate(DAYS)]
    assert repo.read(log.archive("2025-Q4")) == log.head + lines[0]
    assert repo.read(log.archive("2026-Q1")) == log.head + lines[1] + lines[2]
    assert repo.read(log.archive("2026-Q2")) == log.head + lines[3]
    assert repo.read(log.path) == log.head + lines[4]
    assert repo.gate().code == 0


def test_a_later_rotation_adds_to_the_quarters_file(repo, log):
    repo.commit({**log.config(), log.path: log.dated(DAYS[1:3])})
    passes(repo.memtend("rotate", "--before", "2026-02-01"))
    passes(repo.memtend("rotate", *BEFORE))
    assert repo.read(log.archive("2026-Q1")) == log.dated(DAYS[1:3])
    before = repo.contents()
    assert "nothing to move" in passes(repo.memtend("rotate", *BEFORE))
    assert repo.contents() == before


@pytest.mark.parametrize(
    ("log", "unit", "limit"),
    [
        (JSONL, "bytes", 2000),
        (TABLE, "tokens", 600),
        (SECTIONS, "lines", 40),
        (SECTIONS, "tokens", 600),
        (LIST, "lines", 40),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_the_oldest_move_until_half_the_budget_is_left_and_no_more(repo, log, unit, limit):
    days = [f"2026-{month:02}-{day:02}" for month in (5, 1, 3) for day in range(1, 21)]
    newest_first = sorted(range(len(days)), key=days.__getitem__, reverse=True)
    repo.commit({**log.config(f"budgets: {{/{log.path}: {{{unit}: {limit}}}}}\n"), log.path: log.dated(days)})
    passes(repo.memtend("rotate"))
    assert repo.gate().brief == []
    left = facts(repo.read(log.path))
    assert left == sorted(newest_first[: len(left)])

    repo.write(log.config(f"budgets: {{/{log.path}: {{{unit}: {limit // 2}}}}}\n"))
    assert repo.check("--select", "size-budget").code == 0
    last_moved = newest_first[len(left)]
    repo.append(log.path, log.line(f"Fact {last_moved} holds", days[last_moved]))
    assert repo.check("--select", "size-budget").code == 1


def test_the_account_gives_counts_and_the_tokens_that_budget_counts(repo):
    def tokens():
        return json.loads(repo.memtend("budget", "--format", "json").out)["files"][0]["used"]["tokens"]

    repo.write({**JSONL.config("budgets: {/log.jsonl: {tokens: 9000}}\n"), "log.jsonl": JSONL.dated(DAYS)})
    was, text = tokens(), passes(repo.memtend("rotate", *BEFORE))
    assert f"  log.jsonl: 5 -> 1 entries, {was} -> {tokens()} tokens\n" in text
    assert "  archive/log-2026-Q1.jsonl: 0 -> 2 entries, 0 -> " in text
    assert "Verified" in text


def test_open_entries_stay(repo, log):
    staying = ["raw", "Open", "pending", "candidate", "미처리", "未処理"]
    going = ["applied", "rejected", "반영", "raw → applied"]
    lines = {status: log.line(f"Fact {n} holds", status=status) for n, status in enumerate(staying + going)}
    repo.write({**log.config(), log.path: log.head + "".join(lines.values())})
    assert "These stay: 6 open." in passes(repo.memtend("rotate", *BEFORE))
    assert repo.read(log.path) == log.head + "".join(map(lines.get, staying))


def test_unfinished_tasks_and_undated_entries_stay(repo):
    staying = "- [ ] 2026-01-05 Renew the domain\n- Buy disks\n"
    repo.write(
        {**LIST.config("budgets: {/log.md: {tokens: 9}}\n"), "log.md": f"{staying}- [x] 2026-01-06 Call\n"}
    )
    text = passes(repo.memtend("rotate"))
    assert "1 open, 1 undated" in text
    assert "still above half its budget" in text
    assert repo.read("log.md") == staying


def test_a_damaged_line_stays_for_repair(repo):
    damaged = '{"date": "2026-01-05", "cut\n'
    repo.write({**JSONL.config(), "log.jsonl": damaged + JSONL.of("One")})
    passes(repo.memtend("rotate", *BEFORE))
    assert repo.read("log.jsonl") == damaged


def test_entries_take_their_headings_along_and_prose_stays(repo):
    top = "---\nagent: codex\n---\n# Diary\n\nNewest last.\n"
    old, new = "\n## 2026-01-05\n\n- Renew\n  - for two years\n- Call\n", "\n## 2026-08-01\n\n- Buy disks\n"
    repo.commit({**LIST.config(), "log.md": top + old + new})
    passes(repo.memtend("rotate", *BEFORE))
    assert (repo.read("log.md"), repo.read(LIST.archive("2026-Q1"))) == (top + new, f"# Diary\n{old}")
    assert repo.gate().brief == []


def test_rows_of_different_tables_keep_their_columns(repo):
    first = "## Work\n\n| date | text |\n|---|---|\n| 2026-01-05 | One |\n"
    second = "\n## Home\n\n| who | date |\n|---|---|\n| codex | 2026-01-06 |\n"
    repo.write({**TABLE.config(), "log.md": first + second})
    passes(repo.memtend("rotate", *BEFORE))
    assert repo.read(TABLE.archive("2026-Q1")) == first + second


def test_a_heading_inside_a_code_fence_does_not_cut_a_section(repo):
    old = SECTIONS.line("```\n## 2026-09-09\n```\n\n### Cause\n\nThe VPN")
    repo.write({**SECTIONS.config(), "log.md": SECTIONS.head + old})
    passes(repo.memtend("rotate", *BEFORE))
    assert repo.read(SECTIONS.archive("2026-Q2")) == SECTIONS.head + old


def test_line_endings_and_the_bom_are_kept(repo, log):
    new = log.line("New", "2026-08-01")
    repo.write({**log.config(), log.path: as_windows_saves(log.of("Old") + new)})
    passes(repo.memtend("rotate", *BEFORE))
    assert repo.read(log.path) == as_windows_saves(log.head + new)
    assert repo.read(log.archive("2026-Q2")) == log.of("Old").replace("\n", "\r\n")


def test_a_dry_run_shows_the_plan_and_writes_nothing(repo, log):
    before = repo.write({**log.config(), log.path: log.dated(DAYS)}).contents()
    text = passes(repo.memtend("rotate", *BEFORE, "--dry-run"))
    assert f"+++ b/{log.archive('2026-Q1')}" in text
    assert "would move 4 entries" in text
    assert repo.contents() == before


def test_only_the_named_collection_rotates(repo):
    repo.write({**JSONL.config(), "log.jsonl": JSONL.of("One"), "episodes.jsonl": JSONL.of("Two")})
    passes(repo.memtend("rotate", "episodes", *BEFORE))
    assert (repo.read("log.jsonl"), repo.read("episodes.jsonl")) == (JSONL.of("One"), "")
    assert "`log`" in repo.memtend("rotate", "logs").err


def test_without_a_budget_a_date_is_asked_for(repo):
    assert "--before" in passes(repo.write({"episodes.jsonl": JSONL.of("One")}).memtend("rotate"))
    assert list(repo.contents()) == ["episodes.jsonl"]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({".gitignore": "archive/\n"}, "git ignores"),
        (JSONL.config("exclude: [archive/]\n"), "excludes"),
        ({"log.jsonl": JSONL.of("One").rstrip() + JSONL.of("Two")}, "share this line"),
        ({"log.jsonl": JSONL.of("배포").encode("cp949")}, "UTF-8"),
        ({JSONL.archive("2026-Q2"): JSONL.of("Old").encode("utf-16")}, "UTF-8"),
        (
            {**LIST.config(), "log.md": LIST.of("One"), LIST.archive("2026-Q2"): "# Log\n\n```\n"},
            "code fence",
        ),
    ],
    ids=["ignored", "excluded", "glued", "cp949", "utf-16 archive", "open fence"],
)
@needs_git
def test_what_would_lose_an_entry_is_refused(repo, files, said):
    before = repo.write({**JSONL.config(), "log.jsonl": JSONL.of("One"), **files}).contents()
    assert said in refusal(repo.memtend("rotate", *BEFORE))
    assert repo.contents() == before


DAY_SHAPES = {
    "second level": "## {day}\n\n### Done\n\n- Fact {n} holds\n\n### Next\n\n- Nothing\n",
    "first level": "# {day}\n\n## Done\n\n- Fact {n} holds\n\n## Next\n\n- Nothing\n",
    "named": "# Session of {day}\n\n## Done\n\n- Fact {n} holds\n\n## Next\n\n- Nothing\n",
    "signed": "# {day}\n\n## Done\n\n- agent: codex\n- Fact {n} holds\n\n## Next\n\n- agent: codex\n",
    "signed twice": "## {day}\n\nagent: codex\n\n### Done\n\nFact {n} holds (agent: codex)\n\n### Next\n",
}


@pytest.mark.parametrize("shape", DAY_SHAPES.values(), ids=DAY_SHAPES)
def test_a_log_with_no_title_and_the_same_subheadings_each_day(repo, shape):
    days = [shape.format(day=day, n=n) for n, day in enumerate(DAYS)]
    repo.commit({**SECTIONS.config(), "log.md": "\n".join(days)})
    for before in ("2026-02-01", "2026-07-01"):
        passes(repo.memtend("rotate", "--before", before))
        assert repo.gate().brief == []
        repo.commit()
    paths = [*map(SECTIONS.archive, ("2025-Q4", "2026-Q1", "2026-Q2")), "log.md"]
    assert list(map(repo.read, paths)) == [days[0], "\n".join(days[1:3]), days[3], days[4]]

    assert "stale copy" in repo.gate({"log.md": "\n".join(days[3:])}).findings[0].message
    assert repo.gate({"log.md": days[4], paths[2]: days[3].replace("Fact 3 holds", "")}).code == 1


def test_a_bare_date_stays_above_the_sections_that_it_dates(repo):
    text = "## 2026-01-05\n\n## Done\n\nFact 0 holds\n"
    passes(repo.write({**SECTIONS.config(), "log.md": text}).memtend("rotate", *BEFORE))
    assert repo.read("log.md") == text
