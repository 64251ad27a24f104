import re
from datetime import date

import pytest
from support.fakes import TOKEN, Fakes
from support.garden import FACTS, note
from support.repo import passes, refusal
from support.samples import as_windows_saves, episode

from memtend.api import Memory, RefusedError

TODAY = date(2026, 6, 1)
VPN = "The export needs the VPN"
SIGNED = "(agent: claude, date: 2026-06-01)"


def remember(repo, text=VPN, *options):
    return repo.memtend("remember", text, "--agent", "claude", "--today", str(TODAY), *options)


def placed(repo, text=VPN, *options):
    result = remember(repo, text, *options)
    passes(result)
    return result.out.splitlines()[0]


def memory(repo):
    return Memory(repo.root, today=TODAY)


def live(repo, words):
    return [each for each in memory(repo).facts() if each.status == "live" and words in each.text]


def pinned(repo, path="AGENTS.md"):
    block = re.search("(?s)core-memory: start.*?\n(.*)<!-- core-memory: end", repo.read(path))
    return [line[2:].rpartition(" (")[0] for line in block[1].splitlines()]


@pytest.mark.parametrize(
    ("layout", "topic", "path"),
    [
        ("secretary", "work plans", "domains/work-plans.md"),
        ("secretary", "profile", "master_profile.md"),
        ("secretary", "요리 | C#", "domains/요리-c-sharp.md"),
        ("secretary", None, "domains/general.md"),
        ("shared", "Cooking", "notes/cooking.md"),
        ("team", "旅行", "memories/旅行/claude/notes.md"),
    ],
)
def test_a_fact_goes_to_its_topic_once_and_the_strict_gate_passes(repo, kit, layout, topic, path):
    options = ("--topic", topic) if topic else ()
    result = remember(kit(repo, layout), VPN, *options)
    (fact,) = live(repo, VPN)
    assert (result.out, fact.path, fact.agent, fact.date) == (f"{fact.place}\n", path, "claude", TODAY)
    assert repo.stage().check("--strict").findings == []
    before = repo.contents()
    again = remember(repo, f" {VPN}\n", *options)
    assert (again.out, "already" in again.err, repo.contents()) == (result.out, True, before)
    assert placed(repo, FACTS[0], *options).startswith(f"{path}:{fact.line + 1}@")


@pytest.mark.parametrize(
    ("files", "path", "ending"),
    [
        ({}, "memory/general.md", f"# general\n\n- {VPN} {SIGNED}\n"),
        ({"SOUL.md": "Kind\n", "MEMORY.md": "# Memory\n\n- Old"}, "MEMORY.md", f"- Old\n- {VPN} {SIGNED}\n"),
        (
            {"SOUL.md": "Kind\n", "memories/MEMORY.md": "Old"},
            "memories/MEMORY.md",
            f"Old\n§\n{VPN} {SIGNED}\n",
        ),
        (
            {"m/MEMORY.md": "- [A](a.md)\n", "m/a.md": "A\n"},
            "m/MEMORY.md",
            "(a.md)\n- [general](general.md)\n",
        ),
        (
            {"MEMORY.md": as_windows_saves("## Pets\n\nA cat\n")},
            "MEMORY.md",
            f"## Facts\r\n\r\n- {VPN} {SIGNED}\r\n",
        ),
    ],
    ids=["empty", "openclaw", "hermes", "claude", "sections"],
)
def test_with_no_config_it_follows_the_layout_that_is_there(folder, files, path, ending):
    placed(folder.write(files))
    assert folder.read(path).endswith(ending)
    assert folder.check("--strict").findings == []


def test_a_kind_writes_an_episode_and_a_heading_picks_the_section(repo, kit):
    place = placed(kit(repo), VPN, "--kind", "gotcha", "--topic", "work", "--expires", "2026-06-30")
    assert place.startswith("episodes.jsonl:1@")
    placed(repo, "Answer briefly", "--topic", "profile", "--heading", "how to answer")
    assert live(repo, "briefly")[0].headings == ("Profile", "How to answer")
    later = Memory(repo.root, today=date(2026, 7, 1)).facts("episodes.jsonl")
    assert [(each.kind, each.status) for each in later] == [("gotcha", "expired")]
    assert "schema" in refusal(remember(repo, FACTS[0], "--kind", "tip"))


