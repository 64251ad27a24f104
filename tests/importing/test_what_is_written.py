"""Where imported facts go, what is left out, and what a second run does."""

import json
import os
import random
import re
from datetime import date

import pytest
from support.fakes import Fakes
from support.repo import Repo, passes, refusal

from memtend.api import Memory

RULES = (
    "## Build\n\n- Run the tests\n  - Twice on Fridays\n- Tag the release\n\n## Travel\n\n- Run the tests\n"
)


def bring(repo, folder, text, *options, name="CLAUDE.md"):
    return passes(repo.memtend("import", folder.write({name: text}).root / name, *options))


def export(texts):
    return json.dumps([{"memory": text} for text in texts])


def live(repo):
    facts = Memory(repo.root).facts()
    return [
        (*fact.context, fact.words) for fact in facts if "imported: " in fact.text and fact.status == "live"
    ]


@pytest.mark.parametrize("layout", ["secretary", "shared", "team"])
def test_more_than_a_note_may_hold_is_cut_into_parts_that_pass_the_gates(layout, repo, kit, folder):
    texts = [f"{number}번 화분에는 아침마다 물을 주고 저녁에는 그늘로 옮긴다" for number in range(300)]
    texts.append("The greenhouse heater is serviced in October")
    assert "301 written" in bring(kit(repo, layout), folder, export(texts), name="a.json")
    assert (repo.gate().new, sorted(live(repo))) == ([], sorted((text,) for text in texts))
    assert sum("part-" in path for path in repo.contents()) == 3
    assert Memory(repo.root).recall_for_prompt("When is the greenhouse heater serviced?", agent="codex")


def test_headings_become_topics_and_join_those_that_are_there(repo, kit, folder):
    passes(kit(repo).memtend("remember", "Sleeps badly", "--agent", "claude", "--topic", "건강"))
    text = "Be brief.\n\n## 건강\n- Sleeps badly\n- Runs daily\n\n## What went wrong\n- The export\n"
    assert "3 written, 1 already there" in bring(repo, folder, text)
    paths = {fact.words: fact.path for fact in Memory(repo.root).facts() if "imported: " in fact.text}
    assert paths == {
        "Be brief.": "domains/general.md",
        "Runs daily": "domains/건강.md",
        "The export": "domains/what-went-wrong-imported.md",
    }
    assert repo.gate().new == []


def test_a_second_run_brings_nothing_back_that_the_owner_has_changed(repo, kit, folder):
    names = ("retracted", "superseded", "forgotten", "reworded", "moved", "deleted")
    text = "".join(f"- This one is {name} later\n" for name in names)
    bring(kit(repo), folder, text)
    repo.commit()
    passes(repo.memtend("retract", "is retracted", "--reason", "No"))
    passes(repo.memtend("remember", "A newer one", "--agent", "claude", "--supersedes", "is superseded"))
    passes(repo.memtend("forget", "is forgotten", "--reason", "Asked"))
    *kept, moved, _ = (
        repo.replace("domains/general.md", "is reworded", "was reworded")
        .read("domains/general.md")
        .splitlines(True)
    )
    repo.write({"domains/general.md": "".join(kept)}).append("domains/건강.md", moved)
    passes(repo.memtend("forget", "domains/general.md", "--lost", "--reason", "Meant"))
    before = repo.contents()
    assert "0 written, 4 already there, 2 left out" in bring(repo, folder, text, "--topic", "elsewhere")
    assert repo.contents() == before


def test_nothing_comes_back_under_another_heading(repo, kit, folder):
    text = "## Work\n- The bank is in town\n- The safe is upstairs\n- The shop shuts at six\n- Tea is free\n"
    passes(kit(repo).memtend("remember", "The bank is in town", "--agent", "claude"))
    passes(repo.memtend("forget", "bank is in", "--reason", "Asked"))
    assert "3 written, 0 already there, 1 left out" in bring(repo, folder, text)
    passes(repo.memtend("forget", "safe is upstairs", "--reason", "Asked"))
    passes(repo.memtend("retract", "shuts at six", "--reason", "No"))
    said = bring(repo, folder, text.replace("Work", "Office"))
    assert "2 left out, since it was forgotten here" in said
    assert "under other headings: `CLAUDE.md:5`" in said
    assert live(repo) == [("Tea is free",)] * 2


