"""A fact knows the code repo that it was learnt in, and says when that code disproves it."""

import json
import shutil

import pytest
from support.agents import call
from support.repo import Repo, passes

from memtend.api import Memory
from memtend.model.code_repo import CodeRepo, is_wanted_in
from memtend.model.fact import Fact
from memtend.parse.claims import Claim, claims_in
from memtend.parse.manifests import declared_in

BEFORE = {
    "scripts/cut.sh": "echo\n",
    "src/billing.py": "def charge_card(): url_open()\ndef send_receipt(): pass\n",
    "dist/app.js": "built\n",
    "Makefile": "ship:\n\techo\nlint:\n\techo\n",
    "package.json": json.dumps({"scripts": {"smoke": "x"}, "dependencies": {"fastify": "^4.2.0"}}),
}
AFTER = {
    "scripts/cut.sh": None,
    "src/billing.py": "def bill(): pass\n",
    "src/mail.py": "def send_receipt(): pass\n",
    "dist/app.js": None,
    ".gitignore": "dist/\n",
    "Makefile": "lint:\n\techo\n",
    "package.json": json.dumps({"dependencies": {"fastify": "^5.0.1"}}),
}
DISPROVED = {
    "Releases are cut with `sh scripts/cut.sh --final`": "`scripts/cut.sh` was removed or moved in {}.",
    "Cards are charged in `charge_card()`": "`charge_card` left the code in {}.",
    "The quick test is `npm run smoke`": "The script `smoke` was removed in {}.",
    "Deploy with `make ship`": "The make target `ship` was removed in {}.",
    "The server runs on Fastify 4.2": "`Fastify` left version 4.2 in {}, and is now 5.0.1.",
}
STILL_TRUE = [
    "Receipts go out in `send_receipt`, checked by `make lint`",
    "The bundle is `dist/app.js`",
    "The partner calls `their_endpoint` in `their/api.py`",
    "Their `url_open` hangs without a timeout",
    "It needs fastify 4.2 or later",
    "Functions are named with verbs, e.g. `charge_card`",
    "[x] Rename `charge_card`",
]


def linked(memory, folder, files):
    code = Repo.init(folder)
    code.commit(files)
    code.git("config", "memtend.memory", memory.root)
    return code


def reached_from(code):
    return Memory(code.root).linked()


def outdated_in(repo, *query):
    results = json.loads(passes(repo.memtend("recall", *query, "--limit", "30", "--format", "json")))[
        "results"
    ]
    return {each["words"]: each["outdated"] for each in results if each["outdated"]}


def test_a_memory_within_its_code_is_disproved_by_history_alone(repo):
    lines = "".join(f"- {words}\n" for words in (*DISPROVED, *STILL_TRUE))
    past = "- Cards were charged in `charge_card`\n"
    others = ("memory/2026-05-02.md", "memory/billing_rework.md", "memory/activeContext.md", "README.md")
    repo.commit({**BEFORE, "memory/overview.md": lines, **dict.fromkeys(others, past)})
    commit = repo.append("memory/overview.md", "- `scripts/cut.sh` is no more\n").commit(AFTER)[:7]
    repo.commit({"src/later.py": "pass\n"})

    assert outdated_in(repo, "--in", "**") == {
        words: told.format(commit) for words, told in DISPROVED.items()
    }
    due = repo.due("2026-07-01", "--full", "--select", "outdated-fact")
    assert [(each.path, each.line) for each in due] == [("memory/overview.md", n) for n in range(1, 6)]
    shown = call(repo, "claude", "prompt", prompt="How are releases cut?")
    assert f"Outdated: `scripts/cut.sh` was removed or moved in {commit}." in shown
    assert "outdated-fact" not in {each.rule for each in repo.check().findings}


def test_a_linked_repo_disproves_its_own_facts_and_keeps_them_to_itself(repo, tmp_path):
    shop = linked(repo, tmp_path / "a/shop", BEFORE)
    namesake = linked(repo, tmp_path / "b/shop", {"index.html": "Hello\n"})
    releases, question = next(iter(DISPROVED)), "How are releases cut?"
    reached_from(shop).remember(releases, agent="claude")
    # What an agent has changed and not yet committed is part of what it sees.
    shop.write({"src/billing.py": "def bill_once(): pass\n"})
    reached_from(shop).remember("`charge_card` is now `bill_once`", agent="claude")
    shop.commit()
    assert outdated_in(shop, "--in", "**") == {}

    commit = shop.commit({"scripts/cut.sh": None, "src/billing.py": "pass\n"})[:7]
    assert list(outdated_in(shop, "--in", "**").values()) == [
        f"`bill_once` left the code in {commit}.",
        DISPROVED[releases].format(commit),
    ]
    assert "Outdated: `scripts/cut.sh`" in call(shop, "claude", "prompt", prompt=question)
    assert call(namesake, "claude", "prompt", prompt=question) == ""
    assert [(each.repo, each.outdated) for each in reached_from(namesake).recall("releases")] == [
        ("shop", None)
    ]
    assert len(reached_from(shop).report(full=True, select="outdated-fact").due) == 2
    (skipped,) = Memory(repo.root).report(full=True, select="outdated-fact").skipped
    assert "2 facts can be checked only from a linked clone of `shop`" in skipped.reason


