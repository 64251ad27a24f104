"""Names as macOS and Windows keep them: in another letter case, or with Hangul and kana decomposed."""

import unicodedata

import pytest
from support.repo import passes
from support.samples import episode, linux_only


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def test_a_link_in_another_case_is_dead_on_every_system(folder):
    folder.write({"notes/Plans.md": "Plans\n", "a.md": "[plans](notes/plans.md)\n"})
    assert "wrong letter case" in folder.check().only.message


def test_a_rename_that_changes_only_the_case_loses_nothing(repo):
    repo.git("config", "core.ignoreCase", "true")
    repo.commit({"Facts.md": "- Tapes last ten years\n- Disks fail in summer\n"})
    repo.git("mv", "Facts.md", "facts.md")
    assert repo.check("--staged", "--base", "HEAD").brief == []


@pytest.mark.parametrize(("stored", "typed"), [("Facts.md", "facts.md"), (decomposed("건강.md"), "건강.md")])
def test_remember_makes_no_twin_that_another_system_would_take_for_the_same_file(folder, stored, typed):
    folder.write({stored: "- Tapes last ten years\n"})
    passes(folder.memtend("remember", "Disks fail in summer", "--agent", "codex", "--file", typed))
    assert [each.count(b"- ") for each in folder.contents().values()] == [2]


@linux_only
def test_a_decomposed_name_is_in_its_collection_and_can_be_typed(repo):
    stored = decomposed("기록/がっこう.jsonl")
    config = "collections: {log: {files: 기록/がっこう.jsonl, append_only: true}}\n"
    repo.commit({".memtend.yaml": config, stored: episode("Tapes last") + episode("Disks fail")})
    passes(repo.memtend("forget", "기록/がっこう.jsonl:1", "--reason", "The owner asked"))
    assert repo.gate().brief == []
    assert [each.rule for each in repo.gate({stored: ""}).findings] == ["append-only"]