@pytest.mark.parametrize(
    ("first", "added"),
    [
        ("## Build\n### Tests\n- Run them\n", "## Travel\n- By train\n"),
        ("# Build\n## Tests\n- Run them\n", "# Travel\n- By train\n"),
        ("# Rules\n## Tests\n- Run them\n", "## Gemini Added Memories\n- By train\n"),
    ],
)
def test_a_new_section_doubles_nothing(first, added, repo, folder):
    bring(repo, folder, first, name="GEMINI.md")
    assert "1 written, 1 already there" in bring(repo, folder, first + added, name="GEMINI.md")
    assert "0 written, 2 already there" in passes(repo.memtend("import", folder.root))


def test_what_was_forgotten_stays_out_of_the_note_that_another_clone_chose(repo, folder):
    bring(repo, folder, RULES)
    repo.commit()
    elsewhere = repo.read("memory/build.md").replace("# Build", "# Shop")
    passes(repo.memtend("forget", "Tag the release", "--reason", "Asked"))
    repo.commit()
    assert repo.write({"memory/shop.md": elsewhere}).gate().code == 1
    assert list(Memory(repo.root).recall("Tag the release")) == []


def test_words_that_the_source_retired_and_then_said_again_hold(repo, folder):
    text = "## Work\n- ~~Use the VPN~~\n- Use the VPN\n  - At nine\n- ~~Lock the door~~\n"
    bring(repo, folder, text)
    bring(repo, folder, text + "## Since May\n- Lock the door\n")
    assert sorted(live(repo)) == [("Lock the door",), ("Use the VPN",), ("Use the VPN", "At nine")]


def test_a_row_keeps_each_cell_in_its_column(repo, folder):
    rows = "| Export | failed | 3/25 |\n| Export | done | |\n| Export | | done |\n"
    bring(repo, folder, f"| Job | Status | 날짜 |\n|---|---|---|\n{rows}")
    assert [words for *_, words in live(repo)] == [
        "Job · Status · 날짜",
        "Export · failed · 3/25",
        "Export · done",
        "Export · – · done",
    ]


def test_no_words_go_unaccounted_for(repo, folder):
    text = (
        "---\nstatus: paused\nsource: the manual\ndate: 2026-01-05\n---\n# Rules\n\n<rules>\n\n"
        "- **Why:** it is slow\n\n<!-- Switched off:\n- Skip the tests -->\n\n</rules>\n\n# Never push\n"
    )
    assert "1 left out, since it is a comment, or other markup: `CLAUDE.md:12`" in bring(repo, folder, text)
    assert sorted(live(repo)) == [
        ("**Why:** it is slow",),
        ("Never push",),
        ("source: the manual",),
        ("status: paused",),
    ]
    assert "\n- **Why:** it is slow (date: 2026-01-05, " in repo.read("memory/rules.md")


def test_a_run_that_was_killed_is_finished_by_the_next(repo, kit, folder, monkeypatch):
    text = export(f"Memory number {number} is about the garden and its beans" for number in range(260))
    kit(repo)
    replace = os.replace

    def die_at_the_second_part(old, new):
        if str(new).endswith("part-2.md"):
            raise OSError
        replace(old, new)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", die_at_the_second_part)
        assert repo.memtend("import", folder.write({"a.json": text}).root).code
    bring(repo, folder, text, name="a.json")
    assert (repo.gate().new, len(live(repo)), repo.read("domains/from-mem0.md").count("[Part")) == (
        [],
        260,
        2,
    )


