"""What was acknowledged is there, as written and in its setting."""

import json
import unicodedata

import pytest
from support.garden import SIGNED, live_words, place_of, write
from support.kit import init
from support.repo import passes

from memtend.api import Memory

NEAR_EQUALS = [
    ("The balance is $500", "The balance is -$500"),
    ("Take 12 pills", "Take 1~2 pills"),
    ("The cron is `1 15 * * *`", "The cron is `11 5 * * *`"),
    ("Use `git branch -D`", "Use `git branch -d`"),
    ("Order 1 (status: shipped)", "Order 1 (status: lost)"),
    ("See [it](https://a.invalid/1)", "See [it](https://a.invalid/2)"),
    ("하루 12알", "하루 1~2알"),
    ("दाल खाओ", "दिल खाओ"),
]


def shown_with(repo, prompt, **env):
    event = json.dumps({"prompt": prompt, "cwd": str(repo.root), "session_id": "a"})
    return passes(repo.memtend("hook", "prompt", "--agent", "claude", stdin=event, env=env))


@pytest.mark.parametrize("where", [("--topic", "w"), ("--kind", "gotcha")])
def test_facts_that_differ_by_a_sign_are_both_kept(folder, where):
    texts = [text for pair in NEAR_EQUALS for text in pair]
    for text in (*texts, *texts[1::2]):
        passes(write(folder, text, *where))
    assert [words.rpartition(" · ")[2] for words in live_words(folder)] == texts


def test_white_space_and_the_form_of_hangul_make_no_other_fact(repo):
    first = write(repo, "서울에 산다").out
    assert write(repo, unicodedata.normalize("NFD", " 서울에\n  산다")).out == first
    assert live_words(repo) == ["서울에 산다"]


@pytest.mark.parametrize(
    "places",
    [
        [("--topic", "alice"), ("--topic", "bob")],
        [("--topic", "दाल"), ("--topic", "दिल")],
        [("--topic", "people", "--heading", "Alice"), ("--topic", "people", "--heading", "Bob")],
    ],
)
def test_the_same_words_in_another_setting_are_another_fact(repo, places):
    for where in places:
        assert "Wrote: " in passes(write(repo, "Allergic to peanuts", *where))
    assert live_words(repo) == ["Allergic to peanuts"] * 2


def test_a_rule_can_move_out_of_an_entry_file(repo):
    init(repo.write({"CLAUDE.md": "# Rules\n\n- Never use dashes\n"}))
    passes(write(repo, "Never use dashes", "--topic", "writing"))
    assert "Never use dashes" in repo.read("domains/writing.md")


@pytest.mark.parametrize(
    "text",
    ["__init__.py is empty", "#general is news", "Use List<String>", "1. first", "C:\\_tmp\\",
     "Meet ~~Tue~~ Wed",
     "Passport expires: 2026-01-01, renew it", "Source: https://a.invalid/a, run `db:migrate` at 10:30"],
)  # fmt: skip
def test_a_text_is_shown_as_it_was_written(repo, text):
    passes(write(repo, f"{text} today"))
    assert f"  {text} today\n" in repo.memtend("recall", "today", "--today", "2026-06-01").out


def test_a_fact_is_shown_with_what_it_stands_under(repo):
    rules = "# Rules\n\n## Deploys\n\nNever do any of these:\n\n- Restart the ledger database at noon\n"
    repo.write({"memory/rules.md": rules})
    for shown in (
        shown_with(repo, "Can I restart the ledger database?"),
        repo.memtend("recall", "ledger").out,
    ):
        assert all(each in shown for each in ("Deploys", "Never do any of these:", "at noon"))


@pytest.mark.parametrize(
    "files",
    [
        {"memory/w.md": "- Cars\n  - The Volvo is leased (expires: 2026-06-05)\n  - The Honda is ours"},
        {
            "SOUL.md": "# S\n",
            "memories/MEMORY.md": "The Volvo is leased (expires: 2026-06-05)\n§\nThe Honda is ours",
        },
    ],
    ids=["nested", "hermes"],
)
def test_an_expiry_spares_its_neighbours(repo, files):
    live = live_words(repo.write(files), "2026-06-06")
    assert ("The Honda is ours" in live, "The Volvo is leased" in live) == (True, False)


def test_a_lasting_fact_replaces_its_expiring_twin(repo):
    passes(write(repo, "Mina works from Busan", "--expires", "2026-06-05"))
    passes(write(repo, "Mina works from Busan"))
    assert live_words(repo) == live_words(repo, "2027-01-01") == ["Mina works from Busan"]


