"""`recall --semantic`, with the real model."""

import sqlite3
from contextlib import closing

import pytest
from sentence_transformers import SentenceTransformer
from support.garden import JAPANESE, KOREAN, note
from support.repo import passes

from memtend.api import Memory, UsageError
from memtend.search.semantic import DEFAULT_MODEL, Embedder


def best(repo, query, **options):
    return [each.text for each in Memory(repo.root).recall(query, semantic=True, limit=1, **options)]


def test_an_english_question_finds_a_note_in_another_language(repo):
    repo.write({"a.md": note(KOREAN[:2]), "b.md": note(JAPANESE[2:])})
    assert Memory(repo.root).recall("Which plant needs shade?") == []
    assert best(repo, "Which plant needs shade?") == [KOREAN[0]]
    assert best(repo, "Which plant needs shade?", within="b.md") != [KOREAN[0]]
    assert KOREAN[0] in passes(repo.memtend("recall", "--semantic", "shade for tomatoes", own_process=True))


def test_only_what_changed_is_embedded_and_what_is_gone_is_dropped(repo, monkeypatch):
    best(repo.write({"a.md": note(["Bees swarm in May", "Figs ripen late"])}), "fruit")
    embedded, original = [], Embedder._embed
    monkeypatch.setattr(
        Embedder, "_embed", lambda self, texts: embedded.extend(texts.values()) or original(self, texts)
    )
    assert (
        best(repo.replace("a.md", "Figs ripen late", "Plums ripen early"), "fruit")
        == embedded
        == ["Plums ripen early"]
    )
    with closing(sqlite3.connect(next((repo.root / ".git/memtend").glob("recall-vectors-*")))) as database:
        assert database.execute("SELECT count(*) FROM vectors").fetchone() == (2,)


def test_the_config_can_name_a_folder_but_none_of_its_code_is_run(repo, tmp_path):
    SentenceTransformer(DEFAULT_MODEL, device="cpu").save(str(tmp_path / "model"))
    repo.write({".memtend.yaml": "semantic: {model: ../model}\n", "a.md": note(KOREAN[:2])})
    assert best(repo, "shade") == [KOREAN[0]]
    repo.write({".memtend.yaml": "semantic: {model: own}\n", "own/modeling.py": "raise SystemExit\n"})
    with pytest.raises(UsageError, match="runs none"):
        best(repo, "shade")
