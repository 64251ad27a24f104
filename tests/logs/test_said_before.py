"""An entry with the words of an earlier one, apart from the day and who wrote it."""

import json

import pytest
from support.fakes import PASSWORD
from support.garden import FACTS, KOREAN, NEARLY_EQUAL
from support.logs import LIST, SECTIONS
from support.repo import passes
from support.samples import episode, upkeep

LESSON, LATER = "Connect the VPN before the export", "2026-06-01"
ADD = ("add", "episodes", "agent=claude", "kind=gotcha", "context=nightly export")


def told(report):
    return [f"{each.path}:{each.line}" for each in report.findings if each.rule == "duplicate"]


def test_add_and_the_commit_warn_and_the_remedy_ends_it(armed):
    armed.commit({"episodes.jsonl": episode(LESSON)})
    said = "warning duplicate: this was said before, at `episodes.jsonl:1`"
    assert said in passes(armed.memtend(*ADD, f"learning={LESSON}"))
    assert said in passes(armed.try_commit())
    assert "duplicate" not in passes(armed.memtend(*ADD, "learning=Retry once"))
    armed.write(
        {"episodes.jsonl": f"{LESSON}, on Sundays too".join(armed.read("episodes.jsonl").rsplit(LESSON, 1))}
    )
    assert told(armed.stage().check("--staged", "--base", "HEAD^")) == []
    passes(armed.try_commit())


@pytest.mark.parametrize("is_archived", [False, True])
def test_in_each_format_and_in_the_archives(repo, log, is_archived):
    repo.commit({**log.config(), log.path: log.of(LESSON, FACTS[0])})
    if is_archived:
        passes(repo.memtend("rotate", "--before", LATER))
        repo.commit()
    finding = repo.append(log.path, log.line(LESSON, LATER)).gate().only
    assert (finding.rule, finding.severity, LESSON in finding.message) == ("duplicate", "warning", True)
    repo.commit()
    assert told(repo.append(log.path, log.line(FACTS[1], LATER)).gate()) == []


@pytest.mark.parametrize("log", [LIST, SECTIONS], ids=lambda each: each.name)
def test_add_warns_in_markdown(repo, log):
    repo.commit({**log.config(), log.path: log.head})
    adding = ("add", "log", f"text={LESSON}")
    assert "duplicate" not in passes(repo.memtend(*adding, "agent=codex", "date=2026-05-02"))
    assert "said before" in passes(repo.memtend(*adding, "agent=claude", f"date={LATER}"))


ITEMS = {
    "unsigned": (f"- {LESSON}\n", f"- {LESSON} (agent: codex, date: {LATER})\n", True),
    "stamped": (f"- 2026-05-02: {LESSON}\n", f"- **{LATER}** — {LESSON}\n", True),
    "under days": (f"## 2026-05-02\n\n- {LESSON}\n\n", f"## {LATER}\n\n- {LESSON}\n\n", True),
    "under others": (f"## Alice\n\n- {LESSON}\n\n", f"## Bob\n\n- {LESSON}\n\n", False),
    "a date that is said": ("- Renew the domain on 2026-05-02\n", f"- Renew the domain on {LATER}\n", False),
    "a sign": ("- 2026-05-02: 40 is the coldest day\n", f"- {LATER}: -40 is the coldest day\n", False),
    "a glob": ("- 2026-05-02: .tmp files pile up\n", f"- {LATER}: *.tmp files pile up\n", False),
    "a nested sign": (f"- {LESSON}\n  + 5 volts\n", f"- {LESSON}\n  - 5 volts\n", False),
    "retracted": (f"- ~~{LESSON}~~ (wrong)\n", f"- {LESSON} (date: {LATER})\n", False),
    "a purchase": ("- 2026-05-02 green garden twine ¥300\n", f"- {LATER} green garden twine ¥300\n", False),
    "a routine": (f"- 2026-05-02: {LESSON}\n- 2026-05-03: {LESSON}\n", f"- {LATER}: {LESSON}\n", False),
}


@pytest.mark.parametrize(("old", "new", "warns"), ITEMS.values(), ids=ITEMS)
def test_items_at_either_end(repo, old, new, warns):
    repo.commit({**LIST.config(), "log.md": old})
    assert [len(told(repo.gate({"log.md": each}))) for each in (old + new, new + old)] == [warns] * 2


@pytest.mark.parametrize(
    "changes",
    [{"learning": LESSON.lower()}, {"learning": f"{LESSON}?"}, {"context": "backup"}, {"by": "bus"}],
)
def test_other_words_pass(repo, changes):
    repo.commit({"episodes.jsonl": episode(LESSON)})
    assert (
        told(repo.append("episodes.jsonl", episode(**{"learning": LESSON, **changes}, date=LATER)).gate())
        == []
    )


@pytest.mark.parametrize(("one", "other"), NEARLY_EQUAL)
def test_signs_case_and_links_count(repo, log, one, other):
    repo.commit({**log.config(), log.path: log.of(one)})
    assert told(repo.gate({log.path: log.of(one) + log.line(other, LATER)})) == []
    is_a_purchase = "$" in one and log.name != "jsonl"
    assert len(told(repo.gate({log.path: log.of(one) + log.line(one, LATER)}))) == (not is_a_purchase)


def test_a_long_log_is_searched_however_its_json_is_spelled(repo):
    filler = "".join(episode(f"{FACTS[0]} {number}") for number in range(1200))
    assert "1,000" in repo.write({"episodes.jsonl": episode(KOREAN[0]) + filler}).check().why_skipped(
        "duplicate"
    )
    repo.commit()
    respelled = json.dumps(json.loads(episode(KOREAN[0], date=LATER)), sort_keys=True, separators=(",", ":"))
    assert told(repo.append("episodes.jsonl", f"{respelled}\n").gate()) == ["episodes.jsonl:1202"]


def test_another_agents_log_counts_and_another_projects_does_not(repo):
    repo.commit({"a/episodes-codex.jsonl": episode(LESSON)})
    again = episode(LESSON, agent="claude")
    report = repo.gate({"a/episodes-claude.jsonl": again, "b/episodes.jsonl": again})
    assert told(report) == ["a/episodes-claude.jsonl:1"]


def test_check_ups_and_renames_pass(repo):
    summary = upkeep("2026-05-02").replace("Weeded", FACTS[0])
    repo.commit(
        {"maintenance.jsonl": summary, "episodes.jsonl": episode(LESSON) + episode(LESSON, date=LATER)}
    )
    repo.append("maintenance.jsonl", summary.replace("2026-05-02", LATER))
    assert told(repo.move("episodes.jsonl", "episodes-old.jsonl").gate()) == []


def test_no_credential_is_quoted(repo):
    rows = [episode(f"The NAS password is {PASSWORD}", date=day) for day in ("2026-05-02", LATER)]
    report = repo.write({"episodes.jsonl": "".join(rows)}).check()
    assert (told(report), PASSWORD in str(report)) == (["episodes.jsonl:2"], False)