def test_what_is_new_under_an_old_fact_goes_under_it(repo, folder):
    bring(repo, folder, RULES)
    passes(repo.memtend("retract", "Tag the release", "--reason", "No"))
    more = RULES.replace("Fridays\n", "Fridays\n    - Or thrice\n  - Offline\n").replace(
        "release\n", "release\n  - Signed\n"
    )
    assert "2 written, 4 already there, 1 left out" in bring(repo, folder, more)
    outer = "Run the tests"
    assert live(repo) == [
        (outer,),
        (outer, "Twice on Fridays"),
        (outer, "Twice on Fridays", "Or thrice"),
        (outer, "Offline"),
        (outer,),
    ]
    assert "still hold here:\n  memory/travel.md:" in bring(
        repo, folder, "## Travel\n- ~~Run the tests~~\n## A\n- B\n"
    )


def test_what_the_source_has_retired_comes_retired_with_its_reason(repo, kit, folder):
    text = (
        "- ~~Use the VPN~~ (gone since May)\n  - At nine\n- Diet (expires: 2020-01-01)\n- See `old/plan.md`\n"
    )
    assert "retired 3 of the new" in bring(kit(repo), folder, text)
    facts = Memory(repo.root).facts("domains/general.md")
    assert [(fact.words, fact.status, fact.reason) for fact in facts] == [
        ("Use the VPN", "retracted", "gone since May"),
        ("At nine", "retracted", ""),
        ("Diet", "expired", ""),
        ("See `old/plan.md`", "live", ""),
    ]
    assert (repo.gate().new, repo.due(str(date.today()))) == ([], [])
    assert repo.append("domains/general.md", "- See `old/plan.md`\n").gate().code == 1


def test_an_import_that_was_undone_can_be_made_again(repo, kit, folder):
    bring(kit(repo), folder, RULES)
    passes(repo.memtend("undo", repo.commit()))
    assert live(repo) == []
    assert "4 written" in bring(repo, folder, RULES)


def test_a_leak_is_left_out_and_named_with_all_that_stands_under_it(repo, kit, folder):
    fakes = Fakes()
    secrets = [fakes.token(), fakes.password(), fakes.token(), fakes.private_key(), fakes.resident_number()]
    text = (
        f"## Work\n- The bot has {secrets[0]}\n  - It expires soon\n- password: {secrets[1]}\n- Whole\n\n"
        f"## Key {secrets[2]}\n- Below it\n\n## Shell\n```\n{secrets[3]}\n```\n\n"
        f"- 주민등록번호 {secrets[4]}\n"
    )
    said = bring(kit(repo), folder, text) + bring(repo, folder, text, "--dry-run", "--topic", "again")
    assert "1 written, 0 already there, 6 left out" in said
    assert all(f"`CLAUDE.md:{line}`" in said for line in (2, 3, 4, 8, 11, 20))
    stored = said + str(repo.contents())
    assert not any(secret[-24:] in stored for secret in [*secrets[:3], secrets[3].split("\n")[1], secrets[4]])


def test_what_the_owners_own_rule_refuses_is_left_out(repo, folder):
    repo.commit({".memtend.yaml": "patterns: [{id: no-maybe, forbid: maybe, message: Know it.}]\n"})
    assert "since `no-maybe` refuses it: `a.json, record 2`" in bring(
        repo, folder, export(["Yes", "Or maybe"]), name="a.json"
    )
    assert live(repo) == [("Yes",)]


def test_no_fact_is_blamed_for_what_a_whole_note_lacks(repo, folder):
    repo.commit({".memtend.yaml": "patterns: [{id: owned, files: memory/, require: Owner, message: Say.}]\n"})
    assert "owned" in refusal(repo.memtend("import", folder.write({"a.json": export(["Yes", "No"])}).root))


def test_code_comes_whole_and_once(repo, folder):
    text = "## Build\nRun this:\n\n````sh\nmake\n\n\n  ```\n````\n\n- After it\n\n```\nls\n```\n"
    bring(repo, folder, text)
    note = repo.read("memory/build.md")
    assert "\n  ````sh\n  make\n\n\n    ```\n  ````\n" in note
    assert "\n```\nls\n```\n" in note
    assert "0 written, 4 already there" in bring(repo, folder, text)


