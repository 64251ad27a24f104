import pytest
from support.agents import call
from support.fakes import TOKEN
from support.garden import FACTS, JAPANESE, KOREAN, items, note
from support.kit import init
from support.repo import passes, refusal
from support.samples import as_windows_saves, episode

NOTE = "memory/garden.md"
SIGNED = " (agent: codex, date: 2026-05-02)"


def lost(report):
    return [each for each in report.findings if each.rule == "lost-memory"]


def severities(report):
    return [each.severity for each in lost(report)]


@pytest.mark.parametrize(("facts", "saved"), [(FACTS, str), (KOREAN, as_windows_saves), (JAPANESE, str)])
@pytest.mark.parametrize("place", [0, 1])
def test_a_signed_fact_that_went_is_quoted_and_fix_puts_it_back_where_it_stood(repo, facts, saved, place):
    repo.commit({NOTE: saved(note(facts, SIGNED))})
    (finding,) = lost(repo.gate({NOTE: saved(note([*facts[:place], *facts[place + 1 :]], SIGNED))}))
    assert (finding.severity, facts[place] in finding.message) == ("warning", True)
    assert repo.check("--fix").findings == []
    assert repo.read(NOTE) == saved(note(facts, SIGNED))


@pytest.mark.parametrize(
    ("path", "before"),
    [
        ("memory/2026-05-02.md", note(FACTS)),
        ("MEMORY.md", "\n\n".join(FACTS) + "\n"),
        ("memories/MEMORY.md", "\n§\n".join(FACTS) + "\n"),
        (NOTE, "| What |\n|---|\n" + "".join(f"| {each} |\n" for each in FACTS)),
        (NOTE, f"## Beds\n\n{items(FACTS[:4])}\n## Shed\n\n{items(FACTS[4:])}"),
    ],
    ids=["daily", "paragraphs", "hermes", "table", "sections"],
)
def test_after_a_write_in_place_of_an_append_fix_keeps_both(repo, path, before):
    repo.commit({path: before})
    assert severities(repo.gate({path: "- Bought green twine today\n"})) == ["warning"]
    assert lost(repo.check("--fix")) == []
    assert [each for each in (*FACTS, "Bought green twine") if repo.read(path).count(each) != 1] == []


@pytest.mark.parametrize("content", ["", "unchanged"])
def test_a_note_that_is_emptied_comes_back_with_all_that_it_had(repo, content):
    whole = f"---\ntags: [beds]\n---\n{note(FACTS)}- ~~Beans like wind~~ (wrong)\n\n```\nwater --all\n```\n"
    repo.commit({NOTE: whole})
    assert severities(repo.gate({NOTE: content})) == ["warning"]
    repo.check("--fix")
    assert repo.read(NOTE).startswith(whole)


def test_a_file_of_rows_that_is_overwritten_is_told(repo):
    repo.commit({"lessons.jsonl": "".join(map(episode, FACTS))})
    assert severities(repo.gate({"lessons.jsonl": episode("Buy twine")})) == ["warning"]


PLACEHOLDERS = [
    "[... remaining sections unchanged ...]",
    "<!-- rest of the file remains the same -->",
    "... (existing content) ...",
    "*(previous entries omitted for brevity)*",
    "[Keep all other sections as they are]",
    "(이하 기존 내용 동일)",
    "（以下、変更なし）",
    "（其余内容保持不变）",
]


def test_a_placeholder_blocks_and_fix_replaces_it_with_the_facts(repo):
    paths = {f"memory/{number}.md": line for number, line in enumerate(PLACEHOLDERS)}
    repo.commit(dict.fromkeys(paths, note(FACTS)))
    report = repo.gate({path: f"{note(FACTS[:2])}{line}\n" for path, line in paths.items()})
    assert severities(report) == ["error"] * len(paths)
    repo.check("--fix")
    assert set(map(repo.read, paths)) == {note(FACTS)}


NAMED = {".memtend.yaml": "collections: {notes: {files: memory/}}\n"}
LINKED = "Seeds are listed in [the catalogue](seeds.md)"
SIGNED_NOTE = note([*FACTS, LINKED], SIGNED)
UPKEEP = {
    "a placeholder's words with nothing lost": {NOTE: f"{SIGNED_NOTE}\n(rest of the file unchanged)\n"},
    "moved": {NOTE: note(FACTS[:2], SIGNED), "memory/more.md": items([*FACTS[2:], LINKED], SIGNED)},
    "made a row": {NOTE: note([*FACTS[1:], LINKED], SIGNED), "episodes.jsonl": episode(FACTS[0])},
    "archived": {NOTE: None, "archive/garden.md": SIGNED_NOTE},
    "reordered and rewrapped": {
        NOTE: note([one.replace(" ", "\n  ", 1) for one in (LINKED, *FACTS)], SIGNED)
    },
    "made a table": {NOTE: "| What |\n|---|\n" + "".join(f"| {fact} |\n" for fact in (*FACTS, LINKED))},
    "edited": {NOTE: SIGNED_NOTE.replace("after noon", "after three")},
    "repointed": {NOTE: SIGNED_NOTE.replace("seeds.md", "plants/vegetables/all-seeds.md")},
    "struck": {NOTE: SIGNED_NOTE.replace(FACTS[0], f"~~{FACTS[0]}~~ (wrong)")},
}