def test_the_same_words_are_a_fact_of_each_repo_and_a_correction_stays_where_it_was(repo, tmp_path):
    shop, blog = (linked(repo, tmp_path / name, {"a.py": name}) for name in ("shop", "blog"))
    shop.git("remote", "add", "origin", "https://someone:login@forge.invalid/Acme/Shop.git")
    copy = Repo(shutil.copytree(shop.root, tmp_path / "elsewhere"))
    copy.git("remote", "set-url", "origin", "git@forge.invalid:acme/shop")
    places = [
        reached_from(code).remember("Staging is in Frankfurt", agent="claude").place
        for code in (shop, copy, blog)
    ]
    assert places[0] == places[1] != places[2]
    assert not any(part in repo.read("memory/general.md") for part in ("login", "forge", str(tmp_path)))
    assert repo.check().brief == []

    reached_from(blog).remember("Staging is in Dublin", agent="claude", supersedes=places[0])
    passes(blog.memtend("remember", "Staging is in Frankfurt", "--agent", "claude", "--everywhere"))
    shop.write({".gitignore": "build/\n", "build/a": ""})
    Memory(shop.root / "build").linked().remember("Retry once", agent="claude", file="lessons.jsonl")
    assert {fact.words: fact.repo for fact in Memory(repo.root).facts() if fact.status == "live"} == {
        "Staging is in Dublin": "acme/shop",
        "Staging is in Frankfurt": None,
        "Retry once": "acme/shop",
    }


def test_a_field_of_ones_own_stays_part_of_the_words(folder):
    lines = ["Uses pnpm (repo: shop)", "Mind this, linked repo: shop", "Uses yarn (linked repo: shop)"]
    folder.write(
        {"a.md": "".join(f"- {line}\n" for line in lines), "a.jsonl": '{"text":"A","repo":"shop"}\n'}
    )
    assert [(fact.words, fact.repo) for fact in Memory(folder.root).facts()] == [
        ("A · shop", None),
        (lines[0], None),
        (lines[1], None),
        ("Uses yarn", "shop"),
    ]


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("acme/shop@11111111..22222222", "acme/store@11111111..33333333", True),
        ("shop@11111111..22222222", "acme/store@11111111..", True),
        ("acme/shop@11111111..22222222+", "acme/shop@33333333", True),
        ("Shop", "acme/shop@11111111..22222222", True),
        ("acme/shop@22222222", "other/shop@33333333", False),
        ("shop@11111111..22222222", "shop@44444444..22222222", False),
    ],
)
def test_a_repo_is_known_by_its_first_commit_or_its_remote(one, other, is_same):
    assert CodeRepo.read(one).is_same(CodeRepo.read(other)) == is_same
    assert str(CodeRepo.read(other)) == other


@pytest.mark.parametrize(
    ("fields", "prompt", "is_wanted"),
    [
        ({}, "Book the workshop", False),
        ({}, "Shop의 배포는?", True),
        ({"pinned": True}, "", True),
        ({"kind": "preference"}, "", True),
        ({"path": "USER.md"}, "", True),
        ({"linked_repo": ""}, "", True),
        ({"linked_repo": "other/blog"}, "Deploy the blog", False),
        ({"linked_repo": "other/blog"}, "As in other/blog", True),
    ],
)
def test_what_another_repo_is_shown_unasked(fields, prompt, is_wanted):
    fact = Fact("", "", "a.md", 1, 1, linked_repo="acme/shop")._replace(**fields)
    assert is_wanted_in(CodeRepo("acme/blog"), fact, prompt) == is_wanted


@pytest.mark.parametrize(
    ("words", "claims"),
    [
        ("설정은 src/app/config.ts에 있다", [("path", "src/app/config.ts", "")]),
        ("See `./src/a.py:12` and `Cart.addItem(x)`", [("path", "src/a.py", ""), ("name", "addItem", "")]),
        ("**Next.js** (v14.1) and zod==3.2", [("version", "Next.js", "14.1"), ("version", "zod", "3.2")]),
        ("Use `find`, `~/bin/a.sh`, `src/*.py` or https://a.invalid/b.py", []),
        ("React 18+, vue >= 3, jest 29.1 이상, and make sure", []),
        ("Call ~~`old_name`~~ `new_name`", [("name", "new_name", "")]),
    ],
)
def test_what_a_fact_names(words, claims):
    assert claims_in(words) == claims


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("pyproject.toml", '[project]\ndependencies = ["My_Lib[x]>=1.2,<2"]'),
        ("pyproject.toml", '[tool.poetry.dependencies]\nmy-lib = "^1.2"'),
        ("a/Cargo.toml", '[dependencies]\nmy_lib = { version = "1.2" }'),
        ("requirements-dev.txt", "# Tools\nmy-lib==1.2  # pinned"),
        ("go.mod", "require (\n\tforge.invalid/a/my-lib/v2 v1.2\n)"),
    ],
)
def test_each_kind_of_manifest_gives_versions(path, text):
    assert Claim("version", "my-lib", "1.2") in declared_in(path, text)
