"""Many files are read on several cores, and that changes nothing but the time."""

import os
import sys

import pytest
from support.fakes import TOKEN
from support.samples import episode

from memtend.api import Memory
from memtend.cache import reader
from memtend.reading.scan import scan_file
from memtend.repo import read_ahead

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

FAULTS = ("[a](none.md)\n", f"{TOKEN}\n", "---\na: b: c\n---\n", "Fine\n", "Fine too\n")
FILES = {f"{number}.md": f"{FAULTS[number % 5]}Note {number}\n" for number in range(300)}


@pytest.fixture
def check(repo, monkeypatch):
    """Return a function that gives a commit's result, and how many files this process scanned itself."""
    repo.commit(FILES)
    scanned = []
    monkeypatch.setattr(reader, "scan_file", lambda *given: scanned.append(given) or scan_file(*given))

    def checked(cores, use_cache=False):
        scanned.clear()
        monkeypatch.setattr("memtend.git.forks.usable_cores", lambda: cores)
        return Memory(repo.root, cache=use_cache).check(rev="HEAD"), len(scanned)

    return checked


def test_helpers_take_their_shares_and_what_they_bring_is_cached(check):
    alone, scanned = check(cores=1)
    assert (len(alone.findings), scanned) == (180, 300)
    assert check(cores=3, use_cache=True) == (alone, 100)
    assert check(cores=3, use_cache=True) == (alone, 0)


def test_a_long_log_is_shared_by_its_pieces(repo, check, monkeypatch):
    monkeypatch.setattr("memtend.cache.pieces._PIECE_BYTES", 8)
    rows = [episode(f"사실 {number}") for number in range(298)]
    rows[100:100] = [episode(TOKEN), episode(kind="other")]
    repo.commit(dict.fromkeys(FILES) | {"episodes.jsonl": "".join(rows)})
    alone, scanned = check(cores=1)
    assert ([(each.line, each.rule) for each in alone.findings], scanned) == (
        [(101, "credential"), (102, "schema")],
        300,
    )
    assert check(cores=3) == (alone, 100)


def refuse():
    raise BlockingIOError


@pytest.mark.parametrize(
    ("owner", "name", "failure"),
    [
        (os, "fork", refuse),
        (read_ahead, "_read_apart", lambda *_: os._exit(1)),
        (read_ahead, "_read_apart", None),
    ],
    ids=["no process", "killed", "crashed"],
)
def test_what_a_helper_fails_to_bring_is_read_all_the_same(check, monkeypatch, capfd, owner, name, failure):
    alone = check(cores=1)
    monkeypatch.setattr(owner, name, failure or (lambda *_: 1 / 0))
    assert (check(cores=3), capfd.readouterr().err) == (alone, "")
