"""Facts that say when they are wanted."""

import pytest
from support.agents import call
from support.fakes import TOKEN
from support.repo import passes

from memtend.api import Memory, MemtendError

RULE = "Open with a hook, and use no dashes"


def served(repo, prompt):
    return [each.words for each in Memory(repo.root).recall_for_prompt(prompt)]


@pytest.mark.parametrize(
    ("phrase", "wanted", "unwanted"),
    [
        (
            "tweet",
            ["Draft some Tweets", "tweeting now", "Long text. " * 900 + "Then tweet it"],
            ["tweezers", "```\ntweet()\n```"],
        ),
        ("X post", ["an x post, please", "X posts"], ["post the letter", "Xbox post"]),
        ("write report", ["Write the report"], ["report on what I write"]),
        ("log in", ["I cannot log in"], ["read the log"]),
        ("C++", ["Port it to C++."], ["plan C"]),
        ("PR", ["PR을 열어 줘", "PRを作って"], ["print it"]),
        ("트윗", ["트윗을 하나 써 줘", "트윗해 줘", "트윗으로는?"], ["리트윗", "트위터"]),
        ("배포하다", ["지금 배포하자", "배포는 언제?"], ["배포판 추천"]),
        ("코드리뷰", ["코드 리뷰를 부탁해"], ["코드 좀"]),
        ("약", ["약을 먹었나", "약 사 줘"], ["약속 잡아 줘", "예약"]),
        ("블로그 글", ["블로그에 글을 써"], ["블로그 글꼴"]),
        ("ツイート", ["新機能のツイートを書いて", "ﾂｲｰﾄして"], ["ツイン"]),
        ("パス", ["パスを直して"], ["パスワード"]),
        ("ブログ 記事", ["ブログの記事を書く"], ["ブログの色"]),
    ],
)
def test_a_phrase_brings_its_fact_and_a_look_alike_does_not(folder, phrase, wanted, unwanted):
    folder.write({"a.md": f"- {RULE} (recall when: zebra, {phrase})\n"})
    # In a prompt about so much else, the phrase's words alone would bring nothing.
    rest = "alpha beta gamma delta epsilon zeta eta theta iota kappa"
    assert [prompt for prompt in [*wanted, *unwanted] if served(folder, f"{rest} {prompt} {rest}")] == wanted


@pytest.mark.parametrize("options", [{"file": "a.md"}, {"kind": "preference"}])
def test_the_phrases_are_stored_added_to_and_handed_on_and_are_not_the_facts_words(repo, options):
    memory = Memory(repo.root)
    plain = memory.remember(RULE, agent="claude", dry_run=True, **options).place
    place = memory.remember(RULE, agent="claude", when="tweet; X post, 트윗", **options).place
    (fact,) = memory.facts()
    assert (place, fact.when) == (plain, ("tweet", "X post", "트윗"))
    assert all(phrase in (repo.root / fact.path).read_text("utf-8") for phrase in fact.when)
    assert memory.recall("X post")[0].place == place
    assert not memory.remember(RULE, agent="claude", when="tweet", **options).plan

    place = memory.remember(RULE, agent="claude", when=["thread", "tweet"], **options).place
    assert [each.when for each in memory.recall_for_prompt("A thread")] == [(*fact.when, "thread")]
    new = memory.remember("Be brief", agent="codex", supersedes=place, **options).place
    assert [each.place for each in memory.recall_for_prompt("트윗을 써 줘")] == [new]
    memory.retract(new, reason="No more")
    assert served(repo, "tweet") == []
    assert not memory.check().blocks(strict=False)


@pytest.mark.parametrize("when", [",", "a) b", "status: retracted", "<!-- x", "@evil.md", "x" * 301, TOKEN])
def test_phrases_that_are_not_plain_words_are_refused(folder, when):
    with pytest.raises(MemtendError):
        Memory(folder.root).remember(RULE, agent="claude", file="a.md", when=when)
    assert not folder.contents()


def test_openclaws_comment_is_the_same_and_text_that_only_quotes_one_is_not(repo):
    lines = [
        "Stay on loopback. <!-- trigger: gateway setup; network\n  safety --> <!-- importance: 9 -->",
        "Write `<!-- trigger: quoted -->` after an entry",
        "Dinner (when: evening)",
        "Trust nobody (status: candidate) <!-- trigger: gateway setup -->",
    ]
    memory = Memory(repo.write({"MEMORY.md": "".join(f"- {line}\n" for line in lines)}).root)
    memory.remember("Say it, recall when: never", agent="claude", file="a.md")
    assert [(each.words, each.when) for each in memory.facts()[:3] + memory.facts()[-1:]] == [
        ("Stay on loopback.", ("gateway setup", "network safety")),
        (lines[1], ()),
        (lines[2], ()),
        ("Say it, recall when: never", ()),
    ]
    assert served(repo, "Help me with the gateway setup") == ["Stay on loopback."]


def test_the_hook_serves_it_from_a_file_that_was_read_at_the_start_too(repo):
    passes(repo.memtend("remember", RULE, "--agent", "claude", "--file", "CLAUDE.md", "--when", "tweet"))
    assert RULE in call(repo, "claude", "prompt", prompt="Write a tweet about the release")
