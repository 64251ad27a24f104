"""Search by meaning, with the real model."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import warnings
from contextlib import closing

import pytest
from support.agents import payload
from support.garden import FACTS, JAPANESE, KOREAN, items, note
from support.repo import Repo, passes
from tokenizers import Tokenizer

from memtend.api import Memory, MemtendError, UsageError
from memtend.search.meaning.encoder import Encoder
from memtend.search.meaning.model import model_folder
from memtend.search.meaning.vocabulary import Vocabulary

STAND_IN = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PARAPHRASES = {
    "Is it safe to order prawns?": "The owner is allergic to shellfish",
    "Which garage looks after my car?": "The Volvo is serviced at Hansen Motors",
    "How often do we snapshot our database?": "Postgres is backed up each Sunday",
    "Which plant needs shade?": KOREAN[0],
    "환불 가능한 기간": "Refunds are only possible within 14 days",
}
LONG = "The committee met and went through the minutes. " * 40 + "Our beagle gets her pill on Saturdays."


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    facts = [fact for fact in PARAPHRASES.values() if fact.isascii()]
    repo = Repo.init(tmp_path_factory.mktemp("embedded"))
    repo.commit({"a.md": note(facts), "b.md": note([*KOREAN[:2], *JAPANESE[2:], *FACTS[2:5]]), "c.md": LONG})
    try:
        Memory(repo.root).embed()
    except MemtendError as error:
        warnings.warn(f"{error} These tests take {STAND_IN}.", stacklevel=1)
        Memory(repo.write({".memtend.yaml": f"semantic: {{model: {STAND_IN}}}\n"}).root).embed()
    return repo


@pytest.fixture
def memory(embedded, tmp_path):
    return Repo(shutil.copytree(embedded.root, tmp_path / "memory"))


def best(repo, query, **options):
    return [each.words for each in Memory(repo.root).recall(query, limit=1, **options)]


def folder_of_the_model(repo):
    with Memory(repo.root).checker() as checker:
        return model_folder(checker.worktree())


def vectors_of(repo):
    (file,) = (repo.root / ".git/memtend").glob("*.vectors")
    return file


def count_of_vectors(repo):
    with closing(sqlite3.connect(vectors_of(repo))) as database:
        return database.execute("SELECT count(*) FROM vectors").fetchone()[0]


def test_a_paraphrase_or_another_language_is_found_also_unasked(memory):
    for query, fact in PARAPHRASES.items():
        assert best(memory, query, semantic=True) == best(memory, query) == [fact]
        assert best(memory, query, semantic=False) != [fact]
    assert best(memory, "When does the dog need medication?") == [LONG]
    assert best(memory, "Which plant needs shade?", within="a.md") != [KOREAN[0]]
    assert best(memory, "Hansen", semantic=True) == ["The Volvo is serviced at Hansen Motors"]
    assert "nearest in meaning" in passes(memory.memtend("recall", "prawns", own_process=True))
    assert passes(memory.memtend("recall", "prawns", "--no-semantic")).startswith("Nothing matches.")


def test_texts_are_cut_as_the_models_own_tokenizer_cuts_them(embedded):
    folder = folder_of_the_model(embedded)
    texts = [
        *FACTS,
        *KOREAN,
        *JAPANESE,
        "Ｆull-width ﬁx, naïve 🙂𒀀𒀀 x\u200by",
        "水泵 ซ่อม http://a.b/c?d=1_000",
    ]
    reference = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
    with closing(sqlite3.connect(vectors_of(embedded))) as database:
        tokens = Vocabulary(folder, database).tokens_of(texts)
    assert tokens == [list(reference.encode(text).ids) for text in texts]
    encoder = Encoder(folder)
    assert encoder.vectors_of(tokens)[2] @ encoder.vectors_of(tokens[2:3])[0] == pytest.approx(1, abs=1e-4)


def test_only_what_changed_is_embedded_and_what_is_forgotten_goes_at_once(memory):
    before = count_of_vectors(memory)
    memory.replace("a.md", "each Sunday", "each Monday").git("mv", "c.md", "d.md")
    assert "Embedded 1 new fact." in passes(memory.memtend("embed"))
    passes(memory.memtend("forget", "allergic to shellfish", "--reason", "Private"))
    assert (count_of_vectors(memory), Memory(memory.root).embed()) == (before - 1, 0)


def test_embedding_shows_progress_and_goes_on_after_a_kill(memory):
    memory.write({"e.md": items([f"Shelf {n} holds jars of plum jam" for n in range(100)])})
    killed = """if True:
        import os
        from memtend.api import Memory
        def progress(items, noun):
            for number, item in enumerate(items):
                if "embedded" in noun and number == 60:
                    os._exit(9)
                yield item
        Memory(progress=progress).embed()"""
    assert subprocess.run([sys.executable, "-c", killed], cwd=memory.root, check=False).returncode == 9
    assert Memory(memory.root).embed() == 100 - 48


def test_a_search_that_must_not_wait_makes_do_and_says_what_it_left_out(memory):
    memory.write({"e.md": items([f"Shelf {n} holds jars of plum jam" for n in range(100)])})
    found = Memory(memory.root).recall("prawns", semantic=True, wait=False)
    assert ("shellfish" in found[0].words, found.unembedded, "left out 100" in found.hint) == (
        True,
        100,
        True,
    )


def test_damaged_vectors_are_made_anew(memory):
    vectors_of(memory).write_bytes(b"junk" * 5000)
    assert "shellfish" in best(memory, "prawns", semantic=True)[0]


def test_only_embed_downloads_and_no_hook_loads_the_model(memory, tmp_path, monkeypatch):
    main = "import sys; from memtend.cli.main import main; main(); print('numpy' in sys.modules)"
    for arguments in (
        ("hook", "prompt", "--agent", "claude"),
        ("hook", "pre-commit"),
        ("retract", "prawns", "--reason=x"),
    ):
        sent = payload("claude", "prompt", memory.root, prompt="Is it safe to order prawns?")
        command = [sys.executable, "-c", main, *arguments]
        done = subprocess.run(
            command, cwd=memory.root, input=sent, capture_output=True, text=True, check=True
        )
        assert done.stdout.endswith("False\n")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    with pytest.raises(UsageError, match="`memtend embed` downloads it"):
        best(memory, "prawns", semantic=True)
    assert best(memory, "prawns") == best(memory, "prawns", semantic=True, wait=False) == []
    assert not (tmp_path / "empty").exists()


def test_a_folder_that_holds_no_usable_model_is_refused(memory, tmp_path):
    shutil.copytree(folder_of_the_model(memory), own := tmp_path / "model", copy_function=os.symlink)
    (own / "config.json").unlink()
    memory.write({".memtend.yaml": "semantic: {model: ../model}\n"})
    assert "lacks `config.json`" in memory.memtend("embed").err
    (own / "config.json").write_text(json.dumps({"model_type": "llama"}))
    assert "neither BERT" in memory.memtend("embed").err
