import json

import pytest
from support.garden import FACTS, KOREAN, NEARLY_EQUAL, items, note
from support.logs import SECTIONS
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


@pytest.mark.parametrize("saved", [str, as_windows_saves], ids=["plain", "windows"])
def test_fix_removes_an_exact_copy_and_the_gate_lets_that_through(repo, saved):
    once, twice = (
        {f"memory/{name}.md": saved(texts[side]) for name, texts in COPIES.items()} for side in (0, 1)
    )
    repo.commit(once)
    assert {each.path for each in repo.gate(twice).findings if each.rule == "duplicate"} == set(once)
    repo.commit()
    repo.check("--fix")
    assert ({path: repo.read(path) for path in once}, repo.gate().findings) == (once, [])


def test_a_copy_may_leave_an_append_only_log_but_the_last_one_may_not(repo, log):
    repo.commit({**log.config(), log.path: log.of(FACTS[0], FACTS[1], FACTS[1])})
    assert repo.check().only.rule == "duplicate"
    passes(repo.memtend("check", "--fix"))
    assert (repo.read(log.path), repo.gate().findings) == (log.of(FACTS[0], FACTS[1]), [])
    assert repo.gate({log.path: log.of(FACTS[0])}).code == 1


def test_fix_does_not_cut_into_an_entry_of_an_append_only_log(repo):
    text = SECTIONS.of(items([FACTS[0], FACTS[0]]))
    repo.commit({**SECTIONS.config(), SECTIONS.path: text})
    assert (repo.check("--fix").only.rule, repo.read(SECTIONS.path)) == ("duplicate", text)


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


def test_other_words_are_no_copy(repo):
    def told(first, second):
        files = {
            f"{n}.md": note([*pair, *FACTS[:2]]) for n, pair in enumerate(zip(first, second, strict=True))
        }
        files |= {"CLAUDE.md": note([*first, FACTS[0]]), "memory/MEMORY.md": note([*second, FACTS[1]])}
        return len([each for each in repo.write(files).check().findings if each.rule == "duplicate"])

    ones, others = zip(*(pair for pair in NEARLY_EQUAL if "$" not in pair[0]), strict=True)
    assert (told(ones, ones), told(ones, others)) == (len(ones) + 1, 0)


MANY = items(f"Open the gate of garden number {number}" for number in range(12))
SECTIONS_THAT_DIFFER = {
    "an item that stays": (
        f"Never:\n\n{MANY}\nAlways:\n\n- Wear gloves\n",
        f"Never:\n\n{MANY}- Burn leaves\n",
    ),
    "lead-in": (f"Always:\n\n{MANY}", f"Never:\n\n{MANY}"),
    "header": (TABLE, TABLE.replace("Note", "Untrue")),
    "nesting": (f"- {FACTS[0]}\n  - North\n    - Gate\n", f"- {FACTS[0]}\n  - North\n  - Gate\n"),
    "indented code": (f"{FACTS[0]}\n\n```\na:\n  b: 1\n```\n", f"{FACTS[0]}\n\n```\na:\nb: 1\n```\n"),
}


def test_fix_keeps_what_stands_under_something_else(repo):
    files = {
        f"{name}.md": f"## Rules\n\n{one}\n## Rules\n\n{other}"
        for name, (one, other) in SECTIONS_THAT_DIFFER.items()
    }
    repo.write(files).check("--fix")
    assert {path: repo.read(path) for path in files} == files


def test_fix_leaves_equal_records_with_an_amount_and_the_owner_may_drop_one(repo):
    row = '{"date": "2026-05-02", "item": "coffee with oat milk", "price": 4}\n'
    repo.commit({"bought.jsonl": row * 2})
    assert repo.check("--fix").only.remedy.startswith("If both")
    assert (repo.read("bought.jsonl"), repo.gate({"bought.jsonl": row}).findings) == (row * 2, [])


def test_rows_that_differ_in_a_late_digit_both_stay(repo):
    rows = "".join(f'{{"text": "Paid for the seeds", "coins": 1.00000000000000000{n}}}\n' for n in (1, 2))
    assert repo.write({"paid.jsonl": rows}).check("--fix").findings == []
    assert repo.read("paid.jsonl") == rows


def test_where_two_agents_have_signed_the_words_fix_does_not_choose(repo):
    text = note([f"{FACTS[0]} (agent: codex)", f"{FACTS[0]} (agent: claude)"])
    assert repo.write({"a.md": text}).check("--fix").only.rule == "duplicate"
    assert repo.read("a.md") == text


LOOK_ALIKES = {
    "other headings": f"## Beds\n\n{items(FACTS[1:4])}\n## Shed\n\n{items(FACTS[3:6])}",
    "a stub": f"## Flush\n\n{FACTS[0]}\n\n" * 3,
    "turns": f"**User:** {FACTS[0]}\n\n**Assistant:** {FACTS[1]}\n\n" * 2,
    "a saved chat": items(FACTS) * 2,
    "other days": f"## 2026-05-02\n\n{items(FACTS[:2])}\n## 2026-05-03\n\n{items(FACTS[:2])}",
    "a form": "".join(f"## {each}\n\n- **Source**: the weekly report of the club\n\n" for each in FACTS[:2]),
    "nested": f"- North\n  - {FACTS[0]}\n- South\n  - {FACTS[0]}\n",
    "steps": f"1. {FACTS[0]}\n2. {FACTS[1]}\n3. {FACTS[0]}\n",
    "a template": "- [Name of the bed]\n" * 2,
    "purchases": "- 2026-05-02 green twine ¥300\n" * 2,
    "struck and said anew": note([f"~~{FACTS[0]}~~ (wrong)", FACTS[0]]),
    "code": f"```\n{items(FACTS[:1]) * 2}```\n",
}


def test_look_alikes_pass(repo):
    files = {f"{name}.md": text for name, text in LOOK_ALIKES.items()}
    assert repo.write({**files, "events.jsonl": '{"event": "tick"}\n' * 2}).check().findings == []