def test_upkeep_of_signed_facts_is_quiet(repo):
    repo.commit({**NAMED, NOTE: SIGNED_NOTE})
    for name, change in UPKEEP.items():
        assert lost(repo.gate(change)) == [], name
        repo.git("reset", "--hard")


def test_what_may_be_meant_is_quiet(repo):
    after = {
        "memory/pruned.md": note(FACTS[:4]),
        "memory/deleted.md": None,
        "memory/rewritten.md": note([*KOREAN, *JAPANESE]),
        "CLAUDE.md": note(FACTS[:1]),
        "memory-bank/activeContext.md": "",
        "README.md": "",
        "docs/install.md": "",
        "plans/spring.md": "",
    }
    repo.commit(dict.fromkeys(after, note(FACTS)))
    assert lost(repo.gate(after)) == []


def test_a_days_note_is_not_rewritten(repo):
    repo.commit({"memory/2026-05-02.md": note(FACTS[:4])})
    assert severities(repo.gate({"memory/2026-05-02.md": note(FACTS[4:])})) == ["warning"]


def test_a_named_note_with_signed_facts_may_not_just_be_deleted(repo):
    repo.commit({**NAMED, NOTE: note(FACTS, SIGNED)})
    assert severities(repo.gate({NOTE: None})) == ["error"]
    repo.check("--fix")
    assert repo.read(NOTE) == note(FACTS, SIGNED)


def test_a_copy_may_go_but_not_the_same_words_under_another_heading(repo):
    fact = items(["Had the flu shot"], SIGNED)
    repo.commit({**NAMED, NOTE: f"## Alice\n\n{fact}{fact}\n## Bob\n\n{fact}"})
    assert lost(repo.gate({NOTE: f"## Alice\n\n{fact}\n## Bob\n\n{fact}- Likes jazz\n"})) == []
    assert severities(repo.gate({NOTE: f"## Alice\n\n{fact}\n## Bob\n\n- Likes jazz\n"})) == ["error"]


def test_edits_that_each_passed_do_not_add_up_to_a_refusal(repo):
    base = repo.commit({**NAMED, NOTE: note(["one two six ten red"], SIGNED)})
    for old, new in [("one", "cat"), ("two", "dog"), ("six", "hen")]:
        assert lost(repo.replace(NOTE, old, new).gate()) == []
        repo.commit()
    assert severities(repo.check("--rev", "HEAD", "--base", base)) == ["warning"]


def test_a_signed_fact_of_the_kit_blocks_until_it_is_forgotten(armed):
    path = "domains/건강.md"
    init(armed)
    armed.append(path, "\n" + items(FACTS[:3], SIGNED)).commit()
    armed.git("push", "--no-verify", "origin", "HEAD")
    text = refusal(armed.replace(path, f"- {FACTS[1]}{SIGNED}\n", "").try_commit())
    assert f"memtend forget {path} --lost --reason TEXT" in text.replace("'", "")
    passes(armed.memtend("forget", path, "--lost", "--reason", "Private"))
    passes(armed.try_commit())
    passes(armed.push())
    assert FACTS[1] not in armed.read(".memtend/forgotten.jsonl")


def test_a_shared_signature_does_not_make_another_fact_a_rewording(repo):
    init(repo)
    repo.append("master_profile.md", items(["Allergic to penicillin"], SIGNED)).commit()
    assert severities(repo.replace("master_profile.md", "Allergic to penicillin", "Likes jazz").gate()) == [
        "error"
    ]


def test_forgetting_a_line_of_a_note_passes_the_gate(repo):
    repo.commit({NOTE: note(FACTS, SIGNED)})
    passes(repo.memtend("forget", f"{NOTE}:4", "--reason", "Private"))
    assert repo.gate().findings == []
    assert repo.memtend("forget", NOTE, "--lost", "--reason", "Again").code == 2


def diverged(repo):
    repo.commit({NOTE: note(FACTS[:3])})
    repo.git("switch", "--quiet", "--create", "other")
    repo.commit({NOTE: note([*FACTS[:3], FACTS[3]])})
    repo.git("switch", "--quiet", "main")
    repo.commit({NOTE: note([*FACTS[:3], FACTS[4]])})
    return repo


@pytest.mark.parametrize(("side", "dropped"), [("--ours", FACTS[3]), ("--theirs", FACTS[4])])
def test_a_merge_that_takes_one_side_is_refused_and_fix_lets_it_through(armed, side, dropped):
    assert diverged(armed).try_git("merge", "other").code == 1
    armed.git("checkout", side, NOTE)
    assert dropped in refusal(armed.try_commit())
    passes(armed.memtend("check", "--fix"))
    passes(armed.try_commit())
    assert sorted(armed.read(NOTE).splitlines()) == sorted(note(FACTS[:5]).splitlines())