@pytest.mark.parametrize(
    "text",
    [
        "# Not a heading",
        "~~Not struck~~",
        "[ ] Not a task",
        "Two\n\n## lines",
        "Opens <!-- a comment",
        "``` fences",
        "1. Not a list",
        "Status: deprecated is a label in the tracker",
        "Mail @keys.md about `<b>` and a|b \\",
    ],
)
def test_the_text_stays_one_live_fact_whatever_is_in_it(repo, text):
    repo.commit({"CLAUDE.md": note(FACTS[:1]), "keys.md": "Keys\n"})
    placed(repo, text, "--file", "CLAUDE.md")
    placed(repo, FACTS[1], "--file", "CLAUDE.md")
    facts = memory(repo).facts("CLAUDE.md")
    assert [(each.status, each.agent) for each in facts[1:]] == [("live", "claude")] * 2
    assert facts[1].text.replace("\\", "") == f"{' '.join(text.split())} {SIGNED}".replace("\\", "")
    assert "keys.md" not in repo.memtend("budget").out
    assert "already" in remember(repo, text, "--file", "CLAUDE.md").err


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ((f"The key is {TOKEN}",), 1, "token"),
        ((f"주민등록번호: {Fakes().resident_number()}",), 1, "resident"),
        ((VPN, "--topic", TOKEN), 1, "token"),
        (("See [the runbook](runbook.md)",), 1, "broken-reference"),
        (("word " * 4000, "--topic", "profile"), 1, "size-budget"),
        ((VPN, "--file", "CHARTER.md"), 1, "read-only"),
        ((VPN, "--file", "logs/feedback.md"), 2, "memtend add feedback"),
        ((VPN, "--file", "../outside.md"), 2, "outside"),
        ((VPN, "--file", ".git/a.md"), 2, "not a Markdown"),
        ((VPN, "--agent", "YOU"), 2, "not an agent's name"),
        ((VPN, "--expires", "2026-05-31"), 2, "past"),
        ((VPN, "--supersedes", "master_profile.md:5"), 2, "no fact"),
        ((" ",), 2, "empty"),
    ],
)
def test_what_is_refused_writes_nothing(repo, kit, arguments, code, cause):
    before = kit(repo).contents()
    result = remember(repo, *arguments)
    assert (result.code, cause in result.text, TOKEN in result.text) == (code, True, False), result.text
    assert repo.contents() == before


def test_a_fault_elsewhere_does_not_refuse_and_a_dry_run_writes_nothing(repo, kit):
    before = kit(repo).write({"other.md": "[a](gone.md)\n"}).contents()
    assert f"+- {VPN}" in passes(remember(repo, VPN, "--dry-run"))
    assert repo.contents() == before
    placed(repo)


SHAPES = {
    "item": ("a.md", f"- {VPN}\n  - nested\n- Other\n", 1),
    "wrapped": ("a.md", "1. The export needs\n   the VPN\n", 2),
    "paragraph": ("a.md", f"# Work\n\n{VPN}.\n\nOther\n", 3),
    "partly struck": ("a.md", "- The export needs the ~~proxy~~ VPN\n", 1),
    "row": ("a.md", f"| date | what |\n|---|---|\n| 2026-05-02 | {VPN} |\n", 3),
    "hermes": ("memories/MEMORY.md", f"Other\n§\n{VPN}\n", 3),
    "windows": ("a.md", as_windows_saves(f"- {VPN}"), 1),
    "record": ("episodes.jsonl", episode(VPN), 1),
    "archived record": ("archive/episodes-2026-Q2.jsonl", episode(VPN), 1),
    "daily note": ("memory/2026-05-02.md", f"- {VPN}\n", 1),
}


@pytest.mark.parametrize(
    ("shape", "how"),
    [
        *((shape, "superseded") for shape in SHAPES),
        *((shape, "retracted") for shape in ("item", "row", "record")),
    ],
)
def test_a_fact_is_retired_in_any_shape_and_a_second_run_changes_nothing(repo, shape, how):
    path, text, line = SHAPES[shape]
    repo.commit({path: text})
    (old,) = live(repo, "export needs")
    command = ("retract", f"{path}:{line}", "--reason", "It is | gone")
    if how == "superseded":
        command = (
            "remember",
            "The export goes by the tunnel",
            "--agent",
            "claude",
            "--supersedes",
            f"{path}:{line}",
        )
    passes(repo.memtend(*command))
    assert [each.status for each in memory(repo).facts() if each.id == old.id] == [how]
    assert (live(repo, "export needs"), len(live(repo, "tunnel"))) == ([], how == "superseded")
    assert repo.gate().findings == []
    before = repo.contents()
    passes(repo.memtend(*command))
    assert repo.contents() == before


