import json

import pytest
from support.garden import FACTS, KOREAN, items, note
from support.repo import passes
from support.samples import as_windows_saves, episode

DAY = f"---\nmood: fine\n---\n# 2026-05-02\n\n## Morning\n\n{items(FACTS[:3])}\n## Evening\n\n{FACTS[3]}.\n"
TABLE = "| Bed | Note |\n|---|---|\n" + "".join(f"| {n} | {each} |\n" for n, each in enumerate(FACTS[:2]))
COPIES = {
    "a day": (DAY, f"{DAY}\n{DAY}"),
    "a day that went on": (f"{DAY}\n{FACTS[4]}.\n", f"{DAY}\n{DAY}\n{FACTS[4]}.\n"),
    "an item": (note(FACTS), note([*FACTS, FACTS[1]])),
    "Korean": (note(KOREAN), note([*KOREAN, *KOREAN])),
    "a row": (TABLE, f"{TABLE}| 0 | {FACTS[0]} |\n"),
    "Hermes": ("\n§\n".join(FACTS) + "\n", "\n§\n".join([*FACTS, FACTS[0]]) + "\n"),
}


@pytest.mark.parametrize(("once", "twice"), COPIES.values(), ids=COPIES)
@pytest.mark.parametrize("saved", [str, as_windows_saves], ids=["plain", "windows"])
def test_fix_removes_an_exact_copy_and_the_gate_lets_that_through(repo, once, twice, saved):
    repo.commit({"memory/a.md": saved(once)})
    assert "duplicate" in {each.rule for each in repo.gate({"memory/a.md": saved(twice)}).findings}
    repo.commit()
    repo.check("--fix")
    assert (repo.read("memory/a.md"), repo.gate().findings) == (saved(once), [])


def test_a_copy_may_leave_an_append_only_log_but_the_last_one_may_not(armed, log):
    armed.commit({**log.config(), log.path: log.of(FACTS[0], FACTS[1], FACTS[1])})
    passes(armed.push())
    assert {each.rule for each in armed.check().findings} == {"duplicate"}
    passes(armed.memtend("check", "--fix"))
    assert armed.read(log.path) == log.of(FACTS[0], FACTS[1])
    assert armed.gate({log.path: log.of(FACTS[0])}).code == 1
    passes(armed.try_commit({log.path: log.of(FACTS[0], FACTS[1])}))
    passes(armed.push())


def test_a_row_is_the_same_however_its_json_is_spelled(repo):
    respelled = json.dumps(json.loads(episode(KOREAN[0])), sort_keys=True, separators=(",", ":"))
    assert repo.write({"episodes.jsonl": f"{episode(KOREAN[0])}{respelled}\n"}).check().only.line == 2


def test_memory_that_repeats_the_entry_file_loses_its_copy(repo):
    files = {"CLAUDE.md": note(FACTS[:3]), "memory/MEMORY.md": note(FACTS[1:5])}
    assert "an agent loads both" in repo.write(files).check().only.message
    repo.check("--fix")
    assert [repo.read(path) for path in files] == [note(FACTS[:3]), note(FACTS[3:5])]


@pytest.mark.parametrize(
    "text",
    [
        note([f"{FACTS[0]} (agent: codex)", f"{FACTS[0]} (agent: claude)"]),
        f"## Beds\n\n{items(FACTS[1:4])}\n## Shed\n\n{items(FACTS[3:6])}",
    ],
    ids=["signed twice", "under two headings"],
)
def test_where_the_copies_differ_fix_does_not_choose(repo, text):
    assert repo.write({"a.md": text}).check("--fix").only.rule == "duplicate"
    assert repo.read("a.md") == text


LOOK_ALIKES = {
    "other days": f"## 2026-05-02\n\n{items(FACTS[:2])}\n## 2026-05-03\n\n{items(FACTS[:2])}",
    "a form": "".join(f"## {each}\n\n- **Source**: the weekly report of the club\n\n" for each in FACTS[:2]),
    "nested": f"- North\n  - {FACTS[0]}\n- South\n  - {FACTS[0]}\n",
    "steps": f"1. {FACTS[0]}\n2. {FACTS[1]}\n3. {FACTS[0]}\n",
    "a template": "- [Name of the bed]\n" * 2,
    "purchases": "- 2026-05-02 green twine ¥300\n" * 2,
    "struck and said anew": note([f"~~{FACTS[0]}~~ (wrong)", FACTS[0]]),
    "code": f"```\n{items(FACTS[:1]) * 2}```\n",
}


@pytest.mark.parametrize("text", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_look_alikes_pass(repo, text):
    assert repo.write({"a.md": text, "events.jsonl": '{"event": "tick"}\n' * 2}).check().findings == []


def test_near_copies_wait_for_the_check_up(repo):
    files = {"a.md": items(["The nightly export needs the office VPN"])}
    repo.commit(files | {"b.md": items(["Nightly exports always need the office VPN", FACTS[0]])})
    assert repo.check().findings == []
    (finding,) = (each for each in repo.due("2026-05-02", "--full") if each.rule == "duplicate")
    assert (finding.path, "`a.md:1`" in finding.message, finding.new) == ("b.md", True, False)
