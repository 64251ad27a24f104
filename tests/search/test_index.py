import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from support.garden import FACTS, KOREAN, note
from support.repo import Repo, passes
from support.samples import episode, needs_git

from memtend.api import Memory
from memtend.search import building, ranking
from memtend.search.named import fact_named

QUERY = "tomatoes pump slugs compost leeks gate 토마토 퇴비 row"


def answers(repo, query=QUERY, **options):
    found = Memory(repo.root, **options).recall(query, limit=2000, all=True)
    return sorted((each[:9], round(each.score, 6), sorted(each.copies)) for each in found)


def index_of(repo):
    (file,) = (repo.root / ".git/memtend").glob("recall-*")
    return file


def test_after_any_edits_the_index_answers_as_a_new_one_would(repo):
    chance, log = random.Random(16), [episode(f"Row {n} of the log") for n in range(100)]
    repo.commit({"episodes.jsonl": "".join(log)}, on="2026-05-02")
    for step in range(12):
        path, facts = (
            f"{chance.choice('abc')}.md",
            [f"{each} {step}" for each in chance.sample([*FACTS, *KOREAN], 3)],
        )
        log.insert(chance.choice([0, len(log)]), episode(f"Row {step} again"))
        edits = (
            {path: note(facts)},
            {"episodes.jsonl": "".join(log)},
            {path: None} if (repo.root / path).exists() else {},
            {".memtend.yaml": f"exclude: [{path}]\n"},
        )
        repo.write(chance.choice(edits))
        assert answers(repo) == answers(repo, cache=False)


@needs_git
def test_a_row_is_named_by_its_place_without_reading_its_whole_log(repo):
    repo.commit({"episodes.jsonl": "".join(episode(f"Row {n}") for n in range(300))})
    memory = Memory(repo.root)
    (found,) = memory.recall("222")
    with memory.checker() as checker:
        version = checker.worktree()
        version.snapshot.read = None
        named = [fact_named(version, name, found.date) for name in (found.place, found.id, "Row 222")]
    assert named == [memory.facts()[222]] * 3


def test_among_very_many_facts_of_common_words_the_nearest_is_found(repo, monkeypatch):
    monkeypatch.setattr(ranking, "_MOST_SCORED_QUICKLY", 10)
    rows = [episode(f"The {word} is slow, {n}") for n in range(30) for word in ("printer", "backup")]
    repo.write({"episodes.jsonl": episode("The printer backup is slow") + "".join(rows)})
    outcome = Memory(repo.root).remember("Printer backup slow", agent="codex", file="a.md", dry_run=True)
    assert outcome.echoes[0].line == 1


def test_only_what_changed_is_read(repo, monkeypatch):
    repo.commit({"a.md": note(FACTS), "episodes.jsonl": "".join(episode(f"Row {n}") for n in range(600))})
    answers(repo)
    read, original = [], building.read_part
    monkeypatch.setattr(
        building,
        "read_part",
        lambda version, part, today: read.append(part) or original(version, part, today),
    )
    assert len(answers(repo.append("episodes.jsonl", episode("Zebra")), "zebra")) == 1
    assert {each.path for each in read} == {"episodes.jsonl"}
    assert sum(len(each.content) for each in read) < 40_000


def test_what_is_forgotten_leaves_the_disk_here_and_in_a_clone_that_pulls(repo):
    repo.commit({"a.md": note([*FACTS, "Zanzibar was the honeymoon"])})
    clone = repo.clone("other")
    for each in (repo, clone):
        assert answers(each, "zanzibar")
    passes(repo.memtend("forget", "a.md:11", "--reason", "Private"))
    repo.commit()
    clone.git("pull", "--quiet")
    assert answers(clone, "zanzibar") == []
    for each in (repo, clone):
        assert [
            file for file in (each.root / ".git/memtend").iterdir() if b"anzibar" in file.read_bytes()
        ] == []


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"junk" * 2000, lambda old: old[:5000], lambda old: old[:4096] + bytes(len(old) - 4096)],
)
@needs_git
def test_a_damaged_index_is_rebuilt(repo, damage):
    before = answers(repo.write({"a.md": note(FACTS)}))
    index_of(repo).write_bytes(broken := damage(index_of(repo).read_bytes()))
    assert (answers(repo), index_of(repo).read_bytes() == broken) == (before, False)


@needs_git
def test_a_locked_index_is_bypassed_and_left_alone(repo, monkeypatch):
    answers(repo.write({"a.md": note(FACTS)}))
    monkeypatch.setattr(building, "_LOCK_WAIT_SECONDS", 0.01)
    with closing(sqlite3.connect(index_of(repo), isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert len(answers(repo.write({"b.md": "Zebra\n"}), "zebra")) == 1
        assert index_of(repo).exists()


def write_and_find(repo, name):
    return [len(answers(repo.write({f"{name}{n}.md": f"{name}{n}\n"}), f"{name}{n}")) for n in range(3)]


def test_several_queries_may_run_at_once_and_each_worktree_has_its_own(repo):
    repo.commit({"a.md": note(FACTS)})
    repo.git("worktree", "add", "--quiet", "../tree")
    places = [repo, repo, Repo(repo.root.with_name("tree"))]
    with ThreadPoolExecutor(len(places)) as pool:
        assert list(pool.map(write_and_find, places, "xyz")) == [[1] * 3] * 3
    assert answers(repo, "z0") == []


def test_without_the_extra_semantic_says_how_to_get_it(repo):
    result = repo.memtend("recall", "VPN", "--semantic")
    assert (result.code, "pip install '.[semantic]'" in result.err) == (2, True)