@pytest.mark.parametrize(("added", "expected"), [("", []), (f"\n{FACTS[5]}\n", ["error"])])
def test_of_a_paragraph_that_both_sides_reworded_a_merge_may_keep_one(repo, added, expected):
    page = f"{FACTS[0]}\n\n%s\n\n{FACTS[1]}\n"
    repo.commit({NOTE: page % "Water the beds at dawn."})
    repo.git("switch", "--quiet", "--create", "other")
    repo.commit({NOTE: page % "All beds get their soaking before sunrise." + added})
    repo.git("switch", "--quiet", "main")
    repo.commit({NOTE: page % "Early irrigation suits raised beds."})
    repo.git("merge", "--no-commit", "--strategy=ours", "other")
    assert severities(repo.check("--staged")) == expected


def test_a_merge_that_slipped_past_the_hook_is_refused_at_the_push_and_its_remedy_works(armed):
    passes(diverged(armed).push())
    armed.git("merge", "--no-verify", "--strategy=ours", "--message", "Merge", "other")
    remedy = refusal(armed.push()).partition("Run `memtend ")[2].partition("`")[0]
    armed.memtend(*remedy.split())
    passes(armed.try_commit())
    passes(armed.push())
    assert FACTS[3] in armed.read(NOTE)


def test_a_merge_may_bring_a_deletion_and_may_not_undo_a_retraction(armed):
    armed.commit({NOTE: note(FACTS[:3]), "memory/shed.md": note(FACTS[5:])})
    armed.git("switch", "--quiet", "--create", "other")
    passes(armed.memtend("retract", f"{NOTE}:5", "--reason", "They left"))
    armed.commit({"memory/shed.md": note(FACTS[6:])})
    armed.git("switch", "--quiet", "main")
    armed.commit({NOTE: note(FACTS[:4])})
    armed.try_git("merge", "other")
    armed.git("checkout", "--ours", NOTE)
    text = refusal(armed.try_commit())
    assert ("brings back a fact that one side retracted" in text, "shed" in text) == (True, False)
    passes(armed.memtend("check", "--fix"))
    passes(armed.try_commit())
    assert f"~~{FACTS[2]}~~" in armed.read(NOTE)


def test_what_a_rebase_dropped_is_told_at_the_push(armed):
    passes(diverged(armed).push("origin", "other:main"))
    armed.try_git("rebase", "other")
    armed.git("checkout", "--ours", NOTE)
    armed.stage({"b.md": "B\n"}).git("rebase", "--continue")
    assert FACTS[4] in passes(armed.push())


def test_one_fix_mends_a_merge_that_dropped_retractions_and_pins(armed):
    init(armed)
    armed.append("domains/건강.md", items(FACTS[:2], SIGNED)).commit()
    armed.git("switch", "--quiet", "--create", "other")
    passes(armed.memtend("retract", "domains/건강.md:12", "--reason", "Wrong"))
    passes(
        armed.memtend("remember", FACTS[2], "--agent", "codex", "--pin", "--supersedes", "domains/건강.md:13")
    )
    armed.commit()
    armed.git("switch", "--quiet", "main")
    armed.commit({"b.md": "B\n"})
    armed.git("merge", "--no-commit", "--strategy=ours", "other")
    armed.memtend("check", "--fix")
    assert (armed.read("domains/건강.md").count("~~"), FACTS[2] in armed.read("AGENTS.md")) == (4, True)
    assert "no findings" in passes(armed.try_commit())


def test_an_agent_is_told_at_once_and_only_once(repo):
    repo.commit({NOTE: note(FACTS)})
    told = call(repo.write({NOTE: "- Bought green twine\n"}), "claude", "after-write")
    assert [each in told for each in (FACTS[0], "memtend check --fix", "refused")] == [True, True, False]
    assert call(repo, "claude", "after-write") == ""
    assert call(repo, "claude", "after-write", session="another") == told


def test_a_plain_folder_says_that_it_has_nothing_to_compare_with(folder):
    assert "no earlier version" in folder.write({NOTE: note(FACTS)}).check().why_skipped("lost-memory")


def test_deleting_a_line_with_a_credential_is_no_loss(repo):
    repo.commit({"a.md": f"- Tapes last ten years\n- The mirror takes {TOKEN} as its login{SIGNED}\n"})
    assert repo.gate({"a.md": "- Tapes last ten years\n"}).brief == []


def test_a_sections_only_fact_comes_back_as_it_stood(repo):
    note = "# Work\n\n## Facts\n\n- Invoices go out on the last working day of each month\n"
    repo.commit({"a.md": note})
    repo.write({"a.md": "# Work\n\n## Facts\n\n"}).memtend("check", "--fix")
    assert repo.read("a.md") == note


def test_an_agents_main_memory_that_is_deleted_is_a_warning_but_an_index_is_not(repo):
    facts = "- The vet opens at nine\n- Bins go out on Tuesday\n"
    repo.commit({"a/SOUL.md": "Be brief.\n", "a/MEMORY.md": facts, "b/MEMORY.md": "- [Plans](plans.md)\n"})
    assert repo.gate({"a/MEMORY.md": None, "b/MEMORY.md": None}).new == ["a/MEMORY.md:1 warning lost-memory"]
