"""What a program may hand to `Memory`. docs/api.md has the usual calls, and the manual's test runs those."""

import json
from datetime import date, datetime
from pathlib import Path

import pytest

from memtend.api import Memory, UsageError

CONFIG = "version: 1\ncollections:\n  runs: {files: runs.jsonl}\n  rows: {files: rows.md, entry: row}\n"
TABLE = "| date | tags | ref |\n|---|---|---|\n"


@pytest.fixture
def memory(repo):
    repo.commit({".memtend.yaml": CONFIG, "runs.jsonl": "", "rows.md": TABLE})
    return Memory(repo.root, today=date(2026, 7, 1))


def test_a_record_keeps_its_values_types(memory, repo):
    memory.add("runs", {"n": 3, "tags": ["a"], "ref": None, "due": date(2026, 8, 1), "code": "007"})
    expected = {"date": "2026-07-01", "n": 3, "tags": ["a"], "ref": None, "due": "2026-08-01", "code": "007"}
    assert json.loads(repo.read("runs.jsonl")) == expected


def test_a_table_gets_them_as_people_write_them(memory, repo):
    memory.add("rows", {"tags": ["a", "b"], "ref": None})
    assert [cell.strip() for cell in repo.read("rows.md").splitlines()[2].split("|")[1:4]] == [
        "2026-07-01",
        "a, b",
        "",
    ]


def test_a_path_and_a_time_are_taken_as_meant(memory):
    memory.add("runs", {"n": "One"})
    assert len(memory.log(Path("runs.jsonl"), since=datetime(2026, 7, 1, 12)).stories) == 1


def test_a_lost_fact_is_recorded_by_a_path(memory, repo):
    repo.commit({"memory/cats.md": "- Mochi eats at six\n- Tofu sleeps on the piano\n"})
    repo.write({"memory/cats.md": "- Mochi eats at six\n"})
    outcome = memory.forget(Path("memory/cats.md"), reason="Tofu moved out", lost=True)
    assert [fact.words for fact in outcome.retired] == ["Tofu sleeps on the piano"]


def test_a_bad_line_number_is_named(memory):
    with pytest.raises(UsageError, match="`first`"):
        memory.read("rows.md", first=0)


@pytest.mark.parametrize(
    "call",
    [
        lambda memory: memory.add("runs", {"n": object()}),
        lambda memory: memory.add("runs", {"n": float("nan")}),
        lambda memory: memory.rotate(before="2026-01-01"),
        lambda memory: memory.log(last=-1),
        lambda memory: memory.replay(0),
        lambda memory: Memory(memory.path, today="2026-01-01"),
        lambda _: Memory("~nobody-at-all/notes"),
    ],
)
def test_a_bad_argument_is_a_usage_error(memory, call):
    with pytest.raises(UsageError):
        call(memory)