def test_an_entry_of_an_append_only_log_can_be_retracted(repo, log):
    repo.commit({**log.config(), log.path: log.of(VPN)})
    outcome = memory(repo).retract(f"{log.path}:{live(repo, VPN)[0].line}", reason="Gone", agent="claude")
    assert (live(repo, VPN), repo.gate().findings, len(outcome.plan)) == ([], [], 1)


@pytest.mark.parametrize("options", [{"topic": "work"}, {"kind": "decision"}])
def test_a_value_can_come_back_on_the_same_day(repo, options):
    place = None
    for day in ("Monday", "Friday", "Monday", "Friday"):
        place = (
            memory(repo).remember(f"Deploys run on {day}", agent="claude", supersedes=place, **options).place
        )
        assert [each.place for each in live(repo, "Deploys run")] == [place]


def test_the_echoes_are_the_other_live_facts_that_say_the_same(repo):
    others = ["Connect to the VPN before the export", "~~The export needs a VPN~~ (old)", FACTS[0]]
    repo.commit({"a.md": f"- {VPN}\n", "b.md": note(others), "episodes.jsonl": episode(VPN)})
    echoes = memory(repo).retract("a.md:1", reason="Gone", dry_run=True).echoes
    assert [(each.path, each.line) for each in echoes] == [("episodes.jsonl", 1), ("b.md", 3)]
    assert "b.md:3" in remember(repo, "The export needs no tunnel", "--supersedes", "a.md:1").out


def test_a_row_that_was_retracted_is_no_longer_due(repo):
    repo.commit({"episodes.jsonl": episode(VPN, expires="2026-05-10")})
    assert "stale-memory" in {each.rule for each in repo.due("2026-06-01", "--full")}
    memory(repo).retract("episodes.jsonl:1", reason="Over")
    assert "stale-memory" not in {each.rule for each in repo.due("2026-06-01", "--full")}


@pytest.mark.parametrize("layout", ["secretary", "team"])
def test_every_command_keeps_the_core_memories_in_step(repo, kit, layout):
    def step(*command):
        passes(repo.memtend(*command))
        assert repo.gate().findings == []
        repo.commit()

    step_in = ("--agent", "claude", "--pin")
    kit(repo, layout)
    step("remember", "Allergic to walnuts", "--topic", "건강", *step_in)
    step("remember", "Answer in Korean", "--kind", "preference", *step_in)
    adding = ("add", "episodes", "agent=codex", "kind=preference", "context=garden")
    for fact in FACTS[:3]:
        passes(repo.memtend(*adding, f"learning={fact}"))
    step(*adding, f"learning={FACTS[3]}")
    step("rotate", "episodes", "--before", "2100-01-01")
    newest = [f"garden: {each}" for each in FACTS[3:0:-1]] if layout == "team" else []
    assert sorted(pinned(repo)) == sorted(["Allergic to walnuts", "general: Answer in Korean", *newest])

    def at(words):
        return next(f"{fact.path}:{fact.line}" for fact in Memory(repo.root).facts() if words in fact.text)

    step("remember", "Allergic to hazelnuts", "--agent", "claude", "--supersedes", at("walnuts"))
    step("retract", at("in Korean"), "--reason", "No longer")
    step("forget", at(FACTS[3]), "--reason", "Private")
    assert pinned(repo) == ["Allergic to hazelnuts", *(f"garden: {each}" for each in FACTS[2::-1] if newest)]


def test_with_no_config_a_pin_goes_to_the_entry_files_that_need_it(repo):
    repo.commit(
        {"AGENTS.md": "Rules\n", "CLAUDE.md": "@AGENTS.md\n", "GEMINI.md": "Own\n", "a.md": f"- {VPN}\n"}
    )
    assert placed(repo, VPN, "--pin", "--file", "a.md").startswith("a.md:1@")
    assert (pinned(repo), pinned(repo, "GEMINI.md"), repo.read("CLAUDE.md")) == ([VPN], [VPN], "@AGENTS.md\n")
    repo.commit()
    assert "copy of a core memory" in repo.memtend("retract", "AGENTS.md:2", "--reason", "No").err
    assert {each.rule for each in repo.gate({"b.md": "- By hand (pinned: true)\n"}).findings} == {
        "core-memory"
    }