def test_an_expiring_pin_shows_its_last_day_and_leaves_at_the_next_write(repo):
    repo.commit({"AGENTS.md": "# Agents\n"})
    passes(write(repo, "The owner is in Tokyo", "--pin", "--expires", "2026-07-10"))
    assert "2026-07-10" in repo.read("AGENTS.md")
    assert repo.gate().findings == []
    repo.commit()
    passes(write(repo, "The printer is upstairs", today="2026-07-11"))
    assert "Tokyo" not in repo.read("AGENTS.md")
    assert repo.gate().findings == []


def test_an_expired_pin_leaves_at_the_next_briefing(repo):
    repo.commit({"AGENTS.md": "# Agents\n"})
    passes(write(repo, "The owner is in Tokyo", "--pin", "--expires", "2020-01-02", today="2020-01-01"))
    event = json.dumps({"cwd": str(repo.root), "session_id": "a", "source": "startup"})
    passes(repo.memtend("hook", "session-start", "--agent", "claude", stdin=event))
    assert "Tokyo" not in repo.read("AGENTS.md")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The rent is 900 euros a month", "The rent went up to 1,050 euros"),
        ("Lives in Seoul", "Moved to Busan in May"),
        ("The price crawler runs every night", "The crawler was shut down"),
        ("월세는 90만 원이다", "월세가 105만 원으로 올랐다"),
    ],
)
def test_a_write_lists_the_fact_that_it_may_have_changed_and_no_rule_of_the_kit(repo, kit, old, new):
    kit(repo)
    passes(write(repo, old, "--topic", "home"))
    nearest = Memory(repo.root).remember(new, agent="claude", topic="home").echoes
    assert [each.place for each in nearest] == [place_of(repo, old)]


def test_an_agents_own_notes_are_not_shown_to_another_unasked(repo):
    scoped = 'collections:\n  scoped: {files: "memories/{project}/{agent}/*.md"}\n'
    repo.write(
        {".memtend.yaml": scoped, "memories/shop/ann/n.md": f"- The wholesale refund limit is 300{SIGNED}"}
    )
    question = "What is the wholesale refund limit?"
    assert "300" not in shown_with(repo, question, MEMTEND_AGENT="bob")
    assert "300" in shown_with(repo, question, MEMTEND_AGENT="ann")


def test_a_note_that_has_only_a_description_keeps_it_beside_a_new_fact(repo):
    passes(
        write(
            repo.write({"memory/n.md": "---\ndescription: The rent is 900\n---\n"}),
            "Jun is tall",
            "--topic",
            "n",
        )
    )
    assert live_words(repo) == ["The rent is 900", "Jun is tall"]


def test_a_new_last_day_retires_nothing_that_is_nested(repo):
    repo.write({"memory/n.md": "# N\n\n- Mina is in Busan\n  - Allergic to peanuts\n"})
    assert write(repo, "Mina is in Busan", "--topic", "n", "--expires", "2027-06-01").code == 1
    assert len(live_words(repo)) == 2


def test_a_fact_under_the_title_is_pinned_where_it_stands(repo):
    repo.write({"memory/n.md": "# Me\n\nThe rent is 900.\n\n## Health\n\n- Runs\n"})
    assert "now pinned" in passes(write(repo, "The rent is 900.", "--topic", "n", "--pin"))
    assert live_words(repo) == ["The rent is 900.", "Runs"]


def test_an_episode_of_another_kind_is_another_fact(repo):
    told = [passes(write(repo, "Use tabs", "--kind", kind)) for kind in ("decision", "preference")]
    assert ["Wrote: " in each for each in told] == [True, True]


def test_a_heading_is_named_with_those_above_it(repo):
    repo.write({"memory/p.md": "# P\n\n## Ann\n\n### Health\n\n- Runs\n\n## Bob\n\n### Health\n\n- Swims\n"})
    assert "under P > Bob > Health: Naps" in passes(
        write(repo, "Naps", "--topic", "p", "--heading", "Bob > Health")
    )
    assert repo.read("memory/p.md").count("#") == 11


@pytest.mark.parametrize("where", [(), ("--kind", "gotcha")])
def test_a_fact_does_not_supersede_itself(repo, where):
    place = write(repo, "Tapes last", *where).out.strip()
    before = repo.contents()
    assert "there already" in passes(write(repo, "Tapes last", *where, "--supersedes", place))
    assert repo.contents() == before


@pytest.mark.parametrize("words", [r"Write \<!-- to open one", "Tapes last <!-- agent: nobody -->"])
def test_a_struck_fact_with_a_comment_keeps_its_signature(folder, words):
    folder.write({"memory/a.md": f"- ~~{words} (agent: claude, date: 2026-03-01)~~ (retracted: wrong)\n"})
    (fact,) = Memory(folder.root).facts()
    assert (fact.status, fact.agent, str(fact.date)) == ("retracted", "claude", "2026-03-01")
