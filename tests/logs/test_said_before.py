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
    "retracted": (f"- ~~{LESSON}~~ (wrong)\n", f"- {LESSON} (date: {LATER})\n", False),
    "a purchase": ("- 2026-05-02 green garden twine ¥300\n", f"- {LATER} green garden twine ¥300\n", False),
    "a routine": (f"- 2026-05-02: {LESSON}\n- 2026-05-03: {LESSON}\n", f"- {LATER}: {LESSON}\n", False),
}


def test_items_at_either_end(repo):
    config = "collections: {log: {files: logs/, entry: item, append_only: true}}\n"
    repo.commit({".memtend.yaml": config} | {f"logs/{name}.md": old for name, (old, _, _) in ITEMS.items()})
    expected = sorted(f"logs/{name}.md" for name, (_, _, warns) in ITEMS.items() if warns)
    for order in ("{old}{new}", "{new}{old}"):
        logs = {f"logs/{name}.md": order.format(old=old, new=new) for name, (old, new, _) in ITEMS.items()}
        assert [place.partition(":")[0] for place in told(repo.gate(logs))] == expected


def test_other_words_and_other_fields_pass(repo):
    repo.commit({"episodes.jsonl": episode(LESSON)})
    changes = [{"learning": LESSON.lower()}, {"learning": f"{LESSON}?"}, {"context": "backup"}, {"by": "bus"}]
    rows = "".join(episode(**{"learning": LESSON, **change}, date=LATER) for change in changes)
    assert told(repo.append("episodes.jsonl", rows).gate()) == []


def test_signs_case_and_links_count(repo, log):
    ones, others = zip(*(pair for pair in NEARLY_EQUAL if "$" not in pair[0]), strict=True)
    repo.commit({**log.config(), log.path: log.of(*ones)})
    for again, warnings in ((others, 0), (ones, len(ones))):
        later = "".join(log.line(words, LATER) for words in again)
        assert len(told(repo.gate({log.path: log.of(*ones) + later}))) == warnings


def test_a_log_is_searched_however_its_json_is_spelled(repo):
    repo.commit({"episodes.jsonl": episode(KOREAN[0]) + episode(FACTS[0])})
    respelled = json.dumps(json.loads(episode(KOREAN[0], date=LATER)), sort_keys=True, separators=(",", ":"))
    assert told(repo.append("episodes.jsonl", f"{respelled}\n").gate()) == ["episodes.jsonl:3"]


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


def test_rows_with_a_credential_are_not_compared_or_quoted(repo):
    rows = [episode(f"The NAS password is {PASSWORD}", date=day) for day in ("2026-05-02", LATER)]
    report = repo.write({"episodes.jsonl": "".join(rows)}).check()
    assert (told(report), PASSWORD in str(report)) == ([], False)
