import json

import pytest
from support.garden import FACTS, KOREAN, NEARLY_EQUAL, items, note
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


def test_memory_that_repeats_the_entry_file_is_told_of_and_its_copy_may_go(repo):
    files = {"CLAUDE.md": note(FACTS[:3]), "memory/MEMORY.md": note(FACTS[1:5])}
    repo.commit(files)
    assert "an agent loads both" in repo.check("--fix").only.message
    assert {path: repo.read(path) for path in files} == files
    assert repo.gate({"memory/MEMORY.md": note(FACTS[3:5])}).findings == []


def test_fix_leaves_the_same_words_about_two_people(repo):
    files = {f"{name}.md": f"# {name}\n\n- Allergic to peanuts and shellfish\n" for name in ("alice", "bob")}
    repo.commit({"CLAUDE.md": "@alice.md\n@bob.md\n", **files})
    assert repo.check("--fix").only.remedy.startswith("If both")
    assert {path: repo.read(path) for path in files} == files


@pytest.mark.parametrize(("one", "other"), NEARLY_EQUAL)
def test_other_words_are_no_copy(repo, one, other):
    def told(second):
        signed = [f"{one} (agent: codex)", f"{second} (agent: claude)"]
        files = {
            "a.md": note([*signed, *FACTS[:2], FACTS[0]]),
            "CLAUDE.md": note([signed[0], FACTS[0], "Short one here"]),
            "memory/MEMORY.md": note([signed[1], FACTS[1], FACTS[0]]),
        }
        found = (each for each in repo.write(files).check().findings if each.rule == "duplicate")
        return {each.path for each in found if FACTS[0] not in each.message}

    assert (told(one), told(other)) == ({"a.md", "memory/MEMORY.md"}, set())


MANY = items(f"Open the gate of garden number {number}" for number in range(12))
SECTIONS_THAT_DIFFER = {
    "lead-in": (f"Always:\n\n{MANY}", f"Never:\n\n{MANY}"),
    "header": (TABLE, TABLE.replace("Note", "Untrue")),
    "nesting": (f"- {FACTS[0]}\n  - North\n    - Gate\n", f"- {FACTS[0]}\n  - North\n  - Gate\n"),
    "indented code": (f"{FACTS[0]}\n\n```\na:\n  b: 1\n```\n", f"{FACTS[0]}\n\n```\na:\nb: 1\n```\n"),
}


@pytest.mark.parametrize(("one", "other"), SECTIONS_THAT_DIFFER.values(), ids=SECTIONS_THAT_DIFFER)
def test_fix_keeps_what_stands_under_something_else(repo, one, other):
    text = f"## Rules\n\n{one}\n## Rules\n\n{other}"
    repo.write({"a.md": text}).check("--fix")
    assert repo.read("a.md") == text


def test_fix_keeps_the_lead_in_of_an_item_that_stays(repo):
    first = f"## Rules\n\nNever:\n\n{MANY}\nAlways:\n\n- Wear gloves\n"
    repo.write({"a.md": f"{first}\n## Rules\n\nNever:\n\n{MANY}- Burn leaves\n"}).check("--fix")
    assert repo.read("a.md").split() == f"{first} ## Rules Never: - Burn leaves".split()


def test_fix_leaves_equal_records_with_an_amount_and_the_owner_may_drop_one(repo):
    row = '{"date": "2026-05-02", "item": "coffee with oat milk", "price": 4}\n'
    repo.commit({"bought.jsonl": row * 2})
    assert repo.check("--fix").only.remedy.startswith("If both")
    assert (repo.read("bought.jsonl"), repo.gate({"bought.jsonl": row}).findings) == (row * 2, [])


def test_rows_that_differ_in_a_late_digit_both_stay(repo):
    rows = "".join(f'{{"text": "Paid for the seeds", "coins": 1.00000000000000000{n}}}\n' for n in (1, 2))
    assert repo.write({"paid.jsonl": rows}).check("--fix").findings == []
    assert repo.read("paid.jsonl") == rows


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