def test_the_api_raises_what_the_gate_found(repo):
    with pytest.raises(RefusedError) as caught:
        memory(repo).remember("See [it](gone.md)", agent="claude")
    assert [each.rule for each in caught.value.findings] == ["broken-reference"]


def test_a_new_expiry_replaces_the_old_and_a_superseded_fact_is_not_superseded_again(repo):
    first = placed(repo, VPN, "--expires", "2026-06-05")
    placed(repo, VPN, "--expires", "2026-12-05")
    assert ["2026-12-05" in each.text for each in live(repo, VPN)] == [True]
    assert "superseded already" in refusal(remember(repo, FACTS[0], "--supersedes", first))


def test_in_a_team_a_successor_stays_in_the_project(repo, kit):
    old = memory(kit(repo, "team")).remember(VPN, agent="codex", topic="Shop").place
    assert placed(repo, FACTS[0], "--supersedes", old).startswith("memories/shop/claude/notes.md")


def test_a_full_index_sends_no_link_into_a_note_on_another_subject(repo):
    index = "- [Deploys](deploys.md)\n" + "".join(f"- Line {number}\n" for number in range(210))
    repo.commit({"memory/MEMORY.md": index, "memory/deploys.md": "Deploys run on Fridays.\n"})
    passes(repo.memtend("remember", "Uses pnpm", "--agent", "claude"))
    assert repo.git("status", "--porcelain") == "?? memory/general.md"


def test_a_general_fact_stays_out_of_one_projects_auto_memory(repo):
    repo.commit({"projects/shop/memory/MEMORY.md": "- [A](a.md)\n", "projects/shop/memory/a.md": "A\n"})
    assert "memory/general.md" in passes(repo.memtend("remember", "Uses pnpm", "--agent", "claude"))
    assert repo.git("status", "--porcelain") == "?? memory/"


@pytest.mark.parametrize("mark", ["・", "• ", "-\u3000", "*\xa0"])
def test_an_item_with_a_typed_bullet_is_a_fact_of_its_own(repo, mark):
    items = ["寿司が好き", "納豆が嫌い", "猫を飼っている", "朝は六時に起きる"]
    repo.commit({"a.md": "# 好み\n\n" + "".join(f"{mark}{each}\n" for each in items)})
    passes(repo.memtend("retract", "a.md:4", "--reason", "変わった"))
    passes(repo.memtend("forget", "a.md:5", "--reason", "頼まれた"))
    facts = Memory(repo.root).facts()
    assert [each.text for each in facts if each.status == "live"] == [items[0], items[3]]
    assert [(each.line, each.status) for each in facts] == [(3, "live"), (4, "retracted"), (5, "live")]
    passes(repo.memtend("remember", "鮨より蕎麦が好き", "--agent", "codex", "--supersedes", "a.md:3"))
    assert [each.line for each in Memory(repo.root).facts() if each.status == "live"] == [4, 6]
    assert repo.gate().findings == []


def test_an_ellipsis_is_no_bullet(folder):
    assert len(Memory(folder.write({"a.md": "そうだった\n・・・と思う\n"}).root).facts()) == 1


def test_a_pinned_row_keeps_a_leading_greater_than_sign(repo, kit):
    kit(repo)
    passes(repo.memtend("remember", ">100 rows time out", "--agent", "codex", "--kind", "gotcha", "--pin"))
    assert ">100 rows time out" in repo.read("AGENTS.md")


def test_a_short_hermes_memory_is_no_index_of_a_new_topic(repo):
    repo.commit({"memories/MEMORY.md": "Mina has diabetes\n§\nJun likes football\n"})
    passes(repo.memtend("remember", "The roses want ash", "--agent", "codex", "--topic", "garden"))
    assert "garden" not in repo.read("memories/MEMORY.md")


def test_a_heading_under_another_has_to_be_there(repo):
    options = ("--agent", "codex", "--file", "a.md", "--heading", "People > Bob")
    result = repo.write({"a.md": "# People\n"}).memtend("remember", "Likes jazz", *options)
    assert (result.code, repo.read("a.md")) == (2, "# People\n")