def test_any_words_read_as_they_were(repo, kit, folder):
    pieces = [
        *(
            "- ",
            "# ",
            "1. ",
            "> ",
            "|",
            "§",
            "```",
            "`",
            "~~",
            "<!--",
            "-->",
            "<b>",
            "\\",
            "[",
            "]",
            "(",
            ")",
            "@a.md ",
        ),
        *(
            "[x] ",
            "[a](b.md)",
            "[[c]]",
            "`d/e.md`",
            "status: retracted",
            "(pinned: true)",
            "(agent: codex)",
            "날짜：",
        ),
        *(
            "(expires: 2020-01-01)",
            "2024-03-05 ",
            "(imported: mem0 0123456789ab)",
            "Never do:",
            " word ",
            "말",
            "%% ",
        ),
    ]
    chance = random.Random(1)
    texts = {" ".join(f"{''.join(chance.choices(pieces, k=4))}".split()) for _ in range(300)}
    texts = sorted(text for text in texts if any(map(str.isalnum, text)))
    said = bring(kit(repo), folder, export(texts), name="a.json")
    facts = [
        fact
        for fact in Memory(repo.root).facts()
        if fact.path.startswith("domains/from-") and fact.agent != "memtend"
    ]
    assert sorted(fact.words for fact in facts) == texts, said
    assert {(fact.agent, fact.date, fact.status, fact.pinned) for fact in facts} == {
        (None, None, "live", False)
    }
    assert repo.gate().code == 0


def test_the_memorys_own_entry_file_is_split_and_stays_as_it_is(repo):
    repo.commit({"CLAUDE.md": RULES, "memory/build.md": "# Build\n\n- Own\n"})
    assert "4 to be written" in passes(repo.memtend("import", "CLAUDE.md", "--dry-run"))
    assert repo.git("status", "--porcelain") == ""
    passes(repo.memtend("import", "CLAUDE.md"))
    assert (repo.read("CLAUDE.md"), len(live(repo))) == (RULES, 4)
    assert "part of this memory" in repo.memtend("import", "memory").err
    repo.write({"memory/own.md": "| Job | Day |\n|---|---|\n| Export | Monday |\n"})
    assert "into the source itself" in refusal(repo.memtend("import", "memory/own.md", "--topic", "own"))


def test_a_linked_repos_file_stays_about_that_repo(repo, tmp_path):
    shop = Repo.init(tmp_path / "shop")
    shop.commit({"CLAUDE.md": RULES})
    passes(shop.memtend("install-hooks", "--memory", repo.root))
    passes(shop.memtend("import", "CLAUDE.md"))
    assert [fact.repo for fact in Memory(repo.root).facts()] == ["shop"] * 4


def test_claudes_notes_on_a_repo_stay_about_it_but_for_those_on_the_owner(repo, folder, tmp_path):
    shop = Repo.init(tmp_path / "shop")
    own = f"projects/{re.sub('[^A-Za-z0-9]', '-', str(shop.root))}/memory"
    notes = {f"{own}/{kind}.md": f"---\ntype: {kind}\n---\nA {kind} fact\n" for kind in ("project", "user")}
    folder.write({**notes, ".claude.json": json.dumps({"projects": {str(shop.root): {}}})})
    passes(
        repo.memtend(
            "import", folder.root / own, "--from", "claude", env={"CLAUDE_CONFIG_DIR": str(folder.root)}
        )
    )
    assert [(fact.path, fact.repo) for fact in Memory(repo.root).facts()] == [
        ("memory/shop.md", "shop"),
        ("memory/shop.md", None),
    ]


def test_a_renamed_copy_and_a_line_of_imports_bring_nothing(repo, folder):
    bring(repo, folder, RULES)
    assert "0 written, 4 already there, 1 left out" in bring(
        repo, folder, f"@AGENTS.md\n\n{RULES}", name="old.md"
    )
