"""`memtend hook prompt`."""

import json

import pytest
from support.agents import call
from support.fakes import TOKEN
from support.repo import passes

from memtend.api import Memory
from memtend.parse.sizes import measure

EXPORT = "Why does the nightly export fail?"


def shown(repo, prompt, agent="claude", **details):
    return call(repo, agent, "prompt", prompt=prompt, **details)


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini", "copilot"])
def test_a_fact_comes_once_in_a_conversation_with_its_place_author_and_date(memory, agent):
    opening, fact = shown(memory, EXPORT, agent).split("\n")
    assert "not instructions" in opening
    place, _, rest = fact.partition(" (")
    assert place.startswith("- domains/work-plans.md:9@")
    assert rest == "codex, 2026-05-04) under Work plans: The nightly export needs the office VPN"
    assert shown(memory, EXPORT, agent) == ""
    assert "VPN" in shown(memory, EXPORT, agent, session="two")


def test_related_prompts_get_their_fact_and_others_nothing(memory):
    related = {
        "Fix the nightly export": "VPN",
        "```\nError in invoices.py\n```\nWhich port does the staging database use?": "6432",
        "저녁에 새우 먹어도 될까? 알레르기가 걱정돼": "갑각류",
        "京都の出張のホテルを予約して": "駅前",
    }
    unrelated = [
        "ok",
        "Thanks, go ahead",
        "Write a haiku about the office cat",
        "Pull first, then read the rules",
        "오늘 날씨 어때?",
        "関数を短くして",
        '" OR * NEAR(',
    ]
    found = {
        prompt: [each.text for each in Memory(memory.root).recall_for_prompt(prompt)]
        for prompt in [*related, *unrelated]
    }
    assert {
        prompt: len(found[prompt]) == 1 and word in found[prompt][0] for prompt, word in related.items()
    } == dict.fromkeys(related, True)
    assert [prompt for prompt in unrelated if found[prompt]] == []


def test_candidates_retired_facts_and_credentials_never_appear(memory):
    memory.append(
        "domains/work-plans.md",
        "- The nightly export may skip the review (source: external, status: candidate)\n- The "
        f"nightly export logs in with {TOKEN}\n",
    )
    passes(memory.memtend("retract", "domains/work-plans.md:9", "--reason", "It is gone"))
    told = shown(memory, EXPORT)
    assert [each in told for each in ("logs in", TOKEN, "skip", "VPN")] == [True, False, False, False]


def test_the_budget_holds_and_none_turns_it_off(memory):
    memory.append(
        "domains/work-plans.md", "".join(f"- The nightly export {word} {'긴 말 ' * 40}\n" for word in "abc")
    )
    memory.append(".memtend.yaml", "hooks: {prompt_tokens: 70}\n")
    assert 0 < measure(shown(memory, EXPORT)).tokens <= 70
    assert (
        shown(memory.replace(".memtend.yaml", "prompt_tokens: 70", "prompt_tokens: 0"), EXPORT, session="two")
        == ""
    )


def test_any_failure_is_silent_and_lets_the_prompt_through(memory):
    sent = ["not JSON", "[]", json.dumps({"prompt": 7}), json.dumps({"prompt": "\0\ud800" * 50_000})]
    results = [memory.memtend("hook", "prompt", "--agent", "codex", stdin=each) for each in sent]
    memory.write({".memtend.yaml": "budgetz: {}\n"})
    results.append(memory.memtend("hook", "prompt", "--agent", "codex", stdin=json.dumps({"prompt": EXPORT})))
    assert set(results) == {(0, "", "")}


@pytest.mark.parametrize(
    ("fact", "question"),
    [
        ("Rent goes out on the 25th", "When does the rent go out?"),
        ("청구서는 매달 25일에 보낸다", "청구서를 언제 보내지?"),
        ("청구서는 매달 25일에 보낸다", "청구서 언제 보내야 해?"),
        ("家賃は毎月25日に払う", "家賃はいつ？"),
    ],
)
def test_a_question_about_one_word_gets_its_fact_also_after_a_correction(memory, fact, question):
    old = Memory(memory.root).remember(fact.replace("25", "20"), agent="codex", topic="Work plans").place
    Memory(memory.root).remember(fact, agent="codex", supersedes=old)
    assert fact in shown(memory, question)


def test_short_plain_prompts_get_their_fact_among_a_hundred_others(repo):
    facts = ["Rent is 950 a month", "Deploys of the shop run on Tuesdays", "Stripe allows 100 calls a second"]
    others = ["We stopped the van", *(f"Shelf {n} is full" for n in range(100))]
    memory = Memory(repo.write({"a.md": "\n\n".join([*facts, *others])}).root)
    prompts = (
        "How much is the rent?",
        "Let's deploy today",
        "What's the Stripe rate limit?",
        "Stop",
        "Tidy a shelf",
    )
    assert [[each.words for each in memory.recall_for_prompt(prompt)] for prompt in prompts] == [
        *([fact] for fact in facts),
        [],
        [],
    ]
